"""Crowds, floods and memory, on a real `housecheck serve`. Under scripts/with-postgres it uses PostgreSQL."""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from statistics import quantiles
from string import ascii_lowercase
from time import perf_counter

from sqlalchemy import func, select, text

from benchmarks.duplicates import ACTOR, PLANTED, REPEATED, sheet
from benchmarks.harness import (
    deciders,
    models,
    open_review,
    require,
    require_one_report,
    scratch,
    serving,
)
from bots.plumbing import jobs
from bots.plumbing.router import BUSY
from graphs.services import Services
from housecheck.settings import Settings
from housecheck.storage import embedding_model
from housecheck.storage.database import READERS
from housecheck.storage.tables.index import index_entries
from tests.support import postgres
from tests.support.slack import SlackStandIn
from tests.support.slack.delivery import Ack
from tests.support.slack.person import Person

MOST_MEGABYTES = 400
MOST_GROWTH_MEGABYTES = 10
MOST_CONNECTIONS = READERS + 5
_FOODS = "wheat flour,sugar,whey,palm oil,salt,soy lecithin,cocoa butter,egg,rice,citric acid,hazelnuts,E471"
_WAVE = 50
_REPORTS = Path(__file__).parent / "data/reports_held_out.jsonl"
_PARTS = {
    "Slack, storage and both graphs": "from housecheck.lazy_exports import defer_exports; defer_exports(); "
    "import cli.serving, graphs.scanner, graphs.triage",
    "Groq's SDK": "import housecheck.providers.groq",
    "Claude's SDK": "import housecheck.providers.claude",
    "Gemini's SDK": "import housecheck.providers.gemini",
    "the semantic index": "from housecheck.storage.vectors import Vectors; "
    "from housecheck.settings import Settings; index = Vectors(Settings()); index.embed('leak')",
}
_chance = random.Random(0)


def label() -> str:
    """Never the same twice, and with a name that only a model could describe."""
    return ", ".join([*_chance.sample(_FOODS.split(","), 8), "".join(_chance.choices(ascii_lowercase, k=10))])


@asynccontextmanager
async def counting_connections(services: Services) -> AsyncIterator[None]:
    """The server's own: this process connects under another application name."""
    counts = [0]
    query = text(
        "SELECT count(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name = 'server'"
    )

    async def watch() -> None:
        while not services.database.is_sqlite:
            async with services.database.read() as connection:
                counts.append(await connection.scalar(query))
            await asyncio.sleep(0.05)

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
        with suppress(asyncio.CancelledError):
            await watcher
    if not services.database.is_sqlite:
        print(f"PostgreSQL: at most {max(counts)} connections")
        require(0 < max(counts) <= MOST_CONNECTIONS, "The server took more connections than it may.")


def answers(slack: SlackStandIn) -> int:
    """A scan's second answer replaces its first, so it counts once."""
    return sum(message.only_for is not None for message in slack.general.everything)


def acknowledged(acks: list[Ack], what: str) -> float:
    """Gives the time within which 99% were."""
    waits = [ack.latency for ack in acks]
    most = quantiles(waits, n=100, method="inclusive")[-1]
    print(f"{what}: 99% acknowledged within {most * 1000:.0f} ms, all within {max(waits) * 1000:.0f} ms")
    require(all(ack.ok for ack in acks), f"{sum(not ack.ok for ack in acks)} were not acknowledged in 3 s")
    return most


async def crowd(slack: SlackStandIn, services: Services, people: list[Person]) -> float:
    channel = slack.channel("repairs", people)
    _, cards = await open_review(slack, services, channel, len(people))
    started, replies = perf_counter(), len(slack.calls_to("response_url"))
    requests = [
        request
        for person, buttons in zip(people, cards.values(), strict=True)
        for request in (person.command(f"/scan {label()}"), person.click(buttons["Approve"]))
    ]
    most = acknowledged(await asyncio.gather(*requests), f"{len(people)} people scan and click at once")
    await slack.until(lambda: answers(slack) == len(people))
    first = perf_counter() - started
    again = (person.click(buttons["Approve"]) for person, buttons in zip(people, cards.values(), strict=True))
    most = max(most, acknowledged(await asyncio.gather(*again), "  all click again while the models work"))
    await slack.until(lambda: len(slack.calls_to("response_url")) - replies == 3 * len(people))
    await require_one_report(slack, services, channel)
    print(f"  first answers in {first:.1f} s; the models' and the plan in {perf_counter() - started:.1f} s")
    for person, item_id in zip(people, cards, strict=True):
        require(await deciders(services, item_id) == [person.id], f"The click on {item_id} was lost.")
        require("[Full report]" in person.ephemerals, "A scan failed.")
    return most


async def profiles(slack: SlackStandIn, services: Services, people: list[Person]) -> float:
    """All of them need the same lock."""
    before = answers(slack)
    acks = await asyncio.gather(*(person.command("/scan profile milk") for person in people))
    await slack.until(lambda: answers(slack) - before >= len(people))
    for person in people:
        if not await services.profiles.get(person.id):
            raise AssertionError(f"{person.name}'s profile was not saved: {person.ephemerals[-1]}")
    return acknowledged(acks, f"{len(people)} people save a profile at once")


async def flood(slack: SlackStandIn, flooder: Person, other: Person) -> None:
    async def wait_of_other() -> float:
        before, started = len(other.ephemerals), perf_counter()
        await other.command(f"/scan {label()}")
        await slack.until(lambda: len(other.ephemerals) > before)
        return perf_counter() - started

    alone, before = await wait_of_other(), len(flooder.ephemerals)
    acks = await asyncio.gather(
        *(flooder.command(f"/scan {label()}") for _ in range(3 * jobs.QUEUED_PER_PERSON))
    )
    beside = await wait_of_other()
    still_owed = len(acks) - (len(flooder.ephemerals) - before)
    await slack.until(lambda: len(flooder.ephemerals) - before == len(acks))
    acknowledged(acks, f"One person sends {len(acks)} scans")
    refused = sum(ack.payload.get("text") == BUSY for ack in acks)
    print(
        f"  {refused} refused, the rest answered; another's scan took {beside:.2f} s, or {alone:.2f} s alone"
    )
    require(refused and still_owed > jobs.QUEUED_PER_PERSON / 2, "The other person waited for the flood.")


async def overflow(slack: SlackStandIn, people: list[Person]) -> None:
    before, acks = answers(slack), []
    with slack.faults.hold("response_url"):
        while len(acks) < jobs.QUEUED * 1.2:
            acks += await asyncio.gather(*(person.command("/scan help") for person in people))
    await slack.until(lambda: answers(slack) - before == len(acks))
    acknowledged(acks, f"{len(acks):,} requests while Slack takes no answers")
    taken = sum(ack.payload.get("text") != BUSY for ack in acks)
    print(f"  {taken:,} taken and later answered, the rest refused")
    require(taken <= jobs.QUEUED, "The queue has no end.")


async def crowds(size: int) -> None:
    with scratch(on_postgres=bool(postgres.SERVER_URL)):
        services = Services(Settings())
        os.environ["PGAPPNAME"] = "server"
        with models(latency=True):
            async with SlackStandIn(patience=180) as slack, serving(slack), services:
                del os.environ["PGAPPNAME"]
                people = [slack.person(f"person{number}") for number in range(size)]
                async with counting_connections(services):
                    waits = [await crowd(slack, services, people), await profiles(slack, services, people)]
                    await flood(slack, *people[:2])
                    await overflow(slack, people)
                require(not slack.refusals, f"Slack refused {slack.refusals[:3]}")
    require(max(waits) <= 0.3, "More than 1% of a crowd waited over 300 ms for an acknowledgement.")


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """A process's memory, or with `VmHWM` its peak. Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6


async def soak(slack: SlackStandIn, pid: int, scans: int, replies_each: int) -> list[float]:
    """The server's memory after each tenth of the scans."""
    people, sizes = [slack.person(f"person{number}") for number in range(_WAVE)], []
    for _ in range(10):
        for _ in range(max(scans // _WAVE // 10, 1)):
            await asyncio.gather(*(person.command(f"/scan {label()}") for person in people))
            await slack.until(lambda: len(slack.calls_to("response_url")) == _WAVE * replies_each)
            slack.calls.clear()
            slack.general.everything.clear()
        sizes.append(megabytes(pid))
        print(f"{sizes[-1]:.0f}", end=" ", flush=True)
    print(f"MB after each tenth of {scans:,} scans; peak {megabytes(pid, 'VmHWM'):.0f} MB")
    require(megabytes(pid, "VmHWM") < MOST_MEGABYTES, f"The server took more than {MOST_MEGABYTES} MB.")
    return sizes


async def use_everything(slack: SlackStandIn, services: Services, pid: int, items: int) -> None:
    """Has the server write a plan and its PDF, index a registry, and check a report against it."""
    person = slack.person("caretaker")
    channel = slack.channel("repairs", [person])
    _, cards = await open_review(slack, services, channel, 1)
    for buttons in cards.values():
        await person.click(buttons["Approve"])
    await require_one_report(slack, services, channel)
    print(f"After a review: {megabytes(pid):.0f} MB")
    reports = [json.loads(line)["text"] for line in _REPORTS.read_text("utf-8").splitlines()]
    await services.transfer.import_file("items.csv", sheet([each[:150] for each in reports], items), ACTOR)

    async def indexed() -> bool:
        """The server looks for new items once a minute."""
        await asyncio.sleep(2)
        async with services.database.read() as connection:
            return await connection.scalar(select(func.count(index_entries.c.vector))) >= items

    await slack.until(indexed)
    await person.command(f"/triage add {REPEATED}")
    await person.sees(PLANTED)
    print(f"With {items:,} items indexed: {megabytes(pid):.0f} MB")
    slack.calls.clear()


async def memory(scans: int, items: int, *, everything: bool) -> None:
    with scratch(), models(latency=False) as providers:
        if everything:
            require(embedding_model.is_in(Settings().embedding_folder), "Run housecheck doctor first.")
            os.environ["HOUSECHECK_SEMANTIC_INDEX"] = "true"
            costs_of_parts()
        else:
            for name in [name for name in os.environ if name.endswith("_API_KEY")]:
                del os.environ[name]
        async with SlackStandIn(deadline=30, patience=900) as slack, serving(slack) as servers:
            pid = servers.running[0].pid
            if everything:
                async with Services(Settings(semantic_index=False)) as services:
                    await use_everything(slack, services, pid, items)
            sizes = await soak(slack, pid, scans, 2 if everything else 1)
        require(bool(providers.requests) == everything, "The models were not used as intended.")
    require_flat(sizes)


async def memory_of_core(scans: int) -> None:
    """The scans alone, in this process, which is many times quicker."""
    sizes = []
    with scratch():
        async with Services(Settings()) as services:
            for _ in range(10):
                for _ in range(scans // 10):
                    await services.products.scan(await services.products.label(label()))
                sizes.append(megabytes(os.getpid()))
                print(f"{sizes[-1]:.0f}", end=" ", flush=True)
    print(f"MB after each tenth of {scans:,} scans")
    require_flat(sizes)


def require_flat(sizes: list[float]) -> None:
    require(max(sizes[5:]) - max(sizes[:5]) < MOST_GROWTH_MEGABYTES, "Memory is not flat.")


def costs_of_parts() -> None:
    """What each adds to a process that has loaded those before it."""
    size = "print(open('/proc/self/status').read().partition('VmRSS:')[2].split()[0])"
    script = "\n".join(f"{load}\n{size}" for load in _PARTS.values())
    printed = subprocess.check_output([sys.executable, "-c", script], timeout=120)
    sizes = [int(kilobytes) * 1024 / 1e6 for kilobytes in printed.split()]
    for name, before, after in zip(_PARTS, [0, *sizes], sizes, strict=False):
        print(f"{name}: {after - before:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["crowd", "memory", "memory-with-models", "memory-of-core"])
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--scans", type=int, default=50_000)
    parser.add_argument("--items", type=int, default=10_000, help="the registry of memory-with-models")
    arguments = parser.parse_args()
    if arguments.part == "crowd":
        asyncio.run(crowds(arguments.people))
    elif arguments.part == "memory-of-core":
        asyncio.run(memory_of_core(arguments.scans))
    else:
        asyncio.run(
            memory(arguments.scans, arguments.items, everything=arguments.part == "memory-with-models")
        )
