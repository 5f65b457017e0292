"""pravograph bench retrieval, and pravograph bench embedding."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note, progress_display
from kg.errors import BadInputError
from retrieval.options import MAX_K, Mode

if TYPE_CHECKING:
    from api.wiring import Application
    from kg.library import StoredShelf

commands = typer.Typer()

Out = Annotated[Path | None, typer.Option(help="The reports' folder. Default: HOME/benchmarks.")]


@commands.command()
def retrieval(
    files: Annotated[list[Path], typer.Argument(help="Questions, in JSONL or CSV.")],
    modes: Annotated[
        list[Mode] | None,
        typer.Option("--mode", help="May be repeated. Default: every mode that can run."),
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, max=MAX_K, help="Hits for each question.")] = 10,
    baselines: Annotated[bool, typer.Option(help="Run VectorStoreIndex and BM25 too.")] = True,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Run `full` with each of its parts changed.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Questions from each file.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume a stopped run.")] = False,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure how well and how fast each mode finds the right article."""
    from evaluation.questions import read_questions
    from evaluation.reports.writing import prepare_folder, write_report

    sets = read_questions(files, limit)
    app = application()
    folder = prepare_folder(out or app.settings.home / "benchmarks")
    shelf = _shelf(app)

    from evaluation.journal import Journal
    from evaluation.retrieval import contenders
    from evaluation.retrieval.benchmark import measure_retrieval
    from evaluation.retrieval.metrics import Scored

    settings = app.settings
    setup = [shelf.editions, settings.embedding, settings.retrieval, settings.llm.model, k]
    journal = Journal(folder, "retrieval", setup, Scored)
    if fresh:
        journal.discard()
    if journal.resumed:
        note(f"Продолжаю прерванный замер; готовых результатов: {journal.resumed}.")
    runnable = [mode for mode in Mode if settings.llm.url or not mode.needs_model]
    with progress_display() as progress:
        field = contenders.of_modes(app.searcher, shelf, modes or runnable, k)
        if ablations:
            field |= contenders.of_ablations(app.searcher, shelf, k)
        if baselines:
            cache = settings.home / "cache" / "baseline-vectors.sqlite"
            field |= contenders.of_baselines(app.searcher, shelf, k, cache, progress)
        facts = contenders.facts(app.searcher, shelf, k)
        report = measure_retrieval(sets, field, shelf, journal, facts, progress)
    written = write_report(report, folder)
    journal.discard()
    emit(written.data, as_json, written.text)


@commands.command()
def embedding(
    limit: Annotated[int, typer.Option(min=1, help="How many provisions to embed.")] = 1024,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Time the embedder beside a plain sentence-transformers call, on the loaded acts."""
    from evaluation.reports.writing import prepare_folder, write_report

    app = application()
    folder = prepare_folder(out or app.settings.home / "benchmarks")
    shelf = _shelf(app)

    from evaluation.retrieval.embedding_speed import measure_embedding

    with progress_display() as progress:
        report = measure_embedding(shelf, app.settings.embedding, limit, progress)
    written = write_report(report, folder)
    emit(written.data, as_json, written.text)


def _shelf(app: "Application") -> "StoredShelf":
    shelf = app.library.shelf()
    if not shelf.editions:
        raise BadInputError("Действующих актов не загружено: выполните `pravograph ingest ФАЙЛ`.")
    return shelf
