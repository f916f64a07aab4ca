"""The vocabulary that hazards, intake and playbooks share, compiled from tables/ on first use."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from housecheck.maintenance.vocabulary import Category

TABLES = Path(__file__).parent / "tables"


def table(name: str) -> dict[str, Any]:
    return tomllib.loads((TABLES / f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(slots=True)
class Phrase:
    """The words so far: the concept that they name, if any, and the words that may follow."""

    concept: str | None = None
    longer: dict[str, Phrase] = field(default_factory=dict)


@dataclass(frozen=True)
class Lexicon:
    phrases: dict[str, Phrase]
    groups: dict[str, frozenset[str]]
    trades: dict[str, Category]
    spellings: dict[str, str]
    words: frozenset[str]
    """Every word that some phrase uses."""
    plain: frozenset[str]
    transparent: frozenset[str]

    def expand(self, names: Iterable[str]) -> frozenset[str]:
        """The concepts that these groups, concepts and plain words stand for."""
        return frozenset().union(*(self.groups.get(name, (name,)) for name in names))


def singular(word: str) -> str:
    if (
        len(word) < 4
        or word[-1] != "s"
        or word.endswith(("ss", "us", "is", "ics", "mains", "leaves", "droppings", "ladies"))
    ):
        return word
    if word.endswith(("ches", "shes", "xes", "sses")) and not word.endswith(("daches", "niches")):
        return word[:-2]
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 5 else word[:-1]


def _forms(word: str) -> list[str]:
    if not word.endswith("~"):
        return [singular(word)]
    verb = word[:-1]
    stem = verb.removesuffix("e")
    if len(verb) > 2 and verb[-1] in "bgmnpt" and verb[-2] in "aeiou" and verb[-3] not in "aeiou":
        # "dripping" doubles its last letter and "opening" does not; people write either for both.
        return [verb, *(f"{verb}{doubled}{end}" for doubled in (verb[-1], "") for end in ("ed", "ing"))]
    return [verb, f"{stem}ed", f"{stem}ing"]


def spelled_out(entry: str) -> Iterator[tuple[str, ...]]:
    """Each run of words that a line of the vocabulary stands for."""
    for phrase in filter(None, entry.split(", ")):
        yield from product(
            *([form for choice in word.split("/") for form in _forms(choice)] for word in phrase.split())
        )


def _add(phrases: dict[str, Phrase], words: tuple[str, ...], concept: str) -> None:
    for word in words:
        phrase = phrases.get(word) or phrases.setdefault(word, Phrase())
        phrases = phrase.longer
    phrase.concept = phrase.concept or concept


@cache
def lexicon() -> Lexicon:
    sections: dict[str, dict[str, str]] = table("things") | table("words")
    grammar = table("grammar")
    phrases: dict[str, Phrase] = {}
    words: set[str] = set()
    for section in sections.values():
        for concept, entry in section.items():
            for phrase in spelled_out(f"{concept.replace('_', ' ')}, {entry}"):
                _add(phrases, phrase, concept)
                words.update(phrase)
    trades = {concept: trade for trade in Category for concept in sections[trade]}
    groups = {name: frozenset(section) for name, section in sections.items()} | {"thing": frozenset(trades)}
    groups |= {name: frozenset(members.split()) for name, members in grammar["groups"].items()}
    return Lexicon(
        phrases=phrases,
        groups=groups,
        trades=trades,
        spellings={slip: word for word, slips in grammar["spellings"].items() for slip in slips.split()},
        words=frozenset(words),
        plain=frozenset(map(singular, grammar["plain"].split())),
        transparent=frozenset(grammar["transparent"].split()),
    )
