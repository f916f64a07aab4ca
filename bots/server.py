"""Connects the app to Slack, in Socket Mode or over HTTP, and takes it down again."""

import asyncio
import gc
import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from sqlalchemy import select

from bots.app import build_app
from bots.bot import Bot
from bots.sign_in import signed_in, socket_address
from graphs.services import Services
from housecheck.errors import SetupError, StorageError

logger = logging.getLogger(__name__)

DEFAULT_PORT = 3000
EVENTS_PATH = "/slack/events"
STOP_SECONDS = 10


@asynccontextmanager
async def running(services: Services, *, host: str, port: int | None) -> AsyncIterator[Bot]:
    """Answers Slack for the length of the block. In Socket Mode, no port is opened unless one is given."""
    settings = services.settings
    async with AsyncExitStack() as stack:
        slack, identity = await stack.enter_async_context(signed_in(settings))
        bot = Bot(services, slack, identity)
        app = build_app(bot, identity)
        await _check_database(services)
        for warm_up in bot.warm_ups:
            await warm_up()
        # Otherwise each full collection would stop the server to walk through all that was just loaded.
        gc.freeze()
        stack.callback(gc.unfreeze)
        stack.push_async_callback(_finish_work, bot)
        socket = None
        if settings.slack_app_token:
            socket = AsyncSocketModeHandler(app, settings.slack_app_token.get_secret_value())
            stack.push_async_callback(socket.close_async)
        if port is not None or not socket:
            site = _site(app, services, socket)
            await _listen(stack, site, host, DEFAULT_PORT if port is None else port)
        if socket:
            # The SDK would try a rejected token for ever.
            socket.client.wss_uri = await socket_address(slack, socket.app_token)
            await socket.client.connect()  # type: ignore[no-untyped-call]
        for watcher in bot.watchers:
            watcher.start()
        logger.info("Serving %s %s.", identity.get("team"), "in Socket Mode" if socket else "over HTTP")
        yield bot


async def _check_database(services: Services) -> None:
    async with services.database.read() as connection:
        await connection.execute(select(1))


def _site(app: AsyncApp, services: Services, socket: AsyncSocketModeHandler | None) -> web.Application:
    async def events(request: web.Request) -> web.Response:
        try:
            received = await to_bolt_request(request)
        except ValueError, LookupError, TypeError, AttributeError:
            raise web.HTTPBadRequest from None
        return await to_aiohttp_response(await app.async_dispatch(received))

    async def alive(_request: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def ready(_request: web.Request) -> web.Response:
        if socket and not await socket.client.is_connected():
            raise web.HTTPServiceUnavailable(text="Not connected to Slack.")
        try:
            await _check_database(services)
        except StorageError:
            raise web.HTTPServiceUnavailable(text="The database does not answer.") from None
        return web.Response(text="ok")

    site = web.Application()
    site.add_routes([web.get("/healthz", alive), web.get("/readyz", ready)])
    if services.settings.slack_signing_secret:
        site.add_routes([web.post(EVENTS_PATH, events)])
    return site


async def _listen(stack: AsyncExitStack, site: web.Application, host: str, port: int) -> None:
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else error
        raise SetupError(f"Cannot listen on {host}:{port} ({cause}). Choose another with --port.") from None
    logger.info("Listening on %s:%s.", host, runner.addresses[0][1])


async def _finish_work(bot: Bot) -> None:
    await bot.jobs.finish(STOP_SECONDS)
    await asyncio.gather(*(watcher.stop(STOP_SECONDS) for watcher in bot.watchers))
