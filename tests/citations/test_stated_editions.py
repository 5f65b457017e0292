from datetime import date

import pytest

from kg.citations.errors import EditionNotLoadedError
from kg.citations.finding import find_citations
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up
from kg.errors import AmbiguousError
from kg.law.force import LapseKind
from tests.support.statutes import lease, pledge

TERM = "ч. 1 ст. 1 901-ФЗ"


class Archived(ParsedShelf):
    """The first two editions stand on the shelf."""

    as_of = None

    @property
    def archive(self):
        return super().editions

    @property
    def editions(self):
        return self.archive[:2]


@pytest.fixture(scope="module")
def editions():
    twin = {"amended": date(2023, 5, 5)}
    return Archived(
        [
            lease("четырнадцати", amended=date(2024, 11, 23)),
            pledge(),
            lease("пяти", amended=date(2020, 1, 15)),
            lease("десяти", amended=date(2022, 3, 8)),
            lease("семи", **twin, effective=date(2023, 6, 1)),
            lease("восьми", **twin, effective=date(2023, 9, 1)),
        ]
    )


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        (f"{TERM} (в ред. от 08.03.2022)", "десяти"),
        (f"{TERM} (в ред. от 08.03.2022)\nВнимание: с 01.01.2030 норма меняется.", "десяти"),
        (f"{TERM} в ред. от 8 марта 2022 г.", "десяти"),
        (f"{TERM}, в редакции от «08» марта 2022 года", "десяти"),
        (f"{TERM} ред. 08.03.2022", "десяти"),
        (f"{TERM} РЕД.ОТ 8.3.22", "десяти"),
        (f"{TERM} (редакция от 2022-03-08)", "десяти"),
        (f"{TERM} (ред. от 08.03.2022, с изм. от 01.04.2022)", "десяти"),
        (f"{TERM} в редакции 2022 года", "десяти"),
        (f"{TERM} в редакции, действовавшей на 01.01.2023", "десяти"),
        (f"{TERM} в редакции, действовавшей до 01.06.2023", "десяти"),
        ("ч. 1 ст. 1 (в ред. от 08.03.2022) 901-ФЗ", "десяти"),
        ("901-ФЗ (ред. от 08.03.2022), ст. 1 ч. 1", "десяти"),
        ("ч. 1 ст. 1 закона от 15.01.2020 (ред. от 08.03.2022) № 901-ФЗ", "десяти"),
        ("ч. 1 ст. 1 закона о вымышленной аренде в ред. от 8 марта 2022 г.", "десяти"),
        ("ч. 1 ст. 1 закона о вымышленной аренде в первоначальной редакции", "пяти"),
        (f"{TERM} в первоначальной редакции", "пяти"),
        (f"{TERM} (в первоначальной ред.)", "пяти"),
        (f"в первоначальной редакции {TERM}", "пяти"),
        (f"{TERM} (ред. от 05.05.2023, действует с 01.06.2023)", "семи"),
        (f"{TERM} (в ред. от 23.11.2024)", "четырнадцати"),
        (f"{TERM} в действующей редакции", "четырнадцати"),
        (f"{TERM} (в ред. Федерального закона от 08.03.2022 № 46-ФЗ)", "четырнадцати"),
        (f"{TERM} (в ред. от 8 марта 2022 г. N 46-ФЗ)", "четырнадцати"),
    ],
)
def test_a_citation_opens_the_edition_that_it_names(editions, typed, days):
    [found] = look_up(typed, editions)
    assert f"в течение {days} дней" in found.text


@pytest.mark.parametrize(
    ("words", "error", "cause"),
    [
        ("(в ред. от 09.03.2022)", EditionNotLoadedError, "не загружена.*08.03.2022"),
        ("в редакции, действовавшей на 01.01.2019", EditionNotLoadedError, "не загружена"),
        ("ред. 31.02.2022", EditionNotLoadedError, "непонятно"),
        ("в прежней редакции", EditionNotLoadedError, "непонятно"),
        ("в ред. от 05.05.2023", AmbiguousError, "действует с 01.09.2023"),
    ],
)
def test_no_other_edition_answers_for_it(editions, words, error, cause):
    with pytest.raises(error, match=cause):
        look_up(f"{TERM} {words}", editions)


def test_each_citation_has_its_own_edition(editions):
    found = look_up(f"{TERM} в первоначальной редакции; {TERM}; ст. 1 902-ФЗ", editions)
    assert [p.edition.amended.year for p in found] == [2020, 2024, 2024]


def test_only_words_that_have_since_changed_are_outdated(editions):
    [article] = look_up("ст. 1 901-ФЗ в первоначальной редакции", editions)
    changed, same = article.children
    assert (changed.lapse().kind, same.lapse()) == (LapseKind.CHANGED, None)
    assert "ред. от 23.11.2024" in article.warnings()[0]
    assert editions.articles(article.edition)[0].warnings() == []


def test_an_edition_of_something_else_is_left_alone():
    [citation] = find_citations(f"По {TERM} устав в редакции от 08.03.2022 не нужен.")
    assert (citation.text, citation.edition) == (TERM, None)
