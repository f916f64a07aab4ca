"""A decision is on disk before it is acknowledged, and is carried out even if its bot dies."""

import asyncio

import pytest
from sqlalchemy import func, select

from bots.plumbing import router
from bots.plumbing.requests import ORPHANED_AFTER
from housecheck.storage.tables.slack import slack_requests
from housecheck.storage.tables.slack_kept import slack_kept
from tests.support.bot import idle, plans, settled, triage
from tests.support.registry import small_registry


async def rows(bot, table):
    async with bot.services.database.read() as connection:
        return await connection.scalar(select(func.count()).select_from(table))


async def chores_after(slack, bot, clock, span):
    clock.moment += span
    for chore in bot.chores:
        await chore.run()
    await settled(slack, bot)
    await bot.requests.delete_finished()


@pytest.mark.parametrize(
    ("button", "shown"),
    [
        ("Approve", "Approved by ben"),
        ("Defer until…", "Deferred until 2027-02-01 by ben"),
        ("Approve the rest", "3 approved"),
        ("Finish review", "Maintenance plan"),
    ],
)
async def test_a_decision_outlives_the_bot_that_acknowledged_it(
    slack, start_bot, ana, ben, clock, button, shown
):
    async with start_bot() as doomed:
        await small_registry(doomed.services)
        briefing = await triage(slack, doomed, ana)
        if button == "Defer until…":
            await ben.click(button, near="HV-1")
            await ben.sees("Defer HV-1")
        clock.advance(hours=1)
        with slack.faults.hold("users.info"):
            ack = await (ben.submit({"until": "2027-02-01"}) if ben.modal else ben.click(button))
            assert ack.ok
            await doomed.jobs.finish(0)

    async with start_bot() as bot:
        await chores_after(slack, bot, clock, ORPHANED_AFTER / 2)
        assert shown not in slack.general.everything
        await chores_after(slack, bot, clock, ORPHANED_AFTER / 2)
        assert shown in f"{briefing}{slack.thread(briefing)}"
        assert await rows(bot, slack_kept) == 0


async def test_a_decision_that_was_carried_out_just_before_the_crash_is_not_repeated(
    slack, start_bot, ana, clock, monkeypatch
):
    async with start_bot() as doomed:
        await small_registry(doomed.services)
        briefing = await triage(slack, doomed, ana)
        monkeypatch.setattr(doomed.requests, "finish", lambda _incoming: None)
        await ana.click("Approve", near="HV-1")
        await ana.click("Approve the rest")
        await settled(slack, doomed)
        assert await rows(doomed, slack_kept) == 2
        history, told = (await doomed.services.registry.get("HV-1")).history, len(ana.ephemerals)

    async with start_bot() as bot:
        await chores_after(slack, bot, clock, ORPHANED_AFTER)
        assert (await bot.services.registry.get("HV-1")).history == history
        assert await rows(bot, slack_kept) == 0
    assert (len(ana.ephemerals), len(plans(slack.thread(briefing)))) == (told, 1)


async def test_a_decision_whose_failure_could_not_be_reported_is_tried_again(slack, bot, ana, ben, clock):
    await small_registry(bot.services)
    await triage(slack, bot, ana)
    slack.faults.outage()
    await ben.click("Approve")
    await idle(slack, bot)
    slack.faults.clear()
    await chores_after(slack, bot, clock, ORPHANED_AFTER)
    assert "Approved by ben" in slack.general.everything


async def test_a_guests_click_is_refused_once_and_not_kept(slack, bot, ana, clock):
    await small_registry(bot.services)
    await triage(slack, bot, ana)
    guest = slack.person("gil", guest=True)
    await guest.click("Approve")
    await idle(slack, bot)
    await chores_after(slack, bot, clock, ORPHANED_AFTER)
    assert len(guest.ephemerals) == 1
    assert await rows(bot, slack_kept) == 0


async def test_the_acknowledgement_waits_for_the_disk(slack, bot, ana, monkeypatch):
    monkeypatch.setattr(router, "KEEPING_SECONDS", 30)
    await small_registry(bot.services)
    await triage(slack, bot, ana)
    async with bot.services.database.write_urgently():
        click = asyncio.create_task(ana.click("Approve"))
        await slack.until(lambda: not bot.jobs.idle)
        assert (await ana.command("/triage help")).ok
        assert not click.done()
    assert (await click).ok


async def test_copies_that_arrive_together_act_once_and_are_forgotten_after_a_day(slack, bot, ana, clock):
    async with bot.services.database.write():
        await ana.command("/triage help")
        ack = await ana.command("/triage add tap dripping")
        await asyncio.gather(slack.redeliver(ack), slack.redeliver(ack))
    await idle(slack, bot)
    assert len(await bot.services.registry.search()) == 1
    assert await rows(bot, slack_requests) == 2
    clock.advance(days=1)
    await chores_after(slack, bot, clock, ORPHANED_AFTER)
    assert await rows(bot, slack_requests) == 0
