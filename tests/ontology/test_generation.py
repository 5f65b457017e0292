from types import SimpleNamespace

import pytest

from evaluation.generation import Flaw, Written, generate, save
from evaluation.journal import Journal
from evaluation.questions import Gold, read_questions

RULE = (
    "Арендатор обязан вернуть лодку на причал арендодателя не позднее 3 часов после заката солнца."
)
QUESTION = "Когда нужно вернуть взятую напрокат лодку?"


@pytest.fixture
def shelf(article):
    articles = article(RULE, RULE.replace("3", "4"), RULE.replace("3", "5"))
    return SimpleNamespace(editions=[articles[0].edition], articles=lambda edition: articles)


@pytest.fixture
def journal(tmp_path):
    return lambda: Journal(tmp_path, "generate", "scripted", Written)


def test_questions_are_saved_as_the_benchmarks_read_them(shelf, scripted, journal, tmp_path):
    llm = scripted({"question": QUESTION, "answer": "После заката солнца."})
    [question] = generate(shelf, llm, 1, 0, journal()).questions
    assert question.gold == (Gold(act="1-ФЗ", article="1"),)
    assert question.answer == "После заката солнца."
    assert question.evidence in llm.prompts[0]
    save([question], tmp_path / "own.jsonl")
    assert read_questions([tmp_path / "own.jsonl"])[0].questions == [question]


def test_an_answer_that_the_law_does_not_give_is_replaced_by_the_law(shelf, scripted, journal):
    llm = scripted({"question": QUESTION, "answer": "Не позднее 48 часов."})
    [question] = generate(shelf, llm, 1, 0, journal()).questions
    assert question.evidence in question.answer


@pytest.mark.parametrize(
    ("question", "flaw"),
    [
        (None, Flaw.CUT_OFF),
        ("When is the boat due?", Flaw.NOT_RUSSIAN),
        ("Закон об аренде лодок", Flaw.NOT_ASKED),
        ("Арендатор обязан вернуть лодку?", Flaw.COPIED),
        ("Что говорит эта статья о лодке?", Flaw.NEEDS_PASSAGE),
        ("Какая завтра будет погода?", Flaw.UNRELATED),
    ],
)
def test_flawed_questions_are_counted_and_the_tries_are_bounded(
    shelf, scripted, journal, question, flaw
):
    llm = scripted(*[question and {"question": question, "answer": ""}] * 3)
    generated = generate(shelf, llm, 1, 0, journal())
    assert (generated.questions, generated.rejected) == ([], {flaw: 3})


def test_an_interrupted_run_asks_only_for_the_rest(shelf, scripted, journal):
    same = {"question": QUESTION, "answer": ""}
    with pytest.raises(IndexError):
        generate(shelf, scripted(same, same), 2, 0, journal())
    generated = generate(
        shelf, scripted(same | {"question": "Куда вернуть лодку?"}), 2, 0, journal()
    )
    assert [q.question for q in generated.questions] == [QUESTION, "Куда вернуть лодку?"]
    assert generated.rejected == {Flaw.REPEATED: 1}
