"""Rows written by people or by another product."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance.drafting import Sketch, draft, sketch
from housecheck.maintenance.items import TEXT_LIMIT, Details, Resolution, Status
from housecheck.maintenance.recurrence import Recurrence, parse_recurrence
from housecheck.maintenance.transfer import values
from housecheck.maintenance.transfer.columns import SCORES, Layout
from housecheck.maintenance.transfer.dates import Dates
from housecheck.maintenance.transfer.entry import Entry, RowError, is_id, read_cell
from housecheck.maintenance.transfer.identity import make_ref
from housecheck.maintenance.transfer.mapping import Translations, spelling
from housecheck.maintenance.transfer.scales import UNIT, Scale, bare_number
from housecheck.maintenance.transfer.series import CONTINUING, set_sleep
from housecheck.sheets.model import Row, key
from housecheck.text import accept

_UNITS = {"daily": "days", "weekly": "weeks", "monthly": "months", "yearly": "years"}
_NO_REPEAT = frozenset({"no", "never", "once", "oneoff", "onetime", "norepeat", "doesnotrepeat", "false"})


@dataclass(slots=True)
class Conventions:
    """How one sheet is to be read."""

    layout: Layout
    dates: Dates
    translations: Translations
    scales: Mapping[str, Scale | None]
    clock: Clock
    now: datetime
    today: date
    settled: dict[tuple[str, str], None] = field(default_factory=dict)
    """Each unknown status that a row's dates explained, with what it came to."""
    parsed: dict[tuple[str, str], Any] = field(default_factory=dict)
    """By column and text. Scores, statuses and dates repeat all the way down a sheet."""


class _Cells:
    """A row's cells by field. Those that no field takes remain, to be kept as extras."""

    def __init__(self, row: Row, sheet: Conventions) -> None:
        self.remaining = _clean(row.cells)
        self.problems: list[str] = []
        self.sheet, self._layout = sheet, sheet.layout
        self._translated = {
            column: ours
            for column, words in sheet.translations.items()
            if (ours := words.get(spelling(self.remaining.get(column, ""))))
        }

    def first(self, field: str) -> str | None:
        for column in self._layout.get(field, ()):
            if column in self.remaining:
                return column
        return None

    def columns(self, field: str) -> list[str]:
        return [column for column in self._layout.get(field, ()) if column in self.remaining]

    def peek(self, field: str) -> str:
        return self._read(column, keep=True) if (column := self.first(field)) else ""

    def text(self, field: str) -> str:
        return self._read(column, keep=False) if (column := self.first(field)) else ""

    def take[Value](self, field: str, parse: Callable[[str], Value], *, keep: bool = False) -> Value | None:
        for column in self._layout.get(field, ()):
            if column in self.remaining and not values.is_blank(text := self._read(column, keep=keep)):
                return self._parse(column, text, parse)
        return None

    def score(self, field: str) -> float | None:
        for column in self._layout.get(field, ()):
            if column in self.remaining and not values.is_blank(text := self._read(column, keep=False)):
                scale = self.sheet.scales[column]
                # An unknown scale is one problem for the whole column, reported elsewhere.
                unknown = not scale and bare_number(text)
                return None if unknown else self._parse(column, text, (scale or UNIT).score)
        return None

    def _read(self, column: str, *, keep: bool) -> str:
        """A word that was mapped to one of ours stays among the extras."""
        return self._translated.get(column) or (
            self.remaining[column] if keep else self.remaining.pop(column)
        )

    def _parse[Value](self, column: str, text: str, parse: Callable[[str], Value]) -> Value | None:
        value: Value | None = self.sheet.parsed.get((column, text))
        if value is None:
            value = self.sheet.parsed[column, text] = read_cell(column, text, parse, self.problems)
        return value


class Checked(NamedTuple):
    """A row that has no problem, and that the rules have yet to read."""

    row: int
    sketch: Sketch
    source_id: str
    continues: bool


def everyday_entries(rows: Sequence[Checked], sheet: Conventions) -> Iterator[Entry]:
    items = draft([row.sketch for row in rows], number=0, now=sheet.now, today=sheet.today)
    for row, item in zip(rows, items, strict=True):
        set_sleep(item, sheet.today)
        yield Entry(row.row, item, row.source_id, row.continues)


def check_row(row: Row, sheet: Conventions) -> Checked:
    cells, dates, now, today = _Cells(row, sheet), sheet.dates, sheet.now, sheet.today
    source_id = cells.peek("id")
    stated = _filled(_words(cells) | _scores(cells) | {"due": cells.take("due", dates.day)})
    stored = _filled(_progress(cells, dates))
    schedule = _schedule(cells, dates)
    idle_days = cells.take("days_since_update", values.days)
    if cells.problems:
        raise RowError(*cells.problems)
    facts = stated | stored | _filled(schedule | {"idle": idle_days})
    stored["ref"] = make_ref(source_id, facts, cells.remaining, dates)
    continues = False
    if schedule:
        has_ended = schedule["end"] and schedule["end"] < today
        continues = not has_ended and stored.get("resolution") in CONTINUING
        done_on = sheet.clock.local(stored.get("closed_at", now)).date() if continues else None
        stated |= _occurrence(schedule, stated.get("due"), done_on, today)
        if has_ended and stored.get("status") is not Status.DONE:
            stored |= {"status": Status.DONE, "resolution": "declined"}
    if idle_days is not None:
        stored.setdefault("updated_at", now - timedelta(idle_days))
    stored.setdefault("created_at", min(stored.get("updated_at", now), stored.get("closed_at", now)))
    new = sketch(Details.model_validate(stated), today, stored | {"extra": cells.remaining})
    return Checked(row.number, new, source_id if is_id(source_id) else "", continues)


def _clean(cells: dict[str, str]) -> dict[str, str]:
    whole = "".join(cells.values())
    if whole.isascii() and whole.isprintable() and len(whole) <= TEXT_LIMIT:
        return {column: cell.strip() for column, cell in cells.items()}
    return {column: text for column, cell in cells.items() if (text := _clean_cell(cell, column))}


def _clean_cell(cell: str, column: str) -> str:
    text = unicodedata.normalize("NFC", cell).replace("\r\n", "\n").replace("\r", "\n")
    return accept(text, what=f"cell under {column}", limit=TEXT_LIMIT)


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None and value != ""}


def _words(cells: _Cells) -> dict[str, Any]:
    """Every column of prose reaches the description, since any of them may report a danger."""
    title = cells.text("title")
    lines = [cells.text("description")]
    lines += [
        f"{column}: {cells.remaining.pop(column)}"
        for column in (*cells.columns("title"), *cells.columns("description"))
        if key(column) != "name"  # beside a title, it names a person or a schedule
    ]
    title = title or lines.pop(0)
    if not title:
        cells.problems.append("It has no title. Say what needs doing, or delete the row.")
    return {
        "title": title,
        "description": "\n".join(lines).strip(),
        "location": cells.take("location", str),
        "assignee": cells.take("assignee", str),
        "category": values.trade(cells.text("category")) if values.trade(cells.peek("category")) else None,
    }


def _scores(cells: _Cells) -> dict[str, Any]:
    scores = {name: cells.score(name) for name in SCORES}
    if None not in scores.values():
        return scores
    level = cells.take("priority", values.priority, keep=True)
    return {name: level if score is None else score for name, score in scores.items()}


def _progress(cells: _Cells, dates: Dates) -> dict[str, Any]:
    def flag_or_moment(text: str) -> bool | datetime:
        return dates.moment(text) if (answer := values.yes_or_no(text)) is None else answer

    # On a reopened item, a completion date has no field to go to and is only a record.
    known = values.known_status(cells.peek("status"))
    closed = cells.take("closed_at", flag_or_moment, keep=known is not None and known[0] is not Status.DONE)
    archived = cells.take("archived", flag_or_moment, keep=True)
    status, resolution = _status(cells, closed, archived)
    closed_at = next((moment for moment in (closed, archived) if isinstance(moment, datetime)), None)
    until = cells.take("deferred_until", dates.day) if status in (None, Status.DEFERRED) else None
    return {
        "status": Status.DEFERRED if until else None if status is Status.OPEN else status,
        "resolution": resolution,
        "deferred_until": until,
        "closed_at": closed_at if status is Status.DONE else None,
        "created_at": cells.take("created_at", dates.moment),
        "updated_at": cells.take("updated_at", dates.moment),
        "reporter": cells.take("reporter", str),
        "cost": cells.take("cost", values.money),
    }


def _status(cells: _Cells, closed: object, archived: object) -> tuple[Status | None, Resolution | None]:
    """A status that is missing, or of a team's own making, follows from the row's dates where it has any."""
    word = cells.peek("status")
    if not values.known_status(word):
        found: tuple[Status, Resolution | None] | None = None
        if closed or archived:
            found = (Status.DONE, "fixed" if closed else "declined")
        elif _has_started(cells):
            found = (Status.IN_PROGRESS, None)
        if found and word and not values.is_blank(word):
            cells.sheet.settled[word, "declined" if found[1] == "declined" else found[0]] = None
        if found:
            return found
    status, resolution = cells.take("status", values.status) or (None, None)
    return (Status.DONE, "declined") if archived and status is not Status.DONE else (status, resolution)


def _has_started(cells: _Cells) -> bool:
    """The cell is only a hint, so one that cannot be read holds nothing up."""
    if not (text := cells.peek("started_at")):
        return False
    with suppress(InputError):
        return cells.sheet.dates.day(text) <= cells.sheet.today
    return bool(values.yes_or_no(text))


def _schedule(cells: _Cells, dates: Dates) -> dict[str, Any]:
    """A repeat in words, or as Atlas CMMS spreads it over several columns."""
    words = cells.text("recurrence")
    if unit := cells.text("repeat_unit"):
        words = f"every {words.removesuffix('.0') or 1} {_UNITS.get(key(unit), unit)}"
    if not words or values.is_blank(words) or key(words) in _NO_REPEAT:
        return {}
    if key(cells.peek("repeat_from")).startswith("complet"):
        words += " after completion"
    elif key(unit) in ("", "weekly") and (weekdays := cells.text("repeat_days")):
        words += f" on {weekdays.replace(';', ',')}"
    try:
        recurrence = parse_recurrence(words)
    except InputError as error:
        cells.problems.append(str(error))
        return {}
    return {
        "recurrence": recurrence,
        "start": cells.take("repeat_start", dates.day, keep=True),
        "end": cells.take("repeat_end", dates.day, keep=True),
        "delay": cells.take("repeat_delay", values.days, keep=True),
    }


def _occurrence(
    schedule: dict[str, Any], due: date | None, done_on: date | None, today: date
) -> dict[str, Any]:
    """A calendar that began long ago joins at its next date, not as years overdue.

    A finished job with no due date counts as due when it was done.
    """
    recurrence: Recurrence = schedule["recurrence"]
    if due or not schedule["start"]:
        return _filled({"recurrence": recurrence, "due": due or done_on})
    # A delay would move the job off its named weekdays.
    first = recurrence.first_due(
        schedule["start"] + timedelta(0 if recurrence.weekdays else schedule["delay"] or 0)
    )
    recurrence = recurrence.model_copy(update={"anchor": first})
    if first < today:
        first = today if recurrence.from_completion else recurrence.next_due(first, today - timedelta(1))
    return {"recurrence": recurrence, "due": done_on or first}
