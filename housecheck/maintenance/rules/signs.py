"""The written signs of tables/hazards.toml: a concept, and conditions on the words around it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from housecheck.maintenance.rules.lexicon import lexicon, table
from housecheck.maintenance.rules.reading import Reading

_CONDITION = re.compile(r"(!?)([+<>&])([^:]+)(?::(\d+))?")
_NEAR, _AROUND = 8, 45
# A few such words do not count towards a distance, so that chatty wording matches as terse wording does.
_PADDING = frozenset(
    {"the", "a", "my", "our", "is", "are", "has", "have", "been", "just", "really", "number"}
)
_FREE_WORDS = 3
_PLEAS = frozenset({".", ",", "help", "please", "urgent", "quick", "now"})


class Sighting(NamedTuple):
    kind: str
    places: list[int]
    """Where the concepts that make up the sign are, the one that it starts from first."""


@dataclass(frozen=True, slots=True)
class _Condition:
    concepts: frozenset[str]
    wanted: bool
    before: int
    after: int
    crosses_sentences: bool

    def find(self, stated: tuple[str, ...], anchor: int) -> int | None:
        for step, reach in ((1, self.after), (-1, self.before)):
            at, spare = anchor + step, _FREE_WORDS if reach > 2 else 0
            while reach and 0 <= at < len(stated):
                concept = stated[at]
                if concept in self.concepts:
                    return at
                if concept == "." and not self.crosses_sentences:
                    break
                if spare and concept in _PADDING:
                    spare -= 1
                else:
                    reach -= 1
                at += step
        return None


@dataclass(frozen=True, slots=True)
class _Sign:
    """Conditions that must all hold."""

    kind: str
    conditions: tuple[_Condition, ...]

    def match(self, stated: tuple[str, ...], anchor: int) -> Sighting | None:
        places = [anchor]
        for condition in self.conditions:
            at = condition.find(stated, anchor)
            if (at is not None) != condition.wanted:
                return None
            if at is not None:
                places.append(at)
        return Sighting(self.kind, places)


def sightings(reading: Reading, *, winter: bool) -> Iterator[Sighting]:
    if len(said := reading.present - _PLEAS) == 1:
        yield from (Sighting(_cries()[cry], [reading.stated.index(cry)]) for cry in said & _cries().keys())
    signs = _signs(winter)
    if reading.present.isdisjoint(signs):
        return
    for at, concept in enumerate(reading.stated):
        yield from filter(None, (sign.match(reading.stated, at) for sign in signs.get(concept, ())))


@cache
def _cries() -> dict[str, str]:
    return {cry: kind for kind, entry in table("hazards").items() for cry in entry.get("cries", ())}


@cache
def _signs(winter: bool) -> dict[str, list[_Sign]]:
    """By the concept that they start from."""
    signs: dict[str, list[_Sign]] = defaultdict(list)
    for kind, entry in table("hazards").items():
        for written in entry["signs"] + (entry.get("winter_signs", []) if winter else []):
            anchors, *conditions = written.split()
            for anchor in lexicon().expand(anchors.split("|")):
                signs[anchor].append(_Sign(kind, tuple(map(_condition, conditions))))
    return dict(signs)


def _condition(written: str) -> _Condition:
    parts = _CONDITION.fullmatch(written)
    if not parts:
        raise ValueError(f"hazards.toml: {written!r} is not a condition")
    absent, side, names, distance = parts.groups()
    reach = int(distance or (_AROUND if side == "&" else _NEAR))
    return _Condition(
        concepts=lexicon().expand(names.split("|")),
        wanted=not absent,
        before=0 if side == ">" else reach,
        after=0 if side == "<" else reach,
        crosses_sentences=side == "&",
    )
