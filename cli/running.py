"""What every command shares: services that are opened and closed for it, and who is typing."""

import asyncio
import getpass
import inspect
import sys
from collections.abc import Callable, Coroutine
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Concatenate

import typer

from graphs.services import Services
from housecheck.people.actor import Actor
from housecheck.settings import load_settings

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Pdf = Annotated[Path | None, typer.Option(metavar="FILE", help="Also save it as a PDF.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]
Note = Annotated[str | None, typer.Option(help="A reason or remark, kept on record.")]


def with_services[**Arguments](
    command: Callable[Concatenate[Services, Arguments], Coroutine[Any, Any, None]],
) -> Callable[Arguments, None]:
    """Make a Typer command of an async function whose first argument is the services."""

    @wraps(command)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        async def opened() -> None:
            async with Services(load_settings()) as services:
                await command(services, *args, **kwargs)

        asyncio.run(opened())

    signature = inspect.signature(command)
    run.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])  # type: ignore[attr-defined]
    return run


def group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True)


def user() -> Actor:
    try:
        name = getpass.getuser()
    except KeyError, OSError:
        # Containers often run under a user id that has no name.
        name = "someone"
    return Actor(name=name, via="command line")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
