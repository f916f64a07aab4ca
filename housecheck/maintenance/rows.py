"""Reading items from the database."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from sqlalchemy import ColumnElement, Result, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.clock import Clock
from housecheck.errors import InputError, NotFoundError
from housecheck.maintenance.items import Item, Status, StoredItem, standing
from housecheck.storage.tables.items import items
from housecheck.storage.tables.removed_items import removed_items
from housecheck.storage.tables.source_ids import source_ids
from housecheck.text import accept, fold, shorten
from housecheck.turns import map_in_turns

NOT_DONE = items.c.status != Status.DONE
ID_LIMIT = 500
_TYPED_ID = re.compile(r"#?([A-Z]{2})?[- ]?0*([0-9]{1,9})")
_ID_PART = re.compile(r"[^\W\d_]+|[1-9][0-9]*|0(?![0-9])")
_FIELDS = tuple(StoredItem.model_fields)


async def load_items(connection: AsyncConnection, clock: Clock, *where: ColumnElement[bool]) -> list[Item]:
    """Matching items, oldest first."""
    today = clock.today()
    result = await connection.execute(select(items).where(*where).order_by(items.c.number))
    return await map_in_turns(lambda row: standing(row, clock, today), as_dicts(result))


def as_dicts(result: Result[Any]) -> Iterator[dict[str, Any]]:
    """Plain ones, since `mappings()` pays for a look-up at every cell."""
    names = list(result.keys())
    return (dict(zip(names, row, strict=True)) for row in result)


def id_reading(text: str) -> str:
    """What "PL-7", "pl7" and "#PL 007" have in common."""
    return "-".join(_ID_PART.findall(fold(text).upper()))


async def find_item(connection: AsyncConnection, clock: Clock, typed: str) -> Item:
    """The item meant by "PL-7", "pl7", "7" or the id that it had before it was imported.

    A wrong prefix finds nothing: it may be a wrong number.
    """
    typed = accept(typed, what="id", limit=ID_LIMIT)
    written, reading, found = typed.upper(), id_reading(typed), []
    if match := _TYPED_ID.fullmatch(written):
        found = await load_items(connection, clock, items.c.number == int(match[2]))
        found = [item for item in found if item.id.startswith(match[1] or "")]
    if found and found[0].id == written:
        return found[0]
    sources = (await connection.execute(select(source_ids).where(source_ids.c.reading == reading))).all()
    # "HV-001" is the sheet's way of writing it, not ours. A bare number is both.
    exact = {row.item_id for row in sources if row.written.upper() == written and not reading.isdigit()}
    meant = sorted(exact or {*(item.id for item in found), *(row.item_id for row in sources)})
    shown = shorten(typed, 40)
    if not meant:
        raise NotFoundError(f'There is no item "{shown}". List the items to see their ids.')
    if len(meant) > 1:
        raise InputError(f'"{shown}" could mean {shorten(" or ".join(meant), 200)}. Give one of these ids.')
    # Old messages still have buttons for a removed sample.
    if not found and await connection.scalar(select(removed_items.c.id).where(removed_items.c.id == written)):
        raise NotFoundError(f"{written} was removed. The item imported as {written} is now {meant[0]}.")
    return (await load_items(connection, clock, items.c.id == meant[0]))[0]


async def latest(connection: AsyncConnection, counter: Literal["number", "revision"]) -> int:
    """Removed items count too, so that neither a number nor a revision is ever used twice."""
    highest = (select(func.max(table.c[counter])).scalar_subquery() for table in (items, removed_items))
    return max(value or 0 for value in (await connection.execute(select(*highest))).one())


def by_priority(found: Iterable[Item]) -> list[Item]:
    return sorted(found, key=lambda item: -item.priority)


def to_row(item: StoredItem, names: Iterable[str] = _FIELDS) -> dict[str, Any]:
    fields = vars(item)
    row = {name: fields[name] for name in names}
    for name in ("hazard", "recurrence"):
        if row.get(name):
            row[name] = row[name].model_dump(mode="json")
    return row
