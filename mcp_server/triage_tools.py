"""Tools for triage: start a run, decide, and read the plan."""

import asyncio
from datetime import date
from typing import Annotated

from mcp.server.elicitation import ElicitationResult
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel, Field

from graphs.services import Services
from housecheck.maintenance.items import Item
from housecheck.maintenance.runs.model import Decision, Run, RunItem, RunStatus, choices_from
from housecheck.reports import phrases
from housecheck.reports.markdown import to_markdown
from housecheck.reports.plan import run_document
from mcp_server.base import Call, Limit, Offset, Server, assistant, reads, writes
from mcp_server.confirming import Confirmation, NotAsked, can_ask, confirmed_actor
from mcp_server.views import MOST_WHOLE_ROWS, WHOLE_CHARACTERS, RunHead, RunLine, RunPage, fit, next_offset

RunId = Annotated[str, Field(description='From start_triage or get_briefing, or "latest".')]
Ids = Annotated[list[str] | None, Field(max_length=5_000, description="Item ids.")]

_MOST_NAMED = 20
_ABRIDGED_ROWS = 3


class Briefing(BaseModel):
    text: str = Field(description="Markdown.")
    quiet: bool
    open_items: int
    to_decide: int
    recent_runs: list[RunHead]


def register(server: Server, services: Services) -> None:
    _register_starting(server, services)
    _register_deciding(server, services)


def _register_starting(server: Server, services: Services) -> None:
    outside = services.models.enabled

    @server.tool(annotations=reads())
    async def get_briefing() -> Briefing:
        """What needs attention today, and the latest runs. It starts no review."""
        from housecheck.reports.items import digest_document

        digest = await services.digest()
        return Briefing(
            text=to_markdown(digest_document(digest, rows=5)),
            quiet=digest.quiet,
            open_items=digest.open_items,
            to_decide=digest.to_decide,
            recent_runs=RunHead.of_each(await services.triage.history.recent(limit=5)),
        )

    @server.tool(annotations=writes(destructive=True, outside=outside))
    async def start_triage(
        call: Call,
        phrase: Annotated[
            str, Field(description='Such as "plumbing" or "all except hvac". Empty is all.')
        ] = "",
    ) -> RunPage:
        """Sort the repairs and recommend what to do, then pause for the person's decisions.

        It takes its items over from any unfinished run, so to go on with one, use get_report instead.
        """

        async def on_briefing(run_id: str) -> None:
            if (await services.triage.history.summary(run_id)).consulting:
                await call.report_progress(1, 2, f"Run {run_id} is briefed by rule. Asking the models.")

        run = await services.triage.start(phrase, assistant(call), on_briefing=on_briefing)
        return await _page(services, run.run_id)


def _register_deciding(server: Server, services: Services) -> None:
    outside = services.models.enabled

    async def named_run(run_id: str) -> str:
        """Settled before the person is asked, since "latest" may mean another run by the time they answer."""
        return (await services.triage.history.summary(run_id)).run_id

    async def confirm(
        call: Call,
        run: Annotated[str, Resolve(named_run)],
        approve: list[str] | None,
        defer: list[str] | None,
        noted: list[str] | None,
        note: str | None,
        until: date | None,
        approve_rest: bool,
        finish: bool,
    ) -> Confirmation | Elicit[Confirmation]:
        if not can_ask(call):
            return NotAsked()
        lines = [f"Record this in Housecheck's run {run}?"]
        deferral = f"Defer until {until}" if until else "Defer"
        for verb, ids in (("Approve", approve), (deferral, defer), ("Note", noted)):
            items = [await services.registry.get(item_id) for item_id in (ids or [])[:_MOST_NAMED]]
            lines += [f"{verb}: {_named(item)}" for item in items]
            if ids and len(ids) > len(items):
                lines.append(f"{verb}: {', '.join(ids[_MOST_NAMED:])}")
        if approve_rest:
            rest = await services.triage.history.get(run, which="pending", limit=_MOST_NAMED)
            lines.append(
                f"Approve whatever else awaits a decision, out of {rest.tally.pending:,} that begin:"
            )
            lines += map(_named, rest.items)
        lines += ["Finish the review."] * finish + [f"Note: {note}"] * bool(note)
        return Elicit("\n".join(lines), Confirmation)

    @server.tool(annotations=writes(destructive=True, idempotent=True, outside=outside))
    async def decide_items(
        call: Call,
        confirmation: Annotated[ElicitationResult[Confirmation], Resolve(confirm)],
        run: Annotated[str, Resolve(named_run)],
        run_id: RunId,
        approve: Ids = None,
        defer: Ids = None,
        note: Annotated[
            str | None, Field(description="The person's reason. Deferring an emergency needs one.")
        ] = None,
        noted: Annotated[Ids, Field(description="Items to leave open, with the note.")] = None,
        until: Annotated[
            date | None, Field(description="When deferred items return; by default in 14 days.")
        ] = None,
        approve_rest: bool = False,
        finish: Annotated[bool, Field(description="End the review, leaving undecided items open.")] = False,
    ) -> RunPage:
        """Record the person's decisions, all or none. Ask them first: never decide for them.

        The last decision, or `finish`, brings the report.
        """
        actor = confirmed_actor(call, confirmation)
        choices = choices_from(
            {Decision.APPROVED: approve, Decision.DEFERRED: defer, Decision.NOTED: noted}, until
        )
        await services.triage.record(run, choices, actor, note=note, approve_rest=approve_rest, finish=finish)
        return await _page(services, run)

    @server.tool(annotations=reads(outside=outside))
    async def get_report(run_id: RunId = "latest", offset: Offset = 0, limit: Limit = None) -> RunPage:
        """A run: its items while it waits, and its plan once it is done."""
        return await _page(services, run_id, offset, limit)


def _named(item: Item | RunItem) -> str:
    return f"{item.id} {'EMERGENCY ' * item.emergency}{item.title}"


async def _page(services: Services, run_id: str, offset: int = 0, limit: int | None = None) -> RunPage:
    run = await services.triage.get(
        run_id, which="pending_first", offset=offset, limit=limit or MOST_WHOLE_ROWS
    )
    head = vars(run) | {
        "report": None if offset else await _report(services, run),
        "next_step": _next_step(run),
    }
    page = RunPage.model_validate(head | {"items": [], "next_offset": None})
    lines = RunLine.of_each(run.items)
    page.items = lines if limit else fit(lines, run.tally.items, beside=page)
    page.next_offset = next_offset(offset, len(page.items), run.tally.items)
    return page


async def _report(services: Services, run: Run) -> str | None:
    if not run.report or len(run.report) <= WHOLE_CHARACTERS * 0.75:
        return run.report
    whole = await services.triage.history.get(run.run_id)
    return await asyncio.to_thread(
        lambda: to_markdown(run_document(whole, services.clock, rows=_ABRIDGED_ROWS))
    )


def _next_step(run: Run) -> str:
    if not run.tally.items:
        return (
            "No open item fits this run, so there is no plan. Report repairs with add_item or import_items."
        )
    address = f"housecheck://runs/{run.run_id}"
    return {
        RunStatus.WAITING: f"{phrases.progress(run)}. Show the person the items that need a decision, "
        "then pass their answers to decide_items.",
        RunStatus.DONE: f"The whole report is the resource {address}, and its PDF is {address}/pdf.",
        RunStatus.SUPERSEDED: f"Go on with run {run.superseded_by}, which took over.",
    }[run.status]
