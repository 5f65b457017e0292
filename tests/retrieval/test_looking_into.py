import json

import pytest

from api.commands.benchmarking import embedded_by
from evaluation.answers import SIMILARITY_MODEL
from evaluation.comparing import compare
from evaluation.estimates import mean
from evaluation.questions import Gold, read_questions
from evaluation.retrieval.own import OwnRetriever
from kg.errors import BadInputError
from retrieval.options import Mode
from tests.support.manual import ROOT, blocks
from tests.support.own_laws import LOSS
from tests.support.statutes import contents, lease


def questions(tmp_path, text):
    (tmp_path / "q.csv").write_text(text, "utf-8")
    return read_questions([tmp_path / "q.csv"])[0].questions


@pytest.mark.parametrize("row", ["ТК РФ;4", "тк рф;ст. 4", "Трудовой кодекс;4.0", "ТК;Статья 4."])
def test_a_spreadsheet_s_words_name_the_article(tmp_path, row):
    (read,) = questions(tmp_path, f"Вопрос;Закон;Номер статьи\nЧто запрещено?;{row}")

    assert read.gold == (Gold(act="ТК РФ", article="4"),)


def test_a_column_that_may_hold_the_answer_is_not_dropped_in_silence(tmp_path):
    with pytest.raises(BadInputError, match="где искать"):
        questions(tmp_path, "Вопрос;Где искать\nЧто запрещено?;ст. 4 ТК РФ")


def test_fifteen_of_fifteen_is_not_certain():
    estimate = mean([True] * 15)

    assert (estimate.value, round(estimate.low, 2), estimate.high) == (1, 0.8, 1)


def test_two_runs_are_compared_question_by_question(tmp_path):
    def report(name, ranks):
        same = {"set": "s", "retriever": "full", "has_gold": True, "evidence": None}
        same |= {"declined": None, "context_chars": 0, "seconds": 0, "articles": []}
        rows = [same | {"question": f"q{n}", "rank": rank} for n, rank in enumerate(ranks)]
        (tmp_path / name).write_text(json.dumps({"details": rows}))
        return tmp_path / name

    totals, changes = compare(report("a", [None] * 5 + [1, 1]), report("b", [1] * 6 + [2])).tables

    figures = totals.rows["s, full, article@3"]
    assert (figures["gained"], figures["lost"], figures["p"]) == (5, 0, 0.0625)
    assert next(iter(changes.rows)) == "s, full, q6" and len(changes.rows) == 6


def test_a_retriever_is_one_file_and_its_faults_are_named(own_shelf, tmp_path):
    file = tmp_path / "mine.py"
    (example,) = blocks("python", [ROOT / "docs/retrieval.md"])
    file.write_text(example, "utf-8")
    found = OwnRetriever(file, own_shelf).search(LOSS, 3, 6000)
    assert Gold(act="8001-ФЗ", article="9") in found.articles

    file.write_text("def search(question, k): return [7]", "utf-8")
    with pytest.raises(BadInputError, match=r"mine\.py.*список ссылок"):
        OwnRetriever(file, own_shelf).search(LOSS, 3, 6000)


def test_another_embedder_is_tried_without_touching_the_store(scratch):
    scratch.loader.load(lease())
    before = contents(scratch.database)

    with embedded_by(scratch, SIMILARITY_MODEL) as trial:
        hits = trial.searcher.search(
            "Когда вернуть лодку?", trial.library.shelf(), Mode.CHUNKS
        ).hits
        assert trial.store_embedder.model_name == SIMILARITY_MODEL
        assert hits[0].provision.citation == "ч. 1 ст. 1 901-ФЗ"

    assert contents(scratch.database) == before
