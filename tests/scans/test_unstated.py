"""What a label leaves unsaid, or says outside its list: a source, a diet, the kind of product."""

import pytest

from housecheck.reports.scan import scan_document


@pytest.mark.parametrize("market", ["us", "eu"])
@pytest.mark.parametrize(
    ("allergy", "entry"),
    [
        ("soy", "hydrolysed vegetable protein"),
        ("soy", "Pflanzeneiweiß"),
        ("soy", "emulsifier (E322)"),
        ("soy", "margarine"),
        ("wheat", "plant protein"),
        ("coeliac", "HVP"),
        ("coeliac", "brewer's yeast"),
        ("milk", "margarine"),
        ("sulphites", "dried apricots"),
        ("sulphites", "abricots secs"),
        ("sulphites", "dried fruit"),
        ("sulphites", "dried fruit (apricots, raisins)"),
        ("sulphites", "sultanas"),
        ("sulphites", "golden raisins"),
        ("sulphites", "cider"),
        ("sulphites", "E150b"),
        ("sulphites", "E150d"),
        ("fish", "omega-3 oil"),
        ("shellfish", "marine oil"),
        ("corn", "dextrose"),
    ],
)
async def test_an_unstated_source_is_a_caution(scan, allergy, entry, market):
    assert (await scan(f"rice, {entry}", allergy, market=market)).verdict == "caution"


@pytest.mark.parametrize(
    ("allergy", "entry"),
    [
        ("soy", "E322 (sunflower)"),
        ("soy", "sunflower lecithin (E322)"),
        ("soy", "vegetable protein (pea, rice)"),
        ("milk", "margarine (palm oil, water, salt)"),
        ("sulphites", "apricots"),
        ("sulphites", "unsulphured dried mango"),
        ("coeliac", "yeast"),
        ("corn", "tapioca dextrose"),
        ("coeliac, soy, peanut, sesame", "starch, vegetable oil, spices"),
    ],
)
async def test_a_stated_source_or_one_that_the_law_would_name_is_not(scan, allergy, entry):
    assert (await scan(f"rice, {entry}", allergy)).verdict == "nothing_found"


@pytest.mark.parametrize("entry", ["chestnuts", "shea butter", "Argania Spinosa Kernel Oil"])
async def test_nuts_outside_the_law_get_a_note(scan, entry):
    result = await scan(f"water, {entry}", "tree nuts")
    assert result.verdict == "nothing_found"
    assert any("not a tree nut" in reason.text for reason in result.reasons)


@pytest.mark.parametrize(
    ("words", "ruled_out"),
    [
        ("Not suitable for vegetarians", ["vegan", "vegetarian"]),
        ("NOT SUITABLE FOR\nVEGANS OR VEGETARIANS", ["vegan", "vegetarian"]),
        ("Ne convient pas aux végétariens", ["vegan", "vegetarian"]),
        ("Für Vegetarier nicht geeignet", ["vegan", "vegetarian"]),
        ("No apto para vegetarianos", ["vegan", "vegetarian"]),
        ("Non adatto ai vegetariani", ["vegan", "vegetarian"]),
        ("Not vegan", ["vegan"]),
        ("Vegan: no", ["vegan"]),
        ("Suitable for vegetarians but not for vegans", ["vegan"]),
        ("Ne convient pas aux végétaliens", ["vegan"]),
        ("Nicht für Veganer geeignet", ["vegan"]),
        ("Suitable for vegans", []),
        ("Not tested on animals, vegan", []),
        ("Non-GMO vegan", []),
        ("Gluten: no\nVegan: yes", []),
        ("Vegan: no animal ingredients", []),
        ("No non-vegan ingredients", []),
    ],
)
async def test_the_packs_own_word_rules_out_a_diet(scan, words, ruled_out):
    results = {diet: await scan(f"Rice, salt. {words}.", diet=diet) for diet in ("vegan", "vegetarian")}
    assert [diet for diet, result in results.items() if result.verdict == "avoid"] == ruled_out


@pytest.mark.parametrize(
    ("label", "kind", "verdict"),
    [
        ("Sucre, colorant : dioxyde de titane, gomme arabique", "food", "avoid"),
        ("Zucker, Farbstoff Titandioxid", "food", "avoid"),
        ("Azúcar, dióxido de titanio", "food", "avoid"),
        ("Talc, Mica, Titanium Dioxide, Iron Oxides", "cosmetic", "nothing_found"),
        ("Zinc oxide, titanium dioxide", "cosmetic", "nothing_found"),
        ("Mica, E171", "food", "avoid"),
        ("Cellulose, zinc oxide, titanium dioxide", "both", "caution"),
    ],
)
async def test_a_short_label_shows_its_kind(scan, label, kind, verdict):
    result = await scan(label, market="eu")
    assert (result.kind, result.verdict) == (kind, verdict)


async def test_a_ban_on_one_kind_reads_plainly_when_the_kind_is_unknown(scan):
    result = await scan("Titanium dioxide", market="eu")
    assert "Banned in EU food since 2022-08-07; allowed in cosmetics" in result.reasons[0].text


@pytest.mark.parametrize("entry", ["Isopropyl Myristate", "Cocos Nucifera Oil"])
async def test_a_beginner_sees_slight_skin_advice_among_many_notes(scan, entry):
    others = "Talc, BHA, Triclosan, Benzophenone-3, Phenoxyethanol, DMDM Hydantoin, Shea Butter, Argan Oil"
    result = await scan(f"Aqua, {others}, {entry}", "tree nuts", skin="oily", market="us")
    report = str(scan_document(result))
    assert "more notes" in report
    assert f"A tip for oily skin, about “{entry}”" in report
