import json

import pytest

from kg.errors import BadInputError
from steering.runs.roles import LOCAL
from tests.support.applications import invoke
from tests.support.own_laws import LOSS, NOTICE


@pytest.fixture
def pravograph(app, monkeypatch):
    for name in ("ask", "chat", "runs", "audit", "grants"):
        monkeypatch.setattr(f"api.commands.{name}.application", lambda: app)
    return invoke


def test_a_procedure_is_asked_resumed_exported_and_erased(pravograph, tmp_path):
    paused = pravograph("ask", LOSS, "--procedure", "plant-loss", "--conversation", "дело")
    run_id = paused.split("pravograph runs resume ")[1].split()[0]
    pravograph("runs", "resume", run_id, "1")
    done = pravograph("runs", "resume", run_id, "other-cause")
    assert done.startswith("Маршрут") and "(выбор пользователя)" in done and NOTICE in done
    assert run_id in pravograph("runs", "list") and done in pravograph("runs", "show", run_id)
    pravograph("runs", "export", run_id, tmp_path / "о.MD")
    for refused in ("о.MD", "о.pdf", "нет/о.md"):
        with pytest.raises(BadInputError):
            pravograph("runs", "export", run_id, tmp_path / refused)
    assert "семидесяти двух" in (tmp_path / "о.MD").read_text(encoding="utf-8")

    head = json.loads(pravograph("audit", "export"))["head"]["hash"]
    assert LOSS[:40] in pravograph("audit", "show", run_id)
    pravograph("audit", "erase", "дело")
    assert LOSS[:40] not in pravograph("audit", "export")
    assert "Журнал цел" in pravograph("audit", "verify", "--head", head)
    assert "отрезан" in pravograph("audit", "verify", "--head", "a" * 64, status=1)


def test_chat_answers_forks_and_outlives_a_mistake(pravograph):
    typed = f"\ufeff/retry\r\n{LOSS}\r\n\r\n/procedure нет\n"
    typed += "/procedure plant-loss\n3\n/fork ill\n/exit\nещё"
    answers = [json.loads(line) for line in pravograph("chat", "--json", typed=typed).splitlines()]
    assert [a["status"] for a in answers] == ["answered", "needs_input", "answered", "answered"]
    assert len({a["conversation_id"] for a in answers}) == 1
    assert "трех рабочих дней" in answers[-1]["text"]


def test_a_request_waits_in_the_queue_until_it_is_decided(pravograph, app):
    grant = app.tools.call("remove_act", {"act": "8002-ФЗ"}, LOCAL).grant
    assert f"{grant.id} (local): ждёт проверяющего. Удалить: 8002-ФЗ" in pravograph(
        "grants", "list"
    )
    assert "отклонено" in pravograph("grants", "reject", grant.id, "--comment", "нужен")
    assert json.loads(pravograph("grants", "list", "--json")) == []
