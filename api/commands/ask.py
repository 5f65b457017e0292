"""`ask`."""

from typing import Annotated

import typer

from api.commands.answers import (
    ActsOption,
    ConversationOption,
    FactsOption,
    ModeOption,
    ProcedureOption,
    show_step,
    with_next_step,
)
from api.commands.common import AsOf, JsonFlag, application, emit, pairs
from steering.runs.roles import LOCAL

commands = typer.Typer()


@commands.command()
def ask(
    question: Annotated[str, typer.Argument(help="In Russian.")],
    mode: ModeOption = None,
    procedure: ProcedureOption = None,
    as_of: AsOf = None,
    acts: ActsOption = None,
    facts: FactsOption = None,
    conversation: ConversationOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer a question from the loaded acts. A procedure's route is shown before the answer."""
    from steering.runs.records.answer import Question

    asked = Question(
        text=question,
        mode=mode,
        procedure=procedure,
        as_of=as_of,
        acts=tuple(acts or ()),
        facts=dict(pairs(facts)),
    )
    answer = application().consultant.ask(asked, LOCAL.name, conversation, show_step)
    emit(answer, as_json, with_next_step(answer))
