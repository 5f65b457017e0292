import pytest

from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up
from steering.calculations.fines import fines_of, offender_in, parts_for, scales_in
from tests.conftest import OFFENCES


@pytest.fixture(scope="module")
def fines(read_law):
    shelf = ParsedShelf(read_law(OFFENCES))

    def find(article, question):
        parts = parts_for(
            look_up(f"ст. {article} КоАП РФ", shelf)[0], scales_in(question), question
        )
        return fines_of(parts, offender_in(question), None)

    return find


@pytest.mark.parametrize(
    ("article", "question", "parts"),
    [
        ("13.11", "утечка данных 12 000 субъектов", ["13"]),
        ("13.11", "утекли данные 2 тысяч клиентов", ["12"]),
        ("13.11", "утечка данных 10 000 человек", ["12", "13"]),
        ("13.11", "утечка данных 500 человек", []),
        ("12.9", "превышение на 45 км/ч", ["3"]),
    ],
)
def test_the_scale_chooses_the_part(fines, article, question, parts):
    assert [fine.citation.split()[1] for fine in fines(article, question)] == parts


def test_the_offender_chooses_the_amount_and_the_note(fines):
    (company,) = fines("13.11", "штраф юридическому лицу за 12 000 субъектов")
    (trader,) = fines("13.11", "штраф ИП за 12 000 субъектов")

    (penalty,) = company.penalties
    assert penalty.endswith("от пяти миллионов до десяти миллионов рублей")
    assert len(trader.penalties) == 3 and "как юридические лица" in trader.warnings[0]
