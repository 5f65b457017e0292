"""Finding the names of acts in text. Nothing here knows what is loaded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from kg.citations.finding_reviews import review_at
from kg.citations.mention import LAWS, ActMention
from kg.citations.titles import listed_name, quoted_title, unquoted_title
from kg.law.act import ActKind
from kg.law.issuers import BODY, REGION, is_listed, issuer_name, joint_issuer
from kg.law.kinds import ANNEX_NOUN, HEADS, classify, head_of
from kg.law.known_acts import KnownAct, catalog, law_kind
from kg.russian.number_words import ORDINAL
from kg.russian.spelling import JURISDICTION, fold, plain_number, stem, title_stems

_MONTHS = ("янв", "фев", "мар", "апр", "ма", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_LAW = r"закон(?:а|у|ом|е)?\b"
_RULING = rf"{HEADS['Постановление']}\b"
_COURT = (
    rf"(?:верховного\s+суда|высшего\s+арбитражного\s+суда|вс|вас)\b(?:\s+{JURISDICTION}|\s+ссср)?"
)
_LAW_NUMBER = r"\d{1,4}\s?-?\s?(?:ф[з3]|фкз|fz)\b(?!\s*-\s*\d)"
_ISSUER = (
    r"(?:\s+(?P<issuer>(?:(?!от\b|об?\b|n\b)(?:[а-я-]+,?|г\.|\([а-я]+\))\s+){{1,{}}}?)"
    r"(?=от\s+\d|[№n]|{}))?"
)
# «Правительства» alone is the federal one; with a region after it, it is not.
_OF_RUSSIA = rf"(?![а-я]|\s+{REGION})"
_SUBORDINATE = frozenset(kind for kind in ActKind if kind not in LAWS) - {ActKind.CONSTITUTION}
_APPROVING = _SUBORDINATE - {ActKind.PLENUM_RULING, ActKind.PRACTICE_REVIEW, ActKind.COURT_RULING}
_RULINGS = (
    *(ActKind.GOVERNMENT_DECREE, ActKind.PLENUM_RULING),
    *(ActKind.RESOLUTION, ActKind.COURT_RULING),
)
# With no kinds, the head's word and the issuer tell them.
_HEADS = [
    (re.compile(rf"(?:{pattern})(?:\s+{JURISDICTION})?"), frozenset(kinds))
    for pattern, kinds in (
        (
            rf"(?:федеральн\w+\s+)?конституционн\w+\s+{_LAW}|фкз(?![а-я])",
            [ActKind.FEDERAL_CONSTITUTIONAL_LAW],
        ),
        (rf"{_LAW}\s+(?P<issuer>{REGION})", [ActKind.LAW]),
        (rf"(?:федеральн\w+\s+|фед\.\s*)?{_LAW}|фз(?![а-я])|(?=(?:[№n]\s*)?{_LAW_NUMBER})", LAWS),
        (rf"{HEADS['Указ']}\s+(?P<issuer>президента){_OF_RUSSIA}", [ActKind.PRESIDENTIAL_DECREE]),
        (
            rf"(?:{_RULING}\s+)?пленум(?:а|у|ом|е|ов)?\b(?:\s+(?P<issuer>{_COURT})"
            rf"(?:(?:\s*[№n]\s*(?P<first>\d+))?\s*(?:,|и)\s+(?:пленума\s+)?(?P<second>{_COURT}))?)?"
            r"|ппвс\b",
            [ActKind.PLENUM_RULING],
        ),
        (
            rf"{_RULING}\s+(?:совета\s+министров\s*-\s*)?правительства{_OF_RUSSIA}|пп(?=[\s№-])",
            [ActKind.GOVERNMENT_DECREE],
        ),
        (rf"(?:{HEADS['Приказ']}|{HEADS['Письмо']})\b" + _ISSUER.format(16, r"\d"), []),
        (rf"(?P<annex>{ANNEX_NOUN})(?=\s*[№n]\s*\d)", _APPROVING),
        (rf"(?:{'|'.join(HEADS.values())})\b" + _ISSUER.format(12, "[№n]"), []),
    )
]
_HEAD_STARTS = (
    rf"фед|закон(?!од|н)|фк?з|пленум|пп|конституц|(?:{'|'.join(HEADS.values())})\b"
    rf"|{ANNEX_NOUN}\s*[№n]|(?:[№n]\s*)?{_LAW_NUMBER}"
)
# These are everyday words too, and name an act only before its issuer.
_NEEDS_ISSUER = ("Решение", "Определение", "Указание", "Положение", "Инструкция", "Разъяснение")
_DATE = re.compile(
    r",?\s*от\s+(\d\d?)(?:[./](\d\d?)[./]|\s+([а-я]{3,8})\s+)"
    r"(\d{4}|\d\d)(?!\d)(?:\s*(?:года|г\b\.?))?"
)
_SIGN = r"(?:№|nо?\.?|#|номер)\s*"
_NUMBERS = [
    re.compile(rf"\s*{sign}(?P<number>{number})(?!\w)")
    for sign, number in (
        (rf"(?:{_SIGN}|-\s?)?", _LAW_NUMBER),
        # 1189-р, 9667-ОД/04, БС-4-11/123@, 305-ЭС19-12.
        (_SIGN, r"(?:[а-я]{1,5}[-/]?)?\d\w{0,12}(?:(?:[-/]|\.(?=\d))\w{1,12}){0,8}@?"),
        (r"(?:-\s?)?", r"\d{1,5}(?:[-/]?[а-я]{1,3}\b|[-/](?:\d+|i+\b))*"),
    )
]
_PARTNER = re.compile(r"\s*(?:,|и)\s+([а-я]+\s+(?:россии|рф))\s*[№n]\s*(\d\w{0,6})(?=\s+от\s)")
_EDITION = re.compile(
    r"\s*\((?:в\s+)?ред(?:\.|акции)[^()]{0,80}\)|\s*\(с\s+изм[^()]{0,80}\)"
    r"|,?\s+(?:в\s+)?ред(?:\.|акции)\s+от\s+\d\d\.\d\d\.\d{4}(?!\s*[№n])"
)
_YEAR = re.compile(r"\s+\(?(?:от\s+)?((?:19|20)\d\d)\s*(?:года|г\b\.?)\)?")
_CODE_PART = re.compile(
    rf"\s*\(\s*(?:часть|ч\.)\s*({ORDINAL}|[1-4])\s*\)|[,.]?\s+часть\s+({ORDINAL})(?!\s+ст)"
    r"|,?\s+часть\s*([1-4])\s*$"
)
_ELSEWHERE = re.compile(
    r"\s+(?:республик|субъект|ссср|союза\b|города\b|г\.\s*[а-я]|р[бкт]\b|еаэс|тс\b|украины"
    r"|евразийского|таможенного\s+союза|\w+ой\s+(?:области|республики)|\w+ого\s+края)[\w-]*"
)
_OF_REGIONS = re.compile(r"\s+\(устав")
_SPACED_NUMBER = re.compile(r"\d+\s+ф")
_ARTICLES_BEFORE = re.compile(r"\b(?:ст\.?|стат[ье]\w+)\s*(?:[\d.]+\s*(?:,|и|-)\s*)*$")
_SUBJECT = re.compile(r"\s+(?=об?\s)")


@dataclass
class _Requisites:
    end: int
    adopted: date | None = None
    number: str = ""
    title: str = ""


class ActReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)

    def mentions(self) -> Iterator[ActMention]:
        end = 0
        for start in _starts().finditer(self.folded):
            place = start.start()
            if place >= end and not self._is_article_number(place) and (mention := self.at(place)):
                end = mention.end
                yield mention

    def at(self, start: int) -> ActMention | None:
        """The act whose name begins exactly here."""
        return (
            self._by_name(start)
            or review_at(self.text, self.folded, start)
            or self._by_requisites(start)
        )

    def untitled_at(self, start: int) -> ActMention:
        """Words that stand where an act's name should: «Венской конвенции», «Правил торговли»."""
        if quoted := quoted_title(self.text, self.folded, start):
            return ActMention(self.text[start : quoted[1]], start, quoted[1], title=quoted[0])
        end, run_on = unquoted_title(self.text, self.folded, start)
        title = self.text[start:end]
        return ActMention(title, start, end, title=title, run_on=run_on or ("",))

    def _is_article_number(self, place: int) -> bool:
        """«статья 21 ФЗ о рекламе» does not name 21-ФЗ."""
        is_spaced = _SPACED_NUMBER.match(self.folded, place)
        return bool(is_spaced and _ARTICLES_BEFORE.search(self.folded, max(place - 60, 0), place))

    def _by_name(self, start: int) -> ActMention | None:
        namesakes, end = listed_name(self.folded, start, catalog().by_name)
        if not namesakes:
            return None
        where = re.search(JURISDICTION, self.folded[start:end])
        if not where and _OF_REGIONS.match(self.folded, end):
            return None
        if not where and (foreign := _ELSEWHERE.match(self.folded, end)):
            end = max(unquoted_title(self.text, self.folded, start)[0], foreign.end())
            return ActMention(self.text[start:end], start, end, title=self.text[start:end])
        is_soviet = where is not None and where[0] == "рсфср"
        same_state = [k for k in namesakes if k.code.endswith("РСФСР") == is_soviet]
        title = self.text[start:end]
        if is_soviet and not same_state:
            return ActMention(title, start, end, title=title)
        return self._one_of(same_state or namesakes, start, end)

    def _one_of(self, namesakes: list[KnownAct], start: int, end: int) -> ActMention:
        """Today's act of the name, unless a part, a year or a number follows."""
        title = self.text[start:end]
        chosen = [known for known in namesakes if not known.repealed] or namesakes
        if len(chosen) > 1 and (part := _CODE_PART.match(self.folded, end)):
            number = plain_number(part[1] or part[2] or part[3])
            if parts := [known for known in chosen if str(known.act.code_part) == number]:
                chosen, end = parts, part.end()
        if self.folded[start - 1 : start] == self.folded[end : end + 1] == '"':
            end += 1
        stated_year = _YEAR.match(self.folded, end)
        stated = self._requisites(stated_year.end() if stated_year else end, titled=False)
        year = int(stated_year[1]) if stated_year else stated.adopted and stated.adopted.year
        years = {known: (known.act.adopted or date.min).year for known in namesakes}
        if numbered := [
            known for known in namesakes if stated.number and known.act.number == stated.number
        ]:
            chosen = numbered
        elif year and year <= max(years.values()):
            # A later year names an edition. One that is not listed names a code that is not.
            chosen = [known for known in namesakes if years[known] == year]
            title = f"{namesakes[0].code} {year} г."
        text = self.text[start : stated.end]
        if chosen:
            return ActMention(text, start, stated.end, known=tuple(chosen), annex=chosen[0].annex)
        return ActMention(text, start, stated.end, title=title)

    def _by_requisites(self, start: int) -> ActMention | None:
        for pattern, kinds in _HEADS:
            if head := pattern.match(self.folded, start):
                return self._after_head(head, kinds)
        return None

    def _after_head(self, head: re.Match[str], kinds: frozenset[ActKind]) -> ActMention | None:
        word, issuer = head_of(head[0]), self._words(head, "issuer")
        annex = stem(self._words(head, "annex").lower()) if "annex" in head.re.groupindex else ""
        if not kinds:
            if word in _NEEDS_ISSUER and not (BODY.match(fold(issuer)) or _is_known(issuer)):
                return None
            kinds = _kinds(word, issuer)
        stated = self._requisites(head.end(), titled=True)
        if second := self._words(head, "second"):
            issuer = joint_issuer([issuer_name(issuer), issuer_name(second)])
            stated.number = "/".join(filter(None, (head["first"], stated.number)))
        elif issuer and stated.number and (partner := _PARTNER.match(self.folded, stated.end)):
            issuer = joint_issuer([issuer_name(issuer), issuer_name(self._words(partner, 1))])
            stated.number += f"/{partner[2]}"
            stated = self._requisites(partner.end(), titled=True, stated=stated)
        run_on: tuple[str, ...] = ()
        is_law = kinds <= LAWS and not issuer
        if not stated.title and (subject := _SUBJECT.match(self.folded, stated.end)):
            known, end = (
                listed_name(self.folded, subject.end(), catalog().by_subject) if is_law else ([], 0)
            )
            # «Закон об образовании Республики Крым» is not the federal one.
            is_federal = known and not _ELSEWHERE.match(self.folded, end)
            if is_federal and stated.number in ("", known[0].act.number):
                stated.title = self.text[subject.end() : end]
                stated = self._requisites(end, titled=False, stated=stated)
            elif not stated.number and (kinds <= LAWS or len(kinds) == 1):
                end, run_on = unquoted_title(self.text, self.folded, subject.end())
                stated.title = self.text[subject.end() : end]
                stated = self._requisites(end, titled=False, stated=stated)
        if not (stated.number or len(stated.title) > 2 or (stated.adopted and kinds <= LAWS)):
            return None
        if stated.number and law_kind(stated.number) is not ActKind.LAW:
            kinds = frozenset({law_kind(stated.number)})
        mention = ActMention(
            self.text[head.start() : stated.end],
            head.start(),
            stated.end,
            kinds,
            issuer=issuer_name(issuer),
            adopted=stated.adopted,
            number=stated.number,
            title=stated.title,
            run_on=run_on,
            head=word,
            annex=annex,
        )
        return replace(mention, known=_listed(mention)) if is_law else mention

    def _words(self, found: re.Match[str], group: str | int) -> str:
        is_absent = isinstance(group, str) and not found.groupdict().get(group)
        return "" if is_absent else self.text[slice(*found.span(group))]

    def _requisites(self, end: int, titled: bool, stated: _Requisites | None = None) -> _Requisites:
        """A date, a number and a quoted title, in any order."""
        stated = replace(stated, end=end) if stated else _Requisites(end)
        while True:
            if not stated.adopted and (day := _DATE.match(self.folded, stated.end)) and _date(day):
                stated.adopted, stated.end = _date(day), day.end()
            elif not stated.number and (number := self._number(stated.end, bare=titled)):
                stated.number = act_number(self.text[slice(*number.span("number"))])
                stated.end = number.end()
            elif edition := _EDITION.match(self.folded, stated.end):
                stated.end = edition.end()
            elif (
                titled
                and not stated.title
                and (quoted := quoted_title(self.text, self.folded, stated.end))
            ):
                stated.title, stated.end = quoted
            else:
                return stated

    def _number(self, start: int, bare: bool) -> re.Match[str] | None:
        number = next(filter(None, (each.match(self.folded, start) for each in _NUMBERS)), None)
        if (
            number is None
            or re.match(r"\s*[№n#н]", number[0])
            or re.fullmatch(_LAW_NUMBER, number["number"])
        ):
            return number
        # With no sign before it, «закон 152» is a number and «по закону 14 дней» is not.
        after = self.folded[number.end() : number.end() + 12]
        is_quantity = re.match(r"[.,:]\d|\s*%|\s+(?!от\b|об?\b|ст|ч\b|част|п\b|пункт)[а-я]", after)
        is_abbreviation = re.search(
            r"(?:фк?з|пп|рф|фстэк|президента|правительства)\s*$",
            self.folded[max(start - 16, 0) : start],
        )
        return number if bare and (is_abbreviation or not is_quantity) else None


def act_number(printed: str) -> str:
    """152-ФЗ for «N 152 - фз»; 2300-1 for the official 2300-I, so that publishers agree."""
    printed = re.sub(r"(?i)^(?:№|n[oо]?\.?)|\s", "", printed.strip())
    number = "".join(
        b.upper() if a.isupper() else b for a, b in zip(printed, fold(printed), strict=True)
    )
    number = re.sub(r"(?i)(?<=\d)-?фкз$", "-ФКЗ", number)
    number = re.sub(r"(?i)(?<=\d)-?(?:ф[з3]|fz)$", "-ФЗ", number)
    return re.sub(r"(?i)-i$", "-1", number).replace("(", " (")


def _is_known(issuer: str) -> bool:
    return is_listed(issuer) or issuer_name(issuer).endswith("С РФ")


def _kinds(head: str, issuer: str) -> frozenset[ActKind]:
    """With `OTHER` where a stored «Акт № N» may be the one that is meant."""
    kind, _ = classify(head, issuer)
    if kind in (ActKind.ORDER, ActKind.PRESIDENTIAL_DECREE):
        return frozenset({kind})
    if head == "Акт":
        return _SUBORDINATE
    if head == "Постановление" and not issuer:
        return frozenset({*_RULINGS, ActKind.OTHER})
    if kind is ActKind.LETTER and not issuer:
        return frozenset({kind, ActKind.PRACTICE_REVIEW, ActKind.OTHER})
    return frozenset({kind, ActKind.OTHER})


def _listed(mention: ActMention) -> tuple[KnownAct, ...]:
    """The listed act that a title, or a number with its date, names. A bare number names none."""
    candidates = catalog().by_subject.get(title_stems(mention.title), [])
    if mention.number and mention.adopted:
        candidates = catalog().by_number.get(mention.number, [])
    return tuple(
        known
        for known in candidates
        if mention.adopted in (None, known.act.adopted)
        and mention.number in ("", known.act.number, known.act.number.removesuffix("-ФЗ"))
    )


def _date(match: re.Match[str]) -> date | None:
    day, month, name, year = match.groups()
    if name:
        month = next((n for n, start in enumerate(_MONTHS, 1) if name.startswith(start)), 0)
    century = 0 if len(year) == 4 else 1900 if int(year) >= 50 else 2000
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None


@cache
def _starts() -> re.Pattern[str]:
    first_words = "|".join(sorted({name[0] for name in catalog().by_name}))
    return re.compile(rf"(?<![\w.-])(?={_HEAD_STARTS}|{first_words})|(?<=\d\.)(?={first_words})")
