"""Long loops that leave room for the event loop, so that a big registry delays nobody's acknowledgement."""

import asyncio
from collections.abc import Callable, Iterable

_PER_TURN = 100


async def map_in_turns[In, Out](function: Callable[[In], Out], values: Iterable[In]) -> list[Out]:
    results = []
    for value in values:
        results.append(function(value))
        if len(results) % _PER_TURN == 0:
            await asyncio.sleep(0)
    return results
