"""How a paragraph begins and ends: headings, item numbers, repeals, unfinished sentences."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from ingest.structure.numbers import NUMBER, expand
from kg.russian.number_words import ORDINAL, in_digits

_DASH = "[-–—]"
# «Статья 7 Правил стоянки» and «Глава 22 ТК РФ» begin a sentence or a row, and head nothing.
_OF_ANOTHER = (
    r"(?:Правил|Закона|Кодекса|Конституции|Конвенции|Устава|Договора|Порядка|Основ|Требований"
    r"|[А-Я][а-я-]+(?:ого|ой) (?:[а-я-]+ )?(?:закона|кодекса|конвенции)"
    r"|[А-Я]{1,3}[а-я]?[А-Я]{1,2}(?= РФ| [а-я]))\b"
)
_ARTICLE = re.compile(
    rf"(?:Статья|СТАТЬЯ) ?(?P<first>{NUMBER})(?: (?P<index>\d\d?)(?= ?\.))?\*?"
    rf"(?: ?\.(?!\d) ?|$| (?!{_OF_ANOTHER})(?=[А-ЯЁ(])"
    r"| (?=(?:утратила силу|исключена)\b))(?P<rest>.*)"
)
_ARTICLES = re.compile(
    rf"(?:Стать[ия]|СТАТЬИ) (?P<list>{NUMBER}(?:(?: ?{_DASH} ?|, | и ){NUMBER})*)\.? (?P<rest>.*)"
)
_ROMAN = r"[IVXLХ]+(?:[.-]\d+)*"
_LABEL = rf"(?:{NUMBER}|{_ROMAN}|(?i:{ORDINAL}))\*?(?:\.|$| (?![а-яё]|{_OF_ANOTHER}))"
_DIVISIONS = {
    "part": re.compile(
        rf"(?:Часть|ЧАСТЬ) (?:{_ROMAN}|(?i:{ORDINAL}))(?:\.|$| (?![а-яё]|{_OF_ANOTHER}))"
        r"|(?i:(?:общая|особенная) часть\.?)$"
    ),
    "section": re.compile(rf"(?:Раздел|РАЗДЕЛ) {_LABEL}"),
    "subsection": re.compile(rf"(?:Подраздел|ПОДРАЗДЕЛ) {_LABEL}"),
    "chapter": re.compile(rf"(?:Глав[аы]|ГЛАВ[АЫ]) {_LABEL}"),
    "subchapter": re.compile(rf"(?:§ ?|Параграф |ПАРАГРАФ ){_LABEL}"),
}
DIVISION_LEVELS = tuple(_DIVISIONS)
ROMAN_HEADING = re.compile(rf"{_ROMAN}\. [А-ЯЁ]")

_LETTER = r"(?>[а-яёaceopxy](?:[.-]?\d{1,2})?)"
_ITEM = rf"(?:{NUMBER}|{_LETTER})"
_BRACKETED = re.compile(rf"(?P<list>{_ITEM}(?:\)?(?: ?{_DASH} ?|, | и ){_ITEM})*?)\)\.? ?")
_BRACKETED_RANGE = re.compile(rf"(?P<list>{_ITEM}(?:\)?(?: ?{_DASH} ?|, | и ){_ITEM})+)\) ?")
_DOTTED = re.compile(rf"(?P<list>{NUMBER})\*?(?:\.(?: |$|(?=[А-ЯЁа-яё\"«(])))")
_DOTTED_RANGE = re.compile(rf"(?P<list>{NUMBER}(?:\.?(?: ?{_DASH} ?|, | и ){NUMBER})+)\. ?")
_LEVELS = r"\d{1,3}(?:\.\d{1,2})+"
# Road signs and markings: 2.1 "Главная дорога", 1.1 - разделяет. Several may share a paragraph.
_UNDOTTED = re.compile(
    rf"(?P<list>{_LEVELS}) (?:(?=[А-ЯЁ][а-яё ]|[\"«][А-ЯЁ])|{_DASH} (?=[а-яё]))"
    rf"|(?=(?P<several>{_LEVELS})(?:(?: {_DASH}|,| и) {_LEVELS})+ "
    rf"(?:[\"«][А-ЯЁ]|{_DASH} [а-яё\"«]))"
)
# The Government prints an inserted unit as 5(1).
_INSERTED = re.compile(rf"(?:{_ITEM}(?:\(\d\d?(?:-\d)?\))*[.)]?(?: ?{_DASH} ?|, | и )?){{1,6}}")
_LATIN_LETTERS = str.maketrans("aceopxy", "асеорху")

_REPEALED = r"(?i:утратил[аои]? силу|исключен[аоы]?|отменен[аоы]?|не применя[ею]тся(?=\. -))"
_REPEAL = re.compile(
    rf"\(?{_REPEALED}(?:[ .,;-]*$|\.? {_DASH} |\. \(?[А-ЯЁ]| \("
    r"| со? (?:\d|дня)| по истечении| (?:на основании|в соответствии с|согласно) [А-ЯЁ]"
    r"| (?:поправкой|Федеральным|Законом|Указом))"
)
_AUTHORITY = re.compile(r"[N№] ?\d|\d{4}|поправк|редакцию")
_UNIT_WORD = re.compile(r"^(?i:(?:под)?пункт|часть|статья|примечание|абзац(?: первый)?) ")
_POSITION = rf"(?:{ORDINAL}|\d{{1,2}})"
_COUNTED_REPEAL = re.compile(
    rf"(?i:(?P<word>абзацы?|част[ьи]))"
    rf"(?: (?P<list>{_POSITION}(?:(?: ?{_DASH} ?|, | и ){_POSITION})*))?\.? (?P<rest>.*)"
)
_ABBREVIATION = re.compile(r"(?<![\w.])(?:ст|пп?|подп|ч|абз|гл|гг?|см|ред|т|[А-ЯЁ])\.$")
_DANGLING = re.compile(
    r"(?:\b(?:(?:под)?пункт|абзац|раздел|параграф)(?:|а|е|у|ом|ы|ов|ам|ами|ах)"
    r"|\b(?:част(?:ь|и|ью|ей|ям|ями|ях)|стать(?:я|и|е|ю|ей|ям|ями|ях)|статей)"
    r"|(?<![\w.])(?:ст|пп?|подп|ч|абз)\.| (?:в|со?|к|на|от|по|[N№])|\d (?:и|или))$"
)


class Style(Enum):
    DOT = auto()
    BRACKET = auto()
    LETTER = auto()


@dataclass(frozen=True)
class Heading:
    numbers: list[str]
    rest: str


@dataclass(frozen=True)
class Marker:
    style: Style
    numbers: list[str]
    rest: str
    # No dot or bracket follows it, so it may be a number that the sentence only begins with.
    is_bare: bool = False


@dataclass(frozen=True)
class CountedRepeal:
    """«Часть вторая утратила силу», «абзацы пятый - шестой утратили силу»."""

    is_part: bool
    # Empty where the line does not say which.
    positions: list[int]
    rest: str


def article_heading(text: str) -> Heading | None:
    if not text.startswith(("Стат", "СТАТ", "С т а")):
        return None
    text = text.replace("С т а т ь я", "Статья", 1)
    # Only repealed articles share a heading.
    if (found := _ARTICLES.match(text)) and is_repeal(found["rest"]):
        numbers = _listed(found["list"], plural=text[5] in "иИ")
        return Heading(numbers, found["rest"])
    if found := _ARTICLE.match(text):
        index = f".{found['index']}" if found["index"] else ""
        return Heading([found["first"] + index], found["rest"])
    return None


def division_level(text: str) -> str | None:
    """The field of `Divisions` that this heading fills."""
    if text[:1] not in "ЧОРПГ§":
        return None
    return next((level for level, pattern in _DIVISIONS.items() if pattern.match(text)), None)


def is_heading(text: str) -> bool:
    return bool(article_heading(text) or division_level(text))


def marker(text: str) -> Marker | None:
    if "(" in text[:12] and (inserted := _INSERTED.match(text)):
        text = re.sub(r"\(([\d-]+)\)", r".\1", inserted[0]) + text[inserted.end() :]
    for pattern in (_BRACKETED_RANGE, _DOTTED_RANGE):
        if (found := pattern.match(text)) and is_repeal(rest := text[found.end() :]):
            plural = rest.lower().startswith(("утратили", "исключены", "не применяются"))
            return _marker(found, rest, plural=plural)
    found = _BRACKETED.match(text) or _DOTTED.match(text) or _UNDOTTED.match(text)
    if found and not found["list"]:
        return Marker(Style.DOT, [found["several"]], text, is_bare=True)
    if not found or re.search("[ ,]", found["list"]) or re.search(r"\.0\d", found["list"]):
        return None
    return _marker(found, text[found.end() :], plural=False)


def is_repeal(text: str) -> bool:
    """Whether these words stand in the place of a provision that is gone."""
    if not _REPEAL.match(text) or len(text) > 500:
        return False
    return len(text) < 60 or bool(_AUTHORITY.search(text))


def is_own_repeal(text: str) -> bool:
    """The same after a number, where some publishers name the unit: «3) пункт утратил силу»."""
    return is_repeal(_UNIT_WORD.sub("", text))


def counted_repeal(text: str) -> CountedRepeal | None:
    found = _COUNTED_REPEAL.match(text)
    if not found or not is_repeal(found["rest"]):
        return None
    positions: list[int] = []
    for piece in filter(None, re.split(", | и ", found["list"] or "")):
        ends = [int(in_digits(end.strip())) for end in re.split(_DASH, piece)]
        positions += range(ends[0], ends[-1] + 1)
    return CountedRepeal(found["word"].lower().startswith("част"), positions, found["rest"])


def is_punctuated(text: str) -> bool:
    """Whether the words end as a provision does, and a heading does not."""
    return text.rstrip('"»”)*').endswith((".", ";", ":", ",", "!", "?", " -", " –", " —"))


def is_finished(text: str) -> bool:
    """Whether a line surely ends a clause: the dot of «ст.» or «г.» does not."""
    ending = text[-12:].rstrip('"»”)*')
    return ending.endswith((".", ";", ":", "!", "?", ", -")) and not _ABBREVIATION.search(ending)


def is_dangling(text: str) -> bool:
    """Whether the words stop where a number must come next: «указанных в пункте»."""
    return bool(_DANGLING.search(text[-20:]))


def _marker(found: re.Match[str], rest: str, *, plural: bool) -> Marker:
    listed = re.sub(r"\)|\.(?![\d])", "", found["list"]).translate(_LATIN_LETTERS)
    if listed[0].isalpha():
        return Marker(Style.LETTER, _listed(re.sub(r"(?<=[а-я])(?=\d)", ".", listed), plural), rest)
    style = Style.BRACKET if ")" in found[0] else Style.DOT
    return Marker(style, _listed(listed, plural), rest, is_bare=found.re is _UNDOTTED)


def _listed(text: str, plural: bool) -> list[str]:
    """A bare hyphen is part of a number (10.2-1), unless the verb says that there are several."""
    numbers: list[str] = []
    for piece in re.split(", | и ", text):
        ends = re.split(r" ?[–—] ?| - ?|- |(?<=[а-я])-(?=[а-я])", piece)
        if len(ends) == 1 and plural and piece == text and piece.count("-") % 2:
            halves = piece.split("-")
            ends = ["-".join(halves[: len(halves) // 2]), "-".join(halves[len(halves) // 2 :])]
        numbers += expand(ends[0], ends[-1]) if len(ends) > 1 else ends
    return numbers
