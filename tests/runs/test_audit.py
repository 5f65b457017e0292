import hashlib
import json
from datetime import timedelta

import pytest

from kg.errors import NotFoundError
from steering.runs import audit_chain, audit_log, erasure
from steering.runs.attempt import RunStoppedError
from steering.runs.database import RunDatabase
from steering.runs.records.answer import Question
from steering.runs.store import RunStore
from steering.runs.tables import now
from tests.runs.stored import everything, stored_run

SECOND_TEXT = "link = (SELECT hash FROM audit_chain WHERE number = 2)"


def tamper(database, *statements):
    """As someone who owns the database would: the triggers go first."""
    with database.writing() as connection:
        for trigger in ("ledger_no_update", "audit_chain_no_update", "audit_chain_no_delete"):
            table = f" ON {trigger.partition('_no_')[0]}" * (connection.dialect.name != "sqlite")
            connection.exec_driver_sql(f"DROP TRIGGER {trigger}{table}")
        for statement in statements:
            connection.exec_driver_sql(statement)


@pytest.mark.parametrize(
    ("statement", "fault", "number"),
    [
        ("UPDATE audit_chain SET at = '2001' WHERE number = 2", "edited", 2),
        ("UPDATE audit_chain SET hash = 'x' WHERE number = 6", "edited", 6),
        (f"UPDATE audit_texts SET content = '{{' WHERE {SECOND_TEXT}", "edited", 2),
        ("DELETE FROM audit_chain WHERE number = 2", "removed", 2),
        ("DELETE FROM audit_chain WHERE number <= 3", "removed", 1),
        (f"DELETE FROM audit_texts WHERE {SECOND_TEXT}", "text_removed", 2),
        ("UPDATE ledger SET entry = replace(entry, 'Факт', 'Ложь')", "run_differs", None),
        ("UPDATE runs SET answer = replace(answer, 'Ответ', 'Иное')", "run_differs", None),
        ("UPDATE runs SET owner = 'boris'", "run_differs", None),
    ],
)
def test_verification_finds_what_was_tampered_with(store, statement, fault, number):
    stored_run(store), stored_run(store)
    assert audit_log.verify(store.database).ok
    tamper(store.database, statement)
    found = audit_log.verify(store.database)
    assert not found.ok
    assert (found.problems[0].fault, found.problems[0].number) == (fault, number)


def test_only_an_exported_head_shows_a_tail_cut_off_cleanly(store):
    stored_run(store)
    early = audit_log.verify(store.database).head.hash
    last = stored_run(store).run_id
    head = audit_log.verify(store.database).head.hash
    assert audit_log.verify(store.database, early).ok
    tamper(
        store.database,
        "DELETE FROM audit_chain WHERE number > 3",
        f"DELETE FROM ledger WHERE run_id = '{last}'",
        f"DELETE FROM runs WHERE id = '{last}'",
    )
    assert audit_log.verify(store.database).ok
    stored_run(store)
    assert [problem.fault for problem in audit_log.verify(store.database, head).problems] == [
        "cut_off"
    ]


def test_an_export_can_be_checked_by_the_documented_rule_alone(store):
    stored_run(store, "Тайна")
    with audit_log.exporting(store.database, with_texts=True) as (_, pieces):
        document = json.loads("".join(pieces))
    previous = "0" * 64
    for record in document["records"]:
        salted = hashlib.sha256((record["salt"] + record["content"]).encode()).hexdigest()
        fields = [*(record[name] for name in ("number", "at", "kind", "subject")), salted, previous]
        previous = hashlib.sha256("\n".join(map(str, fields)).encode()).hexdigest()
    assert document["head"] == {"number": 3, "hash": previous}
    with audit_log.exporting(store.database, with_texts=False) as (_, pieces):
        assert "Тайна" not in "".join(pieces)


def test_erasure_removes_every_trace_of_one_conversation_and_the_chain_holds(store):
    gone = stored_run(store, "Развод Иванова", "anna", "ivanov")
    going = store.start(Question(text="Долги Иванова"), "anna", "ivanov")
    kept = stored_run(store, "Отпуск", "boris", "other")
    head = audit_log.verify(store.database).head.hash
    with pytest.raises(NotFoundError):
        erasure.erase_conversation(store.database, "ivanov", "boris", by="owner")
    erasure.erase_conversation(store.database, "ivanov", "anna", by="owner")
    with pytest.raises(RunStoppedError):
        going.ledger.add_fact("Счёт Иванова")
    left = str(everything(store.database))
    assert not any(word in left for word in ("Иванов", "ivanov", "anna"))
    assert store.answer(kept.run_id, "boris") == kept
    found = audit_log.verify(store.database, head)
    assert (found.problems, found.erased) == ([], 4)
    last = audit_log.latest(store.database, None, 1)[0]
    assert last.kind == "erasure" and gone.run_id in last.content["subjects"]


def test_erased_words_are_not_left_in_the_sqlite_files(tmp_path):
    store = RunStore(RunDatabase.in_file(tmp_path / "runs.sqlite"))
    stored_run(store, "Развод Иванова. " * 500, conversation="a")
    stored_run(store, "Отпуск")

    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.iterdir())

    assert "Иванов".encode() in on_disk()
    erasure.erase_conversation(store.database, "a", "anna", by="operator")
    assert "Иванов".encode() not in on_disk()


def test_retention_erases_a_conversation_only_when_all_of_it_is_old(store, monkeypatch):
    with monkeypatch.context() as past:
        past.setattr(audit_chain, "now", lambda: now() - timedelta(days=31))
        old = stored_run(store, "Давнее", conversation="old")
        stored_run(store, "Начало", conversation="alive")
        with store.database.writing() as connection:
            audit_chain.append(connection, audit_chain.RecordKind.TOOL, "call", {"query": "Давнее"})
    stored_run(store, "Продолжение", conversation="alive")
    assert set(erasure.expire(store.database, 30).subjects) == {old.run_id, "call"}
    assert "Давнее" not in str(everything(store.database))
    assert len(store.conversation("alive", "anna")) == 2
    assert erasure.expire(store.database, 30).subjects == []
    assert audit_log.verify(store.database).ok
