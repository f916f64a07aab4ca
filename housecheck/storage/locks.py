"""Locks between processes. The system or the database server frees them when a holder is killed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from hashlib import blake2b
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from housecheck.errors import BusyError
from housecheck.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy.ext.asyncio import AsyncEngine

_POLL_SECONDS = 0.01
_BUSY = "Another Housecheck process is busy with this. Try again."


@asynccontextmanager
async def task_lock(lock: asyncio.Lock, *, wait: float) -> AsyncIterator[None]:
    """Hold a lock among this process's tasks, or raise `BusyError` after `wait` seconds."""
    try:
        async with asyncio.timeout(wait):
            await lock.acquire()
    except TimeoutError:
        raise BusyError(_BUSY) from None
    try:
        yield
    finally:
        lock.release()


@asynccontextmanager
async def file_lock(settings: Settings, name: str, *, wait: float = 60) -> AsyncIterator[None]:
    """The same among the processes that share the data folder."""
    path = settings.folder("locks") / f"{name}.lock"
    lock = FileLock(path, blocking=False, thread_local=False)

    async def attempt() -> bool:
        try:
            lock.acquire()
        except Timeout:
            return False
        except OSError as error:
            raise settings.unwritable(error) from error
        return True

    await _acquire(attempt, wait)
    try:
        yield
    finally:
        # Each run has locks of its own, whose files would pile up. filelock never accepts an unlinked one.
        with suppress(OSError):
            path.unlink()
        lock.release()


@asynccontextmanager
async def advisory_lock(session: AsyncEngine, name: str, *, wait: float) -> AsyncIterator[None]:
    """The same among replicas on one PostgreSQL database.

    `session` is a pool of one connection, which holds all of this process's locks. PostgreSQL grants a
    session its own lock again, so the caller keeps its tasks apart.
    """
    from sqlalchemy.exc import DBAPIError

    key = int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) >> 1
    attempts: list[asyncio.Task[bool]] = []

    async def call(function: str) -> bool:
        async with session.connect() as connection:
            return bool((await connection.exec_driver_sql(f"SELECT {function}({key})")).scalar())

    # Both are shielded: a statement that is cancelled closes the connection, and every other lock with it.
    async def attempt() -> bool:
        attempts[:] = [asyncio.create_task(call("pg_try_advisory_lock"))]
        return await asyncio.shield(attempts[0])

    async def release() -> None:
        # A connection that fails has lost its locks already.
        with suppress(DBAPIError):
            if await attempts[0]:
                await call("pg_advisory_unlock")

    try:
        await _acquire(attempt, wait)
        yield
    finally:
        await asyncio.shield(release())


async def _acquire(attempt: Callable[[], Awaitable[bool]], wait: float) -> None:
    deadline = asyncio.get_running_loop().time() + wait
    while not await attempt():
        if asyncio.get_running_loop().time() >= deadline:
            raise BusyError(_BUSY)
        await asyncio.sleep(_POLL_SECONDS)
