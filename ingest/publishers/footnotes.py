"""Footnotes, moved from the foot of the page or of the act to the words that bear their mark."""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Role

_NUMBERED = r"\*\(\d+\)|<(?:\d+|\*+)>"
_MARK = re.compile(rf" ?({_NUMBERED})")
_FOOTNOTE = re.compile(rf"({_NUMBERED}) ?\S.{{5}}|(\*+) ?\(?[А-ЯЁ].*[.)]$|Сноска исключена")


def mark(blocks: list[Block]) -> Iterator[Block]:
    bearers: dict[str, int] = {}
    footnotes: dict[int, list[Block]] = {}
    for place, block in enumerate(blocks):
        if not block.is_text or block.cells:
            continue
        if found := _FOOTNOTE.match(block.text):
            block.role = Role.NOTE_ON_PREVIOUS
            if found[1] in bearers:
                footnotes.setdefault(bearers[found[1]], []).append(block)
        elif "*(" in block.text or "<" in block.text:
            bearers |= dict.fromkeys(_MARK.findall(block.text), place)
    moved = {id(footnote) for notes in footnotes.values() for footnote in notes}
    for place, block in enumerate(blocks):
        if place in footnotes:
            block.text = _MARK.sub("", block.text)
        if id(block) not in moved:
            yield block
        yield from footnotes.get(place, ())
