"""The forms that report and change an item."""

from zlib import crc32

from bots.blocks import forms, kit
from bots.blocks.forms import field, text_box
from bots.blocks.kit import Json
from bots.ids import Form, Step
from bots.items.blocks import STEP_NAMES
from housecheck.maintenance.items import DEFER_DAYS, NOTE_LIMIT, TITLE_LIMIT, Item
from housecheck.maintenance.vocabulary import Category
from housecheck.reports import phrases

_LINE_LIMIT = 200
_REPEAT_HINT = "Such as: monthly, every 2 weeks on Monday, every 90 days after completion."


def report_form(words: str = "") -> Json:
    what = text_box(words, placeholder="Kitchen tap dripping again", multiline=True)
    fields = [
        field("title", "What is wrong?", what, optional=False),
        field("location", "Where", text_box(limit=_LINE_LIMIT)),
        field("due", "Due", forms.date_picker()),
        field("recurrence", "Repeats", text_box(limit=_LINE_LIMIT), hint=_REPEAT_HINT),
        kit.aside("If anyone is in danger, get away and call the emergency services first."),
    ]
    return forms.form("Report a repair", Form.REPORT, fields, submit="Report")


def mark(value: object) -> int:
    """Stands for a field's value, so that an edit can leave alone what the person did not touch."""
    return crc32(str(value or "").encode())


def edit_form(item: Item, *, may_decide: bool) -> Json:
    repeats = str(item.recurrence or "")
    trades: dict[str, str] = {category: phrases.trade(category) for category in Category}
    fields = [field("title", "Title", text_box(item.title, limit=TITLE_LIMIT), optional=False)]
    # Slack's box would cut a longer description, and saving would then lose the rest.
    if len(item.description) <= forms.INPUT_LIMIT:
        fields.append(field("description", "Description", text_box(item.description, multiline=True)))
    fields += [
        field("category", "Trade", forms.choice(trades, item.category), optional=False),
        field("location", "Where", text_box(item.location, limit=_LINE_LIMIT)),
        field("due", "Due", forms.date_picker(item.due)),
        field("recurrence", "Repeats", text_box(repeats, limit=_LINE_LIMIT), hint=_REPEAT_HINT),
    ]
    if may_decide:
        names: dict[str, str] = {str(quadrant): name for quadrant, name in phrases.QUADRANT_NAMES.items()}
        outside = f"Now {item.assignee}." if item.assignee and not item.assignee_slack_id else ""
        fields += [
            field("quadrant", "Priority", forms.choice(names, item.quadrant), optional=False),
            field("assignee_slack_id", "Owner", forms.person_picker(item.assignee_slack_id), hint=outside),
        ]
    shown = {each["block_id"]: mark(getattr(item, each["block_id"])) for each in fields}
    return forms.form(f"Edit {item.id}", Form.EDIT, fields, metadata={"item": item.id, "shown": shown})


def step_form(step: Step, item: Item) -> Json:
    """For every step but an edit, which has its own form, and a start, which needs none."""
    reasoned = item.emergency and step in (Step.DEFER, Step.DECLINE, Step.NOT_EMERGENCY)
    box = text_box(multiline=True, limit=NOTE_LIMIT)
    note = field("note", "Reason" if reasoned else "Note", box, optional=not reasoned)
    usual = f"If left empty: tomorrow for an emergency, else in {DEFER_DAYS} days or when it is due."
    fields = {
        Step.DONE: [field("cost", "What it cost", forms.number_box()), note],
        Step.NEWS: [field("note", "What has changed?", box, optional=False)],
        Step.DEFER: [field("date", "Bring it back on", forms.date_picker(), hint=usual), note],
        Step.SKIP: [field("date", "Next due", forms.date_picker(), hint="If left empty: as usual."), note],
        Step.MERGE: [
            field("into", "The item to keep", text_box(placeholder="PL-7", limit=20), optional=False)
        ],
    }.get(step, [note])
    blocks = [kit.paragraph(phrases.headline(item)), *fields]
    return forms.form(STEP_NAMES[step], Form.STEP, blocks, metadata={"item": item.id, "step": step})
