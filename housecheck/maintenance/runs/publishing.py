"""What the triage graph writes. Each write is safe to repeat, because a node runs again after a crash."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.clock import Clock
from housecheck.errors import NotFoundError
from housecheck.maintenance.bulk import insert_rows
from housecheck.maintenance.items import Item, Status
from housecheck.maintenance.rows import load_items
from housecheck.maintenance.runs.history import find_run
from housecheck.maintenance.runs.lines import (
    OPEN_RUNS,
    PENDING,
    UNSETTLED,
    line_for,
    update_lines,
    update_runs,
)
from housecheck.maintenance.runs.model import RunStatus
from housecheck.people.actor import Actor
from housecheck.providers.interface import ModelCall
from housecheck.storage.database import Database
from housecheck.storage.tables.items import items
from housecheck.storage.tables.runs import run_history, run_items
from housecheck.turns import map_in_turns

AdviceById = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Request:
    phrase: str
    actor: Actor
    channel: str | None
    unless_empty: bool


class NothingToReviewError(NotFoundError):
    """The phrase selects no item, so no run was started."""


@dataclass(frozen=True)
class Agenda:
    """What a run is about."""

    request: Request
    understood: str
    items: list[Item]
    """Most pressing first."""
    callouts: list[str]
    revision: int
    """The registry's, when the items were read."""


class RunRecord:
    def __init__(self, database: Database, clock: Clock, run_id: str) -> None:
        self._database, self._clock, self._run_id = database, clock, run_id
        self._this_run = run_history.c.run_id == run_id
        self._its_lines = run_items.c.run_id == run_id

    async def publish(self, agenda: Agenda, advice: AdviceById, *, consulting: bool) -> None:
        """Put the briefing before people, and take its items over from older runs."""
        lines = dict(await map_in_turns(lambda item: (item.id, line_for(item)), agenda.items))
        async with self._database.write() as connection:
            # Someone may have decided an item in an older run since the agenda was read.
            for item in await load_items(connection, self._clock, items.c.revision > agenda.revision):
                if item.status in (Status.DONE, Status.DEFERRED):
                    lines.pop(item.id, None)
                elif item.id in lines:
                    lines[item.id] = line_for(item)
            head = {
                "run_id": self._run_id,
                "number": (await connection.scalar(select(func.max(run_history.c.number))) or 0) + 1,
                "revision": 1,
                "status": RunStatus.WAITING,
                "consulting": consulting,
                "channel": agenda.request.channel,
                "phrase": agenda.request.phrase,
                "understood": agenda.understood,
                "callouts": agenda.callouts,
                "started_at": self._clock.now(),
                "started_by": agenda.request.actor.model_dump(),
                "model_notes": [],
                "model_calls": [],
            }
            await connection.execute(insert(run_history), head)
            rows = [
                line | {"run_id": self._run_id, "item_id": id_, "position": position, "advice": advice[id_]}
                for position, (id_, line) in enumerate(lines.items())
            ]
            if rows:
                await insert_rows(connection, run_items, rows)
                await self._supersede_older(connection)

    async def revise(self, advice: AdviceById, notes: Sequence[str], calls: Sequence[ModelCall]) -> None:
        """Add the models' part. A line that someone has decided keeps the advice that they saw."""
        async with self._database.write() as connection:
            open_lines = select(run_items.c.item_id).where(self._its_lines, UNSETTLED)
            undecided = await connection.scalars(open_lines.where(run_items.c.item_id.in_(advice)))
            await update_lines(
                connection,
                [{"run": self._run_id, "item": id_, "later_advice": advice[id_]} for id_ in undecided],
            )
            await self._update(connection, notes, calls, consulting=False)

    async def close_review(self) -> bool:
        """End the review if nothing awaits a decision. Says whether it has ended, now or before."""
        pending = select(run_items).where(self._its_lines, PENDING).exists()
        async with self._database.write() as connection:
            await connection.execute(
                update(run_history)
                .where(self._this_run, run_history.c.closed_at.is_(None), ~pending)
                .values(closed_at=self._clock.now(), revision=run_history.c.revision + 1)
            )
            run = await find_run(connection, self._run_id)
            return run["status"] == RunStatus.WAITING and run["closed_at"] is not None

    async def complete(
        self, *, summary: str, by: str, report: str, notes: Sequence[str], calls: Sequence[ModelCall]
    ) -> None:
        async with self._database.write() as connection:
            ending = {"status": RunStatus.DONE, "summary": summary, "synthesized_by": by, "report": report}
            await self._update(connection, notes, calls, **ending)

    async def _update(
        self, connection: AsyncConnection, notes: Sequence[str], calls: Sequence[ModelCall], **values: Any
    ) -> None:
        run = await find_run(connection, self._run_id)
        if run["status"] != RunStatus.DONE:
            values["model_notes"] = list(dict.fromkeys([*run["model_notes"], *notes]))
            values["model_calls"] = [*run["model_calls"], *(call.model_dump(mode="json") for call in calls)]
            await update_runs(connection, [self._run_id], **values)

    async def _supersede_older(self, connection: AsyncConnection) -> None:
        ours = run_items.alias()
        shared = (
            run_items.c.run_id.in_(OPEN_RUNS.where(~self._this_run))
            & run_items.c.item_id.in_(select(ours.c.item_id).where(ours.c.run_id == self._run_id))
            & UNSETTLED
        )
        lost_questions = set(
            await connection.scalars(select(run_items.c.run_id).where(shared, PENDING).distinct())
        )
        await connection.execute(
            update(run_items).where(shared).values(withdrawn=f"superseded by run {self._run_id}")
        )
        still_asking = select(run_items.c.run_id).where(run_items.c.run_id.in_(lost_questions), PENDING)
        waiting = set(await connection.scalars(still_asking.distinct()))
        await update_runs(connection, waiting)
        await update_runs(
            connection,
            lost_questions - waiting,
            status=RunStatus.SUPERSEDED,
            superseded_by=self._run_id,
            closed_at=self._clock.now(),
        )
