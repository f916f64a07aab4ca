import pytest

from graphs.services import Services
from housecheck.notices import Notice, owe
from housecheck.people.profile import Profile
from housecheck.people.team import Sharing
from housecheck.products.label import ProductLabel
from housecheck.reports.markdown import to_markdown
from housecheck.reports.team import team_document
from housecheck.settings import Settings

CHANNEL = ["UANA", "UBEN", "UCAT", "UDAN"]


async def join(services, slack_id, sharing, *allergies, **more):
    await services.profiles.save(slack_id, Profile(allergies=allergies, **more))
    await services.team.share(slack_id, sharing)


async def check(services, text, channel=CHANNEL, **more):
    return await services.products.check_for_team(ProductLabel(text=text, **more), channel)


def report(answer):
    return to_markdown(team_document(answer, {"UANA": "Ana"}))


async def test_it_names_what_matters_and_only_those_who_chose_to_be_named(services):
    await join(services, "UANA", Sharing.NAMED, "dairy")
    await join(services, "UBEN", Sharing.ANONYMOUS, "peanuts", "celery", diet="vegetarian")
    await join(services, "UELSEWHERE", Sharing.NAMED, "wheat")
    answer = await check(services, "wheat flour, whey, gelatin. May contain peanuts.")
    assert [(each.subject, each.certain, each.named) for each in answer.clashes] == [
        ("milk", True, ("UANA",)),
        ("vegetarian", True, ()),
        ("peanuts", False, ()),
    ]
    assert (answer.verdict, answer.covered, answer.not_covered) == ("avoid", 2, 2)
    assert "this matters to Ana" in report(answer)
    assert "Not covered: 2 of 4 members" in report(answer)
    for secret in ("UBEN", "celery", "UELSEWHERE"):
        assert secret not in answer.model_dump_json() + report(answer)


@pytest.mark.parametrize("sharing", list(Sharing))
async def test_the_asker_always_counts_in_their_own_check(services, sharing):
    await join(services, "UANA", sharing, "milk")
    await join(services, "UBEN", Sharing.OFF, "wheat")
    label = ProductLabel(text="wheat flour, whey")
    answer = await services.products.check_for_team(label, CHANNEL, asker="UANA")
    assert [(each.subject, each.named) for each in answer.clashes] == [("milk", ("UANA",))]
    assert (answer.verdict, answer.covered, answer.not_covered) == ("avoid", 1, 3)


async def test_a_profile_changes_nothing_unless_its_owner_opted_in(services):
    await join(services, "UANA", Sharing.ANONYMOUS, "egg")
    before = await check(services, "sugar, whey")
    await services.profiles.save("UBEN", Profile(allergies=["milk", "blorp"], diet="vegan"))
    await join(services, "UCAT", Sharing.NAMED, "milk")
    await services.team.share("UCAT", Sharing.OFF)
    await services.team.share("UDAN", Sharing.NAMED)
    assert await services.team.sharing("UBEN") is Sharing.OFF
    assert await check(services, "sugar, whey") == before
    assert "Nothing found for the 1 member covered" in report(before)


async def test_the_answer_does_not_tell_anonymous_members_apart(services):
    await join(services, "UANA", Sharing.ANONYMOUS, "soy", "milk")
    await join(services, "UBEN", Sharing.ANONYMOUS)
    one = await check(services, "whey, soybeans")
    await join(services, "UANA", Sharing.ANONYMOUS, "milk")
    await join(services, "UBEN", Sharing.ANONYMOUS, "milk", "soy")
    assert await check(services, "whey, soybeans") == one


@pytest.mark.parametrize(
    "label",
    [
        {"text": "sugar, blorptex"},
        {"text": "sugar, salt and"},
        {"text": "сахар, молоко"},
        {"text": "sugar, salt", "unconfirmed": True},
        {"text": "sugar, salt", "provenance": {"doubts": ["It was cut off."]}},
    ],
)
async def test_no_all_clear_for_a_label_that_was_not_read_whole(services, label):
    await join(services, "UANA", Sharing.ANONYMOUS, "milk")
    assert (await check(services, **label)).verdict == "cannot_tell"


async def test_no_all_clear_when_nobody_is_covered_but_a_ban_still_counts(services):
    assert "Cannot tell: nobody here is covered" in report(await check(services, "sugar, salt"))
    assert "Avoid: Titanium dioxide (banned)" in report(await check(services, "sugar, salt, E171"))


@pytest.mark.parametrize("text", ["sugar, salt", "sugar, spices, natural flavouring"])
async def test_words_that_were_not_understood_prevent_an_all_clear_and_stay_private(services, text):
    await join(services, "UANA", Sharing.NAMED, "my chemotherapy triggers")
    answer = await check(services, text)
    assert answer.verdict != "nothing_found"
    assert answer.partly_checked
    assert "chemo" not in answer.model_dump_json()


async def test_no_model_is_asked(stand_in, clock):
    stand_in.use()
    async with Services(Settings(), clock) as services:
        await join(services, "UANA", Sharing.NAMED, "milk")
        assert (await check(services, "whey, blorptex")).verdict == "avoid"
    assert not stand_in.requests


async def test_forgetting_leaves_no_trace_of_health_in_the_data_folder(services, home, clock):
    await join(services, "UANA", Sharing.NAMED, "dairy", "persimmon")
    await join(services, "UBEN", Sharing.ANONYMOUS, "milk")
    await services.pantry.add(ProductLabel(text="sugar, whey"), "Fudge")
    await services.pantry.watch()
    assert [each.recipient for each in (await services.outbox.owed()).values()] == ["UANA", "UBEN"]

    assert await services.team.forget("UANA")
    assert not await services.team.forget("UANA")
    assert [each.recipient for each in (await services.outbox.owed()).values()] == ["UBEN"]
    assert (await check(services, "whey")).covered == 1
    if services.database.is_sqlite:
        stored = b"".join(path.read_bytes() for path in home.glob("housecheck.db*"))
        assert b"UBEN" in stored
        assert b"UANA" not in stored
        assert b"persimmon" not in stored


async def test_forgetting_keeps_news_of_a_repair(services, clock):
    news = Notice(recipient="UANA", item_id="PL-1", text="PL-1 is done.", created_at=clock.now())
    async with services.database.write() as connection:
        await owe(connection, [news])
    await services.team.forget("UANA")
    assert list((await services.outbox.owed()).values()) == [news]
