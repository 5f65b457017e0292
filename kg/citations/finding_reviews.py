"""The name of a review of practice: a title of any length, then a number or a day of approval."""

import re

from kg.citations.mention import ActMention
from kg.law.act import ActKind
from kg.russian.dates import DATE, dates_in
from kg.russian.spelling import title_stems

_REVIEW = re.compile(
    r"обзор(?:а|у|ом|е)?\b(?P<title>[^;()№]{0,400}?)"
    r"(?:\s*[№n]\s*(?P<number>\d)\s*(?:\(|за\s+|/)(?P<year>\d{4})(?:\)|\s*(?:год\w?|г\.))?\"?"
    rf"|(?=\"?,?\s*\(?утв)|(?=\s+от\s+{DATE}))"
    r"(?:(?:\"?,?\s*(?P<bracket>\()?утв(?:\.|ержденн?\w*)[а-я\s]{0,90}?|\s+от\s+)"
    rf"(?P<date>{DATE})(?:\s*(?:года|г\b\.?))?(?(bracket)\)))?"
)
_SENTENCE_END = re.compile(r"[а-я]{4}\.\s")
# Every review can be called so.
_GENERIC = set(title_stems("судебной практики ВС Верховного Суда Президиума"))


def review_at(text: str, folded: str, start: int) -> ActMention | None:
    found = _REVIEW.match(folded, start)
    if not found or not (found["number"] or found["date"]) or _SENTENCE_END.search(found["title"]):
        return None
    words = " ".join(text[slice(*found.span("title"))].split()).strip(' ,"»')
    has_subject = not found["number"] and not set(title_stems(words)) <= _GENERIC
    return ActMention(
        text[start : found.end()],
        start,
        found.end(),
        frozenset({ActKind.PRACTICE_REVIEW}),
        adopted=next(iter(dates_in(found["date"] or "")), None),
        number=f"{found['number']} ({found['year']})" if found["number"] else "",
        title=f"Обзор {words}" if has_subject else "",
        head="Обзор",
    )
