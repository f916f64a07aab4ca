"""A misspelt name stays unknown, and is flagged where the name that it resembles would matter."""

import pytest

from housecheck.reports.scan import headline


def checks(result):
    return [reason.text for reason in result.reasons if reason.weight == "check"]


@pytest.mark.parametrize(
    ("avoided", "entry", "resembles"),
    [
        ("linalool", "linaloo", "Linalool"),
        ("parabens", "menthylparaben", "Methylparaben"),
        ("ginger", "organic gnger puree", "Ginger"),
        ("ginger", "GINGEMBRRE", "Ginger"),
        ("MSG", "monosoduim glutamete", "Monosodium Glutamate"),
        ("nightshades", "dried tomtao", "Tomato"),
        ("milk", "sodium caesinate", "Caseinate"),
        ("vegetarian", "gelatne", "Gelatin"),
    ],
)
async def test_a_slip_from_something_avoided_is_a_caution(scan, avoided, entry, resembles):
    result = await scan(f"water, {entry}, salt", avoided)
    assert result.verdict == "caution"
    [check] = checks(result)
    assert check.lower().startswith(f"check “{entry.lower()}” on the pack")
    assert resembles.lower() in check.lower()
    assert [each.known for each in result.ingredients] == [True, False, True]
    assert not any(each.in_profile for each in result.allergens)


@pytest.mark.parametrize(("market", "verdict"), [("eu", "caution"), ("us", "cannot_tell")])
async def test_a_slip_from_a_banned_name_is_a_caution_where_the_ban_holds(scan, market, verdict):
    result = await scan("Aqua, Dimethicone, Butylphenyl Methylproponial", market=market)
    assert result.verdict == verdict
    assert ("Butylphenyl Methylpropional (a ban may apply)" in headline(result)) == (market == "eu")
    assert not result.ingredients[-1].known


@pytest.mark.parametrize("avoided", ["sodium nitrite", "sodium nitrate"])
async def test_a_slip_between_two_names_is_flagged_for_either(scan, avoided):
    result = await scan("pork, salt, sodium nitrute", avoided)
    assert result.verdict == "caution"
    assert any(f"close to {avoided}" in check.lower() for check in checks(result))


@pytest.mark.parametrize(
    ("avoided", "entry"),
    [
        ("sodium nitrite", "sodium nitrate"),
        ("ethylparaben", "menthylparaben"),
        ("linalool", "sodum benzoate"),
        ("milk", "cocnut milk powder"),
        ("vegan", "gralic powder"),
        ("corn", "lote"),
        ("vegetarian", "smell"),
    ],
)
async def test_a_name_that_is_nearer_to_something_else_is_not_flagged(scan, avoided, entry):
    result = await scan(f"water, {entry}", avoided)
    assert not [check for check in checks(result) if "close to" in check]
