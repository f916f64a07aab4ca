"""Telling a subcommand, a slip of one, an emergency and plain talk from a label."""

import re
from collections.abc import Iterable
from datetime import date

from rapidfuzz.distance import OSA

from housecheck.knowledge.base import Knowledge
from housecheck.maintenance.rules.hazards import find_hazard
from housecheck.maintenance.vocabulary import Hazard
from housecheck.products.barcodes import is_barcode
from housecheck.scans.facts import gather
from housecheck.text import fold

_LONG_NAME = 6
_ENOUGH_FOR_A_LABEL = 3
_ABOUT_ONESELF = re.compile(
    r"^(?:allergies|allergic to)(?:\s|$)|\b(?:i['’]?m|i am|i have)\b[^.,]{0,30}"
    r"\b(?:allerg(?:ic|y|ies)|intoleran(?:t|ce)|vegan|vegetarian|co?eliac)\b"
)


def split(text: str) -> tuple[str, str]:
    """The first word, folded and without the marks that people put round a subcommand, and the rest."""
    first, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return fold(first).strip("-:.!?*_`"), rest


def meant(text: str, names: Iterable[str], knowledge: Knowledge) -> str | None:
    """The subcommand that a slip, or “I am allergic to…”, asks for. Tea and pastry are no slips."""
    if _ABOUT_ONESELF.search(fold(text)):
        return "profile"
    word = split(text)[0]
    near = next((name for name in names if _is_slip(word, name)), None)
    if not near or names_an_ingredient(word, knowledge):
        return None
    return None if knowledge.identify(text.partition(",")[0]) else near


def names_an_ingredient(text: str, knowledge: Knowledge) -> bool:
    if is_barcode(text):
        return True
    facts = gather(text, knowledge)
    return any(facts.records) or bool(facts.label.findings)


def emergency_in(text: str, knowledge: Knowledge, today: date) -> Hazard | None:
    """A label may speak of smoke, gas or fire too, but it does so among ingredients."""
    if not (hazard := find_hazard(text, today=today)):
        return None
    records = gather(text, knowledge).records
    known = sum(map(bool, records))
    return None if known >= _ENOUGH_FOR_A_LABEL or 2 * known > len(records) else hazard


def _is_slip(word: str, name: str) -> bool:
    # Another first letter counts double, or kelp and steam would be slips.
    distance = OSA.distance(word, name, score_cutoff=2) + (word[:1] != name[0])
    return distance <= 1 + (len(name) >= _LONG_NAME)
