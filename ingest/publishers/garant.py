"""Garant: grey «ГАРАНТ:» and «Информация об изменениях:» blocks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ingest.blocks import Block, Role
from ingest.publishers.labels import GARANT_COMMENT, GARANT_HISTORY
from ingest.structure.markers import is_heading, marker

_LABEL = re.compile(f"(?P<history>{GARANT_HISTORY})|{GARANT_COMMENT}")
_VERSION_LINK = re.compile(r"См\. (?:текст |(?:предыдущую|будущую) редакцию)")
# How notes begin. Where the file has no colour, nothing else tells them from the law.
_WORDING = re.compile(
    r"См\. |Об? .* см\. |Согласно .* см\. "
    r"|(?:Федеральным (?:конституционным )?законом|Постановлением|Указом|Приказом) .{0,60}от \d"
    r".{0,2000}(?:внесены изменени|изложен[аоы]? в новой|дополнен[аоы]? |призна[нл]|приостановлен)"
    r"|(?:Статья|Часть|Пункт|Подпункт|Глава|Раздел|Наименование|Кодекс|Федеральный закон|Абзац)"
    r" [^.]*(?:\.\d[^.]*)*\b(?:дополнен|изменен)[аоы]? .{0,300} от \d+ \w+ \d{4} г\. [N№]"
)
_SELF_ADVERTISEMENT = re.compile(
    r"См\. (?:Энциклопедии, позиции высших судов и другие )?комментарии к"
)


def mark(blocks: list[Block]) -> list[Block]:
    if not any(_LABEL.match(block.text) or _VERSION_LINK.match(block.text) for block in blocks):
        return blocks
    marked = list(_marked(blocks))
    texts = [place for place, block in enumerate(marked) if block.is_text]
    # Inside an article a comment stands before its provision.
    for before, after in pairwise(texts):
        if not is_heading(marked[before].text) and marker(marked[after].text):
            for note in marked[before + 1 : after]:
                if note.is_note and not _VERSION_LINK.match(note.text):
                    note.role = Role.NOTE_ON_NEXT
    return marked


def _marked(blocks: list[Block]) -> Iterator[Block]:
    role = Role.TEXT
    note: Block | None = None
    for block in blocks:
        if label := _LABEL.match(block.text):
            role = Role.NOTE_ON_NEXT if label["history"] else Role.NOTE_ON_PREVIOUS
            block.text, note = block.text[label.end() :].strip(), None
            if not block.text:
                continue
        elif not block.is_text or not _is_note(block, role, note):
            role, note = Role.TEXT, None
            yield block
            continue
        if note is not None and (_VERSION_LINK.match(block.text) or _is_cut(note, block)):
            note.text += " " + block.text
            continue
        note = block
        note.role = _role(block.text, role)
        role = Role.NOTE_ON_PREVIOUS if role is Role.TEXT else role
        yield note


def _is_note(block: Block, role: Role, note: Block | None) -> bool:
    if block.bold or is_heading(block.text) or block.cells:
        return False
    if role is not Role.TEXT and (note is None or block.tinted):
        return True
    if note is not None and not note.tinted and _is_cut(note, block):
        return True
    return bool(_WORDING.match(block.text)) and (block.tinted or not (note and note.tinted))


def _is_cut(note: Block, block: Block) -> bool:
    """Notes are set narrower than the law, so that their lines can pass for paragraphs."""
    return (block.text[0].islower() or block.text[0].isdigit()) and not (
        marker(block.text) or _VERSION_LINK.search(note.text) or note.text.endswith("РФ")
    )


def _role(text: str, role: Role) -> Role:
    if _SELF_ADVERTISEMENT.match(text):
        return Role.FURNITURE
    if _VERSION_LINK.match(text) or (role is Role.TEXT and text.startswith(("См.", "О"))):
        return Role.NOTE_ON_PREVIOUS
    return Role.NOTE_ON_NEXT if role is Role.TEXT else role
