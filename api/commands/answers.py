"""How the commands that consult print an answer, and save one."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import note
from kg.errors import BadInputError
from retrieval.options import Mode
from steering.private_files import open_private

if TYPE_CHECKING:
    from steering.runs.records.answer import Answer

ModeOption = Annotated[Mode | None, typer.Option("--mode", help="How provisions are found.")]
ProcedureOption = Annotated[
    str | None, typer.Option("--procedure", metavar="ID", help="Follow this procedure.")
]
FactsOption = Annotated[
    list[str] | None,
    typer.Option("--fact", metavar="NAME=VALUE", help="Give or correct a fact. May be repeated."),
]
ActsOption = Annotated[
    list[str] | None, typer.Option("--act", metavar="ACT", help="Search only this act; repeatable.")
]
ConversationOption = Annotated[
    str | None,
    typer.Option("--conversation", metavar="ID", help="Continue, or start, this conversation."),
]


def with_route(answer: "Answer") -> str:
    from steering.opinion.formats import plain
    from steering.opinion.layout import route_blocks

    # A sentence of the model's that failed its check must not stand above the answer.
    route = plain(route_blocks(answer, reasoning=not (answer.direct or answer.nearest)))
    return f"{route}\n\n{answer.text}" if route else answer.text


def with_next_step(answer: "Answer") -> str:
    if answer.status == "needs_input":
        reply = "НОМЕР_ИЛИ_ТЕКСТ" if answer.options else "ТЕКСТ"
        last = f"Чтобы ответить: pravograph runs resume {answer.run_id} {reply}"
    else:
        last = f"Запуск {answer.run_id}, беседа {answer.conversation_id}."
    return f"{with_route(answer)}\n\n{last}"


def show_step(event: object) -> None:
    """A model's step can take minutes."""
    from steering.consultation.updates import ProvisionsFound
    from steering.runs.records.events import StepStarted, place_of

    if isinstance(event, ProvisionsFound):
        cited = "; ".join(citation for claim in event.claims for citation in claim.citations)
        note(f"Найдены нормы: {cited}.")
    elif isinstance(event, StepStarted) and (event.directive or event.step != place_of(event.step)):
        note(f"{event.title}…")


def save(answer: "Answer", file: Path) -> None:
    from steering.opinion.formats import Format, export

    try:
        form = Format(file.suffix.lower().removeprefix("."))
    except ValueError:
        raise BadInputError(f"Имя файла {file} должно оканчиваться на .docx или .md.") from None
    write_new(file, [export(answer, form)])


def write_new(file: Path, pieces: Iterable[bytes]) -> None:
    try:
        with open_private(file, "xb") as stream:
            stream.writelines(pieces)
    except FileExistsError:
        raise BadInputError(f"Файл {file} уже есть: выберите другое имя.") from None
    except OSError as error:
        raise BadInputError(f"Не удалось записать {file}: {error.strerror}.") from error
