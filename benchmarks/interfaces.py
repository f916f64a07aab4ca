"""Times every feature through every interface, small and large, with models off and on, beside the peers.

The models are the loopback stand-in under its latency model, so the figures say nothing about real ones.
"""

import argparse
import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from agents.scan.prompts import Descriptions, Judgement
from agents.triage.specialists import Recommendations
from agents.triage.synthesizer import Opening
from benchmarks import inputs
from benchmarks.doors import assistant, command_line, slack
from benchmarks.harness import models, print_table, require, scratch
from housecheck.photos.reader import Transcript
from housecheck.settings import Settings
from housecheck.storage import embedding_model
from tests.support.open_food_facts import CREAM, OpenFacts
from tests.support.providers import StandIn

DOORS = {"Slack": slack.opened, "MCP": assistant.opened, "Command": command_line.opened}


class Size(NamedTuple):
    ingredients: int
    terms: int
    labels: int
    photo_width: int
    items: int


SIZES = {"small": Size(25, 2, 100, 800, 30), "large": Size(60, 50, 2_000, 4_000, 3_000)}

# Ingredients, names unknown to us, and the scanner peer's seconds and tokens: cached, or on a fresh install.
PEER_SCANS = (
    (8, (), 3.9, 3_407),
    (25, (), 7.6, 7_407),
    (60, (), 15.3, 15_557),
    (25, ("Zorbia", "Quuxia", "Frobnia", "Wibblia", "Xyzzia"), 14.1, 16_550),
    (8, ("Plughia", "Graultia"), 10.4, 6_319),
)
PEER_TRIAGES = ((30, 4.9, 6_560), (300, 37.7, 51_357))
SCAN_GOAL, TRIAGE_GOAL = 4, 2

FAILURES: list[str] = []
"""Kept for the end, so that one broken feature does not cost the other figures."""


def has_embedding_model() -> bool:
    return embedding_model.is_in(Settings().embedding_folder)


@asynccontextmanager
async def installation(name: str, *, keys: bool, **options: Any) -> AsyncIterator[tuple[Any, Any]]:
    """A door to a new data folder, and the providers behind it."""
    with scratch(), OpenFacts() as facts, models(latency=True) if keys else nullcontext() as stand_in:
        os.environ["HOUSECHECK_OPEN_FACTS_URL"] = facts.url
        os.environ["HOUSECHECK_SEMANTIC_INDEX"] = str(has_embedding_model())
        facts.add(CREAM, flavor="obf", product_name="Cream", ingredients_text=inputs.label(25))
        if stand_in:
            stand_in.respond(Transcript, lambda _: {"text": inputs.PHOTOGRAPHED})
        async with DOORS[name](**options) as door:
            yield door, stand_in


def saved(name: str, content: str | bytes) -> Path:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def features(size: Size) -> Iterator[tuple[str, str, tuple[object, ...]]]:
    """In an order that gives each what it needs. The photo is last, since its worker stays in memory."""
    label = inputs.label(size.ingredients)
    terms = ", ".join(["milk", "fragrance", *inputs.KNOWN][: size.terms])
    yield f"Save a profile of {size.terms} terms", "profile", (terms,)
    yield "Scan a barcode", "barcode", (CREAM,)
    yield "Team check", "team", (label,)
    yield f"Scan {size.ingredients} ingredients", "scan", (label,)
    yield "Add it to the pantry", "pantry", (label,)
    yield f"Batch of {size.labels:,} labels", "batch", (saved("labels.jsonl", inputs.labels(size.labels)),)
    yield f"Import {size.items:,} items", "import_items", (saved("items.csv", inputs.sheet(size.items)),)
    yield "Add one", "add", ("the kitchen tap is dripping again",)
    yield "List", "list_items", ()
    yield "Export as XLSX", "export", ()
    yield "Briefing", "briefing", ()
    yield "Triage, to the pause", "triage", ()
    yield "Approve the rest, to the plan", "decide", ()
    yield "The plan as a PDF", "pdf", ()
    yield "The report again", "report", ()
    yield (
        f"Scan a photo {size.photo_width:,} wide",
        "photo",
        (saved("a.jpg", inputs.photo(size.photo_width)),),
    )


async def timed(work: Awaitable[object]) -> float:
    started = perf_counter()
    await work
    return perf_counter() - started


async def time_features(name: str, size: Size, *, keys: bool) -> dict[str, str]:
    cells = {}
    async with installation(name, keys=keys) as (door, _):
        for title, method, arguments in list(features(size)):
            cells[title] = ""
            if hasattr(door, method):
                try:
                    seconds = await timed(getattr(door, method)(*arguments))
                    cells[title] = f"{seconds:.2f} s, {door.megabytes():.0f} MB"
                except AssertionError as error:
                    cells[title] = "**failed**"
                    FAILURES.append(f"{name}, {title}: {error!s:.500}")
    return cells


async def with_models(stand_in: StandIn, work: Awaitable[object], *shapes: type) -> tuple[float, int]:
    """Seconds and tokens. It fails unless the models were asked each of `shapes`."""
    stand_in.requests.clear()
    seconds = await timed(work)
    require(all(map(stand_in.asked, shapes)), f"Not all were asked: {shapes}")
    return seconds, stand_in.tokens


async def time_against_peers(name: str) -> list[tuple[float, int]]:
    async def review() -> None:
        await door.triage()
        await door.decide()

    results = []
    async with installation(name, keys=True) as (door, stand_in):
        if hasattr(door, "profile"):
            await door.profile("milk, fragrance")
        for size, strangers, *_ in PEER_SCANS:
            shapes = (Judgement, Descriptions) if strangers else (Judgement,)
            results.append(await with_models(stand_in, door.scan(inputs.label(size, strangers)), *shapes))
    for size, *_ in PEER_TRIAGES:
        async with installation(name, keys=True) as (door, stand_in):
            await door.import_items(saved("items.csv", inputs.sheet(size)))
            results.append(await with_models(stand_in, review(), Recommendations, Opening))
    return results


async def print_peers(names: list[str]) -> None:
    cases = [
        (f"Scan {size}, " + (f"{len(new)} never seen" if new else "all known"), SCAN_GOAL, *peer)
        for size, new, *peer in PEER_SCANS
    ] + [(f"Triage {size} items, to the plan", TRIAGE_GOAL, *peer) for size, *peer in PEER_TRIAGES]
    columns = [await time_against_peers(name) for name in names]
    rows = []
    for (title, goal, peer, peer_tokens), *ours in zip(cases, *columns, strict=True):
        cells = [
            f"{took:.2f} s, {peer / took:.1f}x{' **missed**' * (peer < goal * took)}" for took, _ in ours
        ]
        rows.append((title, *cells, f"{peer} s", f"{goal}x", f"{ours[0][1]:,}", f"{peer_tokens:,}"))
    print("\n## Beside the peers, with models on\n\nA peer's time is its provider time alone.")
    print_table(("", *names, "Peer", "Goal", "Tokens", "Peer's tokens"), rows)
    if "Command" in names:
        async with installation("Command", keys=True) as (door, _):
            seconds = await timed(door.first_verdict(inputs.label(25)))
        print(f"\nThe command shows the rules' verdict on 25 after {seconds:.2f} s.")
    if "MCP" in names:
        async with installation("MCP", keys=True, warm=False) as (door, stand_in):
            seconds, _ = await with_models(stand_in, door.scan(inputs.label(25)), Judgement)
        print(f"\nA scan of 25 sent the moment that a new MCP server has listed its tools: {seconds:.2f} s.")


async def print_features(names: list[str], title: str) -> None:
    columns = {
        f"{name}, models {'on' if keys else 'off'}": await time_features(name, SIZES[title], keys=keys)
        for keys in (False, True)
        for name in names
    }
    first = next(iter(columns.values()))
    print(f"\n## Every feature, {title}")
    print_table(("", *columns), ((row, *(column[row] for column in columns.values())) for row in first))


async def main() -> None:
    tables = ["peers", *SIZES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--through", nargs="+", choices=DOORS, default=list(DOORS))
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    options, started = parser.parse_args(), perf_counter()
    print(
        "Wall time of one run, and peak memory. A command's time includes its start. A server has finished\n"
        "starting, and its memory is its peak so far, with its workers'. A blank is a feature not offered.\n"
        "With models on, all three keys are set and model time is simulated. Slack's add is timed to its\n"
        f"first answer. The semantic index is {'on' if has_embedding_model() else 'off: it has no model'}."
    )
    for table in options.tables:
        await (print_peers(options.through) if table == "peers" else print_features(options.through, table))
    print(f"\nAll of this took {perf_counter() - started:.0f} s.")


if __name__ == "__main__":
    asyncio.run(main())
    sys.exit("\n".join(FAILURES) or None)
