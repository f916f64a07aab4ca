"""`housecheck triage`, `decide`, `report`, `history` and `briefing`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.output import hint, print_json, save_pdf, show
from cli.running import AsJson, Day, Note, Pdf, is_interactive, user, with_services
from graphs.services import Services
from housecheck.maintenance.runs.model import Decision, Run, RunStatus, choices_from
from housecheck.reports.document import Document, Line, Paragraph, Table, code

app = typer.Typer()

RunId = Annotated[str, typer.Argument(metavar="RUN", help='A run\'s id, or "latest".')]
Ids = Annotated[list[str] | None, typer.Option(metavar="ID", help="Repeatable.")]
_ROWS_ON_SCREEN = 50


def show_run(services: Services, run: Run, *, as_json: bool = False, pdf: Path | None = None) -> None:
    from housecheck.reports.plan import run_document

    if as_json:
        print_json(run)
    else:
        show(run_document(run, services.clock, rows=_ROWS_ON_SCREEN))
        if run.status is RunStatus.WAITING:
            _say_how_to_decide(run)
    if pdf:
        save_pdf(run_document(run, services.clock), pdf)


def _say_how_to_decide(run: Run) -> None:
    first = next((item.id for item in run.items if item.pending), "ID")
    hint(f"To decide: housecheck decide {run.run_id} --approve {first}  (or --defer, or --finish)")


@app.command()
@with_services
async def triage(
    services: Services,
    phrase: Annotated[
        list[str] | None, typer.Argument(help='Such as "plumbing" or "all except hvac".')
    ] = None,
    pdf: Pdf = None,
    as_json: AsJson = False,
) -> None:
    """Sort the repairs. On a terminal it asks about each; otherwise it prints the paused run."""
    from housecheck.maintenance.runs.publishing import NothingToReviewError

    try:
        # A script that asks for JSON gets a run, even an empty one.
        run_id = (
            await services.triage.start(" ".join(phrase or ()), user(), unless_empty=not as_json)
        ).run_id
    except NothingToReviewError as nothing:
        print(f'{nothing}\nAdd an item with: housecheck items add "kitchen tap dripping"')
        return
    if is_interactive() and not as_json:
        from cli.review import review

        if not await review(services, run_id):
            return
    show_run(services, await services.triage.get(run_id), as_json=as_json, pdf=pdf)


@app.command()
@with_services
async def decide(
    services: Services,
    run_id: RunId,
    approve: Ids = None,
    defer: Ids = None,
    noted: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Neither, for now. Repeatable.")
    ] = None,
    until: Day = None,
    note: Note = None,
    approve_rest: Annotated[bool, typer.Option("--approve-rest", help="Approve whatever is left.")] = False,
    finish: Annotated[bool, typer.Option("--finish", help="End the review, decided or not.")] = False,
    as_json: AsJson = False,
) -> None:
    """Decide items of a paused run; the last decision brings the plan. With no option it asks."""
    from housecheck.reports import phrases

    named = {Decision.APPROVED: approve, Decision.DEFERRED: defer, Decision.NOTED: noted}
    choices = choices_from(named, until and until.date())
    if choices or approve_rest or finish or as_json or not is_interactive():
        await services.triage.record(
            run_id, choices, user(), note=note, approve_rest=approve_rest, finish=finish
        )
    else:
        from cli.review import review

        if not await review(services, run_id):
            return
    run = await services.triage.get(run_id)
    if as_json or run.status is not RunStatus.WAITING:
        show_run(services, run, as_json=as_json)
    else:
        show(Document(f"Run {run.run_id}", [Paragraph(phrases.progress(run))]))
        _say_how_to_decide(run)


@app.command()
@with_services
async def report(services: Services, run_id: RunId, pdf: Pdf = None, as_json: AsJson = False) -> None:
    """Show a run's plan, or its briefing while it waits."""
    show_run(services, await services.triage.get(run_id), as_json=as_json, pdf=pdf)


@app.command()
@with_services
async def history(
    services: Services, limit: Annotated[int, typer.Option(min=1, max=100_000)] = 20, as_json: AsJson = False
) -> None:
    """List recent runs, newest first."""
    from housecheck.reports import phrases

    runs = await services.triage.history.recent(limit=limit)
    if as_json:
        print_json(runs)
        return
    rows: list[list[Line]] = [
        [
            [code(run.run_id)],
            phrases.moment(run.started_at, services.clock),
            run.status,
            phrases.progress(run),
        ]
        for run in runs
    ]
    nothing = Paragraph("None yet. Start one with: housecheck triage")
    show(Document("Runs", [Table(("Run", "Started", "Status", "Items"), rows) if runs else nothing]))


@app.command()
@with_services
async def briefing(services: Services, as_json: AsJson = False) -> None:
    """Say what needs attention today, without starting a review."""
    from housecheck.reports.items import digest_document

    digest = await services.digest()
    if as_json:
        print_json(digest)
    else:
        show(digest_document(digest))
