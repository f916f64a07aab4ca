"""Runs the official MCP inspector and conformance scenarios against Housecheck, in both protocol eras.

It needs Node 26 on PATH. The conformance tool cannot send a bearer token, so the server under test is the
real HTTP app behind a wrapper that adds one. The refusals themselves are in the test suite.
"""

import asyncio
import os
import socket
import sys
import tempfile
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path

import uvicorn

from graphs.services import Services
from housecheck.settings import Settings
from mcp_server.transports import build_http_app

TOKEN = "only-for-this-check"
INSPECTOR = "@modelcontextprotocol/inspector@2.19.0"
EVERY_ERA = (
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
)
SCENARIOS = {
    ("@modelcontextprotocol/conformance@0.1.16",): ("server-initialize", "ping", *EVERY_ERA),
    ("@modelcontextprotocol/conformance@0.2.0-alpha.12", "--spec-version", "2026-07-28"): (
        *EVERY_ERA,
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
    ),
}
METHODS = (
    "tools/list --strict",
    "resources/templates/list",
    "prompts/list",
    "tools/call --tool-name scan_label --tool-arg text=whey",
    "tools/call --tool-name start_triage",
)


def checks(url, home):
    stdio = [str(Path(sys.executable).with_name("housecheck")), "mcp", "-e", f"HOUSECHECK_HOME={home}"]
    for era in ("legacy", "modern"):
        for method in METHODS:
            yield [INSPECTOR, "--cli", url, "--protocol-era", era, "--method", *method.split()]
        yield [INSPECTOR, "--cli", *stdio, "--protocol-era", era, "--method", *METHODS[0].split()]
    for (tool, *options), scenarios in SCENARIOS.items():
        for scenario in scenarios:
            yield [tool, "server", "--url", url, "--scenario", scenario, *options]


def with_token(app):
    async def wrapper(scope, receive, send):
        headers = [*scope.get("headers", ()), (b"authorization", f"Bearer {TOKEN}".encode())]
        await app(scope | {"headers": headers}, receive, send)

    return wrapper


async def main(folder):
    failed = passed = 0
    listener = socket.create_server(("127.0.0.1", 0))
    async with Services(Settings(_env_file=None, home=folder, mcp_token=TOKEN)) as services:
        app = with_token(build_http_app(services, host="127.0.0.1"))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
        serving = asyncio.create_task(server.serve([listener]))
        for check in checks(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", folder):
            process = await asyncio.create_subprocess_exec(
                "npx", "--yes", *check, stdout=PIPE, stderr=STDOUT, cwd=folder
            )
            output, _ = await process.communicate()
            print("FAILED" if process.returncode else "ok", *check, flush=True)
            if process.returncode:
                print(output.decode())
            failed, passed = failed + bool(process.returncode), passed + (not process.returncode)
        server.should_exit = True
        await serving
    print(f"{passed} passed, {failed} failed")
    return failed


if __name__ == "__main__":
    for name in ("GOOGLE_API_KEY", "GROQ_API_KEY", "ANTHROPIC_API_KEY", "DATABASE_URL", "QDRANT_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as home:
        sys.exit(asyncio.run(main(home)))
