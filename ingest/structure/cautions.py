"""Notes that a lawyer must see, moved to the provision that they name."""

import re
from datetime import date

from ingest.structure.dates import DATE, dates_in
from kg.tree import Caution, CautionKind, Statute

_COURT = re.compile(
    r"(?:Постановлени|Определени)\w+ (?:КС РФ|Конституционного Суда)|Конституционным Судом .*призна"
    r"|(?:соответствующ|противоречащ)\w+ Конституции|конституционно-правово\w+ смысл",
    re.IGNORECASE,
)
_SUSPENSION = re.compile(
    r"приостановлен[аоы]?\b|[Дд]ействие (?:настоящ|данн|указанн|положени|ст|ч|п|абз|гл)\S* .*приостан"
    r"|не (?:применя[ею]тся|действу[ею]т) (?:до|по|с|в период) \d"
    rf"|^(?:До|По|С {DATE}(?: г\.| года)? (?:до|по)) \d.* не применя[ею]тся"
)
_ANNOUNCED = re.compile(
    r"будущую редакцию|вносятся изменени|излага[ею]тся в новой|дополня[ею]тся|утрачива[ею]т силу"
    r"|призна[ею]тся утративш|буд[еу]т (?:внесен|дополнен|изложен|изменен|признан)|утратит силу"
)
_NOT_YET = re.compile(rf"(?:вступа[ею]т в силу|применя[ею]тся) с ({DATE})")
_FROM = re.compile(rf"\b[Сс]о? ({DATE})")


def caution_in(note: str, amended: date) -> Caution | None:
    if _COURT.search(note):
        return Caution(CautionKind.COURT_RULING, note)
    if _ANNOUNCED.search(note):
        starts = _FROM.search(note)
        return Caution(
            CautionKind.CHANGE, note, next(iter(dates_in(starts[1])), None) if starts else None
        )
    if _SUSPENSION.search(note):
        return Caution(CautionKind.SUSPENSION, note)
    # The text is already the new one, so the date passing does not make it stale.
    if any(day > amended for day in dates_in(" ".join(_NOT_YET.findall(note)))):
        return Caution(CautionKind.CHANGE, note)
    return None


def place_cautions(statute: Statute) -> None:
    for article in statute.articles:
        for unit in article.walk():
            for note in list(unit.notes):
                if caution := caution_in(note, statute.amended):
                    unit.notes.remove(note)
                    unit.cautions.append(caution)
