"""`bench messages`."""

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

commands = typer.Typer()


@commands.command()
def messages(
    files: Annotated[list[Path], typer.Argument(help="JSONL rows of message and questions.")],
    limit: Limit = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: JsonFlag = False,
) -> None:
    """Compare each question of a long message with the same question asked alone."""
    from evaluation.journal import Journal
    from evaluation.messages import ClientMessage, Outcomes, measure_messages
    from evaluation.questions import read_sets
    from steering.runs.records.answer import Answer, Question

    def ask(text: str) -> Answer:
        return app.consultant.ask(Question(text=text), "bench")

    sets = read_sets(files, ClientMessage, limit)
    app = application()
    shelf, folder = loaded_shelf(app), report_folder(app, out)
    facts = model_and_acts(app, shelf)
    journal = Journal(folder, "messages", [facts, shelf.editions], Outcomes)
    with resuming(journal, fresh), unlogged_runs(app):
        publish(measure_messages(sets, ask, shelf, journal, facts, app.progress), folder, as_json)
