"""`bench scale`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.benchmarking import Fresh, Limit, Out, Questions, publish, report_folder
from api.commands.common import JsonFlag, application, note
from kg.errors import BadInputError

if TYPE_CHECKING:
    from api.wiring import Application
    from kg.store.library import Library
    from retrieval.searcher import Searcher

commands = typer.Typer()


@commands.command()
def scale(
    files: Questions,
    corpus: Annotated[
        list[Path], typer.Option(exists=True, help="The acts that the questions are about.")
    ],
    add: Annotated[
        list[Path] | None, typer.Option(exists=True, help="The acts to add to them.")
    ] = None,
    editions: Annotated[
        int | None,
        typer.Option(min=1, help="Instead, fill the store to so many editions with copies."),
    ] = None,
    provisions: Annotated[
        int, typer.Option(min=1, help="About how many provisions those editions hold.")
    ] = 500_000,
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
    from evaluation.thousands import Thousands

    if bool(add) == bool(editions):
        raise BadInputError("Укажите что-то одно: --add или --editions.")
    sets, first, added = (
        read_questions(files, limit),
        files_in(corpus),
        files_in(add) if add else [],
    )
    own = application()
    folder, app = report_folder(own, out), own.apart(own.settings.home / "cache" / "scale-store")
    store = app.settings.home
    # A graph that was filled from other files, or for other questions, cannot be gone on with.
    journals = store / digest([first, added, editions, provisions, sets, app.settings.answering])
    try:
        if fresh or not journals.exists():
            app.server.stop()
            shutil.rmtree(store)
        else:
            note("Продолжаю прерванный замер.")
        app.warm_up()
        server = app.server.running()
        assert server
        processes = [psutil.Process(), server.process]
        if editions:
            journals.mkdir(exist_ok=True)
            if error := next(filter(None, (load_file(app, file).error for file in first)), None):
                raise BadInputError(error)
            queries = [row.question for group in sets for row in group.questions]
            thousands = Thousands(lambda: _started(app), processes, journals, app.progress)
            report = thousands.measure(queries, editions, provisions)
        else:
            # A server that has checked a claim holds this model too.
            app.verifier.judge("срок", "срок")
            growth = Growth(
                app.library,
                app.searcher,
                lambda file: load_file(app, file).error,
                processes,
                journals,
                app.progress,
            )
            report = growth.measure(sets, first, added)
        publish(report, folder, as_json)
    finally:
        app.server.stop()
    app.runs.database.close()
    shutil.rmtree(journals if keep else store)


def _started(app: "Application") -> tuple["Library", "Searcher"]:
    fresh = app.apart(app.settings.home)
    fresh.embedder, fresh.reranker = app.embedder, app.reranker
    fresh.warm_up()
    return fresh.library, fresh.searcher
