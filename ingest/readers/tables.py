"""Tables in word-processor files and web pages, where many only lay out or frame paragraphs."""

from ingest.blocks import Block, table_row
from ingest.structure.markers import article_heading

Cell = list[Block]


def table_blocks(rows: list[list[Cell]]) -> list[Block]:
    rows = [[[b for b in cell if b.text.strip()] for cell in row] for row in rows]
    rows = [row for row in rows if any(row)]
    blocks = [block for row in rows for cell in row for block in cell]
    holds_law = any(article_heading(" ".join(block.text.split())) for block in blocks)
    if not holds_law and sum(sum(map(bool, row)) > 1 for row in rows) > 1:
        return [table_row([" ".join(b.text for b in cell) for cell in row]) for row in rows]
    # One cell round a few paragraphs is a box.
    if len(rows) == 1 and sum(map(bool, rows[0])) == 1 and not holds_law:
        for block in blocks:
            block.tinted = True
    return blocks
