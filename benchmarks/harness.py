"""What the benchmarks share. Everything that they start or call is on loopback."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, chdir, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch
from uuid import uuid4

from bots.review.blocks import PAGE
from bots.review.threads import Place, Threads
from graphs.services import Services
from tests.conftest import OUR_VARIABLES
from tests.support import postgres
from tests.support.bot import ROOT, files, plans
from tests.support.processes import HOUSECHECK
from tests.support.providers import StandIn
from tests.support.registry import BEN
from tests.support.scan_models import answer_scans
from tests.support.slack import SlackStandIn
from tests.support.slack.person import Control, Person
from tests.support.slack.workspace import Channel
from tests.support.triage_answers import answer_triage

LOG = Path("servers.log")


def require(holds: object, broken: str) -> None:
    if not holds:
        raise AssertionError(broken)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


@contextmanager
def scratch(*, on_postgres: bool = False) -> Iterator[Path]:
    """An empty installation, away from any `.env` or variable that names a real workspace or database."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}
    with tempfile.TemporaryDirectory() as folder, chdir(folder), ExitStack() as stack:
        environment |= {
            "PYTHONPATH": str(ROOT),
            "HOUSECHECK_HOME": f"{folder}/home",
            "HOUSECHECK_SEMANTIC_INDEX": "false",
            "HOUSECHECK_LOG_LEVEL": "warning",
            "HOUSECHECK_OPEN_FACTS_URL": "http://127.0.0.1:1",
        }
        if on_postgres:
            require(postgres.SERVER_URL, "Run this under scripts/with-postgres.")
            environment["DATABASE_URL"] = stack.enter_context(postgres.new_database())
        with patch.dict(os.environ, environment, clear=True):
            yield Path(folder, "home")


@contextmanager
def models(*, latency: bool, providers: Sequence[str] = ()) -> Iterator[StandIn]:
    with StandIn(latency=latency, setenv=os.environ.__setitem__) as stand_in:
        answer_scans(stand_in)
        answer_triage(stand_in)
        stand_in.use(*providers)
        yield stand_in
    require(not stand_in.mistakes, f"The providers objected: {stand_in.mistakes[:3]}")


class Finished(NamedTuple):
    status: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    errors: str


def run_command(*arguments: str, megabytes: int = 8_000, cpu_seconds: int = 300) -> Finished:
    """The installed command, which fails if it passes either cap. Call it inside `scratch`."""
    result, launcher = Path("used.txt"), Path(__file__).with_name("launcher.py")
    command = [sys.executable, "-S", launcher, result, str(megabytes), str(cpu_seconds), HOUSECHECK]
    done = subprocess.run(
        [*command, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    )
    status, *used = result.read_text().split()
    return Finished(int(status), *map(float, used), done.stdout, done.stderr)


class Servers:
    """`housecheck serve` processes in Socket Mode."""

    def __init__(self, slack: SlackStandIn) -> None:
        self._slack = slack
        self.running: list[asyncio.subprocess.Process] = []

    async def start(self, count: int = 1) -> None:
        environment = os.environ | self._slack.environment()
        command = (sys.executable, "-m", "cli", "serve")
        with LOG.open("a") as log:  # noqa: ASYNC230
            for _ in range(count):
                self.running.append(
                    await asyncio.create_subprocess_exec(*command, env=environment, stderr=log)
                )

        def connected() -> bool:
            require(all(each.returncode is None for each in self.running), f"Stopped: {LOG.read_text()}")
            return len(self._slack.delivery.sockets) == len(self.running)

        await self._slack.until(connected)

    async def kill_oldest(self) -> None:
        process = self.running.pop(0)
        if process.returncode is None:
            process.kill()
        await process.wait()
        await self._slack.connected(len(self.running))


@asynccontextmanager
async def serving(slack: SlackStandIn, count: int = 1) -> AsyncIterator[Servers]:
    servers = Servers(slack)
    try:
        await servers.start(count)
        yield servers
        require_clean_log()
    finally:
        for process in servers.running:
            if process.returncode is None:
                process.kill()
            await process.wait()


def require_clean_log() -> None:
    lines = LOG.read_text().splitlines()
    errors = [line for line in lines if not line.startswith("{") or json.loads(line)["level"] == "error"]
    require(not errors, "A server logged errors:\n" + "\n".join(errors[:20]))


async def add_questions(services: Services, number: int, trade: str = "general") -> None:
    rows = "".join(f"Job {uuid4().int},{trade},0.9,0.9\n" for _ in range(number))
    await services.transfer.import_file("jobs.csv", f"title,category,urgency,impact\n{rows}".encode(), BEN)


async def open_review(
    slack: SlackStandIn, services: Services, channel: Channel, size: int, trade: str = "general"
) -> tuple[str, dict[str, dict[str, Control]]]:
    """A run with a card for each of `size` new items. Gives its id, and each item's buttons by their text."""
    await add_questions(services, size, trade)
    run = await services.triage.start(trade, BEN, channel=channel.id)
    place, threads = Place(run.run_id, channel.id), Threads(services.database)
    await threads.open(place)
    await threads.show_pages(place, size // PAGE + 1)

    async def shown() -> bool:
        return place not in await threads.behind()

    await slack.until(shown)
    reader = Person(slack, slack.workspace.add_user("UREADER", "reader"))
    cards = [message for message in channel.everything if "[Just note]" in message]
    require(len(cards) == size, f"{len(cards)} cards for {size} items")
    return run.run_id, {
        card.text.split()[0]: {name: await reader.find(name, on=card) for name in ("Approve", "Defer")}
        for card in cards
    }


async def require_one_report(slack: SlackStandIn, services: Services, channel: Channel) -> None:
    """Waits for the PDF, and until no bot has anything more to post there."""

    async def complete() -> bool:
        behind = await Threads(services.database).behind()
        return bool(files(channel.everything)) and channel.id not in {place.channel for place in behind}

    await slack.until(complete, lambda: f"the report in:\n{channel.everything}")
    found = len(plans(channel.everything)), len(files(channel.everything))
    require(found == (1, 1), f"{found} plans and PDFs in one thread")


async def deciders(services: Services, item_id: str) -> list[str]:
    """Who in Slack has changed the item, once for each change."""
    return [
        event.by.slack_id for event in (await services.registry.get(item_id)).history if event.by.slack_id
    ]
