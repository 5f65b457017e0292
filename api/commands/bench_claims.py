"""`bench claims`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import (
    Fresh,
    Limit,
    Out,
    publish,
    report_folder,
    resuming,
    unlogged_runs,
)
from api.commands.common import JsonFlag, application

commands = typer.Typer()


@commands.command()
def claims(
    files: Annotated[
        list[Path],
        typer.Argument(help="Labelled claims, TERRa pairs or questions, as JSONL or CSV."),
    ],
    limit: Limit = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: JsonFlag = False,
) -> None:
    """Score the verifier: faithfulness, coverage, abstention precision, side-effect hygiene."""
    from evaluation.claims_sets import read_sets

    sets = read_sets(files, limit)

    from evaluation.claims import Bench, Outcome, measure_claims, require_labelled_texts
    from evaluation.claims_webhook import releasing
    from evaluation.journal import Journal
    from evaluation.reports.model import listed
    from steering.checking.checker import Checker

    app = application()
    folder = report_folder(app, out)
    shelf, options = app.library.shelf(), app.settings.verifier
    for rows in sets.claims.values():
        require_labelled_texts(rows, shelf)
    facts = {
        "Модель проверки": f"{options.model}, порог {options.threshold}",
        "Акты": listed(shelf.editions),
    }
    journal = Journal(folder, "claims", [shelf.editions, app.settings.answering], Outcome)
    with resuming(journal, fresh), unlogged_runs(app), releasing(app.runs, app.library) as release:
        # With no adviser: a search for another provision changes no verdict.
        checker = Checker(app.library, app.verifier, app.runs)
        bench = Bench(checker, app.verifier, shelf, release, app.consultant.ask)
        publish(measure_claims(sets, bench, journal, facts, app.progress), folder, as_json)
