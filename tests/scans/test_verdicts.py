from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphs.services import Services
from housecheck.errors import InputError
from housecheck.knowledge.base import Knowledge
from housecheck.scans.request import ScanRequest
from housecheck.scans.result import Ingredient
from housecheck.scans.verdict import risk_of
from housecheck.settings import Settings


def in_profile(result):
    return {found.allergen: found.level for found in result.allergens if found.in_profile}


@pytest.mark.parametrize(
    ("allergies", "label", "verdict"),
    [
        ("milk", "sugar, whey", "avoid"),
        ("nuts", "sugar, marzipan", "avoid"),
        ("milk", "rice, salt. May contain milk.", "caution"),
        ("milk", "rice, zorblax. May contain milk.", "caution"),
        ("milk", "rice, zorblax", "cannot_tell"),
        ("milk", "hello, how are you", "cannot_tell"),
        ("milk", "rice, salt, eggs", "nothing_found"),
        ("milk", "coconut milk, cocoa butter", "nothing_found"),
        ("milk", "rice, sugar,", "cannot_tell"),
        # One nut, or one cereal
        ("cashew", "cashews, salt", "avoid"),
        ("cashew", "nuts, salt", "avoid"),
        ("cashew", "almonds, salt", "caution"),
        ("cashew", "almonds, salt. May contain cashews.", "caution"),
        ("barley", "wheat flour, salt", "nothing_found"),
        ("oats", "gluten-free oats, salt", "avoid"),
        ("wheat", "rice, salt. Contains gluten.", "caution"),
        ("peanut", "rice, salt. May contain nuts.", "caution"),
        ("peanut", "rice, almonds", "nothing_found"),
        ("peanut butter", "rice, peanuts", "caution"),
        # Synonyms, families and derivatives
        ("MSG", "rice, E621", "avoid"),
        ("E621", "riz, glutamate monosodique", "avoid"),
        ("ginger", "riz, gingembre", "avoid"),
        ("gingembre", "rice, ginger", "avoid"),
        ("ginger", "Aqua, Zingiber Officinale Root Oil", "avoid"),
        ("quinoa", "Aqua, Chenopodium Quinoa Seed Extract", "avoid"),
        ("parsley", "Aqua, Carum Petroselinum Extract", "avoid"),
        ("beans", "rice, horse gram", "avoid"),
        ("seaweed", "Aqua, Laminaria Digitata Extract", "avoid"),
        ("strawberry", "riz, arôme naturel de fraise", "avoid"),
        ("strawberry", "riz, sel. Peut contenir des fraises.", "caution"),
        ("grape", "rice, red wine", "avoid"),
        ("grape", "rice, rice wine", "nothing_found"),
        ("apple", "pommes de terre, sel", "nothing_found"),
        ("pea", "peanuts, salt", "nothing_found"),
        ("parabens", "Aqua, Methylparaben", "avoid"),
        ("parabens", "Aqua, Glycerin. Paraben free.", "nothing_found"),
        ("sodium nitrite", "rice, sodium nitrate", "nothing_found"),
        # Names that stand for unlisted things
        ("limonene", "Aqua, Parfum (Fragrance)", "caution"),
        ("milk", "Aqua, Parfum", "nothing_found"),
        ("garlic", "rice, spices", "caution"),
        ("garlic", "rice, spices (pepper, cumin)", "nothing_found"),
        ("garlic", "rice, pesto", "caution"),
        ("pork", "sugar, gelatine", "caution"),
        # Compounds
        ("milk", "rice, zorblax (water, salt)", "nothing_found"),
        ("milk", "rice, zorblax (salt)", "cannot_tell"),
        ("milk", "rice, zorblax (water, quuxite (salt, frobnium))", "cannot_tell"),
    ],
)
async def test_verdict(scan, allergies, label, verdict):
    result = await scan(label, allergies)
    assert (result.verdict, result.review.result) == (verdict, "approved")


async def test_the_last_word_of_a_very_long_label_counts(scan):
    assert (await scan("rice, " * 500 + "whey", "milk")).verdict == "avoid"


async def test_the_fixed_fields(scan):
    result = (await scan("Chocolate (sugar, whey), eggs, zorblax", "Dairy")).model_dump(mode="json")
    assert result["id"]
    assert (result["verdict"], result["risk"]) == ("avoid", "unknown")
    assert [(a["allergen"], a["level"], a["evidence"], a["in_profile"]) for a in result["allergens"]] == [
        ("milk", "contains", "whey", True),
        ("egg", "contains", "eggs", False),
    ]
    assert [(row["text"], row["known"]) for row in result["ingredients"]] == [
        *((text, True) for text in ("Chocolate", "sugar", "whey", "eggs")),
        ("zorblax", False),
    ]
    assert result["review"] == {"result": "approved", "failed_gates": [], "retries": 0}


async def test_other_terms_are_reported_under_their_lower_case_name(scan):
    result = await scan("Cashews, E621, salt", "Cashew, MSG")
    assert in_profile(result) == {"cashew": "contains", "tree_nut": "contains", "msg": "contains"}


async def test_a_slip_near_an_allergen_is_to_be_checked(scan):
    result = await scan("rice, salt. Contains: sesmae.", "sesame")
    assert result.verdict in ("caution", "avoid")
    assert any("“sesmae”" in reason.text for reason in result.reasons)


@pytest.mark.parametrize(
    ("label", "verdict"), [("rice, sausage", "caution"), ("rice, sausage (pork, salt)", "nothing_found")]
)
async def test_a_dish_without_its_recipe_could_hide_any_allergen(scan, label, verdict):
    assert (await scan(label, "milk", market="eu")).verdict == verdict


async def test_mustard_can_hide_in_spices_only_outside_the_eu(scan):
    verdicts = [
        (await scan("rice, spices", "mustard", market=market)).verdict for market in ("us", "eu", None)
    ]
    assert verdicts == ["caution", "nothing_found", "caution"]


async def test_unconfirmed_text_raises_an_alarm_but_clears_nothing(scan):
    assert (await scan("rice, whey", "milk", unconfirmed=True)).verdict == "avoid"
    result = await scan("rice, salt", "milk", unconfirmed=True)
    assert (result.verdict, result.risk) == ("cannot_tell", "unknown")


@pytest.mark.parametrize(
    ("label", "options", "kind", "verdict"),
    [
        ("sugar, titanium dioxide", {"market": "eu"}, "food", "avoid"),
        ("sugar, titanium dioxide", {"market": "us"}, "food", "nothing_found"),
        ("sugar, titanium dioxide", {}, "food", "avoid"),
        ("Aqua, Titanium Dioxide", {"market": "eu"}, "cosmetic", "nothing_found"),
        ("water, titanium dioxide", {"market": "eu"}, "both", "caution"),
        ("water, titanium dioxide", {"market": "eu", "kind": "food"}, "food", "avoid"),
        ("Aqua, Petrolatum", {"market": "eu"}, "cosmetic", "nothing_found"),
        ("Aqua, Butylphenyl Methylpropional", {"market": "eu"}, "cosmetic", "avoid"),
    ],
)
async def test_bans_follow_the_market_and_the_kind_of_product(scan, label, options, kind, verdict):
    result = await scan(label, **options)
    assert (result.kind, result.verdict) == (kind, verdict)
    assert (result.risk == "high") == (verdict == "avoid")


async def test_a_ban_in_the_other_market_is_still_shown(scan):
    result = await scan("sugar, titanium dioxide", market="us")
    assert any("Banned in EU food" in reason.text and reason.citation for reason in result.reasons)


async def test_a_coming_ban_is_a_caution_until_its_day(scan, clock):
    assert (await scan("sugar, erythrosine", market="us")).verdict == "caution"
    clock.set("2027-01-15T09:00-05:00")
    assert (await scan("sugar, erythrosine", market="us")).verdict == "avoid"


async def test_the_sites_market_serves_a_profile_without_one(monkeypatch):
    monkeypatch.setenv("HOUSECHECK_MARKET", "US")
    async with Services(Settings()) as services:
        result = await services.scanner.scan(ScanRequest(text="sugar, titanium dioxide"))
    assert (result.market, result.verdict) == ("us", "nothing_found")


@pytest.mark.parametrize(
    ("label", "vegan", "vegetarian"),
    [
        ("rice, salt", "nothing_found", "nothing_found"),
        ("rice, honey", "avoid", "nothing_found"),
        ("rice, gelatine", "avoid", "avoid"),
        ("rice, E471", "caution", "caution"),
        ("rice, salt. Contains fish.", "avoid", "avoid"),
        ("rice, salt. May contain milk.", "nothing_found", "nothing_found"),
    ],
)
async def test_diets(scan, label, vegan, vegetarian):
    assert [(await scan(label, diet=diet)).verdict for diet in ("vegan", "vegetarian")] == [vegan, vegetarian]


async def test_skin_advice_is_for_that_skin_and_for_cosmetics(scan):
    assert (await scan("Aqua, Parfum", skin="sensitive")).verdict == "caution"
    assert (await scan("Aqua, Parfum", skin="oily")).verdict == "nothing_found"
    assert not (await scan("rice, sugar, lactic acid", skin="sensitive")).reasons


@pytest.mark.parametrize(
    ("label", "found"),
    [("rice, zorblax", {"tree_nut": "likely"}), ("rice, coconut", {}), ("rice, zorblax (rice, salt)", {})],
)
async def test_a_packs_allergens_count_where_the_reader_is_silent(scan, monkeypatch, label, found):
    identify_all = Knowledge.identify_all

    def with_pack(self, texts):
        texts = list(texts)
        *records, rice = identify_all(self, [*texts, "rice"])
        listed = replace(rice, source="A pack", allergens=("tree_nut",))
        return tuple(
            replace(listed, name=text) if text in ("zorblax", "coconut") else record
            for text, record in zip(texts, records, strict=True)
        )

    monkeypatch.setattr(Knowledge, "identify_all", with_pack)
    assert in_profile(await scan(label, "tree nuts")) == found


def rated(rating, recommendation="SAFE", verified=True):
    return Ingredient(
        text="x", name="x", known=True, verified=verified, rating=rating, recommendation=recommendation
    )


UNKNOWN = Ingredient(text="x", name=None, known=False)


@pytest.mark.parametrize(
    ("rows", "risk"),
    [
        ([rated(10), rated(7)], "low"),
        ([rated(10), UNKNOWN], "unknown"),
        ([rated(10), rated(7, verified=False)], "unknown"),
        ([rated(10), rated(6, "CAUTION"), UNKNOWN], "medium"),
        ([rated(10), rated(10), rated(2, "AVOID")], "high"),
        ([rated(3), rated(10, verified=False)], "high"),
        ([], "unknown"),
    ],
)
def test_risk(rows, risk):
    assert risk_of(rows, read_whole=True) == risk


@pytest.mark.parametrize(
    ("label", "message"), [(" \n", "empty"), ("salt, " * 5000, "limit")], ids=["0", "long"]
)
async def test_a_label_that_cannot_be_read_gets_one_line(scan, label, message):
    with pytest.raises(InputError, match=message):
        await scan(label)


PIECES = [
    "rice",
    "whey",
    "nuts",
    "zorblax",
    "Aqua",
    "Parfum",
    "E171",
    "may contain",
    "sans",
    "rnilk",
    *",,,().:",
]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map(" ".join))
async def test_the_rules_always_satisfy_their_own_critic(scan, label):
    result = await scan(label, "milk, cashew, limonene", diet="vegan", skin="sensitive")
    assert result.review.result == "approved"
    assert result.verdict != "nothing_found" or all(row.known for row in result.ingredients)


async def test_a_source_of_a_major_allergen_is_a_high_allergy_risk(scan):
    assert [row.allergy_risk for row in (await scan("whey, salt")).ingredients] == ["high", "none_known"]
