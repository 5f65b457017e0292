"""The Кодекс system (Техэксперт, docs.cntd.ru): notes between rules, and a closing imprint."""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Role
from ingest.structure.markers import is_heading, marker

_RULE = re.compile(r"_{20,}")
_COMMENTARY = re.compile(r"Комментарий к (?:статье|главе|разделу|преамбуле)(?: [\d.IVXL-]+)?")
_IMPRINT = re.compile(r"Электронный текст документа|Редакция документа с учетом")
_LONGEST_NOTE = 400


def mark(blocks: list[Block]) -> Iterator[Block]:
    blocks = [part for block in blocks for part in _split_at_rules(block)]
    place = 0
    while place < len(blocks):
        block = blocks[place]
        place += 1
        if _COMMENTARY.fullmatch(block.text):
            block.role = Role.FURNITURE
        elif _IMPRINT.match(block.text):
            block.role = Role.FURNITURE
            for later in blocks[place : place + 6]:
                if later.bold or later.displayed or marker(later.text) or is_heading(later.text):
                    break
                later.role = Role.FURNITURE
        elif _RULE.fullmatch(block.text) and (length := _note_length(blocks, place)):
            text = " ".join(inner.text for inner in blocks[place : place + length])
            block = Block(text, block.page, role=Role.NOTE_ON_PREVIOUS)
            place += length + 1
        yield block


def _split_at_rules(block: Block) -> list[Block]:
    """A rule and the note under it are often lines of one paragraph."""
    pieces = [piece.strip() for piece in re.split(r"(_{20,})", block.text)]
    if len(pieces) == 1 or block.cells or (pieces[0] and pieces[-1]):
        return [block]
    return [Block(piece, block.page, role=block.role) for piece in pieces if piece]


def _note_length(blocks: list[Block], start: int) -> int:
    """How many blocks lie before the closing rule. The blanks of a form enclose no note."""
    for length, block in enumerate(blocks[start : start + _LONGEST_NOTE]):
        if _RULE.fullmatch(block.text):
            words = " ".join(inner.text for inner in blocks[start : start + length])
            return length if re.search(r"\d{4} года [N№]|Примечание изготовителя", words) else 0
        if marker(block.text) or is_heading(block.text):
            break
    return 0
