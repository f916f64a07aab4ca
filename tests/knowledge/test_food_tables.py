from collections import defaultdict
from typing import get_args

import pytest

from housecheck.knowledge import core
from housecheck.knowledge.names import normalise
from housecheck.knowledge.qualifiers import SCOPES
from housecheck.knowledge.record import Diet, Kind, Origin
from housecheck.knowledge.table import items, rows
from housecheck.labels import read_label
from housecheck.scans.umbrellas import umbrellas

ROWS = list(core.ingredient_rows())


def test_a_name_belongs_to_one_row():
    owners = defaultdict(set)
    for place, row in enumerate(ROWS):
        for name in row.names:
            owners[normalise(name)].add((place, row.name))
    assert "" not in owners
    assert [sorted(names) for names in owners.values() if len(names) > 1] == []


def test_cells_hold_only_known_values():
    assert {row.category for row in ROWS} <= set(Kind)
    assert {row.origin for row in ROWS} <= {"", *get_args(Origin)}
    assert {row.diet for row in ROWS} <= {"", *get_args(Diet)}
    assert {tag for row in ROWS for tag in items(row.concerns)} <= {
        row["tag"] for row in rows("concerns.csv")
    }
    assert {tag for row in ROWS for tag in items(row.families)} <= {row["id"] for row in rows("families.csv")}
    assert all(row.purpose for row in ROWS)


def test_nothing_from_an_animal_is_vegan():
    assert [row.name for row in ROWS if row.origin == "animal" and row.diet == "vegan"] == []


def test_processing_words_lead_to_records():
    table = [*rows("processing_words.csv"), *rows("named_after.csv")]
    scopes = {*SCOPES, *(row.purpose for row in ROWS), *(row.name for row in ROWS)}
    assert {scope for row in table for scope in items(row["applies_to"])} <= scopes
    for name in filter(None, (row["becomes"] for row in table)):
        assert core.find(normalise(name)).name == name


@pytest.mark.parametrize(
    ("purpose", "allergens"),
    [
        ("Dairy", {"milk"}),
        ("Cheese", {"milk"}),
        ("Egg", {"egg"}),
        ("Fish", {"fish"}),
        ("Shellfish", {"crustacean", "mollusc"}),
    ],
)
def test_the_reader_finds_every_source_of_an_allergen(purpose, allergens):
    """A known name that the reader misses would turn "cannot tell" into "nothing found"."""
    names = [row.name for row in ROWS if row.purpose == purpose]
    assert names
    found = {name: {finding.allergen for finding in read_label(name).findings} for name in names}
    assert [name for name in names if allergens.isdisjoint(found[name])] == []


def test_a_nut_is_found_unless_the_law_does_not_count_it():
    unfound = {row.name for row in ROWS if row.purpose == "Nut" and not core.allergens_in(row.name)}
    assert {name for name in unfound if not name.startswith("Coconut")} == {
        "Apricot kernel",
        "Chestnut",
        "Kola nut",
        "Tiger nut",
    }


def test_what_a_food_probably_holds_is_not_lost_under_its_other_names():
    """Only certain allergens pass to aliases: "beer" is likely barley, and "Pils" must not be silent."""
    cautioned = {name for umbrella in umbrellas() if umbrella.allergens for name in umbrella.records}
    exempt = {"Lactitol"}
    silent = [
        alias
        for row in ROWS
        if row.category != "cosmetic" and row.purpose != core.DISH and row.name not in cautioned | exempt
        if row.aliases and read_label(row.name).findings and not core.allergens_in(row.name)
        for alias in items(row.aliases)
        if not read_label(alias).findings
    ]
    assert silent == []


def test_umbrellas_name_records():
    names = {row.name for row in ROWS} | {core.DISH}
    assert {name for umbrella in umbrellas() for name in umbrella.records} <= names


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("milk thistle", "Milk thistle"),
        ("crab apples", "Apple"),
        ("haricots beurre", "Green bean"),
        ("beef tomatoes", "Tomato"),
        ("custard apple", "Cherimoya"),
        ("pommes frites", "French fries"),
        ("sucre semoule", "Sugar"),
        ("black cumin seed oil", "Black seed oil"),
        ("natural red 4", "Carmine"),
        ("gluten free flour", "Gluten-free flour blend"),
    ],
)
def test_a_name_is_not_taken_for_a_food_inside_it(text, name):
    assert core.find(normalise(text)).name == name


@pytest.mark.parametrize("text", ["ostrich", "ostriche", "caillé", "caille"])
def test_a_key_that_two_foods_share_belongs_to_neither(text):
    """Ostrich is no oyster, and French curd is no quail."""
    assert core.find(normalise(text)) is None


@pytest.mark.parametrize(
    ("text", "diet"),
    [
        ("duck feathers", "slaughter"),
        ("L-cysteine", "maybe_slaughter"),
        ("collagen", "slaughter"),
    ],
)
def test_a_certain_animal_source_is_no_maybe(text, diet):
    assert core.find(normalise(text)).diet == diet
