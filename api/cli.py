"""The `pravograph` command."""

import io
import sys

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
    bench = typer.Typer(help="Measure the product on a set of questions.", no_args_is_help=True)
    for module in modules_with("commands", api.commands):
        is_benchmark = module.__name__.rpartition(".")[2].startswith("bench_")
        (bench if is_benchmark else cli).add_typer(module.commands)
    cli.add_typer(bench, name="bench")
    return cli


def main() -> None:
    silence_libraries()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        build()(prog_name="pravograph")
    except PravographError as error:
        note(" ".join(str(error).split()))
        sys.exit(2)
