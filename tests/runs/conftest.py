"""Every store test runs on SQLite and on a real PostgreSQL that is started here."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from kg.server.process import free_port
from steering.runs.database import RunDatabase
from steering.runs.options import RunsOptions
from steering.runs.store import RunStore
from tests.executor.scripted import ScriptedEngine
from tests.support.applications import variant_of
from tests.support.own_laws import with_procedure


@pytest.fixture(scope="session")
def postgres():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if found is None:
        pytest.skip("PostgreSQL's initdb is not installed")
    # PostgreSQL refuses to run as root, and another user cannot enter pytest's folders.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    port, password = free_port(), secrets.token_hex(8)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program, *arguments):
            command = [Path(found).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "-U",
            "test",
            "-A",
            "scram-sha-256",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        flags = f"-p {port} -h 127.0.0.1 -c unix_socket_directories=''"
        run("pg_ctl", "-w", "-l", "log", "-o", flags, "start")
        try:
            yield f"postgresql://test:{password}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def postgres_url(postgres):
    """Of an empty database."""
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return f"{postgres}/postgres"


@pytest.fixture(params=["sqlite", "postgresql"])
def options(request):
    is_postgres = request.param == "postgresql"
    return RunsOptions(url=request.getfixturevalue("postgres_url") if is_postgres else None)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "мой дом 100%?"


@pytest.fixture
def database(options, home):
    with closing(RunDatabase.open(options, home)) as opened:
        yield opened


@pytest.fixture
def store(database):
    return RunStore(database)


@pytest.fixture(scope="session")
def remembered(own_laws):
    """The real searcher, which makes each search only once: reranking is most of a test's time."""
    searcher = variant_of(own_laws).searcher
    search, found = searcher.search, {}

    def once(query, shelf, mode=None, k=None, budget=None):
        key = (query, tuple(shelf.editions), mode, k, budget)
        if key not in found:
            found[key] = search(query, shelf, mode, k, budget)
        return found[key]

    searcher.search = once
    return searcher


@pytest.fixture
def app_with(own_laws, remembered, tmp_path):
    """Makes applications that share one new run store, as processes of one installation do."""

    def make(script=None, **sections):
        app = variant_of(own_laws, home=with_procedure(tmp_path), **sections)
        app.library, app.searcher = own_laws.library, remembered
        if script is not None:
            app.engine = ScriptedEngine(**script)
        return app

    return make


@pytest.fixture
def app(app_with):
    return app_with()
