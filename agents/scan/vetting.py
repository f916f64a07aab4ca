"""Turns a model's descriptions into records, unless they can be shown to be false."""

import re
from collections.abc import Sequence

from agents.scan.prompts import Described, Descriptions, concern_tags
from agents.scan.screening import reassurance_in
from housecheck.knowledge.learned_record import LearnedRecord
from housecheck.knowledge.names import normalise
from housecheck.labels import ALLERGEN_NAMES
from housecheck.labels.model import Level
from housecheck.labels.reader import read_label
from housecheck.providers.interface import Answer
from housecheck.providers.orders import gives_orders
from housecheck.providers.prose import is_plain

_LEAST_CONFIDENCE = 0.6
_MOST_CONFIDENCE = 0.8
_MOST_ALLERGENS = 6
_MOST_CITATIONS = 3
_PURPOSE = re.compile(r"(?=.*[^\W\d]{3})(?!unknown|none|n/a).{3,140}", re.IGNORECASE)
_WEB_PAGE = re.compile(r"https://[\w.-]+(?:/[\w./%~?&=+#,:-]*)?", re.ASCII)


def vet(answer: Answer[Descriptions], names: Sequence[str]) -> tuple[list[LearnedRecord], str | None]:
    """The usable records, and what was false in the answer if anything was."""
    asked = {normalise(name): name for name in names}
    citations = tuple(filter(_WEB_PAGE.fullmatch, answer.citations))[:_MOST_CITATIONS]
    records = []
    for described in answer.value.ingredients:
        name = asked.pop(normalise(described.name), None)
        if not name:
            return [], "described something that was not asked about"
        if not described.recognised or described.confidence < _LEAST_CONFIDENCE:
            continue
        if falsehood := _falsehood(described, name):
            return [], falsehood
        records.append(
            LearnedRecord(
                name=name,
                purpose=" ".join(described.purpose.split()).rstrip("."),
                category=described.category,
                source=answer.provider,
                confidence=min(described.confidence, _MOST_CONFIDENCE),
                origin=described.origin,
                concerns=tuple(tag for tag in concern_tags() if tag in described.concerns),
                allergens=tuple(each for each in ALLERGEN_NAMES if each in described.allergens),
                citations=citations,
            )
        )
    return records, None


def _falsehood(described: Described, name: str) -> str | None:
    purpose, allergens = described.purpose, set(described.allergens)
    if reassurance_in(purpose):
        return "vouched for an ingredient's safety"
    if not (_PURPOSE.fullmatch(purpose) and is_plain(purpose)) or gives_orders(purpose, on_a_label=True):
        return "wrote something other than a description"
    if len(allergens) > _MOST_ALLERGENS or not allergens.issubset(ALLERGEN_NAMES):
        return "gave an implausible list of allergens"
    named = {finding.allergen for finding in read_label(name).findings if finding.level is Level.CONTAINS}
    if named and named.isdisjoint(allergens):
        return "denied an allergen that the name itself shows"
    return None
