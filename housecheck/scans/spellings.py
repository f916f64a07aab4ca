"""The other ways in which a profile's term may be written."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from housecheck.knowledge import core
from housecheck.knowledge.families import families
from housecheck.knowledge.names import words
from housecheck.knowledge.table import items, rows
from housecheck.labels import ALLERGEN_NAMES
from housecheck.labels.search import without_namesakes
from housecheck.text import fold

_ALLERGENS = (
    *(name.lower() for name in ALLERGEN_NAMES.values()),
    *("dairy", "lactose", "shellfish", "seafood", "nuts", "eggs", "soya", "peanut", "coeliac", "sulfites"),
)
_SHORTEST = 3
_LONG_NAME = 7
_DIGIT = re.compile(r"\d")


class Derivatives(NamedTuple):
    words: tuple[str, ...] = ()
    """Botanical and other names that mark a derivative wherever they stand, as `spaced` gives them."""
    records: tuple[str, ...] = ()
    """Whole names that would not do as such words: wine is made from grapes, but rice wine is not."""


@lru_cache(maxsize=8192)
def synonyms(name: str) -> tuple[str, ...]:
    """Every name of the record called `name`, each as `spaced` gives it."""
    return tuple(dict.fromkeys(map(spaced, _names_by_record().get(name, (name,)))))


@lru_cache(maxsize=8192)
def makings(name: str) -> str:
    """The words of a record's name that may say what it is made from, as `spaced` gives them."""
    return spaced(without_namesakes(name))


def spelled_out(term: str) -> str:
    """The name behind a short form that people use and labels do not: "MI", "PKU", "rose"."""
    return _abbreviations().get(term.upper(), term)


def derivatives(name: str) -> Derivatives:
    """What is made from the record called `name`."""
    return _derivatives().get(name, Derivatives())


def spaced(text: str) -> str:
    """Normalised words between spaces, so that `in` finds whole words."""
    return f" {' '.join(words(text))} "


def nearest_names(term: str) -> list[str]:
    """The known names that are fewest slips away, if any is close. An allergen is preferred."""
    return nearest_allergens(term) or _nearest(term, _all_names())


def nearest_allergens(term: str) -> list[str]:
    return _nearest(term, _ALLERGENS)


def _nearest(term: str, names: Sequence[str]) -> list[str]:
    # One digit makes another substance, and the shortest words are all a slip from one another.
    if len(term) < _SHORTEST or _DIGIT.search(term):
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(term) < _LONG_NAME else 2
    found = process.extract(fold(term), names, scorer=OSA.distance, score_cutoff=slips, limit=3)
    return [name for name, distance, _ in found if distance == found[0][1]]


@cache
def _derivatives() -> dict[str, Derivatives]:
    return {
        row["record"]: Derivatives(tuple(map(spaced, items(row["words"]))), items(row["records"]))
        for row in rows("derivatives.csv")
    }


@cache
def _abbreviations() -> dict[str, str]:
    return {row["abbreviation"]: row["record"] for row in rows("abbreviations.csv")}


@cache
def _names_by_record() -> dict[str, tuple[str, ...]]:
    return {row.name: row.names for row in core.ingredient_rows()}


@cache
def _all_names() -> list[str]:
    names = [family.name for family in families().values()]
    names += [name for own in _names_by_record().values() for name in own]
    return list(dict.fromkeys(map(fold, names)))
