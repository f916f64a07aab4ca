"""Runs the triage graph for every front end.

Decisions go into our own tables first. Whoever then holds the run's lock moves the graph to match them.
"""

import asyncio
import secrets
from base64 import b32encode
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from graphs.checkpoints import checkpoint_errors, open_checkpoints
from graphs.tracing import set_tracing
from housecheck.clock import Clock
from housecheck.errors import BusyError, StorageError
from housecheck.maintenance.changes import changing
from housecheck.maintenance.rules.scope import understand
from housecheck.maintenance.runs.deciding import record_decisions
from housecheck.maintenance.runs.history import RunHistory, Which
from housecheck.maintenance.runs.model import Choice, Run, RunStatus, RunSummary
from housecheck.maintenance.runs.publishing import Request
from housecheck.people.actor import Actor
from housecheck.providers.models import Models
from housecheck.settings import Settings
from housecheck.storage.database import UNCHANGED, Database
from housecheck.text import accept

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig
    from langgraph.checkpoint.base import BaseCheckpointSaver

    from graphs.triage import Graph, Workspace

PHRASE_LIMIT = 500
_STEP_LIMIT = 20


class Triager:
    def __init__(self, settings: Settings, database: Database, clock: Clock, models: Models) -> None:
        self._settings, self._database, self._clock, self._models = settings, database, clock, models
        self.history = RunHistory(database)
        self._loaded: tuple[Graph, BaseCheckpointSaver[Any]] | None = None
        self._loading = asyncio.Lock()
        self._opened = AsyncExitStack()

    async def start(
        self,
        phrase: str,
        actor: Actor,
        *,
        channel: str | None = None,
        occasion: str | None = None,
        on_briefing: Callable[[str], Awaitable[None]] | None = None,
        unless_empty: bool = False,
    ) -> RunSummary:
        """Take a new run to its pause, or to its report if nothing needs a decision.

        `on_briefing` gets the run's id once the rules' briefing is stored, and again when models have revised
        it. Starting twice with the same `occasion` gives the same run. With `unless_empty`, a phrase that
        selects nothing raises `NothingToReviewError` in place of an empty plan.
        """
        phrase = accept(phrase, what="phrase", limit=PHRASE_LIMIT)
        understand(phrase)
        digest = blake2b((occasion or secrets.token_hex()).encode(), digest_size=5).digest()
        run_id = b32encode(digest).decode().lower()
        async with self._turn(run_id) as work:
            work.request, work.on_briefing = Request(phrase, actor, channel, unless_empty), on_briefing
            if not await self.history.status(run_id):
                await self._begin(work, published=False)
            await self._advance(work)
        # Here, because a team may never run a server. The next start makes up for a failure.
        with suppress(StorageError):
            await self.prune()
        return await self.history.summary(run_id)

    async def record(
        self,
        run_id: str,
        choices: Sequence[Choice],
        actor: Actor,
        *,
        note: str | None = None,
        approve_rest: bool = False,
        finish: bool = False,
    ) -> RunSummary:
        """Store decisions and change the registry, all or nothing. Follow it with `settle` or `get`."""
        async with changing(self._database, self._clock, actor) as changes:
            run_id = await record_decisions(
                changes, run_id, choices, approve_rest=approve_rest, finish=finish, note=note
            )
        return await self.history.summary(run_id)

    async def settle(self, run: RunSummary) -> None:
        """Resume the graph and write the report, if people have done their part."""
        if run.awaits_report:
            try:
                async with self._turn(run.run_id) as work:
                    await self._advance(work)
            except StorageError as error:
                # Its own line says that nothing was changed, which would deny the decision just made.
                cause = str(error).removesuffix(UNCHANGED).strip()
                raise StorageError(f"Every decision is saved, but the plan has to wait. {cause}") from error

    async def get(
        self, run_id: str, *, which: Which = "all", offset: int = 0, limit: int | None = None
    ) -> Run:
        """A run, with its report if that is due. `history.get` reads it as it stands."""
        run = await self.history.summary(run_id)
        await self.settle(run)
        return await self.history.get(run.run_id, which=which, offset=offset, limit=limit)

    async def recover(self) -> None:
        """Finish what a crash, or an item closed elsewhere, left owing. Servers call it every few seconds."""
        for run_id in await self.history.owed_work():
            with suppress(BusyError):
                async with self._turn(run_id, wait=0) as work:
                    await self._advance(work)

    async def prune(self) -> None:
        """Delete the checkpoints of runs that no longer wait for people. `_advance` can do without them."""
        _, saver = await self.load()
        with checkpoint_errors(self._database):
            # Each thread's first checkpoint is small, whatever the size of the registry.
            firsts = saver.alist(None, filter={"source": "input"})
            threads = {saved.config["configurable"]["thread_id"] async for saved in firsts}
        owed = await self.history.owed_work()
        for run_id in threads:
            with suppress(BusyError):
                if run_id in owed or await self.history.status(run_id) is not RunStatus.WAITING:
                    async with self._turn(run_id, wait=0):
                        await saver.adelete_thread(run_id)

    async def load(self) -> tuple[Graph, BaseCheckpointSaver[Any]]:
        """LangGraph is slow to import, and most clicks never need it. Servers load it ahead of need."""
        async with self._loading:
            if not self._loaded:
                from graphs.triage import build_triage

                set_tracing(self._settings)
                saver = await self._opened.enter_async_context(
                    open_checkpoints(self._settings, self._database)
                )
                self._loaded = build_triage(saver), saver
            return self._loaded

    async def close(self) -> None:
        await self._opened.aclose()

    @asynccontextmanager
    async def _turn(self, run_id: str, *, wait: float = 60) -> AsyncIterator[Workspace]:
        """The sole right to move a run's graph."""
        async with self._database.lock(f"run-{run_id}", wait=wait):
            from graphs.triage import Workspace

            models = self._models.session() if self._models.enabled else None
            with checkpoint_errors(self._database):
                yield Workspace(run_id, self._database, self._clock, models)

    async def _advance(self, work: Workspace) -> None:
        from langgraph.types import Command

        run = await self.history.summary(work.run_id)
        if run.consulting:
            await work.record.revise({}, ["The models were interrupted, so playbooks advised instead."], [])
        if not run.awaits_report or not await work.record.close_review():
            return
        graph, saver = await self.load()
        # LangGraph resumes anything without complaint, so resume only what is really paused.
        if not (await graph.aget_state(_config(work.run_id))).interrupts:
            await self._begin(work, published=True)
        await self._invoke(Command(resume={"reviewed": True}), work)
        await saver.adelete_thread(work.run_id)

    async def _begin(self, work: Workspace, *, published: bool) -> None:
        from graphs.triage import STATE_VERSION

        _, saver = await self.load()
        await saver.adelete_thread(work.run_id)
        await self._invoke({"version": STATE_VERSION, "published": published}, work)

    async def _invoke(self, entry: Any, work: Workspace) -> None:
        graph, _ = await self.load()
        await graph.ainvoke(entry, _config(work.run_id), context=work, durability="sync")


def _config(run_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": run_id}, "recursion_limit": _STEP_LIMIT}
