"""`bench procedures`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import (
    Jobs,
    Out,
    application_for,
    chat_model,
    publish,
    report_folder,
    resuming,
)
from api.commands.common import JsonFlag
from kg.errors import BadInputError

commands = typer.Typer()


@commands.command()
def procedures(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="JSONL or CSV; by default the shipped cases."),
    ] = None,
    procedure: Annotated[
        list[str] | None, typer.Option(help="Only this procedure's cases. Repeatable.")
    ] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Repeat for several; by default all seven.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first N cases.")] = None,
    jobs: Jobs = 1,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the outcome and the route, beside TG-RAG's ablations. Needs a model."""
    from evaluation.journal import Journal
    from evaluation.procedures import SHIPPED_CASES, Case, Tried, measure_procedures
    from evaluation.rows import read_rows
    from steering.executor.task import Variant

    if unknown := set(variant or ()) - set(Variant):
        raise BadInputError(f"Нет варианта {unknown.pop()}; есть: {', '.join(Variant)}.")
    variants = [each for each in Variant if not variant or each in variant]
    rows = (case for file in files or [SHIPPED_CASES] for case in read_rows(file, Case))
    cases = [case for case in rows if not procedure or case.procedure in procedure][:limit]
    if not cases:
        raise BadInputError(f"Для процедуры {', '.join(procedure or ())} нет случаев.")
    app = application_for(jobs)
    llm, folder = chat_model(app, "procedures"), report_folder(app, out)
    shelf, settings = app.library.shelf(), app.settings
    # Another `--jobs` changes the time limits, and no result.
    options = [each.model_dump(exclude={"timeout"}) for each in (settings.llm, settings.procedures)]
    setup = [llm.metadata.model_name, shelf.editions, options]
    journal = Journal(folder, "procedures", setup, Tried)
    with resuming(journal):
        report = measure_procedures(
            cases, variants, app.executor, llm.engine, shelf, journal, app.progress, jobs
        )
        publish(report, folder, as_json)
