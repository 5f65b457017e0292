"""`bench routing` and `bench tracks`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit, progress_display

commands = typer.Typer()

Runs = Annotated[int, typer.Option(min=1, help="How many runs of each kind to add up.")]
Out = Annotated[Path | None, typer.Option(help="Folder for the report.")]


@commands.command()
def routing(runs: Runs = 1, out: Out = None, as_json: JsonFlag = False) -> None:
    """Time a procedure and its forks beside a direct answer. Needs a model and 152-ФЗ."""
    _measure(False, runs, out, as_json)


@commands.command()
def tracks(runs: Runs = 1, out: Out = None, as_json: JsonFlag = False) -> None:
    """Time four parallel tracks in one batch and in turn. Needs a model and 152-ФЗ."""
    _measure(True, runs, out, as_json)


def _measure(of_tracks: bool, runs: int, out: Path | None, as_json: bool) -> None:
    from evaluation.reports.writing import prepare_folder, write_report
    from evaluation.routing import measure_routing, measure_tracks

    app = application()
    folder = prepare_folder(out or app.settings.home / "benchmarks")
    measure = measure_tracks if of_tracks else measure_routing
    with progress_display() as progress:
        report = measure(app.executor, app.library.shelf(), runs, progress)
    written = write_report(report, folder)
    emit(written.data, as_json, written.text)
