import json
from types import SimpleNamespace

import pytest

from evaluation.journal import Journal
from evaluation.procedures import Case, Tried, measure_procedures, route_matches
from kg.progress import silent
from steering.engines.exchanges import listening
from steering.executor.task import Variant
from steering.procedures.drafting import draft
from steering.procedures.loading import dump, parse
from tests.executor.scripted import ScriptedEngine, options
from tests.support.applications import variant_of
from tests.support.own_laws import PROCEDURE

SMALL = "Если сумма не превышает 100 рублей, возврат оформляет кассир."
LARGE = "Если сумма превышает 100 рублей, возврат согласует директор."
GRAVE = "При существенном нарушении договор расторгается по п. 2 ст. 450 ГК РФ."


def replying(*branches, term=""):
    """Stands for a model that names these branches, to test what is done with its reply."""
    named = [{"sentence": number, "condition": condition} for number, condition in branches]
    reading = {"question": "Сумма?", "branches": named, "term": term}
    reply = SimpleNamespace(text=json.dumps(reading))
    return SimpleNamespace(complete_batch=lambda prompts, **_: [reply] * len(prompts))


def test_a_fork_quotes_its_source_and_concludes_in_the_regulations_words():
    model = replying((1, "сумма не превышает 100 рублей"), (2, "сумма превышает 100 рублей"))
    drafted = draft(["Регламент возврата", f"1. {SMALL} {LARGE}"], "refund", "Возврат", model)
    (fork,) = parse(dump(drafted)).written.stages
    assert fork.source == f"{SMALL} {LARGE}"
    assert [choice.conclusion for choice in fork.choices] == [SMALL, LARGE]
    assert (drafted.status, drafted.expert_questions) == ("draft", ())


@pytest.mark.parametrize(
    "branch",
    [(1, "сумма не превышает 500 рублей"), (1, "превышает 100 рублей"), (7, "сумма не превышает")],
)
def test_an_invented_branch_becomes_a_question(branch):
    drafted = draft([SMALL], "refund", "Возврат", replying(branch))
    assert drafted.stages[0].choices == ()
    assert [question.source for question in drafted.expert_questions] == [SMALL]


def test_an_evaluative_term_is_never_a_branch():
    drafted = draft([GRAVE], "refund", "Возврат", replying((1, "При существенном нарушении")))
    (step,), (question,) = drafted.stages, drafted.expert_questions
    assert (step.choices, step.knowledge.cite) == ((), ("п. 2 ст. 450 ГК РФ",))
    assert (question.term, drafted.acts) == ("существенном нарушении", ("ГК РФ",))


@pytest.mark.parametrize(
    ("term", "is_fork"), [("ветхий товар", False), ("товар", True), ("старший кассир", True)]
)
def test_a_term_that_the_model_names_counts_only_as_a_quality_in_a_condition(term, is_fork):
    rule = "Если возвращают ветхий товар, возврат оформляет старший кассир."
    drafted = draft(
        [rule], "refund", "Возврат", replying((1, "возвращают ветхий товар"), term=term)
    )
    assert bool(drafted.stages[0].choices) == is_fork
    assert [question.term for question in drafted.expert_questions] == ([] if is_fork else [term])


def test_a_condition_that_the_model_left_out_of_a_fork_becomes_a_question():
    model = replying((2, "сумма превышает 100 рублей"))
    drafted = draft([f"{SMALL} {LARGE}"], "refund", "Возврат", model)
    assert drafted.stages[0].choices[0].conclusion == LARGE
    assert [question.source for question in drafted.expert_questions] == [SMALL]


def test_a_real_model_is_asked_for_the_branches_in_the_schemas_form(own_steered):
    heard = []
    with listening(heard.append):
        drafted = draft([SMALL, GRAVE], "refund", "Возврат", own_steered.llm, max_tokens=60)
    (exchange,) = heard
    assert [SMALL in exchange.prompts[0], GRAVE in exchange.prompts[1]] == [True, True]
    assert [reply.text[:13] for reply in exchange.replies] == ['{"question": '] * 2
    assert {SMALL, GRAVE} <= {step.conclusion for step in parse(dump(drafted)).written.walk()}


@pytest.mark.parametrize(
    ("taken", "matched"),
    [
        ("ab", {"strict", "unordered", "subset", "superset"}),
        ("ba", {"unordered", "subset", "superset"}),
        ("a", {"subset"}),
        ("abc", {"superset"}),
        ("ac", set()),
    ],
)
def test_route_matches(taken, matched):
    assert {kind for kind, holds in route_matches(taken, "ab").items() if holds} == matched


def measured(app, folder):
    case = Case(
        id="palm",
        procedure=PROCEDURE,
        question="Пальма желтеет. Сообщать ли совету?",
        route="ill",
        outcome="Нет",
        outcomes="Да; Нет",
    )
    variants, journal = [Variant.DIRECT, Variant.BOTH], Journal(folder, "procedures", None, Tried)
    shelf = app.library.shelf()
    return measure_procedures([case], variants, app.executor, app.engine, shelf, journal, silent)


def judging(fork, shares):
    """`shares` are the probabilities of the outcomes' letters, by the outcome that comes first."""
    return lambda prompt: shares[options(prompt)["A"]] if "К какому выводу" in prompt else fork


SAYS_NO = {"Да": "B", "Нет": "A"}
SAYS_YES = {"Да": "A", "Нет": "B"}
LEANS_TO_THE_FIRST = {"Да": {"A": 0.6, "B": 0.4}, "Нет": {"A": 0.9, "B": 0.1}}


@pytest.mark.parametrize(
    ("fork", "said", "route", "scores"),
    [
        ("B", SAYS_NO, ("ill",), (1, 1)),
        ("B", SAYS_YES, ("ill",), (1, 0)),
        ("B", LEANS_TO_THE_FIRST, ("ill",), (1, 1)),
        ("C", SAYS_NO, ("no-incident",), (0, 1)),
    ],
)
def test_the_benchmark_scores_the_route_and_the_outcome_apart(
    own_laws, tmp_path, fork, said, route, scores
):
    app = variant_of(own_laws)
    app.engine = ScriptedEngine(fork=judging(fork, said))
    report = measured(app, tmp_path)
    direct, both = report.details
    assert (direct["route"], direct["calls"], both["route"]) == (None, 1, route)
    figures = report.tables[0].rows
    assert figures["direct"]["strict"] is None
    assert (figures["both"]["strict"].value, figures["both"]["outcome"].value) == scores


@pytest.mark.parametrize(
    ("fork", "second", "right", "asks"),
    [("B", None, True, False), ("C", None, False, False), ("C", "C", False, True)],
)
def test_the_benchmark_tells_a_wrong_branch_that_is_asked_from_one_that_is_taken(
    own_laws, tmp_path, fork, second, right, asks
):
    app = variant_of(own_laws)
    app.engine = ScriptedEngine(fork=judging(fork, SAYS_NO), second=second)
    (figures,) = measured(app, tmp_path).tables[-1].rows.values()
    assert (figures["forks"], figures["right"].value) == (1, right)
    assert figures["unasked"].value == (not asks)
    assert (figures["unasked_right"] is None) == asks


def test_the_benchmark_reports_what_a_real_model_chose(own_steered, tmp_path, monkeypatch):
    kind, heard = type(own_steered.engine), []
    choose = kind.choose

    def overheard(engine, prompts, labels):
        batch = choose(engine, prompts, labels)
        heard.append((prompts[0], [reply.probabilities for reply in batch.replies]))
        return batch

    monkeypatch.setattr(kind, "choose", overheard)
    direct, both = measured(own_steered, tmp_path).details
    judged = [shares for prompt, shares in heard if "К какому выводу" in prompt]
    said = ["Да" if yes_first["A"] >= no_first["A"] else "Нет" for yes_first, no_first in judged]
    assert [direct["outcome"], both["outcome"]] == said
    (shares,) = heard[1][1]
    branches = dict(zip("ABCD", ("dead", "ill", "no-incident", "incident:other"), strict=True))
    assert both["route"][0] == branches[max(branches, key=shares.get)]
    assert len(set(shares.values())) > 1
