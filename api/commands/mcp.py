"""`mcp`."""

import typer

from api.commands.common import JsonFlag, application

commands = typer.Typer()


@commands.command()
def mcp(as_json: JsonFlag = False) -> None:
    """Serve MCP on standard input and output, always in JSON. `serve` offers it at /mcp too."""
    from api.mcp_server import create_mcp

    create_mcp(application()).run("stdio")
