"""A run in words: the briefing while it waits, and the plan once it is done."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from housecheck.clock import Clock
from housecheck.maintenance.items import BY_RULES, Status
from housecheck.maintenance.runs.model import Decision, Run, RunItem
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
    Point,
    PriorityChart,
    Table,
    code,
    strong,
)
from housecheck.text import count, shorten

_MOST_NAMED = 3
_MOST_SAFETY_NOTICES = 10
_ESTIMATES = "Costs are estimates in US dollars, not quotes. This does not replace a licensed tradesperson."
_Layout = Callable[[Sequence[RunItem]], Block]


def run_document(run: Run, clock: Clock, *, rows: int | None = None) -> Document:
    """`run` must hold all its items, for the totals. `rows` bounds each list, for media with little room."""
    started = f"Run {run.run_id}, started {phrases.moment(run.started_at, clock)} by {run.started_by}."
    blocks: list[Block] = [Aside(f"{started} {run.understood}"), *_opening(run, rows)]
    if run.items:
        blocks.append(PriorityChart([Point(i.id, i.urgency, i.impact, i.emergency) for i in _planned(run)]))
    blocks += _plan(run, rows, _plan_table)
    if totals := _totals(run):
        cells = [(name, f"{number:,}", cost) for name, number, cost in totals]
        blocks += [Heading("Estimated totals"), Table(("Work", "Items", "Estimated cost"), cells)]
    blocks += _decision_record(run, rows, partial(_record_table, clock=clock))
    return Document(_title(run, clock), [*blocks, *_small_print(run)])


def chat_document(run: Run, clock: Clock, *, rows: int, here: str) -> Document:
    """The plan for a phone: totals first, and the reasons left to the PDF. `here` names the chat."""
    blocks = list(_opening(run, rows))
    if totals := _totals(run):
        lines: list[Line] = [
            [f"{name}: ", strong(cost), f" for {count(number, 'item')}"] for name, number, cost in totals
        ]
        blocks += [Heading("Estimated totals"), Bullets(lines)]
    blocks += _plan(run, rows, _plan_list)
    blocks += _decision_record(run, rows, partial(_record_list, here=here))
    return Document(_title(run, clock), [*blocks, *_small_print(run)])


def _title(run: Run, clock: Clock) -> str:
    title = "Maintenance plan" if run.synthesized_by else "Maintenance briefing"
    return f"{title}, {clock.local(run.started_at):%Y-%m-%d}"


def _opening(run: Run, rows: int | None) -> Iterator[Block]:
    notices = [notice for item in run.items for notice in phrases.emergency(item)]
    yield from notices[: rows or _MOST_SAFETY_NOTICES]
    yield Paragraph([strong(phrases.progress(run))])
    if run.summary:
        yield Paragraph(phrases.with_ids(run.summary))
        if run.synthesized_by != BY_RULES:
            yield Aside(f"{run.synthesized_by} wrote the paragraph above.")
    if run.callouts:
        yield Bullets([phrases.with_ids(callout) for callout in run.callouts])


def _small_print(run: Run) -> Iterator[Block]:
    yield from map(Aside, (*run.model_notes, _ESTIMATES))
    if run.synthesized_by:
        yield Aside(f"[Synthesized by {run.synthesized_by}]")


def plan_in_brief(run: Run) -> str:
    """The plan's opening, by rule."""
    planned = _planned(run)
    if not run.items:
        return "No open item fits this review, so there is nothing to plan."
    emergencies = [item for item in run.items if item.emergency and item.status is not Status.DONE]
    decided = [item for item in planned if not item.emergency and not item.pending]
    groups = {
        "Make safe now": emergencies,
        "Then" if emergencies else "Start with": decided,
        "Still to decide": [item for item in planned if item.pending],
        "Deferred": [item for item in run.items if item.decision is Decision.DEFERRED],
    }
    sentences = [f"{lead}: {_named(items)}." for lead, items in groups.items() if items]
    return " ".join(sentences) or "Every item was closed during the review."


def _named(items: Sequence[RunItem]) -> str:
    named = ", ".join(f"{item.id} ({shorten(item.title, 50)})" for item in items[:_MOST_NAMED])
    return f"{named} and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else named


def _planned(run: Run) -> list[RunItem]:
    return [item for item in run.items if item.status not in (Status.DONE, Status.DEFERRED)]


def _plan(run: Run, rows: int | None, layout: _Layout) -> Iterator[Block]:
    planned = _planned(run)
    shown = planned[:rows]
    for quadrant in Quadrant:
        if items := [item for item in shown if item.quadrant is quadrant]:
            yield Heading(phrases.priority(quadrant))
            yield layout(items)
    yield from _more(len(planned) - len(shown), "item")


def _plan_table(items: Sequence[RunItem]) -> Block:
    rows: list[list[Line]] = [
        [
            [*phrases.headline(item), f" ({phrases.facts(item)})"],
            f"{item.action} {item.rationale} ({phrases.adviser(item)})",
            phrases.estimate(item),
            _status(item),
        ]
        for item in items
    ]
    return Table(("Item", "What to do", "Who and cost", "Status"), rows)


def _plan_list(items: Sequence[RunItem]) -> Block:
    def line(item: RunItem) -> Line:
        status = "" if _status(item) == Status.OPEN else f" ({_status(item)})"
        return [
            *phrases.headline(item),
            f"{status}\n{phrases.credited_action(item)}\n{phrases.estimate(item)}",
        ]

    return Bullets([line(item) for item in items])


def _status(item: RunItem) -> str:
    return str(item.decision or ("to decide" if item.pending else item.status.replace("_", " ")))


def _totals(run: Run) -> list[tuple[str, int, str]]:
    planned = _planned(run)
    groups = {
        "Approved or under way": [item for item in planned if item.status is not Status.OPEN],
        "Not yet approved": [item for item in planned if item.status is Status.OPEN],
        "Deferred": [item for item in run.items if item.status is Status.DEFERRED],
    }
    return [
        (
            name,
            len(items),
            phrases.money(sum(i.cost_low for i in items), sum(i.cost_high for i in items)),
        )
        for name, items in groups.items()
        if items
    ]


def _decision_record(run: Run, rows: int | None, layout: _Layout) -> Iterator[Block]:
    decided = [item for item in run.items if item.decision or (item.withdrawn and not run.superseded_by)]
    if decided or run.finished_by:
        yield Heading("Decision record")
    if decided:
        yield layout(decided[:rows])
        yield from _more(len(decided) - len(decided[:rows]), "decision")
    if run.finished_by:
        yield Paragraph(f"{run.finished_by} finished the review{f': {run.note}' if run.note else '.'}")


def _record_table(items: Sequence[RunItem], clock: Clock) -> Block:
    rows: list[list[Line]] = [
        [
            [code(item.id), f" {item.title}"],
            phrases.outcome(item) or "",
            phrases.moment(item.decided_at, clock) if item.decided_at else "",
            item.action_seen or "",
            item.note or "",
        ]
        for item in items
    ]
    return Table(("Item", "Decision", "When", "Recommendation seen", "Note"), rows)


def _record_list(items: Sequence[RunItem], here: str) -> Block:
    def line(item: RunItem) -> Line:
        return [code(item.id), f" {phrases.outcome(item, here)}", f": {item.note}" if item.note else ""]

    return Bullets([line(item) for item in items])


def _more(number: int, noun: str) -> Iterator[Block]:
    if number:
        yield Aside(f"The full report has {count(number, f'more {noun}')}.")
