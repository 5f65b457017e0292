"""`bench answers`: the scoring with a scripted model, and the command with a real vLLM."""

import json
import re
from pathlib import Path

import pytest

from evaluation.answering import Checked
from evaluation.answers import Answered, Scorer, measure_answers
from evaluation.journal import Journal
from evaluation.questions import Gold, GoldQuestion, QuestionSet
from kg.errors import UnavailableError
from kg.progress import silent
from retrieval.options import Mode
from tests.executor.scripted import ScriptedEngine
from tests.support.applications import printed, run, variant_of
from tests.support.own_laws import PROCEDURE

ASKED = "Что такое редкое растение?"


@pytest.fixture
def question(own_laws):
    [definition] = own_laws.library.look_up("п. 1 ст. 2 8001-ФЗ")
    return GoldQuestion(id="q", question=ASKED, gold=[Gold.of(definition)], answer=definition.text)


def answer_of(*claims):
    said = [{"type": kind, "sources": sources, "text": text} for kind, sources, text in claims]
    return json.dumps({"claims": said, "open_questions": []})


@pytest.fixture
def quoting(question):
    """A model that quotes the right provision and then invents an article."""

    def answer(prompt):
        label = re.findall(r"\[(L\d+)\]", prompt[: prompt.index(question.answer)])[-1]
        invented = ("Assertion", [], "Так велит ст. 999 8001-ФЗ.")
        return answer_of(("Quote", [label], question.answer), invented)

    return answer


def examination(own_laws, **script):
    app = variant_of(own_laws)
    app.engine = ScriptedEngine(**script)
    return Checked(app.consultant, Scorer(app.embedder, app.library.shelf()))


def test_the_draft_and_the_verified_claims_are_scored_apart(own_laws, question, quoting):
    row = examination(own_laws, answer=quoting).answered(question, Mode.FULL)
    assert row.draft.cited == ["ст. 2 8001-ФЗ", "ст. 999 8001-ФЗ"]
    assert (row.draft.precision, row.draft.recall) == (0.5, 1)
    assert (row.verified.text, row.verified.precision) == (question.answer, 1)
    assert row.draft.similarity < row.verified.similarity == pytest.approx(1, abs=1e-3)


def test_in_blank_a_draft_scores_and_nothing_is_verified(own_laws, question):
    answer = answer_of(("Assertion", [], f"По ст. 2 8001-ФЗ это {question.answer}."))
    row = examination(own_laws, answer=answer).answered(question, Mode.BLANK)
    assert row.draft.similarity > 0.5
    assert row.draft.recall == 1
    assert (row.verified.similarity, row.verified.precision, row.verified.recall) == (0, None, 0)


def test_the_programs_own_quotes_earn_the_model_nothing(own_laws, question):
    row = examination(own_laws, answer="не JSON").answered(question, Mode.CHUNKS)
    assert row.refused
    assert (row.draft.text, row.verified.text, row.verified.recall) == ("", "", 0)


def test_a_run_that_asks_for_a_fact_goes_on(own_laws, question, quoting):
    # The first fork has three branches, so E is «a fact is missing».
    wants_a_fact = {"A": 0.1, "C": 0.2, "E": 0.7}
    forked = variant_of(own_laws, procedures={"default": PROCEDURE})
    row = examination(forked, answer=quoting, fork=wants_a_fact).answered(question, Mode.FULL)
    assert row.asked
    assert row.verified.text == question.answer


def test_an_interrupted_benchmark_goes_on(own_laws, question, quoting, tmp_path):
    def measure(modes, answer):
        journal = Journal(tmp_path, "answers", "setup", Answered)
        sets = [QuestionSet("own", [question])]
        return measure_answers(
            sets, modes, examination(own_laws, answer=answer).answered, journal, {}, silent
        )

    def down(prompt):
        raise UnavailableError("down")

    measure([Mode.FULL], quoting)
    with pytest.raises(UnavailableError):
        measure([Mode.FULL, Mode.BLANK], down)
    report = measure([Mode.FULL, Mode.BLANK], answer_of())
    borders = {table.key: table for table in report.tables}["own:verified:border"].rows
    assert (next(iter(borders)), len(borders)) == ("0.80", 11)
    assert {mode: cell.value for mode, cell in borders["0.90"].items()} == {"full": 1, "blank": 0}


def test_the_command_on_a_real_server(own_steered, tmp_path):
    questions = tmp_path / "own.csv"
    questions.write_text(
        f"вопрос;акт;статья;ответ\n{ASKED};8001-ФЗ;2;растение из пяти оранжерей\n", "utf-8"
    )
    output = printed(
        own_steered,
        *("bench", "answers", questions, "--mode", "blank", "--out", tmp_path, "--json"),
        PRAVOGRAPH_LLM_URL=str(own_steered.settings.llm.url),
        PRAVOGRAPH_PROCEDURES_WORD_SCALE="0.05",
        PRAVOGRAPH_PROCEDURES_ANSWER_TOKENS="100",
    )
    report = json.loads(output)
    tables = {table["key"]: table["rows"]["blank"] for table in report["tables"][::2]}
    assert tables["own:draft"]["mean_similarity"]["count"] == 1
    assert tables["own:verified"]["mean_similarity"]["value"] == 0
    [row] = json.loads(Path(report["files"]["json"]).read_text(encoding="utf-8"))["details"]
    # Only a reply gives a draft, or fails the gate.
    assert row["draft"]["text"] or row["refused"]
    assert "<img" in Path(report["files"]["html"]).read_text(encoding="utf-8")


def test_free_answers_are_compared_with_blank_on_a_real_server(own_steered, tmp_path):
    questions = tmp_path / "own.csv"
    questions.write_text(f"вопрос;ответ\n{ASKED};растение из пяти оранжерей\n", "utf-8")
    output = printed(
        own_steered,
        *("bench", "answers", questions, "--free", "--jobs", "2", "--out", tmp_path, "--json"),
        *("--mode", "blank", "--mode", "paper-full"),
        PRAVOGRAPH_LLM_URL=str(own_steered.settings.llm.url),
        PRAVOGRAPH_RETRIEVAL_BUDGET="400",
    )
    tables = {table["key"]: table["rows"] for table in json.loads(output)["tables"]}
    assert "own:verified" not in tables
    blank, full = (tables["own:draft"][mode] for mode in ("blank", "paper-full"))
    gain = full["mean_similarity"]["value"] - blank["mean_similarity"]["value"]
    assert full["gain"]["value"] == pytest.approx(gain)


def test_with_no_model_the_command_says_what_to_set(own_laws, tmp_path):
    done = run(own_laws, "bench", "generate", tmp_path / "own.jsonl")
    assert (done.returncode, done.stderr) == (
        2,
        "Для bench generate нужна модель: выполните pravograph model start или задайте llm.url.\n",
    )
