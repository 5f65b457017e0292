"""The Cypher console on the command line."""

import json
import sys
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note
from kg.errors import BadInputError

commands = typer.Typer()


@commands.command()
def cypher(
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    parameters: Annotated[str, typer.Option(help="The query's parameters, a JSON object.")] = "{}",
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a read-only Cypher query."""
    from api import spreadsheet

    try:
        values = dict(**json.loads(parameters))
    except (ValueError, TypeError) as error:
        raise BadInputError('--parameters ждёт объект JSON, например {"n": "21"}.') from error
    result = application().console.run(query, values)
    if as_csv:
        sys.stdout.buffer.write(spreadsheet.as_csv([result.columns, *result.rows]))
    else:
        lines = [" | ".join(map(_cell, row)) for row in (result.columns, *result.rows)]
        emit(result, as_json, "\n".join(lines))
    if result.notice:
        note(result.notice)
    if result.truncated:
        note(
            f"Показаны только первые строки ({len(result.rows)}): сузьте запрос или увеличьте "
            "cypher.rows и cypher.bytes."
        )


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
