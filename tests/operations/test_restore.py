import shutil
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from api.backup import back_up
from api.restore import restore
from api.settings import Settings
from api.wiring import Application
from kg.errors import BadInputError, UnavailableError
from kg.server.process import BuiltinServer
from kg.store import writer
from steering.runs import audit_chain, audit_log
from steering.runs import backup as runs_backup
from tests.support.released import unpack
from tests.support.statutes import lease, pledge


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def app(tmp_path_factory, scratch_server):
    app = Application(Settings(home=tmp_path_factory.mktemp("restored") / "мой дом"))
    app.embedder = scratch_server.embedder
    app.loader.load(lease())
    with app.runs.database.writing() as connection:
        audit_chain.append(connection, audit_chain.RecordKind.TOOL, "call", {})
    yield app
    app.server.stop()


def state(app):
    files = [*app.procedures_folder.rglob("*.yaml*"), *app.kept.editions()]
    return (
        app.library.editions(),
        audit_log.verify(app.runs.database),
        app.keys.all(),
        sorted(files),
    )


def altered(archive, copy, changes):
    """A change gives a member's new bytes, or None to leave it out."""
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            content = changes.get(name, bytes)(source.read(name))
            if content is not None:
                target.writestr(name, content)
    return copy


def without_graph(archive, folder):
    dropped = dict.fromkeys(("graph/", "graph/neo4j.dump"), lambda _: None)
    return altered(archive, folder / "runs-only.zip", dropped)


@pytest.mark.parametrize("member", ["graph/neo4j.dump", "runs"])
def test_a_broken_part_changes_nothing(app, released, tmp_path, member):
    before = state(app)
    cut = altered(released.backup, tmp_path / "cut.zip", {member: lambda data: data[:50_000]})
    with pytest.raises(BadInputError, match="поврежден"):
        restore(app, cut, replace=True)
    assert state(app) == before
    assert not app.restore_folder.exists()


def test_runs_that_cannot_be_written_change_nothing(app, released, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise UnavailableError("сбой")

    before = state(app)
    monkeypatch.setattr(runs_backup, "restore", refuse)
    with pytest.raises(UnavailableError, match="сбой"):
        restore(app, without_graph(released.backup, tmp_path), replace=True)
    assert state(app) == before
    assert not app.restore_folder.exists()


def test_a_backup_waits_for_a_write_and_can_give_back_the_graph_alone(app, tmp_path, monkeypatch):
    is_writing, may_end, relink = threading.Event(), threading.Event(), writer.relink

    def held(*arguments):
        is_writing.set()
        may_end.wait()
        relink(*arguments)

    left = tmp_path / ".pravograph-backup-killed"
    left.mkdir()
    (left / "in-use").touch()
    monkeypatch.setattr(writer, "relink", held)
    with ThreadPoolExecutor() as pool:
        load = pool.submit(app.loader.load, pledge())
        assert is_writing.wait(120)
        copy = pool.submit(back_up, app, tmp_path / "copy.zip")
        threading.Timer(2, may_end.set).start()
        added = load.result().edition
        while not copy.done():
            assert added in app.library.editions()
            threading.Event().wait(0.05)
    assert copy.result()
    assert [path.name for path in tmp_path.iterdir()] == ["copy.zip"]
    assert stat.S_IMODE((tmp_path / "copy.zip").stat().st_mode) == 0o600

    with app.runs.database.writing() as connection:
        audit_chain.append(connection, audit_chain.RecordKind.TOOL, "later", {})
    wanted = state(app)
    writer.remove(app.library, [added])
    restore(app, tmp_path / "copy.zip", replace=True, graph_only=True)
    assert state(app) == wanted


def test_the_next_command_finishes_a_restore_that_was_killed(app, released, monkeypatch):
    def die(*arguments):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(BuiltinServer, "take_graph_of", die)
        restore(app, released.backup, replace=True)
    following = Application(app.settings)
    following.embedder = app.embedder
    assert len(following.runs.recent("local")) == 3
    assert following.procedures.get("umbrella").status == "approved"
    assert len(following.library.editions()) == len(following.kept.editions()) == 5
    assert not app.restore_folder.exists()


def test_a_restore_killed_before_it_was_ready_is_thrown_away(released, tmp_path):
    app = Application(Settings(home=tmp_path))
    app.restore_folder.mkdir()
    shutil.copy(released.home / "runs.sqlite", app.restore_folder)
    assert app.keys.all() == []
    assert not app.restore_folder.exists()


def test_damaged_runs_are_replaced_and_no_old_key_is_trusted(released, tmp_path):
    settings = Settings(home=tmp_path)
    (tmp_path / "runs.sqlite").write_bytes(b"broken" * 1000)
    done = restore(Application(settings), without_graph(released.backup, tmp_path), replace=True)
    assert done.withheld_keys == ["local", "reader", "reviewer"]
    app = Application(settings)
    assert len(app.runs.recent("local")) == 3
    assert not any(map(app.keys.find, released.keys.values()))
    assert (tmp_path / "runs.sqlite.damaged").exists()
