import json
from types import SimpleNamespace

import pytest

from evaluation.journal import Journal
from evaluation.procedures import Case, Tried, measure_procedures, route_matches
from kg.progress import silent
from steering.executor.task import Variant
from steering.procedures.drafting import draft
from steering.procedures.loading import dump, parse

SMALL = "Если сумма не превышает 100 рублей, возврат оформляет кассир."
LARGE = "Если сумма превышает 100 рублей, возврат согласует директор."
GRAVE = "При существенном нарушении договор расторгается по п. 2 ст. 450 ГК РФ."


def replying(*branches):
    """Stands for a model that names these branches, to test what is done with its reply."""
    named = [{"sentence": number, "condition": condition} for number, condition in branches]
    reply = SimpleNamespace(text=json.dumps({"question": "Сумма?", "branches": named, "term": ""}))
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


def test_whatever_the_real_model_replies_nothing_is_invented_or_lost(steered):
    drafted = draft([SMALL, GRAVE], "refund", "Возврат", steered.llm, max_tokens=60)
    steps = list(parse(dump(drafted)).written.walk())
    assert {SMALL, GRAVE} <= {step.conclusion for step in steps}
    assert all(step.source == SMALL for step in steps if step.choices)
    assert GRAVE in [question.source for question in drafted.expert_questions]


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


def test_the_benchmark_scores_a_real_run_and_its_ablation(steered, tmp_path):
    case = Case(
        id="fence",
        procedure="property-tax",
        question="Облагается ли асфальт?",
        route="part-of-land",
        outcome="Нет",
        outcomes="Да; Нет",
    )
    report = measure_procedures(
        [case],
        [Variant.DIRECT, Variant.BOTH],
        steered.executor,
        steered.llm,
        steered.library.shelf(),
        Journal(tmp_path, "procedures", None, Tried),
        silent,
    )
    direct, both = report.details
    assert {direct["outcome"], both["outcome"]} <= {"Да", "Нет"}
    assert (direct["route"], direct["calls"]) == (None, 1)
    assert both["route"][0] in ("part-of-land", "part-of-building", "own-purpose", "purpose:other")
    figures = report.tables[0].rows
    assert figures["direct"]["strict"] is None
    assert figures["both"]["strict"].value == (both["route"] == ("part-of-land",))
