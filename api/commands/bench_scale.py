"""`bench scale`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import Fresh, Limit, Out, Questions, publish, report_folder
from api.commands.common import JsonFlag, application, note

commands = typer.Typer()


@commands.command()
def scale(
    files: Questions,
    corpus: Annotated[
        list[Path], typer.Option(exists=True, help="The acts that the questions are about.")
    ],
    add: Annotated[list[Path], typer.Option(exists=True, help="The acts to add to them.")],
    limit: Limit = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Leave the store in HOME/cache/scale-store.")
    ] = False,
    fresh: Fresh = False,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure loading, search and memory as a corpus grows, in a store of the benchmark's own."""
    import psutil

    from api.loading import files_in, load_file
    from evaluation.journal import digest
    from evaluation.questions import read_questions
    from evaluation.scale import Growth

    sets, first, added = read_questions(files, limit), files_in(corpus), files_in(add)
    own = application()
    folder, app = report_folder(own, out), own.apart(own.settings.home / "cache" / "scale-store")
    store = app.settings.home
    # A graph that was filled from other files, or for other questions, cannot be gone on with.
    journals = store / digest([first, added, sets, app.settings.answering])
    try:
        if fresh or not journals.exists():
            app.server.stop()
            shutil.rmtree(store)
        else:
            note("Продолжаю прерванный замер.")
        app.warm_up()
        # A server that has checked a claim holds this model too.
        app.verifier.judge("срок", "срок")
        server = app.server.running()
        assert server
        growth = Growth(
            app.library,
            app.searcher,
            lambda file: load_file(app, file).error,
            [psutil.Process(), server.process],
            journals,
            app.progress,
        )
        publish(growth.measure(sets, first, added), folder, as_json)
    finally:
        app.server.stop()
    app.runs.database.close()
    shutil.rmtree(journals if keep else store)
