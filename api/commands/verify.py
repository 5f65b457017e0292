"""`verify`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import AsOf, JsonFlag, application, emit
from kg.errors import BadInputError
from steering.opinion.blocks import Block, Style
from steering.opinion.formats import plain
from steering.opinion.layout import answer_blocks, claim_blocks
from steering.runs.roles import LOCAL

if TYPE_CHECKING:
    from steering.checking.checker import Checked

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
        emit(Verification.of(answer), as_json, f"{answer.text}\n\nЗапуск {answer.run_id}.")
    elif as_json:
        emit(check.text(text, LOCAL.name, as_of), as_json, "")
    else:
        # Each verdict is printed as it comes, and then what the whole adds to them.
        answer = check.text(text, LOCAL.name, as_of, _print_verdict)
        rest = plain(answer_blocks(answer.model_copy(update={"claims": ()})))
        emit(answer, as_json, f"{rest}\n\nЗапуск {answer.run_id}.".lstrip())


def _print_verdict(checked: "Checked") -> None:
    heading = [Block(Style.HEADING, "Утверждения")] if checked.claim.id == "c1" else []
    print(plain([*heading, *claim_blocks(checked.claim)]), end="\n\n", flush=True)


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInputError("На входе не текст в UTF-8: сохраните его в этой кодировке.") from None
