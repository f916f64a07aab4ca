"""`housecheck data`: reference packs, and what models have taught."""

from pathlib import Path
from typing import Annotated

import typer

from cli.output import print_json, show
from cli.running import AsJson, group, with_services
from graphs.services import Services
from housecheck.errors import InputError
from housecheck.reports.document import Document, Table
from housecheck.text import count

app = group("Manage reference data and what was learned from models.")


@app.command()
@with_services
async def update(
    services: Services,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Read the publishers' files from a folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Download the reference packs and compile them. One that fails keeps its old data."""
    from rich.console import Console
    from rich.progress import Progress

    from housecheck.knowledge.packs.update import update_packs

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=1)
        installed = await update_packs(
            services.settings,
            source=source,
            progress=lambda doing, share: bar.update(task, description=doing, completed=share),
        )
    if as_json:
        print_json(installed)
    else:
        rows = [(pack.title, str(pack.date), pack.licence, pack.credit) for pack in installed]
        show(
            Document(
                f"Installed {count(len(rows), 'pack')}", [Table(("Pack", "Dated", "Licence", "Credit"), rows)]
            )
        )


@app.command()
@with_services
async def learned(services: Services, as_json: AsJson = False) -> None:
    """List the ingredients that only a model vouches for."""
    lessons = await services.learned.lessons()
    if as_json:
        print_json(lessons)
        return
    rows = [(x.record.name, x.record.purpose, x.record.source, f"{x.expires_at:%Y-%m-%d}") for x in lessons]
    table = Table(("Name", "Purpose", "From", "Expires"), rows)
    show(Document(count(len(rows), "learned ingredient"), [table] if rows else []))


@app.command()
@with_services
async def forget(
    services: Services,
    name: Annotated[str | None, typer.Argument()] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget every learned ingredient.")] = False,
    as_json: AsJson = False,
) -> None:
    """Forget a learned ingredient."""
    if everything == bool(name):
        raise InputError("Give an ingredient's name, or --all.")
    if name:
        await services.learned.forget(name)
    number = 1 if name else await services.learned.forget_all()
    if as_json:
        print_json({"forgotten": number})
    else:
        print(f"Forgot {count(number, 'ingredient')}.")
