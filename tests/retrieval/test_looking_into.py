import json

import pytest

from evaluation.comparing import compare
from evaluation.estimates import mean
from evaluation.questions import Gold, read_questions
from kg.errors import BadInputError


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
