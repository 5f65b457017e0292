"""The home that the first release made opens whole, with no manual step."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from api.loading import load_file
from api.settings import Settings
from api.wiring import Application
from ingest.convert import convert
from ingest.loader import Outcome
from kg.store import sources
from steering.runs import audit_log
from steering.runs.database import RunDatabase
from steering.runs.records.answer import Question
from steering.runs.roles import LOCAL
from tests.support.released import unpack
from tests.support.statutes import contents


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def app(released, scratch_server):
    app = Application(Settings(home=released.home))
    app.embedder, app.reranker = scratch_server.embedder, scratch_server.reranker
    yield app
    app.server.stop()


# Dies as the last step of the migration is recorded, when every table has been changed.
KILLED = """
import os, pathlib, sys, sqlalchemy
from steering.runs.database import RunDatabase
from steering.runs.tables import FORMAT
@sqlalchemy.event.listens_for(sqlalchemy.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith(f"UPDATE alembic_version SET version_num='{FORMAT}'"):
        os._exit(9)
RunDatabase.in_file(pathlib.Path(sys.argv[1]))
"""


def test_a_kill_in_the_middle_of_the_migration_of_runs_changes_nothing(tmp_path):
    file = unpack(tmp_path).home / "runs.sqlite"

    def dump():
        with closing(sqlite3.connect(file)) as connection:
            return list(connection.iterdump())

    before = dump()
    assert subprocess.run([sys.executable, "-c", KILLED, file], check=False).returncode == 9
    assert dump() == before
    with closing(RunDatabase.in_file(file)) as database:
        assert audit_log.verify(database).ok
    assert dump() != before


def test_its_graph_is_brought_up_to_date_as_it_is_opened(app, released):
    assert len(app.library.editions()) == len(app.kept.editions()) == 5
    assert not any(source.stale for source in sources.stored(app.database.read).values())
    # The first release took these words for live law.
    (typed,) = app.library.look_up("ч. 2 ст. 1 9003-ФЗ")
    assert (typed.repealed, typed.text) == (True, "")
    (kites,) = convert(released.sources / "kites.md")
    kept = app.kept.path("fz-2020-01-15-9002@2024-02-01_2024-03-01").read_text("utf-8")
    assert kept == kites.markdown.replace("> Этот акт вымышлен.\n>\n", "")


def test_its_files_load_again_without_a_conflict(app, released):
    for file in released.sources.iterdir():
        result = load_file(app, file)
        assert result.error is None
        assert result.acts[0].outcome in (Outcome.UNCHANGED, Outcome.SAME_TEXT), file.name
    assert "Этот акт вымышлен." in app.kept.editions()[-2].read_text("utf-8")


def test_its_runs_keys_grants_and_procedure_outlast_a_rebuild(app, released):
    app.library.editions()
    before, head = contents(app.database)[1].total(), audit_log.verify(app.runs.database)
    assert len(app.rebuilder.rebuild().editions) == 5
    assert (contents(app.database)[1].total(), audit_log.verify(app.runs.database)) == (
        before,
        head,
    )
    assert head.ok

    works = {name: bool(app.keys.find(secret)) for name, secret in released.keys.items()}
    assert works == {"local": True, "reviewer": True, "reader": True, "former": False}
    assert [grant.tool for grant in app.tools.queue(LOCAL)] == ["release_opinion", "remove_act"]
    assert app.procedures.get("umbrella").status == "approved"
    paused, second, first = app.runs.recent(LOCAL.name)
    assert first.answer.conversation_id == second.answer.conversation_id
    resumed = app.consultant.resume(paused.run_id, LOCAL.name, option=paused.answer.options[0])
    assert resumed.status == "answered"
    again = app.consultant.ask(Question(text=first.question.text), LOCAL.name)
    assert again.claims[0].citations == first.answer.claims[0].citations
