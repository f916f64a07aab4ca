"""A report as a row of concepts. It is read once, and every rule works from that reading."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from housecheck.maintenance.rules.lexicon import lexicon
from housecheck.maintenance.rules.spelling import spell

_LETTERS = r"[^\W\d_]{1,40}(?:[\u0300-\u036f\u00ad\u200b-\u200d][^\W\d_]{0,40}){0,40}"
# The first choice is only a shortcut, for a plain word that begins no negative.
_TOKEN = re.compile(
    rf"""((?!\ )(?: [A-Za-z]{{1,40}}+(?=[.,]|\ (?!(?i:longer|to|not)))
    |(?i:\b(?:no\ longer|(?:fail(?:s|ed|ing)?|refus(?:es?|ing)|unable)\ to|(?:will|does|can)\ not)\b)
    |{_LETTERS}(?:['’](?i:[a-z]{{1,2}})\b)?
    |(?:(?<![\w-])-)?\d{{1,9}}(?:\.\d{{1,2}})?
    |[.!?;\n]+ | [,:()—]) | \ [-–]\ )""",
    re.VERBOSE,
)
_BREAKS = frozenset({".", ",", "but", "because", "now", "and"})
_NEGATIVES = frozenset({"no", "not", "without", "nor", "neither", "nothing", "nobody", "none", "zero"})
# Phrases that hold their own negative, which carries on over "or": "no spark or smoke".
_ABSENCES = frozenset({"no_light", "no_heat", "no_power", "no_water"})
_DEGREES = frozenset({"degree", "deg", "c", "f", "celsius", "fahrenheit"})
_WHERE_MEASURED = frozenset({"outside", "out", "inside", "indoor", "in", "overnight", "tonight"})
_MEASURES = frozenset({"its", "is", "only", "to", "about", "at", "read", "say", "show", "reading", "of"})
_FAHRENHEIT_FROST = frozenset({"f", "fahrenheit", "outside", "out", "tonight"})
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
# Pairs that one negative denies together.
_COMPOUNDS = frozenset(
    {(kind, "smell") for kind in ("gas", "burning", "smoke", "sewage", "egg")}
    | {("someone", state) for state in ("trapped", "shut_in", "inside", "injury")}
    | {("gas", "leak"), ("water", "leak"), ("exposed", "wiring"), ("live", "wiring"), ("on", "fire")}
    | {
        ("co_alarm", "sounding"),
        ("scorch", "stain"),
        ("wiring", "showing"),
        ("wiring", "exposed"),
        ("nearby", "electrics"),
    }
)
_LONGEST_CACHED = 500


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    words: tuple[str, ...]
    """Each token as the vocabulary spells it."""
    concepts: tuple[str, ...]
    """One for each phrase, between full stops. A word outside the vocabulary stands for itself."""
    starts: tuple[int, ...]
    """The token at which each concept begins."""
    stated: tuple[str, ...]
    """The same concepts, blank where the report denies them."""
    present: frozenset[str]
    """The stated concepts."""
    edges: tuple[int, ...]
    """Where in the text each token begins and ends, in turn."""

    def clause(self, at: int, step: int, reach: int) -> list[str]:
        """The stated concepts on one side of a word, nearest first, up to a break in the sentence."""
        words = []
        for index in range(at + step, at + step * (reach + 1), step):
            if self.concepts[index] in _BREAKS:
                break
            words.append(self.stated[index])
        return words

    def quote(self, first: int, last: int) -> str:
        """The report's own words for these concepts and those between them."""
        start, end = self.edges[2 * self.starts[first]], self.edges[2 * self.starts[last + 1] - 1]
        return " ".join(self.text[start:end].split())


def read(text: str) -> Reading:
    return _read_short(text) if len(text) <= _LONGEST_CACHED else _read(text)


def _read(text: str) -> Reading:
    gaps_and_tokens = _TOKEN.split(text)
    words = [*map(spell, gaps_and_tokens[1::2]), "."]
    phrases = lexicon().phrases
    concepts, starts = ["."], [0]
    end = 0
    for at, concept in enumerate(words):
        if at < end:
            continue
        end = at + 1
        phrase, reached = phrases.get(concept), end
        while phrase:
            if phrase.concept:
                concept, end = phrase.concept, reached
            phrase = phrase.longer.get(words[reached])
            reached += 1
        if concept[-1].isdigit():
            concept = "freezing" if _is_cold(concept, words[at - 1], words[end : end + 2]) else "number"
        concepts.append(concept)
        starts.append(at)
    stated, edges = _stated(concepts), tuple(accumulate(map(len, gaps_and_tokens)))
    return Reading(text, tuple(words), tuple(concepts), tuple(starts), stated, frozenset(stated), edges)


_read_short = lru_cache(maxsize=512)(_read)


def _is_cold(number: str, before: str, after: list[str]) -> bool:
    """Whether a number is a temperature at which an unheated home harms people, in either scale."""
    if not _NUMBER.fullmatch(number) or before in {"room", "flat", "apt", "apartment", "unit"}:
        return False
    value = float(number)
    measured = before in _MEASURES and (
        after[0] in _WHERE_MEASURED or (after[0] in {".", ",", "and", "now"} and value > 31)
    )
    if not (measured or after[0] in _DEGREES or value < 0):
        return False
    if not {"c", "celsius"}.isdisjoint(after):
        return value <= 13
    # Between the scales: 20 degrees is a warm room in Leeds and a hard frost in Boston.
    return value <= 13 or 32 <= value <= 56 or (value < 32 and not _FAHRENHEIT_FROST.isdisjoint(after))


def _stated(concepts: list[str]) -> tuple[str, ...]:
    if _NEGATIVES.isdisjoint(concepts) and _ABSENCES.isdisjoint(concepts):
        return tuple(concepts)
    stated = concepts.copy()
    for at, concept in enumerate(concepts):
        if concept in _NEGATIVES or (concept in _ABSENCES and concepts[at + 1] in {"or", "nor"}):
            end = _reach_of_negative(concepts, at)
            stated[at + 1 : end] = [""] * (end - at - 1)
    return tuple(stated)


def _reach_of_negative(concepts: list[str], negative: int) -> int:
    """A negative denies the next thing named, and more only along a list: "no smoke, sparks or flames"."""
    transparent = lexicon().transparent
    named = False
    at = negative + 1
    while at < negative + 14 and concepts[at] != ".":
        concept, previous = concepts[at], concepts[at - 1]
        if concept in {"or", "nor"} or (concept == "of" and previous == "smell"):
            named = False
        elif concept == ",":
            ahead = concepts[at + 2 : at + 5]
            if not named or "or" not in ahead or concepts[at + 1] in {"but", "just", "me"}:
                break
            named = False
        elif named:
            if concept != previous and (previous, concept) not in _COMPOUNDS:
                break
        elif concept not in transparent:
            named = True
        at += 1
    return at
