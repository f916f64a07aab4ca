"""Kills Housecheck with SIGKILL at seeded random moments of its work, and checks what a restart finds.

Each victim is forked from a process that has done the imports, and runs the real command. A kill counts only
if the work had begun and was not finished.
"""

import argparse
import asyncio
import multiprocessing
import os
import random
from collections import Counter
from datetime import UTC, datetime
from time import perf_counter

from benchmarks.crash_scenes import SCENES, Scene
from benchmarks.harness import models, require, require_clean_log, scratch
from tests.support import postgres
from tests.support.providers import GROQ
from tests.support.slack import SlackStandIn

_PRELOADED = [
    *("benchmarks.crash_scenes", "cli.serving", "graphs.scanner", "graphs.triage", "graphs.triager"),
    *("graphs.products", "graphs.intake", "housecheck.maintenance.transfer.service"),
    *("housecheck.providers.groq", "groq.resources", "httpcore", "langgraph.checkpoint.sqlite.aio"),
    *("aiosqlite", "pymupdf_fonts", "rich.progress"),
]
_TRIES_PER_KILL = 4
_LONGEST_WORK_SECONDS = 60


async def trial(scene: Scene, moment: float) -> tuple[str | None, float]:
    """What the kill left behind, or None if the work ended first; and how long the work had run."""
    await scene.begin()
    began = perf_counter()
    while not (finished := scene.finished()) and perf_counter() - began < moment:  # noqa: ASYNC110
        await asyncio.sleep(0.002)
    ran = perf_counter() - began
    await scene.kill()
    found = await scene.check()
    require_clean_log()
    return (None if finished else found), ran


async def crash(kind: type[Scene], kills: int, chance: random.Random) -> None:
    found: Counter[str] = Counter()
    # Half a day from midnight, so that no morning post loses its day.
    zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"
    with scratch(on_postgres=bool(postgres.SERVER_URL)), models(latency=False, providers=[GROQ]):
        os.environ["HOUSECHECK_TIMEZONE"] = zone
        async with SlackStandIn(deadline=30) as slack:
            scene = kind(slack)
            try:
                await scene.prepare()
                unfinished, usual = await trial(scene, _LONGEST_WORK_SECONDS)
                require(not unfinished, f"{kind.name} does not finish even when left alone.")
                for _ in range(kills * _TRIES_PER_KILL):
                    if found.total() < kills:
                        left, ran = await trial(scene, chance.uniform(0, usual))
                        if left:
                            found[left] += 1
                        else:
                            usual = (usual + ran) / 2
            finally:
                await scene.kill()
    require(found.total() == kills, f"Only {found.total()} kills fell inside {kind.name}.")
    print(f"{kind.name}: {kills} kills. " + "; ".join(f"{n} {what}" for what, n in found.items()), flush=True)


if __name__ == "__main__":
    names = {kind.name: kind for kind in SCENES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=40, help="in each kind of work")
    parser.add_argument("--only", nargs="+", choices=names, default=list(names))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    multiprocessing.set_forkserver_preload(_PRELOADED)
    for name in arguments.only:
        asyncio.run(crash(names[name], arguments.kills, random.Random(f"{name} {arguments.seed}")))
    print("Nothing was lost, doubled, half done or stuck.")
