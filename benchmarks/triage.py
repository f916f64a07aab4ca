"""Times triage in a warm process: with no key, and with the stand-in providers under the latency model."""

import argparse
import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from time import perf_counter

from agents.triage.specialists import Recommendations
from benchmarks.harness import models, scratch
from benchmarks.inputs import reports
from cli.process import tune_process
from graphs.services import Services
from housecheck.maintenance.changes import changing
from housecheck.maintenance.items import Details
from housecheck.maintenance.rules.reading import _read_short as read_short
from housecheck.people.actor import Actor
from housecheck.settings import Settings
from tests.support.providers import StandIn

ACTOR = Actor(name="Benchmark", via="benchmark")


async def fill(services: Services, details: list[Details]) -> None:
    async with changing(services.database, services.clock, ACTOR) as changes:
        for each in details:
            changes.add(changes.draft(each), "reported")
    # The items of a real run were not all read moments before, and only a small registry fits the cache.
    read_short.cache_clear()


@asynccontextmanager
async def warm_services() -> AsyncIterator[Services]:
    with tempfile.TemporaryDirectory() as home:
        async with Services(Settings(home=Path(home))) as services:
            await services.models.warm()
            await fill(services, [*reports(3, seed=0), *reports(3, scored=False, seed=0)])
            run = await services.triage.start("", ACTOR)
            await services.triage.settle(await services.triage.record(run.run_id, [], ACTOR, finish=True))
            for item in await services.registry.search():
                await services.registry.decline(item.id, ACTOR)
            yield services


async def measure(size: int, *, scored: bool, stand_in: StandIn | None) -> str:
    async with warm_services() as services:
        await fill(services, reports(size, scored=scored))
        briefed: list[float] = []

        async def on_briefing(_: str) -> None:
            briefed.append(perf_counter())

        started = perf_counter()
        run = await services.triage.start("", ACTOR, on_briefing=on_briefing)
        paused = perf_counter()
        await services.triage.settle(await services.triage.record(run.run_id, [], ACTOR, approve_rest=True))
        reported = perf_counter()
        done = await services.triage.get(run.run_id)
        assert done.report
        assert len(done.items) == size
        assert not done.model_notes or not scored, done.model_notes
        by_model = sum(item.advised_by != "playbook" for item in done.items)
        tokens = sum(call.input_tokens + call.output_tokens for call in done.model_calls)
        repeated = 0
        if stand_in:
            before = len(stand_in.asked(Recommendations))
            await services.triage.start("", ACTOR)
            repeated = len(stand_in.asked(Recommendations)) - before
    cells = (
        f"{size:,} {'scored' if scored else 'unscored'}",
        "on" if stand_in else "off",
        *(f"{seconds:.2f} s" for seconds in (briefed[0] - started, paused - started, reported - paused)),
        f"{reported - started:.2f} s",
        by_model,
        f"{tokens:,}",
        repeated,
    )
    return f"| {' | '.join(map(str, cells))} |"


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--off", type=int, nargs="*", default=[30, 300, 3000, 30_000], help="sizes, no key")
    parser.add_argument("--on", type=int, nargs="*", default=[30, 300, 3000], help="sizes, with models")
    sizes = parser.parse_args()
    tune_process()
    print(
        "| Items | Models | Briefing shown | To pause | Approve all, to report | Total | Advised by a model "
        "| Tokens | Specialist calls in a second run |\n|" + " --- |" * 9
    )
    for size in sizes.off:
        print(await measure(size, scored=True, stand_in=None), flush=True)
    with models(latency=True) as stand_in:
        for size in sizes.on:
            for scored in (True, False):
                print(await measure(size, scored=scored, stand_in=stand_in), flush=True)


if __name__ == "__main__":
    with scratch():
        asyncio.run(main())
