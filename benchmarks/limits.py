"""Checks that input past each limit is refused quickly, and that cost below the limits grows with the input.

It exits with 1 if a check fails. Times are CPU time, so a busy machine fails nothing. Linux only.
"""

import argparse
import asyncio
import resource
import sys
import tracemalloc
from collections.abc import Awaitable, Iterator
from pathlib import Path
from time import process_time

from benchmarks import limit_cases as cases
from benchmarks.harness import print_table, run_command, scratch
from cli.process import tune_process
from graphs.services import Services
from housecheck.errors import InputError
from housecheck.settings import Settings

CAP_MEGABYTES, CAP_SECONDS = 500, 8
"""For a whole command, with its start."""
SERVICE_SECONDS = 2
MOST_GROWTH = 16
"""For ten times the input. Timing is noisy, and a cost that grows with the square would give 100."""
_NEGLIGIBLE = (0.02, 0.5)
"""Seconds and megabytes, below which a ratio means nothing."""
_TRIES = 3

Row = tuple[object, ...]


def verdict(passed: bool) -> str:
    return "ok" if passed else "FAILED"


def refusals_by_command() -> Iterator[Row]:
    run_command("items", "add", "tap drips")  # for the note to go on
    for title, arguments, content, words in cases.COMMANDS:
        Path(cases.FILE).write_bytes(content())
        done = run_command(*arguments, megabytes=CAP_MEGABYTES, cpu_seconds=CAP_SECONDS)
        clear = done.status == 1 and words in done.errors and len(done.errors.splitlines()) == 1
        said = " ".join(done.errors.split())[-110:]
        yield title, f"{done.cpu_seconds:.1f} s", f"{done.megabytes:.0f} MB", said, verdict(clear)


async def spend(work: Awaitable[object]) -> tuple[float, str]:
    """CPU seconds, with those of any helper process, and the refusal if there was one."""

    def used() -> float:
        helpers = resource.getrusage(resource.RUSAGE_CHILDREN)
        return process_time() + helpers.ru_utime + helpers.ru_stime

    started, refusal = used(), ""
    try:
        await work
    except InputError as error:
        refusal = str(error)
    return used() - started, refusal


async def allocate(work: Awaitable[object]) -> float:
    """The most megabytes that Python held for it."""
    tracemalloc.start()
    try:
        await spend(work)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


async def refusal_by_service(title: str, act: cases.Act, text: str, words: str) -> Row:
    async with Services(Settings()) as services:
        await spend(act(services, text))
        seconds, said = await spend(act(services, text))
        megabytes = await allocate(act(services, text))
    passed = words in said and seconds < SERVICE_SECONDS and megabytes < CAP_MEGABYTES
    return title, f"{seconds * 1000:.0f} ms", f"{megabytes:.0f} MB", said[-110:], verdict(passed)


async def cost(shape: cases.Shape, size: int, folder: Path) -> tuple[float, float, str]:
    # No two texts are alike, so that no cache flatters the result.
    first, *texts, last = (shape.text(size + extra) for extra in range(_TRIES + 2))
    async with Services(Settings(home=folder / f"{shape.title} {size}")) as services:
        await spend(shape.act(services, first))
        seconds, refusal = min([await spend(shape.act(services, text)) for text in texts])
        return seconds, await allocate(shape.act(services, last)), refusal


async def growth(shape: cases.Shape, folder: Path) -> Row:
    *usual, _ = await cost(shape, shape.usual, folder)
    *large, refusal = await cost(shape, 10 * shape.usual, folder)
    ratios = [big / max(small, floor) for small, big, floor in zip(usual, large, _NEGLIGIBLE, strict=True)]
    return (
        shape.title,
        f"{usual[0] * 1000:.0f} ms, {usual[1]:.1f} MB",
        f"{large[0] * 1000:.0f} ms, {large[1]:.1f} MB",
        # A refusal would cost little, and prove nothing.
        f"FAILED: {refusal}" if refusal else verdict(max(ratios) <= MOST_GROWTH),
    )


def main() -> None:
    parts = ["commands", "services", "growth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--only", default="", help="only the growth checks with these words in their title")
    options = parser.parse_args()
    tune_process()
    failed = []

    def noted(row: Row) -> Row:
        if row[-1] != "ok":
            failed.append(row)
        return row

    with scratch() as home:
        shapes = [shape for shape in cases.SHAPES if options.only in shape.title]
        refusal = ("CPU", "Memory", "Answer", "")
        tables = {
            "commands": (("Past a limit, by command", *refusal), refusals_by_command()),
            "services": (
                ("Past a limit, in a server", *refusal),
                (asyncio.run(refusal_by_service(*case)) for case in cases.SERVICES),
            ),
            "growth": (
                ("Below the limits", "Usual", "Ten times", ""),
                (asyncio.run(growth(shape, home)) for shape in shapes),
            ),
        }
        for header, rows in map(tables.get, options.parts):
            print_table(header, map(noted, rows))
    print(f"\n{len(failed)} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
