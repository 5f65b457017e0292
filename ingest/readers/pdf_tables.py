"""Ruled tables on a PDF page."""

from dataclasses import dataclass
from itertools import pairwise

import pymupdf

from ingest.readers.lines import Line
from ingest.readers.pdf_spans import Span, join_spans, rows_of

_THIN = 2.0


@dataclass(frozen=True)
class _Rule:
    at: float
    start: float
    end: float

    def crosses(self, position: float) -> bool:
        return self.start <= position <= self.end


def cut_tables(page: pymupdf.Page, rows: list[list[Span]]) -> tuple[list[list[Span]], list[Line]]:
    """The rows of spans outside tables, and a line for each row of a table."""
    # Reading a page's drawings takes as long as reading its text, so look for columns first.
    if not any(_has_columns(row) for row in rows[2:-2] or rows):
        return rows, []
    across, down = _rules(page)
    spans = [span for row in rows for span in row]
    levels = _distinct([rule.at for rule in across] + [y for r in down for y in (r.start, r.end)])
    bands = [
        (top, bottom, _distinct([r.at for r in down if r.crosses((top + bottom) / 2)]))
        for top, bottom in pairwise(levels)
    ]
    lines = []
    for top, bottom, walls in _in_tables(bands):
        inside = [s for s in spans if top < s.y - s.size / 3 <= bottom and _between(s, walls)]
        cells = tuple(
            " ".join(map(join_spans, rows_of([s for s in inside if _between(s, [left, right])])))
            for left, right in pairwise(walls)
        )
        if any(cells):
            text = " | ".join(cells)
            lines.append(Line(text, page.number + 1, walls[0], walls[-1], top, 10, cells=cells))
            taken = set(map(id, inside))
            spans = [span for span in spans if id(span) not in taken]
    return (rows_of(spans), lines) if lines else (rows, [])


def join_split_rows(lines: list[Line]) -> list[Line]:
    """A row goes on overleaf, or below a rule that crosses only some of its columns."""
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


def _in_tables(
    bands: list[tuple[float, float, list[float]]],
) -> list[tuple[float, float, list[float]]]:
    """A box round a note has two walls; a table has some row with more."""
    runs: list[list[tuple[float, float, list[float]]]] = [[]]
    for band in bands:
        if len(band[2]) > 1:
            runs[-1].append(band)
        else:
            runs.append([])
    return [band for run in runs if any(len(walls) > 2 for *_, walls in run) for band in run]


def _has_columns(row: list[Span]) -> bool:
    gaps = [b.left - a.right for a, b in pairwise(row)]
    if not gaps or max(gaps) < 1.2 * row[0].size:
        return False
    # The gaps of a justified line are all alike.
    return len(gaps) < 3 or max(gaps) > 1.5 * sorted(gaps)[len(gaps) // 2]


def _between(span: Span, walls: list[float]) -> bool:
    return walls[0] <= (span.left + span.right) / 2 < walls[-1]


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
