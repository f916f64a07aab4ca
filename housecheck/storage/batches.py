"""Writes that are waiting share one transaction, so that a crowd waits for the disk once."""

import asyncio
from collections.abc import Awaitable, Callable


class Batches[Entry, Outcome]:
    def __init__(self, store: Callable[[list[Entry]], Awaitable[Outcome]]) -> None:
        self._store = store
        self._waiting: list[tuple[Entry, asyncio.Future[Outcome]]] = []
        self._writer: asyncio.Task[None] | None = None

    def add(self, entry: Entry) -> asyncio.Future[Outcome]:
        """Resolves to what storing its batch gave, or fails with it."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((entry, stored))
        if not self._writer or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return stored

    async def _write(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                outcome = await self._store([entry for entry, _ in batch])
            except Exception as error:
                for _, stored in batch:
                    if not stored.cancelled():
                        stored.set_exception(error)
            else:
                for _, stored in batch:
                    if not stored.cancelled():
                        stored.set_result(outcome)
