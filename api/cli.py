"""The `pravograph` command."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

import api.commands
from api.commands.common import note
from api.modules import modules_with
from api.privacy import silence_libraries
from kg.errors import PravographError


def build() -> typer.Typer:
    cli = typer.Typer(
        help="Answers on Russian law from the statutes you load.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    cli.callback()(_choose_settings)
    bench = typer.Typer(help="Measure the product on a set of questions.", no_args_is_help=True)
    for module in modules_with("commands", api.commands):
        is_benchmark = module.__name__.rpartition(".")[2].startswith("bench_")
        (bench if is_benchmark else cli).add_typer(module.commands)
    cli.add_typer(bench, name="bench")
    return cli


def _choose_settings(
    settings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read this file instead of the home's pravograph.toml."),
    ] = None,
) -> None:
    if settings:
        os.environ["PRAVOGRAPH_SETTINGS"] = str(settings)


def main() -> None:
    silence_libraries()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(build()(prog_name="pravograph", standalone_mode=False))
    except PravographError as error:
        _refuse(str(error))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        # A group called with no arguments has printed its help already.
        _refuse(f"{message} Справка: --help." if (message := error.format_message()) else "")
    except OSError as error:
        _refuse(f"Ошибка ввода-вывода: {error}. Проверьте путь, права и место на диске.")


def _refuse(message: str) -> NoReturn:
    note(" ".join(message.split()))
    sys.exit(2)
