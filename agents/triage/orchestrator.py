"""Decides what a run is about."""

from housecheck.clock import Clock
from housecheck.maintenance.items import Item, Status
from housecheck.maintenance.patterns import call_out
from housecheck.maintenance.rows import NOT_DONE, by_priority, latest, load_items
from housecheck.maintenance.rules.scope import Scope, understand
from housecheck.maintenance.runs.publishing import Agenda, NothingToReviewError, Request
from housecheck.storage.database import Database
from housecheck.text import count

_MOST_NAMED = 10


async def plan_agenda(database: Database, clock: Clock, request: Request) -> Agenda:
    scope = understand(request.phrase)
    async with database.read() as connection:
        revision = await latest(connection, "revision")
        unfinished = by_priority(await load_items(connection, clock, NOT_DONE))
        covered, left_out = [], []
        for item in unfinished:
            in_scope = item.category in scope.categories and item.quadrant in scope.quadrants
            if in_scope and item.status is not Status.DEFERRED:
                covered.append(item)
            elif item.emergency:
                left_out.append(item)
        callouts = await call_out(connection, clock, covered)
    if left_out:
        named = ", ".join(f"{item.id} ({item.status})" for item in left_out[:_MOST_NAMED])
        callouts.insert(0, f"Unresolved emergencies outside this review: {named}.")
    if not covered and request.unless_empty:
        raise NothingToReviewError(" ".join([_why_empty(scope, unfinished), *callouts]))
    return Agenda(request, f"Covers {scope.understood}.", covered, callouts, revision)


def _why_empty(scope: Scope, unfinished: list[Item]) -> str:
    if not unfinished:
        return "Nothing is open, so there is nothing to triage."
    deferred = sum(item.status is Status.DEFERRED for item in unfinished)
    others = {"deferred item": deferred, "other open item": len(unfinished) - deferred}
    held = " and ".join(count(number, noun) for noun, number in others.items() if number)
    return f"Nothing to triage for {scope.understood}. The registry has {held}."
