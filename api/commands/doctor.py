"""`doctor`."""

from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit

commands = typer.Typer()


@commands.command()
def doctor(
    download: Annotated[
        bool, typer.Option("--download", help="Fetch and try the other two models too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Try the graph, the run store, the models and the model server. Exits 1 if one fails."""
    from api.doctor import examine

    checks = list(examine(application(), download))
    ok = all(check.ok for check in checks)
    lines = (f"{'✓' if c.ok else '✗'} {c.name}{': ' if c.detail else ''}{c.detail}" for c in checks)
    emit({"ok": ok, "checks": checks}, as_json, "\n".join(lines))
    if not ok:
        raise typer.Exit(1)
