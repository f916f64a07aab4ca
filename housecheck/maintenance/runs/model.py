"""A triage run, as front ends see it."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from housecheck.maintenance.items import Item, Status
from housecheck.maintenance.vocabulary import Advice, Category, Hazard, Quadrant
from housecheck.people.actor import Actor
from housecheck.providers.interface import ModelCall

BY_PLAYBOOK = "playbook"


class RunStatus(StrEnum):
    WAITING = "waiting"
    DONE = "done"
    SUPERSEDED = "superseded"


class Decision(StrEnum):
    APPROVED = "approved"
    DEFERRED = "deferred"
    NOTED = "noted"


class Choice(BaseModel):
    """One person's answer on one item."""

    item_id: str
    decision: Decision
    note: str | None = None
    until: date | None = None
    saw: str | None = None
    """`advised_by` of the recommendation in front of them, which the record then keeps."""


def choices_from(ids: Mapping[Decision, Sequence[str] | None], until: date | None) -> list[Choice]:
    """From a command's or a tool's lists of ids. One entry may hold several, with commas."""
    return [
        Choice(item_id=item_id, decision=decision, until=until)
        for decision, entries in ids.items()
        for entry in entries or ()
        for item_id in entry.split(",")
    ]


class Snapshot(BaseModel):
    """What a run shows of an item. It follows the registry until the run ends."""

    id: str
    title: str
    category: Category
    location: str | None
    quadrant: Quadrant
    urgency: float
    impact: float
    emergency: bool
    hazard: Hazard | None
    status: Status
    due: date | None
    assignee: str | None
    flags: list[str]


_SHOWN_AS_STORED = set(Snapshot.model_fields) - {"urgency", "impact", "flags"}


def snapshot_of(item: Item) -> dict[str, Any]:
    """A `Snapshot`'s fields, as JSON."""
    today = {"urgency": item.urgency_now, "impact": item.impact_now, "flags": item.flags}
    return item.model_dump(mode="json", include=_SHOWN_AS_STORED) | today


class RunItem(Advice, Snapshot):
    needs_decision: bool
    decision: Decision | None
    action_seen: str | None
    """The recommendation that whoever decided had in front of them."""
    decided_by: Actor | None
    decided_at: datetime | None
    note: str | None
    deferred_until: date | None
    withdrawn: str | None
    """Why this run no longer asks about it: it was settled elsewhere, or a newer run took it over."""

    @property
    def pending(self) -> bool:
        return self.needs_decision and not self.decision


class Tally(BaseModel):
    """Counts over the whole run, whichever of its items are listed."""

    items: int = 0
    asked: int = 0
    """Items that the run put up for a decision."""
    pending: int = 0
    approved: int = 0
    deferred: int = 0
    noted: int = 0
    quadrants: dict[Quadrant, int] = {}


class RunSummary(BaseModel):
    run_id: str
    status: RunStatus
    revision: int
    """Rises with every change, so that a front end can tell when its copy is old."""
    phrase: str
    understood: str
    channel: str | None
    started_at: datetime
    started_by: Actor
    closed_at: datetime | None
    """When the review ended. The report follows within moments."""
    finished_by: Actor | None
    """Who ended the review before every item was decided."""
    superseded_by: str | None
    consulting: bool
    """Models are still at work, and the recommendations may yet be updated."""
    tally: Tally

    @property
    def awaits_report(self) -> bool:
        """People have done their part."""
        return self.status is RunStatus.WAITING and bool(self.closed_at or not self.tally.pending)


class Run(RunSummary):
    callouts: list[str]
    note: str | None
    items: list[RunItem]
    """Most pressing first."""
    summary: str | None
    synthesized_by: str | None
    report: str | None
    """Markdown, once the run is done."""
    model_notes: list[str]
    """Where a model was unavailable or overruled."""
    model_calls: list[ModelCall]
