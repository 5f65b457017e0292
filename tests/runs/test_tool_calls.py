"""A reading tool's query is a client's text, and is erased as a question is."""

from contextlib import closing
from datetime import timedelta

import pytest
from pydantic import BaseModel

from kg.errors import NotFoundError
from steering.runs import audit_chain, audit_log, erasure
from steering.runs.database import RunDatabase
from steering.runs.roles import Role, User
from steering.runs.store import RunStore
from steering.runs.tables import now
from steering.tools.bus import ToolBus
from steering.tools.tool import Arguments, ReadingTool, ToolError
from tests.runs.stored import everything, stored_run
from tests.support import released
from tests.support.applications import client_of, variant_of


class Query(Arguments):
    query: str


class Echo(ReadingTool[Query]):
    name, arguments, output = "echo", Query, Query

    def read(self, arguments: Query) -> BaseModel:
        return arguments


def call(database, query, owner="anna", conversation=None):
    bus = ToolBus([Echo()], database)
    return bus.call("echo", {"query": query}, User(owner, Role.READER), None, conversation)


def holds(database, text):
    return text in str(everything(database))


def test_a_call_is_erased_with_its_conversation_and_no_other(store, database):
    stored_run(store, conversation="дело")
    assert call(database, "Иванов", conversation="дело").conversation_id == "дело"
    assert call(database, "Петров").conversation_id == "tools"
    call(database, "Сидоров", owner="boris")
    listed = [(each.id, each.title, each.runs) for each in store.conversations("anna")]
    assert listed == [("tools", "Вызовы инструментов", 0), ("дело", "Вопрос?", 1)]
    assert sorted(erasure.owners_of(database, "tools")) == ["anna", "boris"]

    erasure.erase_conversation(database, "дело", "anna", by="owner")
    assert (holds(database, "Иванов"), holds(database, "Петров")) == (False, True)
    erasure.erase_conversation(database, "tools", "anna", by="owner")
    assert (holds(database, "anna"), holds(database, "Петров")) == (False, False)
    assert holds(database, "Сидоров")
    assert audit_log.verify(database).ok
    with pytest.raises(NotFoundError):
        erasure.erase_conversation(database, "tools", "anna", by="owner")
    with pytest.raises(ToolError, match="Идентификатор беседы"):
        call(database, "Иванов", conversation="a/b")


def test_retention_takes_old_calls_though_newer_ones_follow(database, monkeypatch):
    with monkeypatch.context() as past:
        past.setattr(audit_chain, "now", lambda: now() - timedelta(days=30))
        call(database, "Иванов")
    call(database, "Петров")
    erasure.expire(database, days=7)
    assert (holds(database, "Иванов"), holds(database, "Петров")) == (False, True)
    assert len(everything(database)["tool_calls"]) == 1


def test_calls_stored_in_format_1_can_be_erased(options, home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("steering.runs.database.FORMAT", "1")
        with closing(RunDatabase.open(options, home)) as old, old.writing() as connection:
            details = {"tool": "search", "arguments": {"query": "Иванов"}, "by": "anna"}
            audit_chain.append(connection, audit_chain.RecordKind.TOOL, "0123456789abcdef", details)
            head = audit_chain.head_of(connection)
    with closing(RunDatabase.open(options, home)) as database:
        verified = audit_log.verify(database, head.hash)
        assert (verified.ok, verified.head) == (True, head)
        assert [each.id for each in RunStore(database).conversations("anna")] == ["tools"]
        erasure.erase_conversation(database, "tools", "anna", by="owner")
        assert not holds(database, "Иванов")
        assert audit_log.verify(database, head.hash).ok


def test_the_first_releases_store_keeps_its_chain_and_can_erase_its_call(tmp_path):
    with closing(RunDatabase.in_file(released.unpack(tmp_path).home / "runs.sqlite")) as database:
        before = audit_log.verify(database)
        (record,) = (each for each in audit_log.latest(database, None, None) if each.kind == "tool")
        erased = erasure.erase_conversation(database, "tools", "reader", by="owner")
        after = audit_log.verify(database, before.head.hash)
    assert erased.subjects == [record.subject]
    assert (before.ok, after.ok, after.erased) == (True, True, before.erased + 1)


def test_a_call_is_found_and_erased_over_http(own_laws, tmp_path):
    app = variant_of(own_laws, home=tmp_path)
    client = client_of(app)
    body = {"arguments": {"query": "RETURN 'Иванов'"}, "conversation_id": "дело"}
    assert client.post("/v1/tools/cypher", json=body).json()["conversation_id"] == "дело"
    assert client.get("/v1/conversations/дело").json() == []
    assert client.delete("/v1/conversations/дело").status_code == 200
    assert client.get("/v1/conversations/дело").status_code == 404
    assert not any("Иванов".encode() in file.read_bytes() for file in tmp_path.glob("runs.*"))
