"""The days on which an act, or a part of it, takes effect and expires, by its own words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kg.citations.finding import find_citations
from kg.citations.locating import locate
from kg.errors import BadInputError
from kg.law.force import Lapse, LapseKind, day_after, not_yet
from kg.law.provision import Provision
from kg.russian.dates import DATE, dates_in

_ACT = (
    r"настоящ(?:ий|ее) (?:федеральный )?(?:конституционный )?"
    r"(?:закон|кодекс|постановление|указ|приказ|распоряжение)"
)
_EXCEPT = r"(?:, за исключением [^;]{1,400}?,)?"
_OPENING = r"(?i)(?:^|\. |, что )"
_TAKES_EFFECT = r"(?:вступа[ею]т в (?:силу|действие)|ввод[ия]тся в действие)"
_COMMENCES = re.compile(
    rf"{_OPENING}(?:{_ACT}{_EXCEPT} {_TAKES_EFFECT}|ввести в действие {_ACT}) (?:со? )?({DATE})"
)
_EXPIRES = re.compile(
    rf"{_OPENING}{_ACT} (?:вступает в силу [^;]{{1,200}}? и )?действует (до|по) ({DATE})"
    r"(.{0,6} включительно)?"
)
_PART_COMMENCES = re.compile(rf",? (?:котор\w+ )?{_TAKES_EFFECT}(?: (?:со? )?({DATE}))?")
_SUBJECT_OPENING = re.compile(r"(?:^|\. |[Пп]оложения |за исключением |, что )$")
# Garant prints the new wording ahead of its day, and says so only in the history.
_REWORDED = re.compile(rf"\bизменен[аоы]? с ({DATE})")


def mark_terms(articles: Sequence[Provision]) -> None:
    """Fills each provision's `terms`. A day set for a part of the act overrides the act's."""
    provisions = [provision for article in articles for provision in article.walk()]
    clauses = _clauses(provisions)
    whole = [lapse for clause in clauses for lapse in act_terms(clause.text)]
    expiry = tuple(lapse for lapse in whole if lapse.kind is LapseKind.REPEALED)
    own = {key: start for clause in clauses for key, start in _part_starts(clause, articles)}
    act_start = tuple(lapse for lapse in whole if lapse.kind is LapseKind.NOT_YET)[:1]
    starts: dict[str, tuple[Lapse, ...]] = {}
    marks: dict[str, tuple[Lapse, ...]] = {}
    for provision in provisions:
        above = provision.parent.id if provision.parent else ""
        starts[provision.id] = own.get(provision.id, starts.get(above, act_start))
        marks[provision.id] = (*marks.get(above, ()), *_rewordings(provision))
        provision.terms = (*expiry, *starts[provision.id], *marks[provision.id])


def governing(articles: Sequence[Provision]) -> list[Provision]:
    """The articles that `mark_terms` needs beside any other to give it its terms."""
    needed = set()
    for clause in _clauses([provision for article in articles for provision in article.walk()]):
        named = {"/".join(key.split("/")[:2]) for key, _ in _part_starts(clause, articles)}
        if named or any(act_terms(clause.text)):
            needed |= {clause.article.id, *named}
    return [article for article in articles if article.id in needed]


def act_terms(text: str) -> Iterator[Lapse]:
    """«Настоящий закон вступает в силу с 1 сентября 2028 года и действует до …»"""
    if "астоящ" not in text:
        return
    if (found := _COMMENCES.search(text)) and (days := dates_in(found[1])):
        reason = f"Акт ещё не вступил в силу: он действует с {days[0]:%d.%m.%Y}."
        yield Lapse(LapseKind.NOT_YET, reason, until=days[0])
    if (found := _EXPIRES.search(text)) and (days := dates_in(found[2])):
        since = day_after(found[1], days[0], bool(found[3]))
        reason = f"Срок действия акта истёк: он не действует с {since:%d.%m.%Y}."
        yield Lapse(LapseKind.REPEALED, reason, since)


def _clauses(provisions: Sequence[Provision]) -> list[Provision]:
    clauses = (p for p in provisions if "действ" in p.text or "в силу" in p.text)
    return [p for p in clauses if "астоящ" in p.text and not p.article.divisions.annex]


def _part_starts(
    clause: Provision, articles: Sequence[Provision]
) -> Iterator[tuple[str, tuple[Lapse, ...]]]:
    """«Статья 5 настоящего закона вступает в силу с …», or «…со дня опубликования»."""
    text = clause.text
    for citation in find_citations(text) if _PART_COMMENCES.search(text) else ():
        said = _PART_COMMENCES.match(text, citation.end)
        is_subject = _SUBJECT_OPENING.search(text[max(citation.start - 20, 0) : citation.start])
        if not (said and is_subject and citation.own):
            continue
        start = tuple(map(not_yet, dates_in(said[1] or "")))
        if not start and "опубликования" not in text[said.end() : said.end() + 45]:
            continue
        for address in citation.addresses:
            with suppress(BadInputError):
                within = clause if address.steps[0].here else None
                named = locate(address.steps, clause.edition, articles, within)
                yield from ((provision.id, start) for provision in named)


def _rewordings(provision: Provision) -> Iterator[Lapse]:
    for note in provision.notes:
        days = dates_in(" ".join(_REWORDED.findall(note))) if "предыдущ" in note else []
        if days and days[0] > provision.edition.amended and "аименовани" not in note:
            yield not_yet(days[0], "Эта редакция нормы")
