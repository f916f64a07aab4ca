"""Where a list begins and ends, and the asides within it."""

import pytest

from housecheck.labels import read_label


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("Ridged Crisps Ingredients Potatoes, salt", "Potatoes|salt"),
        ("Modified milk ingredients cocoa, salt", "Modified milk ingredients cocoa|salt"),
        ("Soft cream. NGREDIENTS: Aqua, Glycerin", "Aqua|Glycerin"),
        ("salt, silica (prevents caking), pectin (maintains firmness)", "salt|silica|pectin"),
        ("oats, BHT added to packaging material to preserve freshness", "oats|BHT"),
        (
            "garlic acidity regulator (citric acid), annatto colour (E160b)",
            "garlic|citric acid|annatto colour|E160b",
        ),
        ("apples treated with sodium sulfite", "apples|sodium sulfite"),
        ("casein (a milk protein), cocoa 10-12%", "casein|milk protein|cocoa"),
        ("eggs from free-range hens. Allergens are underlined. High in fibre.", "eggs"),
        ("humectants (422 420)", "E422|E420"),
        ("niacin, Vit. B1, B2", "niacin|vitamin B1|vitamin B2"),
        ("Aqua, 1, 2-Hexanediol, Urea (910,000 ppm)", "Aqua|1, 2-Hexanediol|Urea"),
    ],
)
def test_entries(text, entries):
    assert "|".join(entry.text for entry in read_label(text).entries) == entries


@pytest.mark.parametrize(
    ("text", "adrift"),
    [
        ("rice, ube. Distributed by Acme Inc. Springfield", ["Springfield"]),
        ("Bright, bold, brave. Ingredients: rice, ube", ["Bright", "bold", "brave"]),
        ("rice (grown in Italy), ube to preserve freshness, salt", []),
        ("rice, salt. Keep cool. Ingredients: ube", ["rice", "salt"]),
    ],
)
def test_entries_outside_the_list_are_adrift(text, adrift):
    assert [entry.text for entry in read_label(text).entries if entry.adrift] == adrift


@pytest.mark.parametrize("text", ["rice, sugar,", "rice; sugar; ", "Aqua, Glycerin,\n"])
def test_a_list_that_ends_in_a_separator_is_cut_off(text):
    assert read_label(text).doubts == ("The text seems to be cut off.",)
