"""How fast the rules scan, in process: python -m benchmarks.scan [LABELS.jsonl ...]

The files, with a `text` in each row, are for the batch figures.
"""

import argparse
import asyncio
import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from benchmarks.harness import scratch
from benchmarks.inputs import KNOWN
from graphs.services import Services
from housecheck.people.profile import Profile
from housecheck.scans.request import ScanRequest
from housecheck.settings import Settings

PROFILE = Profile.typed(allergies="fragrance, nuts", skin="sensitive", market="eu")
ONE_SCAN = f"""
import asyncio
from graphs.services import Services
from housecheck.scans.request import ScanRequest
from housecheck.settings import Settings
asyncio.run(Services(Settings()).scanner.scan(ScanRequest(text={", ".join(KNOWN[:25])!r})))
"""


def request(names: list[str]) -> ScanRequest:
    return ScanRequest(text=", ".join(names), profile=PROFILE)


def rows(paths: list[Path]) -> Iterator[ScanRequest]:
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            yield from (ScanRequest(text=json.loads(line)["text"]) for line in lines)


async def by_rule(paths: list[Path]) -> None:
    async with Services(Settings()) as services:
        times = []
        for _ in range(200):
            started = perf_counter()
            await services.scanner.scan(request(KNOWN[:25]))
            times.append(perf_counter() - started)
        print(f"25 ingredients through the graph, warm: {median(times) * 1000:.1f} ms")
        size = sum(1 for _ in rows(paths))
        for number in (size, 10 * size) if size else ():
            started, cpu = perf_counter(), process_time()
            labels = islice(chain.from_iterable(map(rows, repeat(paths))), number)
            async for result in services.scanner.scan_many(labels):
                result.model_dump_json()
            seconds, cpu = perf_counter() - started, process_time() - cpu
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"Batch of {number:,}: {seconds:.1f} s, {number / seconds:.0f} labels a second "
                f"({number / cpu:.0f} a second of CPU), peak {peak:.0f} MB"
            )


def from_cold() -> None:
    """The best of five, taken in turns so that a busy spell hits both programs."""

    def seconds(program: str) -> float:
        started = perf_counter()
        subprocess.run([sys.executable, "-c", program], check=True)
        return perf_counter() - started

    turns = [(seconds(ONE_SCAN), seconds("import langgraph.graph")) for _ in range(5)]
    scan, floor = map(min, zip(*turns, strict=True))
    print(f"One scan in a new process: {scan:.2f} s, {scan / floor:.2f} times importing LangGraph")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", nargs="*", type=Path)
    paths = [path.resolve() for path in parser.parse_args().labels]
    with scratch():
        asyncio.run(by_rule(paths))
        from_cold()


if __name__ == "__main__":
    main()
