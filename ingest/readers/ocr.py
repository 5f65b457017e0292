"""Pages with no usable text layer, recognised by Tesseract through PyMuPDF."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pymupdf

from ingest.blocks import Block, Role
from ingest.readers.limits import MAX_OCR_PAGES
from ingest.readers.pdf_spans import Span, spans_of
from ingest.structure.markers import Style, marker
from ingest.structure.numbers import follows
from kg.errors import BadInputError
from kg.progress import Progress

_DPI = 300
# The longer side of A3 at that resolution: a larger page is drawn coarser.
_MAX_PIXELS = 5000
# The Russian model has no Latin N.
_NUMBER_SIGN = re.compile(r"(?<= )(?:М|Ме|Мо|№о|№е|Ne) ?(?=\d+-Ф)")
_LOOK_ALIKES = {"6)": "б", "3)": "з", "0)": "о"}


def recognise(
    document: pymupdf.Document, numbers: list[int], progress: Progress
) -> Iterator[tuple[int, list[Span]]]:
    if not numbers:
        return
    if len(numbers) > MAX_OCR_PAGES:
        raise BadInputError(
            f"в PDF {len(numbers)} страниц без читаемого текста, а предел распознавания — "
            f"{MAX_OCR_PAGES}: возьмите файл с текстом или разделите этот"
        )
    folder = tessdata()
    for done, number in enumerate(numbers):
        progress("Распознавание текста", done, len(numbers))
        page = document[number - 1]
        dpi = min(_DPI, int(_MAX_PIXELS * 72 / max(page.rect.width, page.rect.height)))
        picture = page.get_pixmap(dpi=dpi)
        with pymupdf.open("pdf", picture.pdfocr_tobytes(language="rus", tessdata=folder)) as read:
            spans = spans_of(read[0], read[0].get_textpage())
        # Tesseract guesses a size for each line, and none of them means a raised number.
        size = median(span.size for span in spans) if spans else 0
        yield number, [Span(span.text + " ", span.left, span.right, span.y, size) for span in spans]


def tessdata() -> str:
    """The folder that holds Tesseract's Russian model."""
    try:
        folder = str(pymupdf.get_tessdata())
    except RuntimeError:
        folder = ""
    if not folder or not (Path(folder) / "rus.traineddata").exists():
        raise BadInputError(
            "в PDF нет читаемого текста (скан или испорченный текстовый слой): установите "
            "Tesseract с русским языком (apt install tesseract-ocr tesseract-ocr-rus, "
            "brew install tesseract-lang) или возьмите файл с текстом"
        )
    return folder


def mend(blocks: list[Block]) -> None:
    """Corrects the few misreadings that change the structure, and sets specks aside."""
    letter = ""
    for block in blocks:
        block.text = _NUMBER_SIGN.sub("№ ", block.text)
        look_alike = _LOOK_ALIKES.get(block.text[:2], "")
        if look_alike and letter and follows(letter, look_alike):
            block.text = look_alike + block.text[1:]
        if found := marker(block.text):
            letter = found.numbers[-1] if found.style is Style.LETTER else ""
        elif not re.search(r"\w{3}", block.text):
            block.role = Role.FURNITURE
