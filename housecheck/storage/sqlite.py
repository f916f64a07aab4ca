"""SQLite connections that use their thread only for what may wait on a lock or the disk.

aiosqlite sends every call to the thread: nine for the smallest read, each of which costs more than the read
and, on a busy server, a turn of the event loop. The thread then competes for the GIL once for each row.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import aiosqlite

_TURN_SECONDS = 0.005
_ROWS_AT_ONCE = 200
# secure_delete overwrites a forgotten profile rather than leaving it in a free page.
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


class Connection(aiosqlite.Connection):
    def __init__(self, path: str, **options: Any) -> None:
        super().__init__(partial(_open, path, options), _ROWS_AT_ONCE)
        self._thread.daemon = True
        self._thread_is_busy = False
        self._turn_ends = 0.0

    async def _connect(self) -> aiosqlite.Connection:
        try:
            return await super()._connect()
        except Exception:
            # Left running, the thread would report to a closed event loop, with a traceback.
            await asyncio.to_thread(self._thread.join)
            raise

    async def _execute(self, call: Callable[..., Any], *arguments: Any, **named: Any) -> Any:  # type: ignore[override]
        if self._thread_is_busy or self._may_wait(call, arguments):
            # It stays set after an error or a cancellation, so that the next call queues behind this one.
            self._thread_is_busy = True
            result = await super()._execute(call, *arguments, **named)  # type: ignore[no-untyped-call]
            self._thread_is_busy = False
            self._turn_ends = monotonic() + _TURN_SECONDS
            return result
        if call.__name__ == "fetchall":
            return await self._fetch_all(call.__self__)  # type: ignore[attr-defined]
        if call.__name__ == "execute":
            await self._share_loop()
        return call(*arguments, **named)

    def _may_wait(self, call: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
        """In WAL mode, a reader needs no lock, and a writer has its own once it has begun."""
        if call.__name__ == "execute":
            return not (self.in_transaction or arguments[0] == "BEGIN")
        return call == self._conn.close or call.__name__ in ("commit", "executemany")

    async def _fetch_all(self, cursor: sqlite3.Cursor) -> list[Any]:
        rows = []
        while more := cursor.fetchmany(_ROWS_AT_ONCE):
            rows += more
            await self._share_loop()
        return rows

    async def _share_loop(self) -> None:
        if monotonic() >= self._turn_ends:
            await asyncio.sleep(0)
            self._turn_ends = monotonic() + _TURN_SECONDS


def _open(path: str, options: dict[str, Any]) -> sqlite3.Connection:
    options = {**options, "check_same_thread": False}
    connection: sqlite3.Connection = sqlite3.connect(path, **options)
    try:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}").close()
    except sqlite3.Error:
        connection.close()
        raise
    return connection
