"""One typed word as the vocabulary spells it."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from housecheck.maintenance.rules.lexicon import lexicon, singular
from housecheck.text import fold

_REPEATS = re.compile(r"(.)\1+")
# Neighbours in these rows are next to each other on a keyboard, or sound alike.
_CONFUSED = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiaoeuaoiy", "kcsz")
_VOWELS = re.compile("[aeiouy]")


@lru_cache(maxsize=50_000)
def spell(token: str) -> str:
    """A token as a vocabulary word where it is one or a slip for one; punctuation becomes "." or ","."""
    word = fold(token).strip().replace("we're", "we").replace("'", "")
    if not word or word[0] in ".!?;":
        return "."
    if not word[-1].isalnum():
        return ","
    if " " in word:  # The only tokens of several words are negatives, such as "no longer".
        return "not"
    known = lexicon()
    if word in known.spellings:
        return known.spellings[word]
    word = singular(word)
    if word in known.words or word in known.plain or len(word) < 4 or not word.isalpha():
        return word
    return known.spellings.get(word) or _corrected(word)


@cache
def _by_initial() -> dict[str, list[str]]:
    words = defaultdict(list)
    # Among equally near words the first wins, so those that mean something alone go first.
    alone = {word for word, phrase in lexicon().phrases.items() if phrase.concept}
    for word in sorted(lexicon().words, key=lambda word: (word not in alone, word)):
        words[word[0]].append(word)
    return dict(words)


def _corrected(word: str) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if f"{word}g" in lexicon().words and word.endswith("in"):
        return f"{word}g"
    near = process.extract(
        word, _by_initial().get(word[0], ()), scorer=OSA.distance, score_cutoff=2, limit=None
    )
    return next((meant for meant, edits, _ in near if _is_slip(word, meant, edits)), word)


def _is_slip(typed: str, meant: str, edits: float) -> bool:
    """Short words lie close together, so the shorter the word, the fewer kinds of slip are believed."""
    if _REPEATS.sub(r"\1", typed) == _REPEATS.sub(r"\1", meant):
        return True
    if edits > 1:
        return len(meant) >= 9 and _VOWELS.sub("", typed) == _VOWELS.sub("", meant)
    if sorted(typed) == sorted(meant):
        return True
    if len(typed) != len(meant):
        shortest = 5 if len(typed) < len(meant) else 6
        return len(meant) >= shortest and not meant.startswith(typed) and not typed.startswith(meant)
    swapped = next(a + b for a, b in zip(typed, meant, strict=True) if a != b)
    return len(meant) >= 6 and any(swapped in row or swapped[::-1] in row for row in _CONFUSED)
