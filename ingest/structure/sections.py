"""Headings between the points of a decree or a ruling. Plain text has no type to tell them by."""

import re
from collections.abc import Sequence

from ingest.blocks import Block
from ingest.structure.markers import (
    ROMAN_HEADING,
    Marker,
    Style,
    is_finished,
    is_heading,
    is_punctuated,
    is_repeal,
    marker,
)
from ingest.structure.numbers import follows, is_first
from kg.russian.sentences import has_predicate

LONGEST_HEADING = 400
_MOST_LINES = 8
# A review of practice ends each point with the case that it retells.
_CASE = re.compile(r"\(?(?:(?:\w+ )?(?i:определение|постановление|решение)\b.*[N№]|По материалам)")


def heading_lines(run: Sequence[Block], last_point: str, previous: str) -> int:
    """How many of these paragraphs are one heading; `previous` is the text before them."""
    block, text = run[0], run[0].text
    if len(text) > LONGEST_HEADING or _CASE.match(text) or is_repeal(text):
        return 0
    found = marker(text)
    if found and found.style is not Style.DOT:
        return 0
    lines = _lines(run)
    if not lines:
        return 0
    if found:
        is_item = bool(previous) and not previous.rstrip('"»)').endswith(".")
        return lines if _is_numbered_heading(found, run, lines, last_point, is_item) else 0
    if ROMAN_HEADING.match(text) or block.bold:
        return lines
    if not text[0].isupper() or previous.endswith((":", ";", ",")):
        return 0
    below = marker(run[lines].text) if lines < len(run) else None
    if below and below.style is Style.DOT:
        return lines
    # A heading in capitals may have another under it.
    return lines if text.isupper() and len(text) > 12 and _point_in(run[lines : lines + 5]) else 0


def is_heading_line(block: Block) -> bool:
    text = block.text
    if block.cells or len(text) > LONGEST_HEADING or text.endswith((":", ";")):
        return False
    may_have_stop = len(text) < 100 and (block.bold or block.displayed or text.count(" ") > 2)
    return not is_finished(text) or (may_have_stop and not has_predicate(text))


def opens_points(heading: str, run: Sequence[Block]) -> bool:
    """«1. Общие положения» above «1.1.»: its number is no point's."""
    own, below = marker(heading), _point_in(run)
    return bool(own and below and below.numbers[0] in (own.numbers[0] + n for n in (".1", ".1.1")))


def _lines(run: Sequence[Block]) -> int:
    """A heading's last line has no stop, and each line but the first goes on from the one above."""
    whole = 0
    for place, block in enumerate(run[:_MOST_LINES]):
        text, above = block.text, run[place - 1].text
        if not is_heading_line(block) or is_repeal(text):
            break
        if place:
            if marker(text) or is_heading(text) or ROMAN_HEADING.match(text):
                break
            is_new = text[0].isupper() and not is_punctuated(above) and " " in above
            if text.isupper() != above.isupper() and text[0].isupper():
                break
            if is_new and not text.isupper() and not text.startswith(("Российской", "Федерации")):
                break
        if not is_punctuated(text):
            whole = place + 1
    return whole


def _is_numbered_heading(
    found: Marker, run: Sequence[Block], lines: int, last_point: str, is_item: bool
) -> bool:
    number, rest = found.numbers[0], run[lines:]
    if run[0].bold and run[0].displayed:
        return True
    # With several levels, one that has words of its own under it is a point.
    if opens_points(run[0].text, rest[:1] if "." in number else rest):
        return True
    below = _point_in(rest[:1])
    if below is None or "." in number or is_item:
        return False
    # The points' own numbering goes on past it.
    following = below.numbers[0]
    return follows(last_point, following) if last_point else is_first(following)


def _point_in(run: Sequence[Block]) -> Marker | None:
    found = (marker(block.text) for block in run if not block.cells)
    return next((each for each in found if each and each.style is Style.DOT), None)
