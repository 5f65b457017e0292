"""What DOCX, ODT, RTF and HTML share: paragraphs that need not be the law's paragraphs."""

from collections.abc import Iterable
from dataclasses import replace

from ingest.blocks import Block, Source
from ingest.readers.text import is_wrapped, read_text
from ingest.structure.markers import is_heading, marker


def from_paragraphs(blocks: list[Block]) -> Source:
    """Sees through paragraphs that are really a typewriter's lines, and lines that are really
    paragraphs."""
    _forget_the_usual(blocks)
    lines = [line for block in blocks for line in block.text.split("\v")]
    if is_wrapped([block.text for block in blocks if not block.cells]) or (
        len(lines) > 3 * len(blocks) and is_wrapped(lines)
    ):
        return read_text("\n".join(lines))
    return Source([part for block in blocks for part in _split_at_breaks(block)])


def _forget_the_usual(blocks: list[Block]) -> None:
    """Where most of the text is grey or bold, that marks neither a note nor a heading."""
    half = sum(len(block.text) for block in blocks) / 2
    tinted = sum(len(block.text) for block in blocks if block.tinted) > half
    bold = sum(len(block.text) for block in blocks if block.bold) > half
    for block in blocks:
        block.tinted, block.bold = block.tinted and not tinted, block.bold and not bold


def _split_at_breaks(block: Block) -> list[Block]:
    if "\v" not in block.text or block.cells:
        return [block]
    parts: list[str] = []
    for line in filter(None, map(str.strip, block.text.split("\v"))):
        ended = parts and parts[-1].endswith((".", ";", ":")) and not is_heading(parts[-1])
        after_title = parts and is_heading(parts[-1]) and line.endswith((".", ":"))
        if not parts or ended or after_title or marker(line) or is_heading(line):
            parts.append(line)
        else:
            parts[-1] += " " + line
    return [replace(block, text=part) for part in parts]


def without_long_gaps(blocks: Iterable[Block]) -> list[Block]:
    """Two empty paragraphs say as much as a million."""
    kept: list[Block] = []
    gap = 0
    for block in blocks:
        gap = 0 if block.text else gap + 1
        if gap <= 2:
            kept.append(block)
    return kept
