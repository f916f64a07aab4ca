"""Emergencies are announced at once, and reporters hear the outcome."""

import asyncio

import pytest

from bots.plumbing.requests import Claim
from housecheck.errors import StorageError
from tests.support.bot import refused, settled, triage
from tests.support.registry import ADA, BEN, add

GAS = "Strong smell of gas by the boiler"


async def test_safety_steps_and_the_alert_do_not_wait_for_the_rest_of_intake(slack, bot, ana, monkeypatch):
    release = asyncio.Event()
    similar = bot.services.similar.to

    async def slowly(item):
        await release.wait()
        return await similar(item)

    monkeypatch.setattr(bot.services.similar, "to", slowly)
    await ana.command(f"/triage add {GAS}")
    await slack.until(lambda: ana.ephemerals and slack.general.messages)
    [item] = await bot.services.registry.search()
    for step in item.hazard.steps:
        assert step in ana.ephemerals
        assert step in slack.general.messages
    release.set()


@pytest.mark.parametrize("by_form", [False, True])
async def test_safety_steps_come_even_if_the_report_cannot_be_stored(bot, ana, monkeypatch, by_form):
    async def full(_claim):
        raise StorageError("The disk is full.")

    if by_form:
        await ana.command("/triage add")
        await ana.sees("What is wrong?")
    monkeypatch.setattr(Claim, "is_new", full)
    await (ana.submit({"title": GAS}) if by_form else ana.command(f"/triage add {GAS}"))
    assert "may be an emergency" in await ana.sees("The disk is full.")


@pytest.mark.parametrize("expected", ["configured", "scheduled", "triaged", "reported"])
async def test_an_alert_goes_to_the_maintenance_channel(slack, start_bot, ana, monkeypatch, expected):
    order = ["configured", "scheduled", "triaged", "reported"]
    channels = {name: slack.channel(name, [ana]) for name in order}
    available = order[order.index(expected) :]
    if "configured" in available:
        monkeypatch.setenv("HOUSECHECK_ALERT_CHANNEL", channels["configured"].id)
    async with start_bot() as bot:
        if "scheduled" in available:
            await ana.command("/triage schedule daily 23:00", channels["scheduled"])
        if "triaged" in available:
            await add(bot.services, "Door squeaks")
            await triage(slack, bot, ana, channel=channels["triaged"])
        await settled(slack, bot)
        await ana.command(f"/triage add {GAS}", channels["reported"])
        await settled(slack, bot)
    assert [name for name, channel in channels.items() if GAS in channel.messages] == [expected]
    assert "Nobody was alerted" not in ana.dms
    assert slack.refusals == []


async def test_a_closed_channel_passes_the_alert_on(slack, bot, ana):
    attic = slack.channel("attic", [ana])
    await ana.command("/triage schedule daily 23:00", attic)
    await ana.sees("Every day")
    attic.archived = True
    await ana.command(f"/triage add {GAS}")
    await settled(slack, bot)
    assert GAS in slack.general.messages
    assert refused(slack) == ["is_archived"]


@pytest.mark.parametrize("error", ["org_login_required", "accesslimited", "message_limit_exceeded"])
async def test_an_alert_outlasts_trouble_with_the_whole_workspace(slack, bot, ana, error):
    slack.faults.refuse("chat.postMessage", error)
    await ana.command(f"/triage add {GAS}")
    await settled(slack, bot)
    assert GAS in slack.general.messages


@pytest.mark.parametrize("direct", [True, False])
async def test_with_nowhere_to_post_the_reporter_is_told(slack, bot, ana, direct):
    where = slack.workspace.direct_channel(ana.id) if direct else slack.channel("attic", [ana], joined=False)
    await ana.command(f"/triage add {GAS}", where)
    await ana.sees("Nobody was alerted")
    assert refused(slack) == ["not_in_channel"] * (not direct)


async def test_what_piled_up_gives_one_alert_from_two_bots_and_none_for_a_closed_item(
    slack, start_bot, services, monkeypatch
):
    monkeypatch.setenv("HOUSECHECK_ALERT_CHANNEL", slack.general.id)
    closed = await add(services, "Sparks from the hall socket")
    await services.registry.done(closed.id, ADA)
    rows = "".join(f"Smell of gas in flat {n}\n" for n in range(300))
    await services.transfer.import_file("flats.csv", f"title\n{rows}".encode(), BEN)
    async with start_bot() as bot, start_bot():
        await settled(slack, bot)
    [alert] = slack.general.messages
    assert "300 emergencies" in alert
    assert "Sparks" not in alert
    assert slack.refusals == []


async def test_an_alert_for_an_item_closed_meanwhile_is_dropped(slack, start_bot, services, monkeypatch):
    monkeypatch.setenv("HOUSECHECK_ALERT_CHANNEL", slack.general.id)
    await services.registry.done((await add(services, GAS)).id, ADA)
    async with start_bot() as bot:
        await settled(slack, bot)
    assert not slack.general.messages


async def test_a_reporter_gets_one_message_for_many_outcomes(slack, bot, ana, ben):
    reporter = ADA.model_copy(update={"slack_id": ben.id})
    for number in range(20):
        await add(bot.services, f"Broken window {number}", "HU/HI", by=reporter)
    await triage(slack, bot, ana)
    await ana.click("Approve the rest")
    await settled(slack, bot)
    [news] = ben.dms
    assert "was approved by ana" in news
    assert "And 5 more" in news
