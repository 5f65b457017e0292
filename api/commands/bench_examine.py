"""`bench examine`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import (
    Fresh,
    Limit,
    Out,
    loaded_shelf,
    model_and_acts,
    publish,
    report_folder,
    resuming,
    unlogged_runs,
)
from api.commands.common import JsonFlag, application
from kg.progress import silent

commands = typer.Typer()


@commands.command()
def examine(
    files: Annotated[list[Path], typer.Argument(help="JSONL rows of clause, label and gold.")],
    limit: Limit = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: JsonFlag = False,
) -> None:
    """Count the conflicts that are found in single clauses, and the false alarms."""
    from api import examining
    from evaluation.examining import LabelledClause, Outcome, measure_examining
    from evaluation.journal import Journal
    from evaluation.questions import read_sets

    sets = read_sets(files, LabelledClause, limit)
    app = application()
    shelf, folder = loaded_shelf(app), report_folder(app, out)
    facts = model_and_acts(app, shelf)
    journal = Journal(folder, "examine", [facts, shelf.editions, app.checklists.all()], Outcome)
    with resuming(journal, fresh), unlogged_runs(app):
        one = partial(
            examining.examine, app, owner="bench", checklist=None, as_of=None, progress=silent
        )
        publish(measure_examining(sets, one, shelf, journal, facts, app.progress), folder, as_json)
