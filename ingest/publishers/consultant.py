"""ConsultantPlus: boxed notes before a provision, and links to case law."""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Role
from ingest.publishers.labels import CONSULTANT_NOTE, LABEL
from ingest.structure.markers import is_heading, marker

_LABEL = re.compile(CONSULTANT_NOTE)
_LINKS = re.compile(
    r"Позиции высших судов по .*>>>|Перспективы и риски .*|Путеводител[ьи] по .*"
    r"|Ситуации, связанные со ст\..*|\(см\. текст в предыдущей редакции\)"
    r"|.{0,200}(?:введен|включен)[аоы]? в информационный банк отдельн.{0,40}"
)


def mark(blocks: list[Block]) -> Iterator[Block]:
    note: Block | None = None
    for block in blocks:
        text = block.text
        if label := _LABEL.match(text):
            note = Block(text[label.end() :].strip(), block.page, role=Role.NOTE_ON_NEXT)
            note.tinted = block.tinted
            yield note
        elif _LINKS.fullmatch(text):
            note = None
            yield Block(text, block.page, role=Role.FURNITURE)
        elif note is not None and _continues(note, block):
            note.text = f"{note.text} {text}".strip()
            note.tinted = block.tinted
        else:
            note = None
            yield block


def _continues(note: Block, block: Block) -> bool:
    """The note has no end marker but its colour. Without colour it is one paragraph."""
    if not note.text:
        return True
    if block.tinted and not block.bold:
        return not (is_heading(block.text) or LABEL.match(block.text))
    unfinished = note.text[-1].isalnum() and not (marker(block.text) or is_heading(block.text))
    return not note.tinted and (unfinished or block.text.startswith("См. "))
