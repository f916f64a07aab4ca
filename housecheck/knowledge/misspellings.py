"""What a misspelt name may have meant. That never identifies it: it only tells a person what to check."""

import re
from functools import cache, lru_cache
from itertools import islice, product

from housecheck.knowledge import core
from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.record import Record
from housecheck.knowledge.shapes import is_strange
from housecheck.text import fold

WORD = re.compile(r"([^\W\d_]{3,})")
_SHORTEST_MISSPELT = 5
# Over five languages, nearly every shorter word is a slip from some food: "fluor" is no flour.
_SHORTEST_MEANT = 6
_LONG_WORD = 8
_MOST_SLIPS = 2
_MOST_MISSPELT_WORDS = 3
_MOST_READINGS = 8


def resembled(text: str, knowledge: Knowledge) -> tuple[Record, ...]:
    """The substances that the text would name if its strange words were the nearest known ones."""
    parts = WORD.split(fold(text))
    strange = [place for place in range(1, len(parts), 2) if is_strange(parts[place])]
    if len(strange) > _MOST_MISSPELT_WORDS:
        return ()
    choices = {place: meant for place in strange if (meant := _meant_by(parts[place]))}
    readings = []
    for chosen in islice(product(*choices.values()), _MOST_READINGS if choices else 0):
        replaced = dict(zip(choices, chosen, strict=True))
        readings.append("".join(replaced.get(place, part) for place, part in enumerate(parts)))
    return tuple(dict.fromkeys(filter(None, knowledge.identify_all(readings)))) if readings else ()


def _meant_by(word: str) -> list[str]:
    return [near for near in nearest_words(word) if len(near) >= _SHORTEST_MEANT]


@lru_cache(maxsize=4096)
def nearest_words(word: str) -> tuple[str, ...]:
    """The words of the core's names that are fewest slips away, if any is close."""
    if len(word) < _SHORTEST_MISSPELT:
        return ()
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < _LONG_WORD else _MOST_SLIPS
    found = process.extract(
        word, _about_as_long(len(word), slips), scorer=OSA.distance, score_cutoff=slips, limit=_MOST_READINGS
    )
    return tuple(near for near, distance, _ in found if distance == found[0][1])


@lru_cache(maxsize=32)
def _about_as_long(length: int, slips: int) -> list[str]:
    return sorted(word for word in name_words() if abs(len(word) - length) <= slips)


@cache
def name_words() -> frozenset[str]:
    names = " ".join(name for row in core.ingredient_rows() for name in row.names)
    return frozenset(WORD.findall(fold(names)))
