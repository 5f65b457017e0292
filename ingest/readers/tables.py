"""Tables in word-processor files and web pages, where many only lay out or frame paragraphs."""

import re

from ingest.blocks import Block, table_row
from ingest.structure.markers import article_heading

Cell = list[Block]
_NUMBERED = re.compile(r"\w+ \S+\.(?: |$)")


def table_blocks(rows: list[list[Cell]]) -> list[Block]:
    rows = [[[b for b in cell if b.text.strip()] for cell in row] for row in rows]
    rows = [row for row in rows if any(row)]
    blocks = [block for row in rows for cell in row for block in cell]
    holds_law = any(_holds_article([cell for cell in row if cell]) for row in rows)
    if not holds_law and sum(sum(map(bool, row)) > 1 for row in rows) > 1:
        return [table_row([" ".join(b.text for b in cell) for cell in row]) for row in rows]
    # One cell round a few paragraphs is a box.
    if len(rows) == 1 and sum(map(bool, rows[0])) == 1 and not holds_law:
        for block in blocks:
            block.tinted = True
    return blocks


def _holds_article(cells: list[Cell]) -> bool:
    """A row of data may name an article too: «Статья 7 Правил | Фонд | 60 процентов»."""
    for cell in cells:
        for block in cell:
            if article_heading(text := " ".join(block.text.split())):
                is_numbered = len(cells) == 2 and _NUMBERED.match(text)
                if len(cells) == 1 or len(cell) > 1 or is_numbered:
                    return True
    return False
