"""The result of a scan, as `--json` and MCP give it and as every report is written from it."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field

from housecheck.knowledge.rating import AllergyRisk
from housecheck.knowledge.record import Kind, Market, Origin, Recommendation, Source
from housecheck.labels.model import Level
from housecheck.people.profile import Expertise
from housecheck.providers.interface import ModelCall

RULES = "rules"
"""The author of whatever no model wrote."""


class Verdict(StrEnum):
    AVOID = "avoid"
    CAUTION = "caution"
    CANNOT_TELL = "cannot_tell"
    NOTHING_FOUND = "nothing_found"


class Risk(StrEnum):
    """Of the ingredients to anybody, whatever their allergies. Gravest first."""

    HIGH = "high"
    MEDIUM = "medium"
    UNKNOWN = "unknown"
    LOW = "low"


class Weight(StrEnum):
    """What a reason does to the verdict. The heaviest one present decides."""

    STOP = "stop"
    CHECK = "check"
    GAP = "gap"
    MIND = "mind"
    NOTE = "note"


class Topic(StrEnum):
    ALLERGY = "allergy"
    DIET = "diet"
    SKIN = "skin"
    LAW = "law"
    HAZARD = "hazard"
    READING = "reading"
    PROFILE = "profile"
    REVIEW = "review"


class Gate(StrEnum):
    COMPLETENESS = "completeness"
    FORMAT = "format"
    ALLERGEN_MATCH = "allergen_match"
    CONSISTENCY = "consistency"
    TONE = "tone"


class Reason(BaseModel):
    """One thing that the person should know, in a sentence that quotes the label."""

    weight: Weight
    topic: Topic
    text: str
    subject: str | None = Field(default=None, description="The allergen, ingredient or diet concerned.")
    related: bool = Field(default=False, description="The label names a relative of the subject, not itself.")
    conditional: bool = Field(default=False, description="A rule that binds only some uses or products.")
    detail: str | None = None
    citation: str | None = None


class AllergenFound(BaseModel):
    allergen: str = Field(
        description="An allergen id, or the lower-case name of anything else in the profile."
    )
    level: Level
    evidence: str = Field(description="The label's own words.")
    in_profile: bool
    sources: tuple[str, ...] = Field(default=(), description="Which members of the group, such as almond.")
    found_by: str = Field(default=RULES, description="`rules`, or the provider whose model added it.")


class Ingredient(BaseModel):
    text: str
    name: str | None
    known: bool
    verified: bool = Field(
        default=False, description="False when unknown, or when only a model vouches for it."
    )
    parent: int | None = Field(default=None, description="Index of the ingredient that this is part of.")
    purpose: str | None = None
    rating: int | None = Field(default=None, description="1 to 10; 10 is of least concern.")
    recommendation: Recommendation | None = None
    concerns: tuple[str, ...] = ()
    allergy_risk: AllergyRisk | None = None
    origin: Origin | None = None
    category: Kind | None = None
    regulation: tuple[str, ...] = ()
    source: str | None = None
    confidence: float | None = None
    citations: tuple[str, ...] = ()
    suggestion: str | None = Field(default=None, description="A similar name, perhaps another substance.")


class Review(BaseModel):
    result: Literal["approved", "escalated"]
    failed_gates: tuple[Gate, ...] = ()
    retries: int = 0


class ScanResult(BaseModel):
    id: str
    verdict: Verdict
    risk: Risk
    allergens: tuple[AllergenFound, ...] = Field(description="All that were found, in the profile or not.")
    ingredients: tuple[Ingredient, ...] = Field(description="In label order, sub-ingredients included.")
    review: Review

    reasons: tuple[Reason, ...] = Field(description="Why the verdict is what it is, heaviest first.")
    explanation: str
    explained_by: str = Field(default=RULES, description="`rules`, or the provider whose model wrote it.")
    error: str | None = Field(default=None, description="Why a row of a batch could not be scanned.")
    provisional: bool = Field(default=False, description="Made by rule while the models are still at work.")

    title: str | None = None
    label: str = ""
    unconfirmed: bool = False
    kind: Kind = Field(default=Kind.BOTH, description="`both` when the ingredients do not say which.")
    market: Market | None = None
    expertise: Expertise = Expertise.BEGINNER
    checked_for: tuple[str, ...] = Field(default=(), description="The profile, as it was understood.")
    checked_on: date
    sources: tuple[Source, ...] = ()

    model_notes: tuple[str, ...] = Field(default=(), description="When a model was unavailable or overruled.")
    model_calls: tuple[ModelCall, ...] = ()
