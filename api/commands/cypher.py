"""The Cypher console on the command line."""

import json
import sys
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note
from kg.errors import BadInputError

commands = typer.Typer()

# As much as the console's worker has the memory for.
_WHOLE_BYTES = 50_000_000


@commands.command()
def cypher(
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    parameters: Annotated[str, typer.Option(help="The query's parameters, a JSON object.")] = "{}",
    as_csv: Annotated[bool, typer.Option("--csv", help="Print all the rows, as CSV.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a read-only Cypher query."""
    from api import spreadsheet
    from kg.console.running import Console

    try:
        values = dict(**json.loads(parameters))
    except (ValueError, TypeError) as error:
        raise BadInputError('--parameters ждёт объект JSON, например {"n": "21"}.') from error
    app = application()
    options = app.settings.cypher
    if as_csv:
        options = options.model_copy(update={"rows": sys.maxsize, "bytes": _WHOLE_BYTES})
    result = Console(app.database, options).run(query, values)
    if as_csv:
        sys.stdout.buffer.write(spreadsheet.as_csv([result.columns, *result.rows]))
    else:
        lines = [" | ".join(map(_cell, row)) for row in (result.columns, *result.rows)]
        emit(result, as_json, "\n".join(lines))
    if result.notice:
        note(result.notice)
    if result.truncated:
        remedy = "берите его частями, со SKIP" if as_csv else "всё выводит --csv"
        note(f"Показаны только первые строки результата ({len(result.rows)}): {remedy}.")


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
