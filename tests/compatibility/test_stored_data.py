"""`format-1.zip` is a `db backup` of the fictional sample act, with a finished and a paused run and
an approved procedure. It stands for what users have stored: never write it again.
"""

import zipfile
from pathlib import Path

import pytest

from api.backup import back_up
from api.restore import restore
from api.settings import Settings
from api.wiring import Application
from kg.errors import BadInputError, ConflictError
from kg.store import corrections
from steering.runs import audit_log
from steering.runs.records.answer import Question
from tests.support.statutes import contents, lease

FORMAT_1 = Path(__file__).with_name("format-1.zip")


def everything(app):
    runs = app.runs.recent("local")
    return (
        contents(app.database),
        runs,
        [app.runs.with_ledger(run.run_id, "local").ledger for run in runs],
        corrections.stored(app.kept),
    )


def test_a_backup_comes_back_equal_and_format_1_opens(scratch, tmp_path, request):
    scratch.loader.load(lease())
    (part,) = scratch.library.look_up("ч. 1 ст. 1 901-ФЗ")
    request.addfinalizer(lambda: corrections.save(scratch.kept, []))
    scratch.corrector.correct(part, corrections.Said("арендатор", "обязан вернуть", "лодка"), None)
    scratch.consultant.ask(Question(text="Когда арендатор обязан вернуть лодку?"), "local")
    before = everything(scratch)
    assert before[2][0] and before[3]
    with pytest.raises(ConflictError, match="--replace"):
        restore(scratch, FORMAT_1, replace=False)
    back_up(scratch, tmp_path / "copy.zip")

    restore(scratch, FORMAT_1, replace=True)
    (edition,) = scratch.library.editions()
    assert edition.act.name == "Вымышленный закон о прокате зонтов"
    assert not corrections.stored(scratch.kept)
    assert audit_log.verify(scratch.runs.database).ok
    paused, finished = scratch.runs.recent("local")
    assert finished.answer.claims[0].text in everything(scratch)[2][1][0].text
    again = scratch.consultant.ask(finished.question, "local")
    assert again.claims[0].citations == finished.answer.claims[0].citations
    assert scratch.procedures.get(paused.question.procedure).status == "approved"
    resumed = scratch.consultant.resume(paused.run_id, "local", option=paused.answer.options[0])
    assert resumed.status == "answered"

    restore(scratch, tmp_path / "copy.zip", replace=True)
    assert everything(scratch) == before
    assert audit_log.verify(scratch.runs.database).ok


def test_a_newer_or_broken_archive_is_refused_before_anything_changes(tmp_path):
    app = Application(Settings(home=tmp_path / "home"))
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.writestr("manifest.json", '{"format": 1, "graph_format": 99}')
    (tmp_path / "cut.zip").write_bytes(FORMAT_1.read_bytes()[:-100])
    for name, cause in (("newer.zip", "более новой версией"), ("cut.zip", "не читается")):
        with pytest.raises(BadInputError, match=cause):
            restore(app, tmp_path / name, replace=True)
    assert not app.settings.home.exists()
