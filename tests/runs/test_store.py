import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
import sqlalchemy as sql
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kg.errors import BadInputError, ConflictError, NotFoundError, UnavailableError
from kg.server.process import free_port
from kg.store.disk import DiskFullError
from steering.runs import attempt as attempts
from steering.runs import audit_log, backup, erasure, model, tables
from steering.runs.attempt import RunStoppedError
from steering.runs.database import RunDatabase
from steering.runs.keys import KeyStore
from steering.runs.options import RunsOptions
from steering.runs.records.answer import Question, Status
from steering.runs.roles import Role
from steering.runs.store import RunStore
from tests.runs.stored import answer_of, everything, stored_run

# Prints each entry once the store has acknowledged it.
WRITER = """
import sys, pathlib
from steering.runs.records.answer import Question
from steering.runs.database import RunDatabase
from steering.runs.options import RunsOptions
from steering.runs.store import RunStore
store = RunStore(RunDatabase.open(RunsOptions(url=sys.argv[1] or None), pathlib.Path(sys.argv[2])))
with store.start(Question(text="?"), "anna") as attempt:
    print(attempt.run.run_id, flush=True)
    for number in range(100_000):
        print(attempt.ledger.add_fact(str(number)).text, flush=True)
"""


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_run_comes_back_whole_and_only_to_its_owner(store):
    answer = stored_run(store, "Нуль \0, кавычка ' и 😀", conversation="дело 7")
    run = store.with_ledger(answer.run_id, "anna")
    assert run.answer == answer
    assert [entry.text for entry in run.ledger] == ["Факт: Нуль \0, кавычка ' и 😀"]
    for read in (store.get, store.with_ledger, store.answer, store.cancel):
        with pytest.raises(NotFoundError):
            read(answer.run_id, "boris")
    with pytest.raises(NotFoundError):
        store.get("\0\udc80", "anna")
    assert store.conversation("дело 7", "boris") == store.recent("boris") == []


def test_two_users_may_choose_the_same_conversation_id(store):
    for text, owner, conversation in [
        ("Первый", "anna", "a"),
        ("Чужой", "boris", "a"),
        ("Другой", "anna", "b"),
        ("Второй", "anna", "a"),
    ]:
        stored_run(store, text, owner, conversation)
    listed = [(c.id, c.title, c.runs) for c in store.conversations("anna")]
    assert listed == [("a", "Первый", 2), ("b", "Другой", 1)]
    assert [run.question.text for run in store.conversation("a", "anna")] == ["Первый", "Второй"]
    with pytest.raises(BadInputError, match="беседы"):
        stored_run(store, conversation="a\0")


@pytest.mark.parametrize(
    "statement",
    ["UPDATE ledger SET entry = ''", "UPDATE audit_chain SET kind = ''", "DELETE FROM audit_chain"],
)
def test_the_database_itself_refuses_to_rewrite_history(store, statement):
    stored_run(store)
    refused = pytest.raises((sql.exc.DBAPIError, UnavailableError), match="append-only")
    with refused, store.database.writing() as connection:
        connection.exec_driver_sql(statement)


def test_of_clients_that_race_to_resume_one_wins(store, options, home):
    paused = store.get(stored_run(store, status=Status.NEEDS_INPUT).run_id, "anna")

    def resume(_):
        with closing(RunDatabase.open(options, home)) as own:
            try:
                with RunStore(own).take_up(paused, {}) as attempt:
                    return attempt.finish(answer_of(attempt, Status.NEEDS_INPUT))
            except ConflictError:
                return None

    with ThreadPoolExecutor(6) as pool:
        assert len(list(filter(None, pool.map(resume, range(6))))) == 1


def test_a_cancelled_run_is_told_and_can_write_no_more(store):
    with store.start(Question(text="?"), "anna") as attempt:
        store.cancel(attempt.run.run_id, "anna")
        assert attempt.stopped.wait(20)
        with pytest.raises(RunStoppedError):
            attempt.finish(answer_of(attempt))
    cancelled = store.get(attempt.run.run_id, "anna")
    assert (cancelled.status, cancelled.answer) == ("cancelled", None)
    with pytest.raises(ConflictError, match="отменён"):
        store.take_up(cancelled, {})


def test_a_silent_process_loses_the_run_to_the_one_that_resumes_it(store, monkeypatch):
    silent = store.start(Question(text="?"), "anna")
    with pytest.raises(ConflictError, match="ещё выполняется"):
        store.take_up(silent.run, {})
    monkeypatch.setattr(model, "LEASE", timedelta(0))
    store.take_up(store.get(silent.run.run_id, "anna"), {}).ledger.add_fact("новый")
    with pytest.raises(RunStoppedError):
        silent.ledger.add_fact("запоздалый")
    assert [e.text for e in store.with_ledger(silent.run.run_id, "anna").ledger] == ["новый"]


def test_a_long_run_renews_its_lease(store, monkeypatch):
    monkeypatch.setattr(attempts, "LEASE", timedelta(0))
    with store.start(Question(text="?"), "anna") as attempt:
        renewals = (
            store.get(attempt.run.run_id, "anna")
            for _ in range(200)
            if not attempt.stopped.wait(0.1)
        )
        assert any(run.updated_at > attempt.run.updated_at for run in renewals)


def test_processes_killed_mid_run_lose_nothing_acknowledged(options, home, monkeypatch):
    url = options.url.get_secret_value() if options.url else ""
    command = [sys.executable, "-c", WRITER, url, home]
    # They also race to create the tables.
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    try:
        heard = [[writer.stdout.readline().strip() for _ in range(15)] for writer in writers]
    finally:
        for writer in writers:
            writer.kill()
    monkeypatch.setattr(model, "LEASE", timedelta(0))
    with closing(RunDatabase.open(options, home)) as database:
        for writer, (run_id, *acknowledged) in zip(writers, heard, strict=True):
            acknowledged += writer.stdout.read().split()
            writer.wait()
            run = RunStore(database).with_ledger(run_id, "anna")
            assert run.status == "failed"
            assert [entry.text for entry in run.ledger][: len(acknowledged)] == acknowledged
        assert audit_log.verify(database).problems == []


def test_a_newer_format_is_refused(database, options, home):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(ConflictError, match=r"формате 99.*Обновите"):
        RunDatabase.open(options, home)


def test_a_store_that_cannot_be_opened_names_the_cause_and_no_password(tmp_path):
    down = RunsOptions(url=f"postgresql://anna:hunter2@127.0.0.1:{free_port()}/runs")
    with pytest.raises(UnavailableError, match=r"runs\.url") as refusal:
        RunDatabase.open(down, tmp_path)
    assert "hunter2" not in str(refusal.value)
    with pytest.raises(BadInputError, match="postgresql://"):
        RunDatabase.open(RunsOptions(url="mysql://127.0.0.1/runs"), tmp_path)
    (tmp_path / "runs.sqlite").write_text("не база данных" * 100)
    with pytest.raises(UnavailableError, match="db restore"):
        RunDatabase.open(RunsOptions(), tmp_path)


def test_a_full_disk_is_named_and_no_restore_is_advised(tmp_path):
    database = RunDatabase.open(RunsOptions(), tmp_path)
    with pytest.raises(DiskFullError), database.writing() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        connection.exec_driver_sql("INSERT INTO audit_texts VALUES ('', '', zeroblob(1000000))")


def test_a_backup_restores_equal_over_anything_and_into_the_other_database(store, tmp_path):
    assert backup.is_empty(store.database)
    stored_run(store)
    KeyStore(store.database).issue("anna", Role.ADMIN)
    before, file = everything(store.database), tmp_path / "copy"
    backup.backup(store.database, file)
    stored_run(store, "После копии")
    with closing(RunDatabase.in_file(tmp_path / "other")) as other:
        for target in (store.database, other):
            backup.restore(target, file)
            assert everything(target) == before
            assert audit_log.verify(target).ok and not backup.is_empty(target)
        with pytest.raises(sql.exc.IntegrityError), other.writing() as connection:
            connection.execute(tables.audit_chain.delete())
    file.write_bytes(b"")
    with pytest.raises(BadInputError):
        backup.restore(store.database, file)
    assert everything(store.database) == before


def test_keys_are_stored_hashed_and_can_be_revoked(database):
    keys = KeyStore(database)
    key, secret = keys.issue("Анна", Role.REVIEWER)
    _, other = keys.issue("Борис", Role.READER)
    assert keys.find(secret) == key
    assert keys.find(secret[:-1]) is None
    assert secret not in str(everything(database))
    keys.revoke("Анна")
    assert keys.find(secret) is None
    assert keys.find(other).role is Role.READER
    keys.clear()
    assert keys.all() == []


def test_clearing_the_keys_leaves_a_record_that_retention_keeps(database):
    keys = KeyStore(database)
    key, _ = keys.issue("anna", Role.ADMIN)
    keys.clear()
    keys.clear()
    erasure.expire(database, days=0)
    (record,) = audit_log.latest(database, None, None)
    assert (record.kind, record.content, keys.all()) == ("keys_cleared", {"keys": [key.id]}, [])
