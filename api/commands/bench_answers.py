"""`bench answers` and `bench generate`: the benchmarks that need the chat model."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note, progress_display
from kg.errors import BadInputError, ConflictError
from retrieval.options import Mode

if TYPE_CHECKING:
    from llama_index.core.llms import LLM

    from api.wiring import Application
    from kg.library import StoredShelf

commands = typer.Typer()

_ANSWER_SECTIONS = ("embedding", "retrieval", "llm", "procedures", "verifier")

Fresh = Annotated[bool, typer.Option("--fresh", help="Forget an interrupted run.")]


@commands.command()
def answers(
    files: Annotated[list[Path], typer.Argument(help="Questions, as JSONL or CSV.")],
    modes: Annotated[
        list[Mode] | None,
        typer.Option("--mode", help="Repeatable. By default blank, chunks, triplets and full."),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Questions from each file.")] = None,
    out: Annotated[Path | None, typer.Option(help="Folder for the report.")] = None,
    fresh: Fresh = False,
    as_json: JsonFlag = False,
) -> None:
    """Score the model's answers in each mode, before and after verification."""
    from evaluation.questions import read_questions

    sets = read_questions(files, limit)
    app = application()
    llm, shelf = _model_and_acts(app, "answers")

    from evaluation.answers import PAPER_MODES, Answered, Examination, measure_answers
    from evaluation.journal import Journal
    from evaluation.reports.writing import prepare_folder, write_report
    from steering.runs.database import RunDatabase
    from steering.runs.store import RunStore

    folder = prepare_folder(out or app.settings.home / "benchmarks")
    facts = {
        "Модель": llm.metadata.model_name,
        "Векторы": app.embedder.model_name,
        "Процедура": app.settings.procedures.default,
        "Акты": "; ".join(f"{e.act.name} от {e.amended:%d.%m.%Y}" for e in shelf.editions),
    }
    sections = [getattr(app.settings, name) for name in _ANSWER_SECTIONS]
    journal = Journal(folder, "answers", [facts, shelf.editions, sections], Answered)
    if fresh:
        journal.discard()
    if journal.resumed:
        note(f"Продолжаю прерванный замер; готовых ответов: {journal.resumed}.")
    # A benchmark's runs are not consultations, and stay out of the audit log.
    with TemporaryDirectory() as scratch, progress_display() as progress:
        app.runs = RunStore(RunDatabase.in_file(Path(scratch) / "runs.sqlite"))
        examination = Examination(app.consultant, app.embedder, shelf)
        chosen = list(dict.fromkeys(modes or PAPER_MODES))
        try:
            report = measure_answers(sets, chosen, examination, journal, facts, progress)
        finally:
            app.runs.database.close()
    written = write_report(report, folder)
    journal.discard()
    emit(written.data, as_json, written.text)


@commands.command()
def generate(
    file: Annotated[Path, typer.Argument(help="The JSONL file to write. It must not exist.")],
    count: Annotated[int, typer.Option(min=1, help="How many questions.")] = 100,
    acts: Annotated[
        list[str] | None, typer.Option("--act", help="Only from this act. Repeatable.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed draws other provisions.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Have the model write questions on the loaded acts, for `bench retrieval` and `answers`."""
    if file.exists():
        raise ConflictError(f"{file} уже существует: укажите другое имя.")
    app = application()
    llm, shelf = _model_and_acts(app, "generate", acts)

    from evaluation import generation
    from evaluation.journal import Journal
    from evaluation.reports.writing import prepare_folder

    prepare_folder(file.parent)
    folder = app.settings.home / "benchmarks"
    journal = Journal(folder, "generate", llm.metadata.model_name, generation.Written)
    with progress_display() as progress:
        generated = generation.generate(shelf, llm, count, seed, journal, progress)
    if generated.questions:
        generation.save(generated.questions, file)
    journal.discard()
    rejected = "; ".join(f"{flaw}: {n}" for flaw, n in generated.rejected.most_common()) or "нет"
    if not generated.questions:
        raise BadInputError(
            f"Модель не написала ни одного годного вопроса (отброшено — {rejected}): "
            "нужна модель, которая владеет русским языком."
        )
    written = len(generated.questions)
    emit(
        {
            "file": file,
            "questions": written,
            "rejected": {flaw.name.lower(): n for flaw, n in generated.rejected.items()},
        },
        as_json,
        f"Записано вопросов: {written} из {count} в {file}. Отброшено — {rejected}.\n"
        "Их написала модель: прочтите их, прежде чем полагаться на оценки.",
    )


def _model_and_acts(
    app: "Application", command: str, acts: list[str] | None = None
) -> tuple["LLM", "StoredShelf"]:
    if app.llm is None:
        raise BadInputError(f"Для bench {command} нужна модель: задайте llm.url.")
    shelf = app.library.shelf(acts=acts or ())
    if not shelf.editions:
        raise BadInputError("Нет загруженных актов: загрузите их командой pravograph ingest.")
    return app.llm, shelf
