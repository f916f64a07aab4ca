"""Recurring jobs that arrive finished. Each series goes on, and only once."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import date, timedelta
from uuid import uuid4

from housecheck.clock import Clock
from housecheck.maintenance.items import DEFER_DAYS, Details, Status, StoredItem
from housecheck.maintenance.transfer.columns import is_known
from housecheck.maintenance.transfer.dates import looks_like_date
from housecheck.maintenance.transfer.entry import Entry
from housecheck.sheets.model import key
from housecheck.text import fold

CONTINUING = ("fixed", "skipped")
"""Declining a recurring job ends its series; these do not."""
_INHERITED = (
    *Details.model_fields,
    "id",
    "scored_by",
    "model_quadrant",
    "reason",
    "hazard",
    "false_alarm",
    "extra",
)


def carry_on(
    new: Sequence[Entry], held: Iterable[StoredItem], clock: Clock
) -> tuple[list[Entry], list[tuple[Entry, StoredItem]]]:
    """The next occurrences to add, and each finished entry with the item in which it continues.

    A log lists one job many times, and another product's export may hold the next occurrence already.
    """
    going: dict[Hashable, StoredItem] = {}
    for item in (*held, *(entry.item for entry in new)):
        if item.recurrence and item.status is not Status.DONE:
            going |= dict.fromkeys(_series(item), item)
    added, links = [], []
    finished = (entry for entry in new if entry.continues)
    for entry in sorted(finished, key=lambda entry: entry.item.due or date.min, reverse=True):
        job, wording = _series(entry.item)
        # Rows with a completion date are a log, whose notes differ from visit to visit.
        following = going.get(job if entry.item.closed_at else wording)
        if not following:
            following = going[job] = going[wording] = _following(entry.item, clock)
            added.append(Entry(entry.row, following))
        links.append((entry, following))
    return added, links


def set_sleep(item: StoredItem, today: date) -> None:
    """Items on hold and far-off repeats sleep. An emergency does not: deferring one takes a reason."""
    if item.status is Status.DEFERRED and item.hazard:
        item.status, item.deferred_until = Status.OPEN, None
    elif item.status is Status.DEFERRED:
        item.deferred_until = item.deferred_until or today + timedelta(DEFER_DAYS)
    elif item.status is Status.OPEN and item.recurrence and item.due and not item.hazard:
        wakes = item.recurrence.wakes_on(item.due)
        if wakes > today:
            item.status, item.deferred_until = Status.DEFERRED, wakes


def _series(item: StoredItem) -> tuple[Hashable, Hashable]:
    """The job, and the job in these very words. A column such as "Flat" or "Asset" tells two jobs apart."""
    apart = frozenset(
        (key(name), fold(cell))
        for name, cell in item.extra.items()
        if not is_known(name) and not looks_like_date(cell)
    )
    job = (fold(item.title), fold(item.location or ""), str(item.recurrence), apart)
    return job, (job, fold(item.description))


def _following(item: StoredItem, clock: Clock) -> StoredItem:
    now, today = clock.now(), clock.today()
    closed_on = clock.local(item.closed_at).date() if item.closed_at else today
    due = item.recurrence and item.recurrence.next_due(item.due or closed_on, closed_on)
    inherited = {name: getattr(item, name) for name in _INHERITED} | {"due": due}
    following = StoredItem(**inherited, number=0, ref=uuid4().hex, created_at=now, updated_at=now)
    set_sleep(following, today)
    return following
