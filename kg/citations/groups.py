"""The smallest phrase of a citation: a unit's word with its numbers, «пунктами 1, 3 - 5 и 7»."""

import re
from dataclasses import dataclass, field

from kg.citations.citation import Level
from kg.russian.dates import MONTH
from kg.russian.number_words import ORDINAL
from kg.russian.spelling import SUPERSCRIPTS, arabic, plain_number

_MASCULINE = r"(?:ами|ам|ах|ов|ом|ев|ем|а|у|е|ы)?"
_FEMININE = r"(?:ами|ам|ах|ой|ей|а|у|е|ы|и)?"
_NEUTER = r"(?:ями|ям|ях|ем|е|я|ю|и|й)"
# The word in any case, and its abbreviations.
_WORDS = {
    Level.ARTICLE: (r"стат(?:ь(?:ями|ям|ях|ей|ею|я|и|е|ю)|ей)", r"ст\.?\s?ст|ст"),
    Level.PART: (r"част(?:ями|ям|ях|ей|ью|ь|и)", r"ч\.?\s?ч|ч"),
    Level.SUBPOINT: (f"подпункт{_MASCULINE}", r"подп|пдп|п\.?\s?п|п/п"),
    Level.POINT: (f"пункт{_MASCULINE}", "п"),
    Level.PARAGRAPH: (f"абзац{_MASCULINE}", "абз"),
    Level.NOTE: (f"примечани{_NEUTER}", "примеч|прим"),
    Level.PREAMBLE: (f"преамбул{_FEMININE}", ""),
    Level.TABLE: (f"таблиц{_FEMININE}", "табл"),
    Level.ROW: (f"строк{_FEMININE}", ""),
    Level.SENTENCE: (f"предложени{_NEUTER}", "предл"),
    Level.CHAPTER: (f"глав{_FEMININE}", "гл"),
    Level.SUBCHAPTER: (f"параграф{_MASCULINE}", "§"),
    Level.SUBSECTION: (f"подраздел{_MASCULINE}", "подразд"),
    Level.SECTION: (f"раздел{_MASCULINE}", "разд"),
    Level.ANNEX: (f"приложени{_NEUTER}", "прил"),
}
_WORD = re.compile(
    "|".join(
        f"(?P<{level.name}>(?:{word})(?![а-я])"
        + (rf"|(?P<{level.name}_short>(?:{short})(?![а-я])\.?))" if short else ")")
        for level, (word, short) in _WORDS.items()
    )
)
_ANY_WORD = "|".join(f"{word}|{short}" if short else word for word, short in _WORDS.values())
_NEEDS_NO_NUMBER = (Level.NOTE, Level.PREAMBLE, Level.TABLE, Level.ANNEX)
_ROMAN_LEVELS = (Level.SECTION, Level.SUBSECTION, Level.CHAPTER, Level.ANNEX)
_NOMINATIVE = frozenset(str(level) for level in Level) | {"пункты", "абзацы", "подпункты"}

_INDEX = rf"(?:[.\-_]\d{{1,3}}(?!\d)|[{SUPERSCRIPTS}]++|\(\d{{1,2}}(?:[.-]\d+)?\)){{0,6}}"
_NOT_AN_ACT = r"(?!\d|(?:\s?-\s?)?(?:ф[з3]|фкз|fz)\b)"
_DIGITS = re.compile(
    rf"(?:[№n]\s*)?(\"\d{{1,4}}\"|\d{{1,4}}{_NOT_AN_ACT}(?:-\d{{4}}|{_INDEX}))(?:-(?:ая|ой|ый|го|[яйем])\b)?"
)
_IN_WORDS = re.compile(rf"({ORDINAL}(?:\.\d{{1,2}}(?:-\d)?|[{SUPERSCRIPTS}]+)?)")
_ROMAN = re.compile(rf"([ivхl]{{1,7}}{_INDEX})(?![а-яa-z])")
_LETTER = re.compile(
    rf"(\"[а-яa-z]{_INDEX}\"{_INDEX}|[а-я]{_INDEX}\)"
    # Unquoted, «в» and «и» are letters only where a citation goes on.
    rf"|[а-я](?![а-я]|\.\s?\d\d){_INDEX}(?=\s*$|\s*[,-]|\s+и\s+[а-я]\s|\s+(?:{_ANY_WORD})(?![а-я])))"
)
_SPACE = re.compile(r"\s*")
_FROM = re.compile(r"\s+со?\s+(?=\S+\s+по\s)")
_RANGE = re.compile(r"\s*-\s*|\s+по\s+")
_AND = re.compile(r"\s*,\s*(?:(?:и|или|либо|а\s+также)\s+)?|\s+(?:и\s*\(или\)|и/или|или|либо|и)\s+")
_QUANTITY = re.compile(
    r"\s*+(?:%|-?(?:ти|х)\b|\(|)\s*(?:%|дн[еяи]|день|сут[ок]|час(?:а|ов)?\b|мин|месяц|недел|год|лет\b|г\.|руб"
    rf"|процент|рабоч|календарн|тыс|млн|раз\b|{MONTH}|\.\d{{4}})"
)
_POINTER = re.compile(
    r"(?:(?P<here>настоящ|данн|наст\.)|эт|указанн|названн|т(?=\w+\s+же))"
    r"(?:ей|их|его|ем|ему|им|ая|ую|ий|ой|ого|ом|ому|ым|)\s+(?:же\s+)?"
)
_NUMBER_FIRST = re.compile(
    rf"({ORDINAL}|\d{{1,4}}(?:\.\d+)*(?:-?(?:ая|ой|ый|го|[яйем]))?)\s+(?=[спача])"
)
START = re.compile(
    rf"(?<![\w/])(?<!\bт\.)(?<!\bт\. )(?:(?:{_ANY_WORD})(?![а-я])|{ORDINAL}"
    rf"|\d{{1,4}}(?:\.\d{{1,3}}){{0,4}}(?:-?[а-я]{{1,2}})?\s+(?=стат|част|пункт|абзац))"
)


@dataclass(frozen=True)
class Value:
    number: str
    last: str
    start: int
    end: int


@dataclass
class Group:
    level: Level
    start: int
    end: int
    values: list[Value] = field(default_factory=list)
    # Abbreviated or nominative, as people type a citation and as laws never write one.
    terse: bool = False
    in_digits: bool = False
    number_first: bool = False
    # «часть 1 статей 5 и 6»: what is inside belongs to each.
    plural: bool = False
    # «пп.» is both «подпункт» and «пункты».
    doubled: bool = False
    # «настоящей статьи»; «указанной статьи».
    here: bool = False
    aforesaid: bool = False

    @property
    def numbered(self) -> bool:
        return bool(self.values[0].number)


def group_at(folded: str, start: int) -> Group | None:
    if (pointer := _POINTER.match(folded, start)) and (group := _word(folded, pointer.end())):
        if not _add_values(folded, group):
            group.here, group.aforesaid = bool(pointer["here"]), not pointer["here"]
            group.values = [Value("", "", start, group.end)]
        return group
    if (first := _NUMBER_FIRST.match(folded, start)) and (group := _word(folded, first.end())):
        if _value(folded, group.end, group, None) or not folded[group.end - 1].isalpha():
            return None
        number = re.sub(r"-?[а-я]+$", "", plain_number(first[1]))
        group.start, group.number_first = start, True
        group.values = [Value(number, "", start, group.end)]
        return group
    if not (group := _word(folded, start)):
        return None
    if not _add_values(folded, group) and group.level in _NEEDS_NO_NUMBER:
        group.values = [Value("", "", start, group.end)]
    return group if group.values else None


def more_numbers(folded: str, start: int, level: Level) -> Group | None:
    """A list that goes on without its word: «статьями 105 частью первой, 106 и 110»."""
    group = Group(level, start, start)
    is_list = _DIGITS.match(folded, start) and _add_values(folded, group)
    return group if is_list and not _QUANTITY.match(folded, group.values[0].end) else None


def _word(folded: str, start: int) -> Group | None:
    word = _WORD.match(folded, start)
    if word is None:
        return None
    level = Level[word.lastgroup or ""]
    is_short = bool(word.groupdict().get(f"{level.name}_short"))
    doubled = level is Level.SUBPOINT and is_short and "д" not in word[0]
    return Group(
        level,
        start,
        word.end(),
        terse=is_short or word[0] in _NOMINATIVE,
        plural=word[0] == "статей",
        doubled=doubled,
    )


def _add_values(folded: str, group: Group) -> bool:
    span = _FROM.match(folded, group.end)
    place, pattern = span.end() if span else group.end, None
    while found := _value(folded, place, group, pattern):
        if group.values and _QUANTITY.match(folded, found.end()):
            break
        pattern, last, end = found.re, "", found.end()
        dash = _RANGE.match(folded, end)
        until = _value(folded, dash.end(), group, pattern) if dash else None
        if until and not _QUANTITY.match(folded, until.end()):
            last, end = _plain(until), until.end()
        start = found.start() if group.values else group.start
        group.values.append(Value(_plain(found), last, start, end))
        group.end, group.in_digits = end, pattern is _DIGITS
        if not (separator := _AND.match(folded, end)):
            break
        place = separator.end()
    return bool(group.values)


def _value(
    folded: str, place: int, group: Group, like: re.Pattern[str] | None
) -> re.Match[str] | None:
    """The next number. A list keeps to one way of writing them."""
    patterns = [_DIGITS, _IN_WORDS]
    if group.level in _ROMAN_LEVELS:
        patterns.append(_ROMAN)
    if group.level in (Level.POINT, Level.SUBPOINT):
        patterns.append(_LETTER)
    space = _SPACE.match(folded, place)
    start = space.end() if space else place
    for pattern in [like] if like else patterns:
        found = pattern.match(folded, start)
        # «настоящего пункта и пункта 3»
        if found and (group.terse or found[0] not in "ивксоу"):
            return found
    return None


def _plain(found: re.Match[str]) -> str:
    number = plain_number(found[1].replace('"', ""))
    return arabic(number) if found.re is _ROMAN else number
