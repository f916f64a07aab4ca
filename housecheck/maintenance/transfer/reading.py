"""From a sheet to entries, with every problem found before anything is written."""

from collections.abc import Iterator, Mapping
from copy import copy
from functools import partial
from threading import Event
from typing import NamedTuple

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance.transfer import archive
from housecheck.maintenance.transfer.columns import EXTRA, SCORES, Layout, lay_out
from housecheck.maintenance.transfer.dates import DateOrder, Dates, shown_order
from housecheck.maintenance.transfer.entry import Entry, ImportResult, Problem, listed
from housecheck.maintenance.transfer.everyday import Conventions, check_row, everyday_entries
from housecheck.maintenance.transfer.mapping import Chosen, Translations, spelling, split, translations
from housecheck.maintenance.transfer.scales import UNIT, Scale, bare_number, find_scales, stated_scale
from housecheck.maintenance.transfer.shares import in_shares
from housecheck.maintenance.transfer.titles import settle_titles
from housecheck.sheets.model import Row, Sheet, key
from housecheck.text import shorten

_DATE_FIELDS = (*archive.DATE_COLUMNS, "repeat_start", "repeat_end", "started_at", "archived")
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first"}


class _Share(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]
    settled: dict[tuple[str, str], None]


def read_entries(
    sheet: Sheet,
    clock: Clock,
    columns: Mapping[str, str],
    date_order: DateOrder | None,
    abandoned: Event | None = None,
) -> tuple[list[Entry], ImportResult]:
    chosen, is_archive, notes = split(columns), archive.is_archive(sheet.columns), list(sheet.notes)
    layout = lay_out(sheet.columns, chosen.columns)
    if sheet.rows and _is_total(sheet.rows[-1], layout):
        notes.append(f"Row {sheet.rows[-1].number} holds totals and was passed over.")
        sheet = Sheet(sheet.columns, sheet.rows[:-1])
    notes += settle_titles(sheet, layout, {key(name) for name in chosen.columns})
    fields = {column: field for field, names in layout.items() for column in names}
    meaning = archive.field_of if is_archive else fields.get
    result = ImportResult(columns={name: meaning(name) or EXTRA for name in sheet.columns}, notes=notes)
    if not date_order:
        dated = [name for name, field in fields.items() if field in _DATE_FIELDS]
        if date_order := shown_order(row.cells.get(name, "") for name in dated for row in sheet.rows):
            result.notes.append(f"Dates were read {_ORDER_NAMES[date_order]}, as some fit no other order.")
    words = translations(chosen, sheet, layout, result.notes)
    scored = [column for field in SCORES for column in layout.get(field, ())]
    scales: Mapping[str, Scale | None] = (
        dict.fromkeys(scored, UNIT) if is_archive else _scales(sheet, scored, chosen, words, result)
    )
    clock = Clock(clock.zone, partial(copy, clock.now()))  # stopped, so that another process can have it
    conventions = Conventions(
        layout, Dates(date_order, clock), words, scales, clock, clock.now(), clock.today()
    )
    shares = in_shares(partial(_read, conventions, is_archive), sheet.rows, abandoned)
    entries = _entries(shares, conventions, result)
    result.problems.sort(key=lambda problem: problem.row)
    result.notes += _remarks(entries, conventions, result.already_present)
    return entries, result


def _scales(
    sheet: Sheet, scored: list[str], chosen: Chosen, words: Translations, result: ImportResult
) -> dict[str, Scale | None]:
    """Each score column's scale. One that is unknown is a single problem, at the first row that needs it."""
    meanings = {key(column): meaning for column, meaning in chosen.columns.items()}
    stated = {name: stated_scale(meanings.get(key(name), "")) or stated_scale(name) for name in scored}
    cells = {
        name: {
            row.number: cell.strip()
            for row in sheet.rows
            if (cell := row.cells.get(name)) and not (name in words and spelling(cell) in words[name])
        }
        for name in scored
    }
    scales = find_scales({name: column.values() for name, column in cells.items()}, stated)
    for name, scale in scales.items():
        if not scale:
            row, text = next((row, text) for row, text in cells[name].items() if bare_number(text))
            field = result.columns[name]
            fix = (
                "Write the column's cells with their % sign"
                if stated[name]
                else f'Name the column for its scale, as in "{field} (1-5)", "{field} (0-1)" or '
                f'"{field} (1 = high, 5 = low)", or map it: "{name}={field} (1-5)"'
            )
            message = f'{name} "{shorten(text, 40)}" is on an unknown scale. {fix}.'
            result.problems.append(Problem(row=row, message=message))
        elif scale.top > 1:
            most = 1 if scale.descending else scale.top
            result.notes.append(
                f'"{name}" was read as scores up to {scale.top}, with {most} the most pressing.'
            )
    return scales


def _entries(shares: list[_Share], conventions: Conventions, result: ImportResult) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for share in shares:
        result.problems += share.problems
        conventions.settled |= share.settled
        for entry in share.entries:
            first = entries.setdefault(entry.item.ref, entry)
            if entry.exported and first.item != entry.item:
                message = f"It has the same ref as row {first.row}. Clear the ref to import it as new."
                result.problems.append(Problem(row=entry.row, message=message))
            else:
                result.already_present += first is not entry
    return list(entries.values())


def _read(conventions: Conventions, is_archive: bool, rows: list[Row]) -> _Share:
    share, parsers = _Share([], [], conventions.settled), archive.parsers_for(conventions.dates)
    checked = []
    for row in rows:
        try:
            if row.problem:
                raise InputError(row.problem)
            if is_archive and (entry := archive.restored(row, parsers, conventions.clock)):
                share.entries.append(entry)
            else:
                checked.append(check_row(row, conventions))
        except InputError as error:
            share.problems.extend(Problem(row=row.number, message=message) for message in error.args)
    share.entries.extend(everyday_entries(checked, conventions))
    share.entries.sort(key=lambda entry: entry.row)
    return share


def _remarks(entries: list[Entry], conventions: Conventions, repeated: int) -> Iterator[str]:
    if repeated:
        yield f"Rows that repeat an earlier row exactly count once: {repeated:,}."
    ends = conventions.layout.get("repeat_end", ())
    if ends and any(entry.item.recurrence and entry.item.extra.keys() & ends for entry in entries):
        yield "Repeats have no end date here. Each one's is kept with it; decline a job to end it."
    if settled := [
        f'"{shorten(word, 40)}" as {ours.replace("_", " ")}' for word, ours in conventions.settled
    ]:
        yield f"Dates settled these unknown statuses: {listed(settled)}. A mapping overrules."


def _is_total(row: Row, layout: Layout) -> bool:
    """It says "Total", and no title or description says anything else."""
    prose = (row.cells.get(name) for field in ("title", "description") for name in layout.get(field, ()))
    labels = {cell for cell in row.cells.values() if len(cell) < 20 and key(cell) in _TOTALS}
    return bool(labels) and all(cell in labels for cell in prose if cell)
