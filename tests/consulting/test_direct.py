"""True is not the same as answering, and a conversation keeps its subject."""

import json

import pytest

from steering.opinion.formats import Format, export
from tests.runs.questions import ask
from tests.support.applications import client_of, printed
from tests.support.own_laws import LOSS, NOTICE

REPORT = "В какой срок нужно сообщить о гибели редкого растения?"
NO_SUM = "Каков размер платы за возврат неиспользованного входного билета посетителем?"


@pytest.mark.parametrize(
    ("question", "citation"),
    [
        (REPORT, NOTICE),
        ("Что такое редкое растение?", "ч. 1 ст. 2 8001-ФЗ"),
        ("Что требует ч. 2 ст. 3 8001-ФЗ?", "ч. 2 ст. 3 8001-ФЗ"),
    ],
)
def test_a_direct_answer_leads_with_the_provision_asked_for(app_with, question, citation):
    answer = ask(app_with(), question)
    assert (answer.direct, answer.outcome_ru) == (True, "ответ дан")
    assert answer.claims[0].citations == (citation,) and "c1" not in answer.nearest
    assert "Прямого ответа" not in answer.text


def test_text_without_the_figure_asked_for_is_no_answer_on_any_route(app_with):
    app = app_with()
    client = client_of(app)
    answer = client.post("/v1/ask", json={"question": NO_SUM}).json()
    assert (answer["status"], answer["direct"]) == ("answered", False)
    assert answer["nearest"] == [claim["id"] for claim in answer["claims"]] != []
    chat = {"messages": [{"role": "user", "content": NO_SUM}]}
    reply = client.post("/v1/chat/completions", json=chat).json()["choices"][0]["message"]
    opinion = export(app.runs.answer(answer["run_id"], "local"), Format.MARKDOWN).decode()
    for text in (answer["text"], reply["content"], opinion):
        assert "Прямого ответа не нашлось" in text and "подтверждено" not in text
    assert "прямого ответа нет" in opinion


@pytest.mark.parametrize(
    ("question", "missing"),
    [
        ("Какой штраф за гибель редкого растения?", ("КоАП РФ",)),
        ("Что грозит за срывание цветов?", ("КоАП РФ", "УК РФ")),
    ],
)
def test_a_question_on_a_penalty_names_the_code_that_is_missing(app_with, question, missing):
    answer = ask(app_with(), question)
    assert (answer.abstention.cause, answer.abstention.missing_acts) == ("act_not_loaded", missing)


def test_a_changed_provision_is_no_answer_and_leaves_its_neighbours_alone(app_with):
    changed = ask(app_with(), "Что требует ч. 3 ст. 8 8001-ФЗ?")
    assert (changed.direct, changed.status) == (False, "needs_review")
    assert changed.claims[0].verdict == "outdated" and "Не действует" in changed.text
    neighbour = ask(app_with(), "Что требует ч. 1 ст. 8 8001-ФЗ?")
    assert (neighbour.direct, neighbour.status) == (True, "answered")


def test_follow_ups_stay_on_the_article_until_the_subject_changes(app_with):
    ask(app_with(), REPORT, "c")
    for question in ("С какого момента считается этот срок?", "Есть ли исключения?"):
        more = ask(app_with(), question, "c")
        assert (more.follows, more.claims[0].citations) == (REPORT, (NOTICE,))
    other = ask(app_with(), "А кто такой маячник?", "c")
    assert other.follows is None and "8002-ФЗ" in other.claims[0].citations[0]
    assert ask(app_with(), "А что в ст. 7 8001-ФЗ?", "c").follows is None


def test_the_benchmark_counts_a_confident_answer_from_another_article_as_wrong(own_laws, tmp_path):
    turns = [
        {"question": LOSS, "gold": "ст. 9 8001-ФЗ"},
        {"question": "Есть ли исключения?", "gold": "ст. 9 8001-ФЗ", "follows": True},
    ]
    (tmp_path / "talks.jsonl").write_text(json.dumps({"turns": turns}), "utf-8")
    (tmp_path / "wrong.csv").write_text(f"question,act,article\n{REPORT},8001-ФЗ,5\n", "utf-8")
    files = tmp_path / "talks.jsonl", tmp_path / "wrong.csv"
    report = printed(own_laws, "bench", "direct", *files, "--out", tmp_path, "--json")
    rows = json.loads(report)["tables"][0]["rows"]
    assert (rows["talks"]["precision"]["value"], rows["wrong"]["precision"]["value"]) == (1, 0)
    assert rows["talks:follow_up"]["first"]["value"] == 1
