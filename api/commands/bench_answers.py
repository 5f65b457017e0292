"""`bench answers` and `bench generate`: the benchmarks that need the chat model."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import (
    Fresh,
    Jobs,
    Limit,
    Out,
    Questions,
    application_for,
    chat_model,
    loaded_shelf,
    publish,
    report_folder,
    resuming,
    unlogged_runs,
)
from api.commands.common import JsonFlag, application, emit
from kg.errors import BadInputError, ConflictError
from retrieval.options import EmbeddingOptions, Mode

commands = typer.Typer()


@commands.command()
def answers(
    files: Questions,
    modes: Annotated[
        list[Mode] | None,
        typer.Option("--mode", help="Repeatable. By default the paper's four, and full."),
    ] = None,
    free: Annotated[
        bool, typer.Option("--free", help="Answer as the paper does: in free text, unchecked.")
    ] = False,
    jobs: Jobs = 1,
    limit: Limit = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: JsonFlag = False,
) -> None:
    """Score the model's answers in each mode, before and after verification."""
    from evaluation.questions import read_questions

    sets = read_questions(files, limit)
    app = application_for(jobs)
    llm, shelf = chat_model(app, "answers"), loaded_shelf(app)

    from evaluation.answering import Checked, Free
    from evaluation.answers import PAPER_MODES, SIMILARITY_MODEL, Answered, Scorer, measure_answers
    from evaluation.journal import Journal
    from evaluation.reports.model import listed
    from retrieval.models.embedder import Embedder

    folder = report_folder(app, out)
    facts = {
        "Модель": llm.metadata.model_name,
        "Векторы": app.store_embedder.model_name,
        "Сходство ответов": SIMILARITY_MODEL,
        "Процедура": "нет: свободный ответ" if free else app.settings.procedures.default,
        "Акты": listed(shelf.editions),
    }
    journal = Journal(folder, "answers", [facts, shelf.editions, app.settings.answering], Answered)
    chosen = list(dict.fromkeys(modes or PAPER_MODES))
    scorer = Scorer(Embedder(EmbeddingOptions(model=SIMILARITY_MODEL, precision="float32")), shelf)
    with resuming(journal, fresh), unlogged_runs(app):
        way = Free(app.searcher, llm, shelf, scorer) if free else Checked(app.consultant, scorer)
        report = measure_answers(sets, chosen, way.answered, journal, facts, app.progress, jobs)
        publish(report, folder, as_json)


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
    llm, shelf = chat_model(app, "generate"), loaded_shelf(app, acts or ())

    from evaluation import generation
    from evaluation.journal import Journal
    from evaluation.reports.writing import prepare_folder

    prepare_folder(file.parent)
    journal = Journal(app.reports_folder, "generate", llm.metadata.model_name, generation.Written)
    with resuming(journal):
        generated = generation.generate(shelf, llm, count, seed, journal, app.progress)
        if generated.questions:
            generation.save(generated.questions, file)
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
