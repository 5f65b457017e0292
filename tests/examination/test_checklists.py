from pathlib import Path

import pytest

from ingest.documents import _read as read_clauses
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up
from kg.progress import silent
from steering.examination import catalog
from steering.examination.findings import Recorder
from steering.examination.ticking import Ticking
from steering.procedures.approval import text_hash
from steering.runs.records.ledger import Ledger


class Dated(ParsedShelf):
    as_of = None


@pytest.fixture(scope="module")
def checklists(tmp_path_factory):
    return catalog.Checklists(tmp_path_factory.mktemp("none"))


@pytest.fixture(scope="module")
def faults(checklists, read_law):
    from tests.conftest import CODES

    shelf = Dated(read_law(CODES[0]))

    def find(text, checklist=None, is_whole=False):
        recorder = Recorder(read_clauses(text.encode(), Path("a.txt"), silent).clauses, Ledger())
        ticking = Ticking(
            checklist or checklists.get("employment-contract"), recorder, shelf, is_whole
        )
        return {finding.item: finding.verdict for finding in ticking.findings()}

    return find


def test_every_item_stands_on_the_text_that_it_was_written_on(checklists, corpus_shelf):
    assert [
        r.findings for p in checklists.paths() if not (r := catalog.check(p, corpus_shelf)).ok
    ] == []
    for each in checklists.all():
        assert each.written_by == "model"
        assert each.written_on == {c: text_hash(look_up(c, corpus_shelf)) for c in each.citations}


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("Ежегодный оплачиваемый отпуск — 21 (двадцать один) день.", {"leave": "conflicts"}),
        ("Ежегодный оплачиваемый отпуск — 35 календарных дней.", {"leave": "complies"}),
        ("Срок испытания составляет четыре месяца.", {"probation": "conflicts"}),
        ("Срок испытания главного бухгалтера — четыре месяца.", {"probation": "undecided"}),
        ("Срок испытания главного бухгалтера — восемь месяцев.", {"probation": "conflicts"}),
        ("Работнику установлена 45-часовая рабочая неделя.", {"week": "conflicts"}),
        ("Рабочая неделя — 40 часов, по 8 часов в день.", {"week": "complies"}),
        ("За опоздание работник уплачивает штраф 500 рублей.", {"fines": "conflicts"}),
        ("Штрафы за опоздание к работнику не применяются.", {}),
        (
            "Об увольнении по собственному желанию работник предупреждает за месяц.",
            {"resignation": "conflicts"},
        ),
        ("Работник носит пропуск на видном месте.", {}),
    ],
)
def test_figures_are_compared_in_the_right_direction_and_a_ban_is_no_fault(
    faults, clause, expected
):
    assert faults(clause) == expected


def test_only_a_whole_document_can_lack_a_term(faults):
    text = "Место работы: г. Тверь."

    assert faults(text) == {}
    assert faults(text, is_whole=True)["pay"] == "missing" and "workplace" not in faults(
        text, is_whole=True
    )


def test_an_item_whose_provision_was_amended_decides_nothing(faults, checklists):
    stale = checklists.get("employment-contract").model_copy(
        update={"written_on": {"ч. 1 ст. 115 ТК РФ": "another text"}}
    )

    assert faults("Ежегодный отпуск — 21 день.", stale) == {"leave": "undecided"}
