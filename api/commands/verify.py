"""`verify`."""

import sys
from typing import Annotated

import typer

from api.commands.common import AsOf, JsonFlag, application, emit
from kg.errors import BadInputError
from steering.runs.roles import LOCAL

commands = typer.Typer()


@commands.command()
def verify(
    text: Annotated[
        str, typer.Argument(help="A claim, or a text with citations in it; - reads standard input.")
    ],
    citations: Annotated[
        list[str] | None,
        typer.Option(
            "--cite", metavar="CITATION", help="Check TEXT as one claim against this. Repeatable."
        ),
    ] = None,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a claim, or each sentence of a text, against the provisions that it cites."""
    from api.verification import Verification, checker

    if text == "-":
        text = _standard_input()
    check = checker(application())
    if citations:
        answer = check.claim(text, citations, LOCAL.name, as_of)
    else:
        answer = check.text(text, LOCAL.name, as_of)
    data = Verification.of(answer) if citations else answer
    emit(data, as_json, f"{answer.text}\n\nЗапуск {answer.run_id}.")


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInputError("На входе не текст в UTF-8: сохраните его в этой кодировке.") from None
