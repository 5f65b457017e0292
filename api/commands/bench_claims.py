"""`bench claims`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit, progress_display

commands = typer.Typer()

_SECTIONS = ("embedding", "retrieval", "llm", "procedures", "verifier")


@commands.command()
def claims(
    files: Annotated[
        list[Path],
        typer.Argument(help="Labelled claims, TERRa pairs or questions, as JSONL or CSV."),
    ],
    limit: Annotated[int | None, typer.Option(min=1, help="The first rows of each file.")] = None,
    out: Annotated[Path | None, typer.Option(help="Folder for the report.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Forget an interrupted run.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Score the verifier: faithfulness, coverage, abstention precision, side-effect hygiene."""
    from evaluation.claims_sets import read_sets

    sets = read_sets(files, limit)

    from api.verification import checker
    from evaluation.claims import Bench, Outcome, measure_claims, require_labelled_texts
    from evaluation.claims_webhook import releasing
    from evaluation.journal import Journal
    from evaluation.reports.writing import prepare_folder, write_report
    from steering.runs.database import RunDatabase
    from steering.runs.store import RunStore

    app = application()
    folder = prepare_folder(out or app.settings.home / "benchmarks")
    shelf, options = app.library.shelf(), app.settings.verifier
    for rows in sets.claims.values():
        require_labelled_texts(rows, shelf)
    facts = {
        "Модель проверки": f"{options.model}, порог {options.threshold}",
        "Акты": "; ".join(f"{e.act.name} от {e.amended:%d.%m.%Y}" for e in shelf.editions) or "нет",
    }
    sections = [getattr(app.settings, name) for name in _SECTIONS]
    journal = Journal(folder, "claims", [shelf.editions, sections], Outcome)
    if fresh:
        journal.discard()
    # A benchmark's runs are not consultations, and stay out of the audit log.
    with TemporaryDirectory() as scratch, progress_display() as progress:
        app.runs = RunStore(RunDatabase.in_file(Path(scratch) / "runs.sqlite"))
        try:
            with releasing(app.runs) as release:
                bench = Bench(
                    checker(app),
                    app.verifier,
                    shelf,
                    release,
                    lambda *asked: app.consultant.ask(*asked),
                )
                report = measure_claims(sets, bench, journal, facts, progress)
        finally:
            app.runs.database.close()
    written = write_report(report, folder)
    journal.discard()
    emit(written.data, as_json, written.text)
