from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.doors.servers import peak_megabytes, warmed_up
from benchmarks.harness import require, serving
from tests.support.bot import files, plans
from tests.support.slack import SlackStandIn

_REFINING = "Models are still refining"


class Member:
    """A member of a workspace with no rate limit, served in Socket Mode."""

    megabytes = staticmethod(peak_megabytes)

    def __init__(self, slack: SlackStandIn) -> None:
        self._slack, self._ana = slack, slack.person("ana")

    async def _ask(self, line: str, *words: str) -> None:
        channel = self._slack.general.everything
        channel.clear()
        await self._ana.command(line)
        answer = await self._slack.until(
            lambda: next((message for message in channel if words[0] in message), None),
            lambda: f"{words[0]} in:\n{channel}",
        )
        require(all(each in answer for each in words), f"Unexpected: {answer}")

    async def _submit(self, typed: dict[str, object], answer: str) -> None:
        await self._ana.submit(typed)
        await self._ana.sees(answer)
        while self._ana.modal:
            await self._ana.close_modal()

    async def profile(self, terms: str) -> None:
        await self._ask(f"/scan profile {terms}", "milk")

    async def scan(self, text: str) -> None:
        await self._ask(f"/scan {text}", "[Full report]", "Avoid")

    async def barcode(self, code: str) -> None:
        await self.scan(code)

    async def photo(self, file: Path) -> None:
        await self._ana.send_dm(files=[self._slack.file(file.name, file.read_bytes())])  # noqa: ASYNC240
        require("Avoid" in await self._ana.sees("[Check the text]"), "The photo's milk was not found")

    async def team(self, text: str) -> None:
        await self._ask(f"/scan team {text}", "Avoid")

    async def pantry(self, text: str) -> None:
        """From the button under the scan of that text, which has just been made."""
        await self._ana.click("Save to pantry")
        await self._submit({"Product name": "Cream"}, "is on the shelf")

    async def import_items(self, file: Path) -> None:
        await self._ana.command("/triage import")
        await self._submit({"file": self._slack.file(file.name, file.read_bytes())}, "Added")  # noqa: ASYNC240

    async def add(self, text: str) -> None:
        await self._ask(f"/triage add {text}", "Reported as")

    async def list_items(self) -> None:
        await self._ask("/triage list", "Room ")

    async def export(self) -> None:
        await self._ask("/triage export", "I sent you")

    async def briefing(self) -> None:
        await self._ask("/briefing", "Briefing for")

    async def triage(self) -> None:
        await self._ask("/triage", "[Approve the rest]")
        await self._slack.until(lambda: not any(_REFINING in each for each in self._slack.general.everything))

    async def decide(self) -> None:
        await self._ana.click("Approve the rest")
        await self._slack.until(lambda: plans(self._slack.general.everything))

    async def pdf(self) -> None:
        """It follows the plan unasked."""
        await self._slack.until(lambda: files(self._slack.general.everything))

    async def report(self) -> None:
        channel = self._slack.channel("elsewhere", [self._ana])
        await self._ana.command("/triage review", channel)
        await self._slack.until(lambda: plans(channel.everything) and files(channel.everything))


@asynccontextmanager
async def opened() -> AsyncIterator[Member]:
    async with SlackStandIn(patience=120) as slack, serving(slack):
        await warmed_up()
        yield Member(slack)
        require(not slack.refusals, f"Slack refused {slack.refusals}")
