"""Serves MCP over standard input and output, or over streamable HTTP."""

import asyncio
import hashlib
import secrets
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module

from mcp.server.request_state import RequestStateSecurity
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from graphs.services import Services
from housecheck.errors import HousecheckError, SetupError
from mcp_server.server import build_server

LARGEST_REQUEST = 16 * 1024 * 1024
_SHORTEST_TOKEN = 8
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_OPEN_PATHS = ("/healthz", "/readyz")
_GREETING_SECONDS = 0.5
_INDEX_SECONDS = 10
_STOP_SECONDS = 10


async def serve_stdio(services: Services) -> None:
    async with _upkeep(services):
        await build_server(services).run_stdio_async()


async def serve_http(services: Services, *, host: str, port: int) -> None:
    import uvicorn

    app = build_http_app(services, host=host)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise SetupError(f"Cannot listen on {host} port {port} ({error.strerror}).") from None
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=_STOP_SECONDS)
    server = uvicorn.Server(config)
    # Once it has stopped, uvicorn raises the signal again, which would end us before the database is closed.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)
    async with _upkeep(services):
        await server.serve([listener])


def build_http_app(services: Services, *, host: str) -> ASGIApp:
    secret = services.settings.mcp_token
    token = secret.get_secret_value() if secret else ""
    if len(token) < _SHORTEST_TOKEN:
        raise SetupError(
            f"MCP over HTTP needs HOUSECHECK_MCP_TOKEN, of {_SHORTEST_TOKEN} characters or more. "
            "Make one with: openssl rand -hex 24"
        )
    # Sealed with a key that every replica can derive, a question asked by one can be answered to another.
    sealing_key = hashlib.sha256(f"request state:{token}".encode()).digest()
    server = build_server(services, request_state_security=RequestStateSecurity(keys=[sealing_key]))

    async def probe(request: Request) -> Response:
        try:
            if request.url.path == "/readyz":
                async with services.database.read():
                    pass
        except HousecheckError:
            return PlainTextResponse("The database is not answering.", 503)
        return PlainTextResponse("ok")

    for path in _OPEN_PATHS:
        server.custom_route(path, ["GET"])(probe)
    names = [
        *_LOOPBACK,
        f"[{host}]" if ":" in host else host,
        *services.settings.mcp_hosts.replace(",", " ").split(),
    ]
    hosts = [pattern for name in names for pattern in (name, f"{name}:*")]
    security = TransportSecuritySettings(
        allowed_hosts=hosts,
        allowed_origins=[f"{scheme}://{each}" for scheme in ("http", "https") for each in hosts],
    )
    app = server.streamable_http_app(
        host=host, transport_security=security, max_request_body_size=LARGEST_REQUEST
    )
    return _requiring_token(app, token)


def _requiring_token(app: ASGIApp, token: str) -> ASGIApp:
    """The SDK's own check would send clients looking for an OAuth server, which we do not have."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and scope["path"] not in _OPEN_PATHS:
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), token.encode()):
                refusal = PlainTextResponse("Send the bearer token.", 401, {"WWW-Authenticate": "Bearer"})
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guarded


@asynccontextmanager
async def _upkeep(services: Services) -> AsyncIterator[None]:
    """Load what is slow once the client has had its tool list, so that no call has to wait for it."""

    async def work() -> None:
        await asyncio.sleep(_GREETING_SECONDS)
        for module in ("graphs.scan", "graphs.scanner", "graphs.triage"):
            await asyncio.to_thread(import_module, module)
        # The first scan meets the same failure, and reports it.
        with suppress(HousecheckError):
            await services.scanner.load()
        await services.models.warm()
        while True:
            await asyncio.sleep(_INDEX_SECONDS)
            # Someone who only checks labels has no use for the embedding model.
            if services.has_built("similar"):
                with suppress(HousecheckError):
                    await services.similar.catch_up()

    task = asyncio.create_task(work())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
