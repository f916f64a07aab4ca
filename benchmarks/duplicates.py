"""Score and time the duplicate check: python -m benchmarks.duplicates PAIRS.tsv [--misses] [--time N]

Each row has a `label`, an `earlier` report and a `later` one. `same` is one job reported twice, `kind` is the
same fault somewhere else, and `other` is neither. benchmarks/data holds two model-labelled sets.
"""

import argparse
import asyncio
import csv
import io
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import scratch
from benchmarks.intake import share
from cli.process import tune_process
from graphs.services import Services
from housecheck.maintenance.items import Details
from housecheck.people.actor import Actor
from housecheck.settings import Settings

ACTOR = Actor(name="Benchmark", via="command line")
PLANTED, REPEATED = "Wine cellar faucet leaks in flat 9001", "flat 9001: cellar tap dripping"
ONE_OFF_ADD = """
import asyncio, sys
from benchmarks.duplicates import ACTOR, Details, offline
async def add():
    async with offline(sys.argv[1], index=True) as services:
        print((await services.intake.add(Details(title=sys.argv[2]), ACTOR)).duplicates)
asyncio.run(add())
"""


def offline(home: str, *, index: bool) -> Services:
    return Services(Settings(home=home, semantic_index=index))


async def catch_up(services: Services) -> None:
    if problem := await services.similar.catch_up():
        sys.exit(problem)


async def score(pairs: list[dict[str, str]], home: str, *, index: bool, misses: bool) -> None:
    flagged: dict[str, list[dict[str, str]]] = {"duplicates": [], "past repairs": []}
    async with offline(home, index=index) as services:
        registry = services.registry
        for pair in pairs:
            earlier = await registry.add(Details(title=pair["earlier"]), ACTOR)
            later = await registry.add(Details(title=pair["later"]), ACTOR)
            await catch_up(services)
            if (await services.similar.to(later)).duplicates:
                flagged["duplicates"].append(pair)
            await registry.done(earlier.id, ACTOR)
            if (await services.similar.to(later)).past_repairs:
                flagged["past repairs"].append(pair)
            await registry.reopen(earlier.id, ACTOR)
            for item in (earlier, later):
                await registry.decline(item.id, ACTOR, note="Out of the next pair's way")
    for (what, found), labels in zip(flagged.items(), ({"same"}, {"same", "kind"}), strict=True):
        wanted = [pair for pair in pairs if pair["label"] in labels]
        right = sum(pair in wanted for pair in found)
        print(f"index {'on' if index else 'off'}, {what}: ", end="")
        print(f"precision {share(right, len(found))}, recall {share(right, len(wanted))}")
        for pair in pairs if misses else ():
            if (pair in found) != (pair in wanted):
                print("   ", *pair.values(), sep=" | ")


def sheet(texts: list[str], rows: int) -> bytes:
    """Every row differs, in its place and in its wording, so no cache flatters the result."""
    chance, output = random.Random(1), io.StringIO()
    words = sorted({word for text in texts for word in text.split() if word.isalpha()})
    writer = csv.writer(output)
    writer.writerows([["title", "status"], [PLANTED, "open"]])
    for number in range(1, rows):
        title = f"{chance.choice(texts)} ({' '.join(chance.sample(words, 2))}), unit {number}"
        writer.writerow([title, chance.choice(["open", "open", "done"])])
    return output.getvalue().encode()


async def time_adds(services: Services, what: str, texts: list[str]) -> None:
    walls, cpu = [], time.process_time()
    for text in texts:
        started = time.perf_counter()
        await services.intake.add(Details(title=text), ACTOR)
        walls.append(1000 * (time.perf_counter() - started))
    cpu = 1000 * (time.process_time() - cpu) / len(texts)
    print(
        f"{what}: median {statistics.median(walls):.0f} ms, worst {max(walls):.0f} ms wall; {cpu:.0f} ms CPU"
    )


def time_one_off(home: str, what: str) -> None:
    started = time.perf_counter()
    found = subprocess.check_output([sys.executable, "-c", ONE_OFF_ADD, home, REPEATED], text=True)
    print(f"{what}: {time.perf_counter() - started:.2f} s wall; duplicate found: {PLANTED in found}")


async def measure(pairs: list[dict[str, str]], home: str, rows: int) -> None:
    later = [pair["later"] for pair in pairs]
    async with offline(home, index=True) as services:
        await services.intake.add(Details(title=later[0]), ACTOR)
        content = sheet([pair["earlier"] for pair in pairs], rows)
        assert (await services.transfer.import_file("items.csv", content, ACTOR)).added == rows
        time_one_off(home, "add in a new process, straight after the import")
        await time_adds(services, "first add after the import", later[1:2])
        await time_adds(services, "add, index not loaded", later[2:30])
        started = time.perf_counter()
        embedding = asyncio.create_task(catch_up(services))
        await asyncio.wait([embedding], timeout=8)
        await time_adds(services, "add while the import is being embedded", later[30:60])
        await embedding
        print(f"embedding {rows:,} items in the background: {time.perf_counter() - started:.0f} s wall")
        await time_adds(services, "add, all embedded", later[60:90])
    async with offline(home, index=True) as services:
        started = time.perf_counter()
        await catch_up(services)
        print(f"refilling Qdrant from SQL after a restart: {time.perf_counter() - started:.1f} s wall")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--misses", action="store_true", help="also print each pair that was got wrong")
    parser.add_argument("--time", type=int, metavar="N", help="time adding to N items, instead of scoring")
    options = parser.parse_args()
    tune_process()
    pairs = list(csv.DictReader(options.pairs.read_text("utf-8").splitlines(), delimiter="\t"))
    with scratch() as home:
        if options.time:
            asyncio.run(measure(pairs, str(home), options.time))
            return
        for index in (False, True):
            asyncio.run(score(pairs, f"{home}/{index}", index=index, misses=options.misses))


if __name__ == "__main__":
    main()
