"""Plain text, with a paragraph on each line or wrapped at a width."""

import re
from itertools import pairwise

from charset_normalizer import from_bytes

from ingest.blocks import Block, Source
from ingest.publishers.labels import STAMP
from ingest.readers.furniture import strip_furniture
from ingest.readers.lines import Layout, Line, paragraphs
from ingest.structure.markers import marker
from kg.errors import BadInputError

# A letter is one unit wide.
_SIZE = 2.0
_WIDEST = 200


def decode(data: bytes) -> str:
    found = from_bytes(data, cp_isolation=["utf_8", "cp1251", "utf_16"], threshold=1.0).best()
    if found is None or "\0" in str(found):
        raise BadInputError("это не текст в UTF-8 или Windows-1251: сохраните его в UTF-8")
    return re.sub("\r\n?|[\v\x85\u2028\u2029]", "\n", str(found).lstrip("\ufeff"))


def read_text(text: str) -> Source:
    sheets = text.split("\f")
    pages = [
        _lines(sheet, number if len(sheets) > 1 else None) for number, sheet in enumerate(sheets, 1)
    ]
    lines, furniture = strip_furniture(pages, typeset=False)
    source = Source([], len(sheets) if len(sheets) > 1 else None, furniture=furniture)
    if len(sheets) == 1:
        lines = _without_page_breaks(lines, source)
    if not is_wrapped([line.text for line in lines]):
        source.blocks = [Block(line.text, line.page) for line in lines]
        return source
    layout = Layout.of(lines, tolerance=1)
    source.blocks = paragraphs(lines, layout)
    if layout.indent is None and not any(layout.is_spaced(a, b) for a, b in pairwise(lines)):
        source.doubts.append(
            "строки перенесены, а отступов нет: границы ненумерованных абзацев определены "
            "по длине строк"
        )
    return source


def is_wrapped(lines: list[str]) -> bool:
    """Whether sentences often run on from one line to the next."""
    texts = [text for line in lines if (text := line.strip())]
    run_on = sum(
        a[-1].isalpha() and len(a) < _WIDEST and b[0].islower() and not marker(b)
        for a, b in pairwise(texts)
    )
    return run_on > len(texts) / 10


def _lines(text: str, page: int | None) -> list[Line]:
    return [
        Line(" ".join(row.split()), page, len(row) - len(row.lstrip()), len(row.rstrip()), y, _SIZE)
        for y, row in enumerate(text.expandtabs(4).split("\n"))
        if row.strip()
    ]


def _without_page_breaks(lines: list[Line], source: Source) -> list[Line]:
    """Text copied from a PDF keeps its footers and headers, with nothing to mark the pages."""
    dropped: set[int] = set()
    header = lines[0].text if lines else ""
    for place, line in enumerate(lines):
        if STAMP.fullmatch(line.text):
            dropped.add(place)
            for side in (range(place - 1, -1, -1), range(place + 1, len(lines))):
                for near in side:
                    if (
                        not re.fullmatch(r"[\d./]+", lines[near].text)
                        and lines[near].text != header
                    ):
                        break
                    dropped.add(near)
    source.furniture += {
        re.sub(r"\d+", "0", lines[n].text): lines[n].text for n in dropped
    }.values()
    kept: list[Line] = []
    shift = 0.0
    for place, line in enumerate(lines):
        if place not in dropped:
            if kept and place - 1 in dropped:
                shift = line.y - kept[-1].y - 1
            line.y -= shift
            kept.append(line)
    return kept
