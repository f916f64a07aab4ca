"""The words that the registry, its rules and its reports share."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict

HIGH = 0.6
"""Urgency and impact run from 0 to 1, and count as high from here."""


class Category(StrEnum):
    HVAC = "hvac"
    PLUMBING = "plumbing"
    ELECTRICAL = "electrical"
    APPLIANCE = "appliance"
    GENERAL = "general"


class Quadrant(StrEnum):
    """In order of priority."""

    HU_HI = "HU/HI"
    HU_LI = "HU/LI"
    LU_HI = "LU/HI"
    LU_LI = "LU/LI"

    @classmethod
    def of(cls, urgency: float, impact: float) -> Quadrant:
        if urgency >= HIGH:
            return cls.HU_HI if impact >= HIGH else cls.HU_LI
        return cls.LU_HI if impact >= HIGH else cls.LU_LI

    @property
    def urgent(self) -> bool:
        return self in (Quadrant.HU_HI, Quadrant.HU_LI)

    @property
    def high_impact(self) -> bool:
        return self in (Quadrant.HU_HI, Quadrant.LU_HI)

    def covers(self, other: Quadrant) -> bool:
        """Whether it is at least as high as `other` on both scales."""
        return self.urgent >= other.urgent and self.high_impact >= other.high_impact


class Hazard(BaseModel):
    """An emergency found by rule. No score and no model lowers it; a person may call it a false alarm."""

    model_config = ConfigDict(frozen=True)

    kind: str
    name: str
    evidence: str
    """The report's own words."""
    steps: tuple[str, ...]
    """What to do right now, most important first."""


class Assessment(BaseModel):
    """What the rules make of a report."""

    category: Category
    location: str | None
    urgency: float
    impact: float
    reason: str
    hazard: Hazard | None


class Advice(BaseModel):
    """A specialist's recommendation for one item."""

    action: str
    rationale: str
    confidence: float
    professional: bool
    """False where a handy person can do it."""
    effort: str
    cost_low: int
    cost_high: int
    """An estimate in US dollars, parts and labour."""
    advised_by: str
    """`playbook`, or the provider whose model wrote it."""
    playbook: str | None = None
    """The id of the playbook that matched, if one did."""
