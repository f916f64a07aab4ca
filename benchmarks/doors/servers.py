"""What this process's servers and their workers use. Linux only."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_QUIET_SECONDS = 1


def _statuses(parent: int) -> Iterator[dict[str, str]]:
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):  # it has just ended
            status = dict(line.split(":", 1) for line in path.read_text().splitlines())
            if int(status["PPid"]) == parent and "VmHWM" in status:
                yield status
                yield from _statuses(int(status["Pid"]))


def peak_megabytes() -> float:
    return sum(int(status["VmHWM"].split()[0]) for status in _statuses(os.getpid())) * 1024 / 1e6


async def warmed_up() -> None:
    """Waits until they have loaded what they load at the start, which is when their memory stops growing."""
    before = 0.0
    while (now := peak_megabytes()) > before + 1:
        before = now
        await asyncio.sleep(_QUIET_SECONDS)
