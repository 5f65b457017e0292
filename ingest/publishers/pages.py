"""Text copied page by page, as a court's site gives it: numbers and cuts inside paragraphs."""

import re

from ingest.blocks import Block, Role
from ingest.structure.markers import article_heading, is_finished, is_heading, is_punctuated, marker
from kg.russian.sentences import opens_obliquely

_PAGE_NUMBER = re.compile(r"[-– ]*(\d{1,3})[-– ]*")
# Characters. The numbers in a table's column stand closer than a page apart.
_SHORTEST_PAGE = 400
_LONGEST_LINE = 150
_SHORTEST_LINE = 50
_LONGEST_MENDED = 100_000


def without_page_numbers(blocks: list[Block]) -> list[Block]:
    """They become furniture, and a sentence that one of them cuts is joined."""
    numbers = _page_numbers(blocks)
    mended: list[Block] = []
    last = Block("")
    for place, block in enumerate(blocks):
        if place in numbers:
            block.role = Role.FURNITURE
        elif place - 1 in numbers and _is_cut(last, block, at_page=True):
            last.text += " " + block.text
            continue
        else:
            last = block
        mended.append(block)
    return mended


def without_cuts(blocks: list[Block]) -> list[Block]:
    """Where the numbers are gone, only grammar shows a cut. Notes must be marked already."""
    if any(article_heading(block.text) for block in blocks):
        # A law's list may have items with no stops.
        return blocks
    mended: list[Block] = []
    for block in blocks:
        if mended and _is_cut(mended[-1], block, at_page=False):
            mended[-1].text += " " + block.text
        else:
            mended.append(block)
    return mended


def _page_numbers(blocks: list[Block]) -> set[int]:
    """Lone numbers that count upwards from the first pages, a page of text apart."""
    found: set[int] = set()
    page, distance = 1, 0
    for place, block in enumerate(blocks):
        lone = None if block.cells or block.page else _PAGE_NUMBER.fullmatch(block.text)
        if lone and 0 < int(lone[1]) - page <= 3 and distance >= _SHORTEST_PAGE:
            after = blocks[place + 1].text if place + 1 < len(blocks) else ""
            if found or len(after) > _SHORTEST_LINE or is_punctuated(after):
                found.add(place)
                page = int(lone[1])
        distance = 0 if lone else distance + len(block.text)
    return found


def _is_cut(before: Block, block: Block, *, at_page: bool) -> bool:
    head, rest = before.text, block.text
    if is_finished(head) or len(head) < _SHORTEST_LINE or len(head) > _LONGEST_MENDED:
        return False
    if any(b.cells or b.bold or b.displayed or b.tinted or not b.is_text for b in (before, block)):
        return False
    if before.page or is_heading(head) or is_heading(rest) or marker(rest) or head.isupper():
        return False
    if head.startswith(("(", "<")) and head.endswith(")"):
        return False
    is_long = len(head) > _LONGEST_LINE
    if at_page:
        return is_long or not rest[0].isupper()
    if not is_finished(rest) or head.endswith((", или", ", либо", ", и")):
        return False
    if rest.removeprefix("(")[:1].islower():
        # An item of a list begins in lower case, and may end in a comma or in nothing.
        if head.endswith(","):
            return not head[0].islower() and rest.endswith(".")
        return (head[-1].isalnum() or head[-1] in ')"»') and (is_long or not head[0].islower())
    return is_long and head[-1].islower() and (rest[0].isdigit() or opens_obliquely(rest))
