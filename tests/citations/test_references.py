from dataclasses import replace

import pytest

from evaluation.links import measure
from kg.citations.errors import ActNotLoadedError
from kg.citations.finding import find_citations
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.references import linked, references_in
from kg.citations.resolving import look_up
from tests.citations.conftest import article, statute

CODE, LAW = "ст. 12 ТК РФ", "п. 1 ч. 3.1 ст. 21 152-ФЗ"


def saying(shelf, where, text):
    return replace(look_up(where, shelf)[0], text=text)


@pytest.mark.parametrize(
    ("where", "text", "targets"),
    [
        (CODE, "статьями 3 - 5 и 9 настоящего Кодекса", "ст. 3, 4, 4.1, 5, 9 ТК РФ"),
        (LAW, "в части 2 настоящей статьи", "ч. 2 ст. 21 152-ФЗ"),
        (LAW, 'подпунктом "б" пункта 2 настоящей части', "подп. б п. 2 ч. 3.1 ст. 21 152-ФЗ"),
        (LAW, "указанных в пункте 2, не допускается", "п. 2 ч. 3.1 ст. 21 152-ФЗ"),
        (LAW, "настоящего пункта и части 1 настоящей статьи", "ч. 1 ст. 21 152-ФЗ"),
        (LAW, "частью 1 настоящей статьи и статьей 3 ТК РФ", "ч. 1 ст. 21 152-ФЗ; ст. 3 ТК РФ"),
        (LAW, "статьей 3 Трудового кодекса и статьей 4 указанного Кодекса", "ст. 3, 4 ТК РФ"),
        (LAW, "статьей 81 ТК РФ, кроме части второй указанной статьи", "ст. 81, ч. 2 ст. 81 ТК"),
        (CODE, "статьями 3 (в части сроков), 4 и 5 Уголовного кодекса", "ст. 3, 4, 5 УК РФ"),
        (CODE, "статьями 3, 158 частью второй, 9 Уголовного кодекса", "ст. 3, ч. 2 ст. 158, 9 УК"),
        (CODE, 'статьей 5 Федерального закона "О прокате лодок и катеров"', "ст. 5 901-ФЗ"),
        ("ст. 3 ГК РФ", "по договору (статья 454), в срок (статья 9)", "ст. 454, 9 ГК РФ"),
        ("ст. 3 АПК РФ 1995 г.", "статьей 5 АПК РФ", "ст. 5 АПК РФ 1995 г."),
        ("п. 13 ПП 1119", "пунктом 1 настоящих Требований", "п. 1 приложения 1 к ПП 1119"),
        ("п. 13 ПП 1119", "пунктом 1 настоящего постановления", "п. 1 ПП 1119"),
    ],
)
def test_what_the_law_refers_to(shelf, where, text, targets):
    assert linked(saying(shelf, where, text), shelf) == look_up(targets, shelf)


@pytest.mark.parametrize(
    "text",
    [
        "статьей 5 Венской конвенции",
        "пунктом 1 статьи 5 договора",
        "статьей 5 указанного Федерального закона",
        "статьей 5 Федерального закона N 63-ФЗ",
        "статьей 5 и примыкающей к ней статьей 999 Уголовного кодекса",
        "частью второй указанной статьи",
        "частью первой настоящего Кодекса",
        "главой 13 настоящего Кодекса",
        "(Собрание законодательства Российской Федерации, 2006, N 31, ст. 5; N 32, ст. 9)",
    ],
)
def test_words_that_link_to_no_provision(shelf, text):
    assert linked(saying(shelf, "ч. 1 ст. 81 ТК РФ", text), shelf) == []


def test_an_amending_law_does_not_cite_itself():
    name = "903-ФЗ от 15.01.2020 «О внесении изменений в Закон о лодках»"
    shelf = ParsedShelf([statute(name, article("1"), article("2"))])
    assert linked(saying(shelf, "ст. 1", "в статье 2 слово исключить"), shelf) == []


@pytest.mark.parametrize(
    "text", ["одна третья часть заработка", "в т.ч. 5 дней", "и т.п. 3 раза", "где П1 - прибыль"]
)
def test_ordinary_words_are_no_citation(text):
    assert find_citations(text) == []


def test_a_list_stops_before_a_quantity():
    [citation] = find_citations("по статье 80, 14 дней")
    assert citation.text == "статье 80"


def test_each_member_of_a_list_has_its_own_words(shelf):
    text = "по статьям 3 и 9 настоящего Кодекса либо статье 5 Лесного кодекса."
    references = references_in(saying(shelf, CODE, text), shelf)
    assert [text[r.start : r.end] for r in references] == [
        "статьям 3",
        "9",
        "статье 5 Лесного кодекса",
    ]
    assert isinstance(references[-1].failure, ActNotLoadedError)


@pytest.mark.parametrize(
    "name", ["benchmark/tk.2025-09-29.consultant.docx", "benchmark/gk1.2024-08-08.consultant.docx"]
)
def test_against_the_publishers_links(shared, read_law, name):
    result = measure(shared / "laws" / name, ParsedShelf(read_law(name)))
    assert len(result.outcomes) > 500
    assert result.recall >= 0.95
    assert result.precision >= 0.95
