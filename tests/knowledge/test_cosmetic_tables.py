"""A missing family hides an ingredient from those who avoid it, so names are checked against families."""

import re

import pytest

from housecheck.knowledge import core
from housecheck.knowledge.names import normalise
from housecheck.knowledge.table import items

ROWS = [row for row in core.ingredient_rows() if row.category != "food"]


@pytest.mark.parametrize(
    ("pattern", "family"),
    [
        (r"paraben", "parabens"),
        (r"isothiazolinone", "isothiazolinones"),
        (r"methicon|siloxane|silicone|silsesquioxane", "silicones"),
        (r"\bPEG\b|eth-\d", "pegs"),
        (r"(lauryl|eth|alkyl|coco)[ -]sulfate", "sulfates"),
        (r"\bphthalate", "phthalates"),
        (r"\blano", "lanolin"),
        (r"retin[oay]", "retinoids"),
        (r"(?<!poria )\bcoco(?!a\b|a )|\bcocam|cocoate|cocoyl", "coconut"),
        (r"\bpalm\b|palmate|elaeis", "palm"),
        (r"salicyl(ate|ic)", "salicylates"),
        (r"fluoride|fluorophosphate", "fluorides"),
        (r"perfluoro", "pfas"),
        (r"quaternium|(?<!am)monium", "quats"),
        (r"\bcitrus\b", "citrus"),
        (r"\bmenth", "mint"),
        (r"lavand(?!ulifolia)", "lavender"),
        (r"butyrospermum|\bshea\b", "shea"),
    ],
)
def test_a_name_that_shows_its_family_is_in_it(pattern, family):
    named = [row for row in ROWS if re.search(pattern, row.name, re.IGNORECASE)]
    assert named
    assert [row.name for row in named if family not in items(row.families)] == []


def test_declarable_fragrance_allergens_carry_an_allergy_concern():
    allergens = [row for row in ROWS if "fragrance_allergens" in items(row.families)]
    assert len(allergens) >= 80
    for row in allergens:
        assert {"fragrance_allergen", "strong_sensitiser"} & set(items(row.concerns)), row.name


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("Cetearyl Alcohol", "drying_alcohols"),
        ("Cetyl Alcohol", "alcohol"),
        ("Behentrimonium Methosulfate", "sulfates"),
        ("Barium Sulfate", "sulfates"),
        ("Hydrated Silica", "silicones"),
        ("Polyethylene Terephthalate", "phthalates"),
        ("Polyquaternium-10", "formaldehyde_releasers"),
        ("Urea", "formaldehyde_releasers"),
    ],
)
def test_look_alikes_stay_out_of_a_family(name, family):
    assert family not in core.find(normalise(name)).families
