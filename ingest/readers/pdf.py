"""PDF: spans to lines, lines to paragraphs."""

import re
from collections import Counter
from dataclasses import dataclass

import pymupdf

from ingest.blocks import Source
from ingest.readers import ocr
from ingest.readers.colours import is_link
from ingest.readers.format import Format, cut_short
from ingest.readers.furniture import by_first_letters, by_words_and_height, strip_furniture
from ingest.readers.layout import Layout, Line
from ingest.readers.limits import MAX_PAGES
from ingest.readers.lines import paragraphs
from ingest.readers.pdf_spans import Span, join_spans, rows_of, spans_of
from ingest.readers.pdf_tables import cut_tables, join_split_rows
from ingest.readers.pictures import unread
from kg.errors import BadInputError
from kg.progress import Progress

_RUSSIAN = re.compile("[а-яё]{2,}")
# So many pages take a second or two, and need no progress lines.
_QUICK = 150
# Positions agree to a point in a typeset file, and to a few in a scan.
_TOLERANCE, _OCR_TOLERANCE = 2.5, 11.0


@dataclass
class _Page:
    lines: list[Line]
    # Of each line: the colours of its words that are not links.
    colours: list[set[int]]
    width: int


def _read_pdf(data: bytes, progress: Progress) -> Source:
    # MuPDF would print what it repairs to stdout, among the Markdown.
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        with pymupdf.open(stream=data, filetype="pdf") as document:
            # MuPDF would give the pages that are left.
            if document.is_repaired and b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
                raise cut_short("PDF повреждён, у него нет конца")
            _check(document)
            return _read(document, progress)
    except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
        raise BadInputError("PDF повреждён: скачайте или сохраните его заново") from error


def _check(document: pymupdf.Document) -> None:
    if document.needs_pass:
        raise BadInputError("PDF зашифрован (защищён паролем): сохраните копию без пароля")
    if not len(document):
        raise BadInputError("PDF повреждён, в нём нет страниц: скачайте или сохраните его заново")
    if len(document) > MAX_PAGES:
        raise BadInputError(
            f"в PDF {len(document)} страниц, а предел — {MAX_PAGES}: разделите его на части"
        )


def _read(document: pymupdf.Document, progress: Progress) -> Source:
    source = Source([], len(document), bookmarks=[entry[1] for entry in document.get_toc()])
    pages, unreadable = [], []
    for page in document:
        if len(document) > _QUICK:
            progress("Чтение PDF", page.number, len(document))
        spans = spans_of(page, page.get_textpage(flags=pymupdf.TEXT_MEDIABOX_CLIP))
        if _is_unreadable(page, spans):
            unreadable.append(page.number + 1)
        pages.append(_page(page, spans))
    is_scan = len(unreadable) > len(pages) / 4
    for number, spans in _recognised(document, unreadable, is_scan, source, progress):
        pages[number - 1] = _page(document[number - 1], spans, recognised=True)
        source.ocr_pages.append(number)
    # A scanner may have laid its own recognised text over the pictures.
    if not unreadable and all(_is_picture(document[n]) for n in (0, len(pages) // 2, -1)):
        source.ocr_pages, is_scan = list(range(1, len(pages) + 1)), True
    if not is_scan and (pictured := _pictured(document)):
        source.doubts.append(unread(f"с. {', '.join(map(str, pictured))}"))
    if document.is_repaired:
        source.doubts.append("PDF повреждён и прочитан с восстановлением: он может быть неполным")
    _mark_tints(pages)
    _align(pages)
    key = by_first_letters if is_scan else by_words_and_height
    lines, source.furniture = strip_furniture([page.lines for page in pages], key)
    if lines:
        layout = Layout.of(lines, _OCR_TOLERANCE if is_scan else _TOLERANCE)
        source.blocks = paragraphs(join_split_rows(lines), layout)
    ocr.mend([block for block in source.blocks if block.page in source.ocr_pages])
    return source


def _recognised(
    document: pymupdf.Document,
    numbers: list[int],
    is_scan: bool,
    source: Source,
    progress: Progress,
) -> list[tuple[int, list[Span]]]:
    """A cover or a map among pages of text does not make the file a scan."""
    try:
        found = list(ocr.recognise(document, numbers, progress))
    except BadInputError as error:
        if is_scan:
            raise
        source.doubts.append(f"страницы {', '.join(map(str, numbers))} не прочитаны; {error}")
        return []
    return [
        (number, spans)
        for number, spans in found
        if is_scan or len(_RUSSIAN.findall(" ".join(span.text for span in spans))) > 10
    ]


def _pictured(document: pymupdf.Document) -> list[int]:
    """Pages with a picture, but for the cover and the logos that most pages repeat."""
    sizes = [{image[2:4] for image in page.get_images()} for page in document]
    pages_with = Counter(size for page in sizes for size in page)
    rare = {size for size, count in pages_with.items() if count <= max(1, len(sizes) // 3)}
    return [number for number, page in enumerate(sizes[1:], 2) if page & rare]


def _is_picture(page: pymupdf.Page) -> bool:
    pictures = (pymupdf.Rect(image["bbox"]) for image in page.get_image_info())
    return bool(sum(abs(picture) for picture in pictures) > abs(page.rect) / 2)


def _is_unreadable(page: pymupdf.Page, spans: list[Span]) -> bool:
    """A picture with next to no text, or a text layer whose letters are not the ones drawn."""
    text = " ".join(span.text for span in spans[:80])
    if len(text) < 300:
        if _is_picture(page):
            return True
        if not text:
            # Letters that were printed as outlines.
            return len(page.get_cdrawings()) > 200
    russian = sum(map(len, _RUSSIAN.findall(text.lower())))
    latin = len(re.findall(r"\b[A-Za-z]?[a-z]+\b(?<![^aeiouy]{4})[ ,.]", text)) * 6
    return len(text) > 80 and russian + latin < 0.25 * len(re.sub(r"[\d\s.,_+|-]", "", text))


def _page(page: pymupdf.Page, spans: list[Span], *, recognised: bool = False) -> _Page:
    number = page.number + 1
    rows = rows_of(spans)
    table_lines: list[Line] = []
    if not recognised:
        rows, table_lines = cut_tables(page, rows)
    lines = [(_line(row, number), {s.colour for s in row if not is_link(s.colour)}) for row in rows]
    lines += [(line, set()) for line in table_lines]
    lines.sort(key=lambda pair: pair[0].y)
    return _Page([a for a, _ in lines], [b for _, b in lines], round(page.rect.width))


def _line(row: list[Span], page: int) -> Line:
    main = max(row, key=lambda span: len(span.text))
    bold = row[0].bold and main.bold
    return Line(join_spans(row), page, row[0].left, row[-1].right, main.y, main.size, bold)


def _mark_tints(pages: list[_Page]) -> None:
    counts = Counter(colour for page in pages for colours in page.colours for colour in colours)
    body = max(counts, key=counts.__getitem__, default=0)
    for page in pages:
        for line, colours in zip(page.lines, page.colours, strict=True):
            if not line.bold and not line.cells:
                line.tinted = body not in colours if colours else None


def _align(pages: list[_Page]) -> None:
    """Moves pages to one left margin: scans drift, and books mirror their margins."""
    margins = [_margin(page) for page in pages]
    known = Counter(round(margin) for margin in margins if margin is not None)
    usual = max(known, key=known.__getitem__, default=0)
    for page, margin in zip(pages, margins, strict=True):
        if margin is not None and abs(margin - usual) > 1:
            for line in page.lines:
                line.left += usual - margin
                line.right += usual - margin


def _margin(page: _Page) -> float | None:
    wrapped = sorted(
        line.left
        for before, line in zip(page.lines, page.lines[1:], strict=False)
        if line.text[0].islower()
        and before.text[-1].isalpha()
        and before.right - before.left > 0.6 * page.width
        and line.tinted is False
        and line.left <= before.left + 3
        and not (line.bold or line.cells)
    )
    return wrapped[len(wrapped) // 3] if len(wrapped) > 3 else None


FORMAT = Format((".pdf",), _read_pdf, re.compile(rb"(?!PK).{0,1024}?%PDF-\d", re.DOTALL).match)
