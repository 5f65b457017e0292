import json

import pytest

from kg.citations.errors import ActNotLoadedError, EditionNotLoadedError, NoSuchProvisionError
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up
from kg.errors import AmbiguousError, BadInputError
from tests.citations.conftest import article, statute

DECREE = "Постановлению Правительства РФ от 01.11.2012 № 1119"

SPELLINGS = {
    "п. 1 ч. 3.1 ст. 21 152-ФЗ": [
        "пункт 1 части 3.1 статьи 21 Федерального закона от 27 июля 2006 г. N 152-ФЗ",
        "ФЗ-152 ст.21 ч.3.1 п.1",
        "п.1ч.3.1ст.21 152 фз",
        "п. 1, ч. 3.1, ст. 21, 152-ФЗ",
        "п. 1) ч. 3¹ ст. 21 Закона № 152–ФЗ",
        "П. 1 Ч. 3_1 СТ. 21 ЗАКОНА О ПЕРСОНАЛЬНЫХ ДАННЫХ",
        "п.\xa01 ч.\xa03.1. cт.\xa021 ФЗ «О персональных данных»",
        "п. 1 ч. 3.1 ст. 21 ФЗ РФ о персональных данных",
        "закон о персональных данных, статья 21 часть 3.1 пункт 1",
        "fz-2006-07-27-152/st21/3.1/1",
    ],
    "ч. 2 ст. 81 ТК РФ": [
        "часть вторая статьи 81 Трудового кодекса Российской Федерации",
        "вторая часть статьи 81 трудового кодекса",
        "ч2 ст81 тк",
        "ст. 81 ТК РФ ч. 2",
        "ч. 2 ст. 81 197-ФЗ",
        "ч. 2 ст. 81 «Расторжение договора» ТК РФ (ред. от 01.01.2024)",
    ],
    "подп. «б» п. 2 ч. 1 ст. 81 ТК РФ": [
        'пп. "б" п. 2 ч. 1 ст. 81 ТК РФ',
        "подпункт б пункта 2 статьи 81 ТК РФ",
        "подп. б) п. 2 ст. 81 ТК РФ",
    ],
    "п. 1 ст. 130 ГК РФ": [
        "ч. 1 ст. 130 ГК РФ",
        "абз. 1 п. 1 ст. 130 ГК",
        "пункт 1 статьи 130 части первой Гражданского кодекса",
    ],
    "абз. 2 п. 1 ст. 130 ГК РФ": ["абзацем вторым пункта 1 статьи 130 ГК РФ (часть первая)"],
    "ст. 454 ГК РФ": ["454 статья ГК", "ГК РФ Статья 454. Договор купли-продажи"],
    "ст. 12.1 152-ФЗ": ["ст. 12¹ 152-ФЗ", "ст. 12(1) 152-ФЗ"],
    "ст. 121 152-ФЗ": ["ст. 121 ФЗ 152"],
    "примечание 2 к ст. 158 УК РФ": ["прим. 2 к ст. 158 УК", "п. 2 примечаний к статье 158 УК РФ"],
    "ст. 5 63-ФЗ от 06.04.2011": ["ст. 5 закона об ЭП", "ст. 5 63-ФЗ «Об электронной подписи»"],
    "ст. 5 УК РФ": ["ст. 5 Федерального закона от 13.06.1996 № 63-ФЗ"],
    "ст. 5 АПК РФ": ["ст. 5 Арбитражного процессуального кодекса", "ст. 5 АПК РФ 2024 года"],
    "ст. 5 АПК РФ 1995 г.": ["ст. 5 АПК РФ от 05.05.1995 № 70-ФЗ"],
    "ст. 5 Конституции РФ": ["Конституция, статья 5"],
    "п. 1 разд. 2 Конституции РФ": ["пункт 1 раздела второго Конституции России"],
    "ст. 5 901-ФЗ": ["ст. 5 закона о прокате лодок и катеров", "ст. 5 закона о лодках"],
    "ст. 5 902-ФЗ": ["ст. 5 закона о связи с островами"],
    "ст. 5 Кодекса профессиональной этики лодочника": ["кодекс этики лодочника, ст. 5"],
    "п. 1 Постановления Правительства РФ от 01.11.2012 № 1119": ["п. 1 ПП РФ 1119"],
    f"п. 1 приложения 1 к {DECREE}": [
        "п. 1 Требований к защите, утв. постановлением Правительства РФ № 1119"
    ],
    f"подп. «а» п. 13 приложения 1 к {DECREE}": ["пп. а п. 13 постановления № 1119"],
    "п. 38 Постановления Пленума ВС РФ от 23.06.2015 № 25": ["п. 38 Пленума ВС № 25"],
}


@pytest.mark.parametrize(
    ("typed", "printed"),
    [(typed, printed) for printed, others in SPELLINGS.items() for typed in (printed, *others)],
)
def test_a_spelling_opens_its_provision(shelf, typed, printed):
    assert [found.citation for found in look_up(typed, shelf)] == [printed]


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("статьи 3 - 5 и 9 ТК РФ", "st3 st4 st4.1 st5 st9"),
        ("ст.ст. 4–5 ТК РФ", "st4 st4.1 st5"),
        ("статьи с 4 по 5 ТК РФ", "st4 st4.1 st5"),
        ("ст. 453-455 ГК РФ", "st453 st454 st455"),
        ("ст. 21 ч. 1 и ч. 2 152-ФЗ", "st21/1 st21/2"),
        ("ч. 1 ст. 21, 9 152-ФЗ", "st21/1 st9"),
        ("пп. 1, 2 ст. 130 ГК РФ", "st130/1 st130/2"),
        ("пункт 1 части 3.1 и часть 2 статьи 21, статья 9 152-ФЗ", "st21/3.1/1 st21/2 st9"),
        ("ст. 3 ТК РФ; ст. 454 ГК РФ", "st3 st454"),
        ("ТК РФ ст. 81, ГК РФ ст. 130", "st81 st130"),
        ("глава 13 ТК РФ", "st81"),
    ],
)
def test_lists_and_ranges(shelf, typed, ids):
    assert [found.id.partition("/")[2] for found in look_up(typed, shelf)] == ids.split()


@pytest.mark.parametrize(
    ("typed", "error", "words"),
    [
        ('подп. "б" п. 2 ст. 14.1-1 152-ФЗ', NoSuchProvisionError, "статья 14.1-1"),
        ("ст. 999 ТК РФ", NoSuchProvisionError, "статья 999"),
        ("ч. 1, 7 ст. 21 152-ФЗ", NoSuchProvisionError, "часть 7"),
        ("ст. 1152 ГК РФ", ActNotLoadedError, "ГК РФ (часть третья)"),
        ("глава 70 ГК РФ", ActNotLoadedError, "ГК РФ (часть четвертая)"),
        ("ст. 5 закона о рекламе", ActNotLoadedError, "38-ФЗ"),
        ("ст. 5 закона о связи", ActNotLoadedError, "126-ФЗ"),
        ("ст. 5 ГК РСФСР", ActNotLoadedError, "ГК РСФСР"),
        ("ст. 5 АПК РФ 1992 г.", ActNotLoadedError, "1992"),
        ("ст. 5 Трудового кодекса Республики Казахстан", ActNotLoadedError, "Казахстан"),
        ("ст. 5 152-ФЗ от 01.07.2011", ActNotLoadedError, "01.07.2011"),
        ("ст. 5 152-ФЗ «О рекламе»", ActNotLoadedError, "рекламе"),
        ("ст. 5 63-ФЗ", AmbiguousError, "63-ФЗ от 06.04.2011 «Об электронной подписи»; УК РФ"),
        ("п. 2 ст. 21 152-ФЗ", AmbiguousError, "ч. 2 ст. 21 152-ФЗ; п. 2 ч. 3.1 ст. 21 152-ФЗ"),
        ("ст. 81", AmbiguousError, "ст. 81 ТК РФ"),
        ("ч. 2 настоящей статьи", BadInputError, "не назван акт"),
        ("подп. ?7 п. 2 ст. 81 ТК РФ", BadInputError, "не удалось прочитать"),
        ("ст. 81 ТК РФ в ред. от 01.01.2020", EditionNotLoadedError, "не загружена"),
        ("???", BadInputError, "нет ссылки"),
        ("", BadInputError, "нет ссылки"),
        ("ст. 1" * 1000, BadInputError, "длиннее"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_cannot_be_told_is_refused_with_its_cause(shelf, typed, error, words):
    with pytest.raises(BadInputError) as raised:
        look_up(typed, shelf)
    assert type(raised.value) is error
    assert words in str(raised.value)


def test_a_bare_number_does_not_open_a_code_in_place_of_a_well_known_law():
    with pytest.raises(AmbiguousError, match="не загружен"):
        look_up("ст. 5 63-ФЗ", ParsedShelf([statute("УК РФ", article("5"))]))


def test_the_only_loaded_act_need_not_be_named():
    [found] = look_up("статья 5", ParsedShelf([statute("ТК РФ", article("5"))]))
    assert found.citation == "ст. 5 ТК РФ"


def test_every_citation_of_the_claims_opens_its_provision(shared, corpus_shelf):
    lines = (shared / "eval" / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert rows
    for row in rows:
        [found] = look_up(row["citation"], corpus_shelf)
        assert found.text.startswith(row["starts"])
        assert found.citation == row["citation"]
