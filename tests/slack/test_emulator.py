"""The real bot against `emulate`, a Slack server that we did not write: `make test-emulator`.

It has no commands, clicks or response URLs. So the tests send those as signed requests, built from what the
emulator holds, and private answers come by direct message. It checks no Block Kit limit, and takes any token.
"""

import asyncio
import json
import os
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from slack_sdk.errors import SlackApiError

from bots.blocks.kit import DIVIDER
from bots.briefing.daily import post
from bots.plumbing.downloads import download
from bots.plumbing.slack import FormClient
from bots.server import EVENTS_PATH, running
from graphs.services import Services
from housecheck.schedules.store import Schedules
from housecheck.settings import Settings
from tests.support.bot import manifest, questions, settled
from tests.support.processes import free_port
from tests.support.slack import as_text, inputs
from tests.support.slack.delivery import Request, post_signed
from tests.support.slack.reading import nodes
from tests.support.slack.workspace import File

EMULATOR = os.environ.get("SLACK_EMULATOR")
pytestmark = pytest.mark.skipif(not EMULATOR, reason="SLACK_EMULATOR is not set; see `make test-emulator`")

BOT_TOKEN, ANA_TOKEN = "xoxb-emulated", "xoxp-emulated"
BOT_USER = "U0BOT"


def seed():
    app = {"app_id": "A0APP", "bot_id": "B0BOT", "bot_user_id": BOT_USER}
    scopes = manifest()["oauth_config"]["scopes"]["bot"]
    client = {"client_id": "1.1", "client_secret": "unused", "name": "Housecheck", "redirect_uris": []}
    hers = ["channels:write", "groups:write", "channels:history", "im:history", "im:write", "files:write"]
    tokens = [
        {"token": BOT_TOKEN, "type": "bot", "user": BOT_USER, "scopes": scopes, **app},
        {"token": ANA_TOKEN, "type": "user", "user": "ana", "scopes": [*hers, "chat:write"]},
    ]
    users = [{"name": "ana"}]
    return {"slack": {"strict_scopes": True, "users": users, "oauth_apps": [client | app], "tokens": tokens}}


@pytest.fixture
def api_url(tmp_path):
    port = free_port()
    (tmp_path / "seed.json").write_text(json.dumps(seed()))
    url = f"http://127.0.0.1:{port}"
    options = f"--service slack --host 127.0.0.1 --port {port} --base-url {url} --seed seed.json"
    with subprocess.Popen([EMULATOR, "start", *options.split()], cwd=tmp_path) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            assert server.poll() is None, "The emulator stopped. It needs Node 26."
            yield f"{url}/api/"
        finally:
            server.terminate()


class Ana:
    """A member of #repairs. She reads with her own token, and her actions reach the bot as Slack's would."""

    def __init__(self, stand_in, bot, address):
        self._stand_in, self.bot, self._address = stand_in, bot, address
        self.client = FormClient(ANA_TOKEN, base_url=bot.slack.client.base_url)
        self.as_slack = FormClient(BOT_TOKEN, base_url=self.client.base_url)
        self.views, self.refusals = {}, []
        self._call, bot.slack.client.api_call = bot.slack.client.api_call, self._overhear

    async def _overhear(self, method, **arguments):
        """The emulator has no way to read a view, and the bot survives most refusals without a sign."""
        try:
            reply = await self._call(method, **arguments)
        except SlackApiError as error:
            self.refusals.append((method, error.response["error"]))
            raise
        if view := reply.get("view"):
            self.views[view["type"]] = view
        return reply

    async def arrive(self):
        identity = await self.client.auth_test()
        self.id, self._team = identity["user_id"], identity["team_id"]
        self.channel = await self.new_channel("repairs")
        await self.client.conversations_invite(channel=self.channel, users=BOT_USER)
        self.direct = (await self.client.conversations_open(users=BOT_USER))["channel"]["id"]

    async def new_channel(self, name, **options):
        return (await self.client.conversations_create(name=name, **options))["channel"]["id"]

    async def messages(self, channel):
        """Newest first."""
        return (await self.client.conversations_history(channel=channel))["messages"]

    async def latest(self, channel):
        return (await self.messages(channel))[0]

    async def files(self):
        return [file for message in await self.messages(self.direct) for file in message.get("files", [])]

    async def thread(self, root):
        return (await self.client.conversations_replies(channel=self.channel, ts=root["ts"]))["messages"]

    async def command(self, line, channel=None):
        command, _, text = line.partition(" ")
        place = {"team_id": self._team, "user_id": self.id, "channel_id": channel or self.channel}
        typed = {"command": command, "text": text, "trigger_id": await self.trigger()}
        await self._send("slash_commands", place | typed)
        await self.settle()

    async def click(self, label, message, typed=None):
        [button] = [n for n in nodes(message) if n.get("type") == "button" and n["text"]["text"] == label]
        fields = [block for block in message["blocks"] if block["type"] == "input"]
        await self._interact(
            "block_actions",
            actions=[button],
            channel={"id": self.channel},
            container={"type": "message", "message_ts": message["ts"], "thread_ts": message.get("thread_ts")},
            message=message,
            state=inputs.state(fields, inputs.enter(fields, typed)),
        )
        await self.settle()

    async def submit(self, typed):
        view = self.views["modal"]
        state = inputs.state(view["blocks"], inputs.enter(view["blocks"], typed), submitting=True)
        answer = await self._interact("view_submission", view=view | {"state": state})
        await self.as_slack.views_update(view_id=view["id"], view=answer["view"])
        await self.settle()
        # The bot's answer may overtake its acknowledgement, and is then sent again.
        self.refusals[:] = [each for each in self.refusals if each != ("views.update", "not_found")]

    async def event(self, **event):
        envelope = {"type": "event_callback", "team_id": self._team, "event_id": await self.trigger()}
        await self._send("events_api", envelope | {"event": event | {"user": self.id}})
        await self.settle()

    async def settle(self):
        await settled(self._stand_in, self.bot)

    async def trigger(self):
        return (await self.as_slack.api_call("views.generateTriggerId", json={"user_id": self.id}))[
            "trigger_id"
        ]

    async def _interact(self, kind, **fields):
        origin = {"team": {"id": self._team}, "user": {"id": self.id}, "trigger_id": await self.trigger()}
        return await self._send("interactive", {"type": kind, **origin, **fields})

    async def _send(self, kind, payload):
        status, answer = await post_signed(self._address, Request(kind, payload))
        assert status == 200
        return answer


@pytest.fixture
async def ana(api_url, slack, clock):
    """The stand-in only lends its signing secret and its patience."""
    settings = Settings(
        slack_api_url=api_url, slack_bot_token=BOT_TOKEN, slack_signing_secret=slack.signing_secret
    )
    port = free_port()
    async with Services(settings, clock) as services, running(services, host="127.0.0.1", port=port) as bot:
        ana = Ana(slack, bot, f"http://127.0.0.1:{port}{EVENTS_PATH}")
        await ana.arrive()
        yield ana
    assert ana.refusals == slack.calls == []


async def test_a_review_is_posted_threaded_updated_and_ends_in_a_pdf(ana):
    await questions(ana.bot.services, 3)
    await ana.command("/triage")
    briefing, first, second, _, controls = await ana.thread(await ana.latest(ana.channel))
    assert "3 to decide" in as_text(briefing)

    await ana.click("Approve", first, {"note": "Ring <them> & ask"})
    await ana.click("Defer until…", second)
    await ana.submit({"until": "2027-02-01"})
    briefing, first, second, *_ = await ana.thread(briefing)
    assert "1 approved · 1 deferred · 1 to decide" in as_text(briefing)
    assert "Approved by ana\nNote: Ring <them> & ask" in as_text(first)
    assert "Deferred until 2027-02-01" in as_text(second)

    await ana.click("Approve the rest", controls)
    *_, plan, upload = thread = await ana.thread(briefing)
    assert "[Synthesized by rules]" in as_text(plan)
    assert not any(node.get("type") == "button" for node in nodes(thread))
    [file] = upload["files"]
    assert (await download(ana.bot.slack, {"id": file["id"]}, limit=10**7)).startswith(b"%PDF")


async def test_an_emergency_and_the_morning_post_reach_the_channel(ana):
    services = ana.bot.services
    await ana.command("/triage add smell of gas in the cellar")
    assert "Reported as" in as_text(await ana.latest(ana.direct))
    assert "Emergency: Suspected gas leak" in as_text(await ana.latest(ana.channel))

    await post(
        ana.bot, await Schedules(services.database, services.clock).set(ana.channel, "daily 9:00"), "1"
    )
    await ana.settle()
    morning, card, _ = await ana.thread(await ana.latest(ana.channel))
    assert "Briefing for Monday" in as_text(morning)
    assert "[Approve]" in as_text(card)


async def test_a_profile_form_app_home_a_scan_and_a_team_check(ana):
    await ana.command("/scan profile")
    await ana.submit({"common": ["milk"], "sharing": "named"})
    assert "Saved." in as_text(ana.views["modal"])
    del ana.views["home"]
    await ana.event(type="app_home_opened", tab="home", channel=ana.direct)
    assert "milk" in as_text(ana.views["home"])

    await ana.event(type="message", channel_type="im", channel=ana.direct, text="sugar, whey")
    report = await ana.latest(ana.direct)
    assert "Avoid: milk" in as_text(report)
    await ana.click("PDF", report)
    assert [file["filetype"] for file in await ana.files()] == ["pdf"]
    await ana.command("/scan team sugar, whey")
    assert "this matters to you" in as_text(await ana.latest(ana.direct))


async def test_an_export_is_uploaded_and_downloaded_again_for_an_import(ana):
    await questions(ana.bot.services, 2)
    await ana.command("/triage export csv")
    [file] = await ana.files()
    assert b"Job number 2" in await download(ana.bot.slack, file, limit=10**6)

    upload = await ana.client.files_upload_v2(
        channel=ana.direct, filename="jobs.csv", content="Task\nOil it\n"
    )
    await ana.command("/triage import")
    await ana.submit({"file": File(upload["file"], None)})
    assert "Added 1 item" in as_text(ana.views["modal"])


async def test_a_channel_that_the_app_cannot_post_in_starts_nothing(ana):
    await ana.client.conversations_archive(channel=ana.channel)
    closed = await ana.new_channel("closed", is_private="true")
    for channel in (ana.channel, await ana.new_channel("attic"), closed):
        await ana.command("/triage", channel)
    messages = await ana.messages(ana.direct)
    assert ["/invite @Housecheck" in as_text(message) for message in messages] == [True] * 3
    assert await ana.bot.services.triage.history.recent() == []
    assert ana.refusals.pop() == ("conversations.info", "not_in_channel")


async def refusals(client, channel, trigger):
    """The errors that the bot tells apart, as one server words them."""
    view = {"type": "modal", "title": {"type": "plain_text", "text": "Title"}, "blocks": [DIVIDER]}
    await client.views_open(trigger_id=trigger, view=view)
    calls = [
        client.views_open(trigger_id=trigger, view=view),
        client.views_open(trigger_id="unknown", view=view),
        client.views_update(view_id="V0NONE", view=view),
        client.views_update(external_id="none", view=view),
        client.chat_postMessage(channel="C0NONE", text="Hello"),
        client.chat_update(channel=channel, ts="1.000001", text="Hello"),
        client.chat_delete(channel=channel, ts="1.000001"),
        client.conversations_info(channel="C0NONE"),
        client.conversations_members(channel="C0NONE"),
        client.users_info(user="U0NONE"),
        client.files_info(file="F0NONE"),
        client.files_completeUploadExternal(files=[{"id": "F0NONE"}], channel_id=channel),
    ]
    return [error.response["error"] for error in await asyncio.gather(*calls, return_exceptions=True)]


async def test_our_stand_in_refuses_as_the_emulator_does(ana, slack):
    stand_in = FormClient(slack.bot_token, base_url=slack.api_url)
    ours = await refusals(stand_in, slack.general.id, slack.views.new_trigger(slack.person("ben").id))
    slack.calls.clear()
    assert ours == await refusals(ana.as_slack, ana.channel, await ana.trigger())
