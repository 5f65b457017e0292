from datetime import date

import pytest

from kg.citations.act_names import parse_act
from kg.citations.parsed_shelf import ParsedShelf
from kg.law.tree import Article, Divisions, Statute, Unit, UnitKind


def statute(name, *articles, amended=date(2024, 1, 1)):
    return Statute(parse_act(name), amended, list(articles))


def article(number, *children, **divisions):
    return Article(UnitKind.ARTICLE, number, children=[*children], divisions=Divisions(**divisions))


def point(number, *children, **divisions):
    return Article(
        UnitKind.POINT, number, "Текст.", children=[*children], divisions=Divisions(**divisions)
    )


def unit(kind, number, *children, counted=False):
    return Unit(UnitKind(kind), number, "Текст.", positional=counted, children=[*children])


@pytest.fixture(scope="session")
def shelf():
    """Real names over made-up trees, each shaped like its kind of act."""
    items = [unit("пункт", "1"), unit("пункт", "2", unit("подпункт", "а"), unit("подпункт", "б"))]
    parts = [unit("часть", "1"), unit("часть", "2"), unit("часть", "3.1", *items)]
    counted = [unit("часть", "1", *items, counted=True), unit("часть", "2", counted=True)]
    points = [unit("пункт", "1", unit("абзац", "2", counted=True)), unit("пункт", "2")]
    plain = [article(number) for number in ("3", "4", "4.1", "5", "9", "12", "12.1", "121")]
    annex = {"annex": "1", "annex_title": "Требования к защите"}
    return ParsedShelf(
        [
            statute("152-ФЗ", *plain, article("14.1", *items), article("21", *parts)),
            statute("ТК РФ", *plain, article("81", *counted, chapter="Глава 13. Прекращение")),
            statute("ГК РФ (часть первая)", *plain, article("130", *points), article("453")),
            statute("ГК РФ (часть вторая)", article("454"), article("455")),
            statute("УК РФ", *plain, article("158", *parts, unit("примечание", "2"))),
            statute("закон об электронной подписи", *plain),
            statute("АПК РФ", *plain),
            statute("АПК РФ 1995 г.", *plain, amended=date(1995, 5, 5)),
            statute("Конституция", *plain, point("1", section="РАЗДЕЛ ВТОРОЙ")),
            statute("901-ФЗ от 15.01.2020 «О прокате лодок и катеров»", *plain),
            statute("902-ФЗ от 16.01.2020 «О связи с островами»", *plain),
            statute("Кодекс профессиональной этики лодочника", *plain),
            statute(
                "Постановление Правительства РФ от 01.11.2012 № 1119",
                point("1"),
                point("1", **annex),
                point("13", unit("подпункт", "а"), **annex),
            ),
            statute("Постановление Пленума Верховного Суда РФ от 23.06.2015 № 25", point("38")),
        ]
    )
