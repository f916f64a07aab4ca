"""`/scan` with a label, its form, and the buttons under a report."""

import threading

import pytest

from agents.scan.prompts import Explanation
from bots.scan.labels import Labels
from housecheck.people.profile import Profile
from tests.support.bot import files, idle, refused
from tests.support.scan_models import explanation

BISCUIT = "wheat flour, sugar, whey, salt"


@pytest.fixture
async def allergic(bot, ana):
    await bot.services.profiles.save(ana.id, Profile.typed(allergies="milk"))


async def test_a_report_is_private_and_for_the_askers_profile(slack, allergic, ask, ana, ben):
    report = await ask(ana, f"/scan {BISCUIT}")
    assert "Avoid: milk" in report
    assert "Set my profile" not in report
    assert slack.general.messages == ben.ephemerals == []


async def test_without_a_profile_it_says_so_and_offers_one(slack, bot, ask, press, ana):
    assert "not checked for you" in await ask(ana, f"/scan {BISCUIT}")
    await ana.click("Set my profile")
    await ana.submit({"Allergens": ["Milk"]})
    await press(ana, "Scan that label again")
    assert "Avoid: milk" in ana.modal


@pytest.mark.parametrize("way", ["command", "form", "direct message"])
async def test_the_rules_answer_first_and_the_model_follows(models, slack, bot, allergic, ana, way):
    seen = threading.Event()
    models.respond(Explanation, lambda data: seen.wait(30) and explanation(data))
    if way == "form":
        await ana.command("/scan")
        await ana.submit({"Ingredients": BISCUIT})
    else:
        await (ana.command(f"/scan {BISCUIT}") if way == "command" else ana.send_dm(BISCUIT))
    first = await ana.sees("fuller answer follows")
    assert "Avoid: milk" in first
    assert "[Share]" not in first
    seen.set()
    await idle(slack, bot)
    reports = [each for each in (ana.modal, *ana.ephemerals, *ana.dms) if each and "Avoid: milk" in each]
    # Slack lets no answer to a command be replaced.
    assert len(reports) == (2 if way == "command" else 1)
    assert all(words in reports[-1] for words in ("Written by", "[Share]"))
    assert "fuller answer" not in reports[-1]


async def test_the_form_takes_exactly_one_source_and_keeps_what_was_typed(allergic, ana):
    await ana.command("/scan")
    await ana.submit({"Ingredients": BISCUIT, "Barcode": "3017620422003", "Product name": "Oat thins"})
    assert BISCUIT in await ana.sees("exactly one")
    await ana.submit({"Barcode": ""})
    assert "Oat thins" in await ana.sees("Avoid: milk")


async def test_the_full_report_lists_every_ingredient(allergic, ask, press, ana):
    assert "Rating" not in await ask(ana, f"/scan {BISCUIT}")
    await press(ana, "Full report")
    assert str(ana.modal).count("Rating: ") == 4
    await press(ana, "Show the report")
    assert "[Share]" in ana.modal


async def test_the_pdf_goes_to_the_asker_alone(slack, allergic, ask, press, ana):
    report = await ask(ana, f"/scan {BISCUIT}")
    await press(ana, "PDF")
    [pdf] = files(ana.dms)
    assert (pdf.name, pdf.content[:4]) == ("scan-2027-01-04.pdf", b"%PDF")
    assert "Avoid: milk" in report
    assert slack.general.messages == []


async def test_what_is_shared_is_the_same_whoever_shares_it(slack, bot, ask, press, ana, ben):
    profile = Profile.typed(allergies="milk, kiwi", diet="vegan", skin="dry", market="eu", expertise="expert")
    await bot.services.profiles.save(ana.id, profile)
    for person in (ana, ben):
        await ask(person, f"/scan {BISCUIT}, titanium dioxide")
        await press(person, "Share")
    anas, bens = slack.general.messages
    assert "Shared by ana" in anas
    assert (anas.text + str(anas)).replace("ana ", "").replace("ana.", "") == (bens.text + str(bens)).replace(
        "ben ", ""
    ).replace("ben.", "")


async def test_a_double_click_shares_once_and_a_failed_share_can_be_repeated(slack, ask, press, ana):
    await ask(ana, f"/scan {BISCUIT}")
    slack.faults.outage("response_url", times=1)
    await press(ana, "Share")
    assert slack.general.messages == []
    await ana.click("Share")
    await press(ana, "Share")
    assert len(slack.general.messages) == 1
    assert "already" in ana.ephemerals[-1]


async def test_checking_a_shared_scan_leaves_it_as_it_was(models, slack, allergic, ask, press, ana, ben):
    await ask(ben, f"/scan {BISCUIT}")
    await press(ben, "Share")
    [shared] = slack.general.messages
    before = shared.payload()
    await press(ana, "Check it for me")
    assert "Avoid: milk" in ana.ephemerals
    assert shared.payload() == before


@pytest.mark.parametrize("kind", ["private channel", "direct message"])
async def test_scanning_and_sharing_work_where_the_app_is_not(slack, ask, press, ana, ben, kind):
    place = slack.channel("elsewhere", [ana, ben], private=True, joined=False)
    if kind == "direct message":
        place = slack.workspace.add_channel("directmessage", "im", [ana.id, ben.id])
    await ask(ana, f"/scan {BISCUIT}", place)
    await press(ana, "Share")
    assert "Shared by ana" in place.messages


@pytest.mark.parametrize("way", ["form", "direct message", "command to the app"])
async def test_with_no_channel_at_hand_share_asks_for_one(slack, bot, press, ana, way):
    if way == "form":
        await ana.open_home()
        await ana.click("Scan a label")
        await ana.submit({"Ingredients": BISCUIT})
    elif way == "direct message":
        await ana.send_dm(BISCUIT)
    else:
        await ana.command(f"/scan {BISCUIT}", slack.workspace.direct_channel(ana.id))
    await ana.click("Share")
    await press(ana, "Post it", typed={"scan_channel": slack.general})
    assert "Shared by ana" in slack.general.messages
    await ana.sees("has the scan")


async def test_sharing_needs_a_channel_that_both_are_in(slack, bot, press, ana, ben):
    await ana.send_dm(BISCUIT)
    await ana.click("Share")
    choices = {
        "No channel was chosen": "",
        "/invite @Housecheck": slack.channel("unjoined", [ana], joined=False),
        "Join that channel": slack.channel("theirs", [ben]),
    }
    for line, channel in choices.items():
        await press(ana, "Post it", typed={"scan_channel": channel})
        assert line in ana.ephemerals[-1]
    assert "Shared by" not in "".join(str(each.messages) for each in slack.workspace.channels.values())


async def test_buttons_work_on_another_replica_and_long_after_the_response_url(slack, start_bot, ana):
    async with start_bot():
        await ana.command(f"/scan {BISCUIT}")
        await ana.sees("[PDF]")
    slack.advance(3_600)
    async with start_bot() as bot:
        for _ in range(6):
            await ana.click("PDF")
        await idle(slack, bot)
    assert len(files(ana.dms)) == 6
    assert slack.refusals == []


async def test_a_label_is_dropped_after_a_week(bot, clock, ask, press, ana):
    await ask(ana, f"/scan {BISCUIT}")
    for days, answer in ((6, "The PDF is in"), (2, "Scan it again")):
        clock.advance(days=days)
        await Labels(bot.services).prune()
        await press(ana, "PDF")
        assert answer in ana.ephemerals[-1]


async def test_a_closed_form_still_gets_its_report(models, slack, bot, allergic, ana):
    closed = threading.Event()
    models.respond(Explanation, lambda data: closed.wait(30) and explanation(data))
    await ana.command("/scan")
    await ana.submit({"Ingredients": BISCUIT})
    await ana.sees("fuller answer")
    await ana.close_modal()
    closed.set()
    await idle(slack, bot)
    assert "Avoid: milk" in ana.dms
    assert refused(slack) == ["not_found"]
