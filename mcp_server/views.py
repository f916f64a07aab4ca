"""Results cut to the size of an assistant's context. Their fields are those of the command line's JSON."""

from collections.abc import Sequence
from datetime import date
from typing import Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from housecheck.maintenance.items import Status
from housecheck.maintenance.runs.model import Decision, RunStatus, Tally
from housecheck.maintenance.vocabulary import Category, Hazard, Quadrant

WHOLE_CHARACTERS = 16_000
"""A result up to this size comes whole. A larger one comes in pages of half as much."""
MOST_WHOLE_ROWS = 80


class View(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @classmethod
    def of_each(cls, sources: Sequence[object]) -> list[Self]:
        return [cls.model_validate(source) for source in sources]


def size(value: object) -> int:
    return len(to_json(value).decode())


def fit[Row: BaseModel](rows: Sequence[Row], total: int, *, beside: object = None) -> list[Row]:
    """All `total` rows if they fit in one answer with `beside`; otherwise a page of them, never empty."""
    taken = size(beside)
    if len(rows) == total and taken + size(rows) <= WHOLE_CHARACTERS:
        return list(rows)
    page: list[Row] = []
    for row in rows:
        taken += size(row)
        if page and taken > WHOLE_CHARACTERS // 2:
            break
        page.append(row)
    return page


def next_offset(offset: int, shown: int, total: int) -> int | None:
    return offset + shown if offset + shown < total else None


class ItemLine(View):
    id: str
    title: str
    category: Category
    quadrant: Quadrant
    emergency: bool
    status: Status
    due: date | None
    location: str | None
    assignee: str | None
    flags: list[str]


class ItemPage(BaseModel):
    items: list[ItemLine] = Field(description="Most pressing first.")
    total: int
    next_offset: int | None


class RunLine(View):
    id: str
    title: str
    quadrant: Quadrant
    emergency: bool
    hazard: Hazard | None = Field(description="For an emergency: safety steps to pass on at once.")
    needs_decision: bool
    action: str
    rationale: str
    confidence: float
    professional: bool
    cost_low: int = Field(description="An estimate, in US dollars.")
    cost_high: int
    advised_by: str
    decision: Decision | None
    note: str | None


class RunHead(View):
    run_id: str
    status: RunStatus
    understood: str
    tally: Tally
    superseded_by: str | None


class RunPage(RunHead):
    callouts: list[str]
    model_notes: list[str]
    report: str | None = Field(description="Markdown, once the run is done. A long one is abridged.")
    items: list[RunLine] = Field(description="While the run waits, those that await a decision come first.")
    next_offset: int | None = Field(description="Pass it to get_report for more items.")
    next_step: str
