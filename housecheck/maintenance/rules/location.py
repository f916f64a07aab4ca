"""Where a report says the fault is."""

from functools import cache

from housecheck.maintenance.rules.lexicon import lexicon
from housecheck.maintenance.rules.reading import Reading

_QUALIFIERS = frozenset(
    {"main", "master", "front", "back", "rear", "north", "south", "east", "west", "spare", "shared"}
    | {"communal", "science", "art", "music", "upper", "lower", "accessible"}
)
_NUMBERED = frozenset({"room", "floor", "level", "building", "blocked", "wing"})
_WHOSE = frozenset({"men", "women", "someone"})


def locate(reading: Reading) -> tuple[int, int] | None:
    """The first and last concept of the fullest place named, such as "2nd floor kitchen" or "flat 3B"."""
    places = lexicon().groups["place"]
    concepts = reading.concepts
    best: tuple[int, int] | None = None
    openers, passed = _openers(), 1
    for at in [at for at, concept in enumerate(concepts) if concept in openers]:
        end = _end_of_place(concepts, at, places) if at >= passed else at
        if end == at or (end == at + 1 and concepts[at] == "room"):  # "The unit" alone is no place.
            continue
        first = at - (
            concepts[at - 1] in _QUALIFIERS or (concepts[at], concepts[at - 1]) == ("storey", "number")
        )
        while end < at + 8 and (further := _end_of_place(concepts, end, places)) > end:
            end = further
        if not best or end - 1 - first > best[1] - best[0]:
            best = first, end - 1
        passed = end
    return best


@cache
def _openers() -> frozenset[str]:
    return lexicon().groups["place"] | _NUMBERED | _WHOSE


def _end_of_place(concepts: tuple[str, ...], at: int, places: frozenset[str]) -> int:
    concept = concepts[at]
    if concept in _WHOSE and concepts[at + 1] in {"bathroom", "bedroom"}:
        return at + 2
    if concept not in places and concept not in _NUMBERED:
        return at
    end = at + 1
    if concepts[end] == "number" and concepts[end + 1] not in {"storey", "day", "week", "time", "hour"}:
        end += 1
        if _is_letter(concepts[end]):
            end += 1
    elif _is_letter(concepts[end]):
        end += 2 if concepts[end + 1] == "number" else 1
    return at if concept in _NUMBERED and end == at + 1 else end


def _is_letter(concept: str) -> bool:
    return len(concept) == 1 and concept in "bcdefgh"
