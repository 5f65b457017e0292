"""Separates the law from what publishers add. No publisher is detected: each one's marks are."""

import re

from ingest.blocks import Block, Role
from ingest.publishers import consultant, enquiries, footnotes, garant, history, kodeks, pages
from ingest.publishers.labels import CONSULTANT_LIST, STAMP
from ingest.structure.markers import is_dangling, is_heading
from ingest.structure.sections import opens_points

_RULE = re.compile(r"[-_─—=* ]{3,}")
# Characters. Each further piece rereads all the earlier ones.
_LONGEST_MENDED = 100_000


def separate(blocks: list[Block]) -> list[Block]:
    blocks = _rejoin(pages.without_page_numbers(blocks))
    for publisher in (consultant, garant, kodeks, enquiries, footnotes, history):
        blocks = list(publisher.mark(blocks))
    for block in blocks:
        if (
            STAMP.fullmatch(block.text)
            or _RULE.fullmatch(block.text)
            or block.text == CONSULTANT_LIST
        ):
            block.role = Role.FURNITURE
    return pages.without_cuts([block for block in blocks if block.text])


def _rejoin(blocks: list[Block]) -> list[Block]:
    """Mends a sentence or a bracketed note that a line break has cut in two."""
    joined: list[Block] = []
    for block in blocks:
        if joined and len(joined[-1].text) < _LONGEST_MENDED and _is_cut(joined[-1], block):
            joined[-1].text += " " + block.text
        else:
            joined.append(block)
    return joined


def _is_cut(before: Block, block: Block) -> bool:
    if before.cells or block.cells or is_heading(block.text) or before.role is not block.role:
        return False
    if before.text.startswith("(") and before.text.count("(") > before.text.count(")"):
        return before.text[-1] != "." or before.text.endswith((" г.", "изм.", "ред."))
    is_title = before.bold or before.displayed or before.tinted or is_heading(before.text)
    # «9. Расположение на проезжей части» above «9.1.»
    return (
        not is_title
        and not opens_points(before.text, [block])
        and block.text[0].isdigit()
        and is_dangling(before.text)
    )
