"""`housecheck serve`, `mcp` and `manifest`."""

from typing import Annotated

import typer

from cli.logs import start_logging
from cli.running import with_services
from graphs.services import Services

app = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on.")]


@app.command()
@with_services
async def serve(
    services: Services,
    host: Host = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="For Slack over HTTP (3000), and for health checks.")
    ] = None,
) -> None:
    """Run the Slack app and its morning schedule."""
    from cli import serving

    start_logging(services.settings.log_level)
    await serving.serve(services, host=host, port=port)


@app.command()
@with_services
async def mcp(
    services: Services,
    http: Annotated[
        bool, typer.Option("--http", help="Serve at /mcp. It needs HOUSECHECK_MCP_TOKEN.")
    ] = False,
    host: Host = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
) -> None:
    """Serve an assistant over MCP. By default, on standard input and output."""
    from mcp_server.transports import serve_http, serve_stdio

    start_logging(services.settings.log_level)
    await (serve_http(services, host=host, port=port) if http else serve_stdio(services))


@app.command()
def manifest() -> None:
    """Print the Slack app's manifest, to paste at api.slack.com/apps."""
    from bots import sign_in

    print(sign_in.manifest(), end="")
