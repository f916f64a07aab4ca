from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client

from benchmarks.doors.servers import peak_megabytes, warmed_up
from benchmarks.harness import require
from tests.support.assistant import call, over_stdio


class Assistant:
    """The official MCP client, on standard input and output."""

    megabytes = staticmethod(peak_megabytes)

    def __init__(self, client: Client) -> None:
        self._client = client

    async def _scan(self, **label: str) -> None:
        result = await call(self._client, "scan_label", allergies=["fragrance", "milk"], **label)
        require(result["verdict"] == "avoid", f"The verdict is {result['verdict']}")

    async def scan(self, text: str) -> None:
        await self._scan(text=text)

    async def barcode(self, code: str) -> None:
        await self._scan(barcode=code)

    async def photo(self, file: Path) -> None:
        await self._scan(photo=b64encode(file.read_bytes()).decode())  # noqa: ASYNC240

    async def pantry(self, text: str) -> None:
        await call(self._client, "add_to_pantry", name="Cream", text=text)

    async def import_items(self, file: Path) -> None:
        result = await call(self._client, "import_items", content=file.read_text())  # noqa: ASYNC240
        require(result["added"], result)

    async def add(self, text: str) -> None:
        await call(self._client, "add_item", text=text)

    async def list_items(self) -> None:
        await call(self._client, "list_items")

    async def export(self) -> None:
        await self._client.read_resource("housecheck://export/xlsx")

    async def briefing(self) -> None:
        await call(self._client, "get_briefing")

    async def triage(self) -> None:
        await call(self._client, "start_triage")

    async def decide(self) -> None:
        run = await call(self._client, "decide_items", run_id="latest", approve_rest=True)
        require(run["status"] == "done", f"The run is {run['status']}")

    async def report(self) -> None:
        await call(self._client, "get_report")

    async def pdf(self) -> None:
        await self._client.read_resource("housecheck://runs/latest/pdf")


@asynccontextmanager
async def opened(*, warm: bool = True) -> AsyncIterator[Assistant]:
    async with Client(over_stdio()) as client:
        await client.list_tools()
        if warm:
            await warmed_up()
        yield Assistant(client)
