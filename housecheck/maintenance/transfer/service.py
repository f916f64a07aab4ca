"""Import and export, as front ends use them."""

import asyncio
import threading
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any, get_args

from sqlalchemy import select

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance.items import Event, StoredItem
from housecheck.maintenance.rows import as_dicts
from housecheck.maintenance.transfer.archive import Format, write_archive
from housecheck.maintenance.transfer.columns import expected
from housecheck.maintenance.transfer.dates import DateOrder
from housecheck.maintenance.transfer.entry import Entry, ImportResult
from housecheck.maintenance.transfer.reading import read_entries
from housecheck.maintenance.transfer.storing import store
from housecheck.people.actor import Actor
from housecheck.sheets.reading import read_sheet
from housecheck.storage.database import Database
from housecheck.storage.tables.items import item_events, items
from housecheck.storage.tables.source_ids import source_ids
from housecheck.text import accept, shorten

FORMATS: tuple[Format, ...] = get_args(Format)
_Rows = Iterable[dict[str, Any]]


class Transfer:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    async def import_file(
        self,
        name: str,
        content: bytes,
        actor: Actor,
        *,
        dry_run: bool = False,
        columns: Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
    ) -> ImportResult:
        """Add every row or none. `columns` maps column names to `columns.FIELDS`, and values to our words.

        Bad rows come back as `problems`; a file that cannot be read at all raises `InputError`.
        """
        chosen, abandoned = columns or {}, threading.Event()
        sheet = await asyncio.to_thread(read_sheet, name, content, expected(chosen))
        try:
            entries, result = await asyncio.to_thread(
                read_entries, sheet, self._clock, chosen, date_order, abandoned
            )
        finally:
            # A thread outlives its cancelled task, and the process cannot end before it.
            abandoned.set()
        result.dry_run = dry_run
        if not result.problems:
            source = accept(shorten(PurePath(name).name, 100), what="file name", limit=100)
            await store(self._database, self._clock, entries, actor, f"imported from {source}", result)
        return result

    async def export(self, file_format: Format) -> bytes:
        """Every item, finished ones too, with its history."""
        async with self._database.read() as connection:
            found, events, sources = [
                as_dicts(await connection.execute(select(table).order_by(table.c.number)))
                for table in (items, item_events, source_ids)
            ]
        return await asyncio.to_thread(_write, found, events, sources, file_format)


def format_of(name: str) -> Format:
    """The format meant by "items.XLSX" or "csv"."""
    for file_format in FORMATS:
        if name.lower().rpartition(".")[2] == file_format:
            return file_format
    raise InputError(f'Cannot export as "{shorten(name, 60)}". Choose from: {", ".join(FORMATS)}.')


def _write(found: _Rows, events: _Rows, sources: _Rows, file_format: Format) -> bytes:
    entries = {row["id"]: Entry(row["number"], StoredItem(**row)) for row in found}
    for event in events:
        entries[event["item_id"]].history.append(Event(**event))
    for source in sources:
        entries[source["item_id"]].earlier_ids.append(source["written"])
    return write_archive(list(entries.values()), file_format)
