"""The scan graph. It is never checkpointed: it takes milliseconds, and its state holds health data."""

from collections.abc import Hashable

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from agents.scan.state import MAX_RETRIES, ScanContext, ScanState
from agents.scan.supervisor import Step, next_step
from graphs.scan_walk import AGENTS, Agent

_MOST_STEPS = 2 + 2 * (1 + MAX_RETRIES)


def build_scan() -> CompiledStateGraph[ScanState, ScanContext]:
    graph = StateGraph(ScanState, context_schema=ScanContext)
    routes: dict[Hashable, str] = {**{name: name for name in AGENTS}, "done": END}
    for name, agent in AGENTS.items():
        _add_agent(graph, name, agent)
    # The supervisor is the edge out of every node, which takes half the steps of a node of its own.
    for name in (START, *AGENTS):
        graph.add_conditional_edges(name, supervisor, routes)
    return graph.compile(checkpointer=False, name="scan").with_config(recursion_limit=_MOST_STEPS)


async def supervisor(state: ScanState) -> Step:
    """Async only because LangGraph would send a plain function to a thread."""
    return next_step(state)


def _add_agent(graph: StateGraph[ScanState, ScanContext], name: str, agent: Agent) -> None:
    async def node(state: ScanState, runtime: Runtime[ScanContext]) -> ScanState:
        return await agent(state, runtime.context)

    graph.add_node(name, node)
