"""Where each act in a file begins, where its body begins, and where it is signed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ingest.blocks import Block
from ingest.structure.markers import (
    ROMAN_HEADING,
    Style,
    article_heading,
    division_level,
    is_finished,
    is_punctuated,
    marker,
)
from ingest.structure.numbers import is_first
from ingest.structure.requisites import NUMBER
from ingest.structure.sections import is_heading_line
from kg.russian.dates import DATE

_POST = re.compile(
    r"(?:Президент|Председател|Заместитель|Первый заместитель|Директор|Министр|Руководитель|Глава"
    r"|Губернатор|Мэр|Начальник|Секретарь|Исполняющий обязанности|И\. ?о\.|Врио|Временно испол"
    r"|Судья|Статс-секретарь|Вице-|Главный |Действительный государств|Государственный советник)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?:^|\s)(?:[А-ЯЁ]\. ?){1,2}[А-ЯЁ][А-ЯЁа-яё-]+$|[а-яё] (?:[А-ЯЁ]\. ?){2}$")
_PLACE = (
    r"(?:(?:г\. )?Москва(?:,? (?:Кремль|Дом Советов \w+|Московская .{1,20}))?"
    r"|г\. [А-Я][\w -]{2,25}?)"
)
_ISSUED = re.compile(rf"(?:{_PLACE}[,.]? ?)?(?:{DATE}(?: ?г\.| года?)?,? ?)?(?:{NUMBER})?")
_SIGNED_AT = re.compile(r"Москва, (?:Кремль|Дом Советов)")
_KIND_LINE = re.compile(
    r"(?:российская федерация ?)?(?:федеральный (?:конституционный )?закон|указ|приказ"
    r"|постановление|распоряжение|письмо|закон(?: российской федерации)?)?",
    re.IGNORECASE,
)
_COVER_LINE = re.compile(
    rf"\"?(?:Федеральный (?:конституционный )?закон|Закон|Указ|Приказ|Постановление"
    r"|Распоряжение"
    rf"|[А-Я][\w-]+ кодекс|Кодекс).{{0,80}} от {DATE}.{{0,8}} [N№] ?\d",
)
_LONGEST_SIGNATURE_LINE = 160


@dataclass
class ActText:
    front: list[Block] = field(default_factory=list)
    body: list[Block] = field(default_factory=list)
    signature: list[Block] = field(default_factory=list)
    # Whatever follows the signature: annexes, footnotes.
    back: list[Block] = field(default_factory=list)
    contents: list[Block] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [*self.contents, *self.front, *self.body, *self.signature, *self.back]


def split_acts(blocks: list[Block]) -> list[ActText]:
    acts = []
    start, signed = 0, range(-1, -1)
    while start < len(blocks):
        # Unsigned acts would each search to the end of the file.
        signed = signed if signed.start >= start else _signature(blocks, start)
        act, start = _read_act(blocks, start, signed)
        acts.append(act)
    return acts


def _read_act(blocks: list[Block], start: int, signed: range) -> tuple[ActText, int]:
    contents = _contents(blocks, start)

    def places(stop: int = signed.start) -> Iterator[int]:
        return (n for n in range(start, stop) if n not in contents)

    # Above an act's first article, a numbered line is a web page's menu or another article's tail.
    has_articles = any(_opens_body(blocks, n) and article_heading(blocks[n].text) for n in places())
    opening = (n for n in places() if _opens_body(blocks, n, points=not has_articles))
    first = _with_heading(blocks, next(opening, signed.start), start)
    act = ActText([blocks[n] for n in places(first)], contents=[blocks[n] for n in contents])
    end = _next_act(blocks, first, signed)
    act.body = blocks[first : min(signed.start, end)]
    if end > signed.start:
        act.signature, act.back = blocks[signed.start : signed.stop], blocks[signed.stop : end]
    return act, max(end, start + 1)


def _with_heading(blocks: list[Block], first: int, start: int) -> int:
    """An unnumbered heading between the preamble and the first point belongs to the body."""
    heading = first
    for place in reversed(range(max(first - 8, start), first)):
        before = blocks[place]
        if not before.is_text:
            continue
        if not is_heading_line(before):
            is_preamble = before.text.endswith(":") or len(before.text) > 150
            is_title = before.displayed or before.tinted or "зменени" in before.text[:30]
            return heading if is_preamble and is_punctuated(before.text) and not is_title else first
        if re.search(DATE, before.text) or before.text.startswith(("Принят", "Одобрен")):
            break
        heading = place
    return first


def _opens_body(blocks: list[Block], place: int, *, points: bool = False) -> bool:
    block = blocks[place]
    if not block.is_text or block.cells:
        return False
    if (level := division_level(block.text)) == "part":
        # A separately adopted part of a code is named in the title block, above «Принят».
        later = [b.text for b in blocks[place + 1 : place + 4] if b.is_text]
        return not (later and later[0].startswith(("Принят", "от ")))
    found = marker(block.text)
    is_point = points and found is not None and found.style is Style.DOT
    return bool(level or is_point or article_heading(block.text) or ROMAN_HEADING.match(block.text))


def _contents(blocks: list[Block], start: int) -> range:
    """A table of contents: headings with nothing under them, whose numbers then come again."""
    first = next((n for n in range(start, len(blocks)) if _opens_body(blocks, n)), None)
    if first is None:
        return range(0)
    numbers: list[str] = []
    last, prose = first, 0
    for place in range(first, len(blocks)):
        block = blocks[place]
        if heading := article_heading(block.text):
            if numbers and heading.numbers[0] == numbers[0]:
                return range(first, last + 1) if len(numbers) > 1 else range(0)
            numbers += heading.numbers
            last = place
        elif place - last > 40 or (prose := prose + _is_prose(block)) > len(numbers) // 10:
            break
    return range(0)


def _is_prose(block: Block) -> bool:
    return block.is_text and is_finished(block.text) and not division_level(block.text)


def _signature(blocks: list[Block], start: int) -> range:
    for place in range(start, len(blocks)):
        block = blocks[place]
        if not _may_sign(block):
            continue
        if _POST.match(block.text) and not division_level(block.text):
            if (end := _signer(blocks, place)) > place:
                return range(place, _signature_end(blocks, end))
        elif _NAME.fullmatch(block.text) and place > start and is_finished(blocks[place - 1].text):
            return range(place, _signature_end(blocks, place + 1))
        elif _SIGNED_AT.match(block.text) or (
            place == len(blocks) - 1 and _ISSUED.fullmatch(block.text)
        ):
            return range(_under_seal(blocks, place), max(_signature_end(blocks, place), place + 1))
    return range(len(blocks), len(blocks))


def _under_seal(blocks: list[Block], place: int) -> int:
    """In a scan a seal covers the post and the name, and leaves scraps above «Москва, Кремль»."""
    for start in range(place, max(place - 8, 0), -1):
        before = blocks[start - 1]
        if not before.is_text or is_punctuated(before.text):
            return start
        if len(before.text) > 60 or marker(before.text) or article_heading(before.text):
            break
    return place


def _may_sign(block: Block) -> bool:
    # Two signatures may have been copied into one line.
    names = 1 + bool(_NAME.search(block.text[-40:]))
    return block.is_text and len(block.text) < _LONGEST_SIGNATURE_LINE * names


def _signer(blocks: list[Block], start: int) -> int:
    """The end of a post and a name that begin here, or `start` if they do not."""
    for place, block in enumerate(blocks[start : start + 6], start):
        if not _may_sign(block) or marker(block.text) or article_heading(block.text):
            break
        if _NAME.search(block.text) or re.search(r" Москва, Кремль", block.text):
            return place + 1
        if place > start and _SIGNED_AT.match(block.text):
            return place
        if block.text.endswith((".", ";", ":")):
            break
    return start


def _signature_end(blocks: list[Block], end: int) -> int:
    while end < len(blocks) and _POST.match(blocks[end].text) and _signer(blocks, end) > end:
        end = _signer(blocks, end)
    seen: set[str] = set()
    for block in blocks[end : end + 3]:
        # The next act's own date may stand right after this one's number.
        if not _ISSUED.fullmatch(block.text) or seen & {"N", "№"}:
            break
        seen |= set(block.text)
        end += 1
    return end


def _next_act(blocks: list[Block], first: int, signed: range) -> int:
    for place in range(first + 1, len(blocks)):
        block = blocks[place]
        if place in signed or not block.is_text:
            continue
        is_cover = _COVER_LINE.match(block.text) and not is_finished(block.text)
        is_next_part = place == signed.stop and division_level(block.text) == "part"
        if place >= signed.stop and block.text.startswith("ПИСЬМО"):
            return _title_start(blocks, place, signed.stop)
        if is_next_part and not _opens_body(blocks, place):
            return place
        if (is_cover or _KIND_LINE.fullmatch(block.text) or _is_code_title(block)) and _restarts(
            blocks, place, signed=place >= signed.stop
        ):
            return _title_start(blocks, place, signed.stop if place >= signed.stop else first + 1)
    return len(blocks)


def _is_code_title(block: Block) -> bool:
    return bool(re.fullmatch(r"(?i)[\w -]{0,40}кодекс [\w ]{0,50}(?:федерации|рсфср)", block.text))


def _restarts(blocks: list[Block], start: int, *, signed: bool) -> bool:
    for block in blocks[start : start + 80]:
        if not block.is_text:
            continue
        if heading := article_heading(block.text):
            return signed or is_first(heading.numbers[0])
        if found := marker(block.text):
            return signed and is_first(found.numbers[0])
    return False


def _title_start(blocks: list[Block], place: int, earliest: int) -> int:
    """A date, a number or an issuer may stand above the word that names the kind."""
    for _ in range(5):
        before = blocks[place - 1]
        is_title = before.text.isupper() or _ISSUED.fullmatch(before.text)
        if place <= earliest or before.cells or not is_title:
            break
        place -= 1
    return place
