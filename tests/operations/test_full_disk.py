"""A home on a small disk of its own, which another program fills."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from api.health import graph_status
from api.settings import Settings
from api.wiring import Application
from ingest.markdown.writing import write_markdown
from kg.server.log_repair import drop_repeated_tail
from kg.store import writer
from kg.store.database import DamagedError
from kg.store.disk import MB, DiskFullError, free_bytes
from tests.support.applications import client_of, printed, run
from tests.support.statutes import contents, law, lease, pledge

LARGE = law(905, *[[f"Арендатор обязан вернуть лодку номер {n}."] * 3 for n in range(10)])
QUESTION = {"question": "Когда арендатор обязан вернуть лодку?"}


@pytest.fixture(scope="module")
def app(tmp_path_factory, scratch_server):
    disk = tmp_path_factory.mktemp("disk")
    mounting = ["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("mounting a tmpfs needs root on Linux")
    app = Application(Settings(home=disk / "home"))
    app.embedder, app.reranker = scratch_server.embedder, scratch_server.reranker
    try:
        app.loader.load(lease())
        yield app
    finally:
        app.server.stop()
        subprocess.run(["umount", "--lazy", disk], check=True)


def fill(app, leaving=0):
    filler = app.settings.home.parent / "filler"
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while free_bytes(filler) > leaving:
            file.write(bytes(MB))
    return filler


@contextmanager
def filled(app, leaving=0):
    filler = fill(app, leaving)
    try:
        yield
    finally:
        filler.unlink()


def test_a_write_that_may_not_fit_is_refused_and_the_rest_goes_on(app):
    before, client = contents(app.database), client_of(app)
    with filled(app, leaving=10 * MB):
        upload = client.post("/v1/uploads?name=act.md", content=write_markdown(pledge()).encode())
        error = json.loads(upload.text.partition("event: error\ndata: ")[2])
        assert "Не хватает места" in error["detail"]
        assert client.get("/health").status_code == 200
        assert client.post("/v1/ask", json=QUESTION).status_code == 200
        assert "загружать акты уже нельзя" in graph_status(app).notices[0]
    with filled(app):
        for response in (client.get("/health"), client.post("/v1/ask", json=QUESTION)):
            assert response.status_code == 503
            assert "Не хватает места" in response.json()["detail"]
        assert "Не хватает места" in graph_status(app).problems[0]
    assert client.get("/health").status_code == 200
    assert client.post("/v1/ask", json=QUESTION).status_code == 200
    assert contents(app.database) == before


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_disk_that_fills_during_a_write_costs_only_that_write(app, monkeypatch, is_stopped):
    before = contents(app.database)
    monkeypatch.setattr(writer, "relink", lambda *arguments: fill(app))
    with pytest.raises(DiskFullError):
        app.loader.load(LARGE)
    assert "остановлена после сбоя" in graph_status(app).problems[0]
    if is_stopped:
        # This is when Neo4j spoils its log.
        app.server.stop()
    # The disk is still full: the reserve is what it starts on.
    assert contents(app.database) == before
    (app.settings.home.parent / "filler").unlink()
    monkeypatch.undo()
    writer.remove(app.library, [app.loader.load(LARGE).edition])
    assert graph_status(app).problems == []


def test_a_graph_past_mending_says_so_and_is_rebuilt(app):
    editions = app.library.editions()
    with app.server.stopped():
        (app.server.folder / "data/databases/neo4j/neostore").write_bytes(os.urandom(8192))
    with pytest.raises(DamagedError, match="pravograph rebuild"):
        app.library.editions()
    status = run(app, "db", "status", "--json")
    assert status.returncode == 2
    assert "Граф повреждён" in json.loads(status.stdout)["problems"][0]
    assert "Возвращён в граф: 901-ФЗ" in printed(app, "rebuild")
    assert app.library.editions() == editions


@pytest.mark.parametrize("repeated", [0, 1, 2188, 4096, 70_001])
def test_only_a_repeated_tail_is_cut_from_the_log(tmp_path, repeated):
    whole = os.urandom(40 * 4096 - 1) + b"!" if repeated else os.urandom(5000) + bytes(8000)
    log = tmp_path / "neostore.transaction.db.10"
    log.write_bytes(whole + whole[len(whole) - repeated :])
    (tmp_path / "neostore.transaction.db.9").touch()
    drop_repeated_tail(tmp_path)
    assert log.read_bytes() == whole
