"""`/scan team`."""

import pytest

from housecheck.people.profile import Profile
from housecheck.people.team import Sharing
from tests.support.bot import refused

CAKE = "wheat flour, butter, peanuts, sesame seeds, egg"


@pytest.fixture
async def team(slack, bot, ben):
    choices = [
        (ben, "peanuts", Sharing.NAMED),
        (slack.person("cy"), "milk", Sharing.ANONYMOUS),
        (slack.person("di"), "sesame", Sharing.OFF),
    ]
    for person, allergy, sharing in choices:
        await bot.services.profiles.save(person.id, Profile.typed(allergies=allergy))
        await bot.services.team.share(person.id, sharing)


async def test_the_asker_alone_hears_what_matters_and_who_chose_to_be_named(slack, team, ask, ana, ben):
    answer = await ask(ana, f"/scan team {CAKE}")
    assert "Avoid: milk and peanuts" in answer
    assert "(“peanuts”): this matters to ben" in answer
    assert "(“butter”): this matters to someone here" in answer
    assert str(answer).count("this matters") == 2
    assert "[Share]" not in answer
    assert slack.general.messages == ben.ephemerals == slack.notifications == []


async def test_only_the_channels_members_count_however_many_pages_they_fill(slack, team, ask, ana, ben):
    crowd = [slack.person(f"p{number}") for number in range(250)]
    answer = await ask(ana, f"/scan team {CAKE}", slack.channel("big", [ana, *crowd, ben]))
    assert "Avoid: peanuts\n" in answer
    assert "Not covered: 251 of 252 members" in answer


async def test_a_report_offers_the_check_for_its_channel(team, ask, press, ana):
    await ask(ana, f"/scan {CAKE}")
    await press(ana, "Team check")
    assert "Avoid: milk and peanuts" in ana.ephemerals[-1]


async def test_where_members_cannot_be_seen_it_says_what_to_do(slack, team, ask, ana, ben):
    public = slack.channel("open", [ana, ben], joined=False)
    assert "Avoid: peanuts" in await ask(ana, f"/scan team {CAKE}", public)
    assert "in that channel" in await ask(ana, f"/scan team {CAKE}", slack.workspace.direct_channel(ana.id))
    assert "Give a label" in await ask(ana, "/scan team")
    private = slack.channel("closed", [ana, ben], private=True, joined=False)
    assert "/invite @Housecheck" in await ask(ana, f"/scan team {CAKE}", private)
    assert refused(slack) == ["channel_not_found"]


async def test_the_asker_is_counted_without_opting_in(bot, team, ask, ana, ben):
    await ask(ana, "/scan profile I am vegan and allergic to kiwi")
    assert await bot.services.profiles.get(ana.id) == Profile(allergies=["kiwi"], diet="vegan")
    assert "Kiwi: this matters to you" in await ask(ana, "/scan team kiwi, sugar")
    assert "this matters" not in await ask(ben, "/scan team kiwi, sugar")
