"""Files into and out of the registry."""

from tests.support.bot import files, settled
from tests.support.registry import small_registry


async def titles(bot):
    return sorted(item.title for item in await bot.services.registry.search())


async def test_a_dry_run_adds_nothing_until_it_is_confirmed(slack, bot, ana):
    await ana.command("/triage import")
    await ana.submit(
        {"file": slack.file("jobs.csv", b"Task\nOil the hinges\nFix the fence\n"), "dry_run": "yes"}
    )
    await ana.sees("Would add 2 items")
    assert await titles(bot) == []
    ana.modal.typed.clear()
    await ana.submit()
    await ana.sees("Added 2 items")
    assert await titles(bot) == ["Fix the fence", "Oil the hinges"]


async def test_a_column_and_a_date_order_are_supplied_without_a_second_upload(slack, bot, ana):
    await ana.command("/triage import")
    await ana.submit({"file": slack.file("jobs.csv", b"Snag,Due\nOil the hinges,03/04/2027\n")})
    await ana.sees("No column says what needs doing")
    ana.modal.typed.clear()
    await ana.submit({"columns": "Snag = title"})
    await ana.sees("Nothing was imported")
    await ana.submit({"date_order": "dmy"})
    await ana.sees("Added 1 item")
    assert str((await bot.services.registry.search())[0].due) == "2027-04-03"


async def test_an_export_goes_to_the_asker_alone(slack, bot, ana):
    await small_registry(bot.services)
    await ana.command("/triage export CSV")
    await ana.sees("I sent you")
    assert b"Roof tiles missing" in files(ana.dms)[0].content
    assert not slack.general.messages


async def test_starter_sets_by_command_and_by_form(slack, bot, ana):
    await ana.command("/triage starter office")
    await ana.sees("Added")
    office = len(await titles(bot))
    await ana.command("/triage starter")
    await ana.submit({"place": "A home", "southern": "yes"})
    await settled(slack, bot)
    assert len(await titles(bot)) > office > 0
