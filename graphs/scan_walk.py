"""The scan's agents, and a way to run them that does not load LangGraph."""

from collections.abc import Awaitable, Callable

from agents.scan.analysis import analyse
from agents.scan.critic import criticise
from agents.scan.research import research
from agents.scan.state import ScanContext, ScanState
from agents.scan.supervisor import next_step

Agent = Callable[[ScanState, ScanContext], Awaitable[ScanState]]

AGENTS: dict[str, Agent] = {"research": research, "analysis": analyse, "critic": criticise}


async def walk(state: ScanState, *, context: ScanContext) -> ScanState:
    """The same agents and supervisor in half of LangGraph's time, for batches and provisional answers."""
    while (step := next_step(state)) != "done":
        state = state | await AGENTS[step](state, context)
    return state
