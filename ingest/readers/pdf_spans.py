"""The pieces of text on a PDF page, put in reading order by where they stand."""

from dataclasses import dataclass

import pymupdf

from ingest.readers.spelling import raised

# Smaller type is a hidden mark, not words.
_LEAST_SIZE = 3


@dataclass(slots=True)
class Span:
    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    colour: int = 0


def spans_of(page: pymupdf.Page, text: pymupdf.TextPage) -> list[Span]:
    spans = []
    turn = page.rotation_matrix if page.rotation else None
    for block in text.extractDICT()["blocks"]:
        for line in block.get("lines", ()):
            # A watermark runs aslant.
            if min(abs(line["dir"][0]), abs(line["dir"][1])) > 0.2:
                continue
            upright = turn is None or line["dir"][0] > 0.9
            for span in line["spans"]:
                if span["size"] < _LEAST_SIZE:
                    continue
                box, origin = span["bbox"], span["origin"]
                if not upright:
                    box, origin = pymupdf.Rect(box) * turn, pymupdf.Point(origin) * turn
                if span["text"].strip():
                    bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD)
                    spans.append(
                        Span(
                            span["text"],
                            box[0],
                            box[2],
                            origin[1],
                            span["size"],
                            bold,
                            span["color"],
                        )
                    )
    return spans


def rows_of(spans: list[Span]) -> list[list[Span]]:
    """A justified line comes a word at a time, and a raised number stands above its line."""
    rows: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: -span.y):
        if rows and rows[-1][0].y - span.y < 0.55 * max(rows[-1][0].size, span.size):
            rows[-1].append(span)
        else:
            rows.append([span])
    for row in rows:
        row.sort(key=lambda span: span.left)
        # An indent typed as spaces is an indent all the same.
        first = row[0]
        first.left += (len(first.text) - len(first.text.lstrip())) * first.size * 0.27
    return rows[::-1]


def join_spans(row: list[Span]) -> str:
    pieces = [row[0].text]
    base = before = row[0]
    for span in row[1:]:
        # Bold is sometimes drawn as the same words twice.
        if span.text == before.text and abs(span.left - before.left) < 1:
            continue
        gap = span.left - before.right
        is_raised = span.size < 0.9 * base.size and base.y - span.y > 0.12 * base.size
        if gap > (0.3 if is_raised else 0.15) * base.size:
            pieces.append(" ")
        pieces.append(raised(span.text) if is_raised else span.text)
        before = span
        if not is_raised:
            base = span
    return " ".join("".join(pieces).split())
