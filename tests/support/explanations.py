"""A fictional court's ruling and a ministry's letter on the acts of `statutes`."""

from datetime import date

from kg.citations.act_names import make_act
from kg.law.act import ActKind
from kg.law.tree import Article, Statute, UnitKind

LEASE = "Федеральному закону от 15 января 2020 года N 901-ФЗ"
PLEDGE = "Федеральному закону от 15 января 2020 года N 902-ФЗ"
GIVEN = date(2024, 2, 1)


def ruling(*points):
    act = make_act(ActKind.PLENUM_RULING, GIVEN, "99", "О вымышленных спорах")
    return Statute(act, GIVEN, _numbered(UnitKind.POINT, points))


def letter(*paragraphs):
    act = make_act(
        ActKind.LETTER, GIVEN, "7-ЛД", "О лодках", issuer="Минтранса России", head="Письмо"
    )
    return Statute(act, GIVEN, _numbered(UnitKind.PARAGRAPH, paragraphs))


def _numbered(kind, texts):
    counted = kind is UnitKind.PARAGRAPH
    return [Article(kind, str(n), text, positional=counted) for n, text in enumerate(texts, 1)]
