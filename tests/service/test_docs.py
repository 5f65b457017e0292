"""The manual, tried. A `bash` block is run; an `sh` one needs what a test lacks, and is parsed.

A line `# → WORDS` under a command says what it prints.
"""

import re
import shlex

import pytest
import typer.main
from typer.testing import CliRunner

from api.cli import build
from kg.console.worker import run_query
from kg.options import CypherOptions
from steering.procedures.checking import check
from tests.compatibility import surface
from tests.support.applications import variant_of
from tests.support.manual import PAGES, ROOT, blocks
from tests.support.settings_table import table


def commands(language):
    lines = (line for b in blocks(language) for line in b.replace("\\\n", " ").splitlines())
    called = (re.match(r"(?:\$ )?(?:\w+=\S+ )*(?:uv run )?pravograph (.*)", line) for line in lines)
    return list(dict.fromkeys(found[1] for found in called if found))


def promised(line):
    below = re.compile(rf"pravograph {re.escape(line)}\n# → (.*)")
    return [words for block in blocks("bash") for words in below.findall(block)]


@pytest.mark.parametrize("line", commands("bash|sh|console"))
def test_every_command_and_flag_exists(line):
    command, words = typer.main.get_command(build()), shlex.split(line, comments=True)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    assert {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)} <= flags


@pytest.fixture(scope="module")
def reader(laws, tmp_path_factory):
    return variant_of(laws, home=tmp_path_factory.mktemp("manual"))


@pytest.mark.parametrize("line", commands("bash"))
def test_a_command_runs_on_the_two_laws(reader, line, monkeypatch):
    monkeypatch.setattr("api.wiring.Application", lambda *_: reader)
    monkeypatch.chdir(reader.settings.home.parent)
    result = CliRunner().invoke(build(), shlex.split(line, comments=True), catch_exceptions=False)
    assert result.exit_code == 0
    assert result.stdout.strip()
    printed = " ".join(result.stdout.split()).casefold()
    assert [words for words in promised(line) if words.casefold() not in printed] == []


def test_every_example_of_an_answer_or_a_verdict_says_what_it_prints():
    """Those commands succeed whatever they conclude."""
    judging = [line for line in commands("bash") if line.startswith(("ask ", "verify "))]
    assert judging and [line for line in judging if not promised(line)] == []


@pytest.mark.parametrize("query", blocks("cypher"))
def test_a_cookbook_query_finds_something(laws, query):
    assert run_query(laws.database.endpoint, query, {}, CypherOptions()).rows


def test_the_example_procedure_is_sound(reader, tmp_path):
    (text,) = blocks("yaml", [ROOT / "docs/procedures.md"])
    (tmp_path / "example.yaml").write_text(text, "utf-8")
    assert (
        check(tmp_path / "example.yaml", reader.procedures, reader.library.shelf()).findings == []
    )


def test_every_setting_is_described_and_in_the_table():
    assert [name for name, field in surface.settings() if not field.description] == []
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    assert page.endswith(table()), "run `python -m tests.support.settings_table`"


def test_every_command_is_in_the_manual():
    manual = " ".join(page.read_text("utf-8") for page in PAGES)
    names = (line.removeprefix("command pravograph ") for line in surface.commands())
    own = [name for name in names if re.fullmatch(r"[a-z ]+", name)]
    assert [name for name in own[1:] if not re.search(rf"(`|pravograph ){name}\b", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
