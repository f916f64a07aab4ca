"""What may happen to an item, whether it is asked for directly or decided in a run."""

import math
import re
from datetime import date, timedelta

from housecheck.errors import ConflictError, InputError
from housecheck.maintenance.changes import Changes
from housecheck.maintenance.drafting import check_date, judge, revision
from housecheck.maintenance.false_alarms import cleared_with
from housecheck.maintenance.items import (
    ADDED_WORDS,
    BY_PERSON,
    DEFER_DAYS,
    TEXT_LIMIT,
    Details,
    Item,
    Resolution,
    Status,
)
from housecheck.text import fold

EMERGENCY_DEFER_DAYS = 1
_WORSE = re.compile(r"(?<!\bno )(?<!not )(?<!n't )\b(worse\w*|spreading|bigger|louder|faster|stronger)\b")
_BOOKKEEPING = {"scored_by", "model_quadrant", "reason", "assignee_slack_id", "hazard", "status"}
_OUTCOMES: dict[Resolution, str] = {
    "fixed": "marked done",
    "declined": "declined",
    "merged": "merged",
    "skipped": "skipped",
}


def require_unfinished(item: Item) -> None:
    if item.status is Status.DONE:
        outcome = _OUTCOMES[item.resolution or "fixed"]
        onward = f" It continues as {item.continued_in}." if item.continued_in else ""
        raise ConflictError(f"{item.id} was already {outcome}.{onward}")


def edit(changes: Changes, item: Item, details: Details) -> Item:
    fields = revision(item, details, changes.today)
    if not fields:
        return item
    was = [f"{name} (was: {getattr(item, name) or 'none'})" for name in sorted(fields.keys() - _BOOKKEEPING)]
    edited = changes.update(item, "edited", "; ".join(was) or None, **fields)
    if "assignee_slack_id" in fields:
        changes.tell_assignee(edited)
    due_while_asleep = "due" in fields and edited.due and edited.due < (edited.deferred_until or date.min)
    return _wake(changes, edited) if _is_worse(edited, item) or due_while_asleep else edited


def add_news(changes: Changes, item: Item, news: str) -> Item:
    """News joins the item's words. It can raise the scores or reveal an emergency, and never lowers them."""
    require_unfinished(item)
    description = f"{item.description}\nUpdate {changes.today}: {' '.join(news.split())}".strip()
    found = judge(news, item.false_alarm, changes.today)
    said_worse = bool(_WORSE.search(fold(news)))
    # A hazard has a floor of its own, which goes when the hazard does.
    raises_scores = said_worse and not found.hazard
    updated = changes.update(
        item,
        "updated",
        news,
        # The history keeps every update, so a very long description need not.
        description=description if len(description) <= TEXT_LIMIT else item.description,
        hazard=found.hazard or item.hazard,
        urgency=max(item.urgency, found.urgency) if raises_scores else item.urgency,
        impact=max(item.impact, found.impact) if raises_scores else item.impact,
    )
    return _wake(changes, updated) if said_worse or _is_worse(updated, item) else updated


def call_false_alarm(changes: Changes, item: Item, reason: str | None) -> Item:
    """End an emergency that the rules misread. The item stays, as an ordinary repair."""
    require_unfinished(item)
    if not item.hazard:
        raise ConflictError(f"{item.id} is not an emergency.")
    if not reason:
        raise InputError(f"Give a reason why {item.id} is not an emergency ({item.hazard.name}).")
    cleared, scores = cleared_with(item.false_alarm, item.text), {}
    # Only an emergency gets full marks from the rules. Lower scores were the item's own.
    if item.scored_by != BY_PERSON and item.urgency == item.impact == 1:
        scores = judge(item.text, cleared, changes.today).model_dump(include={"urgency", "impact", "reason"})
    changes.tell_reporters(item, "was marked as not an emergency", reason)
    what = f"marked as not an emergency (was: {item.hazard.name})"
    return changes.update(item, what, reason, hazard=None, false_alarm=cleared, **scores)


def approve(changes: Changes, item: Item, note: str | None) -> Item:
    require_unfinished(item)
    changes.tell_reporters(item, "was approved", note)
    status = Status.IN_PROGRESS if item.status is Status.IN_PROGRESS else Status.SCHEDULED
    return changes.update(item, "approved", note, status=status)


def defer(changes: Changes, item: Item, until: date | None, note: str | None) -> Item:
    require_unfinished(item)
    if item.hazard and not note:
        raise InputError(f"{item.id} is an emergency ({item.hazard.name}). Give a reason to defer it.")
    if until is None:
        until = changes.today + timedelta(EMERGENCY_DEFER_DAYS if item.hazard else DEFER_DAYS)
        if item.due and changes.today < item.due < until:
            until = item.due
    if check_date(until) <= changes.today:
        raise InputError(f"Defer {item.id} to a date after today, not {until}.")
    what = f"deferred until {until}"
    changes.tell_reporters(item, f"was {what}", note)
    return changes.update(
        item, what, note, status=Status.DEFERRED, deferred_until=until, deferrals=item.deferrals + 1
    )


def start(changes: Changes, item: Item, note: str | None) -> Item:
    require_unfinished(item)
    if item.status is Status.IN_PROGRESS:
        raise ConflictError(f"{item.id} is already in progress.")
    return changes.update(item, "started", note, status=Status.IN_PROGRESS)


async def close(
    changes: Changes,
    item: Item,
    resolution: Resolution,
    note: str | None,
    *,
    cost: float | None = None,
    next_due: date | None = None,
) -> Item:
    """Finish, skip or decline an item. Declining a recurring job ends its series."""
    require_unfinished(item)
    if cost is not None and not (math.isfinite(cost) and cost >= 0):
        raise InputError(f"The cost must be zero or more, not {cost:g}.")
    if resolution == "skipped" and not item.recurrence:
        raise InputError(f"{item.id} does not repeat, so it cannot be skipped. Defer or decline it.")
    if resolution == "declined" and item.hazard and not note:
        raise InputError(f"{item.id} is an emergency ({item.hazard.name}). Give a reason to decline it.")
    following = item.continued_in
    if resolution != "declined" and not following:
        following = _add_next_occurrence(changes, item, next_due)
    elif resolution == "declined" and following:
        await _end_series(changes, following, note)
    changes.tell_reporters(item, f"was {_OUTCOMES[resolution]}", note)
    return changes.update(
        item,
        _OUTCOMES[resolution],
        note,
        status=Status.DONE,
        resolution=resolution,
        closed_at=changes.now,
        cost=item.cost if cost is None else cost,
        continued_in=following,
    )


def reopen(changes: Changes, item: Item, note: str | None) -> Item:
    """Bring back a closed item, or wake a deferred one."""
    if item.status not in (Status.DONE, Status.DEFERRED):
        raise ConflictError(f"{item.id} is neither closed nor deferred.")
    changes.tell_reporters(item, "was reopened", note)
    # A recurring job keeps its link, so that finishing it again starts no second series.
    following = None if item.resolution == "merged" else item.continued_in
    cleared = dict.fromkeys(("resolution", "closed_at", "deferred_until"))
    return changes.update(item, "reopened", note, status=Status.OPEN, continued_in=following, **cleared)


def merge(changes: Changes, duplicate: Item, kept: Item, note: str | None) -> Item:
    """Close a duplicate. The kept item takes its words, and the more pressing of everything."""
    if duplicate.id == kept.id:
        raise InputError(f"{kept.id} cannot be merged into itself.")
    require_unfinished(duplicate)
    require_unfinished(kept)
    changes.update(
        duplicate,
        f"merged into {kept.id}",
        note,
        status=Status.DONE,
        resolution="merged",
        closed_at=changes.now,
        continued_in=kept.id,
    )
    changes.tell_reporters(duplicate, f"was merged into {kept.id}", note)
    filled = ("location", "assignee", "assignee_slack_id", "recurrence", "hazard", "model_quadrant")
    merged = changes.update(
        kept,
        f"took in {duplicate.id}",
        description=f"{kept.description}\nAlso reported as {duplicate.id}: {duplicate.text}".strip()[
            :TEXT_LIMIT
        ],
        false_alarm=cleared_with(kept.false_alarm, duplicate.false_alarm),
        followers=sorted(filter(None, {*kept.followers, *duplicate.followers, duplicate.reporter_slack_id})),
        scored_by=BY_PERSON if duplicate.scored_by == BY_PERSON else kept.scored_by,
        urgency=max(kept.urgency, duplicate.urgency),
        impact=max(kept.impact, duplicate.impact),
        due=min(filter(None, (kept.due, duplicate.due)), default=None),
        **{name: getattr(kept, name) or getattr(duplicate, name) for name in filled},
    )
    return _wake(changes, merged) if _is_worse(merged, kept) else merged


def _is_worse(now: Item, before: Item) -> bool:
    new_danger = now.hazard is not None and (not before.hazard or before.hazard.kind != now.hazard.kind)
    return new_danger or not before.quadrant.covers(now.quadrant)


def _wake(changes: Changes, item: Item) -> Item:
    if item.status is not Status.DEFERRED:
        return item
    return changes.update(item, "came back early", deferred_until=changes.today)


async def _end_series(changes: Changes, following: str, note: str | None) -> None:
    """An occurrence that was reopened already has successors."""
    item = await changes.find(following)
    while item.status is Status.DONE and item.continued_in and item.resolution != "merged":
        item = await changes.find(item.continued_in)
    if item.status is not Status.DONE:
        await close(changes, item, "declined", note)


def _add_next_occurrence(changes: Changes, item: Item, chosen: date | None) -> str | None:
    if not item.recurrence:
        return None
    if chosen and check_date(chosen) <= changes.today:
        raise InputError(f"The next {item.id} must fall after today, not on {chosen}.")
    due = chosen or item.recurrence.next_due(item.due or changes.today, changes.today)
    # What happened to this occurrence, an emergency above all, is not the next one's.
    inherited = {name: getattr(item, name) for name in Details.model_fields} | {
        "due": due,
        "description": ADDED_WORDS.split(item.description)[0],
    }
    if item.scored_by != BY_PERSON:
        inherited |= {"urgency": None, "impact": None}
    asleep = {"status": Status.DEFERRED, "deferred_until": item.recurrence.wakes_on(due)}
    following = changes.draft(Details(**inherited), extra=item.extra, false_alarm=item.false_alarm, **asleep)
    return changes.add(following, f"follows {item.id}").id
