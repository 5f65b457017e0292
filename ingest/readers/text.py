"""Plain text, with a paragraph on each line or wrapped at a width."""

import re
from itertools import pairwise

from charset_normalizer import from_bytes

from ingest.blocks import Block, Source, table_row
from ingest.readers import copied
from ingest.readers.format import Format
from ingest.readers.furniture import by_words, strip_furniture
from ingest.readers.layout import Layout, Line
from ingest.readers.limits import MAX_CHARACTERS
from ingest.readers.lines import paragraphs
from ingest.readers.text_tables import cells_of
from ingest.structure.markers import marker
from kg.errors import BadInputError

_ENCODINGS = ["utf_8", "utf_16", "cp1251", "koi8_r", "cp866"]
# A letter is one unit wide.
_SIZE = 2.0
_WIDEST = 200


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
    lines = copied.without_page_breaks(lines, source)
    if not is_wrapped([line.text for line in lines]):
        source.blocks = [
            table_row(list(line.cells), line.page) if line.cells else Block(line.text, line.page)
            for line in lines
        ]
        return source
    lines = copied.with_whole_headings(copied.as_printed(lines, source), source)
    layout = Layout.of(lines, tolerance=1)
    source.blocks = paragraphs(copied.unglued(lines, layout, source), layout)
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
    lines = []
    rows = text.split("\n")
    for y, (typed, cells) in enumerate(zip(rows, cells_of(rows), strict=True)):
        if row := typed.expandtabs(4).rstrip():
            left = len(row) - len(row.lstrip())
            lines.append(Line(" ".join(row.split()), page, left, len(row), y, _SIZE, cells=cells))
    return lines


FORMAT = Format((".txt",), lambda data, progress: read_text(decode(data)))
