"""An act's title block: its kind, date, number, title, edition, and whether it is repealed."""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import dropwhile, islice, takewhile

from ingest.blocks import Block
from ingest.structure.acts import ActText
from ingest.structure.markers import division_level, is_finished
from ingest.structure.repeal import MARK, Repeal, read_repeal
from ingest.structure.requisites import NUMBER, read_issuer, read_review, region_in, scattered
from kg.law.act import ActKind
from kg.law.issuers import BODY
from kg.law.kinds import HEADS, classify, head_of
from kg.russian.dates import DATE, dates_in
from kg.russian.sentences import has_predicate
from kg.russian.spelling import fold

# With no kind, the word that the line begins with and the issuer tell it.
_KINDS = (
    (ActKind.CONSTITUTION, r"конституция(?: российской| рф|$)"),
    (ActKind.FEDERAL_CONSTITUTIONAL_LAW, r"федеральный конституционный закон"),
    (ActKind.FEDERAL_LAW, r"федеральный закон"),
    (ActKind.LAW, r"закон|(?:[\w-]+ ){0,2}кодекс|основы законодательства"),
    (ActKind.PRACTICE_REVIEW, r"обзор (?!документа)\w+"),
    (ActKind.OTHER, "|".join(head for head in HEADS if head not in ("Обзор", "Акт"))),
)
_KIND_PATTERNS = [
    (kind, re.compile(rf"[\"«]?(?:российская федерация )?(?:{words})\b", re.IGNORECASE))
    for kind, words in _KINDS
]
# A PDF may give the issuer and the kind under it as one line.
_GLUED_KIND = re.compile(
    r" (?=(?:ПОСТАНОВЛЕНИЕ|РАСПОРЯЖЕНИЕ|ПРИКАЗ|ПИСЬМО|РЕШЕНИЕ)\b(?<!ННОЕ ПИСЬМО))"
)
_DATED = re.compile(rf"(?P<date>{DATE})(?: ?г\.?| года?)?[ ,|]*{NUMBER}", re.IGNORECASE)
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
    # The word that names an act other than a law.
    head: str = ""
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
    lines = _title_lines(result.blocks)
    bare = [text for line in lines if (text := _BRACKETS.sub("", line).strip())]
    result.kind, place = _kind(bare)
    result.code_part = next((line for line in bare if division_level(line) == "part"), "")
    result.adopted, result.number = _date_and_number(bare[max(place - 4, 0) :], act.signature)
    if result.kind is ActKind.PRACTICE_REVIEW:
        result.head = "Обзор"
        unquoted = [line.lstrip('"«') for line in lines]
        start = next(
            n for n, line in enumerate(unquoted) if line.startswith(bare[place].lstrip('"«')[:12])
        )
        result.issuer, result.adopted, result.number, result.title = read_review(unquoted, start)
    elif result.kind is not None:
        result.title = _title(bare, place)
        if result.kind in (ActKind.LAW, ActKind.OTHER):
            _read_issuer(result, bare, place)
    everything = [block.text for block in result.blocks]
    result.amended = _stated_edition(lines) or _last_amendment(everything)
    # Other notes may speak of amendments that this text does not have.
    own = [*lines, *(text for text in everything if text.startswith(("(", "Начало действия")))]
    days = dates_in(" ".join(_EFFECTIVE.findall(" ".join(own))))
    result.effective = max(days, default=None)
    result.repeal = read_repeal(result.blocks)
    return result


def _title_lines(blocks: list[Block]) -> list[str]:
    # ConsultantPlus puts the words that it adds to a letter's title in angle brackets.
    texts = [
        _closed_up(re.sub("[<>]", "", block.text)).strip() for block in blocks if block.is_text
    ]
    # The first page's header is the title, cut short.
    texts = [
        a
        for a, b in zip(texts, [*texts[1:], ""], strict=False)
        if len(a) < 40 or not b.startswith(a)
    ]
    split = (_GLUED_KIND.split(text, 1) if BODY.match(fold(text)) else [text] for text in texts)
    return [line for lines in split for line in lines if line]


def _read_issuer(result: TitleBlock, lines: list[str], place: int) -> None:
    issuer = read_issuer(lines, place)
    if result.kind is ActKind.LAW:
        # A regional code names its region in its title.
        result.issuer = region_in(issuer.name) or region_in(_before_subject(lines[place])[:120])
        if not result.issuer:
            return
    else:
        result.head = head_of(lines[place].lstrip('"«'))
        result.kind, result.issuer = classify(result.head, issuer.name)
    own = [_before_subject(line) for line in lines[max(place - 2, 0) : issuer.end + 4]]
    if issuer.number or not result.number:
        adopted, number = scattered([line for line in own if not _PASSED.match(line)])
        result.adopted, result.number = adopted or result.adopted, issuer.number or number
    result.title = result.title or _plain_title(lines, place, issuer.end)


def _plain_title(lines: list[str], place: int, start: int) -> str:
    """One that does not begin with «О»: «Вопросы Генерального штаба»."""
    cover = " ".join(lines[place : place + 4])
    if quoted := re.search(rf"{NUMBER} [\"«](?P<title>.{{5,3000}})[\"»]", cover):
        return _balanced(quoted["title"])
    is_requisite = re.compile(rf"(?:от |г\. |[N№] ?\S*\d|{DATE}|Москва$)", re.IGNORECASE).match
    rest = dropwhile(is_requisite, lines[start:])
    words = takewhile(lambda line: not (is_requisite(line) or _is_other(line)), rest)
    title = " ".join(islice(words, 6))
    return "" if is_finished(title) or has_predicate(title) else title


def _is_other(line: str) -> bool:
    return bool(_PASSED.match(line) or _ABOUT_EDITION.match(line) or _KIND_ALONE.fullmatch(line))


def _before_subject(line: str) -> str:
    """A title may cite the act that it amends."""
    return re.split(r"(?:^|[\"« ])(?:О|Об|ОБ) ", line)[0]


def _preamble_start(front: list[Block]) -> int:
    """The preamble is the prose that ends the front matter; in a ruling, headings may divide it."""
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
    texts = [(place, block) for place, block in enumerate(front[:start]) if block.is_text]
    kind, named = _kind([block.text for _, block in texts])
    if kind not in (ActKind.OTHER, ActKind.PRACTICE_REVIEW):
        return start
    prose = (n for n, block in texts[named + 1 :] if _is_sentence(block))
    return next(prose, start)


def _is_sentence(block: Block) -> bool:
    text = block.text
    is_long = is_finished(text) and len(text) > 60 and not _SUBJECT.match(text)
    return is_long and not _is_title_line(block) and has_predicate(text)


def _is_title_line(block: Block) -> bool:
    text = block.text
    if block.bold or block.displayed or block.tinted or text.isupper() or text.startswith("("):
        return True
    if _PASSED.match(text) or _ABOUT_EDITION.match(text) or MARK.match(text):
        return True
    return bool(re.match(rf"от {DATE}|\d+(?:, \d+)* [а-я]+[, ]", text)) or bool(
        _kind([text])[0]
        and _DATED.search(text[:110])
        and not text.endswith(":")
        and not (is_finished(text) and has_predicate(re.sub(r"[\"«].*[\"»]|\(.*\)", "", text)))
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
    if not line or line[0].islower():
        return None
    # A title may be broken after its first word.
    joined = " ".join([line, *lines[place + 1 : place + 2]])
    is_named = line.upper() == "ОБЗОР" or any(p.match(line) for _, p in _KIND_PATTERNS)
    found = (kind for kind, p in _KIND_PATTERNS if p.match(joined) or p.match(line))
    return next(found, None) if is_named else None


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
        if not same_case or _is_other(text) or re.search(DATE, text[:40]) or division_level(text):
            break
        words.append(text)
    return " ".join(words)


def _balanced(title: str) -> str:
    """Publishers close nested quotation marks once."""
    return title + '"' * (title.count('"') % 2) + "»" * (title.count("«") - title.count("»"))


def _date_and_number(lines: list[str], signature: list[Block]) -> tuple[date | None, str]:
    own = [line for line in lines if not (MARK.match(line) or line.startswith("Зарегистр"))]
    before_subject = [_before_subject(line) for line in own]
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
