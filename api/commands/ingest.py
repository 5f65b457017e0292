"""Loading files, removing acts, and deriving the graph again."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, date_option, emit, note
from kg.errors import BadInputError
from steering.runs.roles import LOCAL

if TYPE_CHECKING:
    from api.loading import FileResult

commands = typer.Typer()


@commands.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE|DIR...")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace other text stored for the same dates.")
    ] = False,
    act: Annotated[str | None, typer.Option(help="The act, for a file with no title.")] = None,
    edition: Annotated[
        date | None, date_option("--edition", "The edition's date, for a file that lacks it.")
    ] = None,
    effective: Annotated[
        date | None, date_option("--effective", "The day on which this edition took effect.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Load statutes into the graph. One bad file does not stop the rest."""
    from api.loading import files_in, load_file

    files = files_in(paths)
    if len(files) > 1 and (act or edition or effective):
        raise BadInputError(
            "--act, --edition и --effective относятся к одному файлу: укажите один."
        )
    app = application()
    results = []
    for path in files:
        results.append(
            load_file(app, path, replace=replace, act=act, edition=edition, effective=effective)
        )
        report(results[-1], quietly=as_json)
    if as_json:
        emit(results, as_json, "")
    fail_on_errors(results)


@commands.command()
def remove(
    act: Annotated[str, typer.Argument(metavar="ACT")],
    edition: Annotated[
        date | None, date_option("--edition", "Remove only the edition of this date.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove an act from the graph. Past runs keep the text that they cited."""
    from api.schemas import EditionOut
    from kg.store.library import dated_editions

    app = application()
    editions = dated_editions(app.library, act, edition)
    app.tools.perform(
        "remove_act", {"act": act, "edition": str(edition) if edition else None}, LOCAL
    )
    lines = [f"Удалено: {e.act.name}, «{e.act.title}», {e.dates}" for e in editions]
    emit([EditionOut.of(each) for each in editions], as_json, "\n".join(lines))


@commands.command()
def rebuild(as_json: JsonFlag = False) -> None:
    """Make the graph again from the kept Markdown. If interrupted, run it again to go on."""
    from api.schemas import EditionOut
    from kg.store.database import DamagedError

    app = application()
    try:
        rebuilt = app.rebuilder.rebuild()
    except DamagedError as error:
        if not app.kept.editions():
            raise BadInputError(
                f"Граф повреждён, а сохранённых текстов в {app.kept.folder} нет: верните его из "
                "копии, `pravograph db restore ФАЙЛ --replace --graph-only`."
            ) from error
        note(f"Повреждённый граф перенесён в {app.server.set_aside()}; потом его можно удалить.")
        rebuilt = app.rebuilder.rebuild()
    lines = [f"Возвращён в граф: {e.act.name}, {e.dates}" for e in rebuilt.recovered]
    result = {
        "editions": len(rebuilt.editions),
        "recovered": [EditionOut.of(edition) for edition in rebuilt.recovered],
        "errors": rebuilt.errors,
    }
    emit(result, as_json, "\n".join([*lines, f"Граф собран; редакций: {len(rebuilt.editions)}."]))
    for problem in rebuilt.errors:
        note(problem)
    if rebuilt.errors:
        raise typer.Exit(2)


@commands.command()
def reembed(as_json: JsonFlag = False) -> None:
    """Embed the whole graph again, after a change of the embedding model."""
    app = application()
    editions = app.rebuilder.reembed()
    model = app.embedder.model_name
    text = f"Векторы пересчитаны моделью {model}; редакций: {editions}."
    emit({"model": model, "editions": editions}, as_json, text)


def report(result: "FileResult", quietly: bool = False) -> None:
    if not quietly:
        for act in result.acts:
            emit(None, False, "\n  ".join([act.summary, *act.report.lines()]))
    if result.error:
        note(result.error)


def fail_on_errors(results: Sequence["FileResult"]) -> None:
    failed = sum(result.error is not None for result in results)
    if failed and len(results) > 1:
        note(f"Не загружено файлов: {failed} из {len(results)}.")
    if failed:
        raise typer.Exit(2)
