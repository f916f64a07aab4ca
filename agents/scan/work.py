"""Keeps the rules' work on a very long label from holding up everybody else's requests."""

import asyncio
from collections.abc import Callable

from housecheck.scans.request import ScanRequest

# Below this the work takes a few hundredths of a second, and a thread would only add to it.
_LONG_LABEL = 2_000


async def work_on[Result](request: ScanRequest, work: Callable[[], Result]) -> Result:
    return await asyncio.to_thread(work) if len(request.text) > _LONG_LABEL else work()
