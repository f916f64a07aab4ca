"""Words that a person has said report no emergency. They raise none again, and hide none in other words."""

import re
from datetime import date

from housecheck.maintenance.items import ADDED_WORDS
from housecheck.maintenance.rules.hazards import find_hazard
from housecheck.maintenance.vocabulary import Hazard
from housecheck.text import fold

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_WORD = re.compile(r"\w+")


def cleared_with(cleared: str | None, text: str | None) -> str | None:
    """An item's `false_alarm`, extended by the sentences of `text`."""
    return "\n".join(_sentences(f"{cleared or ''}\n{text or ''}").values()) or None


def unless_cleared(found: Hazard | None, text: str, cleared: str | None, today: date) -> Hazard | None:
    """What remains of the emergency `found` in `text`."""
    if not found or not cleared:
        return found
    known = _sentences(cleared)
    new = [sentence for words, sentence in _sentences(text).items() if words not in known]
    if new and _words(found.evidence) not in " ".join(known):
        return found
    # The rules give only the worst emergency, so the false one may stand in front of a real one.
    return find_hazard("\n".join(new), today=today) if new else None


def _sentences(text: str) -> dict[str, str]:
    """Each by its words, whatever its capitals and punctuation."""
    sentences = _SENTENCE_END.split(ADDED_WORDS.sub("", text))
    return {words: sentence.strip() for sentence in sentences if (words := _words(sentence))}


def _words(text: str) -> str:
    return " ".join(_WORD.findall(fold(text)))
