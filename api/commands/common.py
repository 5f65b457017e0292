"""What every command shares: flags, output, progress and the application."""

import json
import sys
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic_core import to_jsonable_python

from kg.errors import BadInputError
from kg.russian.dates import read_date
from steering.opinion.characters import printable, printable_json

if TYPE_CHECKING:
    from api.wiring import Application


def pairs(given: list[str] | None) -> list[tuple[str, str]]:
    if bad := next((text for text in given or () if "=" not in text), None):
        raise BadInputError(f"В «{bad}» нет знака «=».")
    return [(name.strip(), value) for name, value in (text.split("=", 1) for text in given or ())]


def date_option(name: str, meaning: str) -> Any:
    return typer.Option(name, parser=read_date, metavar="DATE", help=meaning)


JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsOf = Annotated[date | None, date_option("--as-of", "Use the editions that applied on this day.")]


def emit(data: object, as_json: bool, text: str) -> None:
    """Print the data (models, dataclasses, dates and all) as JSON, or else the text."""
    if as_json:
        document = json.dumps(to_jsonable_python(data), ensure_ascii=False, indent=2)
        print(printable_json(document), flush=True)
    else:
        print(printable(text), flush=True)


def note(text: str) -> None:
    """Say something beside the result, on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def application() -> "Application":
    from api.home import secure_home
    from api.settings_files import load_settings
    from api.wiring import Application

    settings = load_settings(note)
    secure_home(settings.home)
    return Application(settings, ProgressLines())


class ProgressLines:
    """On standard error: a line for each step, and for each further tenth of it."""

    def __init__(self) -> None:
        self._shown = ("", 0)

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        reached = step, 10 * done // total if total else 0
        if reached != self._shown:
            self._shown = reached
            note(f"{step}: {done} из {total}" if total else f"{step}…")
