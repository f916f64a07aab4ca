"""What the registry already holds of a report's kind: open duplicates, and past repairs."""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import batched, islice
from typing import Any

from sqlalchemy import func, select

from housecheck.errors import StorageError
from housecheck.maintenance.items import Item, Status
from housecheck.maintenance.likeness import CLOSE_IN_MEANING, Job, alike, by_rule, job_in, shared_words
from housecheck.maintenance.rows import latest
from housecheck.maintenance.shortlist import WordIndex
from housecheck.maintenance.whereabouts import apart
from housecheck.storage.database import Database
from housecheck.storage.index import LOAD_SECONDS, Collection, Index
from housecheck.storage.tables.items import items
from housecheck.storage.tables.removed_items import removed_items

MOST = 3
_OPEN_SHORTLIST = 50
_DONE_SHORTLIST = 25
_NEAREST = 20
_READ_CHARACTERS = 300
_WARM_WAIT_SECONDS = 0.03
# Each is about 30 ms of work, after which the event loop gets a turn.
_ROWS_AT_ONCE = 5000
_JOBS_AT_ONCE = 100

# A job takes 3 kB, too much to keep for every item. One check reads fewer than this.
_recent_job = lru_cache(maxsize=512)(job_in)

_CHANGES = select(
    items.c.number,
    items.c.title,
    func.substr(items.c.description, 1, _READ_CHARACTERS),
    items.c.location,
    items.c.status == Status.DONE,
    items.c.resolution,
)


@dataclass(frozen=True)
class Similar:
    """Item numbers, best first."""

    duplicates: list[int]
    past_repairs: list[int]


@dataclass
class _Entry:
    number: int
    text: str
    location: str | None
    done: bool

    @property
    def job(self) -> Job:
        return _recent_job(self.text, self.location)

    @cached_property
    def wording(self) -> str:
        return self.job.wording

    @property
    def words(self) -> str:
        return f"{self.text} {self.location}" if self.location else self.text


class SimilarItems:
    """Shared words and Qdrant each propose candidates, and `likeness` judges them.

    Only the candidates are read closely, so a large registry costs little more than a small one, and an item
    counts from the moment it is stored, embedded or not.
    """

    def __init__(self, database: Database, index: Index) -> None:
        self._database, self._index = database, index
        self._revision = 0
        self._entries: dict[int, _Entry] = {}
        self._words = WordIndex()
        self._by_wording: dict[str, set[int]] = defaultdict(set)
        self._unindexed: set[int] = set()
        self._following = asyncio.Lock()

    async def to(self, item: Item) -> Similar:
        await self._follow_registry()
        new = _Entry(item.number, _opening(item.title, item.description), item.location, done=False)
        cosines = await self._near_in_meaning(new)
        candidates = self._sharing_words(new)
        for wording, cosine in cosines.items():
            if cosine >= CLOSE_IN_MEANING:
                candidates.update(heapq.nlargest(2 * MOST, self._by_wording.get(wording, ())))
        entries = (self._entries[number] for number in candidates - {new.number})
        found = [entry for entry in entries if alike(new.job, entry.job, cosines.get(entry.wording, 0))]
        found.sort(key=lambda entry: _rank(new.job, entry), reverse=True)
        here = (entry for entry in found if not apart(new.job.where, entry.job.where))
        return Similar(
            duplicates=[entry.number for entry in here if not entry.done][:MOST],
            past_repairs=[entry.number for entry in found if entry.done][:MOST],
        )

    async def catch_up(self) -> str | None:
        """Read and embed whatever is new. Slow after a large import. Returns any problem with the index."""
        await self._follow_registry()
        problem = await self._index.catch_up()
        if not self._index.usable:
            return problem
        while self._unindexed:
            await self._send_to_index()
        return await self._index.catch_up()

    async def _follow_registry(self) -> None:
        async with self._following:
            async with self._database.read() as connection:
                revision = await latest(connection, "revision")
                removed = await connection.scalars(
                    select(removed_items.c.number).where(removed_items.c.revision > self._revision)
                )
                rows = (await connection.execute(_CHANGES.where(items.c.revision > self._revision))).all()
            for some in batched(rows, _ROWS_AT_ONCE, strict=False):
                self._take_in(some)
                await asyncio.sleep(0)
            self._forget(self._entries.keys() & set(removed))
            self._revision = revision

    def _take_in(self, rows: Sequence[Sequence[Any]]) -> None:
        fresh, outdated = {}, set()
        for number, title, description, location, done, resolution in rows:
            text, known = _opening(title, description), self._entries.get(number)
            # What was declined, skipped or merged was never repaired.
            counts = not done or resolution in (None, "fixed")
            if known and counts and (known.text, known.location) == (text, location):
                known.done = done
                continue
            if known:
                outdated.add(number)
            if counts:
                fresh[number] = _Entry(number, text, location, done)
        self._forget(outdated)
        self._entries |= fresh
        self._unindexed.update(fresh)
        self._words.add({number: entry.words for number, entry in fresh.items()})

    def _forget(self, numbers: set[int]) -> None:
        self._words.remove(numbers)
        for entry in map(self._entries.pop, numbers):
            if entry.number not in self._unindexed:
                self._by_wording[entry.wording].discard(entry.number)
        self._unindexed -= numbers

    def _sharing_words(self, new: _Entry) -> set[int]:
        job = new.job
        ranked = self._words.ranked(new.words, {job.subject or "", *job.faults, *job.where.get("room", ())})
        return {
            *islice((number for number in ranked if not self._entries[number].done), _OPEN_SHORTLIST),
            *islice((number for number in ranked if self._entries[number].done), _DONE_SHORTLIST),
        }

    async def _near_in_meaning(self, new: _Entry) -> dict[str, float]:
        """Wordings of other items, and how close each is."""
        if not (self._index.usable and (self._index.warm or self._worth_loading_for(new))):
            return {}
        wait = _WARM_WAIT_SECONDS if self._index.warm else LOAD_SECONDS
        # The report is stored by now, so a full disk must not make it look refused.
        with suppress(StorageError):
            # A large backlog is left to `catch_up`.
            if len(self._unindexed) <= _JOBS_AT_ONCE:
                await self._send_to_index()
            [near] = await self._index.search(Collection.REPAIRS, [new.wording], limit=_NEAREST, wait=wait)
            if not self._unindexed:
                outdated = [match.text for match in near if not self._by_wording.get(match.text)]
                await self._index.remove(Collection.REPAIRS, outdated)
            return {match.text: match.score for match in near}
        return {}

    def _worth_loading_for(self, new: _Entry) -> bool:
        """A one-off command spends seconds on the index only where the rules are at a loss on both sides."""
        if new.job.subject or len(self._entries) > _JOBS_AT_ONCE:
            return False
        others = [entry.job for entry in self._entries.values() if entry.number != new.number]
        if any(alike(new.job, job, 0) for job in others):
            return False
        return any(not job.recognised and by_rule(new.job, job) is None for job in others)

    async def _send_to_index(self) -> None:
        """The newest of the items that this process has not yet sent."""
        sent = [self._entries[number] for number in heapq.nlargest(_JOBS_AT_ONCE, self._unindexed)]
        await self._index.add(Collection.REPAIRS, [entry.wording for entry in sent])
        for entry in sent:
            if self._entries.get(entry.number) is entry:
                self._unindexed.discard(entry.number)
                self._by_wording[entry.wording].add(entry.number)


def _opening(title: str, description: str) -> str:
    """What a report is about comes first. A title cut from a long report is not repeated."""
    text = title if not description or title.endswith("…") else f"{title}.\n{description}"
    return text[:_READ_CHARACTERS]


def _rank(job: Job, entry: _Entry) -> tuple[bool, int, bool, float, int]:
    where = entry.job.where
    agreed = sum(not values.isdisjoint(where.get(heading, ())) for heading, values in job.where.items())
    sure = bool(by_rule(job, entry.job))
    return not apart(job.where, where), agreed, sure, shared_words(job, entry.job), entry.number
