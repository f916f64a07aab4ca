"""Entries into the registry, in one transaction for them all."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance.bulk import insert_rows
from housecheck.maintenance.changes import Changes
from housecheck.maintenance.items import Status, StoredItem
from housecheck.maintenance.rows import NOT_DONE, id_reading, load_items
from housecheck.maintenance.transfer.entry import Emergency, Entry, ImportResult, listed
from housecheck.maintenance.transfer.identity import Held, sort_out
from housecheck.maintenance.transfer.numbering import number, renumbering_notes
from housecheck.maintenance.transfer.series import carry_on
from housecheck.people.actor import Actor
from housecheck.storage.database import Database
from housecheck.storage.tables.items import items
from housecheck.storage.tables.removed_items import removed_items
from housecheck.storage.tables.source_ids import source_ids

REGISTRY_LIMIT = 250_000
"""For imports alone: a single report, which may be an emergency, is never refused."""
_EDITABLE = ("title", "description", "category", "location", "urgency", "impact", "status", "due", "assignee")


async def store(
    database: Database, clock: Clock, entries: Sequence[Entry], actor: Actor, what: str, result: ImportResult
) -> None:
    """Add the entries that are not yet present, unless `result` is a dry run, and record it in `result`."""
    async with database.read() if result.dry_run else database.write() as connection:
        rows = await connection.execute(select(*items.c[Held._fields]).order_by(items.c.number))
        held = [Held(*row) for row in rows]
        present = {item.ref: item.id for item in held}
        removed = list(await connection.scalars(select(removed_items.c.id)))
        ids_here = {*present.values(), *removed}
        new, changed = await asyncio.to_thread(sort_out, entries, held)
        if new and len(held) + len(new) > REGISTRY_LIMIT:
            raise InputError(
                f"That would make {len(held) + len(new):,} items; the registry's limit is {REGISTRY_LIMIT:,}."
            )
        changed += await _edited_since_export(connection, [e for e in entries if e.item.ref in present])
        following, links = await _next_occurrences(connection, clock, new)
        adding = [*new, *following]
        taken = {int(item_id.partition("-")[2]) for item_id in ids_here}
        renumbered = await asyncio.to_thread(number, adding, taken)
        result.renumbered = {entry.item.id: entry.source_id for entry in renumbered}
        _follow_links(entries, present)
        for entry, onward in links:
            entry.item.continued_in = onward.id
        if not result.dry_run:
            await _save(Changes(connection, clock, actor, 0), adding, what, result.renumbered)
    result.added, result.added_ids = len(new), [entry.item.id for entry in new]
    result.already_present += len(entries) - len(new)
    result.emergencies = [
        Emergency(row=entry.row, id=entry.item.id, title=entry.item.title, hazard=entry.item.hazard)
        for entry in adding
        if entry.item.hazard and entry.item.status is not Status.DONE
    ]
    if changed:
        result.notes.append(
            "An import never changes an item that is present. "
            f"These rows differ from theirs: {listed(changed)}."
        )
    result.notes += renumbering_notes(renumbered, ids_here)
    if links:
        onwards = [f"row {entry.row} as {item.id} (due {item.due})" for entry, item in links]
        result.notes.append(f"Recurring jobs that are done continue: {listed(onwards)}.")


async def _edited_since_export(connection: AsyncConnection, entries: Sequence[Entry]) -> list[int]:
    if not (exported := {entry.item.ref: entry for entry in entries if entry.exported}):
        return []
    rows = await connection.execute(select(*items.c["ref", *_EDITABLE]))
    return [
        entry.row
        for ref, *fields in rows
        if (entry := exported.get(ref)) and fields != [getattr(entry.item, name) for name in _EDITABLE]
    ]


async def _next_occurrences(
    connection: AsyncConnection, clock: Clock, new: Sequence[Entry]
) -> tuple[list[Entry], list[tuple[Entry, StoredItem]]]:
    if not any(entry.continues for entry in new):
        return [], []
    recurring = await load_items(connection, clock, NOT_DONE, items.c.recurrence.is_not(None))
    return await asyncio.to_thread(carry_on, new, recurring, clock)


def _follow_links(entries: Sequence[Entry], present: dict[str, str]) -> None:
    """An export's links take the ids given here. One to an item that it lacks would point at a stranger."""
    exported = [entry for entry in entries if entry.exported]
    ids_here = {entry.source_id: present.get(entry.item.ref, entry.item.id) for entry in exported}
    for entry in exported:
        entry.item.continued_in = ids_here.get(entry.item.continued_in or "")


async def _save(changes: Changes, adding: Sequence[Entry], what: str, renumbered: dict[str, str]) -> None:
    sources = await asyncio.to_thread(_add, changes, adding, what, renumbered)
    await changes.save()
    await insert_rows(changes.connection, source_ids, sources)


def _add(
    changes: Changes, adding: Sequence[Entry], what: str, renumbered: dict[str, str]
) -> list[dict[str, str]]:
    """Returns the rows for `source_ids`."""
    sources = []
    for entry in adding:
        item = entry.item
        note = f"It was {entry.source_id}." if item.id in renumbered else None
        changes.bring_in(item, what, note, entry.history)
        sources += [
            {"item_id": item.id, "written": written, "reading": id_reading(written)}
            for written in dict.fromkeys([*entry.earlier_ids, entry.source_id])
            if written not in ("", item.id, str(item.number))
        ]
    return sources
