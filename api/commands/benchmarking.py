"""What the `bench` commands share: flags, the journal, and the report."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.commands.common import application, emit, note
from kg.errors import BadInputError

if TYPE_CHECKING:
    from api.wiring import Application
    from evaluation.journal import Journal
    from evaluation.reports.model import Report
    from kg.store.library import StoredShelf
    from steering.engines.llama_index import EngineLLM

Questions = Annotated[list[Path], typer.Argument(help="Questions, as JSONL or CSV.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Rows from each file.")]
Out = Annotated[Path | None, typer.Option(help="The reports' folder. Default: HOME/benchmarks.")]
Jobs = Annotated[int, typer.Option(min=1, max=64, help="How many go to the model at once.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Forget an interrupted run.")]


def application_for(jobs: int) -> "Application":
    """Runs that share the model wait for each other, and must not be stopped for that."""
    app = application()
    llm, procedures = app.settings.llm, app.settings.procedures
    patient = {
        "llm": llm.model_copy(update={"timeout": llm.timeout * jobs}),
        "procedures": procedures.model_copy(update={"timeout": procedures.timeout * jobs}),
    }
    app.settings = app.settings.model_copy(update=patient)
    return app


def report_folder(app: "Application", out: Path | None) -> Path:
    from evaluation.reports.writing import prepare_folder

    return prepare_folder(out or app.reports_folder)


def loaded_shelf(app: "Application", acts: Sequence[str] = ()) -> "StoredShelf":
    shelf = app.library.shelf(acts=acts)
    if not shelf.editions:
        raise BadInputError("Действующих актов не загружено: выполните `pravograph ingest ФАЙЛ`.")
    return shelf


def model_and_acts(app: "Application", shelf: "StoredShelf") -> dict[str, str]:
    from evaluation.reports.model import listed

    return {
        "Модель": app.engine.model.name if app.engine else "нет",
        "Акты": listed(shelf.editions),
    }


def chat_model(app: "Application", command: str) -> "EngineLLM":
    if app.llm is None:
        raise BadInputError(
            f"Для bench {command} нужна модель: выполните pravograph model start "
            "или задайте llm.url."
        )
    return app.llm


@contextmanager
def resuming(journal: "Journal[Any]", fresh: bool = False) -> Iterator[None]:
    """The journal outlives only a block that fails."""
    if fresh:
        journal.discard()
    if journal.resumed:
        note(f"Продолжаю прерванный замер; готовых результатов: {journal.resumed}.")
    yield
    journal.discard()


@contextmanager
def embedded_by(own: "Application", model: str) -> Iterator["Application"]:
    """A store of the same acts with this model's vectors. It is kept for the next trial."""
    from evaluation.journal import digest

    embedding = own.settings.embedding.model_copy(update={"model": model})
    app = own.apart(own.settings.home / "cache" / "trial-store", embedding=embedding)
    home = app.settings.home
    mark = home / digest([embedding, own.library.editions()])
    try:
        if not mark.exists():
            # A model that cannot be opened must not cost the last trial's store.
            _ = app.embedder.dimensions
            app.server.stop()
            shutil.rmtree(home, ignore_errors=True)
            own.rebuilder.keep_copies()
            # A new graph fills itself from the kept texts.
            shutil.copytree(own.kept.folder, app.kept.folder)
            mark.touch()
        yield app
    finally:
        app.server.stop()


@contextmanager
def unlogged_runs(app: "Application") -> Iterator[None]:
    """A benchmark's runs are not consultations, and stay out of the audit log."""
    from steering.runs.database import RunDatabase
    from steering.runs.store import RunStore

    with (
        TemporaryDirectory() as scratch,
        closing(RunDatabase.in_file(Path(scratch) / "runs.sqlite")) as database,
    ):
        app.runs = RunStore(database)
        yield


def publish(report: "Report", folder: Path, as_json: bool) -> None:
    from evaluation.reports.writing import write_report

    written = write_report(report, folder)
    emit(written.data, as_json, written.text)
