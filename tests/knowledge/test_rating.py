from datetime import date

import pytest

from housecheck.knowledge import core
from housecheck.knowledge.names import normalise
from housecheck.knowledge.rating import AllergyRisk, concerns, rate
from housecheck.knowledge.record import Kind, Market, Recommendation, Record, Rule
from housecheck.knowledge.regulation import describe
from housecheck.knowledge.table import items, rows

TODAY = date(2027, 1, 2)
FOOD, COSMETIC, UNKNOWN = Kind.FOOD, Kind.COSMETIC, Kind.BOTH
US, EU = Market.US, Market.EU


def rated(name, kind, market, today=TODAY):
    return rate(core.find(normalise(name)), kind=kind, market=market, today=today)


def outside_the_core(**fields):
    record = Record(name="Zorbium", purpose="", category=Kind.BOTH, source="A pack", confidence=0.5, **fields)
    return rate(record, kind=COSMETIC, market=EU, today=TODAY)


@pytest.mark.parametrize(
    ("name", "kind", "market", "recommendation", "banned"),
    [
        ("Petrolatum", COSMETIC, EU, "SAFE", False),
        ("Petrolatum", COSMETIC, US, "SAFE", False),
        ("Butylphenyl Methylpropional", COSMETIC, EU, "AVOID", True),
        ("Lilial", UNKNOWN, EU, "AVOID", True),
        ("Lilial", COSMETIC, US, "CAUTION", False),
        ("E171", FOOD, EU, "AVOID", True),
        ("Titanium dioxide", FOOD, US, "CAUTION", False),
        ("CI 77891", COSMETIC, EU, "SAFE", False),
        ("CI 77891", COSMETIC, US, "SAFE", False),
        ("Titanium dioxide", UNKNOWN, EU, "CAUTION", False),
        ("Coumarin", FOOD, US, "AVOID", True),
        ("Coumarin", COSMETIC, US, "SAFE", False),
        ("Propylparaben", FOOD, EU, "AVOID", True),
        ("Propylparaben", FOOD, US, "CAUTION", False),
        ("Propylparaben", COSMETIC, EU, "SAFE", False),
        ("Isobutylparaben", COSMETIC, EU, "AVOID", True),
        ("Phenoxyethanol", COSMETIC, EU, "SAFE", False),
        ("Methylisothiazolinone", COSMETIC, EU, "CAUTION", False),
        ("DMDM Hydantoin", COSMETIC, EU, "CAUTION", False),
        ("Formaldehyde", COSMETIC, US, "AVOID", False),
        ("Hydroquinone", COSMETIC, EU, "AVOID", False),
        ("Cyclomethicone", COSMETIC, EU, "SAFE", False),
        ("Cyclopentasiloxane", COSMETIC, EU, "CAUTION", False),
        ("Cyclopentasiloxane", COSMETIC, US, "SAFE", False),
        ("Benzophenone-4", COSMETIC, EU, "SAFE", False),
        ("Aluminum Zirconium Tetrachlorohydrex GLY", COSMETIC, US, "SAFE", False),
        ("Limonene", COSMETIC, EU, "SAFE", False),
        ("Aspartame", FOOD, EU, "SAFE", False),
        ("Tartrazine", FOOD, EU, "CAUTION", False),
        ("CI 19140", COSMETIC, EU, "SAFE", False),
        ("Blue 1", FOOD, US, "SAFE", False),
        ("Potassium bromate", FOOD, EU, "AVOID", True),
        ("Potassium bromate", FOOD, US, "CAUTION", False),
        ("Brominated vegetable oil", UNKNOWN, US, "AVOID", True),
        ("Partially hydrogenated oil", FOOD, US, "AVOID", True),
        ("E127", FOOD, EU, "CAUTION", False),
        ("E203", FOOD, EU, "AVOID", True),
        ("E203", FOOD, US, "SAFE", False),
        ("Smoke flavouring", FOOD, EU, "CAUTION", False),
        ("Smoke flavouring", FOOD, US, "SAFE", False),
        ("Smoke", FOOD, EU, "SAFE", False),
        ("Calamus oil", FOOD, US, "AVOID", True),
        ("Vitamin K1", FOOD, EU, "SAFE", False),
        ("Vitamin K1", COSMETIC, EU, "AVOID", True),
        ("PABA", COSMETIC, EU, "AVOID", True),
        ("Bemotrizinol", COSMETIC, US, "SAFE", False),
    ],
)
def test_core_records_by_kind_and_market(name, kind, market, recommendation, banned):
    rating = rated(name, kind, market)
    assert (rating.recommendation, rating.banned) == (recommendation, banned)


def test_an_ingredient_with_nothing_against_it_gets_full_marks():
    rating = rated("Water", UNKNOWN, EU)
    assert (rating.safety, rating.allergy_risk) == (10, AllergyRisk.NONE_KNOWN)
    assert rating.concerns == rating.rules == ()


def test_a_coming_ban_is_a_caution_until_its_day():
    before, on = (rated("Red 3", FOOD, US, date(2027, 1, day)) for day in (14, 15))
    assert (before.recommendation, before.banned) == (Recommendation.CAUTION, False)
    assert [describe(rule, TODAY) for rule in before.rules] == [
        "To be banned in US food from 2027-01-15 (90 FR 4628)",
        "Banned in California food since 2027-01-01 (California Food Safety Act, AB 418 of 2023)",
    ]
    assert (on.safety, on.banned) == (1, True)


@pytest.mark.parametrize(
    ("name", "kind", "market", "wording"),
    [
        ("E127", FOOD, EU, "Allowed within limits in EU food: only in cocktail, candied and Bigarreaux"),
        ("E123", FOOD, EU, "only in some alcoholic drinks and fish roe"),
        ("Methylisothiazolinone", COSMETIC, EU, "banned in EU cosmetics since 2017-02-12: in leave-on"),
        ("Smoke flavouring", FOOD, EU, "since 2026-07-01: except in cheese, meat and fish"),
        ("Musk Xylene", COSMETIC, US, "Banned in California cosmetics since 2027-01-01"),
    ],
)
def test_a_narrow_rule_says_where_it_holds(name, kind, market, wording):
    assert wording in describe(rated(name, kind, market).rules[0], TODAY)


def test_a_ban_in_the_other_market_is_told_apart():
    rating = rated("Titanium dioxide", FOOD, US)
    assert [describe(rule, TODAY) for rule in rating.banned_elsewhere] == [
        "Banned in EU food since 2022-08-07 (Regulation (EU) 2022/63)"
    ]
    assert {rule.market for rule in rating.rules} == {US}
    assert rated("Titanium dioxide", COSMETIC, US).banned_elsewhere == ()


def test_on_a_product_of_unknown_kind_a_ban_for_one_kind_is_conditional():
    assert rated("Titanium dioxide", UNKNOWN, EU).rules[0].condition == "if this product is a food"
    assert rated("Red 3", UNKNOWN, US).banned is False
    assert rated("Red 3", UNKNOWN, US, date(2027, 1, 15)).banned is True


def test_a_banned_substance_shows_no_rule_that_reads_as_permission():
    assert {rule.effect for rule in rated("Quaternium-15", COSMETIC, EU).rules} == {"banned"}


def test_concerns_follow_the_kind_of_product():
    assert [concern.tag for concern in rated("Vanillin", COSMETIC, EU).concerns] == ["fragrance_allergen"]
    assert rated("Vanillin", FOOD, EU).concerns == ()


def test_the_heaviest_concern_leads_and_the_highest_allergy_risk_counts():
    rating = outside_the_core(concerns=("rare_allergy", "strong_sensitiser", "reproductive_toxicant"))
    assert [concern.weight for concern in rating.concerns] == [6, 5, 1]
    assert (rating.safety, rating.allergy_risk) == (4, AllergyRisk.HIGH)


def test_records_outside_the_core_never_get_full_marks():
    assert outside_the_core().safety == 8
    assert outside_the_core(verified=False).safety == 7


def test_a_tag_that_is_not_in_the_table_is_left_out():
    rating = outside_the_core(verified=False, concerns=("made_up", "irritant"))
    assert [concern.tag for concern in rating.concerns] == ["irritant"]


def test_a_packs_conditional_ban_is_no_ban_in_force():
    ban = Rule(EU, COSMETIC, "banned", "Prohibited.", "Annex II", condition="when used in hair dye")
    rating = outside_the_core(rules=(ban,))
    assert (rating.recommendation, rating.banned) == (Recommendation.CAUTION, False)


def test_every_concern_is_complete():
    assert len(concerns()) == len(list(rows("concerns.csv")))
    for concern in concerns().values():
        assert 0 <= concern.weight <= 9
        assert concern.beginner != concern.expert
        assert set(concern.skin_types) <= {"normal", "dry", "oily", "combination", "sensitive"}
        assert bool(concern.skin_types) == bool(concern.skin_advice)


def test_every_tag_in_the_tables_is_known_and_can_apply_to_its_row():
    for row in core.ingredient_rows():
        for tag in items(row.concerns):
            assert (
                Kind.BOTH in (row.category, concerns()[tag].kind) or concerns()[tag].kind == row.category
            ), row.name
