"""Blocks as plain text, Markdown and DOCX. Whatever the words are, they stay words."""

import io
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum

from steering.opinion.blocks import Block, Style
from steering.opinion.characters import printable
from steering.opinion.layout import opinion_blocks
from steering.runs.records.answer import Answer

_WARNING = "Внимание: "
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$]|^[-+=]|(?<=\w):(?=//)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


class Format(StrEnum):
    """The values are the files' suffixes."""

    MARKDOWN = "md"
    DOCX = "docx"


def export(answer: Answer, form: Format) -> bytes:
    blocks = opinion_blocks(answer)
    return docx(blocks) if form is Format.DOCX else markdown(blocks).encode()


def plain(blocks: Iterable[Block]) -> str:
    prefixes = {Style.QUOTE: "  │ ", Style.WARNING: _WARNING, Style.ITEM: "— "}
    lines: list[str] = []
    previous = None
    for block in blocks:
        if block.style in (Style.HEADING, Style.LABEL) and previous not in (None, Style.HEADING):
            lines.append("")
        lines += [prefixes.get(block.style, "") + line for line in _lines(block)]
        previous = block.style
    return "\n".join(lines)


def markdown(blocks: Iterable[Block]) -> str:
    forms = {
        Style.TITLE: "# {}",
        Style.HEADING: "## {}",
        Style.LABEL: "**{}**",
        Style.PARAGRAPH: "{}",
        Style.QUOTE: "> {}",
        Style.WARNING: f"**{_WARNING.strip()}** {{}}",
        Style.ITEM: "- {}",
        Style.ROW: "- {}",
    }
    written = (
        "\n>\n".join(forms[block.style].format(_escaped(line)) for line in _lines(block))
        for block in blocks
    )
    return "\n\n".join(written) + "\n"


def docx(blocks: Iterable[Block]) -> bytes:
    from docx import Document
    from docx.shared import Cm, Pt, RGBColor

    styles = {Style.TITLE: "Title", Style.HEADING: "Heading 2", Style.ITEM: "List Bullet"}
    document = Document()
    properties = document.core_properties
    properties.author, properties.comments, properties.language = "Правограф", "", "ru-RU"
    properties.created = properties.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin, page.right_margin = Cm(2.5), Cm(2)
    table = None
    for block in blocks:
        if block.style is Style.ROW:
            cells = block.text.split("\t")
            table = table or document.add_table(0, len(cells), "Table Grid")
            for cell, text in zip(table.add_row().cells, cells, strict=True):
                cell.paragraphs[0].add_run(printable(text)).font.size = Pt(9)
            continue
        table = None
        for line in _lines(block):
            paragraph = document.add_paragraph(style=styles.get(block.style))
            is_warning = block.style is Style.WARNING
            run = paragraph.add_run(_WARNING * is_warning + line)
            if is_warning:
                run.font.color.rgb = RGBColor(0xA0, 0x1C, 0x1C)
            elif block.style is Style.LABEL:
                run.bold = paragraph.paragraph_format.keep_with_next = True
            elif block.style is Style.QUOTE:
                paragraph.paragraph_format.left_indent = Cm(1)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _lines(block: Block) -> list[str]:
    return [printable(line).strip() for line in block.lines]


def _escaped(line: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))
