"""What the scan's agents pass to one another, and what they work with."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, TypedDict

from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.learned_record import LearnedRecord
from housecheck.providers.interface import ModelSession
from housecheck.scans.facts import Facts
from housecheck.scans.request import ScanRequest
from housecheck.scans.result import Gate, Review, ScanResult, Weight

if TYPE_CHECKING:
    from collections.abc import Callable

    from housecheck.knowledge.learned import Learned

MAX_RETRIES = 2


@dataclass(frozen=True, slots=True)
class Fault:
    gate: Gate
    problem: str
    weight: Weight | None = None
    """What it does to the verdict if it is never mended. None for a fault in prose, which is just dropped."""


class ScanState(TypedDict, total=False):
    request: ScanRequest
    error: str
    facts: Facts
    discoveries: tuple[LearnedRecord, ...]
    """New from a model, and learned only if the run ends approved."""
    report: ScanResult
    checked: bool
    faults: tuple[Fault, ...]
    """Why the critic rejected the last report."""
    rejections: int
    review: Review
    """Set once the report is approved or escalated."""
    model_notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ScanContext:
    knowledge: Knowledge
    today: date
    learned: Callable[[], Learned]
    """Called only when a name is unknown, because the store is slow to import."""
    models: ModelSession | None = None
    explain: bool = False
