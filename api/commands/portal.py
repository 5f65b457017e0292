"""Getting acts from the official portal, and keeping them current."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note
from steering.runs.roles import LOCAL

if TYPE_CHECKING:
    from api.updating import PortalResult

commands = typer.Typer()

Replace = Annotated[
    bool, typer.Option("--replace", help="Replace other text stored for the same dates.")
]


@commands.command()
def fetch(
    acts: Annotated[list[str], typer.Argument(metavar="ACT...")],
    replace: Replace = False,
    as_json: JsonFlag = False,
) -> None:
    """Download each act's edition in force from pravo.gov.ru, and load it."""
    from api.updating import Updater

    app = application()
    _fail_on_errors(_report(Updater(app, LOCAL, app.progress, replace).fetch(acts), as_json))


@commands.command()
def update(
    acts: Annotated[list[str] | None, typer.Argument(metavar="[ACT]...")] = None,
    load: Annotated[
        bool, typer.Option("--load", help="Load the newer editions, and list what they change.")
    ] = False,
    replace: Replace = False,
    as_json: JsonFlag = False,
) -> None:
    """Ask pravo.gov.ru which of the loaded acts have a newer edition."""
    from api.updating import Updater

    app = application()
    results = _report(Updater(app, LOCAL, app.progress, replace).update(acts or (), load), as_json)
    if not results:
        note("Актов нет. Получите их командой `pravograph fetch АКТ`.")
    if not load and any(result.status and result.status.is_loadable for result in results):
        note("Загрузить редакции с портала: pravograph update --load.")
    _fail_on_errors(results)


def _report(coming: Iterable["PortalResult"], as_json: bool) -> list["PortalResult"]:
    results = []
    for result in coming:
        results.append(result)
        if not as_json and (result.held or result.loaded):
            emit(None, False, "\n  ".join(_lines(result)))
        elif not as_json and not result.error:
            emit(None, False, result.summary)
        if result.error:
            note(result.error)
    if as_json:
        emit(results, as_json, "")
    return results


def _lines(result: "PortalResult") -> Iterator[str]:
    from api.affected import affected_lines

    yield result.summary
    if result.loaded:
        yield f"{result.act}; текст действует с {result.in_force_from:%d.%m.%Y}."
        yield from result.loaded.report.lines()
    if result.upcoming:
        days = ", ".join(f"{day:%d.%m.%Y}" for day in result.upcoming)
        yield f"Впереди редакции с {days}."
    if result.affected:
        yield from affected_lines(result.affected)


def _fail_on_errors(results: list["PortalResult"]) -> None:
    if any(result.error for result in results):
        raise typer.Exit(2)
