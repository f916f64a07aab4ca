"""Rare, glued and misprinted names, and the words that only look like them."""

import pytest

from housecheck.labels import read_label


def level_of(allergen, entry):
    findings = read_label(f"water, {entry}, salt").findings
    return next((finding.level.value for finding in findings if finding.allergen == allergen), None)


@pytest.mark.parametrize(
    ("entry", "allergen", "level"),
    [
        ("rolledoats", "gluten", "contains"),
        ("clamjuice", "mollusc", "contains"),
        ("farinedeblé", "wheat", "contains"),
        ("soymeal", "soy", "contains"),
        ("nutpaste", "tree_nut", "contains"),
        ("wheet flour", "wheat", "likely"),
        ("farine de fromant", "wheat", "likely"),
        ("preservatives (282 220)", "sulphite", "likely"),
        ("preservatives (202 and 223)", "sulphite", "likely"),
        ("vin blanc", "sulphite", "may_contain"),
        ("cocoa mass and butter", "milk", "may_contain"),
        ("almonds (milk)", "milk", "may_contain"),
        ("coconut milk powder (milk)", "milk", "contains"),
        ("chocolate coated almonds (milk, cream)", "milk", "contains"),
        ("rice (milk, sugar)", "milk", "contains"),
        ("cocoa (milk, butter)", "milk", "contains"),
    ],
)
def test_it_is_found(entry, allergen, level):
    assert level_of(allergen, entry) == level


@pytest.mark.parametrize(
    "entry",
    [
        "coconut (milk, cream)",
        "organic coconut (cream)",
        "noix de coco (lait, crème)",
        "cocoa (mass, butter)",
        "Kakao (Masse, Butter)",
        "cocoabutter",
        "crabapple",
        "eau potable",
        "Bierhefe",
        "riz soufflé",
        "perché meno dolce",
        "sea spaghetti",
        "rice vermicelli",
        "Pizzaboden 48%: Maisstärke, Wasser",
        "Lecithin (Sonnenblume)",
    ],
)
def test_it_is_no_allergen(entry):
    assert read_label(f"water, {entry}, salt").findings == ()
