import json
import threading

import pytest
from pydantic import BaseModel

from evaluation.estimates import mean
from evaluation.journal import Journal
from evaluation.questions import Gold, GoldQuestion, QuestionSet, read_questions
from evaluation.reports.model import Column, Report, Table
from evaluation.reports.writing import write_report
from evaluation.retrieval import contenders
from evaluation.retrieval.benchmark import measure_retrieval
from evaluation.retrieval.metrics import Retrieved, Scored, score
from kg.errors import BadInputError
from kg.progress import silent
from retrieval.options import Mode
from tests.support.applications import printed
from tests.support.statutes import lease, pledge

ASKED = "Когда вернуть лодку, вёсла?"
ROW = {"question": ASKED, "gold": [{"act": "901-ФЗ", "article": "10.2-1"}]}


def articles(*numbers):
    return [Gold(act="901-ФЗ", article=number) for number in numbers]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (json.dumps(ROW), "utf-8"),
        (json.dumps(ROW, ensure_ascii=False) + "\r\n\r\n", "utf-8-sig"),
        (f'question,act,article\n"{ASKED}",901-ФЗ,10.2-1\n', "utf-8"),
        (f"Мои вопросы;;\r\n;;\r\nВопрос;Акт;Статья\r\n{ASKED};901-ФЗ;10.2-1\r\n;;\r\n", "cp1251"),
        (f"question\tgold\n{ASKED}\tст. 10.2-1 901-ФЗ\n", "utf-16"),
        (f"gold;question\n901-ФЗ 10.2-1;{ASKED}\n", "utf-8"),
    ],
)
def test_questions_are_read_as_people_save_them(tmp_path, text, encoding):
    (path := tmp_path / "questions").write_bytes(text.encode(encoding))

    ((question,),) = (group.questions for group in read_questions([path]))

    assert (question.question, list(question.gold)) == (ASKED, articles("10.2-1"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "столбцами question"),
        ("question\n", "ни одной строки"),
        (f"{json.dumps(ROW)}\n{{broken", "строка 2: нужен один объект"),
        ('{"gold": []}', "строка 1: нет поля question"),
        ("question;act;article\nКогда?;901-ФЗ;10,1", "строка 2: «10,1» — не номер"),
        ("question;act;article\nКогда?;901-ФЗ;10.янв", "строка 2: «10.янв» — не номер"),
        (f"question,gold\n{ASKED},ст. 1 901-ФЗ", "строка 2: ячеек больше"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(tmp_path, text, cause):
    (path := tmp_path / "questions.csv").write_text(text, encoding="utf-8")

    with pytest.raises(BadInputError, match=cause):
        read_questions([path])


def test_rank_counts_distinct_articles_and_evidence_must_be_unbroken():
    question = GoldQuestion(id="1", question=ASKED, gold=articles("3"), evidence="2) Лодка, вёсла;")

    hit = score(question, Retrieved(articles("1", "1", "2", "3"), "[…] лодка весла.", quoted=""), 0)
    miss = score(question, Retrieved(articles("1"), "лодка и весла"), 0)

    assert (hit.within(1), hit.within(3), hit.reciprocal_rank, hit.evidence) == (0, 1, 1 / 3, True)
    assert (miss.within(3), miss.reciprocal_rank, miss.evidence) == (0, 0, False)
    assert (hit.quoted, miss.quoted) == (False, None)


def test_the_interval_of_a_share_is_about_the_binomial_one():
    estimate = mean([1, 0, None] * 200)

    assert (estimate.value, estimate.count) == (0.5, 400)
    assert (estimate.low, estimate.high) == pytest.approx((0.451, 0.549), abs=0.01)


class Count(BaseModel):
    count: int


def test_a_journal_resumes_the_same_setup_and_survives_a_cut_line(tmp_path):
    def counts(setup, fresh):
        journal = Journal(tmp_path, "test", setup, Count)
        return [journal.result(case, lambda: Count(count=fresh)).count for case in "ab"], journal

    _, journal = counts("one", 1)
    journal.path.write_bytes(journal.path.read_bytes()[:-2])

    assert counts("one", 2)[0] == counts("one", 3)[0] == [1, 2]
    assert counts("another", 4)[0] == [4, 4]


def test_a_failed_case_is_reported_while_an_earlier_one_still_runs(tmp_path):
    reported = threading.Event()

    def slow():
        reported.wait(60)
        return Count(count=1)

    journal = Journal(tmp_path, "test", "", Count)
    with pytest.raises(ZeroDivisionError):
        journal.results([("slow", slow), ("failing", lambda: 1 / 0)], 2, lambda *_: None)
    assert not journal.path.exists()
    reported.set()


def test_names_stay_text_in_the_page_and_its_plot(tmp_path):
    name = "<script>$\\x$"
    table = Table("t", name, [Column("x", name, plotted=True)], {name: {"x": mean([0, 1])}})

    page = write_report(Report("test", name, [table]), tmp_path).html_path.read_text("utf-8")

    assert "<script>" not in page
    assert "data:image/png" in page


def test_modes_ablations_and_baselines_run_side_by_side(scratch, laws, tmp_path):
    scratch.embedder, scratch.reranker = laws.embedder, laws.reranker
    for statute in (lease(), pledge()):
        scratch.loader.load(statute)
    searcher, shelf = scratch.searcher, scratch.library.shelf()
    field = (
        contenders.of_modes(searcher, shelf, [Mode.BLANK, Mode.FULL], 5)
        | contenders.of_ablations(searcher, shelf, 5)
        | contenders.of_baselines(searcher, shelf, 5, tmp_path / "vectors", silent)
    )
    questions = [
        GoldQuestion(
            id="1", question="Когда вернуть лодку?", gold=articles("1"), evidence="десяти дней"
        ),
        GoldQuestion(id="2", question="Кто вносит залог?", gold=articles("99")),
    ]
    journal = Journal(tmp_path, "test", "", Scored)

    report = measure_retrieval([QuestionSet("own", questions)], field, shelf, journal, {}, silent)

    figures = {
        name: (row["article_at_1"].value, row["evidence"].value)
        for name, row in report.tables[0].rows.items()
    }
    assert figures == dict.fromkeys(field, (0.5, 1)) | {"blank": (0, 0)}
    assert "ст. 99 901-ФЗ" in report.notes[-1]


def test_the_command_writes_its_reports_and_full_beats_the_paper_s_ranking(laws, shared, tmp_path):
    report = printed(
        laws,
        *("bench", "retrieval", shared / "eval/paper.jsonl", "--limit", 50, "--no-baselines"),
        *("--mode", "chunks", "--mode", "full", "--out", tmp_path, "--json"),
        PRAVOGRAPH_RETRIEVAL_RERANK="false",
    )

    rows = json.loads(report)["tables"][0]["rows"]
    for figure in ("article_at_3", "evidence"):
        assert rows["full"][figure]["value"] >= max(0.86, rows["chunks"][figure]["value"])
    assert sorted(path.suffix for path in tmp_path.rglob("*.*")) == [".html", ".json"]
