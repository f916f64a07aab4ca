"""Tells the entries that can be nobody's name. They leave the list, and the report quotes them as unread."""

import re

from housecheck.knowledge.misspellings import WORD, name_words, nearest_words
from housecheck.knowledge.shapes import is_strange, strange_words
from housecheck.labels.vocabulary import vocabulary
from housecheck.text import fold

# Three letters can be a name (yam, TVP), and so can a short number (K2) or a misread E or CI number.
_SCRAPS = re.compile(
    r"[a-z]{1,2}|(?:[a-z]{1,2}[ /']+){2,}[a-z]{1,3}|(?![cefgiq])[a-z]{1,3}[ .-]?\d{4,}[a-z]?"
)
_FEWEST_IN_A_JUMBLE = 5
_SHORTEST_STEM = 6
_EVERYDAY = ("speech", "care", "common", "filler", "and", "with", "from")


def is_garbled(text: str) -> bool:
    """Stray letters, a code, or a long run of words from no name."""
    if not text.isascii():  # it may be sound text in another language
        return False
    text = text.lower()
    if _SCRAPS.fullmatch(text):
        return True
    long = WORD.findall(text)
    strange = strange_words(" ".join(long))
    # The last word is where a name shows its kind: "extract", "copolymer".
    return strange >= max(_FEWEST_IN_A_JUMBLE, len(long) * 2 / 3) and is_strange(long[-1])


def is_pack_text(text: str) -> bool:
    """For text outside the list: whether none of its words could be part of a name, even a misspelt one."""
    return all(word.isascii() and not _could_be_in_a_name(word) for word in WORD.findall(fold(text)))


def _could_be_in_a_name(word: str) -> bool:
    roles = {term.role for term in vocabulary().terms(word)}
    if not roles.isdisjoint(_EVERYDAY):
        return False
    names, singular = name_words(), word.removesuffix("s")
    if "substance" in roles or word in names or singular in names:
        return True
    if any(word[:cut] in names or word[-cut:] in names for cut in range(_SHORTEST_STEM, len(word))):
        return True
    return any(map(nearest_words, {word, singular}))
