"""A background loop: woken at once by this process, and polling for what other processes did."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bots.plumbing.jobs import finish
from bots.plumbing.logs import log_failure
from housecheck.errors import BusyError

logger = logging.getLogger(__name__)

POLL_SECONDS = 1.0
_LONGEST_PAUSE = 15.0
_SHORTEST_PAUSE = 0.05


def pause_after(failures: int) -> float:
    return min(POLL_SECONDS * 2.0 ** min(failures - 1, 10), _LONGEST_PAUSE)


class Watcher:
    def __init__(self, doing: str, look: Callable[[], Awaitable[None]]) -> None:
        self._doing, self._look = doing, look
        self._woken = asyncio.Event()
        self._stopping = False
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._tasks.append(asyncio.create_task(self._run()))

    def wake(self) -> None:
        self._woken.set()

    async def stop(self, seconds: float) -> None:
        """After one last look, so that an alert that is owed does not wait for the next start."""
        self._stopping = True
        self.wake()
        await finish(self._tasks, seconds)

    async def _run(self) -> None:
        failures = 0
        while True:
            last = self._stopping
            self._woken.clear()
            try:
                with suppress(BusyError):
                    await self._look()
                failures = 0
            except Exception as error:
                failures += 1
                log_failure(logger, self._doing, error)
            if last:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(pause_after(max(failures, 1))):
                    # Every request wakes it, and a crowd needs only a look now and then.
                    await asyncio.sleep(_SHORTEST_PAUSE)
                    await self._woken.wait()
