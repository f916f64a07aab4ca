"""An item with its buttons, and lists of items."""

import json
from collections.abc import Sequence

from bots.blocks import kit
from bots.blocks.document import to_blocks
from bots.blocks.kit import Json, Message
from bots.ids import Action, Step
from housecheck.clock import Clock
from housecheck.maintenance.items import Item, ItemWithHistory, Report, Status
from housecheck.reports import phrases
from housecheck.reports.items import item_document
from housecheck.text import count

PAGE = 12
STEP_NAMES = {
    Step.DONE: "Mark done",
    Step.EDIT: "Edit",
    Step.NEWS: "Add news",
    Step.NOT_EMERGENCY: "Not an emergency",
    Step.START: "Start work",
    Step.DEFER: "Defer",
    Step.SKIP: "Skip this time",
    Step.DECLINE: "Decline",
    Step.MERGE: "Merge into another",
    Step.REOPEN: "Reopen",
}
_BUTTONS = 3
_EVENTS_SHOWN = 8
_DESCRIPTION_SHOWN = 1_500
_NOTE_SHOWN = 250
_ROOM_FOR_BUTTONS = 800


def item_card(item: Item, steps: Sequence[Step], clock: Clock, *, lead: str = "") -> Message:
    """`lead` says what has just happened."""
    words = [kit.aside(lead)] * bool(lead) + to_blocks(item_document(_abridged(item), clock))
    blocks = kit.bounded(words, most=45, room=kit.MESSAGE_CHARACTERS - _ROOM_FOR_BUTTONS)
    if isinstance(item, Report) and item.duplicates and Step.MERGE in steps:
        merges = [
            kit.button(f"Merge into {kept.id}", f"{Action.MERGE}#{kept.id}", f"{item.id} {kept.id}")
            for kept in item.duplicates[:5]
        ]
        blocks.append(kit.actions(*merges))
    controls = [kit.button(STEP_NAMES[s], f"{Action.STEP}#{s}", f"{s} {item.id}") for s in steps[:_BUTTONS]]
    if others := [kit.option(STEP_NAMES[step], f"{step} {item.id}") for step in steps[_BUTTONS:]]:
        controls.append(kit.menu("More…", Action.STEP, others))
    return Message(lead or f"{item.id} {item.title}", blocks + [kit.actions(*controls)] * bool(controls))


def _abridged(item: Item) -> Item:
    """A card leaves room for what follows the description, and for the latest of the history."""
    changes: Json = {"description": kit.clip(item.description, _DESCRIPTION_SHOWN)}
    if isinstance(item, ItemWithHistory):
        changes["history"] = [
            event.model_copy(update={"note": event.note and kit.clip(event.note, _NOTE_SHOWN)})
            for event in item.history[-_EVENTS_SHOWN:]
        ]
    return item.model_copy(update=changes)


def item_rows(items: Sequence[Item]) -> list[Json]:
    def entry(item: Item) -> tuple[str, str, Json]:
        sign, priority = "", phrases.QUADRANT_NAMES[item.quadrant]
        if item.hazard and phrases.emergency(item):
            sign, priority = "🚨 ", f"Emergency: {item.hazard.name}"
        state = None if item.status is Status.OPEN else phrases.state(item)
        details = phrases.dotted(priority, state, phrases.particulars(item))
        return f"{sign}{item.id}  {item.title}", details, open_button(item.id)

    return kit.entries(map(entry, items))


def open_button(item_id: str) -> Json:
    """Not “Open”, which is also a status."""
    return kit.button("View", Action.OPEN_ITEM, item_id)


def list_button(text: str, query: str = "", page: int = 0) -> Json:
    return kit.button(text, f"{Action.LIST_ITEMS}#{text}", json.dumps([query, page], ensure_ascii=False))


def item_list(items: Sequence[Item], query: str, page: int) -> Message:
    """`items` holds every match; `page` counts from 0."""
    if not items:
        return Message.of(
            f"No item matches “{query}”." if query else "Nothing is open. Report with /triage add."
        )
    last = (len(items) - 1) // PAGE
    page = min(page, last)
    title = count(len(items), "item") + (f" for “{query}”" if query else "")
    blocks = [kit.header(title), *item_rows(items[page * PAGE : (page + 1) * PAGE])]
    if last:
        turns = {"Previous": page - 1, "Next": page + 1}
        buttons = [list_button(text, query, to) for text, to in turns.items() if 0 <= to <= last]
        blocks += [
            kit.aside(f"Page {page + 1:,} of {last + 1:,}, most pressing first."),
            kit.actions(*buttons),
        ]
    return Message(title, blocks)
