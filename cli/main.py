"""The `housecheck` command. Commands import what they need when they run, so that each starts quickly."""

import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from cli import backup, data, demo, doctor, items, pantry, scan, servers, transfer, triage
from cli.process import tune_process
from housecheck.errors import HousecheckError

# Typer's boxed help shows each flag as if it took a value.
app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, add_completion=False, rich_markup_mode=None
)
app.command()(scan.scan)
app.add_typer(pantry.app, name="pantry")
items.app.add_typer(transfer.app)
app.add_typer(items.app, name="items")
app.add_typer(triage.app)
app.add_typer(servers.app)
app.add_typer(data.app, name="data")
app.add_typer(backup.app)
app.command()(doctor.doctor)
app.command()(demo.demo)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("housecheck"))
        raise typer.Exit


@app.callback()
def housecheck(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Can we use this product, and what do we fix first?"""


def main() -> None:
    tune_process()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="housecheck")
    except HousecheckError as error:
        sys.exit(str(error))
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")
