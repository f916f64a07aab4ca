"""An item in the registry, and how its priority follows from the date."""

import re
from collections.abc import Collection, Mapping
from datetime import date, datetime
from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance.recurrence import Recurrence, parse_recurrence
from housecheck.maintenance.vocabulary import HIGH, Category, Hazard, Quadrant
from housecheck.people.actor import Actor
from housecheck.text import count

TITLE_LIMIT = 160
TEXT_LIMIT = 20_000
NOTE_LIMIT = 2_000
STALE_DAYS = 14
DEFER_DAYS = 14
REPEATED_DEFERRALS = 2
BY_PERSON = "person"
BY_RULES = "rules"
PREFIXES = {
    Category.HVAC: "HV",
    Category.PLUMBING: "PL",
    Category.ELECTRICAL: "EL",
    Category.APPLIANCE: "AP",
    Category.GENERAL: "GN",
}
ITEM_ID = re.compile(rf"\b((?:{'|'.join(PREFIXES.values())})-\d+)\b")
ADDED_WORDS = re.compile(r"^(?:Update \d{4}-\d\d-\d\d|Also reported as [A-Z]{2}-\d+): ", re.MULTILINE)
"""Where news and merges begin to add to a description."""

_CLEARABLE = ("description", "location", "due", "repeat", "assignee")
_HAZARD_FLOOR = 0.95
_RISE_PER_DAY_OVERDUE = 0.01
_OVERDUE_CEILING = 0.9
_QUADRANT_WEIGHT = {quadrant: 10 * place for place, quadrant in enumerate(reversed(Quadrant))}


class Status(StrEnum):
    OPEN = "open"
    SCHEDULED = "scheduled"
    IN_PROGRESS = "in_progress"
    DEFERRED = "deferred"
    DONE = "done"


Resolution = Literal["fixed", "declined", "merged", "skipped"]


class StoredItem(BaseModel):
    """An item as the registry keeps it."""

    number: int
    id: str
    """Never changes, even if the category is corrected later."""
    ref: str
    """Tells this item from those of any other registry or file, so that importing twice adds nothing."""
    title: str
    description: str = ""
    category: Category
    location: str | None = None
    urgency: float
    impact: float
    scored_by: str
    """`person`, `rules`, or the provider whose model gave `model_quadrant`."""
    model_quadrant: Quadrant | None = None
    reason: str
    hazard: Hazard | None = None
    false_alarm: str | None = None
    """Its sentences that a person has said report no emergency."""
    status: Status = Status.OPEN
    resolution: Resolution | None = None
    due: date | None = None
    deferred_until: date | None = None
    deferrals: int = 0
    recurrence: Recurrence | None = None
    continued_in: str | None = None
    """The item that this one was merged into, or its next occurrence."""
    assignee: str | None = None
    assignee_slack_id: str | None = None
    reporter: str | None = None
    reporter_slack_id: str | None = None
    followers: list[str] = Field(default_factory=list)
    """Slack ids of those whose reports were merged into this one."""
    cost: float | None = None
    """What it really cost."""
    extra: dict[str, str] = Field(default_factory=dict)
    """Imported columns that have no field of ours."""
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None = None

    @property
    def text(self) -> str:
        """All that was written about it. A title cut from a long report is not repeated."""
        if self.description.startswith(self.title.removesuffix("…")):
            return self.description
        return f"{self.title}.\n{self.description}" if self.description else self.title


class Item(StoredItem):
    """An item as it stands today."""

    quadrant: Quadrant
    urgency_now: float
    impact_now: float
    emergency: bool
    days_overdue: int
    stale: bool
    returned: bool
    """Its deferral has ended, and nobody has decided on it since."""

    @property
    def priority(self) -> float:
        """Higher comes first: emergencies, then by quadrant, then by scores."""
        return 100 * self.emergency + _QUADRANT_WEIGHT[self.quadrant] + self.urgency_now + self.impact_now

    @property
    def flags(self) -> list[str]:
        flags = {
            f"overdue by {count(self.days_overdue, 'day')}": self.days_overdue,
            "back from deferral": self.returned,
            f"deferred {self.deferrals} times": self.deferrals >= REPEATED_DEFERRALS,
            "stale": self.stale,
        }
        return [flag for flag, applies in flags.items() if applies]


def standing(stored: Mapping[str, Any], clock: Clock, today: date) -> Item:
    """Apply what time and the rules add to a row's or a `StoredItem`'s scores. None of it can lower one."""
    status, urgency, impact = Status(stored["status"]), stored["urgency"], stored["impact"]
    due, until = stored["due"], stored["deferred_until"]
    touched = clock.local(stored["updated_at"]).date()
    if status is Status.DEFERRED and (until or today) <= today:
        status, touched = Status.OPEN, max(touched, until or touched)
    active = status not in (Status.DONE, Status.DEFERRED)
    if stored["model_quadrant"]:
        rated = Quadrant(stored["model_quadrant"])
        urgency, impact = max(urgency, HIGH * rated.urgent), max(impact, HIGH * rated.high_impact)
    overdue = max((today - due).days, 0) if due and active else 0
    if overdue:
        urgency = max(urgency, min(HIGH + overdue * _RISE_PER_DAY_OVERDUE, _OVERDUE_CEILING))
    if stored["hazard"]:
        urgency, impact = max(urgency, _HAZARD_FLOOR), max(impact, _HAZARD_FLOOR)
    return Item.model_validate(
        {
            **stored,
            "status": status,
            "quadrant": Quadrant.of(urgency, impact),
            "urgency_now": round(urgency, 2),
            "impact_now": round(impact, 2),
            "emergency": stored["hazard"] is not None,
            "days_overdue": overdue,
            "stale": active and (today - touched).days >= STALE_DAYS,
            "returned": status is Status.OPEN and bool(until and stored["deferrals"]),
        }
    )


class Details(BaseModel):
    """What a person may state about an item. Adding leaves the rest to the rules; editing leaves it as it is.

    In an edit, a field set to None is cleared.
    """

    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    description: str | None = None
    category: Category | None = None
    location: str | None = None
    urgency: float | None = None
    impact: float | None = None
    due: date | None = None
    recurrence: Recurrence | None = None
    assignee: str | None = None
    assignee_slack_id: str | None = None

    @classmethod
    def stated(cls, *, repeat: str | None = None, clear: Collection[str] = (), **options: Any) -> Self:
        """From a command's or a tool's options, where None means "not said"."""
        if unknown := set(clear) - set(_CLEARABLE):
            raise InputError(f"Cannot clear {min(unknown)}. Choose from: {', '.join(_CLEARABLE)}.")
        options["recurrence"] = parse_recurrence(repeat) if repeat else None
        cleared = dict.fromkeys("recurrence" if name == "repeat" else name for name in clear)
        return cls(**cleared | {name: value for name, value in options.items() if value is not None})


class Event(BaseModel):
    at: datetime
    by: Actor
    what: str
    note: str | None = None


class ItemWithHistory(Item):
    history: list[Event]


class Report(Item):
    """A new item, with what the registry already holds of its kind."""

    duplicates: list[Item] = Field(default_factory=list)
    past_repairs: list[Item] = Field(default_factory=list)
    model_notes: list[str] = Field(default_factory=list)
