"""The real app on the stand-in, which grants only the manifest's scopes."""

from contextlib import asynccontextmanager

import pytest

from bots.server import running
from graphs.services import Services
from housecheck.settings import Settings
from tests.support.bot import manifest
from tests.support.registry import ADA


@pytest.fixture
def start_bot(slack, clock, monkeypatch):
    """`async with start_bot() as bot`, for a test that first changes settings, or runs several."""
    slack.scopes.intersection_update(manifest()["oauth_config"]["scopes"]["bot"])
    slack.responses.replaces_answers = False
    slack.workspace.add_user(ADA.slack_id, ADA.name)

    @asynccontextmanager
    async def start(mode="socket", port=None):
        for name, value in slack.environment(mode).items():
            monkeypatch.setenv(name, value)
        before = len(slack.delivery.sockets)
        async with (
            Services(Settings(), clock) as services,
            running(services, host="127.0.0.1", port=port) as bot,
        ):
            if mode == "socket":
                await slack.connected(before + 1)
            yield bot
        await slack.connected(before)

    return start


@pytest.fixture
async def bot(slack, start_bot):
    """A test that provokes a refusal takes it out of `slack.refusals`."""
    async with start_bot() as bot:
        yield bot
    assert slack.refusals == []


@pytest.fixture
def ana(slack):
    return slack.person("ana")


@pytest.fixture
def ben(slack):
    return slack.person("ben")
