"""Whether an act's «1.» is a часть or a пункт, told from how the act cites itself."""

import re
from collections import Counter
from datetime import date

from ingest.structure.numbers import NUMBER
from kg.law.act import Act, ActKind
from kg.law.tree import Article, Unit, UnitKind
from kg.russian.number_words import ORDINAL

_OF_THIS_ACT = rf"(?:настоящей статьи|статьи {NUMBER} настоящего)"
_CITED_PART = re.compile(rf"част\w{{1,3}} (?:{NUMBER}|{ORDINAL}) {_OF_THIS_ACT}")
_CITED_POINT = re.compile(rf"пункт\w{{0,3}} {NUMBER} {_OF_THIS_ACT}")
_NOTED_PART = re.compile(r"\((?:[чЧ]асть |Дополнение частью)|Часть \d")
_NOTED_POINT = re.compile(r"\((?:п\. |Пункт |Дополнение пунктом)|Пункт \d")
# The Duma's drafting guidelines of that year divide an article into parts.
_GUIDELINES = date(2003, 1, 1)
# Enough articles to tell an act's habit.
_NEARBY = 100


def name_levels(articles: list[Article], act: Act) -> bool:
    """Renames the levels if the act has пункты. False if nothing in its text told."""
    numbered = [
        unit
        for article in articles
        for unit in article.children
        if unit.kind is UnitKind.PART and not unit.positional
    ]
    text = " ".join(inner.text for unit in numbered for inner in unit.walk())
    notes = [note for unit in numbered for note in unit.notes]
    parts = len(_CITED_PART.findall(text)) + sum(bool(_NOTED_PART.match(n)) for n in notes)
    points = len(_CITED_POINT.findall(text)) + sum(bool(_NOTED_POINT.match(n)) for n in notes)
    if points > parts or (points == parts and _usually_has_points(act)):
        for unit in numbered:
            _demote(unit)
    return points != parts or not numbered


def name_like_the_rest(article: Unit, articles: list[Article]) -> None:
    """For an article that is added to a finished tree."""
    kinds = Counter(
        u.kind
        for a in articles[-_NEARBY:]
        if a is not article
        for u in a.children
        if not u.positional
    )
    if kinds[UnitKind.POINT] > kinds[UnitKind.PART]:
        for unit in article.children:
            if unit.kind is UnitKind.PART and not unit.positional:
                _demote(unit)


def _usually_has_points(act: Act) -> bool:
    if act.name in ("ГК РФ", "НК РФ"):
        return True
    if act.kind is ActKind.CONSTITUTION or act.name in (
        "УК РФ",
        "УПК РФ",
        "КоАП РФ",
        "ГПК РФ",
        "АПК РФ",
    ):
        return False
    return act.adopted is not None and act.adopted < _GUIDELINES


def _demote(part: Unit) -> None:
    for unit in part.walk():
        if unit.kind is UnitKind.POINT:
            unit.kind = UnitKind.SUBPOINT
    part.kind = UnitKind.POINT
