"""The graph's server, and backups."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit
from kg.errors import BadInputError

commands = typer.Typer()
db = typer.Typer(help="The Neo4j server, and backups.", no_args_is_help=True)
commands.add_typer(db, name="db")

_GRAPH = {True: "", False: " Графа в ней нет: свой сервер Neo4j копируйте его средствами."}


@db.command()
def status(as_json: JsonFlag = False) -> None:
    """Say whether Neo4j is running. It is not started."""
    app = application()
    if uri := app.settings.neo4j.uri:
        app.library.editions()
        state = {"builtin": False, "running": True, "uri": uri, "pid": None}
        emit(state, as_json, f"Neo4j по адресу {uri} отвечает.")
    elif server := app.server.running():
        uri, pid = server.uri, server.process.pid
        state = {"builtin": True, "running": True, "uri": uri, "pid": pid}
        emit(state, as_json, f"Встроенный Neo4j работает: {uri}, процесс {pid}.")
    else:
        state = {"builtin": True, "running": False, "uri": None, "pid": None}
        emit(state, as_json, "Встроенный Neo4j остановлен; его запустит команда, которой он нужен.")


@db.command()
def stop(as_json: JsonFlag = False) -> None:
    """Stop the built-in Neo4j."""
    app = application()
    stopped = app.server.stop()
    if app.settings.neo4j.uri and not stopped:
        raise BadInputError("В настройках указан ваш сервер (neo4j.uri): остановите его сами.")
    emit({"stopped": stopped}, as_json, "Neo4j остановлен." if stopped else "Neo4j не был запущен.")


@db.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: JsonFlag = False
) -> None:
    """Write the graph, runs, audit log and your procedures to one file. Neo4j stops meanwhile."""
    from api.backup import back_up

    has_graph = back_up(application(), file.absolute())
    emit({"file": file, "graph": has_graph}, as_json, f"Копия записана: {file}.{_GRAPH[has_graph]}")


@db.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace what is stored.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring back what `db backup` wrote."""
    from api import backup

    has_graph = backup.restore(application(), file, replace)
    emit({"file": file, "graph": has_graph}, as_json, f"Копия восстановлена.{_GRAPH[has_graph]}")
