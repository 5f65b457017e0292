"""`bench direct` and `bench calibrate`."""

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
from api.commands.common import JsonFlag, application, emit

commands = typer.Typer()

Files = Annotated[
    list[Path], typer.Argument(help="Questions, as JSONL or CSV; dialogues, as JSONL.")
]


@commands.command()
def direct(
    files: Files,
    no_model: Annotated[bool, typer.Option("--no-model", help="Leave the chat model out.")] = False,
    race: Annotated[
        int, typer.Option(min=0, help="Time so many direct answers against a free answer.")
    ] = 0,
    limit: Limit = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: JsonFlag = False,
) -> None:
    """Count the direct answers, and those of them that cite the right article first."""
    from evaluation.dialogues import read_dialogues

    sets = read_dialogues(files, limit)
    app = application()
    if no_model:
        app.engine = None
    shelf, folder = loaded_shelf(app), report_folder(app, out)

    from evaluation.direct import Interview, Talk, measure_direct
    from evaluation.journal import Journal

    facts = model_and_acts(app, shelf)
    journal = Journal(folder, "direct", [facts, shelf.editions, app.settings.answering], Talk)
    with resuming(journal, fresh), unlogged_runs(app):
        app.warm_up()
        interview = Interview(app.consultant, app.searcher, shelf, app.engine, race)
        publish(measure_direct(sets, interview, journal, facts, app.progress), folder, as_json)


@commands.command()
def calibrate(files: Files, as_json: JsonFlag = False) -> None:
    """Fit the weights of data/calibration.json, and print them. Needs questions and dialogues."""
    from evaluation.dialogues import read_dialogues

    rows = [dialogue for dialogues in read_dialogues(files).values() for dialogue in dialogues]
    app = application()
    shelf = loaded_shelf(app)

    from evaluation.fitting import whole

    fitted = whole.calibrate(rows, app.searcher, shelf, app.engine, app.progress)
    emit(fitted, as_json, fitted.model_dump_json(indent=2))
