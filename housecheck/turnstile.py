"""Starts one piece of work in each turn of the event loop, so that no crowd makes a turn long."""

import asyncio
from typing import Any

_LONGEST_WAY_GIVEN = 0.25


class Turnstile:
    """Acknowledgements come first, then people's first answers, and then the models' part."""

    def __init__(self) -> None:
        self._line, self._back_line = asyncio.Lock(), asyncio.Lock()
        self._pressing: set[asyncio.Future[Any]] = set()

    def give_way_to(self, pressing: asyncio.Future[Any]) -> None:
        self._pressing.add(pressing)
        pressing.add_done_callback(self._pressing.discard)

    async def next_turn(self) -> None:
        """For work that keeps a line of its own."""
        await asyncio.sleep(0)
        if self._pressing:
            await asyncio.wait(self._pressing, timeout=_LONGEST_WAY_GIVEN)

    async def enter(self) -> None:
        async with self._line:
            await self.next_turn()

    async def enter_last(self) -> None:
        """Such work joins the line one at a time, so whatever comes later passes the rest of it."""
        async with self._back_line:
            await self.enter()
