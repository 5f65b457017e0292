"""The executor's control flow, on a scripted engine."""

import threading

import pytest

from kg.errors import BadInputError, ConflictError, UnavailableError
from steering.engines.engine import EngineError, Message, RefusedError, Reply
from steering.executor.state import Failed, Finished, Paused
from steering.runs.records.events import (
    EVENT,
    ForkTaken,
    ModelCalled,
    ModelReplied,
    ReasoningDelta,
    StepFinished,
    StepSkipped,
)
from steering.runs.records.ledger import Ledger
from tests.executor.scripted import EMPTY_ANSWER, ScriptedEngine

BOAT = """
stages:
  - id: check
    sequential:
      - id: returned
        directive: Проверю возврат.
        knowledge: {cite: ч. 1 ст. 1 901-ФЗ}
        question: Лодка возвращена?
        choices:
          - {id: yes, condition: Возвращена, conclusion: Долга нет.}
          - id: no
            condition: Не возвращена
            knowledge: {cite: ч. 1 ст. 1 901-ФЗ}
            conclusion: Лодку нужно вернуть.
      - {id: inspection, directive: Проверю осмотр.}
  - {id: pledge, when: no, directive: Проверю залог.}
summary: {id: summary, directive: Подведу итог.}
reflection: {id: reflection, directive: Перепроверю.}
"""
TRACKS = """
stages:
  - {id: start, directive: Начну., knowledge: {cite: ч. 1 ст. 1 901-ФЗ}}
  - id: tracks
    parallel:
      - id: boat
        sequential:
          - {id: hull, directive: Корпус., words: 2}
          - {id: oars, directive: Вёсла.}
      - id: pledge
        directive: Залог.
        question: Залог внесён?
        choices:
          - {id: paid, condition: Внесён, conclusion: Залог есть.}
          - {id: unpaid, condition: Не внесён, conclusion: Залога нет.}
      - {id: term, directive: Срок.}
summary: {id: summary, directive: Подведу итог.}
"""


def echo(prompt):
    return f" ПРО-{prompt.rpartition('<analysis>')[2]}"


def failing(ending, error):
    def thought(prompt):
        if prompt.endswith(ending):
            raise error
        return echo(prompt)

    return thought


def test_a_route_ends_with_summary_reflection_and_the_answer(session):
    run = session(BOAT, ScriptedEngine(fork={"A": 0.1, "B": 0.85, "D": 0.05}))
    outcome = run.run()
    assert outcome == Finished(run.state, EMPTY_ANSWER)
    assert run.state.route == [
        "check", "returned", "no", "inspection", "pledge", "summary", "reflection",
    ]  # fmt: skip
    [fork] = run.of_type(ForkTaken)
    assert [option.probability for option in fork.options] == [0.1, 0.85, 0]
    assert (fork.by, fork.missing_fact, fork.confidence) == ("model", 0.05, 0.85)
    purposes = [call.purpose for call in run.of_type(ModelCalled)]
    assert purposes == ["step", "fork", "fork", "step", "step", "step", "step", "answer"]


def test_events_carry_every_prompt_and_reply_and_survive_storage(session):
    engine = ScriptedEngine()
    run = session(TRACKS, engine)
    run.run()
    logged = [prompt for call in run.of_type(ModelCalled) for prompt in call.prompts]
    assert sorted(logged) == sorted(engine.all_prompts)
    assert sum(len(event.replies) for event in run.of_type(ModelReplied)) == len(logged)
    assert [EVENT.validate_json(EVENT.dump_json(event)) for event in run.events] == run.events


def test_a_stage_is_skipped_when_its_condition_fails(session):
    run = session(BOAT, ScriptedEngine(fork="A"))
    run.run()
    assert [(e.step, e.reason) for e in run.of_type(StepSkipped)] == [("pledge", "not_applicable")]
    assert run.state.warnings == []


def test_the_open_branch_writes_its_own_directive_and_rejoins_at_the_next_stage(session):
    def thought(prompt):
        return " Проверю мотор.\nЛишнее" if prompt.endswith("что проверю:") else " мысль."

    engine = ScriptedEngine(thought, fork="C")
    run = session(BOAT, engine)
    run.run()
    assert run.state.route == ["check", "returned", "returned:other", "summary", "reflection"]
    assert any(prompt.endswith("Проверю мотор.") for prompt in engine.prompts)
    assert "Проверю мотор. мысль." in engine.prompts[-1]
    assert {e.step: e.reason for e in run.of_type(StepSkipped)} == {
        "inspection": "undecided",
        "pledge": "undecided",
    }
    assert len(run.state.warnings) == 3


@pytest.mark.parametrize(
    ("fork", "reason"), [("D", "missing_fact"), ({"A": 0.4, "B": 0.35, "C": 0.25}, "unsure")]
)
def test_a_paused_run_resumes_without_repeating_a_call(session, fork, reason):
    engine = ScriptedEngine(fork=fork)
    run = session(BOAT, engine)
    assert isinstance(run.run(), Paused)
    [question] = run.state.questions
    assert (question.reason, question.citations) == (reason, ("ч. 1 ст. 1 901-ФЗ",))
    assert [option.id for option in question.options] == ["yes", "no", "returned:other"]
    engine.batches.clear()
    assert isinstance(run.run(run.state.choose("no")), Finished)
    assert engine.prompts[0].endswith("Проверю осмотр.")
    assert "Лодка возвращена? Не возвращена" in engine.prompts[0]
    assert [event.step for event in run.of_type(StepFinished)] == run.state.route


@pytest.mark.parametrize(
    ("written_by_model", "shown"),
    [(" Где лодка? Срок вышел.", "Где лодка?"), (" Срок составляет 48 часов.", "")],
)
def test_only_a_question_of_the_model_is_put_to_the_user(session, written_by_model, shown):
    run = session(BOAT, ScriptedEngine(written_by_model, fork="D"))
    assert run.run().state.questions[0].clarification == shown


def test_a_fact_in_words_makes_the_model_think_the_fork_again(session):
    engine = ScriptedEngine(fork=lambda prompt: "B" if "на даче" in prompt else "D")
    run = session(BOAT, engine)
    run.run()
    engine.batches.clear()
    assert isinstance(run.run(run.state.tell("Она у меня на даче")), Finished)
    assert engine.prompts[0].endswith("Проверю возврат.")
    assert "no" in run.state.route
    assert "Она у меня на даче" in [entry.text for entry in run.ledger if entry.kind == "fact"]


@pytest.mark.parametrize("said", ["2", "no", " не возвращена. "])
def test_with_no_model_the_user_takes_the_forks(session, said):
    run = session(BOAT, None)
    assert run.run().state.questions[0].reason == "no_model"
    assert run.run(run.state.tell(said)) == Finished(run.state, None)
    [conclusion] = run.state.conclusions
    assert conclusion.conclusion == "Лодку нужно вернуть."
    assert "десяти дней" in run.ledger.get(conclusion.entries[0]).text


def test_a_wrong_answer_changes_nothing(session):
    run = session(BOAT, None)
    run.run()
    with pytest.raises(BadInputError, match="yes, no, returned:other"):
        run.state.choose("maybe")
    with pytest.raises(BadInputError, match="пуст"):
        run.state.tell("  ")
    assert isinstance(run.run(run.state.tell("не знаю")), Paused)
    run.run(run.state.choose("returned:other"))
    assert run.state.conclusions == []
    with pytest.raises(ConflictError):
        run.state.tell("ещё")


@pytest.mark.parametrize("first", ["B", "C"])
def test_changing_a_fork_runs_again_from_there(session, first):
    engine = ScriptedEngine(fork=first)
    run = session(BOAT, engine)
    run.run()
    engine.batches.clear()
    run.run(run.state.choose("yes"))
    assert run.state.route == ["check", "returned", "yes", "inspection", "summary", "reflection"]
    assert len(engine.prompts) == 4
    assert "нужно вернуть" not in engine.prompts[-1]
    assert run.state.warnings == []


def test_tracks_share_a_batch_are_blind_to_each_other_and_then_join(session):
    engine = ScriptedEngine(echo)
    session(TRACKS, engine).run()
    assert [len(batch) for batch in engine.batches] == [1, 3, 1, 1, 1, 1]
    [oars] = [prompt for prompt in engine.prompts if prompt.endswith("Вёсла.")]
    assert all(word in oars for word in ("ПРО-Начну", "ПРО-Корпус"))
    assert not any(word in oars for word in ("Залог", "Срок."))
    joined = engine.prompts[-2]
    places = [joined.index(f"ПРО-{word}") for word in ("Корпус", "Вёсла", "Залог", "Срок")]
    assert places == sorted(places)


def test_each_prompt_of_a_batch_keeps_its_own_word_budget(session):
    run = session(TRACKS, ScriptedEngine(" раз два три"))
    run.run()
    steps = {step.step: (step.reasoning, step.cut_off) for step in run.state.steps}
    assert (steps["hull"], steps["term"]) == ((" раз два", True), (" раз два три", False))
    assert [e.text for e in run.of_type(ReasoningDelta) if e.step == "hull"] == [" раз два"]


def test_a_thought_cut_at_the_token_limit_keeps_no_half_word(session):
    run = session(BOAT, ScriptedEngine(Reply(text=" Срок равен 2", cut_off=True)))
    assert run.run().state.steps[1].reasoning == " Срок равен"


def test_a_paused_or_changed_track_costs_the_others_nothing(session):
    engine = ScriptedEngine(echo, fork="D")
    run = session(TRACKS, engine)
    run.run()
    assert {"oars", "term"} <= set(run.state.route)
    for option in ("paid", "unpaid"):
        engine.batches.clear()
        run.run(run.state.choose(option))
        assert len(engine.prompts) == 2
    assert [step.step for step in run.state.conclusions] == ["unpaid"]


@pytest.mark.parametrize("directive", ["Корпус.", "Вёсла."])
def test_a_failed_track_is_reported_and_tried_again_on_resumption(session, directive):
    engine = ScriptedEngine(failing(directive, RefusedError("Слишком длинно.")))
    run = session(TRACKS, engine)
    assert isinstance(run.run(), Finished)
    assert run.state.warnings == ["Проверка «Шаг» не выполнена. Слишком длинно."]
    assert {"paid", "term", "summary"} <= set(run.state.route)
    engine.thought = echo
    run.run()
    assert run.state.warnings == []
    assert engine.prompts[-2].endswith("Подведу итог.")
    assert "ПРО-Вёсла" in engine.prompts[-2]


def test_a_run_whose_server_died_is_kept_and_resumed(session):
    engine = ScriptedEngine(failing("Срок.", EngineError("Сервер недоступен.")))
    run = session(TRACKS, engine)
    assert run.run() == Failed(run.state, "unavailable", "Сервер недоступен.")
    engine.thought = echo
    assert isinstance(run.run(), Finished)
    assert sum(prompt.endswith("Начну.") for prompt in engine.prompts) == 1


def test_any_saved_state_leads_to_the_same_end(session):
    saved = []
    run = session(TRACKS, ScriptedEngine(echo, fork="C"))
    whole = run.run(on_state=saved.append)
    assert len(saved) == len(whole.state.trace)
    assert all(run.run(state) == whole for state in saved)


def test_a_failure_to_log_is_not_taken_for_a_failed_track(session):
    def log(event):
        if isinstance(event, StepFinished) and event.step == "term":
            raise UnavailableError("База недоступна.")

    run = session(TRACKS, ScriptedEngine())
    with pytest.raises(UnavailableError):
        run.executor.run(run.task, run.state, Ledger(), log)


def test_a_cancelled_run_stops_and_can_go_on(session):
    cancel = threading.Event()
    engine = ScriptedEngine(lambda prompt: cancel.set() or " мысль.")
    run = session(TRACKS, engine)
    assert run.run(cancel=cancel).cause == "cancelled"
    assert run.state.route == ["start"]
    assert isinstance(run.run(), Finished)


def test_a_run_past_its_time_is_stopped(session):
    assert session(BOAT, ScriptedEngine(), options={"timeout": 1e-9}).run().cause == "timeout"


def test_a_separate_router_takes_only_the_forks(session):
    engine = ScriptedEngine(fork="A")
    engine.router = ScriptedEngine(fork="B")
    assert "no" in session(BOAT, engine).run().state.route
    assert len(engine.router.prompts) == 1


@pytest.mark.parametrize(
    ("second", "ending"),
    [({"A": 0.9, "B": 0.1}, Finished), ({"A": 0.6, "B": 0.4}, Paused), ("B", Paused)],
)
def test_a_branch_is_taken_unasked_only_if_a_second_reading_agrees(session, second, ending):
    # The second menu is backwards: its A is the first one's B.
    run = session(BOAT, ScriptedEngine(fork="B", second=second))
    assert isinstance(run.run(), ending)
    assert [step.step for step in run.state.conclusions] == ["no"] * (ending is Finished)
    assert [question.reason for question in run.state.questions] == ["unsure"] * (ending is Paused)


def test_the_second_reading_has_all_that_the_user_said_and_nothing_else(session):
    engine = ScriptedEngine(echo, fork="D")
    history = (Message("user", "Я взял лодку."), Message("assistant", "Её возвращают."))
    run = session(BOAT, engine, history=history)
    run.run()
    assert not engine.second_readings
    engine.fork = "A"
    run.run(run.state.tell("Вернул вчера."))
    (prompt,) = engine.second_readings
    said = f"Ситуация: Я взял лодку.\n{run.task.question}\nВернул вчера.\n\n"
    assert f"{said}Лодка возвращена?\nA. Не возвращена\nB. Возвращена\n\n" in prompt
    assert "Проверю возврат" not in prompt


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (BOAT, {"min_confidence": 0}),
        (BOAT.replace("        choices:", "        when_unsure: proceed\n        choices:"), {}),
    ],
)
def test_a_fork_that_is_not_to_ask_is_read_once(session, body, options):
    engine = ScriptedEngine(fork="B", second="B")
    assert isinstance(session(body, engine, options=options).run(), Finished)
    assert not engine.second_readings


def test_an_unattended_run_never_pauses(session):
    run = session(BOAT, ScriptedEngine(fork={"B": 0.1, "D": 0.9}), unattended=True)
    assert isinstance(run.run(), Finished)
    assert "no" in run.state.route


@pytest.mark.parametrize(
    ("fork", "ending"), [({"A": 0.3, "B": 0.3, "D": 0.4}, Finished), ({"A": 0.2, "D": 0.8}, Paused)]
)
def test_a_fork_that_may_proceed_asks_only_for_a_fact_that_is_surely_missing(session, fork, ending):
    body = BOAT.replace("        choices:", "        when_unsure: proceed\n        choices:")
    assert isinstance(session(body, ScriptedEngine(fork=fork)).run(), ending)
