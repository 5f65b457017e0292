"""What copying from a PDF does to a text, undone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median, median_low

from ingest.blocks import Source
from ingest.publishers.labels import LABEL, STAMP
from ingest.readers.layout import Layout, Line
from ingest.report import excerpt
from ingest.structure.markers import Style, is_dangling, is_finished, is_heading, marker

_DATE = re.compile(r"\d\d\.\d\d\.\d{4}")
_DIGITS = re.compile(r"[\d./]+")
# Where nothing but a dash can have stood: «(далее - оператор)», «пункты 2 - 11».
_LOST_DASH = re.compile(r"(?<=\(далее) (?![-–—]|также|по тексту|имену|соответ)|(?<=\d) (?=\d\d?\b)")
_JOINT = re.compile(r"""(?<=[.,;:)"»]) """)
# Lines in a proportional font differ so much in their number of letters.
_SHORTEST, _LONGEST, _DOUBLED = 0.65, 1.2, 1.5


def without_page_breaks(lines: list[Line], source: Source) -> list[Line]:
    """Text copied from a PDF keeps its footers and headers, not always at the edges of pages."""
    known = {text for text in source.furniture if len(text) > 5}
    dropped = {place for place, line in enumerate(lines) if line.text in known}
    header = lines[0].text if lines else ""
    for place in (n for n, line in enumerate(lines) if STAMP.fullmatch(line.text)):
        dropped.add(place)
        for side in (range(place - 1, 0, -1), range(place + 1, len(lines))):
            dropped.update(
                takewhile(
                    lambda n: _DIGITS.fullmatch(lines[n].text) or lines[n].text == header, side
                )
            )
    # The footer's date may have been run together with the page's last line.
    dates = tuple({f" {lines[n].text}" for n in dropped if _DATE.fullmatch(lines[n].text)})
    for last in (lines[n - 1] for n in dropped if n and STAMP.fullmatch(lines[n].text)):
        if last.text.endswith(dates):
            last.text = last.text.rpartition(" ")[0]
            last.right = last.left + len(last.text)
    source.furniture += {_DIGITS.sub("0", lines[n].text): lines[n].text for n in dropped}.values()
    kept: list[Line] = []
    shift = 0.0
    for place, line in enumerate(lines):
        if place not in dropped:
            if kept and place - 1 in dropped:
                shift = line.y - kept[-1].y - 1
            line.y -= shift
            kept.append(line)
    return kept


def with_whole_headings(lines: list[Line], source: Source) -> list[Line]:
    """Copying from a PDF can part the word «Статья» from its number."""
    for place, line in enumerate(lines):
        if line.text == "Статья":
            rest = next((later for later in lines[place : place + 3] if marker(later.text)), None)
            if rest is not None:
                line.text, rest.text = "", f"Статья {rest.text}"
                source.doubts.append(f"заголовок собран из разорванных строк: {excerpt(rest.text)}")
    return [line for line in lines if line.text]


def unglued(lines: list[Line], layout: Layout, source: Source) -> list[Line]:
    """pdftotext takes a dash at the end of a line for a hyphen: it drops it and joins the lines."""
    glued = [line for line in lines if line.right > 1.3 * layout.right]
    if len(glued) < len(lines) / 50:
        for line in glued:
            line.text, restored = _LOST_DASH.subn(" - ", line.text, count=1)
            start = int(layout.right) * 3 // 4
            outcome = "восстановлено" if restored else "могло пропасть"
            source.doubts.append(
                f"на стыке склеенных строк {outcome} тире: {excerpt(line.text[start:])}"
            )
    return lines


def as_printed(lines: list[Line], source: Source) -> list[Line]:
    """Some converters run a line that ends in a punctuation mark together with the next one."""
    full = [a.text for a, b in pairwise(lines) if a.text[-1].isalpha() and b.text[0].islower()]
    width = median_low(map(len, full)) if full else 0
    overlong = [line.text for line in lines if len(line.text) > _DOUBLED * width]
    if sum(bool(_joint(text, width)) for text in overlong) < max(len(lines) / 50, 2):
        return lines
    source.doubts.append(
        "текст взят из PDF, и часть строк склеена: они разделены по номерам и по длине"
    )
    pitch = max(median(b.y - a.y for a, b in pairwise(lines)), 1)
    printed: list[Line] = []
    shift = 0.0
    for line in lines:
        pieces = [p for unit in _units(line.text) for p in _wrapped(unit, width)]
        for place, text in enumerate([line.text] if line.cells else pieces):
            shift += pitch if place else 0
            printed.append(replace(line, text=text, right=line.left + len(text), y=line.y + shift))
    return printed


def _units(text: str) -> Iterator[str]:
    """Divides a line where a provision or a note begins inside it."""
    start = 0
    for joint in _JOINT.finditer(text):
        before = text[max(start, joint.start() - 40) : joint.start()]
        if _begins_unit(before, text[joint.end() : joint.end() + 200]):
            yield text[start : joint.start()]
            start = joint.end()
    yield text[start:]


def _begins_unit(before: str, text: str) -> bool:
    if LABEL.match(text):
        return True
    # The number itself may be all that stands before.
    if not is_finished(before) or is_dangling(before) or not re.search(r"\w{3}\D|\) *\W", before):
        return False
    if found := marker(text):
        return found.style is not Style.DOT or found.rest[:1].isupper()
    return before.endswith(".") and is_heading(text)


def _wrapped(text: str, width: int) -> Iterator[str]:
    start = 0
    while len(text) - start > _LONGEST * width and (
        joint := _joint(text[start : start + 2 * width], width)
    ):
        yield text[start : start + joint]
        start += joint + 1
    yield text[start:]


def _joint(text: str, width: int) -> int:
    """Where the printed line most likely ended, or 0."""
    joints = _JOINT.finditer(text, int(_SHORTEST * width), int(_LONGEST * width))
    return min((joint.start() for joint in joints), key=lambda at: abs(at - width), default=0)
