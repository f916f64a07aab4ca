import asyncio
import base64
import io
import json
from contextlib import suppress

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from pypdf import PdfReader
from starlette.testclient import TestClient

from graphs.services import Services
from housecheck.settings import Settings
from mcp_server.transports import LARGEST_REQUEST, build_http_app
from tests.support.assistant import call, over_stdio
from tests.support.processes import HOUSECHECK, free_port, housecheck

TOKEN = "a-token-for-this-test"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    },
}


@pytest.fixture
async def address(monkeypatch):
    monkeypatch.setenv("HOUSECHECK_MCP_TOKEN", TOKEN)
    monkeypatch.setenv("HOUSECHECK_MCP_HOSTS", "housecheck.example")
    port = free_port()
    server = await asyncio.create_subprocess_exec(HOUSECHECK, "mcp", "--http", "--port", str(port))
    async with httpx2.AsyncClient() as http:
        while server.returncode is None:
            with suppress(httpx2.TransportError):
                assert (await http.get(f"http://127.0.0.1:{port}/readyz")).status_code == 200
                break
            await asyncio.sleep(0.1)
    yield f"http://127.0.0.1:{port}/mcp"
    server.terminate()
    assert await server.wait() == 0


async def whole_job(client):
    registry = "title,urgency,impact\nBoiler losing pressure,0.9,0.9\nRoof tiles missing,0.3,0.8"
    await call(client, "import_items", content=registry)
    await call(client, "add_item", text="kitchen tap dripping")
    assert (await call(client, "list_items"))["total"] == 3
    run = await call(client, "start_triage", phrase="")
    first, second = (item["id"] for item in run["items"] if item["needs_decision"])
    await call(
        client, "decide_items", run_id=run["run_id"], approve=[first], defer=[second], note="In spring"
    )
    done = await call(client, "get_report", run_id=run["run_id"])
    assert [item["decision"] for item in done["items"]] == ["approved", "deferred", None]
    assert (done["status"], "In spring" in done["report"]) == ("done", True)
    [pdf] = (await client.read_resource(f"housecheck://runs/{run['run_id']}/pdf")).contents
    assert (
        "Boiler losing pressure" in PdfReader(io.BytesIO(base64.b64decode(pdf.blob))).pages[0].extract_text()
    )
    products = [
        {"name": "Toffee", "text": "sugar, butter"},
        {"name": "Sorbet", "text": "water, sugar, lemon juice"},
    ]
    compared = await call(client, "compare_products", products=products, allergies=["milk"])
    assert [product["verdict"] for product in compared["products"]] == ["avoid", "nothing_found"]
    assert compared["nothing_found_in"] == ["Sorbet"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_whole_job_over_stdio(mode):
    async with Client(over_stdio(), mode=mode) as client:
        await whole_job(client)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_whole_job_over_http(address, mode):
    async with (
        httpx2.AsyncClient(headers=BEARER, timeout=60) as http,
        Client(streamable_http_client(address, http_client=http), mode=mode) as client,
    ):
        await whole_job(client)


async def test_http_refuses_strangers(address):
    cases = [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": TOKEN}, 401),
        (BEARER | {"Origin": "https://evil.example"}, 403),
        (BEARER | {"Host": "evil.example"}, 421),
        (BEARER | {"Host": "housecheck.example", "Origin": "https://housecheck.example"}, 200),
    ]
    async with httpx2.AsyncClient(headers={"Accept": "application/json, text/event-stream"}) as http:
        statuses = [
            (await http.post(address, json=HELLO, headers=headers)).status_code for headers, _ in cases
        ]
        too_large = await http.post(address, content=b" " * (LARGEST_REQUEST + 1), headers=BEARER)
    assert statuses == [status for _, status in cases]
    assert too_large.status_code == 413


def test_an_ipv6_host_is_known_by_its_name_in_brackets():
    app = build_http_app(Services(Settings(mcp_token=TOKEN)), host="2001:db8::1")
    headers = BEARER | {"Host": "[2001:db8::1]:8000", "Accept": "application/json, text/event-stream"}
    with TestClient(app) as in_process:
        assert in_process.post("/mcp", json=HELLO, headers=headers).status_code == 200


def test_http_needs_a_token():
    finished = housecheck("mcp", "--http", "--port", free_port())
    assert (finished.returncode, finished.stdout) == (1, "")
    assert finished.stderr.startswith("MCP over HTTP needs HOUSECHECK_MCP_TOKEN")


def test_standard_output_carries_only_the_protocol():
    finished = housecheck("mcp", stdin=json.dumps(HELLO) + "\n")
    [answer] = map(json.loads, finished.stdout.splitlines())
    assert (finished.returncode, answer["result"]["serverInfo"]["name"]) == (0, "housecheck")
