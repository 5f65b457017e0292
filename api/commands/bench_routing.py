"""`bench routing` and `bench tracks`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import (
    Out,
    publish,
    report_folder,
)
from api.commands.common import JsonFlag, application

commands = typer.Typer()

Runs = Annotated[int, typer.Option(min=1, help="How many runs of each kind to add up.")]


@commands.command()
def routing(runs: Runs = 1, out: Out = None, as_json: JsonFlag = False) -> None:
    """Time a procedure and its forks beside a direct answer. Needs a model and 152-ФЗ."""
    _measure(False, runs, out, as_json)


@commands.command()
def tracks(runs: Runs = 1, out: Out = None, as_json: JsonFlag = False) -> None:
    """Time four parallel tracks in one batch and in turn. Needs a model and 152-ФЗ."""
    _measure(True, runs, out, as_json)


def _measure(of_tracks: bool, runs: int, out: Path | None, as_json: bool) -> None:
    from evaluation.routing import measure_routing, measure_tracks

    app = application()
    folder = report_folder(app, out)
    measure = measure_tracks if of_tracks else measure_routing
    publish(measure(app.executor, app.library.shelf(), runs, app.progress), folder, as_json)
