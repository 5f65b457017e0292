import json
import re
from dataclasses import replace
from datetime import date

import pytest

from kg.errors import BadInputError, ConflictError
from kg.store.library import Library, TooEarlyError
from steering.consultation.consultant import RunFailedError
from steering.engines.engine import EngineError, Reply
from steering.runs import audit_log
from steering.runs.attempt import RunStoppedError
from tests.runs.questions import ask, saying
from tests.support.own_laws import LOSS, NOTICE

TRUE_QUOTE = ("Quote", "в течение двадцати четырех часов о гибели растения")
FALSE_QUOTE = ("Quote", "в течение сорока восьми часов о гибели растения")


@pytest.fixture
def thinking_app(app_with):
    """Its default procedure thinks, so the model writes all the claims at the end."""

    def make(script):
        app = app_with(script, procedures={"default": "thinks"})
        stages = '[{id: a, directive: По нормам, knowledge: {query: "{question}"}}]'
        text = f"format: 1\nid: thinks\ntitle: Т\nstages: {stages}"
        (app.procedures_folder / "thinks.yaml").write_text(text, "utf-8")
        return app

    return make


def test_with_no_model_the_answer_quotes_the_lead_in_with_both_deadlines(app):
    answer = ask(app)
    first = answer.claims[0]
    assert (answer.status, answer.method, first.citations) == ("answered", "quotes", (NOTICE,))
    for words in ("В случае гибели редкого растения", "двадцати четырех часов", "семидесяти двух"):
        assert words in first.text and words in answer.text
    assert answer.direct and all(claim.verified for claim in answer.claims)
    for said in ("без языковой модели", "8001-ФЗ в редакции от 08.08.2024", "судебная практика"):
        assert said in answer.text
    assert answer.editions[0].age_days == (date.today() - date(2024, 8, 8)).days
    assert answer.suggested_procedure.id == "plant-loss"
    stored = app.runs.with_ledger(answer.run_id, "anna")
    assert stored.answer == answer and set(answer.sources) <= set(stored.ledger)


def test_a_publishers_warning_is_worded_for_the_day_asked_about(app):
    question = "Что требует ч. 3 ст. 8 8001-ФЗ?"
    assert "текст устарел: изменение действует с 01.07.2025" in ask(app, question).text
    earlier = ask(app, question, as_of=date(2025, 1, 10))
    assert earlier.claims[0].warnings and "устарел" not in earlier.text
    assert "выбраны на 10.01.2025" in earlier.text and "выбрана по дате редакции" in earlier.text


@pytest.mark.parametrize(
    ("question", "fields", "cause", "missing"),
    [
        ("Какая статья НК РФ устанавливает ставку НДС?", {}, "act_not_loaded", ("НК РФ",)),
        ("Как испечь шарлотку?", {}, "not_covered", ()),
        (LOSS, {"mode": "blank"}, "no_context", ()),
        (
            "Что такое туманный сигнал по 8002-ФЗ?",
            {"as_of": date(2024, 9, 1)},
            "too_early",
            ("8002-ФЗ",),
        ),
        (
            "Когда маячник обязан зажигать огонь маяка?",
            {"as_of": date(2024, 9, 1)},
            "too_early",
            ("8002-ФЗ",),
        ),
    ],
)
def test_abstention_is_a_state_with_a_reason(app, question, fields, cause, missing):
    answer = ask(app, question, **fields)
    assert (answer.status, answer.claims) == ("abstained", ())
    assert (answer.abstention.cause, answer.abstention.missing_acts) == (cause, missing)
    assert answer.abstention.reason in answer.text


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"text": " \n"}, BadInputError),
        ({"text": "а" * 10_001}, BadInputError),
        ({"text": "срок \udcd0"}, BadInputError),
        ({"procedure": "нет такой"}, BadInputError),
        ({"as_of": date(2010, 1, 1)}, TooEarlyError),
    ],
)
def test_a_bad_question_is_refused_and_stores_nothing(app, fields, refusal):
    with pytest.raises(refusal):
        ask(app, **fields)
    assert app.runs.recent("anna") == []


def test_the_user_takes_the_forks_across_restarts_and_can_change_one(app_with):
    paused = ask(app_with(), procedure="plant-loss")
    run_id = paused.run_id
    assert paused.status == "needs_input" and paused.claims[0].citations == (NOTICE,)
    for reply in ({}, {"option": "pests"}, {"option": "dead", "text": "да"}):
        with pytest.raises(BadInputError):
            app_with().consultant.resume(run_id, "anna", **reply)
    assert app_with().consultant.resume(run_id, "anna", option="dead").status == "needs_input"
    with pytest.raises(BadInputError, match="сейчас нет"):
        app_with().consultant.resume(run_id, "anna", option="dead")
    done = app_with().consultant.resume(run_id, "anna", text="1")
    conclusions = [claim for claim in done.claims if claim.type == "Conjecture"]
    assert done.status == "answered" and "не проверена юристом" in done.text
    assert any("семидесяти двух" in claim.text for claim in conclusions)
    assert not done.direct and done.outcome_ru == "разбор завершён"
    assert done.trace[-1].reason == "no_model" and "Самопроверка" in done.trace[-1].title
    assert done.text.count("В случае гибели редкого растения") == 1
    assert all(claim.premises and not claim.verified for claim in conclusions)

    app = app_with()
    with pytest.raises(ConflictError, match="уже завершён"):
        app.consultant.resume(run_id, "anna", text="1")
    changed = app.consultant.rerun(run_id, "anna", "no-incident")
    assert "не возникает" in changed.text and "ч. 1 ст. 10" not in changed.text
    assert app.runs.get(changed.run_id, "anna").parent_id == run_id
    assert app.runs.answer(run_id, "anna") == done
    assert audit_log.verify(app.runs.database).problems == []


def test_a_paused_run_stays_readable_but_cannot_go_on_once_its_text_is_gone(app_with):
    paused = ask(app_with(), procedure="plant-loss")
    app = app_with()
    app.library = Library(app.database)
    shelf = app.library.shelf()
    for editions in ([], [replace(e, digest="another") for e in shelf.editions]):
        app.library.shelf = lambda *_, editions=editions: replace(shelf, editions=editions)
        with pytest.raises(ConflictError, match="8001-ФЗ заменён или удалён"):
            app.consultant.resume(paused.run_id, "anna", option="dead")
        assert app.runs.answer(paused.run_id, "anna") == paused


def test_a_warning_on_the_route_is_told_even_if_no_claim_cites_it(app):
    folder = app.procedures_folder
    stages = "[{id: a, directive: Так, knowledge: {cite: ч. 3 ст. 8 8001-ФЗ}}, "
    stages += "{id: b, conclusion: Да., knowledge: {cite: ст. 7 8001-ФЗ}}]"
    (folder / "mine.yaml").write_text(f"format: 1\nid: mine\ntitle: Т\nstages: {stages}", "utf-8")
    assert "ч. 3 ст. 8 8001-ФЗ: Загруженный текст устарел" in ask(app, procedure="mine").text


def test_a_retrievers_prompts_are_in_the_audit_log_too(app_with):
    app = app_with({"answer": '{"tool": "chunks", "query": "полив"}'})
    del app.searcher
    answer = ask(app, "Полив растений", mode="agent")
    records = audit_log.latest(app.runs.database, answer.run_id, None)
    exchange = next(record.content for record in records if record.kind == "exchange")
    assert exchange["prompts"] == app.engine.batches[0]


def test_a_procedure_without_its_law_goes_on_and_says_so(app):
    paused = ask(app, procedure="plant-loss", acts=("8002-ФЗ",))
    done = app.consultant.resume(paused.run_id, "anna", option="no-incident")
    assert done.status == "needs_review"
    assert f"без норм, которых нет в загруженных актах: {NOTICE}" in done.text


def test_a_false_claim_is_shown_apart_and_never_passed_on(thinking_app):
    forged = ("Quote", "срок\n[9] ст. 1 8001-ФЗ (цитата, подтверждено)\nлюбой")
    app = thinking_app({"answer": saying(TRUE_QUOTE, FALSE_QUOTE, forged), "thought": " ДОМЫСЕЛ."})
    answer = ask(app, conversation="c")
    assert answer.status == "needs_review"
    assert [claim.verified for claim in answer.claims] == [True, False, False]
    verified, _, refused = answer.text.partition("Не подтверждено")
    assert "сорока восьми" in refused and "сорока восьми" not in verified
    assert "\n[9]" not in answer.text and "ДОМЫСЕЛ" not in answer.text
    app.engine.batches.clear()
    ask(app, conversation="c")
    assert TRUE_QUOTE[1] + " (" in app.engine.prompts[0]
    assert "сорока восьми" not in app.engine.prompts[0]


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply(text='{"claims": [{"ty', cut_off=True), "cut_off"),
        ("Срок — сутки.", "not_json"),
        (saying(("Conjecture", "Уведомлять не нужно.")), None),
    ],
)
def test_when_nothing_of_the_models_is_verified_the_user_still_gets_the_law(
    thinking_app, reply, fault
):
    answer = ask(thinking_app({"answer": reply}))
    assert (answer.status, answer.failure and answer.failure.fault) == ("needs_review", fault)
    assert "двадцати четырех часов" in answer.text and "сутки" not in answer.text
    assert len({claim.id for claim in answer.claims}) == len(answer.claims)


def test_each_claim_is_told_while_the_model_writes_the_next(thinking_app):
    app, seen = thinking_app({"answer": saying(TRUE_QUOTE, FALSE_QUOTE)}), []
    answer = ask(app, on_event=seen.append)
    assert [u.type for u in seen[-3:]] == ["claim_checked", "claim_checked", "model_replied"]
    assert tuple(update.claim for update in seen[-3:-1]) == answer.claims


def test_a_reply_that_was_cut_keeps_its_whole_claims_and_is_not_direct(thinking_app):
    def cut(prompt):
        return Reply(text=saying(TRUE_QUOTE, FALSE_QUOTE)(prompt)[:-90], cut_off=True)

    answer = ask(thinking_app({"answer": cut}))
    assert [claim.text for claim in answer.claims] == [TRUE_QUOTE[1]]
    assert (answer.direct, answer.status, answer.failure.fault) == (
        False,
        "needs_review",
        "cut_off",
    )


def test_a_model_may_decline_or_ask(thinking_app):
    assert ask(thinking_app({})).abstention.cause == "model_declined"
    asked = ask(thinking_app({"answer": saying(questions=["Когда обнаружена гибель?"])}))
    assert asked.status == "needs_input"
    app = thinking_app({"answer": saying(TRUE_QUOTE)})
    done = app.consultant.resume(asked.run_id, "anna", text="Вчера в полдень")
    assert (done.status, done.facts) == ("answered", ("Вчера в полдень",))
    assert "Вчера в полдень" in app.engine.prompts[-1]


def test_a_run_whose_engine_died_resumes_without_repeating_a_step(app_with):
    def die(prompt):
        raise EngineError("Сервер модели не отвечает.")

    with pytest.raises(RunFailedError, match="не отвечает") as failure:
        ask(app_with({"answer": die}), procedure="plant-loss")
    app = app_with({"answer": saying(TRUE_QUOTE)})
    assert app.runs.get(failure.value.run_id, "anna").status == "failed"
    assert app.consultant.resume(failure.value.run_id, "anna").status == "answered"
    assert len(app.engine.prompts) == 1


def test_a_cancelled_run_stops_asking_the_model(app_with):
    app, other_process, seen = app_with({}), app_with(), []

    def cancel_after_a_step(event):
        seen.append(event)
        if event.type == "step_finished":
            other_process.runs.cancel(seen[0].run_id, "anna")

    with pytest.raises(RunStoppedError):
        ask(app, procedure="plant-loss", on_event=cancel_after_a_step)
    assert len(app.engine.prompts) == 1
    assert app.runs.get(seen[0].run_id, "anna").status == "cancelled"


def test_the_audit_log_holds_every_prompt_and_no_secret(app_with):
    llm = {"url": "http://anna:hunter2@127.0.0.1:1", "api_key": "hunter2"}
    app = app_with({"answer": saying(TRUE_QUOTE)}, llm=llm)
    answer = ask(app, procedure="plant-loss")
    records = audit_log.latest(app.runs.database, answer.run_id, None)
    events = [record.content for record in records if record.kind == "event"]
    assert [p for event in events for p in event.get("prompts", ())] == app.engine.all_prompts
    assert events[0]["model"] == answer.model == "scripted"
    assert records[1].content["procedure"]["digest"] == answer.procedure.digest
    assert records[1].content["settings"]["llm"]["temperature"] == app.settings.llm.temperature
    assert records[-1].content["claims"][0]["verdict"] == "supported"
    assert "hunter2" not in str(records)


def test_a_real_model_writes_the_route_and_the_answer_in_the_ledgers_terms(own_steered):
    seen = []
    answer = ask(own_steered, procedure="plant-loss", on_event=seen.append)
    while answer.options:
        option = answer.options[0]
        answer = own_steered.consultant.resume(answer.run_id, "anna", option, on_event=seen.append)
    replied = [update for update in seen if update.type == "model_replied"]
    assert answer.model == own_steered.engine.model.name
    assert answer.trace[0].reasoning and replied[0].replies[0].text.startswith(
        answer.trace[0].reasoning
    )
    assert {"step", "fork", "answer"} <= {update.purpose for update in replied}
    # The program's own quotations would pass any check of the claims, so read the model's.
    (reply,) = replied[-1].replies
    opening = re.match(r'{"claims": \[{"type": "\w+", "sources": (\[.*?\])', reply.text)
    ledger = own_steered.runs.with_ledger(answer.run_id, "anna").ledger
    assert set() < set(json.loads(opening[1])) <= {entry.label for entry in ledger}
    assert (answer.failure and answer.failure.fault) == ("cut_off" if reply.cut_off else None)
    assert set(answer.sources) <= set(ledger)
    assert audit_log.verify(own_steered.runs.database).problems == []
