"""Words that a typing or OCR slip may have made of an allergen's name."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from housecheck.labels.misprints import one_edit_apart
from housecheck.labels.sheet import Sheet
from housecheck.labels.tokens import singular
from housecheck.labels.vocabulary import TABLES, phrases_in, read_table, vocabulary, words_in

_SHORTEST, _LONGEST = 3, 20
_SHORTEST_COMPOUND = 8
_SHORTEST_PROBABLE = 5
_SHAPES = {
    "rn": "m",
    "ceu": "oeu",
    "cl": "d",
    "vv": "w",
    "0": "o",
    "1": "l",
    "i": "l",
    "5": "s",
    "3": "e",
    "q": "g",
}
_SHAPE = re.compile("|".join(_SHAPES))


class Slip(NamedTuple):
    start: int
    end: int
    allergen: str
    resembles: str
    probable: bool
    """It prints like the name ("rnilk") or stands where the name would ("wheet flour")."""


class _Names:
    def __init__(self) -> None:
        table = read_table(TABLES / "slips.ini")
        self.innocent = frozenset(phrases_in(table["innocent"]["words"]))
        self.allergens = {name: key for key, names in table.items("names") for name in words_in(names)}
        self.by_shape = {_shape(singular(name)): name for name in self.allergens}
        self.by_remainder: dict[str, list[str]] = {}
        for name in self.allergens:
            for remainder in _remainders(singular(name)):
                self.by_remainder.setdefault(remainder, []).append(name)


_names = cache(_Names)


def find_slips(sheet: Sheet) -> Iterator[Slip]:
    allergens = _names().allergens
    for start, end, word in _candidates(sheet):
        if _SHORTEST <= len(word) <= _LONGEST and (near := _nearest(word)):
            name, same_shape = near
            placed = len(name) >= _SHORTEST_PROBABLE and _is_in_a_name(sheet, start, end)
            yield Slip(start, end, allergens[name], name, same_shape or placed)
    for start, (left, right) in enumerate(pairwise(sheet.tokens.words)):  # "wh eat"
        name = left + right
        if name in allergens and len(name) > _SHORTEST and not all(map(vocabulary().knows, (left, right))):
            yield Slip(start, start + 2, allergens[name], name, probable=False)


def _is_in_a_name(sheet: Sheet, start: int, end: int) -> bool:
    """Beside a word for what allergens are made into: "almnd paste", "farine de fromant"."""
    marks = sheet.marks
    return end in marks["made"] or (start - 1 in marks["of"] and start - 2 in marks["made"])


def resembles_allergen(word: str) -> bool:
    return _SHORTEST <= len(word) <= _LONGEST and _nearest(word) is not None


def _candidates(sheet: Sheet) -> Iterator[tuple[int, int, str]]:
    """Each word, and each digit together with the letters that touch it: "m1lk"."""
    tokens = sheet.tokens
    for index, word in enumerate(tokens.words):
        if len(word) > 1:
            yield index, index + 1, word
        elif word in _SHAPES:
            start = index - (tokens.at(index - 1).isalpha() and not tokens.gap(index))
            end = index + 1 + (tokens.at(index + 1).isalpha() and not tokens.gap(index + 1))
            yield start, end, "".join(tokens.words[start:end])


@lru_cache(maxsize=8_000)
def _nearest(word: str) -> tuple[str, bool] | None:
    names, key = _names(), singular(word)
    if key in names.innocent:
        return None
    if not vocabulary().knows(word):
        return _resemblance(word)
    # A slip can make one allergen's name look like a compound of another's: "shelfish" is not just fish.
    read_as = vocabulary().allergens_in(word)
    near = _resemblance(word) if read_as and len(key) >= _SHORTEST_COMPOUND else None
    return near if near and names.allergens[near[0]] not in read_as else None


def _resemblance(word: str) -> tuple[str, bool] | None:
    names, key = _names(), singular(word)
    if name := names.by_shape.get(_shape(key)):
        return name, True
    # Two words are one edit apart only if dropping a letter from one or both makes them equal.
    for remainder in _remainders(key):
        for name in names.by_remainder.get(remainder, ()):
            if _is_slip(key, singular(name)) or (len(name) > 3 and _is_slip(word, name)):
                return name, False
    return None


def _shape(word: str) -> str:
    return _SHAPE.sub(lambda letters: _SHAPES[letters[0]], word)


def _remainders(word: str) -> list[str]:
    return [word, *(word[:cut] + word[cut + 1 :] for cut in range(len(word)))]


def _is_slip(word: str, name: str) -> bool:
    """Short names have too many neighbours for every kind of slip to count."""
    if len(name) < 4 or not one_edit_apart(word, name):
        return False
    swapped = sorted(word) == sorted(name)
    return swapped or (len(word) > 3 and (word[0] == name[0] or len(name) > 5))
