from contextlib import closing
from datetime import timedelta

import pytest

from kg.errors import NotFoundError
from steering.runs import audit_log, erasure, tables
from steering.runs.backup import backup
from steering.runs.database import RunDatabase
from steering.runs.history import MadeKind, history
from steering.runs.matters import Item, MatterStore
from steering.runs.model import RunKind
from steering.runs.records.answer import Question
from steering.runs.records.work import Work
from steering.runs.works import WorkKind, WorkStore


@pytest.fixture
def matters(store):
    return MatterStore(store.database)


def filed(store, matters, owner="anna"):
    store.start(Question(text="Тайный вопрос"), owner, "talk")
    matter = matters.create("Тайное дело", "", owner)
    matters.add(matter.id, owner, Item(id=owner, conversation_id="talk", note="Тайная заметка"))
    return matter


def test_a_matter_and_its_conversations_are_their_owner_s_alone(store, matters):
    matter, foreign = filed(store, matters), matters.create("Чужое", "", "boris")

    for attempt in (
        lambda: matters.get(matter.id, "boris"),
        lambda: matters.annotate(matter.id, "anna", "boris", "…"),
        lambda: matters.annotate(foreign.id, "anna", "boris", "…"),
        lambda: matters.erase(matter.id, "boris"),
        lambda: matters.add(foreign.id, "boris", Item(id="x", conversation_id="talk")),
    ):
        with pytest.raises(NotFoundError):
            attempt()
    assert history(store.database, "boris").items == []


def test_an_erased_conversation_leaves_its_own_matter_and_no_other(store, matters):
    own, other = filed(store, matters), filed(store, matters, "boris")

    erasure.erase_conversation(store.database, "talk", "anna", "owner")

    assert matters.get(own.id, "anna")[1] == []
    assert len(matters.get(other.id, "boris")[1]) == 1


def test_it_is_backed_up_and_expires_as_conversations_do(store, matters, tmp_path, monkeypatch):
    matter = filed(store, matters)
    backup(store.database, tmp_path / "copy.sqlite")
    monkeypatch.setattr(erasure, "now", lambda: tables.now() + timedelta(days=3))

    erasure.expire(store.database, 2)

    assert matters.all("anna") == []
    assert audit_log.verify(store.database).ok
    with closing(RunDatabase.in_file(tmp_path / "copy.sqlite")) as copy:
        assert MatterStore(copy).get(matter.id, "anna")[1][0].note == "Тайная заметка"


def test_the_history_has_a_line_for_each_conversation(store):
    for text in ("Первый", "Второй"):
        store.start(Question(text=text), "anna", "talk")
    store.start(Question(text="Записка"), "anna", kind=RunKind.VERIFY)
    sum_ = Work(id="w", conversation_id="w", title="Неустойка")
    WorkStore(store.database).add(WorkKind.CALCULATION, sum_, "anna")

    made = history(store.database, "anna", limit=2, offset=1)

    assert (made.total, [item.title for item in made.items]) == (3, ["Записка", "Первый"])
    assert history(store.database, "anna", kind=MadeKind.CALCULATION).items[0].title == "Неустойка"
