"""How lawyers cite rulings, rules and letters, and acts that are loaded in part."""

from datetime import date

import pytest

from kg.citations.act_names import find_acts, parse_act
from kg.citations.errors import ActNotLoadedError, NoSuchProvisionError
from kg.citations.finding import find_citations
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up, resolve
from kg.errors import AmbiguousError
from kg.law.act import Act, ActKind
from kg.law.shelf import superseded_keys
from kg.law.tree import Article, Divisions, Statute, UnitKind

DAY = date(2024, 1, 1)


def statute(name, *tops, kind=UnitKind.POINT, amended=DAY, excerpt=False):
    """Each top is its number, or its annex's number and title and then its number."""
    articles = []
    for top in tops:
        annex, title, number = ("", "", top) if isinstance(top, str) else top
        divisions = Divisions(annex=annex, annex_title=title)
        articles.append(Article(kind, number, f"Текст {amended}.", divisions=divisions))
    act = parse_act(name) if isinstance(name, str) else name
    return Statute(act, amended, articles, excerpt=excerpt)


def law(name, *numbers, **options):
    return statute(name, *numbers, kind=UnitKind.ARTICLE, **options)


SHELF = ParsedShelf(
    [
        statute("Постановление Пленума ВС РФ от 17.03.2004 № 2", "39"),
        statute("Постановление Пленума ВС РФ и Пленума ВАС РФ от 01.07.1996 № 6/8", "3"),
        statute(
            "Постановление Правительства РФ от 23.10.1993 № 1090",
            *("1", ("1", "ПРАВИЛА ДОРОЖНОГО ДВИЖЕНИЯ", "13.9"), ("1.1", "ЗНАКИ", "3.27")),
            ("2", "ОСНОВНЫЕ ПОЛОЖЕНИЯ ПО ДОПУСКУ", "1"),
        ),
        statute(
            "Постановление Правительства РФ от 01.11.2012 № 1119", "1", ("1", "Требования", "1")
        ),
        statute("Приказ Минфина России от 03.03.2020 № 7", "1"),
        statute("Приказ Минтруда России от 03.03.2020 № 7", "1"),
        statute("Постановление Правительства Тверской области от 01.11.2012 № 1119", "1"),
        statute(Act(ActKind.OTHER, date(2003, 9, 27), "170", "О правилах", "Акт № 170"), "1"),
        statute("Обзор судебной практики ВС РФ № 4 (2020) (утв. 03.03.2020)", "5"),
        law("ЗоЗПП", "18"),
        law("152-ФЗ", "5", "16"),
        law("149-ФЗ", "5"),
        law("Закон Тверской области от 03.03.2020 № 45 «О персональных данных»", "5"),
    ]
)


@pytest.mark.parametrize(
    ("citation", "id_"),
    [
        ("п. 39 Постановления Пленума ВС РФ № 2", "plenum-2004-03-17-2/p39"),
        ("пункт 39 постановления Пленума № 2 от 17.03.2004", "plenum-2004-03-17-2/p39"),
        ("п. 39 ППВС № 2", "plenum-2004-03-17-2/p39"),
        ("п. 3 Постановления Пленума № 6/8", "plenum-1996-07-01-6-8-вс-и-вас/p3"),
        (
            "п. 3 Постановления Пленума ВС РФ № 6, Пленума ВАС РФ № 8 от 01.07.1996",
            "plenum-1996-07-01-6-8-вс-и-вас/p3",
        ),
        ("п. 13.9 ПДД", "post-1993-10-23-1090/annex1-p13.9"),
        ("пункта 13.9 Правил дорожного движения РФ", "post-1993-10-23-1090/annex1-p13.9"),
        ("п. 3.27 приложения 1 к ПДД РФ", "post-1993-10-23-1090/annex1.1-p3.27"),
        (
            "п. 1 Основных положений по допуску транспортных средств к эксплуатации",
            "post-1993-10-23-1090/annex2-p1",
        ),
        ("п. 1 Постановления № 1090", "post-1993-10-23-1090/p1"),
        ("п. 1 Требований № 1119", "post-2012-11-01-1119/annex1-p1"),
        (
            "п. 1 Требований, утв. постановлением Правительства РФ № 1119",
            "post-2012-11-01-1119/annex1-p1",
        ),
        ("п. 1 ПП РФ № 1119", "post-2012-11-01-1119/p1"),
        (
            "п. 1 постановления Правительства Тверской области № 1119",
            "postanovlenie-2012-11-01-1119-правительства-тверской-области/p1",
        ),
        ("п. 1 приказа Минфина от 03.03.2020 № 7", "prikaz-2020-03-03-7-минфина/p1"),
        ("п. 1 приказа Министерства финансов РФ № 7", "prikaz-2020-03-03-7-минфина/p1"),
        ("п. 1 Постановления Госстроя РФ № 170", "akt-2003-09-27-170/p1"),
        ("п. 1 Акта от 27.09.2003 № 170", "akt-2003-09-27-170/p1"),
        ("п. 5 Обзора практики ВС № 4 за 2020 год", "obzor-4-2020/p5"),
        ("п. 5 Обзора ВС РФ от 03.03.2020", "obzor-4-2020/p5"),
        ("ст. 18 ЗоЗПП", "zakon-1992-02-07-2300-1/st18"),
        ("ст. 5 закона о персональных данных", "fz-2006-07-27-152/st5"),
        (
            "ст. 5 закона Тверской области о персональных данных",
            "zakon-2020-03-03-45-тверской-области/st5",
        ),
    ],
)
def test_short_names(citation, id_):
    [found] = look_up(citation, SHELF)
    assert found.id == id_
    assert look_up(found.citation, SHELF) == [found]


@pytest.mark.parametrize(
    ("citation", "error"),
    [
        ("п. 1 ПДД", NoSuchProvisionError),
        ("п. 1 Правил № 170", NoSuchProvisionError),
        ("п. 1 приказа от 03.03.2020 № 7", AmbiguousError),
        ("п. 1 приказа Минюста России от 03.03.2020 № 7", ActNotLoadedError),
        ("п. 1 приказа Минфина Тверской области № 7", ActNotLoadedError),
        ("п. 39 Постановления Пленума ВАС РФ № 2", ActNotLoadedError),
        ("ст. 5 Федерального закона № 45", ActNotLoadedError),
        ("ст. 5 закона Пермского края № 45", ActNotLoadedError),
    ],
)
def test_another_act_does_not_answer(citation, error):
    with pytest.raises(error):
        look_up(citation, SHELF)


@pytest.mark.parametrize("day", ["", "от 27.07.2006 "])
def test_a_number_and_a_title_that_disagree_offer_both(day):
    with pytest.raises(AmbiguousError, match=r"разным актам.*149-ФЗ.*152-ФЗ"):
        look_up(f"ст. 5 Федерального закона {day}№ 149-ФЗ «О персональных данных»", SHELF)


@pytest.mark.parametrize(
    "text",
    [
        "Так (ст. 16 152-ФЗ). И этак (ст. 5 того же закона).",
        "Так (п. 39 Постановления Пленума № 2). И этак (п. 39 того же постановления).",
        "Так (п. 13.9 ПДД). И этак (п. 13.9 тех же Правил).",
    ],
)
def test_the_same_act_again(text):
    first, second = (resolve(citation, SHELF)[0] for citation in find_citations(text))
    assert first.edition == second.edition


def test_a_court_s_ruling_is_named_whole():
    name = "Верховного Суда РФ от 14.03.2021 № 99-КГ21-777"
    text = f"См. решение собрания от 01.02.2020 № 5 и выводы определения {name}."
    assert [mention.name for mention in find_acts(text)] == [f"Определение {name}"]


def test_excerpts_never_hide_the_rest():
    later = date(2025, 1, 1)
    whole = law("152-ФЗ", "6", "7", "8")
    parts = [law("152-ФЗ", number, amended=later, excerpt=True) for number in ("7", "30")]
    shelf = ParsedShelf([whole, *parts])
    dates = [look_up(f"ст. {n} 152-ФЗ", shelf)[0].edition.amended for n in (6, 7, 30)]
    assert dates == [DAY, later, later]
    assert len(look_up("ст. 6 - 8 152-ФЗ", shelf)) == 3
    assert "fz-2006-07-27-152@2024-01-01/st7" in superseded_keys(shelf)
    assert "fz-2006-07-27-152@2024-01-01/st6" not in superseded_keys(shelf)
    with pytest.raises(ActNotLoadedError, match=r"только частично \(ст\. 7; ст\. 30\)"):
        look_up("ст. 6 152-ФЗ", ParsedShelf(parts))
