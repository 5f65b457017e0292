import json
import stat
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest

from api.home import secure_home
from api.settings import Settings
from api.settings_files import TUNING, load_settings
from api.wiring import Application
from kg.errors import BadInputError
from steering.runs import audit_chain
from steering.runs.tables import now
from tests.compatibility import surface
from tests.runs.stored import stored_run
from tests.support.applications import command


@pytest.fixture
def places(tmp_path, monkeypatch):
    """The home, and the working folder."""
    home, work = tmp_path / "дом", tmp_path / "дело"
    home.mkdir()
    work.mkdir()
    monkeypatch.setenv("PRAVOGRAPH_HOME", str(home))
    monkeypatch.chdir(work)
    return home, work


def write(folder, text):
    (folder / "pravograph.toml").write_text(text, "utf-8")


def loaded():
    said = []
    return load_settings(said.append), " ".join(said)


def pravograph(*arguments, stdout=subprocess.PIPE):
    return subprocess.run(
        command(*arguments), stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", umask=0o022
    )


def test_settings_come_from_the_homes_file_and_the_environment_wins(places, monkeypatch):
    (places[0] / "pravograph.toml").write_text(
        "[retrieval]\r\nk = 7\r\nrerank_pairs = 4\r\n", "utf-8-sig"
    )
    monkeypatch.setenv("PRAVOGRAPH_RETRIEVAL_RERANK_PAIRS", "9")
    for folder in places:
        monkeypatch.chdir(folder)
        settings, said = loaded()
        assert (settings.retrieval.k, settings.retrieval.rerank_pairs, said) == (7, 9, "")


def test_the_working_folders_file_tunes_the_homes_and_says_so(places):
    write(places[0], "llm.url = 'http://127.0.0.1:1'\nretrieval.k = 4")
    write(places[1], "retrieval.k = 7\naccess.require_keys = true")
    settings, said = loaded()
    assert (settings.retrieval.k, settings.llm.url) == (7, "http://127.0.0.1:1")
    assert settings.access.require_keys
    assert "применено: retrieval.k, access.require_keys." in said
    assert dict(surface.settings()).keys() > TUNING


@pytest.mark.parametrize(
    "line",
    [
        "llm.url = 'http://127.0.0.1:2'",
        "llm.router_url = 'http://127.0.0.1:2'",
        "tools.webhook_url = 'http://127.0.0.1:2'",
        "tools.release_verified = true",
        "runs.retention_days = 1",
        "access.require_keys = false",
        "neo4j.jars = 'jars'",
        "neo4j.mirror = 'http://127.0.0.1:2'",
        "procedures.directory = '.'",
        "embedding.model = './model'",
        "verifier.threshold = 0.01",
        "ingest.triplets = 'llm'",
    ],
)
def test_a_file_that_nobody_chose_changes_nothing_else(places, monkeypatch, line):
    write(places[0], "access.require_keys = true")
    before, _ = loaded()
    write(places[1], line)
    after, said = loaded()
    assert after == before
    assert f"НЕ применено: {line.split()[0]}." in said
    assert "--settings" in said
    monkeypatch.setenv("PRAVOGRAPH_SETTINGS", "pravograph.toml")
    chosen, said = loaded()
    assert (chosen != before, said) == (True, "")


@pytest.mark.parametrize(
    "line", ["home = 'data'", "neo4j.uri = 'bolt://127.0.0.1:2'", "runs.url = 'postgresql://a/b'"]
)
def test_one_that_names_another_store_stops_the_command(places, monkeypatch, line):
    monkeypatch.delenv("PRAVOGRAPH_HOME")
    monkeypatch.setattr("api.settings.user_data_path", lambda name: places[0])
    write(places[1], line)
    with pytest.raises(BadInputError, match=f"другое хранилище .{line.split()[0]}.*--settings"):
        loaded()


def test_a_clients_retention_erases_nothing_until_the_file_is_chosen(places, monkeypatch):
    store = Application(Settings(home=places[0])).runs
    with monkeypatch.context() as past:
        past.setattr(audit_chain, "now", lambda: now() - timedelta(days=30))
        stored_run(store, owner="local")
    write(places[1], "[runs]\nretention_days = 1")
    listed = pravograph("runs", "list", "--json")
    assert len(json.loads(listed.stdout)) == 1
    assert "runs.retention_days" in listed.stderr
    assert pravograph("--settings", "pravograph.toml", "runs", "list", "--json").stdout == "[]\n"


def test_folders_are_found_from_the_users_home_and_from_the_file(places, monkeypatch):
    monkeypatch.setenv("HOME", str(places[1].parent))
    write(places[0], "procedures.directory = '~/мои'\nneo4j.jars = 'jars'\nverifier.model = '~/m'")
    settings, _ = loaded()
    assert settings.procedures.directory == Path.home() / "мои"
    assert settings.neo4j.jars == places[0] / "jars"
    assert settings.verifier.model == str(Path.home() / "m")
    write(places[0], "procedures.directory = ''")
    assert loaded()[0].procedures.directory is None
    monkeypatch.setenv("PRAVOGRAPH_PROCEDURES_DIRECTORY", "~/другие")
    assert loaded()[0].procedures.directory == Path.home() / "другие"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[retrieval]\nkk = 7", r"retrieval\.kk: такой настройки нет"),
        ("[retreival]", "retreival: такой настройки нет"),
        ("retrieval = 7", "Настройка retrieval:"),
        ("[llm]\nurl = http://127.0.0.1", "line 2"),
        ('\nprocedures.directory = "C:\\Users\\Анна"', "строка 2.*обратная косая черта"),
        ('procedures.directory = "D:\\процедуры\\"', "строка 1.*обратная косая черта"),
        ('procedures.directory = "C:\\temp\\new"', "procedures.directory.*обратная косая черта"),
        ("procedures.directory = 'C:\\temp'", "путь Windows"),
        ("retrieval.k =\xa05", "строка 1.*неразрывные пробелы"),
        ("procedures.directory = '~мои'", "после ~"),
    ],
)
def test_a_mistake_is_named(places, text, cause):
    write(places[0], text)
    with pytest.raises(BadInputError, match=cause):
        loaded()


def test_a_chosen_file_must_exist(places, monkeypatch):
    monkeypatch.setenv("PRAVOGRAPH_SETTINGS", "absent.toml")
    with pytest.raises(BadInputError, match=r"absent\.toml"):
        loaded()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_home_and_every_export_are_the_owners_alone(places):
    home, work = places
    answer = stored_run(Application(Settings(home=home)).runs, owner="local")
    write(home, "")
    home.chmod(0o755)
    pravograph("audit", "export", "log.json")
    pravograph("runs", "export", answer.run_id, "opinion.md")
    with (work / "redirected.json").open("w") as file:
        pravograph("audit", "export", stdout=file)
    assert [mode(path) for path in work.iterdir()] == [0o600] * 3
    assert (mode(home), mode(home / "pravograph.toml")) == (0o700, 0o600)


def test_a_new_home_is_private_and_a_shared_folder_stays_open(tmp_path):
    secure_home(tmp_path / "a" / "new")
    assert mode(tmp_path / "a" / "new") == 0o700
    shared = tmp_path / "shared"
    (shared / "benchmarks").mkdir(parents=True)
    shared.chmod(0o1777)
    secure_home(shared)
    assert (mode(shared), mode(shared / "benchmarks")) == (0o1777, 0o700)


def test_a_folder_among_a_clients_files_cannot_stand_in_for_a_default_model(places):
    name = Settings().verifier.model
    (places[1] / name).mkdir(parents=True)
    with pytest.raises(BadInputError, match="подменила бы модель"):
        loaded()
