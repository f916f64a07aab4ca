"""`housecheck items import`, `export` and `starter`: many items at once."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.output import hint, print_json, save, show
from cli.running import AsJson, user, with_services
from graphs.services import Services
from housecheck.errors import InputError

if TYPE_CHECKING:
    from housecheck.maintenance.transfer.entry import ImportResult

app = typer.Typer()
_MOST_PROBLEMS_NAMED = 50


def _show_result(result: ImportResult, as_json: bool) -> None:
    from housecheck.reports.imports import import_document

    if as_json:
        print_json(result)
    if result.problems:
        for problem in result.problems[:_MOST_PROBLEMS_NAMED]:
            hint(str(problem))
        raise InputError(result.summary)
    if not as_json:
        show(import_document(result))


@app.command("import")
@with_services
async def import_items(
    services: Services,
    file: Annotated[Path, typer.Argument(help="CSV, TSV, XLSX, JSON or JSON Lines.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and add nothing.")
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            "--map",
            metavar="NAME=MEANING",
            help='Say what a column or a value means: "Snag=title", "Waiting on parts=on hold".',
        ),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="For dates like 03/04/2027.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add every row of a file, or none. Importing twice adds nothing."""
    from housecheck.sheets.model import FILE_LIMIT

    if unclear := [mapping for mapping in column or () if "=" not in mapping]:
        raise InputError(f'Write --column as NAME=MEANING, not "{unclear[0]}".')
    columns = {name: field for name, _, field in (mapping.rpartition("=") for mapping in column or ())}
    with file.open("rb") as stream:
        # One byte more than the limit is enough for the importer to refuse it.
        content = stream.read(FILE_LIMIT + 1)
    result = await services.transfer.import_file(
        file.name, content, user(), dry_run=dry_run, columns=columns, date_order=date_order
    )
    _show_result(result, as_json)


@app.command()
@with_services
async def export(
    services: Services,
    file: Annotated[Path, typer.Argument(help="Ends in .csv, .tsv, .xlsx or .json.")],
    as_json: AsJson = False,
) -> None:
    """Write every item, with its history, to a file."""
    from housecheck.maintenance.transfer.service import format_of

    save(await services.transfer.export(format_of(file.name)), file)
    if as_json:
        print_json({"file": file})


@app.command()
@with_services
async def starter(
    services: Services,
    place: Literal["home", "office"],
    southern: Annotated[
        bool, typer.Option("--southern", help="Use the southern hemisphere's seasons.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add a starter set of seasonal recurring jobs."""
    _show_result(await services.samples.add_starter_set(place, user(), southern=southern), as_json)
