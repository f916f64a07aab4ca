import unicodedata
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from housecheck.errors import InputError
from housecheck.labels import ALLERGEN_NAMES, allergens_named, find_term, read_label
from housecheck.labels.model import Level
from housecheck.labels.vocabulary import TABLES, phrases_in, read_table

INGREDIENTS = [
    "water",
    "sugar",
    "aqua",
    "whole milk",
    "coconut",
    "cocoa butter",
    "butter",
    "œufs frais 12,5%",
    "farine de blé",
    "Haselnüsse",
    "Süßmolkenpulver",
    "gluten-free oats",
    "oats",
    "vegan cheese",
    "mayonnaise",
    "flour",
    "sésame",
    "maní",
    "atún",
    "sole",
    "lecithin (soy)",
    "chocolate (sugar, may contain nuts)",
    "emulsifier: E471",
    "E220",
    "sans gluten",
    "no added sugar",
    "pasta",
    "grano",
    "rnilk",
    "free range eggs",
    "Gerstenmalz",
    "céleri-rave",
    "sauce (water, mustard, fish)",
    "lactose free",
    "coconut (milk, cream)",
    "lecithin",
    "mixed nuts",
    "wheet flour",
    "rolledoats",
    "wine vinegar",
    "Erd- und Haselnüsse",
]
ENDINGS = [
    "",
    ".",
    ". Contains soy.",
    ". May contain peanuts and lupin.",
    ". Contains egg, may conlain: soy, sulphites.",
    ". Kann Spuren v. Nüssen enthalten.",
    ". Traces évent. de céleri et d'œuf.",
    ". Milk, sesame may be present.",
    ". Free from egg.",
    ". Keep cool.",
]
FRAGMENTS = [
    *INGREDIENTS,
    *ENDINGS,
    *"()[]:;,.*%_-/&\n±",
    *[
        "and",
        "e",
        "de",
        "with",
        "no",
        "free",
        "traces",
        "ingredients",
        "contains",
        "vitamin",
        "5",
        "471",
        "colour",
        "your",
        "ß",
        "ﬁ",
    ],
]

lists = st.lists(st.sampled_from(INGREDIENTS), min_size=1, max_size=8)
endings = st.sampled_from(ENDINGS)
jumbles = st.lists(st.tuples(st.sampled_from(FRAGMENTS), st.sampled_from(["", " "])).map("".join)).map(
    "".join
)


def strengths(text):
    return {finding.allergen: -list(Level).index(finding.level) for finding in read_label(text).findings}


@settings(max_examples=400)
@given(jumbles | st.text(), st.text(max_size=12))
def test_any_text_is_read_or_refused(text, term):
    assert {named.allergen for named in allergens_named(text)} <= set(ALLERGEN_NAMES)
    with suppress(InputError):
        label = read_label(text)
        find_term(label, term)
        assert label.entries or label.doubts
        assert all(finding.evidence and finding.allergen in ALLERGEN_NAMES for finding in label.findings)
        for index, entry in enumerate(label.entries):
            assert entry.text.strip()
            assert entry.parent is None or entry.parent < index


@settings(max_examples=300)
@given(lists, endings, st.sampled_from(INGREDIENTS), st.integers(0, 8))
def test_a_further_ingredient_never_removes_or_lowers_an_allergen(names, ending, further, position):
    before = strengths(", ".join(names) + ending)
    after = strengths(", ".join([*names[:position], further, *names[position:]]) + ending)
    assert all(after.get(allergen, -9) >= strength for allergen, strength in before.items())


@given(lists, endings)
def test_case_spacing_and_accents_never_change_the_findings(names, ending):
    text = ", ".join(names) + ending
    decomposed = unicodedata.normalize("NFD", text)
    unaccented = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    spacings = [text.replace(" ", "  "), text.replace(" ", "\u00a0"), text.replace(", ", ",")]
    for variant in (text.upper(), text.title(), decomposed, unaccented, *spacings):
        assert strengths(variant) == strengths(text), variant


def test_every_name_in_the_tables_is_found():
    """Guards against a look-alike, a cue or a typing mistake that silences another row."""
    missed = [
        phrase
        for path in TABLES.glob("allergens/*.ini")
        for allergen, rows in read_table(path).items()
        for key, value in rows.items()
        if key.startswith(("contains", "likely", "imitated"))
        for phrase in phrases_in(value)
        if allergen not in strengths(phrase.strip("*?"))
    ]
    assert missed == []
