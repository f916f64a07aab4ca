"""The emergency in a report, found by written signs and by learned weights."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from housecheck.maintenance.rules.learned import UNSURE, Opinion, opinions
from housecheck.maintenance.rules.lexicon import table
from housecheck.maintenance.rules.reading import Reading, read
from housecheck.maintenance.rules.signs import Sighting, sightings
from housecheck.maintenance.vocabulary import Hazard
from housecheck.text import shorten

HEATING_SEASON = frozenset({11, 12, 1, 2, 3})

# In a sign's own clause, these may mean that the danger is over or only supposed.
_PAST = frozenset({"was", "were", "had", "yesterday", "earlier", "long_ago", "settled", "thanks"})
_QUALIFIERS = _PAST | {"if", "supposing", "routine"}
_QUALIFIER_REACH = 10
# Such a sign still stands unless its passages score this far below the threshold.
_BENEFIT_OF_DOUBT = 2.0
_COLD_WEATHER = frozenset({"freezing", "snow", "frozen"})
_LONGEST_EVIDENCE = 200


@cache
def hazards() -> dict[str, Hazard]:
    """By kind, the most dangerous first."""
    return {
        kind: Hazard(kind=kind, name=entry["name"], evidence="", steps=entry["steps"])
        for kind, entry in table("hazards").items()
    }


def find_hazard(text: str, *, today: date) -> Hazard | None:
    """The most dangerous emergency that the report describes as happening now."""
    return hazards_in([read(text)], today)[0]


def hazards_in(readings: Sequence[Reading], today: date) -> list[Hazard | None]:
    return [
        _worst(reading, weighed, today) for reading, weighed in zip(readings, opinions(readings), strict=True)
    ]


def _worst(reading: Reading, weighed: list[Opinion], today: date) -> Hazard | None:
    evidence: dict[str, tuple[int, int]] = {}
    for kind, first, last in _dangers(reading, weighed, winter=today.month in HEATING_SEASON):
        evidence.setdefault(kind, (first, last))
    for kind, hazard in hazards().items() if evidence else ():
        if kind in evidence:
            quoted = shorten(reading.quote(*evidence[kind]), _LONGEST_EVIDENCE)
            return hazard.model_copy(update={"evidence": quoted})
    return None


def _dangers(reading: Reading, weighed: list[Opinion], *, winter: bool) -> Iterator[tuple[str, int, int]]:
    """Each with the first and last concept of its evidence, the most exact evidence first."""
    for sighting in sightings(reading, winter=winter):
        if _stands(sighting, reading, weighed):
            yield sighting.kind, *_clauses(reading, sighting.places)
    mild = not winter and reading.present.isdisjoint(_COLD_WEATHER)
    for opinion in sorted(weighed, key=lambda opinion: opinion.end - opinion.start):
        about_heat = opinion.kind == "no_heat" or (opinion.kind == UNSURE and "no_heat" in reading.present)
        if opinion.score > 0 and not (about_heat and mild):
            yield opinion.kind, opinion.start, opinion.end - 1


def _stands(sighting: Sighting, reading: Reading, weighed: list[Opinion]) -> bool:
    at = sighting.places[0]
    clause = reading.clause(at, -1, _QUALIFIER_REACH) + reading.clause(at, 1, _QUALIFIER_REACH)
    return _QUALIFIERS.isdisjoint(clause) or any(
        each.start <= at < each.end and each.score > -_BENEFIT_OF_DOUBT for each in weighed
    )


def _clauses(reading: Reading, places: list[int]) -> tuple[int, int]:
    words = [at for at in places if reading.concepts[at] not in {".", ","}]
    first, last = min(words), max(words)
    return first - len(reading.clause(first, -1, 4)), last + len(reading.clause(last, 1, 5))
