from datetime import date

import pytest

from kg.citations.act_names import (
    find_acts,
    make_act,
    missing_parts,
    parse_act,
    read_name,
    select_editions,
)
from kg.citations.printing import described
from kg.errors import AmbiguousError, NotFoundError
from kg.law.act import ActKind
from kg.law.known_acts import catalog

FZ, LAW = ActKind.FEDERAL_LAW, ActKind.LAW


@pytest.mark.parametrize(
    ("kind", "adopted", "number", "title", "name", "part"),
    [
        (FZ, date(2011, 4, 6), "N 63-фз", "ОБ ЭЛЕКТРОННОЙ ПОДПИСИ", "63-ФЗ", None),
        (FZ, date(1996, 6, 13), "63-ФЗ", "УГОЛОВНЫЙ КОДЕКС РОССИЙСКОЙ ФЕДЕРАЦИИ", "УК РФ", None),
        (FZ, None, "", "Гражданский кодекс Российской Федерации ЧАСТЬ ТРЕТЬЯ", "ГК РФ", 3),
        (FZ, date(1998, 7, 31), "146-ФЗ", "Налоговый кодекс Российской Федерации", "НК РФ", 1),
        (FZ, date(1997, 1, 29), "22-ФЗ", "Лесной кодекс РФ", "ЛК РФ 1997 г.", None),
        (LAW, date(1992, 3, 5), "2447-I", "АПК РФ", "АПК РФ 1992 г.", None),
        (LAW, None, "", "ГРАЖДАНСКИЙ КОДЕКС РСФСР", "ГК РСФСР", None),
        (LAW, date(1926, 11, 22), "", "Уголовный кодекс РСФСР", "УК РСФСР 1926 г.", None),
        (FZ, date(2025, 7, 7), "200-ФЗ", "О внесении изменений в Лесной кодекс", "200-ФЗ", None),
        (ActKind.PRESIDENTIAL_DECREE, None, "188", "О перечне", "Указ Президента РФ № 188", None),
    ],
)
def test_short_names(kind, adopted, number, title, name, part):
    act = make_act(kind, adopted, number, title)
    assert (act.name, act.code_part) == (name, part)


def test_an_article_tells_the_part_of_a_code():
    assert parse_act("НК РФ", first_article="374").id == "fz-2000-08-05-117"


def test_listed_acts_have_ids_of_their_own_and_are_found_by_what_is_printed():
    acts = [known.act for known in catalog().acts]
    assert len({act.id for act in acts}) == len(acts)
    for act in acts:
        assert [known.act for known in read_name(described(act)).known] == [act]


def test_selecting_editions(shelf):
    def numbers(name):
        return [edition.act.number for edition in select_editions(name, shelf.editions)]

    assert numbers("гк рф") == ["51-ФЗ", "14-ФЗ"]
    assert numbers("ГК РФ часть 2") == numbers("fz-1996-01-26-14") == ["14-ФЗ"]
    assert numbers("152") == numbers("О персональных данных") == ["152-ФЗ"]
    assert numbers("АПК") == ["95-ФЗ"]
    with pytest.raises(AmbiguousError):
        numbers("63-ФЗ")
    with pytest.raises(NotFoundError):
        numbers("КоАП")


def test_missing_parts(shelf):
    assert missing_parts(shelf.editions) == {"ГК РФ": [3, 4]}


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Какая статья Налогового кодекса РФ определяет объект?", ["НК РФ"]),
        ("Спор по ст.225.1 АПК и по ТК", ["АПК РФ", "ТК РФ"]),
        ("Что требует статья 21 ФЗ «О связи»?", ["126-ФЗ от 07.07.2003 «О связи»"]),
        ("Что закон о прокате лодок требует от арендатора?", ["Закон о прокате лодок"]),
        ("Нарушен ли приказ Минтруда № 988н?", ["Приказ Минтруда № 988н"]),
        ("УК не убирает снег в нашем ЖК, это касается всех", []),
        ("Что говорит закон о сроках испытания?", []),
        ("По закону 14 дней, а приказ № 5 от 01.02.2024 и акт № 3 мне не вручили", []),
    ],
)
def test_acts_that_a_question_names(shelf, question, names):
    assert [mention.name for mention in find_acts(question, shelf.editions)] == names
