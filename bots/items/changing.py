"""The rest of an item's life."""

import re
from collections.abc import Awaitable, Callable
from datetime import date
from typing import Any

from bots.ids import Action, Form, Step
from bots.items.browsing import present
from bots.items.forms import edit_form, mark, step_form
from bots.items.rights import rank_to_take
from bots.plumbing.people import Rank
from bots.plumbing.router import Router, Visit
from housecheck.errors import InputError
from housecheck.maintenance.items import Details, Item
from housecheck.maintenance.recurrence import parse_recurrence
from housecheck.maintenance.transfer.values import money
from housecheck.maintenance.vocabulary import HIGH, Quadrant
from housecheck.reports import phrases
from housecheck.text import shorten

_HIGH_SCORE, _LOW_SCORE = 0.8, 0.3
_DONE = re.compile(r"(?P<item>[a-z]{2} \d+\b|[^\s,:]+)[\s,:]*(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
# A bare number before words may be a count ("2 washers"), so there a cost needs its sign or the word.
_COST = re.compile(
    r"(?:(?:cost|for)[\s:]*(?=[$€£]?-?\d)|(?=[$€£]|\S+[$€£](?:\s|$)|\S+$))"
    r"(?P<cost>[$€£]?-?\d(?:[\d.,]*\d)?[$€£]?)[.,]?(?:\s+|$)",
    re.IGNORECASE,
)


def register(app: Router) -> None:
    app.action(
        Action.STEP, _on_step, needs=Rank.GUEST, opens_modal=lambda it: not it.value.startswith(Step.START)
    )
    app.action(Action.MERGE, _on_merge, needs=Rank.MEMBER)
    app.form(Form.STEP, _on_step_form, needs=Rank.GUEST)
    app.form(Form.EDIT, _on_edit_form, needs=Rank.GUEST)


async def done(visit: Visit, text: str) -> None:
    """Reads "PL-7", "PL-7 85" or "PL-7 $85 new washer"."""
    if not (typed := _DONE.match(text)):
        raise InputError("Name an item, and its cost if you know it, as in /triage done PL-7 $85 new washer.")
    cost = _COST.match(typed["rest"])
    fields = {"cost": cost["cost"], "note": typed["rest"][cost.end() :]} if cost else {"note": typed["rest"]}
    await _take(visit, Step.DONE, typed["item"], fields)


async def _allowed_item(visit: Visit, step: Step, item_id: str) -> Item:
    item = await visit.services.registry.get(item_id)
    visit.person.require(rank_to_take(step, visit.person, item))
    return item


async def _on_step(visit: Visit) -> None:
    name, item_id = visit.incoming.value.split()
    if (step := Step(name)) is Step.START:
        await _take(visit, step, item_id, {})
        return
    item = await _allowed_item(visit, step, item_id)
    editing = step is Step.EDIT
    await visit.reply.show(
        edit_form(item, may_decide=visit.person.may_decide) if editing else step_form(step, item)
    )


async def _on_merge(visit: Visit) -> None:
    duplicate, kept = visit.incoming.value.split()
    await _take(visit, Step.MERGE, duplicate, {"into": kept})


async def _on_step_form(visit: Visit) -> None:
    metadata = visit.incoming.metadata
    await _take(visit, Step(metadata["step"]), metadata["item"], visit.incoming.fields)


async def _take(visit: Visit, step: Step, item_id: str, fields: dict[str, Any]) -> None:
    item_id = (await _allowed_item(visit, step, item_id)).id
    registry, actor = visit.services.registry, visit.person.actor
    note, day = fields.get("note"), date.fromisoformat(fields["date"]) if fields.get("date") else None
    changes: dict[Step, Callable[[], Awaitable[Item]]] = {
        Step.DONE: lambda: registry.done(item_id, actor, cost=_cost(visit, fields.get("cost")), note=note),
        Step.NEWS: lambda: registry.add_news(item_id, note or "", actor),
        Step.NOT_EMERGENCY: lambda: registry.not_an_emergency(item_id, actor, note=note),
        Step.START: lambda: registry.start(item_id, actor),
        Step.DEFER: lambda: registry.defer(item_id, actor, until=day, note=note),
        Step.SKIP: lambda: registry.skip(item_id, actor, next_due=day, note=note),
        Step.DECLINE: lambda: registry.decline(item_id, actor, note=note),
        Step.MERGE: lambda: registry.merge(item_id, fields["into"], actor),
        Step.REOPEN: lambda: registry.reopen(item_id, actor, note=note),
    }
    item = await changes[step]()
    lead = {
        Step.MERGE: f"{item_id} is now merged into {item.id}.",
        Step.NEWS: f"Added your news to {item_id}.",
        Step.NOT_EMERGENCY: f"{item_id} is no longer an emergency.",
    }.get(step, f"{item_id} is now {phrases.state(item)}.")
    await present(visit, item, lead, replace=True)


def _cost(visit: Visit, text: str | None) -> float | None:
    if not text:
        return None
    try:
        # Slack's number box has one spelling; a command may have any.
        return float(text) if visit.incoming.submitted else money(text)
    except InputError as error:
        raise InputError(f'The cost "{shorten(text, 40)}" {error}.') from None


async def _on_edit_form(visit: Visit) -> None:
    item = await _allowed_item(visit, Step.EDIT, visit.incoming.metadata["item"])
    shown = visit.incoming.metadata["shown"]
    changes = {name: value for name, value in visit.incoming.fields.items() if mark(value) != shown[name]}
    if changes.keys() & {"quadrant", "assignee_slack_id"}:
        visit.person.require(Rank.DECIDER)
    if changes.get("recurrence"):
        changes["recurrence"] = parse_recurrence(changes["recurrence"])
    if "quadrant" in changes:
        quadrant = Quadrant(changes.pop("quadrant"))
        changes["urgency"] = _score(item.urgency, high=quadrant.urgent)
        changes["impact"] = _score(item.impact, high=quadrant.high_impact)
    if "assignee_slack_id" in changes:
        changes["assignee"] = await _owner_name(visit, changes["assignee_slack_id"])
    edited = await visit.services.registry.edit(item.id, Details(**changes), visit.person.actor)
    await present(visit, edited, f"Saved {item.id}." if changes else "Nothing was changed.")


def _score(current: float, *, high: bool) -> float:
    if (current >= HIGH) == high:
        return current
    return _HIGH_SCORE if high else _LOW_SCORE


async def _owner_name(visit: Visit, user_id: str | None) -> str | None:
    if not user_id:
        return None
    owner = await visit.bot.people.get(user_id)
    if owner.rank is Rank.OUTSIDER:
        raise InputError(f"{owner.name} is not a person in this workspace, so cannot own an item.")
    return owner.name
