"""Our own export, which holds every field and the history, and the reading of it back."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance.false_alarms import unless_cleared
from housecheck.maintenance.items import ITEM_ID, Event, Item, Status, StoredItem
from housecheck.maintenance.recurrence import Recurrence, parse_recurrence
from housecheck.maintenance.rules.hazards import find_hazard
from housecheck.maintenance.transfer import values
from housecheck.maintenance.transfer.dates import Dates
from housecheck.maintenance.transfer.entry import Entry, RowError, is_id, read_cell
from housecheck.maintenance.transfer.series import CONTINUING
from housecheck.sheets.delimited import write_delimited
from housecheck.sheets.model import Row, key
from housecheck.text import accept, shorten

Format = Literal["csv", "tsv", "xlsx", "json"]
Parsers = dict[str, Callable[[str], object]]

_LEADING = ("id", "title", "description", "category", "location", "status", "urgency", "impact", "due")
COLUMNS = tuple(
    dict.fromkeys(
        [*_LEADING, "assignee", *StoredItem.model_fields, "recurrence_anchor", "source_ids", "history"]
    )
)
DATE_COLUMNS = ("due", "deferred_until", "recurrence_anchor", "created_at", "updated_at", "closed_at")
_EXPORTED = frozenset(COLUMNS)
_SIGNATURE = {key(name) for name in ("ref", "number", "scored_by")}
_BY_KEY = {key(name): name for name in (*COLUMNS, *Item.model_fields)}
_HISTORY = TypeAdapter(list[Event])
_IDS = TypeAdapter(list[str])
# A spreadsheet cell holds 32,767 UTF-16 units, and a character takes up to two. Longer text continues in a
# further column of the same name, cut between two letters so that no piece looks blank or loses a space.
_CELL_LIMIT = 16_000
_CUT = re.compile(r"(?<=\S)(?=\w)|$")
_FIELD_LIMIT = 10_000_000


def is_archive(columns: Sequence[str]) -> bool:
    return {key(column) for column in columns} >= _SIGNATURE


def field_of(column: str) -> str | None:
    return _BY_KEY.get(key(column))


def write_archive(entries: Sequence[Entry], file_format: Format) -> bytes:
    records = [_record(entry) for entry in entries]
    if file_format == "json":
        return to_json(records, indent=2) + b"\n"
    columns = [(name, cells) for name in COLUMNS for cells in _columns([record[name] for record in records])]
    header, rows = [name for name, _ in columns], zip(*(cells for _, cells in columns), strict=True)
    if file_format == "xlsx":
        from housecheck.sheets.workbook import write_workbook

        return write_workbook("Items", header, rows)
    return write_delimited([header, *rows], "\t" if file_format == "tsv" else ",")


def restored(row: Row, parsers: Parsers, clock: Clock) -> Entry | None:
    """The item as it was exported, or None for a row that someone has added since."""
    texts: dict[str, str] = {}
    added_columns = {}
    for column, cell in row.cells.items():
        if name := field_of(column):
            texts[name] = texts.get(name, "") + cell
        else:
            added_columns[column] = _text(cell)
    if "ref" not in texts:
        return None
    problems: list[str] = []
    fields: dict[str, Any] = {
        name: read_cell(name, text.strip(), parsers[name], problems) if name in parsers else _text(text)
        for name, text in texts.items()
        if name in _EXPORTED
    }
    if problems:
        raise RowError(*problems)
    return _entry(row.number, fields, added_columns, clock)


def _entry(row: int, fields: dict[str, Any], added_columns: dict[str, str], clock: Clock) -> Entry:
    status, resolution = fields.get("status", (Status.OPEN, None))
    ticked_off_by_hand = resolution in CONTINUING and not fields.keys() & {"resolution", "continued_in"}
    fields |= {"status": status, "resolution": fields.get("resolution", resolution) if resolution else None}
    if fields.get("recurrence") and (anchor := fields.get("recurrence_anchor")):
        fields["recurrence"] = fields["recurrence"].model_copy(update={"anchor": anchor})
    try:
        item, history = StoredItem(**fields), _HISTORY.validate_python(fields.get("history", []))
        earlier_ids = [
            _text(text) for text in _IDS.validate_python(fields.get("source_ids", [])) if is_id(text)
        ]
    except ValidationError as error:
        raise RowError(
            *(
                f"{'.'.join(map(str, e['loc']))}: {e['msg']}. Clear the ref to import it as new."
                for e in error.errors()[:3]
            )
        ) from None
    if not ITEM_ID.fullmatch(item.id) or item.id[3:] != str(item.number) or not 0 < item.number < 10**9:
        raise RowError(
            f'The id "{shorten(item.id, 40)}" does not fit its number. Clear the ref to import it as new.'
        )
    item.extra |= added_columns
    if item.status is not Status.DONE and not item.hazard:
        # The words may have been edited in the spreadsheet.
        day = clock.local(item.created_at).date()
        item.hazard = unless_cleared(find_hazard(item.text, today=day), item.text, item.false_alarm, day)
        if item.hazard and item.status is Status.DEFERRED:
            item.status, item.deferred_until = Status.OPEN, None
    continues = ticked_off_by_hand and item.recurrence is not None
    return Entry(row, item, item.id, continues, exported=True, history=history, earlier_ids=earlier_ids)


def _record(entry: Entry) -> dict[str, Any]:
    item = entry.item
    fields = item.model_dump(mode="json") | {
        "followers": "; ".join(item.followers),
        "due": item.due,
        "deferred_until": item.deferred_until,
        "recurrence": item.recurrence and str(item.recurrence),
        "recurrence_anchor": item.recurrence and item.recurrence.anchor,
        # As text in JSON too, where the reader would join a list of strings into one.
        "source_ids": to_json(entry.earlier_ids).decode() if entry.earlier_ids else None,
        "history": _HISTORY.dump_python(entry.history, mode="json", exclude_none=True),
    }
    return {name: fields[name] for name in COLUMNS}


def _columns(values: Sequence[object]) -> Iterable[Sequence[object]]:
    """One field's cells: a single column, unless some text is too long for a cell."""
    cells = [_cell(value) if isinstance(value, (dict, list, float)) else value for value in values]
    if any(len(cell) > _CELL_LIMIT for cell in cells if isinstance(cell, str)):
        return zip_longest(*map(_pieces, cells))
    return [cells]


def _cell(value: float | dict[str, Any] | list[Any]) -> object:
    if isinstance(value, float):
        return value if float(f"{value:.15g}") == value else repr(value)  # a spreadsheet would round it
    return to_json(value).decode() if value else None


def _pieces(value: object) -> list[object]:
    if not isinstance(value, str) or len(value) <= _CELL_LIMIT:
        return [value]
    pieces: list[object] = []
    start = 0
    while start < len(value):
        cut = _CUT.search(value, min(start + _CELL_LIMIT - 1000, len(value)), start + _CELL_LIMIT)
        end = cut.start() if cut else len(value)
        pieces.append(value[start:end])
        start = end
    return pieces


def parsers_for(dates: Dates) -> Parsers:
    return {
        **dict.fromkeys(("urgency", "impact"), cache(values.score)),
        **dict.fromkeys(DATE_COLUMNS[:3], dates.day),
        **dict.fromkeys(DATE_COLUMNS[3:], dates.moment),
        **dict.fromkeys(("hazard", "extra", "source_ids", "history"), _json),
        "status": cache(values.status),
        "category": cache(lambda text: values.trade(text) or text),
        "deferrals": cache(values.days),
        "followers": lambda text: _text(text).replace(";", " ").split(),
        "cost": _cost,
        "recurrence": _recurrence,
    }


def _text(cell: str) -> str:
    """Free of control characters, with its outer spaces as they were."""
    if len(cell) <= _CELL_LIMIT and cell.isprintable():
        return cell
    return accept(f"|{cell}|", what="cell", limit=_FIELD_LIMIT)[1:-1]


def _json(text: str) -> object:
    try:
        return from_json(text)  # It refuses half a character, which would break every later export.
    except ValueError, TypeError:
        raise InputError("is no longer the JSON that was exported. Restore the cell or clear it") from None


def _cost(text: str) -> float:
    return float(text) if re.fullmatch(r"\d{1,20}(\.\d+)?(e[+-]?\d\d?)?", text) else values.money(text)


def _recurrence(text: str) -> Recurrence:
    try:
        return Recurrence.model_validate_json(text) if text.startswith("{") else parse_recurrence(text)
    except InputError, ValidationError:
        raise InputError('is not a repeat. Write it like "every 2 weeks on Monday"') from None
