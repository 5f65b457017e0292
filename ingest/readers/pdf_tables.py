"""Ruled tables on a PDF page."""

from bisect import bisect
from dataclasses import dataclass, field
from itertools import pairwise

import pymupdf

from ingest.readers.layout import Line
from ingest.readers.pdf_spans import Span, join_spans, rows_of

_THIN = 2.0


@dataclass(frozen=True)
class _Rule:
    at: float
    start: float
    end: float

    def crosses(self, position: float) -> bool:
        return self.start <= position <= self.end


@dataclass
class _Band:
    """The strip between two horizontal rules."""

    top: float
    bottom: float
    walls: list[float]
    # Whether the rule above crosses the first column.
    ruled: bool
    cells: list[str] = field(default_factory=list)

    def holds(self, span: Span) -> bool:
        inside = self.walls[0] <= (span.left + span.right) / 2 < self.walls[-1]
        return inside and self.top < span.y - span.size / 3 <= self.bottom

    def fill(self, spans: list[Span]) -> None:
        columns: list[list[Span]] = [[] for _ in self.walls[1:]]
        for span in filter(self.holds, spans):
            columns[bisect(self.walls, (span.left + span.right) / 2) - 1].append(span)
        self.cells = [" ".join(map(join_spans, rows_of(column))) for column in columns]


def cut_tables(page: pymupdf.Page, rows: list[list[Span]]) -> tuple[list[list[Span]], list[Line]]:
    """The rows of spans outside tables, and a line for each row of a table."""
    # Reading a page's drawings takes as long as reading its text, so look for columns first.
    if not any(_has_columns(row) for row in rows[2:-2] or rows):
        return rows, []
    spans = [span for row in rows for span in row]
    lines = []
    for table in _tables(page):
        for band in table:
            band.fill(spans)
        spans = [span for span in spans if not any(band.holds(span) for band in table)]
        for band in _with_one_header(table):
            if any(band.cells):
                text, cells = " | ".join(band.cells), tuple(band.cells)
                left, right = band.walls[0], band.walls[-1]
                lines.append(Line(text, page.number + 1, left, right, band.top, 10, cells=cells))
    return (rows_of(spans), lines) if lines else (rows, [])


def join_split_rows(lines: list[Line]) -> list[Line]:
    """A row may go on overleaf."""
    joined: list[Line] = []
    for line in lines:
        before = joined[-1] if joined else None
        filled = [cell for cell in line.cells if cell]
        if (
            before
            and filled
            and len(before.cells) == len(line.cells) > 1
            and before.page != line.page
            and all(cell[0].islower() for cell in filled)
        ):
            pairs = zip(before.cells, line.cells, strict=True)
            before.cells = tuple(f"{a} {b}".strip() for a, b in pairs)
        else:
            joined.append(line)
    return joined


def _tables(page: pymupdf.Page) -> list[list[_Band]]:
    across, down = _rules(page)
    levels = _distinct([rule.at for rule in across] + [y for r in down for y in (r.start, r.end)])
    runs: list[list[_Band]] = [[]]
    for top, bottom in pairwise(levels):
        walls = _distinct([rule.at for rule in down if rule.crosses((top + bottom) / 2)])
        if len(walls) > 1:
            ruled = any(abs(r.at - top) <= 2 * _THIN and r.crosses(walls[0] + 5) for r in across)
            runs[-1].append(_Band(top, bottom, walls, ruled))
        else:
            runs.append([])
    # A box round a note has two walls; a table has some row with more.
    return [run for run in runs if any(len(band.walls) > 2 for band in run)]


def _with_one_header(table: list[_Band]) -> list[_Band]:
    """Two tiers become one: «Категория» over «1 | 2» is «Категория 1 | Категория 2»."""
    upper, *rest = table
    if not rest or rest[0].ruled or not 2 < len(upper.walls) < len(rest[0].walls):
        return table
    lower = rest[0]
    above = [bisect(upper.walls[1:-1], (a + b) / 2) for a, b in pairwise(lower.walls)]
    lower.cells = [
        f"{upper.cells[n]} {own}".strip() for n, own in zip(above, lower.cells, strict=True)
    ]
    return rest


def _has_columns(row: list[Span]) -> bool:
    gaps = [b.left - a.right for a, b in pairwise(row)]
    if not gaps or max(gaps) < 1.2 * row[0].size:
        return False
    # The gaps of a justified line are all alike.
    return len(gaps) < 3 or max(gaps) > 1.5 * sorted(gaps)[len(gaps) // 2]


def _rules(page: pymupdf.Page) -> tuple[list[_Rule], list[_Rule]]:
    across, down = [], []
    for drawing in page.get_cdrawings():
        for kind, *points in drawing["items"]:
            if kind not in ("l", "re"):
                continue
            box = pymupdf.Rect(*points[:2] if kind == "l" else points[0]) * page.rotation_matrix
            box.normalize()
            stroked = "s" in drawing["type"]
            if box.width > _THIN and (box.height <= _THIN or stroked):
                across += [_Rule(y, box.x0, box.x1) for y in (box.y0, box.y1)]
            if box.height > _THIN and (box.width <= _THIN or stroked):
                down += [_Rule(x, box.y0, box.y1) for x in (box.x0, box.x1)]
    # The underline of a link stops short of the walls.
    walls = _distinct([rule.at for rule in down])
    return [r for r in across if any(abs(r.start - x) < 2 * _THIN for x in walls)], down


def _distinct(positions: list[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted(positions):
        if not kept or position - kept[-1] > 2 * _THIN:
            kept.append(position)
    return kept
