"""Fetching files, and where the bot token may go."""

import socket
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bots.plumbing.downloads import download
from bots.plumbing.slack import Slack
from bots.sign_in import signed_in
from housecheck.errors import InputError, ServiceError
from housecheck.settings import Settings
from tests.support.bot import refused

FILE = "https://files.slack.com/go"


@pytest.fixture
async def hosts():
    """A loopback server that plays every host, and records who got the token. `/go?to=` redirects."""
    visits = []

    async def serve(request):
        visits.append((request.headers["Plays"], "Authorization" in request.headers))
        if "to" in request.query:
            raise web.HTTPFound(request.query["to"])
        return web.Response(body=b"content")

    app = web.Application()
    app.add_routes([web.get("/{path:.*}", serve)])
    async with TestServer(app, host="127.0.0.1") as server, aiohttp.ClientSession() as session:

        def get(url, headers, **options):
            return session.get(server.make_url(url.path_qs), headers=headers | {"Plays": url.host}, **options)

        slack = Slack("xoxb-token", None, SimpleNamespace(get=get))
        yield SimpleNamespace(
            visits=visits, fetch=lambda url: download(slack, {"url_private": url}, limit=99)
        )


@pytest.mark.parametrize(
    ("host", "needs_token"),
    [("files-origin.slack.com", True), ("slack-files.com", False), ("downloads.slack-edge.com", False)],
)
async def test_slacks_own_redirects_are_followed(hosts, host, needs_token):
    assert await hosts.fetch(f"{FILE}?to=https://{host}/file") == b"content"
    assert hosts.visits == [("files.slack.com", True), (host, needs_token)]


@pytest.mark.parametrize(
    "address",
    [
        "https://stranger.invalid/file",
        "https://files.slack.com.invalid/file",
        "http://files.slack.com/file",
        "http://slack-files.com/file",
        "https://slack.com/api/auth.test",
    ],
)
async def test_no_other_address_is_fetched_even_by_redirect(hosts, address):
    with pytest.raises(InputError, match="not stored in Slack"):
        await hosts.fetch(address)
    with pytest.raises(ServiceError, match="did not hand over"):
        await hosts.fetch(f"{FILE}?to={address}")
    assert hosts.visits == [("files.slack.com", True)]


async def test_files_take_the_same_proxy_as_other_calls(slack, ana, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", slack.workspace.url)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        slack.workspace.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for name, value in (slack.environment() | {"SLACK_API_URL": f"{slack.workspace.url}/api/"}).items():
            monkeypatch.setenv(name, value)
        async with signed_in(Settings()) as (client, _):
            await client.send_file(ana.id, "plan.pdf", b"%PDF")
            assert await download(client, ana.dms[0].files[0].info, limit=99) == b"%PDF"


async def test_a_large_file_is_refused_whatever_size_it_claims(slack, bot):
    for claimed in (2_000, 1):
        with pytest.raises(InputError, match="larger than the limit"):
            await download(bot.slack, slack.file("a.csv", b"x" * 2_000, size=claimed).info, limit=1_000)
    assert len(slack.calls_to("download")) == 1


async def test_a_sign_in_page_is_not_taken_for_the_file(slack, bot):
    slack.scopes.remove("files:read")
    with pytest.raises(ServiceError, match="did not hand over"):
        await download(bot.slack, slack.file("a.csv", b"a").info, limit=1_000)
    assert refused(slack) == ["missing_scope"]
