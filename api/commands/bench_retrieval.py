"""`bench retrieval`, `bench compare`, `bench abstention` and `bench embedding`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from api.commands.benchmarking import (
    Fresh,
    Limit,
    Out,
    Questions,
    embedded_by,
    loaded_shelf,
    publish,
    report_folder,
    resuming,
)
from api.commands.common import JsonFlag, application
from retrieval.options import MAX_K, Mode

commands = typer.Typer()


@commands.command()
def retrieval(
    files: Questions,
    modes: Annotated[
        list[Mode] | None,
        typer.Option("--mode", help="May be repeated. Default: every mode that can run."),
    ] = None,
    depths: Annotated[
        list[int] | None,
        typer.Option("-k", min=1, max=MAX_K, help="Hits for each question: 10. May be repeated."),
    ] = None,
    baselines: Annotated[bool, typer.Option(help="Run VectorStoreIndex and BM25 too.")] = True,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Run `full` with each of its parts changed.")
    ] = False,
    retrievers: Annotated[
        list[Path] | None,
        typer.Option(
            "--retriever", exists=True, dir_okay=False, help="Your own, as a Python file."
        ),
    ] = None,
    embedder: Annotated[
        str | None, typer.Option(help="Try this model, on a copy of the store.")
    ] = None,
    limit: Limit = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure how well and how fast each mode finds the right article."""
    from evaluation.questions import read_questions

    sets = read_questions(files, limit)
    own = application()
    folder = report_folder(own, out)
    loaded_shelf(own)

    from evaluation.journal import Journal
    from evaluation.retrieval import contenders
    from evaluation.retrieval.benchmark import Contender, measure_retrieval
    from evaluation.retrieval.metrics import Scored
    from evaluation.retrieval.own import OwnRetriever

    with embedded_by(own, embedder) if embedder else nullcontext(own) as app:
        shelf, settings, ks = loaded_shelf(app), app.settings, list(dict.fromkeys(depths or [10]))
        setup = [shelf.editions, settings.embedding, settings.retrieval, settings.llm.model, ks]
        code = [file.read_bytes().hex() for file in retrievers or ()]
        journal = Journal(folder, "retrieval", [*setup, *code], Scored)
        runnable = [mode for mode in Mode if app.engine or not mode.needs_model]
        with resuming(journal, fresh):
            indexed = {file: OwnRetriever(file, shelf) for file in retrievers or ()}
            field: dict[str, Contender] = {}
            for k in ks:
                found = contenders.of_files(app.searcher, indexed, k)
                found |= contenders.of_modes(app.searcher, shelf, modes or runnable, k)
                if ablations:
                    found |= contenders.of_ablations(app.searcher, shelf, k)
                if baselines:
                    cache = settings.home / "cache" / "baseline-vectors.sqlite"
                    found |= contenders.of_baselines(app.searcher, shelf, k, cache, app.progress)
                field |= {name + f", k={k}" * (len(ks) > 1): each for name, each in found.items()}
            facts = contenders.facts(app.searcher, shelf, max(ks))
            report = measure_retrieval(sets, field, shelf, journal, facts, app.progress)
            publish(report, folder, as_json)


@commands.command()
def compare(
    before: Annotated[Path, typer.Argument(help="The JSON of a `bench retrieval` run.")],
    after: Annotated[Path, typer.Argument(help="The same, of another run.")],
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Set two runs side by side, with a paired test and the questions that changed."""
    from evaluation import comparing

    publish(comparing.compare(before, after), report_folder(application(), out), as_json)


@commands.command()
def abstention(
    files: Questions,
    acts: Annotated[
        list[str] | None, typer.Option("--act", help="Search these alone. May be repeated.")
    ] = None,
    limit: Limit = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Count the refusals with each question's act loaded, and with that act left out."""
    from evaluation.questions import read_questions

    sets = read_questions(files, limit)
    app = application()
    folder = report_folder(app, out)
    shelf = loaded_shelf(app, acts or ())

    from evaluation.journal import Journal
    from evaluation.retrieval.abstention import Declined, measure_abstention
    from evaluation.retrieval.contenders import facts

    setup = [shelf.editions, app.settings.embedding, app.settings.retrieval]
    journal = Journal(folder, "abstention", setup, Declined)
    known = facts(app.searcher, shelf, app.settings.retrieval.k)
    with resuming(journal, fresh):
        report = measure_abstention(sets, app.searcher, shelf, journal, known, app.progress)
        publish(report, folder, as_json)


@commands.command()
def embedding(
    limit: Annotated[int, typer.Option(min=1, help="How many provisions to embed.")] = 1024,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Time the embedder beside a plain sentence-transformers call, on the loaded acts."""

    app = application()
    folder = report_folder(app, out)
    shelf = loaded_shelf(app)

    from evaluation.retrieval.embedding_speed import measure_embedding

    publish(measure_embedding(shelf, app.settings.embedding, limit, app.progress), folder, as_json)
