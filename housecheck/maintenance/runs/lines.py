"""A run's line for each item, kept in step with the registry while the run waits."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import bindparam, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.maintenance.items import Item, Status
from housecheck.maintenance.rules.playbooks import advise
from housecheck.maintenance.runs.model import snapshot_of
from housecheck.people.actor import Actor
from housecheck.storage.tables.runs import run_history, run_items

OPEN_RUNS = select(run_history.c.run_id).where(run_history.c.closed_at.is_(None))
UNSETTLED = run_items.c.decision.is_(None) & run_items.c.withdrawn.is_(None)
PENDING = run_items.c.needs_decision & UNSETTLED
_SETTLED_ELSEWHERE = "set to"
MOST_NAMED_IDS = 500
"""Beyond this, reading every row beats naming each in the query."""


def needs_decision(item: Item) -> bool:
    return item.status is Status.OPEN and item.quadrant.high_impact


def line_for(item: Item) -> dict[str, Any]:
    return {
        "priority": item.priority,
        "quadrant": item.quadrant,
        "needs_decision": needs_decision(item),
        "snapshot": snapshot_of(item),
    }


async def update_lines(connection: AsyncConnection, lines: list[dict[str, Any]]) -> None:
    """Set the same columns on many lines. Each names its line by `run` and `item`."""
    if lines:
        key = (run_items.c.run_id == bindparam("run")) & (run_items.c.item_id == bindparam("item"))
        await connection.execute(update(run_items).where(key), lines)


async def update_runs(connection: AsyncConnection, run_ids: Collection[str], **values: Any) -> None:
    if run_ids:
        changed = update(run_history).where(run_history.c.run_id.in_(run_ids))
        await connection.execute(changed.values(revision=run_history.c.revision + 1, **values))


async def follow_items(
    connection: AsyncConnection, changed: Mapping[str, Item], actor: Actor, reworded: Collection[str] = ()
) -> None:
    """Refresh these items in every open run, and stop asking about any that was settled elsewhere."""
    columns = run_items.c["run_id", "item_id", "needs_decision", "decision", "withdrawn"]
    query = select(*columns).where(run_items.c.run_id.in_(OPEN_RUNS))
    if len(changed) <= MOST_NAMED_IDS:
        query = query.where(run_items.c.item_id.in_(changed))
    lines, readvised = [], []
    for run_id, item_id, asked, decision, withdrawn in await connection.execute(query):
        if not (item := changed.get(item_id)):
            continue
        key = {"run": run_id, "item": item_id}
        if item_id in reworded and not decision:
            advice = vars(advise(item.text, item.category, item.hazard))
            readvised.append(key | {"advice": advice, "later_advice": None})
        line = line_for(item) | key
        # Back from being settled elsewhere, it is this run's question again, unless a newer run has it.
        is_back = item.status is Status.OPEN and withdrawn and withdrawn.startswith(_SETTLED_ELSEWHERE)
        line["withdrawn"] = None if is_back else withdrawn
        # A question that people have seen stays asked; a settled line is never asked anew.
        line["needs_decision"] = asked or (line["needs_decision"] and not decision and not withdrawn)
        if asked and not decision and not withdrawn and item.status is not Status.OPEN:
            line["withdrawn"] = f"{_SETTLED_ELSEWHERE} {item.status.replace('_', ' ')} by {actor}"
        lines.append(line)
    await update_lines(connection, lines)
    await update_lines(connection, readvised)
    await update_runs(connection, {line["run"] for line in lines})
