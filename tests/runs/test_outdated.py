"""Law that is out of force, from a user's files to every kind of reply."""

from datetime import date

import pytest

from ingest.convert import convert
from steering.procedures.approval import hashes
from steering.procedures.loading import parse
from steering.runs.records.answer import Question
from tests.runs.test_tools import webhook  # noqa: F401
from tests.support.applications import client_of, variant_of

ACT = """Федеральный закон от 15.01.2020 N 901-ФЗ
(ред. от {amended})
"О прокате лодок"
{mark}

Статья 1. Возврат лодки
{note}
1. Арендатор обязан вернуть лодку в течение {days} дней.
Статья 2. Залог
1. Арендодатель обязан хранить залог в кассе причала.
{more}
"""
NOTE = "КонсультантПлюс: примечание.\n"
CHANGE = NOTE + "С 01.07.2025 ч. 1 ст. 1 излагается в новой редакции."
TERM, PLEDGE = "ч. 1 ст. 1 901-ФЗ", "ч. 1 ст. 2 901-ФЗ"
RULE = "Арендатор обязан вернуть лодку в течение десяти дней."
QUESTION = "В какой срок арендатор обязан вернуть лодку?"
PROCEDURE = f"""
format: 1
id: boat
title: Лодка
stages:
  - {{id: term, conclusion: Лодку пора вернуть., knowledge: {{cite: {TERM}}}}}
  - {{id: pledge, conclusion: Залог лежит в кассе., knowledge: {{cite: {PLEDGE}}}}}
"""


@pytest.fixture
def app(scratch, tmp_path, webhook):  # noqa: F811
    tools = {"webhook_url": webhook.url, "release_verified": True}
    return variant_of(scratch, home=tmp_path / "home", tools=tools)


@pytest.fixture
def client(app):
    return client_of(app)


@pytest.fixture
def load(app, tmp_path):
    def loaded(amended="10.01.2024", days="десяти", mark="", note="", more=""):
        text = ACT.format(amended=amended, days=days, mark=mark, note=note, more=more)
        (tmp_path / "act.txt").write_text(text, encoding="utf-8")
        return app.loader.load(convert(tmp_path / "act.txt")[0].statute)

    return loaded


def verify(client, as_of=None, citation=TERM):
    asked = {"claim": RULE, "citations": [citation], "as_of": as_of}
    return client.post("/v1/verify", json=asked).json()


def ask(client, as_of=None):
    return client.post("/v1/ask", json={"question": QUESTION, "as_of": as_of}).json()


def release(client, run):
    call = {"arguments": {"run_id": run["run_id"]}}
    return client.post("/v1/tools/release_opinion", json=call)


def test_a_changed_provision_is_outdated_on_every_route(client, load, webhook):  # noqa: F811
    load(note=CHANGE)
    answer = ask(client)
    memo = client.post("/v1/verify/text", json={"text": f"{RULE[:-1]} ({TERM})."}).json()
    assert {c["verdict"] for c in (verify(client), answer["claims"][0], *memo["claims"])} == {
        "outdated"
    }
    assert answer["status"] == memo["status"] == "needs_review"
    assert client.get("/v1/provisions", params={"cite": TERM}).json()["lapse"] == "changed"
    assert client.get("/v1/provisions", params={"cite": PLEDGE}).json()["lapse"] is None
    exported = client.get(f"/v1/runs/{answer['run_id']}/export", params={"format": "md"})
    assert "НЕ ДЕЙСТВУЕТ НА ЭТУ ДАТУ" in exported.text
    assert release(client, answer).status_code == 202
    assert webhook.got == []

    earlier = verify(client, "2025-06-30")
    assert earlier["verdict"] == "supported"
    release(client, earlier)
    assert len(webhook.got) == 1


def test_what_lapsed_after_the_run_is_not_released(client, load, webhook):  # noqa: F811
    load()
    checked = verify(client)
    assert checked["verdict"] == "supported"
    suspension = NOTE + "Действие ч. 1 ст. 1 приостановлено с 01.01.2025."
    assert [load(note=suspension).outcome, load().outcome] == ["updated", "same_text"]
    assert "приостановлено с 01.01.2025" in verify(client)["reason"]
    assert "После этого ответа" in release(client, checked).text
    assert webhook.got == []


def test_a_fresh_copy_repeals_every_edition_from_its_day(client, load):
    load()
    load(amended="01.02.2024")
    assert load(mark="Утратил силу с 1 марта 2025 года").outcome == "updated"
    assert ask(client)["abstention"]["cause"] == "act_repealed"
    assert "утратил силу с 01.03.2025" in ask(client)["text"]
    assert verify(client, "2025-03-01")["verdict"] == "outdated"
    assert ask(client, "2025-02-28")["claims"][0]["verdict"] == "supported"


def test_a_future_wording_does_not_displace_the_one_in_force(client, load):
    load()
    later = "2. Арендодатель обязан выдать расписку."
    load("01.02.2024", "трех", "(с изм. и доп., вступ. в силу с 01.03.2999)", more=later)
    assert verify(client)["verdict"] == "supported"
    assert verify(client, "2999-03-01")["verdict"] == "contradicted"
    added = verify(client, citation="ч. 2 ст. 2 901-ФЗ")
    assert (added["verdict"], "ещё не вступила в силу" in added["reason"]) == ("outdated", True)
    assert verify(client, citation="ч. 9 ст. 2 901-ФЗ")["verdict"] == "unresolved"


def test_a_key_opens_its_edition_after_its_day_of_effect_is_learnt(client, load):
    key = load().edition.key
    restated = load(mark="(с изм. и доп., вступ. в силу с 01.03.2024)").edition
    assert restated.effective == date(2024, 3, 1)
    page = client.get("/v1/reader/article", params={"key": f"{key}/st1/1"}).json()
    assert page["targets"] == [f"{restated.key}/st1/1"]
    assert client.get("/v1/graph/node", params={"id": f"{key}/st1/1"}).status_code == 200
    assert verify(client, "2024-02-29")["verdict"] == "outdated"


def test_an_act_that_is_not_in_force_yet_says_so(client, load):
    load(more="Статья 3. Начало\nНастоящий Федеральный закон вступает в силу с 1 мая 2999 года.")
    answer = ask(client)
    assert {claim["verdict"] for claim in answer["claims"]} == {"outdated"}
    assert "ещё не вступил в силу: он действует с 01.05.2999" in answer["text"]
    assert verify(client, "2999-05-01")["verdict"] == "supported"
    assert "ещё не существовало" in verify(client, "2019-01-01")["detail"]


@pytest.mark.parametrize("later", [{"note": CHANGE}, {"days": "трех"}])
def test_a_run_says_which_conclusion_rests_on_changed_text(app, load, later):
    load()
    written_on = hashes(parse(PROCEDURE).written, app.library.shelf())
    folder = app.settings.home / "procedures"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "boat.yaml").write_text(f"{PROCEDURE}written_on: {written_on}\n", encoding="utf-8")
    question = Question(text=QUESTION, procedure="boat")
    assert app.consultant.ask(question, "local").status == "answered"
    load(amended="01.02.2024", **later)
    answer = app.consultant.ask(question, "local")
    assert answer.status == "needs_review"
    term, pledge = (claim for claim in answer.claims if claim.type == "Conjecture")
    assert (term.verdict, pledge.verdict) == ("outdated", "unchecked")
    assert TERM in term.reason
