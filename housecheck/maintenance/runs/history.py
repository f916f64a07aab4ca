"""Reading runs."""

from collections import Counter
from typing import Any, Literal

from sqlalchemy import RowMapping, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.errors import NotFoundError
from housecheck.maintenance.rows import as_dicts
from housecheck.maintenance.rules.playbooks import advise
from housecheck.maintenance.runs.lines import PENDING
from housecheck.maintenance.runs.model import Run, RunItem, RunStatus, RunSummary, Tally
from housecheck.storage.database import Database
from housecheck.storage.tables.runs import run_history, run_items
from housecheck.text import accept, shorten
from housecheck.turns import map_in_turns

Which = Literal["all", "asked", "pending", "pending_first"]

LATEST = "latest"
_RUN_ID_LIMIT = 100
_SUMMARY_COLUMNS = [column for column in run_history.c if column.name in RunSummary.model_fields]


class RunHistory:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(
        self, run_id: str, *, which: Which = "all", offset: int = 0, limit: int | None = None
    ) -> Run:
        """A run with all its items, or a page of them. "latest" names the newest run that has any."""
        async with self._database.read() as connection:
            head = await find_run(connection, run_id)
            query = select(run_items).where(run_items.c.run_id == head["run_id"])
            if which == "asked":
                # Pages of questions keep their order, so that none moves under someone's finger.
                query = query.where(run_items.c.needs_decision).order_by(run_items.c.position)
            else:
                query = query.where(PENDING) if which == "pending" else query
                query = query.order_by(PENDING.desc()) if which == "pending_first" else query
                query = query.order_by(run_items.c.priority.desc(), run_items.c.position)
            lines = await connection.execute(query.offset(offset).limit(limit))
            found = await map_in_turns(_run_item, as_dicts(lines))
            return Run(**head, items=found, tally=await _tally(connection, head["run_id"]))

    async def summary(self, run_id: str) -> RunSummary:
        async with self._database.read() as connection:
            head = await find_run(connection, run_id)
            return RunSummary(**head, tally=await _tally(connection, head["run_id"]))

    async def recent(self, *, limit: int | None = 20, status: RunStatus | None = None) -> list[RunSummary]:
        """Newest first."""
        query = select(*_SUMMARY_COLUMNS).order_by(run_history.c.number.desc()).limit(limit)
        async with self._database.read() as connection:
            heads = await connection.execute(query.where(run_history.c.status == status) if status else query)
            return [
                RunSummary(**head, tally=await _tally(connection, head["run_id"]))
                for head in heads.mappings()
            ]

    async def status(self, run_id: str) -> RunStatus | None:
        """None if no such run has been published."""
        async with self._database.read() as connection:
            status = await connection.scalar(
                select(run_history.c.status).where(run_history.c.run_id == run_id)
            )
        return RunStatus(status) if status else None

    async def owed_work(self) -> list[str]:
        """Runs that wait on the graph rather than on people, whether or not a process is at it now."""
        pending = select(run_items).where(run_items.c.run_id == run_history.c.run_id, PENDING).exists()
        ready = run_history.c.consulting | run_history.c.closed_at.is_not(None) | ~pending
        query = select(run_history.c.run_id).where(run_history.c.status == RunStatus.WAITING, ready)
        async with self._database.read() as connection:
            return list(await connection.scalars(query))


async def find_run(connection: AsyncConnection, typed_id: str) -> RowMapping:
    run_id = accept(typed_id, what="run id", limit=_RUN_ID_LIMIT).lower()
    has_items = exists().where(run_items.c.run_id == run_history.c.run_id)
    query = select(*run_history.c).order_by(has_items.desc(), run_history.c.number.desc()).limit(1)
    found = await connection.execute(
        query if run_id == LATEST else query.where(run_history.c.run_id == run_id)
    )
    if head := found.mappings().first():
        return head
    if run_id == LATEST:
        raise NotFoundError("There is no run yet. Start a triage first.")
    raise NotFoundError(f'There is no run "{shorten(run_id, 40)}". The history lists the runs.')


def _run_item(line: dict[str, Any]) -> RunItem:
    fields: dict[str, Any] = {**line, **line["snapshot"], **(line["later_advice"] or line["advice"])}
    fields["needs_decision"] = line["needs_decision"] and not line["withdrawn"]
    item = RunItem.model_validate(fields | {"action_seen": fields["action"] if line["decision"] else None})
    # It may have become an emergency after it was advised on, and that advice could now be dangerous.
    return (
        item.model_copy(update=vars(advise(item.title, item.category, item.hazard))) if item.hazard else item
    )


async def _tally(connection: AsyncConnection, run_id: str) -> Tally:
    kinds = (run_items.c.quadrant, run_items.c.needs_decision, run_items.c.decision, PENDING)
    groups = await connection.execute(
        select(*kinds, func.count()).where(run_items.c.run_id == run_id).group_by(*kinds)
    )
    totals: Counter[str] = Counter()
    quadrants: Counter[str] = Counter()
    for quadrant, asked, decision, pending, number in groups:
        quadrants[quadrant] += number
        totals.update({"items": number, "asked": number * asked, "pending": number * pending})
        if decision:
            totals[decision] += number
    return Tally.model_validate({**totals, "quadrants": quadrants})
