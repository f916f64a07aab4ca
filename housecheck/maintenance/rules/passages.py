"""A report cut into short passages, and the features and tokens by which each is weighed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from housecheck.maintenance.rules.lexicon import lexicon
from housecheck.maintenance.rules.reading import Reading

_LONGEST = 30
_STEM = 5
# What a report says of its own priority is no evidence, nor is its punctuation.
_UNWEIGHED = frozenset({".", ",", "not_urgent"})
# Alone, these would stand for nothing but a long sentence.
_GLUE = frozenset({"and", "the", "a", "is", "of", "to", "at", "in", "it", "i"})
_FAMILIES = ("powered", "fuel_burner", "load_bearing", "occupant", "escaping", "waste_outlet", "place", "job")

DENIED = "(denied)"
Token = tuple[str, str, str]
"""A word, its [concept] and DENIED, each blank where there is none."""


class Passage(NamedTuple):
    start: int
    end: int
    """One past its last concept."""
    out_of_context: bool
    """A sentence that is also weighed together with its neighbours."""


def passages(reading: Reading) -> Iterator[Passage]:
    """Each run of sentences that fits the length limit, and each of those sentences alone."""
    sentences = list(_sentences(reading.concepts))
    last = covered = -1
    for first, (start, end) in enumerate(sentences):
        last = max(first, last)
        while last + 1 < len(sentences) and sentences[last + 1][1] - start <= _LONGEST:
            last += 1
        if last > covered:
            yield Passage(start, sentences[last][1], out_of_context=False)
        if last > first or first <= covered:
            yield Passage(start, end, out_of_context=True)
        covered = last


def _sentences(concepts: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """One that runs on comes in overlapping pieces."""
    start = 1
    while start < len(concepts):
        end = concepts.index(".", start)
        while end - start > _LONGEST:
            yield start, start + _LONGEST
            start += _LONGEST // 2
        if end > start:
            yield start, end
        start = end + 1


@cache
def _families() -> dict[str, str]:
    """Each concept of the vocabulary, under the name that it takes in a pair."""
    groups = lexicon().groups
    sections = ("thing", "part", "fault", "sign", "person", "cue")
    families = {concept: concept for section in sections for concept in groups[section]}
    return families | {concept: name for name in reversed(_FAMILIES) for concept in groups[name]}


def features(reading: Reading, start: int, end: int) -> set[str]:
    """Written as the head of tables/weights/words.tsv explains."""
    concepts, stated, starts = reading.concepts, reading.stated, reading.starts
    found: set[str] = set()
    words: list[str] = []
    for at in range(start, end):
        if concepts[at] not in _UNWEIGHED:
            phrase = reading.words[starts[at] : starts[at + 1]]
            words += phrase
            found |= _own_features(phrase, concepts[at], "" if stated[at] else "-")
    families = _families()
    related = {families[concept] for concept in (families.keys() & stated[start:end]) - _UNWEIGHED}
    found.update(map(" ".join, pairwise(words)), map("+".join, combinations(sorted(related), 2)))
    return found


@lru_cache(maxsize=4096)
def _own_features(phrase: tuple[str, ...], concept: str, mark: str) -> frozenset[str]:
    names = [word for word in phrase if word not in _GLUE]
    names += [f"{word[:_STEM]}*" for word in phrase if len(word) >= _STEM]
    if concept in _families():
        names.append(f"[{concept}]")
    return frozenset(mark + name for name in names)


def tokens(reading: Reading, start: int, end: int) -> tuple[Token, ...]:
    families = _families()
    return tuple(
        (word, f"[{concept}]" if concept in families else "", "" if reading.stated[at] else DENIED)
        for at, concept in enumerate(reading.concepts[start:end], start)
        for word in reading.words[reading.starts[at] : reading.starts[at + 1]]
    )
