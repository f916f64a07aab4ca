"""A bounded queue in which each person waits behind their own work, not behind everyone's."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from dataclasses import dataclass, field

RUNNING_PER_PERSON = 4
QUEUED_PER_PERSON = 100
RUNNING = 512
QUEUED = 2_000

Job = Callable[[], Coroutine[None, None, None]]


@dataclass
class _Lane:
    turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(RUNNING_PER_PERSON))
    queued: int = 0


class Jobs:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(RUNNING)
        self._lanes: dict[str, _Lane] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def has_room(self, user_id: str) -> bool:
        lane = self._lanes.get(user_id)
        return len(self._tasks) < QUEUED and (not lane or lane.queued < QUEUED_PER_PERSON)

    def submit(self, user_id: str, job: Job, *, at_once: Job | None = None) -> None:
        """Run `at_once` now, and `job` when its turn comes. Both handle their own errors."""
        lane = self._lanes.setdefault(user_id, _Lane())
        lane.queued += 1

        async def run() -> None:
            try:
                if at_once:
                    await at_once()
                async with lane.turns, self._turns:
                    await job()
            finally:
                lane.queued -= 1
                if not lane.queued:
                    del self._lanes[user_id]

        self.start(run())

    def start(self, work: Coroutine[None, None, None]) -> None:
        """Outside the queue."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    @property
    def idle(self) -> bool:
        return not self._tasks

    async def finish(self, seconds: float) -> None:
        await finish(self._tasks, seconds)


async def finish(tasks: Collection[asyncio.Task[None]], seconds: float) -> None:
    """Give the tasks this long, then cancel what is left."""
    if tasks:
        _, late = await asyncio.wait(tasks, timeout=seconds)
        for task in late:
            task.cancel()
        await asyncio.gather(*late, return_exceptions=True)
