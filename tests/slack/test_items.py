"""An item's life, from the report to its closing."""

from datetime import date

import pytest

from housecheck.maintenance.items import Details, Status
from housecheck.maintenance.recurrence import parse_recurrence
from tests.support.bot import idle, questions, settled
from tests.support.registry import BEN, add, small_registry


@pytest.fixture
async def tap(bot, ana):
    """PL-1, with its card in front of Ana."""
    await add(bot.services, "Kitchen tap dripping", "LU/LI", category="plumbing", by=BEN)
    await ana.command("/triage show pl1")
    return await ana.sees("PL-1 Kitchen tap dripping")


async def stored(bot, item_id="PL-1"):
    return await bot.services.registry.get(item_id)


async def test_a_report_is_shown_privately_and_can_be_merged_into_its_duplicate(slack, bot, ana, ben):
    await add(bot.services, "Kitchen tap dripping", by=BEN)
    await bot.services.registry.done("PL-1", BEN, cost=40)
    await add(bot.services, "Kitchen tap is dripping", by=BEN)
    await ana.command("/triage add kitchen tap dripping again")
    await idle(slack, bot)
    card = ana.ephemerals[-1]
    assert all(
        words in card for words in ("Reported as PL-3", "Plumbing", "duplicate", "cost 40.00", "[Edit]")
    )
    assert not slack.general.messages
    await ana.click("Merge into PL-2")
    await ana.sees("PL-3 is now merged into PL-2", on=card)
    assert (await stored(bot, "PL-2")).followers == [ana.id]


async def test_the_form_takes_a_report_and_returns_filled_in_after_a_mistake(bot, ana):
    await ana.command("/triage add")
    await ana.submit({"title": "Replace furnace filter", "due": "2027-02-01", "recurrence": "now and then"})
    form = await ana.sees("as a repeat")
    assert "Replace furnace filter" in form
    assert "2027-02-01" in form
    await ana.submit({"recurrence": "quarterly"})
    await ana.sees("Repeats every 3 months", on=form)
    [item] = await bot.services.registry.search()
    assert (item.due, item.reporter) == (date(2027, 2, 1), "ana")


async def test_a_shortcut_turns_a_message_into_an_item(bot, ana, ben):
    message = ben.say("")
    message.text = "<!here> lock &amp; key stuck, see <https://example.invalid/a|the photo>"
    await ana.shortcut("report_message", message)
    await ana.submit()
    await ana.sees("Reported as")
    assert (await bot.services.registry.search())[0].title == "@here lock & key stuck, see the photo"


async def test_an_edit_changes_only_what_was_touched_and_tells_the_new_owner(slack, bot, tap, ana, ben):
    await ana.click("Edit")
    await ana.sees("Edit PL-1")
    await bot.services.registry.edit("PL-1", Details(location="basement"), BEN)
    changes = {"Owner": ben, "Due": "2027-01-20", "Repeats": "monthly", "Priority": "Important, not urgent"}
    await ana.submit(changes)
    await ana.sees("Saved PL-1")
    item = await stored(bot)
    assert (item.location, item.assignee, item.quadrant) == ("basement", "ben", "LU/HI")
    assert (item.due, str(item.recurrence)) == (date(2027, 1, 20), "every month")
    await ben.sees("was assigned to you by ana")
    await ben.click("View")
    await ben.sees("History")


async def test_an_untouched_form_changes_nothing_even_with_a_description_too_long_for_it(slack, bot, ana):
    before = await add(
        bot.services,
        "Boiler",
        description="word " * 3_000,
        recurrence=parse_recurrence("weekdays"),
        assignee="Sam",
    )
    await ana.command(f"/triage {before.id}")
    await ana.click("Edit")
    await ana.submit()
    await ana.sees("Nothing was changed")
    assert await bot.services.registry.search() == [before]


@pytest.mark.parametrize(
    ("step", "typed", "expected"),
    [
        ("Start work", None, {"status": Status.IN_PROGRESS}),
        ("Defer", {"date": "2027-02-02"}, {"deferred_until": date(2027, 2, 2)}),
        ("Skip this time", {}, {"resolution": "skipped", "continued_in": "PL-3"}),
        ("Decline", {"note": "Not ours"}, {"resolution": "declined"}),
        ("Merge into another", {"into": "gn2"}, {"continued_in": "GN-2"}),
        ("Mark done", {"cost": "1.250"}, {"resolution": "fixed", "cost": 1.25}),
        ("Add news", {"note": "Now there is a smell of gas"}, {"emergency": True}),
    ],
)
async def test_each_step_of_an_items_life(slack, bot, ana, step, typed, expected):
    await add(bot.services, "Descale the tap", category="plumbing", recurrence=parse_recurrence("monthly"))
    await add(bot.services, "Sweep the yard", category="general")
    await ana.command("/triage show PL-1")
    card = await ana.sees("Descale")
    await (ana.click(step) if f"[{step}]" in card else ana.click("More…", choose=step))
    if typed is not None:
        await ana.submit(typed)
    await settled(slack, bot)
    item = await stored(bot)
    assert {name: getattr(item, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("typed", "cost", "note"),
    [
        ("PL-1", None, None),
        ("pl 1 85", 85, None),
        ("1, $1,250.50 new tap", 1250.5, "new tap"),
        ("PL-1 cost 12,50 washer", 12.5, "washer"),
        ("PL-1 30€ washer", 30, "washer"),
        ("PL-1 2 washers replaced", None, "2 washers replaced"),
        ("PL-1 fixed", None, "fixed"),
    ],
)
async def test_done_reads_a_cost_and_a_note(bot, tap, ana, typed, cost, note):
    await ana.command(f"/triage done {typed}")
    await ana.sees("PL-1 is now done")
    item = await stored(bot)
    assert (item.cost, item.history[-1].note) == (cost, note)


async def test_a_false_emergency_is_cleared_with_a_reason(bot, ana):
    await ana.command("/triage add I can smell gas by the boiler")
    await ana.sees("Emergency: ")
    await ana.click("More…", choose="Not an emergency")
    await ana.submit({"Reason": "It was the bins"})
    await ana.sees("HV-1 is no longer an emergency")
    item = await stored(bot, "HV-1")
    assert (item.emergency, item.history[-1].note) == (False, "It was the bins")


async def test_a_closed_item_can_be_reopened(bot, tap, ana):
    await ana.command("/triage done PL-1")
    await ana.click("Reopen")
    await ana.submit()
    await ana.sees("PL-1 is now open")


async def test_bad_input_gets_one_line_and_changes_nothing(bot, tap, ana):
    answers = {
        "show": "Name an item, as in",
        "done": "and its cost if you know it",
        "done PL-99": 'There is no item "PL-99"',
        "done PL-1 -5": "The cost",
        "export pdf": "Cannot export",
        "starter boat": "home or office",
        "review nosuchrun": "There is no run",
        "schedule pause": "has no schedule",
        "add " + "x" * 30_000: "the limit is 20,000",
    }
    for typed, line in answers.items():
        await ana.command(f"/triage {typed}")
        assert "\n" not in str(await ana.sees(line))
    assert (await stored(bot)).status is Status.OPEN


async def test_a_list_turns_its_pages_in_place_and_opens_an_item(slack, bot, ana):
    await questions(bot.services, 30)
    await ana.command("/triage list")
    page = await ana.sees("Page 1 of 3")
    await ana.click("Next")
    await ana.sees("Page 2 of 3", on=page)
    await ana.click("View", near="GN-14")
    assert "[Mark done]" in await ana.sees("GN-14 Job number 14")
    assert ana.ephemerals == [page]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", "HV-1 EL-3 PL-2 GN-4"),
        ("Plumbing, HVAC", "HV-1 PL-2"),
        ("urgent", "HV-1 EL-3"),
        ("done", "AP-5"),
        ("in progress", "GN-4"),
        ("all dishwasher", "AP-5"),
        ("mine", ""),
    ],
)
async def test_list_filters(slack, bot, ana, query, found):
    await small_registry(bot.services)
    await bot.services.registry.done("AP-5", BEN)
    await bot.services.registry.start("GN-4", BEN)
    await ana.command(f"/triage list {query}")
    await idle(slack, bot)
    [answer] = ana.ephemerals
    assert [block["accessory"]["value"] for block in answer.blocks if "accessory" in block] == found.split()
