"""Ingredients that a model described, kept for a while so that it is not asked twice."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from pydantic import BaseModel, TypeAdapter
from sqlalchemy import ColumnElement, delete, select, true

from housecheck.clock import Clock
from housecheck.errors import NotFoundError
from housecheck.knowledge.learned_record import LearnedRecord
from housecheck.knowledge.names import normalise
from housecheck.storage.batches import Batches
from housecheck.storage.database import Database
from housecheck.storage.index import Collection, Index
from housecheck.storage.tables.learned import learned_ingredients as table
from housecheck.text import shorten

LIFETIME = timedelta(days=90)

_NEAR = 0.8
# Enough for a loaded index to take in new names. A cold one goes on loading, for the next scan.
_INDEX_WAIT_SECONDS = 0.05
_DIGITS = re.compile(r"\d+")
_RECORD = TypeAdapter(LearnedRecord)


class Lesson(BaseModel):
    record: LearnedRecord
    expires_at: datetime


class Learned:
    def __init__(self, database: Database, index: Index, clock: Clock) -> None:
        self._database = database
        self._index = index
        self._clock = clock
        self._discoveries = Batches(self._store)

    async def recall(self, names: Iterable[str]) -> dict[str, LearnedRecord]:
        """Records by normalised name. Only the same name is a hit."""
        lessons = await self._current(table.c.key.in_({normalise(name) for name in names}))
        return {normalise(lesson.record.name): lesson.record for lesson in lessons}

    async def suggest(self, names: Sequence[str]) -> dict[str, str]:
        """For each name, a learned one that is near it, which may well be another substance."""
        found = await self._index.search(Collection.INGREDIENTS, names, limit=1, wait=_INDEX_WAIT_SECONDS)
        near = {
            name: match.text
            for name, matches in zip(names, found, strict=True)
            for match in matches
            if match.score >= _NEAR and _DIGITS.findall(name) == _DIGITS.findall(match.text)
        }
        current = await self.recall(near.values()) if near else {}
        return {name: other for name, other in near.items() if normalise(other) in current}

    async def learn(self, records: Sequence[LearnedRecord]) -> None:
        """The first answer stands until it expires, so a later label cannot overwrite it."""
        await self._discoveries.add(records)

    async def lessons(self) -> list[Lesson]:
        """Everything that is remembered, by name."""
        return await self._current(true())

    async def forget(self, name: str) -> None:
        if not await self._delete(table.c.key == normalise(name)):
            raise NotFoundError(f"Nothing has been learned about “{shorten(name, 60)}”.")

    async def forget_all(self) -> int:
        return await self._delete(true())

    async def _store(self, discoveries: list[Sequence[LearnedRecord]]) -> None:
        now = self._clock.now()
        await self._delete(table.c.expires_at <= now)
        rows = [
            {
                "key": normalise(record.name),
                "name": record.name,
                "record": _RECORD.dump_python(record, mode="json"),
                "expires_at": now + LIFETIME,
            }
            for records in discoveries
            for record in records
        ]
        insert = self._database.insert(table).on_conflict_do_nothing().returning(table.c.name)
        async with self._database.write() as connection:
            added = (await connection.scalars(insert, rows)).all()
        await self._index.add(Collection.INGREDIENTS, added)

    async def _current(self, chosen: ColumnElement[bool]) -> list[Lesson]:
        query = select(table).where(chosen, table.c.expires_at > self._clock.now()).order_by(table.c.key)
        async with self._database.read() as connection:
            rows = await connection.execute(query)
        return [Lesson(record=row.record, expires_at=row.expires_at) for row in rows]

    async def _delete(self, chosen: ColumnElement[bool]) -> int:
        async with self._database.write() as connection:
            names = (await connection.scalars(delete(table).where(chosen).returning(table.c.name))).all()
        await self._index.remove(Collection.INGREDIENTS, names)
        return len(names)
