"""The database, shared safely by every Housecheck process on the same data folder or server."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from itertools import groupby
from operator import itemgetter
from time import monotonic
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import URL, Table, make_url, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from housecheck.errors import SetupError, StorageError
from housecheck.settings import Settings
from housecheck.storage.batches import Batches
from housecheck.storage.locks import advisory_lock, file_lock, task_lock
from housecheck.storage.schema import prepare
from housecheck.storage.sqlite import Connection

FILE_NAME = "housecheck.db"
BUSY_SECONDS = 15
READERS = 7
UNCHANGED = "Nothing was changed."
_WRITER_LOCK = 0x686F757365  # any number will do, so long as every replica uses the same one


class _Pools(NamedTuple):
    """Apart and of fixed size, so that neither a crowd of readers nor lock holders can starve the writer."""

    readers: AsyncEngine
    writer: AsyncEngine
    urgent_writer: AsyncEngine
    locks: AsyncEngine

    async def close(self) -> None:
        for engine in self:
            await engine.dispose()


class Database:
    """Connects and migrates on first use. Writes are serial, so a write may read, check and then change."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.url = _url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.location = self.url.database if self.is_sqlite else self.url.set(query={}).render_as_string()
        self._pools: _Pools | None = None
        self._opening = asyncio.Lock()
        # Writers in one process queue here in order, rather than polling the database's lock.
        self._in_line, self._writing = asyncio.Lock(), asyncio.Lock()
        self._refusal: str | None = None
        """Why the latest write could not begin, if it could not."""
        self._appends = Batches(self._append_all)
        self._named: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """A consistent snapshot that blocks nobody."""
        with self._translating_errors():
            async with (await self._open()).readers.connect() as connection:
                await connection.exec_driver_sql(
                    "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                )
                yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One short transaction, alone among all processes. Never nest it or await the network inside it."""
        with self._translating_errors():
            writer, arrived = (await self._open()).writer, monotonic()
            async with self._in_line, self._next_write(writer, arrived) as connection:
                yield connection

    @asynccontextmanager
    async def write_urgently(self) -> AsyncIterator[AsyncConnection]:
        """For inserts that depend on no read. They pass the queue, and on PostgreSQL any other write."""
        with self._translating_errors():
            pools = await self._open()
            async with (
                self._next_write(pools.writer, monotonic()) if self.is_sqlite else pools.urgent_writer.begin()
            ) as connection:
                yield connection

    async def append(self, table: Table, row: dict[str, Any]) -> None:
        """Insert a row, in one transaction with any others that are waiting."""
        await self._appends.add((table, row))

    @asynccontextmanager
    async def lock(self, name: str, *, wait: float = 60) -> AsyncIterator[None]:
        """Be the only task, process or replica at a long job. Raises `BusyError` after `wait` seconds."""
        deadline = monotonic() + wait
        with self._translating_errors():
            async with (
                task_lock(self._named.setdefault(name, asyncio.Lock()), wait=wait),
                file_lock(self._settings, name, wait=deadline - monotonic())
                if self.is_sqlite
                else advisory_lock((await self._open()).locks, name, wait=deadline - monotonic()),
            ):
                yield

    def insert(self, table: Table) -> sqlite.Insert:
        """An INSERT with `on_conflict_do_nothing` and `on_conflict_do_update`, alike on both databases."""
        if self.is_sqlite:
            return sqlite.insert(table)
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)  # type: ignore[return-value]

    async def close(self) -> None:
        if self._pools:
            await self._pools.close()
            self._pools = None

    async def _append_all(self, rows: list[tuple[Table, dict[str, Any]]]) -> None:
        async with self.write() as connection:
            for table, run in groupby(rows, itemgetter(0)):
                await connection.execute(table.insert(), [row for _, row in run])

    @asynccontextmanager
    async def _next_write(self, engine: AsyncEngine, arrived: float) -> AsyncIterator[AsyncConnection]:
        async with self._writing:
            # Otherwise the last in line would wait out the timeouts of all before it.
            if self._refusal and monotonic() - arrived >= BUSY_SECONDS:
                raise StorageError(self._refusal)
            async with self._exclusive(engine) as connection:
                yield connection

    @asynccontextmanager
    async def _exclusive(self, engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
        begin = "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        async with AsyncExitStack() as stack:
            try:
                connection = await stack.enter_async_context(engine.begin())
                await connection.execute(text(begin))
            except DBAPIError as error:
                self._refusal = self._failure(error.orig)
                raise
            self._refusal = None
            yield connection

    async def _open(self) -> _Pools:
        if self._pools:
            return self._pools
        async with self._opening:
            if not self._pools:
                pools = _Pools(*(_create_engine(self.url, size) for size in (READERS, 1, 1, 1)))
                try:
                    # SQLite does not wait for a lock while it switches a new file to WAL.
                    async with file_lock(self._settings, "open"), self._exclusive(pools.writer) as connection:
                        await connection.run_sync(prepare)
                except BaseException:
                    await pools.close()
                    raise
                self._pools = pools
            return self._pools

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError, ProgrammingError:
            raise
        except DBAPIError as error:
            raise StorageError(self._failure(error.orig)) from error
        except PoolTimeoutError as error:
            raise StorageError(self._failure("it answers too slowly")) from error

    def _failure(self, cause: object) -> str:
        # With no room for its shared-memory file, SQLite says only "disk I/O error".
        with suppress(OSError):
            if self.is_sqlite and not shutil.disk_usage(self._settings.home).free:
                cause = "the disk is full"
        return f"Cannot use the database {self.location} ({str(cause).splitlines()[0]}). {UNCHANGED}"


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite+aiosqlite", database=str(settings.home / FILE_NAME))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except ArgumentError, ValueError:
        url = None
    if not url or url.get_backend_name() not in ("postgres", "postgresql"):
        raise SetupError("DATABASE_URL must look like postgresql://user:password@host/name.")
    return url.set(drivername="postgresql+psycopg")


def _create_engine(url: URL, size: int) -> AsyncEngine:
    # Parameters hold profiles and notes, which must not reach a log through an error message.
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": size, "max_overflow": 0}
    if url.get_backend_name() == "sqlite":
        arguments = {"async_creator_fn": Connection, "timeout": BUSY_SECONDS, "isolation_level": None}
        # Taken in rotation, each reader would fill a page cache of its own.
        return create_async_engine(url, connect_args=arguments, pool_use_lifo=True, **options)
    try:
        return create_async_engine(
            url,
            connect_args={"connect_timeout": BUSY_SECONDS, "options": f"-c lock_timeout={BUSY_SECONDS}s"},
            pool_pre_ping=True,
            **options,
        )
    except ImportError as error:
        raise SetupError("DATABASE_URL needs Housecheck installed with its `postgres` extra.") from error
