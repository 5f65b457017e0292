"""The graph's server, and backups."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit
from kg.errors import BadInputError

commands = typer.Typer()
db = typer.Typer(help="The Neo4j server, and backups.", no_args_is_help=True)
commands.add_typer(db, name="db")

_GRAPH = {
    True: "",
    False: " Графа в ней нет: свой сервер Neo4j копируйте его средствами или соберите из текстов "
    "копии командой `pravograph rebuild`.",
}


@db.command()
def status(as_json: JsonFlag = False) -> None:
    """Say whether Neo4j works, and exit 2 if it or the disk needs care. It is not started."""
    from api.health import graph_status

    state = graph_status(application())
    if not state.builtin:
        line = f"Neo4j по адресу {state.uri} отвечает."
    elif not state.running:
        line = "Встроенный Neo4j остановлен; его запустит команда, которой он нужен."
    else:
        verb = "запущен, но не в порядке" if state.problems else "работает"
        line = f"Встроенный Neo4j {verb}: {state.uri}, процесс {state.pid}."
    emit(state, as_json, "\n".join([line, *state.problems, *state.notices]))
    if state.problems:
        raise typer.Exit(2)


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
    """Write the graph, runs, audit log and your procedures to one file. Requests wait for it."""
    from api.backup import back_up

    has_graph = back_up(application(), file.absolute())
    emit({"file": file, "graph": has_graph}, as_json, f"Копия записана: {file}.{_GRAPH[has_graph]}")


@db.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace what is stored.")] = False,
    graph_only: Annotated[
        bool, typer.Option("--graph-only", help="Leave the runs, keys and procedures as they are.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring back what `db backup` wrote: all of it, or nothing."""
    from api.restore import restore

    done = restore(application(), file, replace, graph_only)
    text = "Граф восстановлен." if graph_only else f"Копия восстановлена.{_GRAPH[done.graph]}"
    if done.withheld_keys:
        text += (
            f" Ключи из копии остались отозванными: {', '.join(done.withheld_keys)}. "
            "Новые выдаёт `pravograph keys issue`."
        )
    emit({"file": file, **vars(done)}, as_json, text)
