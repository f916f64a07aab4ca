"""`/triage`: the briefing, the clicks and the plan."""

import asyncio
import threading
from datetime import date

import pytest

from agents.triage.specialists import Recommendations
from housecheck.maintenance.items import Status
from housecheck.maintenance.vocabulary import Category
from tests.support.bot import HOSTILE, files, idle, plans, questions, refused, settled, triage
from tests.support.providers import GROQ
from tests.support.registry import BEN, add, approve, small_registry
from tests.support.triage_answers import ACTION, answer_triage, recommendation


@pytest.fixture
async def briefing(slack, bot, ana):
    await small_registry(bot.services)
    return await triage(slack, bot, ana)


def cards(slack, briefing):
    return [message for message in slack.thread(briefing) if "[Approve]" in message]


async def test_a_review_runs_from_the_briefing_to_the_plan(slack, bot, briefing, ana, ben):
    assert slack.general.messages == [briefing]
    assert all(words in briefing for words in ("3 to decide", "EL-3", "AP-5", "all trades"))
    first, second, third = cards(slack, briefing)

    await ana.click("Approve", on=first, typed={"Note": "Call Sam"})
    await ana.sees("Approved by ana\nNote: Call Sam", on=first)
    await ben.click("Defer", on=second)
    await ana.sees("Deferred until 2027-01-18 by ben", on=second)
    await ana.sees("1 approved · 1 deferred · 1 to decide", on=briefing)
    await ben.click("Just note", on=third, typed={"Note": "Ask the landlord"})
    await settled(slack, bot)

    thread = slack.thread(briefing)
    [plan], [pdf] = plans(thread), files(thread)
    assert "Ask the landlord" in plan
    assert "[Synthesized by rules]" in plan
    assert pdf.content.startswith(b"%PDF")
    assert "[Approve" not in thread
    assert (await bot.services.registry.get("HV-1")).status is Status.SCHEDULED
    assert (await bot.services.registry.get("PL-2")).status is Status.DEFERRED


async def test_a_click_leaves_the_other_cards_alone_so_no_note_is_wiped(slack, bot, briefing, ana):
    first = cards(slack, briefing)[0]
    await ana.click("Approve", on=first)
    await settled(slack, bot)
    assert [call.arguments["ts"] for call in slack.calls_to("chat.update")] == [first.ts, briefing.ts]


async def test_deferring_to_a_date_keeps_the_note_and_corrects_a_past_date(slack, bot, briefing, ana):
    card = cards(slack, briefing)[0]
    await ana.click("Defer until…", on=card, typed={"Note": "After the audit"})
    await ana.submit({"until": "2026-01-01"})
    assert "After the audit" in await ana.sees("a date after today")
    await ana.submit({"until": "2027-03-01"})
    await ana.sees("Deferred until 2027-03-01 by ana\nNote: After the audit", on=card)
    assert (await bot.services.registry.get("HV-1")).deferred_until == date(2027, 3, 1)


async def test_an_emergency_shows_its_steps_and_needs_a_reason_to_be_deferred(slack, bot, ana):
    item = await add(bot.services, "Strong smell of gas by the boiler", by=BEN)
    await settled(slack, bot)
    briefing = await triage(slack, bot, ana)
    [card] = cards(slack, briefing)
    assert item.hazard.steps[0] in briefing
    assert item.hazard.steps[0] in card
    await ana.click("Defer", on=card)
    await ana.sees("Give a reason")
    await ana.click("Defer", on=card, typed={"Note": "Gas is shut off"})
    await ana.sees("Deferred until 2027-01-05", on=card)


async def test_of_six_clicks_on_three_bots_one_wins_and_five_are_told_who(slack, start_bot):
    async with start_bot() as one, start_bot() as two, start_bot() as three:
        people = [slack.person(f"person{n}") for n in range(6)]
        await add(one.services, "Boiler losing pressure", "HU/HI", category="hvac", by=BEN)
        await people[0].command("/triage")
        buttons = [await person.find(("Approve", "Defer")[n % 2]) for n, person in enumerate(people)]
        await asyncio.gather(*(person.click(button) for person, button in zip(people, buttons, strict=True)))
        for bot in (one, two, three):
            await settled(slack, bot)
        [item] = (await one.services.triage.get("latest")).items
    for person in people:
        won = person.id == item.decided_by.slack_id
        assert (f"already {item.decision} by {item.decided_by}" in person.ephemerals) != won
    [briefing] = slack.general.messages
    assert len(plans(slack.thread(briefing))) == len(files(slack.thread(briefing))) == 1
    assert slack.refusals == []


async def test_clicks_on_a_superseded_finished_or_unknown_run_explain_themselves(slack, bot, briefing, ana):
    stale = await ana.find("Approve", near="HV-1")
    newer = await triage(slack, bot, ana)
    assert "superseded by run" in briefing
    assert "[Approve" not in slack.thread(briefing)
    await ana.click(stale)
    await ana.sees("was superseded by run")

    late = await ana.find("Approve", on=cards(slack, newer)[0])
    await ana.click("Finish review")
    await settled(slack, bot)
    assert "Left undecided" in slack.thread(newer)
    assert "ana via Slack finished the review" in plans(slack.thread(newer))[0]
    await ana.click(late)
    await ana.sees("is already finished")

    late.element = late.element | {"value": "nosuchrun|HV-1|playbook"}
    await ana.click(late)
    await ana.sees('There is no run "nosuchrun"')
    assert (await bot.services.registry.get("HV-1")).status is Status.OPEN


async def test_a_long_list_is_paged_and_approve_the_rest_ends_it(slack, bot, ana):
    await questions(bot.services, 35)
    briefing = await triage(slack, bot, ana)
    assert len(cards(slack, briefing)) == 10

    more = await ana.find("Show more")
    await asyncio.gather(ana.click(more), ana.click(more))
    await settled(slack, bot)
    assert len(cards(slack, briefing)) == 20
    assert [m for m in slack.thread(briefing) if "[Finish review]" in m] == slack.thread(briefing)[-1:]

    await bot.services.triage.record("latest", [approve(f"GN-{n}") for n in range(1, 23)], BEN)
    await ana.sees("Job number 32")
    await settled(slack, bot)
    assert len(cards(slack, briefing)) == 10, "the next page comes unasked, without what is decided already"

    rest = await ana.find("Approve the rest")
    assert "confirm" in rest.element
    await ana.click(rest)
    await settled(slack, bot)
    assert "35 approved" in plans(slack.thread(briefing))[0]


async def test_a_decision_made_elsewhere_shows_up_and_so_does_the_plan(slack, bot, briefing, ana, services):
    await services.triage.record("latest", [approve("HV-1")], BEN)
    await ana.sees("Approved by Ben via command line")
    await services.registry.done("PL-2", BEN)
    await ana.sees("Set to done by Ben")
    await services.triage.settle(await services.triage.record("latest", [], BEN, approve_rest=True))
    await settled(slack, bot)
    assert len(plans(slack.thread(briefing))) == 1


async def test_a_run_started_elsewhere_is_brought_in_once(slack, bot, ana, services):
    await small_registry(services)
    run = await services.triage.start("plumbing", BEN)
    await ana.command("/briefing")
    await ana.click(f"Review {run.run_id} here")
    await settled(slack, bot)
    await ana.command(f"/triage review {run.run_id.upper()}")
    await ana.sees("in that channel already")
    await ana.click("Go there")
    await ana.click("Approve")
    await settled(slack, bot)
    [briefing] = slack.general.messages
    assert "Approved by ana" in plans(slack.thread(briefing))[0]


async def test_the_rules_answer_first_and_a_late_model_overwrites_no_click(slack, start_bot, stand_in, ana):
    may_answer = threading.Event()

    def late(data):
        may_answer.wait(slack.patience)
        return {"items": list(map(recommendation, data["repairs"]))}

    stand_in.use(GROQ)
    answer_triage(stand_in)
    stand_in.respond(Recommendations, late)
    async with start_bot() as bot:
        await small_registry(bot.services)
        await ana.command("/triage")
        stale = await ana.find("Approve", near="PL-2")
        await ana.find("Finish review")
        [briefing] = slack.general.messages
        clicked_before, clicked_stale, untouched = cards(slack, briefing)
        assert "Models are still refining" in briefing
        await ana.click("Approve", on=clicked_before)
        await ana.sees("Approved by ana", on=clicked_before)

        may_answer.set()
        await ana.sees(ACTION, on=untouched)
        await ana.click(stale)
        await settled(slack, bot)
        assert "written by Groq" in untouched
        assert "Models are still refining" not in briefing
        await ana.click("Approve", on=untouched)
        await settled(slack, bot)
    for marked in (untouched, *plans(slack.thread(briefing))):
        assert f"{ACTION} (written by Groq)" in marked
    for card in (clicked_before, clicked_stale):
        assert "Approved by ana" in card
        assert ACTION not in card
        assert "Groq" not in card
    assert slack.refusals == []


async def test_history_lists_runs_and_sends_a_pdf(slack, bot, briefing, ana):
    await ana.click("Approve the rest")
    await settled(slack, bot)
    await ana.command("/triage history")
    await ana.click("PDF")
    await ana.sees("sent you the PDF")
    assert files(ana.dms)[0].content.startswith(b"%PDF")


@pytest.mark.parametrize(
    ("titles", "said"),
    [
        ([], "Nothing is open"),
        (
            ["Door squeaks"],
            "Nothing to triage for plumbing, every priority. The registry has 1 other open item.",
        ),
        (["I can smell gas by the boiler"], "Unresolved emergencies outside this review: HV-1"),
    ],
)
async def test_with_nothing_to_review_no_run_starts_and_it_says_how_to_begin(slack, bot, ana, titles, said):
    for title in titles:
        await add(bot.services, title)
    await ana.command("/triage plumbing")
    assert "/triage add" in await ana.sees(said)
    assert not await bot.services.triage.history.recent()
    await ana.click("Report a repair")
    await ana.sees("What is wrong?")


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("command", ["/triage", "/triage schedule daily 8:00"])
async def test_a_channel_that_the_bot_has_not_joined_starts_nothing(slack, bot, ana, private, command):
    await ana.command(command, slack.channel("attic", [ana], private=private, joined=False))
    await ana.sees("/invite @Housecheck")
    assert await bot.services.triage.history.recent() == []
    assert refused(slack) == ["channel_not_found"] * private


async def test_only_clear_phrases_start_a_run(slack, bot, ana):
    slips = {"lsit": "list", "hlep": "help", "ad tap broken": "add", "shedule daily 8": "schedule"}
    for typed, meant in slips.items():
        await ana.command(f"/triage {typed}")
        assert f"/triage {meant}" in str(await ana.sees(f"“{typed}”")).partition("\n")[0]
    for typed in (
        "status",
        "give PL-7 to Sam",
        "?",
        "kitchen tap dripping",
        "the toilet upstairs is blocked",
    ):
        await ana.command(f"/triage {typed}")
        await ana.sees(f"did not understand “{typed}”")
    await ana.command("/triage defer PL-7")
    await ana.sees('There is no item "PL-7"')
    assert await bot.services.triage.history.recent() == []

    for category in Category:
        await add(bot.services, "Needs a look", "HU/HI", category=category)
    await add(bot.services, "Door squeaks", "LU/LI")
    phrases = ("lift", "fire", "urgent fire", "all", "not urgent", "plumbng", "weekly review")
    for phrase in phrases:
        await ana.command(f"/triage {phrase}")
    await idle(slack, bot)
    assert {run.phrase for run in await bot.services.triage.history.recent()} == set(phrases)


@pytest.mark.parametrize("typed", ["gas leak", "smell of gas in the hall"])
async def test_an_emergency_typed_without_add_gets_its_steps(slack, bot, ana, typed):
    await ana.command(f"/triage {typed}")
    await ana.sees("may be an emergency")
    await ana.click("Report it as a repair")
    await ana.submit()
    await ana.sees("Reported as")
    assert [item.title for item in await bot.services.registry.search()] == [typed]


async def test_nobodys_words_notify_anyone_or_become_markup(slack, bot):
    mallory = slack.person("<!everyone> @channel")
    await add(bot.services, HOSTILE, "HU/HI", location=HOSTILE, by=slack_actor(slack.person("reporter")))
    briefing = await triage(slack, bot, mallory, "all")
    await mallory.command(f"/triage add smell of gas {HOSTILE}")
    await mallory.click("Approve", typed={"Note": HOSTILE})
    for command in ("/triage list", "/briefing", f"/triage {HOSTILE}", f"/triage show {HOSTILE}"):
        await mallory.command(command)
    await mallory.open_home()
    await settled(slack, bot)

    assert (
        "<!channel> @here <@U0BOT> <https://example.invalid|click> *bold*" in plans(slack.thread(briefing))[0]
    )
    assert slack.notifications == []
    sent = [call.arguments for call in slack.calls if "blocks" in call.arguments]
    assert not any("'mrkdwn'" in str(message["blocks"]) or "<" in message["text"] for message in sent)
    for call in slack.calls_to("chat.postMessage"):
        assert not any(call.arguments[flag] for flag in ("unfurl_links", "unfurl_media", "mrkdwn"))


def slack_actor(person):
    return BEN.model_copy(update={"slack_id": person.id})
