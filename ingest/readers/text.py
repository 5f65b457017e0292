"""Plain text, with a paragraph on each line or wrapped at a width."""

import re
from itertools import pairwise, takewhile

from charset_normalizer import from_bytes

from ingest.blocks import Block, Source
from ingest.publishers.labels import STAMP
from ingest.readers.format import Format
from ingest.readers.furniture import by_words, strip_furniture
from ingest.readers.layout import Layout, Line
from ingest.readers.limits import MAX_CHARACTERS
from ingest.readers.lines import paragraphs
from ingest.report import excerpt
from ingest.structure.markers import marker
from kg.errors import BadInputError

_ENCODINGS = ["utf_8", "utf_16", "cp1251", "koi8_r", "cp866"]
# A letter is one unit wide.
_SIZE = 2.0
_WIDEST = 200
_DIGITS = re.compile(r"[\d./]+")
# Where nothing but a dash can have stood: «(далее - оператор)», «пункты 2 - 11».
_LOST_DASH = re.compile(r"(?<=\(далее) (?![-–—]|также|по тексту|имену|соответ)|(?<=\d) (?=\d\d?\b)")


def decode(data: bytes) -> str:
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if found is None:
        raise BadInputError("это не текст в известной кодировке: сохраните его в UTF-8")
    if len(text := str(found)) > MAX_CHARACTERS:
        raise too_long()
    return re.sub("\r\n?|[\v\x85\u2028\u2029]", "\n", text)


def too_long() -> BadInputError:
    return BadInputError(
        f"в тексте больше {MAX_CHARACTERS // 10**6} млн знаков, это предел: разделите его"
    )


def read_text(text: str) -> Source:
    sheets = text.split("\f")
    paged = len(sheets) > 1
    pages = [_lines(sheet, number if paged else None) for number, sheet in enumerate(sheets, 1)]
    lines, furniture = strip_furniture(pages, by_words) if paged else (pages[0], [])
    source = Source([], len(sheets) if paged else None, furniture=furniture)
    lines = _without_page_breaks(lines, source)
    if not is_wrapped([line.text for line in lines]):
        source.blocks = [Block(line.text, line.page) for line in lines]
        return source
    lines = _with_whole_headings(lines, source)
    layout = Layout.of(lines, tolerance=1)
    source.blocks = paragraphs(_unglued(lines, layout, source), layout)
    if layout.indent is None and not layout.spaced:
        source.doubts.append(
            "строки перенесены, а отступов нет: границы ненумерованных абзацев определены "
            "по длине строк"
        )
    return source


def is_wrapped(lines: list[str]) -> bool:
    """Whether sentences often run on from one line to the next."""
    texts = [text for line in lines if (text := line.strip())]
    run_on = sum(
        a.removesuffix("-")[-1:].isalpha() and len(a) < _WIDEST and b[0].islower() and not marker(b)
        for a, b in pairwise(texts)
    )
    # A title and a signature run on too, and may be most of a short letter's lines.
    unwrapped = sum(len(text) for text in texts if len(text) > _WIDEST)
    return run_on > max(len(texts) / 10, 1) and unwrapped < sum(map(len, texts)) / 2


def _lines(text: str, page: int | None) -> list[Line]:
    return [
        Line(" ".join(row.split()), page, len(row) - len(row.lstrip()), len(row.rstrip()), y, _SIZE)
        for y, row in enumerate(text.expandtabs(4).split("\n"))
        if row.strip()
    ]


def _without_page_breaks(lines: list[Line], source: Source) -> list[Line]:
    """Text copied from a PDF keeps its footers and headers, not always at the edges of pages."""
    known = {text for text in source.furniture if len(text) > 5}
    dropped = {place for place, line in enumerate(lines) if line.text in known}
    header = lines[0].text if lines else ""
    for place in (n for n, line in enumerate(lines) if STAMP.fullmatch(line.text)):
        dropped.add(place)
        for side in (range(place - 1, 0, -1), range(place + 1, len(lines))):
            dropped.update(
                takewhile(
                    lambda n: _DIGITS.fullmatch(lines[n].text) or lines[n].text == header, side
                )
            )
    source.furniture += {_DIGITS.sub("0", lines[n].text): lines[n].text for n in dropped}.values()
    kept: list[Line] = []
    shift = 0.0
    for place, line in enumerate(lines):
        if place not in dropped:
            if kept and place - 1 in dropped:
                shift = line.y - kept[-1].y - 1
            line.y -= shift
            kept.append(line)
    return kept


def _with_whole_headings(lines: list[Line], source: Source) -> list[Line]:
    """Copying from a PDF can part the word «Статья» from its number."""
    for place, line in enumerate(lines):
        if line.text == "Статья":
            rest = next((later for later in lines[place : place + 3] if marker(later.text)), None)
            if rest is not None:
                line.text, rest.text = "", f"Статья {rest.text}"
                source.doubts.append(f"заголовок собран из разорванных строк: {excerpt(rest.text)}")
    return [line for line in lines if line.text]


def _unglued(lines: list[Line], layout: Layout, source: Source) -> list[Line]:
    """pdftotext takes a dash at the end of a line for a hyphen: it drops it and joins the lines."""
    glued = [line for line in lines if line.right > 1.3 * layout.right]
    if len(glued) < len(lines) / 50:
        for line in glued:
            line.text, restored = _LOST_DASH.subn(" - ", line.text, count=1)
            start = int(layout.right) * 3 // 4
            outcome = "восстановлено" if restored else "могло пропасть"
            source.doubts.append(
                f"на стыке склеенных строк {outcome} тире: {excerpt(line.text[start:])}"
            )
    return lines


FORMAT = Format((".txt",), lambda data, progress: read_text(decode(data)))
