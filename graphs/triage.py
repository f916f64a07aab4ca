"""The triage graph.

    orchestrator -> five specialists -> briefing -> review (interrupt) -> synthesizer
                          ^                |
                          +-- with models -+  (and the classifier beside them)

The first round is by rule, so people have a briefing at once. The second revises it in place.
Node names and state are stored in checkpoints; a paused run needs them unchanged.
"""

import asyncio
import operator
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Overwrite, interrupt

from agents.triage import specialists
from agents.triage.classifier import classify
from agents.triage.consulting import for_models
from agents.triage.orchestrator import plan_agenda
from agents.triage.synthesizer import synthesize
from housecheck.clock import Clock
from housecheck.maintenance.items import Item
from housecheck.maintenance.runs.history import RunHistory
from housecheck.maintenance.runs.publishing import Agenda, Request, RunRecord
from housecheck.maintenance.saved_advice import recall_advice, save_advice
from housecheck.maintenance.vocabulary import Advice, Category
from housecheck.providers.interface import ModelCall, ModelSession
from housecheck.reports.markdown import to_markdown
from housecheck.reports.plan import run_document
from housecheck.storage.database import Database
from housecheck.turns import map_in_turns

STATE_VERSION = 1
SPECIALISTS = [category.value for category in Category]


class TriageState(TypedDict, total=False):
    """Plain JSON. Our own tables hold the items and decisions."""

    version: int
    published: bool
    consulting: bool
    advice: Annotated[dict[str, dict[str, Any]], operator.or_]
    """The models', which is bounded. The playbooks' would make a checkpoint as large as the registry."""
    notes: Annotated[list[str], operator.add]


@dataclass
class Workspace:
    """One process's turn at a run. It is not checkpointed, so after a crash the rules' briefing stands."""

    run_id: str
    database: Database
    clock: Clock
    models: ModelSession | None
    request: Request | None = None
    on_briefing: Callable[[str], Awaitable[None]] | None = None
    agenda: Agenda | None = None
    saved: dict[str, Advice] = field(default_factory=dict)
    first_advice: dict[str, dict[str, Any]] = field(default_factory=dict)
    to_consult: list[Item] = field(default_factory=list)

    @property
    def record(self) -> RunRecord:
        return RunRecord(self.database, self.clock, self.run_id)

    @property
    def items(self) -> list[Item]:
        return self.agenda.items if self.agenda else []

    def advise_at_once(self, item: Item) -> tuple[str, dict[str, Any]]:
        return item.id, vars(self.saved.get(item.id) or specialists.from_playbook(item))

    def take_calls(self) -> list[ModelCall]:
        """The model calls that are not yet on the run's record."""
        calls = self.models.calls if self.models else []
        taken, calls[:] = calls.copy(), []
        return taken


Graph = CompiledStateGraph[TriageState, Workspace, TriageState, TriageState]


async def orchestrator(state: TriageState, runtime: Runtime[Workspace]) -> TriageState:
    work = runtime.context
    assert work.request
    work.agenda = await plan_agenda(work.database, work.clock, work.request)
    work.saved = await recall_advice(work.database, work.items)
    if work.models:
        work.to_consult = [item for item in for_models(work.items) if item.id not in work.saved]
    return {}


@dataclass(frozen=True)
class Specialist:
    category: Category

    async def __call__(self, state: TriageState, runtime: Runtime[Workspace]) -> TriageState:
        work = runtime.context
        if not state["published"]:
            own = (item for item in work.items if item.category is self.category)
            work.first_advice.update(await map_in_turns(work.advise_at_once, own))
            return {}
        items = [item for item in work.to_consult if item.category is self.category]
        if not items or not work.models:
            return {}
        size = specialists.chunk_size(len(work.to_consult))
        result = await specialists.consult(work.models, self.category, items, size)
        await save_advice(work.database, items, result.advice)
        return {"advice": {id_: vars(advice) for id_, advice in result.advice.items()}, "notes": result.notes}


async def classifier(state: TriageState, runtime: Runtime[Workspace]) -> TriageState:
    work = runtime.context
    return {
        "notes": await classify(work.models, work.database, work.clock, work.items) if work.models else []
    }


async def briefing(state: TriageState, runtime: Runtime[Workspace]) -> dict[str, Any]:
    work = runtime.context
    consulting = not state["published"] and bool(work.models and work.items)
    if state["published"]:
        await work.record.revise(state["advice"], state["notes"], work.take_calls())
    else:
        assert work.agenda
        await work.record.publish(work.agenda, work.first_advice, consulting=consulting)
    if work.on_briefing:
        await work.on_briefing(work.run_id)
    return {"published": True, "consulting": consulting, "advice": Overwrite({}), "notes": Overwrite([])}


def review(state: TriageState) -> TriageState:
    """Only pauses: it runs again from the top on resume, and decisions are in our tables already."""
    interrupt({"choices": ["approve", "defer", "note"]})
    return {}


async def synthesizer(state: TriageState, runtime: Runtime[Workspace]) -> TriageState:
    work = runtime.context
    run = await RunHistory(work.database).get(work.run_id)
    synthesis = await synthesize(work.models, run)
    run.summary, run.synthesized_by = synthesis.summary, synthesis.by
    run.model_notes += synthesis.notes
    await work.record.complete(
        summary=synthesis.summary,
        by=synthesis.by,
        report=await asyncio.to_thread(lambda: to_markdown(run_document(run, work.clock))),
        notes=synthesis.notes,
        calls=work.take_calls(),
    )
    return {}


def _enter(state: TriageState) -> str:
    """A published run whose checkpoint is missing or behind goes straight back to its pause."""
    return "review" if state["published"] else "orchestrator"


def _after_briefing(state: TriageState) -> list[str]:
    return [*SPECIALISTS, "classifier"] if state["consulting"] else ["review"]


def build_triage(checkpointer: BaseCheckpointSaver[Any]) -> Graph:
    graph = StateGraph(TriageState, context_schema=Workspace)
    graph.add_node(orchestrator)
    for category in Category:
        graph.add_node(category.value, Specialist(category))
        graph.add_edge("orchestrator", category.value)
        graph.add_edge(category.value, "briefing")
    graph.add_node(classifier)
    graph.add_node(briefing)
    graph.add_node(review)
    graph.add_node(synthesizer)
    graph.add_conditional_edges(START, _enter, ["orchestrator", "review"])
    graph.add_edge("classifier", "briefing")
    graph.add_conditional_edges("briefing", _after_briefing, [*SPECIALISTS, "classifier", "review"])
    graph.add_edge("review", "synthesizer")
    graph.add_edge("synthesizer", END)
    return graph.compile(checkpointer=checkpointer)
