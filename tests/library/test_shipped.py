from collections import Counter
from datetime import date

import pytest

from evaluation.procedures import SHIPPED_CASES, Case
from evaluation.rows import read_rows
from ingest.convert import convert
from kg.citations.parsed_shelf import ParsedShelf
from steering.procedures.approval import hashes
from steering.procedures.catalog import Catalog
from steering.procedures.checking import check
from steering.runs.records.answer import Question
from tests.conftest import CODES, LAWS, OFFENCES
from tests.support.applications import client_of

CASES = read_rows(SHIPPED_CASES, Case)
EXCERPTS = {
    "nk2-st374.transcribed.txt": "НК РФ",
    "plenum-vs-25-2015-p38.transcribed.txt": "Постановление Пленума ВС РФ от 23.06.2015 № 25",
}
LIBRARY = {
    *("consultation", "property-tax", "llc-due-diligence", "lawful-basis"),
    *("data-breach", "cross-border", "takedown"),
    *("disciplinary-dismissal", "redundancy", "consumer-claim", "debt-recovery"),
}
PRACTICE = (
    OFFENCES,
    "practice/zpp.2025-07-07.consultant.docx",
    "practice/gk2.2025-06-24.consultant.docx",
)


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    return Catalog(tmp_path_factory.mktemp("none"))


def test_each_is_a_model_written_draft_with_forks_and_five_cases(catalog):
    assert {procedure.id for procedure in catalog.all()} == LIBRARY
    cases = Counter(case.procedure for case in CASES)
    for procedure in catalog.all():
        assert "написана моделью и не проверена юристом" in procedure.notice
        if procedure.id != "consultation":
            assert any(step.choices for step in procedure.walk())
            assert cases[procedure.id] >= 5


def test_every_citation_opens_a_provision_in_force(catalog, shared, read_law):
    excerpts = [
        convert(shared / "laws/excerpts" / name, act=act, edition=date(2025, 1, 1))[0].statute
        for name, act in EXCERPTS.items()
    ]
    shelf = ParsedShelf(
        [*(s for name in LAWS + CODES + PRACTICE for s in read_law(name)), *excerpts]
    )
    results = [check(path, catalog, shelf) for path in catalog.paths()]
    assert [result for result in results if not result.ok] == []
    # `pravograph procedure hashes ID` prints the block anew after a step is rewritten.
    assert all(procedure.written_on == hashes(procedure, shelf) for procedure in catalog.all())
    unloaded = [f.message for r in results for f in r.findings if "не загружен" in f.message]
    # These three are only searched, never cited.
    assert [message.startswith("нужный акт") for message in unloaded] == [True] * 3


@pytest.mark.parametrize(
    "case",
    [case for case in CASES if case.procedure not in ("consultation", "property-tax")],
    ids=lambda case: case.id,
)
def test_a_user_with_no_model_can_take_each_cases_route(laws, case):
    answer = laws.consultant.ask(Question(text=case.question, procedure=case.procedure), "local")
    for branch in case.route:
        assert answer.status == "needs_input"
        answer = laws.consultant.resume(answer.run_id, "local", option=branch)
    assert answer.status != "needs_input"
    assert any(claim.type == "Conjecture" for claim in answer.claims)


@pytest.mark.parametrize(
    ("route", "conclusion"),
    [
        (["part-of-land"], "часть участка этим налогом не облагается"),
        (["own-purpose", "movable"], "движимая вещь им не облагается"),
        (["own-purpose", "immovable", "taxed"], "признаётся объектом налога"),
    ],
)
def test_without_its_acts_a_run_goes_on_and_says_what_it_lacked(own_laws, route, conclusion):
    client = client_of(own_laws)
    asked = {"question": "Облагается ли объект налогом?", "procedure": "property-tax"}
    answer = client.post("/v1/ask", json=asked).json()
    for branch in route:
        answer = client.post(f"/v1/runs/{answer['run_id']}/resume", json={"option": branch}).json()
    assert conclusion in answer["text"]
    assert "выполнен без норм" in answer["text"]
    assert "supported" not in [claim["verdict"] for claim in answer["claims"]]


@pytest.mark.parametrize(
    ("question", "fitting"),
    [
        ("Нужно ли платить налог на имущество с забора?", "property-tax"),
        ("Хотим купить долю в ООО, какие риски?", "llc-due-diligence"),
        ("Можно ли отправлять данные сотрудников за границу?", "cross-border"),
        ("Правообладатель прислал требование удалить фильм с сайта", "takedown"),
        ("Нужно ли брать согласие на обработку данных у покупателя?", "lawful-basis"),
        ("Составь ответ на претензию покупателя", "consumer-claim"),
        ("Сколько длится ежегодный отпуск?", None),
    ],
)
def test_a_fitting_procedure_is_suggested(catalog, question, fitting):
    suggested = catalog.suggest(question)
    assert (suggested and suggested.id) == fitting
