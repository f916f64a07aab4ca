"""Items in words: one item, a list, and what needs attention today."""

from collections.abc import Iterator, Sequence

from housecheck.clock import Clock
from housecheck.maintenance.digest import Digest, Group
from housecheck.maintenance.items import BY_PERSON, BY_RULES, Item, ItemWithHistory, Report
from housecheck.maintenance.rules.playbooks import advise, playbook
from housecheck.maintenance.vocabulary import Quadrant
from housecheck.reports import phrases
from housecheck.reports.document import (
    Aside,
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    code,
    strong,
)
from housecheck.text import count, fold


def item_document(item: Item, clock: Clock, *, with_playbook: bool = False) -> Document:
    """Shows an item's history, or the likes of a new report, when it comes with them."""
    blocks: list[Block] = [
        *phrases.emergency(item, named=False),
        Paragraph(phrases.dotted(phrases.priority(item.quadrant), phrases.state(item), phrases.facts(item))),
    ]
    if item.description:
        blocks.append(Paragraph(item.description))
    if item.recurrence:
        following = f" The next is {item.continued_in}." if item.continued_in else ""
        blocks.append(Paragraph(phrases.with_ids(f"Repeats {item.recurrence}.{following}")))
    if item.cost is not None:
        blocks.append(Paragraph(f"Cost: {item.cost:,.2f}"))
    second_opinion = "" if item.scored_by in (BY_PERSON, BY_RULES) else f" {item.scored_by} rated it too."
    blocks.append(
        Aside(f"Urgency {item.urgency_now:g}, impact {item.impact_now:g}. {item.reason}{second_opinion}")
    )
    if isinstance(item, Report):
        blocks += [
            *_listed("It may be a duplicate of", item.duplicates),
            *_listed("Similar past repairs", item.past_repairs),
            *map(Aside, item.model_notes),
        ]
    if with_playbook and not item.closed_at:
        blocks += _playbook(item)
    if isinstance(item, ItemWithHistory):
        rows = [(phrases.moment(e.at, clock), str(e.by), e.what, e.note or "") for e in item.history]
        blocks += [Heading("History"), Table(("When", "Who", "What", "Note"), rows, ("Who", "What"))]
    return Document(f"{item.id} {item.title}", blocks)


def items_table(items: Sequence[Item]) -> Table:
    rows: list[list[Line]] = [
        [
            [code(i.id)],
            i.title,
            "EMERGENCY" if i.emergency else i.quadrant,
            phrases.state(i),
            phrases.facts(i),
        ]
        for i in items
    ]
    return Table(("Id", "Item", "Priority", "Status", "Details"), rows)


def digest_document(digest: Digest, *, rows: int | None = None) -> Document:
    title = f"Briefing for {digest.day:%A} {digest.day}"
    if digest.quiet:
        return Document(title, [Paragraph(f"Nothing needs attention today ({digest.open_items:,} open).")])
    blocks: list[Block] = [
        notice for item in digest.emergencies.items[:rows] for notice in phrases.emergency(item)
    ]
    blocks += _more(digest.emergencies, rows)
    groups = {
        "New": digest.new,
        "Overdue": digest.overdue,
        "Back from deferral": digest.returned,
        "Due soon": digest.due_soon,
        "Awaiting a decision": digest.undecided,
    }
    for heading, group in groups.items():
        blocks += [*_listed(heading, group.items[:rows]), *_more(group, rows)]
    reviews: list[Line] = [
        ["Run ", code(run.run_id), f": {phrases.progress(run)}"] for run in digest.waiting_runs
    ]
    if reviews:
        blocks += [Heading("Unfinished reviews"), Bullets(reviews)]
    if digest.callouts:
        blocks += [Heading("Worth a look"), Bullets([phrases.with_ids(line) for line in digest.callouts])]
    if digest.pantry_alerts:
        from housecheck.reports.pantry import alert_blocks  # it brings in the label reader

        blocks += alert_blocks(digest.pantry_alerts, rows=rows)
    return Document(title, [*blocks, Aside(f"{count(digest.open_items, 'open item')} in all.")])


def _playbook(item: Item) -> Iterator[Block]:
    advice = advise(item.text, item.category, item.hazard)
    yield Heading("Once it is safe" if item.hazard else "What to do")
    yield Paragraph(f"{advice.action} {advice.rationale}")
    if advice.playbook:
        book = playbook(advice.playbook)
        yield Bullets(book.steps, numbered=True)
        yield Paragraph([strong("When to call a professional: "), book.call])
    yield Aside(f"{phrases.estimate(advice)} ({phrases.adviser(advice)})")


def _listed(heading: str, items: Sequence[Item]) -> Iterator[Block]:
    if items:
        yield Heading(heading)
        yield Bullets([[code(i.id), f" {i.title}{_in_brief(i)}"] for i in items])


def _in_brief(item: Item) -> str:
    if item.closed_at:
        cost = "" if item.cost is None else f", cost {item.cost:,.2f}"
        return f" ({phrases.state(item)} {item.closed_at:%B %Y}{cost})"
    # A line to skim: what makes it pressing, and where and who. The rest is on the item.
    pressing = phrases.dotted(*item.flags) or (f"due {item.due}" if item.due else None)
    place = None if fold(item.location or "") in fold(item.title) else item.location
    urgent = "urgent" if item.quadrant is Quadrant.HU_HI else None
    details = phrases.dotted(urgent, place, pressing, item.assignee and f"owner {item.assignee}")
    return details and f" ({details})"


def _more(group: Group, rows: int | None) -> list[Block]:
    rest = group.total - len(group.items[:rows])
    return [Aside(f"And {rest:,} more.")] if rest else []
