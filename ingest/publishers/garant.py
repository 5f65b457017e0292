"""Garant: grey «ГАРАНТ:» and «Информация об изменениях:» blocks, and footnotes."""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Role
from ingest.publishers.labels import GARANT_COMMENT, GARANT_HISTORY
from ingest.structure.markers import is_heading, is_repeal, marker

_LABEL = re.compile(f"(?P<history>{GARANT_HISTORY})|{GARANT_COMMENT}")
_VERSION_LINK = re.compile(r"См\. (?:текст |(?:предыдущую|будущую) редакцию)")
# How notes begin. Where the file has no colour, nothing else tells them from the law.
_WORDING = re.compile(
    r"См\. |Об? .* см\. |Согласно .* см\. "
    r"|(?:Федеральным (?:конституционным )?законом|Постановлением|Указом|Приказом) .{0,60}от \d.*"
    r"(?:внесены изменени|изложен[аоы]? в новой|дополнен[аоы]? |призна[нл]|приостановлен)"
    r"|(?:Статья|Часть|Пункт|Подпункт|Глава|Раздел|Наименование|Кодекс|Федеральный закон|Абзац)"
    r" [^.]*(?:\.\d[^.]*)*\b(?:дополнен|изменен)[аоы]? .* от \d+ \w+ \d{4} г\. [N№]"
)
_FOOTNOTE_MARK = re.compile(r"(?<=\S)\*\(\d+\)")
_FOOTNOTE = re.compile(r"\*(?:\(\d+\))? ?[А-ЯЁ]")
_SELF_ADVERTISEMENT = re.compile(
    r"См\. (?:Энциклопедии, позиции высших судов и другие )?комментарии к"
)


def mark(blocks: list[Block]) -> Iterator[Block]:
    if not any(_LABEL.match(block.text) or _VERSION_LINK.match(block.text) for block in blocks):
        yield from blocks
        return
    role = Role.TEXT
    note: Block | None = None
    previous: Block | None = None
    for block in blocks:
        if label := _LABEL.match(block.text):
            # History stands before its provision, but after the line that says it is repealed.
            role = Role.NOTE_ON_NEXT if label["history"] else Role.NOTE_ON_PREVIOUS
            block.text, note = block.text[label.end() :].strip(), None
            if not block.text:
                continue
        elif not block.is_text or not _is_note(block, role, note):
            role, note, previous = Role.TEXT, None, block
            block.text = _FOOTNOTE_MARK.sub("", block.text)
            yield block
            continue
        if note is not None and (_VERSION_LINK.match(block.text) or _is_cut(note, block)):
            note.text += " " + block.text
            continue
        note = block
        note.role = _role(block.text, role, previous)
        role = Role.NOTE_ON_PREVIOUS if role is Role.TEXT else role
        yield note


def _is_note(block: Block, role: Role, note: Block | None) -> bool:
    if block.bold or is_heading(block.text) or block.cells:
        return False
    if role is not Role.TEXT and (note is None or block.tinted):
        return True
    if note is not None and not note.tinted and _is_cut(note, block):
        return True
    return bool(_FOOTNOTE.match(block.text) or _WORDING.match(block.text)) and (
        block.tinted or not (note and note.tinted) or block.text.startswith("*")
    )


def _is_cut(note: Block, block: Block) -> bool:
    """Notes are set narrower than the law, so that their lines can pass for paragraphs."""
    return (block.text[0].islower() or block.text[0].isdigit()) and not (
        marker(block.text) or _VERSION_LINK.search(note.text) or note.text.endswith("РФ")
    )


def _role(text: str, role: Role, previous: Block | None) -> Role:
    if _SELF_ADVERTISEMENT.match(text):
        return Role.FURNITURE
    if _VERSION_LINK.match(text) or _FOOTNOTE.match(text):
        return Role.NOTE_ON_PREVIOUS
    if role is Role.TEXT:
        is_comment = text.startswith(("См.", "О")) or (previous and is_repeal(previous.text))
        return Role.NOTE_ON_PREVIOUS if is_comment else Role.NOTE_ON_NEXT
    return role
