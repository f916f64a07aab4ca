"""Threads and notices through crashes, outages, rate limits and deletions."""

import signal

import pytest

from bots.plumbing import watcher
from bots.plumbing.ledger import Ledger
from housecheck.maintenance.items import Status
from tests.support.bot import bot_process, files, plans, refused, settled, triage
from tests.support.registry import BEN, add, approve, small_registry


@pytest.fixture(autouse=True)
def _quick_polls(monkeypatch):
    monkeypatch.setattr(watcher, "POLL_SECONDS", 0.02)


async def test_a_review_survives_kill_9_and_the_restarted_bot_stops_cleanly(slack, services, ana):
    await add(services, "Boiler losing pressure", "HU/HI", category="hvac", by=BEN)
    await add(services, "Water heater is rusting", "LU/HI", category="plumbing", by=BEN)
    async with bot_process(slack):
        await ana.command("/triage")
        await ana.find("Finish review")

    async with bot_process(slack) as process:
        await ana.click("Approve", near="HV-1")
        await ana.click("Defer", near="PL-2")
        await ana.sees("(file: maintenance-")
        process.send_signal(signal.SIGTERM)
        assert await process.wait() == 0

    [briefing] = slack.general.messages
    assert len(plans(slack.thread(briefing))) == len(files(slack.thread(briefing))) == 1
    assert [(await services.registry.get(id_)).status for id_ in ("HV-1", "PL-2")] == [
        Status.SCHEDULED,
        Status.DEFERRED,
    ]
    assert slack.refusals == []


async def test_a_run_that_was_stored_just_before_a_crash_is_posted_at_the_next_start(
    slack, start_bot, services
):
    await small_registry(services)
    await services.triage.start("", BEN, channel=slack.general.id)
    async with start_bot() as bot:
        await settled(slack, bot)
    assert "3 to decide" in slack.general.messages


@pytest.mark.parametrize(
    ("slot", "digest", "extra"),
    [
        ("briefing", None, "briefing"),
        ("card:HV-1", None, "card"),
        ("plan:0", None, "line"),
        ("pdf", "shared", None),
    ],
)
async def test_a_crash_between_posting_and_recording_repeats_a_message_but_never_the_plan(
    slack, bot, ana, monkeypatch, slot, digest, extra
):
    record, crashes = Ledger.record, [OSError("crashed")]

    async def crash_once(ledger, recorded_slot, posted):
        if crashes and recorded_slot == slot and digest in (None, posted.digest):
            raise crashes.pop()
        await record(ledger, recorded_slot, posted)

    monkeypatch.setattr(Ledger, "record", crash_once)
    await add(bot.services, "Boiler losing pressure", "HU/HI", category="hvac", by=BEN)
    briefing = await triage(slack, bot, ana)
    await ana.click("Approve")
    await settled(slack, bot)

    thread = slack.thread(briefing)
    assert not crashes
    assert len(plans(thread)) == len(files(thread)) == 1
    assert len(slack.general.messages) == 1 + (extra == "briefing")
    assert ("[Approve]" in thread) == (extra == "card")
    assert ("Writing the plan" in thread) == (extra == "line")


async def test_a_pdf_that_was_uploaded_but_not_shared_is_sent_again(slack, bot, ana):
    await add(bot.services, "Door squeaks", "LU/LI")
    slack.faults.outage("files.completeUploadExternal", times=1)
    briefing = await triage(slack, bot, ana)
    assert len(files(slack.thread(briefing))) == 1
    assert refused(slack) == ["file_not_found"]


async def test_what_is_owed_is_sent_after_an_outage(slack, bot, ana, ben):
    await add(bot.services, "Boiler losing pressure", "HU/HI", by=BEN.model_copy(update={"slack_id": ben.id}))
    briefing = await triage(slack, bot, ana)
    slack.faults.outage("chat.*")
    await ana.click("Approve the rest")
    await slack.until(lambda: sum(call.error == "service_unavailable" for call in slack.calls) > 4)
    slack.faults.clear()
    await settled(slack, bot)
    assert len(plans(slack.thread(briefing))) == 1
    assert "was approved by ana" in ben.dms


async def test_a_429_is_waited_out(slack, bot, ana):
    await small_registry(bot.services)
    slack.faults.rate_limit("chat.postMessage", retry_after=1)
    slack.faults.rate_limit("response_url", retry_after=1)
    await ana.command("/triage help")
    briefing = await triage(slack, bot, ana)
    for method in ("chat.postMessage", "response_url"):
        limited, again, *_ = slack.calls_to(method)
        assert again.at - limited.at >= 1
        assert again.arguments == limited.arguments
    assert len(slack.thread(briefing)) == 4


async def test_a_deleted_message_is_left_alone_and_the_review_can_be_posted_afresh(slack, bot, ana):
    await small_registry(bot.services)
    briefing = await triage(slack, bot, ana)
    slack.general.everything.remove(slack.thread(briefing)[0])
    slack.general.everything.remove(briefing)
    await bot.services.triage.record("latest", [approve("HV-1")], BEN)
    await settled(slack, bot)
    await ana.click("Approve", near="PL-2")
    await settled(slack, bot)
    assert refused(slack) == ["message_not_found"] * 2

    again = await triage(slack, bot, ana, "review")
    await ana.click("Approve", on=slack.thread(again)[0])
    await settled(slack, bot)
    assert len(plans(slack.thread(again))) == 1


async def test_a_channel_that_is_gone_is_given_up_once_and_the_run_goes_on_elsewhere(slack, bot, ana):
    await small_registry(bot.services)
    attic = slack.channel("attic", [ana])
    await triage(slack, bot, ana, channel=attic)
    del slack.workspace.channels[attic.id]
    for item_id in ("HV-1", "PL-2"):
        run = await bot.services.triage.record("latest", [approve(item_id)], BEN)
        await settled(slack, bot)
    await ana.sees(f"/triage review {run.run_id}")
    assert "1 to decide" in await triage(slack, bot, ana, f"review {run.run_id}")
    assert set(refused(slack)) == {"channel_not_found"}
    assert len([call for call in slack.calls_to("chat.update") if call.error]) == 1
