"""`bench procedures`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit
from kg.errors import BadInputError

commands = typer.Typer()


@commands.command()
def procedures(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="JSONL or CSV; by default the shipped cases."),
    ] = None,
    procedure: Annotated[str | None, typer.Option(help="Only this procedure's cases.")] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Repeat for several; by default all seven.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first N cases.")] = None,
    out: Annotated[Path | None, typer.Option(help="Folder for the report.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the outcome and the route, beside TG-RAG's ablations. Needs a model."""
    from evaluation.journal import Journal
    from evaluation.procedures import SHIPPED_CASES, Case, Tried, measure_procedures
    from evaluation.reports.writing import prepare_folder, write_report
    from evaluation.rows import read_rows
    from steering.executor.task import Variant

    if unknown := set(variant or ()) - set(Variant):
        raise BadInputError(f"Нет варианта {unknown.pop()}; есть: {', '.join(Variant)}.")
    variants = [each for each in Variant if not variant or each in variant]
    rows = (case for file in files or [SHIPPED_CASES] for case in read_rows(file, Case))
    cases = [case for case in rows if procedure in (None, case.procedure)][:limit]
    if not cases:
        raise BadInputError(f"Для процедуры {procedure} нет случаев.")
    app = application()
    if app.llm is None:
        raise BadInputError("Маршрут выбирает модель: задайте её адрес в настройке llm.url.")
    folder = prepare_folder(out or app.settings.home / "benchmarks")
    shelf, settings = app.library.shelf(), app.settings
    setup = [app.llm.metadata.model_name, shelf.editions, settings.llm, settings.procedures]
    journal = Journal(folder, "procedures", setup, Tried)
    report = measure_procedures(
        cases, variants, app.executor, app.llm, shelf, journal, app.progress
    )
    written = write_report(report, folder)
    journal.discard()
    emit(written.data, as_json, written.text)
