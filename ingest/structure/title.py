"""An act's title block: its kind, date, number, title, edition, and whether it is repealed."""

import re
from dataclasses import dataclass, field
from datetime import date

from ingest.blocks import Block
from ingest.structure.acts import ActText
from ingest.structure.markers import division_level, is_finished
from ingest.structure.repeal import MARK, Repeal, read_repeal
from kg.law.act import ActKind
from kg.russian.dates import DATE, dates_in

_KINDS = (
    (ActKind.CONSTITUTION, r"конституция(?: российской| рф|$)"),
    (ActKind.FEDERAL_CONSTITUTIONAL_LAW, r"федеральный конституционный закон"),
    (ActKind.FEDERAL_LAW, r"федеральный закон"),
    (ActKind.PLENUM_RULING, r"постановление пленума|пленум (?:верховного|высшего)"),
    (ActKind.PRESIDENTIAL_DECREE, r"указ(?:$| президента| от)"),
    (ActKind.GOVERNMENT_DECREE, r"постановление правительства|правительство российской"),
    (ActKind.ORDER, r"приказ"),
    (ActKind.LAW, r"закон(?:$| от| рф| рсфср| российской| об? )|(?:[\w-]+ ){0,2}кодекс|основы зак"),
    (ActKind.OTHER, r"постановление|распоряжение|положение|указание|инструкция|закон|решение"),
)
_KIND_PATTERNS = [
    (kind, re.compile(rf"[\"«]?(?:российская федерация )?(?:{words})\b", re.IGNORECASE))
    for kind, words in _KINDS
]
_NUMBER = r"(?:[N№]|No\.?) ?(?P<number>\d[\w/]*(?: ?- ?[\wА-Я]+)*)"
_DATED = re.compile(rf"(?P<date>{DATE})(?: ?г\.?| года?)?[ ,|]*{_NUMBER}", re.IGNORECASE)
_BRACKETS = re.compile(r"\((?!часть )[^()]*(?:\([^()]*\)[^()]*)*\)?", re.IGNORECASE)
_KIND_ALONE = re.compile(r"(?i)российская федерация|федеральный закон|указ|приказ|постановление")
_SUBJECT = re.compile(r"(?:О|Об|Обо|ОБ|ОБО) ")
_PASSED = re.compile(
    r"(?:Принят|Одобрен|Зарегистрирован)[аоы]?\b|Государственной Думой|Советом Фед"
)
_ABOUT_EDITION = re.compile(
    r"Список изменяющих|С изменениями и дополнениями|По состоянию на|Источник:|Скачано:"
    r"|\(?[Сс] изменениями(?: на|,)|\((?:ред\.|редакция|с изм)"
    r"|Информация об изменяющих|Оглавление|Содержание|ОГЛАВЛЕНИЕ"
)
_STATED = re.compile(
    rf"\((?:ред\. от|с изменениями на|редакция от) (?P<date>{DATE})|^Редакция от (?P<line>{DATE})"
)
_AMENDED_BY = re.compile(r"\(в ред|Документ с изменениями|С изменениями и доп", re.IGNORECASE)
_EFFECTIVE = re.compile(
    r"(?i)(?:(?:вступ\. в силу|редакция, действующая|вступ(?:ающ|ивш)ими в силу) с"
    rf"|начало действия редакции -) ({DATE})"
)


@dataclass
class TitleBlock:
    kind: ActKind | None = None
    adopted: date | None = None
    number: str = ""
    title: str = ""
    issuer: str = ""
    # «Часть вторая», where a code's parts are separate acts.
    code_part: str = ""
    amended: date | None = None
    # The day from which the publisher says that this text applies.
    effective: date | None = None
    repeal: Repeal = field(default_factory=Repeal)
    blocks: list[Block] = field(default_factory=list)
    # The rest of the front matter: the preamble, and notes on it.
    preamble: list[Block] = field(default_factory=list)


def read_title(act: ActText) -> TitleBlock:
    cut = _preamble_start(act.front)
    result = TitleBlock(blocks=act.front[:cut], preamble=act.front[cut:])
    lines = [_closed_up(block.text) for block in result.blocks if block.is_text]
    bare = [text for line in lines if (text := _BRACKETS.sub("", line).strip())]
    result.kind, place = _kind(bare)
    result.code_part = next((line for line in bare if division_level(line) == "part"), "")
    if result.kind is not None:
        result.title = _title(bare, place)
        result.issuer = _issuer(bare, place)
    result.adopted, result.number = _date_and_number(bare[max(place - 4, 0) :], act.signature)
    everything = [block.text for block in result.blocks]
    result.amended = _stated_edition(lines) or _last_amendment(everything)
    # Other notes may speak of amendments that this text does not have.
    own = [*lines, *(text for text in everything if text.startswith(("(", "Начало действия")))]
    days = dates_in(" ".join(_EFFECTIVE.findall(" ".join(own))))
    result.effective = max(days, default=None)
    result.repeal = read_repeal(result.blocks)
    return result


def _preamble_start(front: list[Block]) -> int:
    """The preamble is the prose that ends the front matter."""
    start = len(front)
    for place in reversed(range(len(front))):
        block = front[place]
        if not block.is_text:
            continue
        is_prose = is_finished(block.text) or block.text.endswith(",") or len(block.text) > 200
        enacts = re.match(r"(?i)(?:п ?о ?с ?т ?а ?н ?о ?в|п ?р ?и ?к ?а ?з ?ы).*:$", block.text)
        if not enacts and (not is_prose or _is_title_line(block)):
            break
        start = place
    return start


def _is_title_line(block: Block) -> bool:
    text = block.text
    if block.bold or block.displayed or block.tinted or text.isupper() or text.startswith("("):
        return True
    if _PASSED.match(text) or _ABOUT_EDITION.match(text) or MARK.match(text):
        return True
    return bool(re.match(rf"от {DATE}|\d+(?:, \d+)* [а-я]+[, ]", text)) or bool(
        _kind([text])[0] and _DATED.search(text[:110]) and not text.endswith(":")
    )


def _closed_up(text: str) -> str:
    """П Р И К А З."""
    return re.sub(r"\b(?:[А-Я] ){3,}[А-Я]\b", lambda word: word[0].replace(" ", ""), text)


def _kind(lines: list[str]) -> tuple[ActKind | None, int]:
    """The line that names the act. A web page's menu names other acts, with no requisites."""
    named = [(kind, place) for place in range(len(lines)) if (kind := _kind_at(lines, place))]
    sure = [(k, n) for k, n in named if lines[n].isupper() or _DATED.search(lines[n])]
    return next(iter(sure or named), (None, 0))


def _kind_at(lines: list[str], place: int) -> ActKind | None:
    line = lines[place]
    line = _DATED.sub("", line).strip() if line[0].isdigit() else line
    if not line or line[0].islower() or not any(p.match(line) for _, p in _KIND_PATTERNS):
        return None
    # A bare «ПОСТАНОВЛЕНИЕ» is told by the issuer under it.
    joined = " ".join([line, *lines[place + 1 : place + 2]])
    return next(kind for kind, p in _KIND_PATTERNS if p.match(joined) or p.match(line))


def _title(lines: list[str], place: int) -> str:
    line = lines[place]
    if code := re.match(r"(?i)[\"«]?((?:[\w-]+ ){0,2}(?:кодекс|конституция)\b.*)", line):
        following = " ".join(lines[place + 1 : place + 2])
        whole = (
            f"{code[1]} {following}"
            if re.fullmatch(r"(?i)российской федерации", following)
            else code[1]
        )
        return re.split(rf"[\"»]| от {DATE}| части первая|, ", whole)[0].strip()
    rest = " ".join(lines[place : place + 4])
    quoted = re.search(r"[\"«]((?:О|Об|Обо) .{0,3000})[\"»]", line) or re.search(
        r"[\"«]((?:О|Об|Обо) .{0,3000}?)[\"»](?: [А-Я\d]|$)", "" if line.isupper() else rest
    )
    if quoted:
        return _balanced(quoted[1])
    subjects = [n for n, text in enumerate(lines) if _SUBJECT.match(text)]
    start = next((n for n in subjects if n > place), subjects[-1] if subjects else None)
    if start is None:
        return _balanced(own[0]) if (own := re.search(r"\b(?:О|Об|ОБ) .*", line)) else ""
    words = [lines[start]]
    for text in lines[start + 1 :]:
        same_case = text.isupper() if words[0].isupper() else not is_finished(text)
        is_other = _PASSED.match(text) or _ABOUT_EDITION.match(text) or re.search(DATE, text[:40])
        if not same_case or is_other or division_level(text) or _KIND_ALONE.fullmatch(text):
            break
        words.append(text)
    return " ".join(words)


def _balanced(title: str) -> str:
    """Publishers close nested quotation marks once."""
    return title + '"' * (title.count('"') % 2) + "»" * (title.count("«") - title.count("»"))


def _issuer(lines: list[str], place: int) -> str:
    named = re.match(r"(?:Приказ|Постановление) (.+?) от \d", lines[place])
    if named:
        return named[1]
    if re.match(r"(?i)пленум ", lines[place]):
        return "Пленума " + lines[place].partition(" ")[2]
    above = [line for line in lines[:place] if line.isupper() and not _PASSED.match(line)]
    return " ".join(above[-2:])


def _date_and_number(lines: list[str], signature: list[Block]) -> tuple[date | None, str]:
    own = [line for line in lines if not (MARK.match(line) or line.startswith("Зарегистр"))]
    # A title may cite the act that it amends.
    before_subject = [re.split(r"(?:^|[\"«])(?:О|Об|ОБ) ", line)[0] for line in own]
    signed = " ".join(block.text for block in signature)
    for text in (*before_subject[:1], signed, " ".join(before_subject)):
        if (found := _DATED.search(text)) and (days := dates_in(found["date"])):
            return days[0], found["number"].replace(" ", "")
    return next(iter(dates_in(signed)), None), ""


def _stated_edition(lines: list[str]) -> date | None:
    stated = next(filter(None, map(_STATED.search, lines)), None)
    return next(iter(dates_in(stated["date"] or stated["line"])), None) if stated else None


def _last_amendment(lines: list[str]) -> date | None:
    days = []
    for place, line in enumerate(lines):
        if listed := _AMENDED_BY.search(line):
            # Garant's list is a paragraph of its own; court rulings follow the amendments.
            text = " ".join(lines[place : place + 2]) if line.endswith(":") else line
            amendments = re.split(r"с изм\., внес", text[listed.start() :])[0]
            days += dates_in(
                re.sub(r"\((?:вступ|о порядке|Официальн|Российская газ)[^()]*\)", "", amendments)
            )
        elif "одобренными в ходе" in line:
            days += dates_in(" ".join(lines[place : place + 2]).partition("одобренными")[2])[:1]
    return max(days, default=None)
