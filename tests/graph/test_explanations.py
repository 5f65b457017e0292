"""Case law stands beside the statute, and an answer shows what else bears on it."""

from datetime import date

import pytest

from api.verification import checker
from kg.store import exploring, writer
from steering.opinion.formats import Format, export
from steering.runs.records.answer import Question
from tests.support.applications import client_of
from tests.support.explanations import LEASE, letter, ruling
from tests.support.statutes import law, lease

TERM = "ч. 1 ст. 1 901-ФЗ"
POINT = "п. 2 Постановления Пленума ВС РФ № 99"
ICE = "Арендатор не платит за дни, в которые лодка стояла во льдах"
OF_LEASE = "Федерального закона от 15 января 2020 года N 901-ФЗ"


@pytest.fixture(scope="module")
def app(scratch_server):
    library = scratch_server.library
    writer.remove(library, library.editions())
    for statute in (
        ruling(
            f"Споры решаются по {LEASE} (далее - Закон).",
            f"{ICE} (часть 1 статьи 1 Закона).",
        ),
        lease(),
        letter(f"Министерство напоминает о статье 1 {OF_LEASE}."),
        law(
            903,
            [f"Часть 1 статьи 1 {OF_LEASE} не применяется к спасателям."],
            [f"Нарушение части 1 статьи 1 {OF_LEASE} влечет наложение штрафа."],
            title="О вымышленных спасателях",
        ),
    ):
        scratch_server.loader.load(statute)
    return scratch_server


def ask(app, text):
    return app.consultant.ask(Question(text=text), "local")


def test_a_provision_lists_what_explains_it_the_court_first(app):
    shown = client_of(app).get("/v1/provisions", params={"cite": TERM}).json()
    assert shown["force"] == "law"
    assert [(p["article"], p["force"]) for p in shown["explained_by"]] == [
        ("2", "explanation"),
        ("1", "non_binding"),
    ]
    page = client_of(app).get("/v1/reader/article", params={"cite": TERM}).json()
    assert len(page["article"]["explained_by"]) == 2
    assert len(page["article"]["children"][0]["explained_by"]) == 1


def test_an_articles_links_are_those_of_all_its_parts(app):
    [article] = app.library.look_up("ст. 1 901-ФЗ")
    [group] = exploring.neighbourhood(app.database, article.key, exploring.Relation.CITED_BY).groups
    assert group.total == 4
    assert {link.target.id for link in group.links} == {article.key}


def test_an_answer_links_its_exceptions_liability_and_case_law(app):
    answer = ask(app, f"Что требует {TERM}?")
    assert [(link.bearing, link.article, link.force) for link in answer.related] == [
        ("exception", "1", "law"),
        ("liability", "2", "law"),
        ("explanation", "2", "explanation"),
        ("explanation", "1", "non_binding"),
    ]
    for text in (answer.text, export(answer, Format.MARKDOWN).decode()):
        assert "ч. 1 ст. 2 903-ФЗ (закон)" in text
        assert "(письмо, не имеет обязательной силы)" in text


def test_the_statute_stands_before_the_explanation_that_answers(app):
    answer = ask(app, f"Что сказано в {POINT}?")
    first, last = answer.claims[0], answer.claims[-1]
    assert (first.id, first.citations, first.force) == ("c1", (TERM,), "law")
    assert (last.id, last.force, last.verified) == (answer.answered_by, "explanation", True)
    assert answer.text.index("— закон") < answer.text.index("— разъяснение суда")


@pytest.mark.parametrize("notes", [[], ["(в ред. Федерального закона от 01.03.2025 N 5-ФЗ)"]])
def test_an_explanation_older_than_the_wording_is_not_verified(app, notes):
    def checked(day=None):
        return checker(app).claim(ICE, [POINT], "local", day).claims[0]

    assert checked().verified
    later = lease("четырнадцати" if not notes else "десяти", amended=date(2025, 3, 1))
    later.articles[0].children[0].notes += notes
    added = app.loader.load(later).edition
    try:
        assert checked().verdict == "outdated"
        assert f"{TERM} — 01.03.2025" in checked().reason
        assert checked(date(2025, 2, 28)).verified
        links = ask(app, f"Что требует {TERM}?").related
        assert [bool(link.warnings) for link in links] == [False, False, True, True]
    finally:
        writer.remove(app.library, [added])
