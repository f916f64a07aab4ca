"""Recording decisions. One serial transaction checks and writes, so each click counts exactly once."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import RowMapping, select, update

from housecheck.errors import ConflictError, InputError, NotFoundError
from housecheck.maintenance import lifecycle
from housecheck.maintenance.changes import Changes, clean_note
from housecheck.maintenance.items import Item
from housecheck.maintenance.runs.history import find_run
from housecheck.maintenance.runs.lines import PENDING, update_lines, update_runs
from housecheck.maintenance.runs.model import Choice, Decision, RunStatus
from housecheck.people.actor import Actor
from housecheck.storage.tables.runs import run_items
from housecheck.turns import map_in_turns


async def record_decisions(
    changes: Changes,
    run_id: str,
    choices: Sequence[Choice],
    *,
    approve_rest: bool,
    finish: bool,
    note: str | None,
) -> str:
    """Record every choice or none, and return the run's id. `note` serves any choice, or else the run."""
    if not (choices or approve_rest or finish):
        raise InputError("Nothing to decide: approve, defer or note an item, or finish the review.")
    note = clean_note(note)
    run = await find_run(changes.connection, run_id)
    in_run = run_items.c.run_id == run["run_id"]
    decided: dict[str, dict[str, Any]] = {}
    for choice in choices:
        item = await changes.find(choice.item_id)
        found = await changes.connection.execute(
            select(run_items).where(in_run, run_items.c.item_id == item.id)
        )
        line = _open_line(run, item, found.mappings().first())
        if item.id not in decided:
            decided[item.id] = _apply(changes, item, line, choice, clean_note(choice.note) or note)
        elif decided[item.id]["decision"] is not choice.decision:
            raise InputError(
                f"{item.id} cannot be both {decided[item.id]['decision']} and {choice.decision}."
            )
    _require_open(run)
    await update_lines(changes.connection, list(decided.values()))
    approved = approve_rest and await _approve_rest(changes, run["run_id"], note)
    ending = {"finished_by": changes.by, "note": None if decided or approved else note} if finish else {}
    # Items are saved first, so that the run still follows them as it closes.
    await changes.save()
    await update_runs(
        changes.connection, [run["run_id"]], closed_at=changes.now if finish else None, **ending
    )
    return str(run["run_id"])


async def _approve_rest(changes: Changes, run_id: str, note: str | None) -> bool:
    """Says whether any item was left."""
    decision = {
        "decision": Decision.APPROVED,
        "decided_by": changes.by,
        "decided_at": changes.now,
        "note": note,
    }
    rest = update(run_items).where(run_items.c.run_id == run_id, PENDING).values(decision)
    found = await changes.find_all(await changes.connection.scalars(rest.returning(run_items.c.item_id)))
    return bool(await map_in_turns(lambda item: lifecycle.approve(changes, item, note), found))


def _open_line(run: RowMapping, item: Item, line: RowMapping | None) -> RowMapping:
    if line is None:
        raise NotFoundError(f"{item.id} is not in run {run['run_id']}. Nothing was changed.")
    if line["decision"]:
        by = Actor(**line["decided_by"])
        raise ConflictError(f"{item.id} was already {line['decision']} by {by}. Nothing was changed.")
    _require_open(run)
    if line["withdrawn"]:
        raise ConflictError(f"{item.id} was {line['withdrawn']}. Nothing was changed.")
    return line


def _require_open(run: RowMapping) -> None:
    if run["status"] == RunStatus.SUPERSEDED:
        newer = run["superseded_by"]
        raise ConflictError(f"Run {run['run_id']} was superseded by run {newer}. Nothing was changed.")
    if run["closed_at"]:
        raise ConflictError(f"Run {run['run_id']} is already finished. Nothing was changed.")


def _apply(
    changes: Changes, item: Item, line: RowMapping, choice: Choice, note: str | None
) -> dict[str, Any]:
    match choice.decision:
        case Decision.APPROVED:
            item = lifecycle.approve(changes, item, note)
        case Decision.DEFERRED:
            item = lifecycle.defer(changes, item, choice.until, note)
        case Decision.NOTED:
            item = changes.update(item, "noted", note)
    saw_the_first = choice.saw == line["advice"]["advised_by"]
    return {
        "run": line["run_id"],
        "item": item.id,
        "decision": choice.decision,
        "decided_by": changes.by,
        "decided_at": changes.now,
        "note": note,
        "deferred_until": item.deferred_until if choice.decision is Decision.DEFERRED else None,
        "later_advice": None if saw_the_first else line["later_advice"],
    }
