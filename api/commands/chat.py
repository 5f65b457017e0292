"""`chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from api.commands.answers import (
    ActsOption,
    ConversationOption,
    ModeOption,
    ProcedureOption,
    save,
    show_step,
    with_route,
)
from api.commands.common import AsOf, JsonFlag, application, note
from kg.errors import BadInputError, PravographError
from steering.opinion.characters import printable, printable_json
from steering.runs.roles import LOCAL

if TYPE_CHECKING:
    from api.wiring import Application
    from steering.runs.model import Run
    from steering.runs.records.answer import Answer, Question

commands = typer.Typer()

_HELP = """Задайте вопрос. Если процедура ждёт выбора, ответьте номером варианта.
/procedure ID   провести последний вопрос через процедуру
/fork ВАРИАНТ   выбрать иначе на пройденной развилке
/retry          продолжить прерванный запуск
/export ФАЙЛ    сохранить заключение (.docx или .md)
/new            начать новую беседу
/exit           выйти"""


@commands.command()
def chat(
    mode: ModeOption = None,
    procedure: ProcedureOption = None,
    as_of: AsOf = None,
    acts: ActsOption = None,
    conversation: ConversationOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Hold a conversation, a question on each line. With --json, an answer on each line."""
    from steering.runs.records.answer import Question

    usual = Question(text="", mode=mode, procedure=procedure, as_of=as_of, acts=tuple(acts or ()))
    talk = _Chat(application(), usual, conversation)
    note(f"{_HELP}\nБеседа {talk.conversation_id}.")
    for line in _lines():
        try:
            answer = talk.reply(line)
        except PravographError as error:
            note(str(error))
        except KeyboardInterrupt:
            note("Прервано. Продолжить: /retry")
        else:
            if answer:
                shown = (
                    printable_json(answer.model_dump_json())
                    if as_json
                    else printable(with_route(answer)) + "\n"
                )
                print(shown, flush=True)


def _lines() -> Iterator[str]:
    prompt = "> " if sys.stdin.isatty() and sys.stdout.isatty() else ""
    if prompt:
        with suppress(ImportError):
            import readline  # noqa: F401  Importing it gives `input` editing and history.
    try:
        while (line := input(prompt).removeprefix("\ufeff").strip()) != "/exit":
            if line:
                yield line
    except EOFError:
        return
    except UnicodeDecodeError as error:
        raise BadInputError("Ввод не в кодировке терминала: передайте его в UTF-8.") from error


class _Chat:
    def __init__(self, app: "Application", usual: "Question", conversation_id: str | None) -> None:
        self._app = app
        self._usual = usual
        self._begin(conversation_id)

    def reply(self, line: str) -> "Answer | None":
        consultant = self._app.consultant
        command, _, argument = (part.strip() for part in line.partition(" "))
        if not command.startswith("/"):
            last = self._last()
            if last and last.status == "needs_input":
                return consultant.resume(last.run_id, LOCAL.name, text=line, on_event=show_step)
            return self._ask(self._usual.model_copy(update={"text": line}))
        match command, bool(argument):
            case "/procedure", True:
                return self._ask(self._run().question.model_copy(update={"procedure": argument}))
            case "/fork", True:
                return consultant.rerun(self._run().run_id, LOCAL.name, argument, show_step)
            case "/retry", False:
                return consultant.resume(self._run().run_id, LOCAL.name, on_event=show_step)
            case "/export", True:
                file = Path(argument.strip("\"'")).expanduser()
                save(self._app.runs.answer(self._run().run_id, LOCAL.name), file)
                note(f"Сохранено: {file}")
            case "/new", False:
                self._begin(None)
                note(f"Беседа {self.conversation_id}.")
            case _:
                note(_HELP)
        return None

    def _begin(self, conversation_id: str | None) -> None:
        from steering.runs.store import new_id

        self.conversation_id = conversation_id or new_id()

    def _ask(self, question: "Question") -> "Answer":
        return self._app.consultant.ask(question, LOCAL.name, self.conversation_id, show_step)

    def _last(self) -> "Run | None":
        return next(
            iter(self._app.runs.conversation(self.conversation_id, LOCAL.name, last=1)), None
        )

    def _run(self) -> "Run":
        if last := self._last():
            return last
        raise BadInputError("Сначала задайте вопрос.")
