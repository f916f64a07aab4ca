"""Runs scans for every front end."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

from agents.scan.research import NO_MEMORY
from agents.scan.state import ScanContext, ScanState
from graphs.scan_walk import walk
from graphs.tracing import set_tracing
from housecheck.clock import Clock
from housecheck.errors import HousecheckError, InputError, StorageError
from housecheck.knowledge.base import Knowledge
from housecheck.people.profile import Profile
from housecheck.providers.interface import ModelCall
from housecheck.providers.models import Models
from housecheck.scans.assessment import failure
from housecheck.scans.request import BadRow, ScanRequest
from housecheck.scans.result import ScanResult
from housecheck.scans.watchlist import Watchlist, watchlist_for
from housecheck.settings import Settings
from housecheck.turnstile import Turnstile

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

    from housecheck.knowledge.learned import Learned

FirstAnswer = Callable[[ScanResult], Awaitable[object]]

_ROWS_AT_ONCE = 4

log = logging.getLogger(__name__)


class Effort(Enum):
    """How much is asked of the models, when a key is set."""

    RULES = auto()
    RESEARCH = auto()
    """Unknown names are looked into."""
    EXPLAIN = auto()
    """A model writes the explanation too."""


class Scanner:
    def __init__(
        self,
        knowledge: Knowledge,
        models: Models,
        learned: Callable[[], Learned],
        clock: Clock,
        settings: Settings,
        turnstile: Turnstile,
    ) -> None:
        self._knowledge = knowledge
        self._models = models
        self._learned = learned
        self._clock = clock
        self._settings = settings
        self._turnstile = turnstile

    @cached_property
    def _graph(self) -> CompiledStateGraph[ScanState, ScanContext]:
        """LangGraph takes a second to import, and neither a batch nor a first answer needs it."""
        from graphs.scan import build_scan

        set_tracing(self._settings)
        return build_scan()

    async def scan(
        self,
        request: ScanRequest,
        *,
        on_first_answer: FirstAnswer | None = None,
        effort: Effort = Effort.EXPLAIN,
    ) -> ScanResult:
        """Raises `InputError` for a label that is empty or too long.

        When models will be asked, `on_first_answer` gets the rule-made result first. It runs while they
        work, and has finished by the time the final result, which has the same id, is returned.
        """
        request = self._completed(request)
        if not (on_first_answer and self._asks_models(effort)):
            return await self._run(request, effort)
        first = await self._run(request, Effort.RULES, direct=True)
        _, final = await asyncio.gather(
            _deliver(on_first_answer, first.model_copy(update={"provisional": True})),
            self._run_after_others(request, effort),
        )
        return final

    async def scan_many(
        self, rows: Iterable[ScanRequest | BadRow], *, effort: Effort = Effort.RESEARCH
    ) -> AsyncIterator[ScanResult]:
        """One result a row, in order, reading only a few rows ahead. A bad row gives an error result."""
        running: deque[asyncio.Task[ScanResult]] = deque()
        try:
            for row in rows:
                running.append(asyncio.create_task(self._scan_row(row, effort)))
                if len(running) >= _ROWS_AT_ONCE:
                    yield await running.popleft()
            while running:
                yield await running.popleft()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def load(self) -> None:
        """Build the graph and read the tables ahead of need."""
        await self.scan(ScanRequest(text="water"), effort=Effort.RULES)

    def understand(self, profile: Profile) -> Watchlist:
        """How a profile will be read: its `names` and `notices` are for showing when it is saved."""
        return watchlist_for(profile, self._knowledge)

    def _asks_models(self, effort: Effort) -> bool:
        return self._models.enabled and effort is not Effort.RULES

    def _completed(self, request: ScanRequest) -> ScanRequest:
        """With an id, and with the site's market unless the profile names one."""
        market = request.profile.market or self._settings.market
        profile = request.profile.model_copy(update={"market": market})
        return request.model_copy(update={"id": request.id or uuid4().hex[:12], "profile": profile})

    async def _scan_row(self, row: ScanRequest | BadRow, effort: Effort) -> ScanResult:
        if isinstance(row, BadRow):
            return failure(row.id, row.error, self._clock.today())
        row = self._completed(row)
        try:
            return await self._run(row, effort, direct=True)
        except HousecheckError as error:
            problem = str(error)
        except Exception as error:
            # Its message could quote the label or the profile, so only its type is logged.
            log.error("A row of a batch raised %s", type(error).__name__)
            problem = "Housecheck failed on this label."
        return failure(row.id or "", problem, self._clock.today())

    async def _run_after_others(self, request: ScanRequest, effort: Effort) -> ScanResult:
        await self._turnstile.enter_last()
        return await self._run(request, effort)

    async def _run(self, request: ScanRequest, effort: Effort, *, direct: bool = False) -> ScanResult:
        session = self._models.session() if self._asks_models(effort) else None
        context = ScanContext(
            self._knowledge, self._clock.today(), self._learned, session, explain=effort is Effort.EXPLAIN
        )
        run = walk if direct else self._graph.ainvoke
        state = await run(ScanState(request=request), context=context)
        if "error" in state:
            raise InputError(state["error"])
        calls = tuple(session.calls) if session else ()
        notes = [*_outages(calls), *state.get("model_notes", ())]
        if state.get("discoveries") and state["review"].result == "approved":
            try:
                await self._learned().learn(state["discoveries"])
            except StorageError:
                notes.append(NO_MEMORY)
        report: ScanResult = state["report"]
        return report.model_copy(
            update={
                "review": state["review"],
                "model_calls": calls,
                "model_notes": tuple(dict.fromkeys(notes)),
            }
        )


async def _deliver(on_first_answer: FirstAnswer, first: ScanResult) -> None:
    try:
        await on_first_answer(first)
    except Exception as error:
        # The final result can still reach the person.
        log.warning("The first answer of a scan was not delivered: %s", type(error).__name__)


def _outages(calls: Iterable[ModelCall]) -> list[str]:
    return [f"{call.provider} was unavailable: {call.error}." for call in calls if call.error]
