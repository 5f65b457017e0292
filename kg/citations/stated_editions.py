"""The words that name an edition: «(в ред. от 23.11.2024)», «в первоначальной редакции».

«(в ред. Федерального закона от …)» and «в ред. от 25.07.2011 № 261-ФЗ» name an amending act,
and so no edition.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from kg.russian.dates import dates_in
from kg.russian.spelling import fold

_DAY = (
    r'(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./](?:\d{4}|\d\d)|"?\d\d?"?\s+[а-я]{3,8}\s+\d{4})(?!\d)'
    r"(?>\s*(?:года|г\b\.?))?+"
)
_EDITION = r"ред(?:\.|акци(?:и|я|ю|ей)\b|\b)"
_APPLIED = r"действ(?:ующ|овавш|ует)\w*|вступ\w+\s+в\s+силу"
_FIRST = r"(?:первоначальн|изначальн|исходн|перв)(?:ой|ая|ую)"
_STATED = re.compile(
    rf"(?P<opened>\(\s*)?(?<![\w.])(?:в\s+)?(?:(?P<first>{_FIRST})\s+{_EDITION}"
    rf"|(?:прежн|предыдущ|стар|ранее\s+действовавш)\w\w\s+{_EDITION}"
    rf"|{_EDITION}(?:\s*(?:от\s*)?(?P<amended>{_DAY})(?!\s*(?:№|nо?\.?\s*\d|\d+-фк?з))"
    rf"(?:,?\s*(?:{_APPLIED})\s+с\s+(?P<effective>{_DAY}))?"
    rf"|,?\s*(?:(?:{_APPLIED})\s+)?(?:по\s+состоянию\s+)?(?P<word>на|с|до)\s+(?P<on>{_DAY})"
    r"|\s+(?:от\s+)?(?P<year>(?:19|20)\d\d)\s*(?:года|г\b\.?)"
    r"|,?\s*действовавш\w+(?:\s+(?:ранее|(?:на|в)\s+(?:момент|дату|день|период)))))"
    r"(?(opened)(?:[^()]{0,80}\))?)"
)
_BETWEEN = re.compile(r"[\s,]*")
# The user's own papers have editions too.
_DOCUMENT = (
    r"\b(?:устав|договор|контракт|соглашени|политик|проект|регламент|инструкци|положени)\w{0,3}"
)
_DOCUMENT_BEFORE = re.compile(rf"{_DOCUMENT}(?:\s+[^\s.?!]+)?[\s,]*$")
_DOCUMENT_AFTER = re.compile(rf"\s+{_DOCUMENT}\b")

Span = tuple[int, int]


@dataclass(frozen=True)
class StatedEdition:
    """With nothing set it cannot be told which: «в прежней редакции», «в ред. от 31.02.2024»."""

    text: str
    start: int
    end: int
    is_first: bool = False
    amended: date | None = None
    effective: date | None = None
    # The one that applied on this day.
    on: date | None = None
    year: int | None = None
    # «действовавшей на момент увольнения»: the day is the request's.
    is_undated: bool = False


def stated_editions(text: str) -> Iterator[StatedEdition]:
    for found in _STATED.finditer(fold(text)):
        on = _day(found["on"])
        yield StatedEdition(
            text[found.start() : found.end()].strip("() "),
            *found.span(),
            is_first=bool(found["first"]),
            amended=_day(found["amended"]),
            effective=_day(found["effective"]),
            on=on - timedelta(days=found["word"] == "до" and on > date.min) if on else None,
            year=int(found["year"]) if found["year"] else None,
            is_undated=not (found["first"] or re.search(r"\d", found[0])),
        )


def adjoining(stated: StatedEdition, spans: Sequence[Span], text: str) -> int | None:
    """Of the spans near it, in reading order, the one that it stands in, after or before."""
    for place, (start, end) in enumerate(spans):
        if start < stated.end and stated.start < end:
            return place
    for place, (_, end) in enumerate(spans):
        if end <= stated.start and _BETWEEN.fullmatch(text, end, stated.start):
            return place
    for place, (start, _) in enumerate(spans):
        if stated.end <= start and _BETWEEN.fullmatch(text, stated.end, start):
            return place
    return None


def is_of_a_document(stated: StatedEdition, text: str) -> bool:
    """«устав общества в редакции от …» is no edition of an act."""
    before, after = text[max(stated.start - 60, 0) : stated.start], text[stated.end :][:60]
    return bool(_DOCUMENT_BEFORE.search(fold(before)) or _DOCUMENT_AFTER.match(fold(after)))


def _day(words: str | None) -> date | None:
    printed = " ".join((words or "").replace("/", ".").split())
    printed = re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3.\2.\1", printed)
    printed = re.sub(r"\.(\d)\.", r".0\1.", printed)
    # «г.» tells the date reader that two digits are a year.
    return next(iter(dates_in(f"{printed} г.")), None)
