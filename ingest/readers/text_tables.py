"""Tables in plain text, whose columns are set apart by tabs or runs of spaces."""

import re

from ingest.structure.markers import is_heading, marker

_GAP = re.compile(r"[ \t]{3,}|\t ?| \t")
# A typewriter justifies a line with gaps of every width.
_JUSTIFIED = re.compile(r"\S  \S")
_FEWEST_WORDS = 1.5


def cells_of(rows: list[str]) -> list[tuple[str, ...]]:
    """Each line's cells, or none where it is no row of a table."""
    split = [_cells(row.strip()) for row in rows]
    filled = [place for place, row in enumerate(rows) if row.strip()]
    found: list[tuple[str, ...]] = [()] * len(rows)
    for order, place in enumerate(filled):
        cells = split[place]
        alike = [n for n in filled[max(order - 1, 0) : order + 2] if len(split[n]) == len(cells)]
        if len(cells) > 1 and not _is_numbered_text(cells):
            # Two columns may be a signature, or a heading with a wide space in it.
            is_row = len(alike) > 1 or is_heading(cells[0]) if len(cells) > 2 else len(alike) > 2
            found[place] = cells if is_row else ()
    return found


def _cells(row: str) -> tuple[str, ...]:
    cells = _GAP.split(row)
    # A line that was justified with wide gaps has a word in each.
    is_justified = _JUSTIFIED.search(row) or (
        "\t" not in row and len(cells) > 2 and len(row.split()) < _FEWEST_WORDS * len(cells)
    )
    return () if is_justified else tuple(cells)


def _is_numbered_text(cells: tuple[str, ...]) -> bool:
    """A word processor puts a tab after a number or a bullet."""
    found = marker(cells[0])
    is_label = (found and not found.rest) or re.fullmatch(r"\W|\w+(?: [\dIVXL.-]+)?\.", cells[0])
    return cells[0] == "Статья" or (bool(is_label or is_heading(cells[0])) and len(cells) == 2)
