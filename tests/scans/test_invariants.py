"""Invariants of the whole verdict. `benchmarks.invariants` tries them on real labels."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.invariants import breaches
from housecheck.knowledge.base import Knowledge
from housecheck.settings import Settings

ENTRIES = [
    "water",
    "sucre",
    "œufs frais 12,5%",
    "Süßmolkenpulver",
    "céleri-rave",
    "maní",
    "lécithine de soja",
    "chocolate (sugar, cocoa butter)",
    "emulsifier: E471",
    "gluten-free oats",
    "coconut (milk, cream)",
    "acide citrique - citrates de sodium",
    "E171",
    "spices",
    "zorblax",
]
ENDINGS = [
    "",
    ". Contains soy.",
    ". Peut contenir du sésame, du blé.",
    ". Kann Nüsse enthalten.",
    ". Keep cool.",
]


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    return Knowledge(Settings(home=tmp_path_factory.mktemp("home")))


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=5), st.sampled_from(ENDINGS), st.integers(0, 99)
)
def test_retyping_changes_no_verdict_and_a_further_ingredient_loses_no_allergen(
    knowledge, entries, ending, seed
):
    assert list(breaches(", ".join(entries) + ending, knowledge, random.Random(seed))) == []
