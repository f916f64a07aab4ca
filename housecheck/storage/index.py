"""Search by meaning. Optional in every way: when it is off, cold or broken, searches find nothing.

SQL holds each text and its vector. Every process copies them into Qdrant as it needs them, and checks each
hit against SQL, so processes share no file but the database and a crash leaves nothing to repair.
"""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from time import monotonic
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, delete, select, update

from housecheck.errors import HousecheckError, ServiceError
from housecheck.settings import Settings
from housecheck.storage import embedding_model
from housecheck.storage.database import Database
from housecheck.storage.tables.index import index_entries as entries

if TYPE_CHECKING:
    from housecheck.storage.vectors import Vectors

LOAD_SECONDS = 4.0
"""Long enough for a cold process to load the model and Qdrant."""
REST_SECONDS = 60
NEWEST_NAMES = 2_000
"""Learned names come without end, so a Qdrant in our own memory holds between this many and twice as many."""
_DOWNLOAD_REST_SECONDS = 900
_QUERY_SECONDS = 0.5
_PAGE = 128
_EMBEDDED_CHARACTERS = 300

log = logging.getLogger(__name__)


class Collection(StrEnum):
    INGREDIENTS = "ingredients"
    REPAIRS = "repairs"


@dataclass(frozen=True)
class Match:
    text: str
    score: float
    """Cosine similarity. It cannot tell a typo from another substance, so it may suggest but never decide."""


class Index:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.enabled = settings.semantic_index
        self.warm = False
        """Whether this process has chosen to pay for loading, as a server does and most commands do not."""
        self._settings = settings
        self._database = database
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="index")
        self._vectors: Vectors | None = None
        self._copied: dict[Collection, int] = {}
        self._names_held = 0
        self._copying: dict[Collection, asyncio.Task[None]] = {}
        self._problem: str | None = None
        self._resting_until = 0.0

    @property
    def usable(self) -> bool:
        if not self.enabled or monotonic() < self._resting_until:
            return False
        return bool(self._vectors) or embedding_model.is_in(self._settings.embedding_folder)

    async def add(self, collection: Collection, texts: Iterable[str]) -> None:
        """One SQL write, even with the index off. Embedding waits for the next search or `catch_up`."""
        if rows := [{"collection": collection, "point": _hash(text), "text": text} for text in texts]:
            async with self._database.write() as connection:
                await connection.execute(self._database.insert(entries).on_conflict_do_nothing(), rows)

    async def remove(self, collection: Collection, texts: Iterable[str]) -> None:
        """From this moment no process finds these texts."""
        if rows := [{"gone": _hash(text)} for text in texts]:
            chosen = (entries.c.collection == collection) & (entries.c.point == bindparam("gone"))
            async with self._database.write() as connection:
                await connection.execute(delete(entries).where(chosen), rows)

    async def search(
        self, collection: Collection, texts: Sequence[str], *, limit: int = 5, wait: float = LOAD_SECONDS
    ) -> list[list[Match]]:
        """For each text, the nearest entries, best first.

        Waits up to `wait` seconds for loading and for new entries, then searches what there is. It never
        downloads. A cold process loads nothing for an empty collection, or with too short a wait.
        """
        nothing: list[list[Match]] = [[] for _ in texts]
        if not (texts and self.usable):
            return nothing
        if not (self.warm or (wait >= LOAD_SECONDS and await self._holds_any(collection))):
            return nothing
        await asyncio.wait([self._copy(collection)], timeout=wait)
        if not (vectors := self._vectors):
            return nothing
        try:
            async with asyncio.timeout(_QUERY_SECONDS + len(texts) / 50):
                return await self._nearest(vectors, collection, texts, limit)
        except TimeoutError:
            if self._settings.qdrant_url and self._copying[collection].done():
                self._fail(ServiceError("Qdrant answers too slowly. Check QDRANT_URL."))
            return nothing
        except HousecheckError as error:
            self._fail(error)
            return nothing

    async def catch_up(self) -> str | None:
        """Download the model if need be, load it and embed every entry. Returns any problem.

        For servers to run in the background, and for commands that set up or check an installation.
        """
        if not self.enabled:
            return None
        if monotonic() >= self._resting_until:
            self._problem = None
            try:
                if not self.usable:
                    await embedding_model.download(self._settings.embedding_folder)
            except HousecheckError as error:
                self._fail(error, _DOWNLOAD_REST_SECONDS)
            for collection in Collection:
                if not self._problem:
                    await asyncio.shield(self._copy(collection))
        return self._problem

    async def close(self) -> None:
        for task in self._copying.values():
            task.cancel()
        await asyncio.gather(*self._copying.values(), return_exceptions=True)
        self._unload()
        await asyncio.to_thread(self._worker.shutdown)

    async def _holds_any(self, collection: Collection) -> bool:
        async with self._database.read() as connection:
            first = select(entries.c.point).where(entries.c.collection == collection).limit(1)
            return await connection.scalar(first) is not None

    async def _nearest(
        self, vectors: Vectors, collection: Collection, texts: Sequence[str], limit: int
    ) -> list[list[Match]]:
        queries = await self._embed(vectors, texts)
        name = self._name(collection)
        while True:
            hits = await self._run(vectors.nearest, name, queries, limit)
            points = {point for found in hits for point in found}
            async with self._database.read() as connection:
                rows = await connection.execute(
                    select(entries.c.point, entries.c.text).where(
                        entries.c.collection == collection, entries.c.point.in_(points)
                    )
                )
            known = {row.point: row.text for row in rows}
            if len(known) == len(points):
                return [[Match(known[point], score) for point, score in found.items()] for found in hits]
            await self._run(vectors.discard, name, list(points - known.keys()))

    def _copy(self, collection: Collection) -> asyncio.Task[None]:
        """The task that brings Qdrant level with SQL. It goes on after a search has stopped waiting."""
        self.warm = True
        if collection not in self._copying or self._copying[collection].done():
            self._copying[collection] = asyncio.create_task(self._copy_pages(collection))
        return self._copying[collection]

    async def _copy_pages(self, collection: Collection) -> None:
        try:
            vectors = self._vectors or await self._run(self._load)
            copied = self._copied
            if collection not in copied:
                await self._run(vectors.store, self._name(collection), {})
            while self._vectors is vectors:
                bounded = collection is Collection.INGREDIENTS and not self._settings.qdrant_url
                if bounded and (collection not in copied or self._names_held >= 2 * NEWEST_NAMES):
                    copied[collection] = await self._drop_old_names(vectors)
                last, page = await self._page_after(vectors, collection, copied.setdefault(collection, 0))
                if not page:
                    return
                await self._run(vectors.store, self._name(collection), page)
                copied[collection] = last
                self._names_held += len(page) if bounded else 0
        except HousecheckError as error:
            self._fail(error)

    async def _drop_old_names(self, vectors: Vectors) -> int:
        """Empties the collection, and gives the number after which to fill it again."""
        numbers = select(entries.c.number).where(entries.c.collection == Collection.INGREDIENTS)
        too_old = numbers.order_by(entries.c.number.desc()).offset(NEWEST_NAMES).limit(1)
        async with self._database.read() as connection:
            number = await connection.scalar(too_old)
        await self._run(vectors.clear, self._name(Collection.INGREDIENTS))
        self._names_held = 0
        return number or 0

    async def _page_after(
        self, vectors: Vectors, collection: Collection, number: int
    ) -> tuple[int, dict[int, bytes]]:
        """The next page's last number, and its vectors by point. Embeds and keeps any that are missing."""
        # `|| ''` keeps SQLite on the primary key, where it need not sort the whole collection for each page.
        later = select(entries).where(entries.c.collection + "" == collection, entries.c.number > number)
        async with self._database.read() as connection:
            rows = (await connection.execute(later.order_by(entries.c.number).limit(_PAGE))).all()
        page = {row.point: row.vector for row in rows}
        if bare := [row for row in rows if not row.vector]:
            embedded = await self._embed(vectors, [row.text for row in bare])
            page.update(zip((row.point for row in bare), embedded, strict=True))
            async with self._database.write() as connection:
                await connection.execute(
                    update(entries).where(entries.c.number == bindparam("entry")),
                    [{"entry": row.number, "vector": page[row.point]} for row in bare],
                )
        return (rows[-1].number if rows else number), page

    async def _embed(self, vectors: Vectors, texts: Sequence[str]) -> list[bytes]:
        # One at a time: a search queues behind whatever is being embedded, and batches gain little.
        return [await self._run(vectors.embed, text[:_EMBEDDED_CHARACTERS]) for text in texts]

    async def _run[Result](self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    def _load(self) -> Vectors:
        try:
            from housecheck.storage.vectors import Vectors
        except ImportError as error:  # onnxruntime needs system libraries that a machine may lack
            raise ServiceError(f"Cannot load {error.name}. Set HOUSECHECK_SEMANTIC_INDEX=false.") from error
        self._vectors = self._vectors or Vectors(self._settings)
        return self._vectors

    def _unload(self) -> None:
        if self._vectors:
            self._worker.submit(self._vectors.close)
        self._vectors, self._copied = None, {}

    def _fail(self, error: HousecheckError, rest: float = REST_SECONDS) -> None:
        """Start again from SQL after a rest, which also refills a server that lost its data."""
        if str(error) != self._problem:
            log.warning("Searching by meaning is off for now. %s", error)
        self._problem = str(error)
        self._resting_until = monotonic() + rest
        self._unload()

    def _name(self, collection: Collection) -> str:
        """Installations that share a Qdrant server each get collections of their own."""
        return f"housecheck_{collection}_{_hash(self._database.url.render_as_string()):x}"


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
