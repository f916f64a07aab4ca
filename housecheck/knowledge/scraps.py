"""Tells the entries that can be nobody's name. They leave the list, and the report quotes them as unread."""

import re
from functools import cache, lru_cache

from housecheck.knowledge import core
from housecheck.knowledge.shapes import is_strange, strange_words
from housecheck.labels.vocabulary import vocabulary
from housecheck.text import fold

_WORD = re.compile(r"[^\W\d_]{3,}")
# Three letters can be a name (yam, TVP), and so can a short number (K2) or a misread E or CI number.
_SCRAPS = re.compile(
    r"[a-z]{1,2}|(?:[a-z]{1,2}[ /']+){2,}[a-z]{1,3}|(?![cefgiq])[a-z]{1,3}[ .-]?\d{4,}[a-z]?"
)
_FEWEST_IN_A_JUMBLE = 5
_SHORTEST_MISSPELT = 5
_LONG_WORD = 8
_MOST_SLIPS = 2
_SHORTEST_STEM = 6
_EVERYDAY = ("speech", "care", "common", "filler", "and", "with", "from")


def is_garbled(text: str) -> bool:
    """Stray letters, a code, or a long run of words from no name."""
    if not text.isascii():  # it may be sound text in another language
        return False
    text = text.lower()
    if _SCRAPS.fullmatch(text):
        return True
    long = _WORD.findall(text)
    strange = strange_words(" ".join(long))
    # The last word is where a name shows its kind: "extract", "copolymer".
    return strange >= max(_FEWEST_IN_A_JUMBLE, len(long) * 2 / 3) and is_strange(long[-1])


def is_pack_text(text: str) -> bool:
    """For text outside the list: whether none of its words could be part of a name, even a misspelt one."""
    return all(word.isascii() and not _could_be_in_a_name(word) for word in _WORD.findall(fold(text)))


def _could_be_in_a_name(word: str) -> bool:
    roles = {term.role for term in vocabulary().terms(word)}
    if not roles.isdisjoint(_EVERYDAY):
        return False
    names, singular = _name_words(), word.removesuffix("s")
    if "substance" in roles or word in names or singular in names:
        return True
    if any(word[:cut] in names or word[-cut:] in names for cut in range(_SHORTEST_STEM, len(word))):
        return True
    if len(word) < _SHORTEST_MISSPELT:
        return False
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < _LONG_WORD else _MOST_SLIPS
    return any(
        process.extractOne(form, _about_as_long(len(form)), scorer=OSA.distance, score_cutoff=slips)
        for form in {word, singular}
    )


@lru_cache(maxsize=32)
def _about_as_long(length: int) -> list[str]:
    return [word for word in _name_words() if abs(len(word) - length) <= _MOST_SLIPS]


@cache
def _name_words() -> frozenset[str]:
    names = " ".join(name for row in core.ingredient_rows() for name in row.names)
    return frozenset(_WORD.findall(fold(names)))
