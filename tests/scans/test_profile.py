import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecheck.errors import InputError
from housecheck.knowledge import core
from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.families import families
from housecheck.knowledge.table import items, rows
from housecheck.labels import allergens_named
from housecheck.people.profile import Diet, Profile
from housecheck.scans.relatives import kinships
from housecheck.scans.umbrellas import umbrellas
from housecheck.scans.watchlist import watchlist_for
from housecheck.settings import Settings


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ("milk, Egg;soy\npeanut | MILK", ("milk", "Egg", "soy", "peanut")),
        (["milk,egg", " kiwi "], ("milk", "egg", "kiwi")),
        ("1,2-hexanediol, E120,E330,621", ("1,2-hexanediol", "E120", "E330", "621")),
        ('["milk", "egg"]', ("milk", "egg")),
        ("none", ()),
    ],
)
def test_entries_are_split_into_terms(typed, terms):
    assert Profile.typed(allergies=typed).allergies == terms


def test_a_diet_listed_among_the_allergies_is_the_diet():
    assert Profile.typed(allergies="Vegan, soy") == Profile(allergies=("soy",), diet=Diet.VEGAN)


@pytest.mark.parametrize(
    ("sentence", "meant"),
    [
        ("I am vegan", {"diet": "vegan"}),
        ("I’m a vegetarian.", {"diet": "vegetarian"}),
        ("soy vegano", {"diet": "vegan"}),
        ("I'm vegan and allergic to nuts", {"diet": "vegan", "allergies": ["nuts"]}),
        ("vegan with a nut allergy", {"diet": "vegan", "allergies": ["nut"]}),
        ("Allergy: peanut. Diet: vegan", {"diet": "vegan", "allergies": ["peanut"]}),
        ("no pork", {"allergies": ["pork"]}),
        ("pescatarian", {"allergies": ["meat"]}),
        ("I am lactose intolerant and I can't eat eggs", {"allergies": ["lactose", "eggs"]}),
        ("My son is severely allergic to peanuts, kiwi, and soy", {"allergies": ["peanuts", "kiwi", "soy"]}),
        ("I have dry skin and a fragrance allergy", {"skin": "dry", "allergies": ["fragrance"]}),
        ("Je suis allergique aux arachides", {"allergies": ["arachides"]}),
        ("Ich bin allergisch gegen Nüsse", {"allergies": ["Nüsse"]}),
        ("sono allergica al latte", {"allergies": ["latte"]}),
        ("I have no allergies", {}),
    ],
)
def test_a_sentence_is_understood(sentence, meant):
    assert Profile.typed(allergies=sentence) == Profile(**meant)


@pytest.mark.parametrize(
    "term",
    [
        "I am not vegan",
        "nuts but not almonds",
        "vegan cheese",
        "Red No. 40",
        "St. John's wort",
        "E 171",
    ],
)
def test_a_name_or_a_sentence_with_an_exception_stays_as_typed(term):
    profile = Profile.typed(allergies=term)
    assert (profile.allergies, profile.diet) == ((term,), None)


SENTENCE_WORDS = "I am a vegan and no nuts allergic to allergy free dry skin with not milk . / :"


@given(st.lists(st.sampled_from(SENTENCE_WORDS.split()), max_size=10).map(" ".join))
def test_a_sentence_loses_no_name_and_saving_changes_nothing(sentence):
    profile = Profile.typed(allergies=sentence)
    assert Profile.model_validate(profile.model_dump()) == profile
    assert all(name in " ".join(profile.allergies) for name in ("nuts", "milk") if name in sentence)


def test_choices_take_any_case_and_blanks_are_skipped():
    assert Profile.typed(market=" EU", skin="Dry", diet="", expertise=None) == Profile(
        market="eu", skin="dry"
    )


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"market": "mars"}, "“mars” for market.*'us' or 'eu'"),
        ({"allergies": "x" * 201}, "limit is 200"),
        ({"allergies": [f"thing {n}x" for n in range(101)]}, "more than 100"),
        ({"allergies": [7]}, "for allergies"),
    ],
)
def test_a_bad_answer_gets_one_line(answers, message):
    with pytest.raises(InputError, match=message):
        Profile.typed(**answers)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Milk/Dairy", {"milk"}),
        ("shellfish", {"crustaceans", "molluscs"}),
        ("milk and kiwi", {"milk", "kiwi"}),
        ("kiwi allergy, no pork, gluten-free", {"kiwi", "pork", "gluten"}),
        ("allergic to nuts and milk", {"tree nuts", "peanuts", "milk"}),
        ("MI, mci", {"methylisothiazolinone", "methylchloroisothiazolinone"}),
        ("mono- and diglycerides", {"mono- and diglycerides"}),
    ],
)
async def test_everyday_wording_is_understood(services, typed, names):
    watchlist = services.scanner.understand(Profile.typed(allergies=typed))
    assert (set(watchlist.names), watchlist.notices) == (names, ())


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("peanutt", "peanuts, salt"),
        ("penut", "groundnut oil, salt"),
        ("diary", "whey, salt"),
        ("shelfish", "prawns, salt"),
        ("sesmae", "tahini, salt"),
        ("strawbery", "fraises, sucre"),
        ("milk eggs kiwi", "kiwi, sugar"),
        ("my son reacts badly to peanuts", "peanuts, salt"),
        ("zorblax", "rice, zorblax"),
    ],
)
async def test_a_misspelt_or_run_together_entry_still_protects(scan, typed, label):
    assert (await scan(label, typed)).verdict == "avoid"


async def test_a_term_that_is_not_understood_is_said_so_and_clears_nothing(scan):
    result = await scan("rice, salt", "zorblax")
    assert result.verdict == "cannot_tell"
    assert "“zorblax” in your profile" in result.reasons[0].text


@given(st.text(st.sampled_from("milkegsoynut ,;/&()-.é1🥜\n"), max_size=30))
def test_no_term_is_dropped_in_silence(typed):
    knowledge = Knowledge(Settings())
    for term in Profile.typed(allergies=typed).allergies:
        watchlist = watchlist_for(Profile(allergies=(term,)), knowledge)
        understood = all(watch.allergen or watch.record or watch.family for watch in watchlist.watches)
        assert watchlist.watches
        assert understood or watchlist.notices


def test_the_matching_tables_name_only_what_the_core_holds():
    records = list(core.ingredient_rows())
    names, purposes = {row.name for row in records}, {row.purpose for row in records}
    assert {
        name for row in rows("derivatives.csv") for name in (row["record"], *items(row["records"]))
    } <= names
    assert {row["record"] for row in rows("abbreviations.csv")} <= names
    related = {name for each in kinships() for name in (*each.avoided, *each.records)}
    assert all(allergens_named(name) for name in related - names - purposes - set(families()))
    for umbrella in umbrellas():
        assert set(umbrella.records) <= names | {"Compound ingredient"} & purposes
        assert set(umbrella.purposes) <= purposes
        assert set(umbrella.families) <= families().keys()


async def test_a_profile_is_saved_replaced_and_forgotten(services):
    profiles, profile = services.profiles, Profile.typed(allergies="kiwi", skin="dry")
    assert await profiles.get("U1") is None
    await profiles.save("U1", Profile.typed(allergies="milk"))
    await profiles.save("U1", profile)
    await profiles.save("U2", Profile())
    assert await profiles.get("U1") == profile
    assert await services.team.forget("U1")
    assert [await profiles.get("U1"), await profiles.get("U2")] == [None, Profile()]
