import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE

from benchmarks.harness import require, run_command
from tests.support.processes import HOUSECHECK


class CommandLine:
    """Every time includes the start of the process."""

    def __init__(self) -> None:
        self._megabytes = 0.0

    def megabytes(self) -> float:
        return self._megabytes

    async def run(self, *arguments: str, says: str = "") -> None:
        done = await asyncio.to_thread(run_command, *arguments)
        require(not done.status, f"{arguments[0]} failed: {done.errors}")
        require(says in done.output, f"No “{says}” in: {done.output[:500]}")
        self._megabytes = done.megabytes

    async def scan(self, text: str) -> None:
        await self.run("scan", text, "--allergy", "fragrance", "--allergy", "milk", says="Avoid")

    async def first_verdict(self, text: str) -> None:
        """Returns as soon as the rules' verdict is shown, and does not wait for the models."""
        process = await asyncio.create_subprocess_exec(
            HOUSECHECK, "scan", text, "--allergy", "fragrance", stdout=DEVNULL, stderr=PIPE
        )
        line = await process.stderr.readline()
        process.kill()
        await process.wait()
        require(b"Avoid" in line, line)

    async def barcode(self, code: str) -> None:
        await self.scan(code)

    async def photo(self, file: Path) -> None:
        await self.run("scan", "--photo", file.name, "--allergy", "milk", says="Avoid")

    async def batch(self, file: Path) -> None:
        await self.run("scan", "--batch", file.name, "--allergy", "milk", "--json", says='"avoid"')

    async def pantry(self, text: str) -> None:
        await self.run("pantry", "add", text, "--name", "Cream", says="Cream")

    async def import_items(self, file: Path) -> None:
        await self.run("items", "import", file.name, says="Added")

    async def add(self, text: str) -> None:
        await self.run("items", "add", text, says="PL-")

    async def list_items(self) -> None:
        await self.run("items", "list", says="PL-")

    async def export(self) -> None:
        await self.run("items", "export", "export.xlsx")

    async def briefing(self) -> None:
        await self.run("briefing")

    async def triage(self) -> None:
        await self.run("triage")

    async def decide(self) -> None:
        await self.run("decide", "latest", "--approve-rest", says="Maintenance plan")

    async def report(self) -> None:
        await self.run("report", "latest", says="Maintenance plan")

    async def pdf(self) -> None:
        await self.run("report", "latest", "--pdf", "plan.pdf")


@asynccontextmanager
async def opened() -> AsyncIterator[CommandLine]:
    door = CommandLine()
    await door.run("history")
    yield door
