"""From printed lines to paragraphs, by indent, spacing, length and colour."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from ingest.blocks import Block, table_row
from ingest.publishers.labels import LABEL
from ingest.structure.markers import is_dangling, is_finished, is_heading, marker
from kg.morphology import analyzer

_NOTE_ENDINGS = (")", " г.", "-ФЗ", "редакцию", "редакции")
_BROKEN_WORD = re.compile(r"([а-яёА-ЯЁ]+)-$")
_WORD = re.compile(r"[а-яё]+(?:-[а-яё]+)*")


@dataclass(slots=True)
class Line:
    text: str
    page: int | None
    left: float
    right: float
    y: float
    # The height of the type, in the same units: about two letters' width.
    size: float
    bold: bool = False
    # None where the line is all links, whose colour says nothing.
    tinted: bool | None = False
    cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    left: float
    right: float
    # Where first lines begin; None if they are flush left like the rest.
    indent: float | None
    pitch: float
    # How far two positions may differ and still be the same.
    tolerance: float
    # The share of a line by which a full one may fall short of the right margin.
    ragged: float

    @classmethod
    def of(cls, lines: list[Line], tolerance: float) -> "Layout":
        body = [line for line in lines if not line.cells and not line.tinted] or lines
        size = median(line.size for line in body)
        pairs = list(pairwise(body))
        wrapped = [(a, b) for a, b in pairs if b.text[0].islower() and a.text[-1].isalpha()]
        left = _commonest([b.left for _, b in wrapped] or [min(b.left for b in body)], tolerance)
        rights = sorted(a.right for a, _ in wrapped) or [max(line.right for line in body)]
        right = rights[len(rights) * 3 // 4]
        starts = [b.left for a, b in pairs if is_finished(a.text) and not b.text.startswith("(")]
        inset = [x for x in starts if left + 0.9 * size <= x <= left + 6 * size]
        steps = [b.y - a.y for a, b in wrapped or pairs if b.page == a.page and b.y > a.y]
        return cls(
            left,
            right,
            indent=_commonest(inset, tolerance) if len(inset) > len(starts) / 2 else None,
            pitch=median(steps) if steps else size,
            tolerance=tolerance,
            ragged=(right - rights[len(rights) // 10]) / max(right - left, 1),
        )

    def is_flush(self, line: Line) -> bool:
        return line.left <= self.left + self.tolerance

    def is_indented(self, line: Line) -> bool:
        return self.indent is not None and abs(line.left - self.indent) <= self.tolerance

    def is_displayed(self, line: Line) -> bool:
        inset, slack = line.left - self.left, self.right - line.right
        if self.is_flush(line) or self.is_indented(line):
            return False
        centred = inset > line.size and abs(inset - slack) < 2 * line.size
        return centred or inset > 0.4 * (self.right - self.left)

    def had_room(self, line: Line, following: Line) -> bool:
        """Whether the next word would have fitted, so that the line was ended on purpose."""
        word = following.text.partition(" ")[0]
        needed = (len(word) + 2) * 0.55 * line.size + self.ragged * (self.right - self.left) / 2
        return self.right - line.right > needed

    def is_spaced(self, line: Line, following: Line) -> bool:
        return line.page == following.page and following.y - line.y > 1.25 * self.pitch


def paragraphs(lines: list[Line], layout: Layout) -> list[Block]:
    groups: list[list[Line]] = []
    for line in lines:
        if line.tinted is None:
            line.tinted = bool(groups and groups[-1][-1].tinted) and not layout.is_indented(line)
        if groups and not _begins_paragraph(line, groups[-1], layout):
            groups[-1].append(line)
        else:
            groups.append([line])
    joiner = _Joiner(lines)
    return [_block(group, layout, joiner) for group in groups]


def _begins_paragraph(line: Line, group: list[Line], layout: Layout) -> bool:
    first, previous = group[0], group[-1]
    if line.cells or previous.cells or LABEL.match(line.text):
        return True
    if line.tinted != previous.tinted and not (len(group) == 1 and LABEL.match(first.text)):
        return True
    lower = line.text[0].islower() and not marker(line.text)
    if layout.is_spaced(previous, line):
        # A raised number or a formula widens the spacing inside a paragraph too.
        return not (lower and previous.text[-1].isalpha() and not layout.is_indented(line))
    if line.tinted:
        ended = layout.had_room(previous, line) and not layout.is_displayed(line)
        return line.text.startswith("См. ") or (ended and line.text[0].isupper())
    if is_heading(line.text) and (line.bold or not layout.is_flush(line) or layout.indent is None):
        return True
    if is_heading(first.text) or first.bold or layout.is_displayed(previous):
        return _ends_heading(line, group, layout, lower)
    if layout.indent is None:
        return _begins_unindented(line, group, layout)
    if layout.is_flush(line):
        return layout.had_room(previous, line) and not lower and not is_dangling(previous.text)
    return layout.is_indented(line) or is_finished(previous.text) or layout.had_room(previous, line)


def _ends_heading(line: Line, group: list[Line], layout: Layout, lower: bool) -> bool:
    first, previous = group[0], group[-1]
    if lower:
        return layout.is_indented(line) and is_finished(previous.text)
    if is_dangling(previous.text) and not (first.bold and not line.bold):
        return False
    if marker(line.text) and (layout.indent is None or not layout.is_flush(line)):
        return True
    if layout.is_indented(line):
        return not (first.bold and line.bold and layout.is_displayed(previous))
    if first.bold and line.bold:
        return False
    if layout.is_flush(line):
        return layout.is_displayed(previous) or layout.had_room(previous, line)
    return first.bold or is_finished(previous.text)


def _begins_unindented(line: Line, group: list[Line], layout: Layout) -> bool:
    previous = group[-1]
    if is_dangling(previous.text):
        return False
    short, finished = layout.had_room(previous, line), is_finished(previous.text)
    if marker(line.text):
        return short or finished or previous.text.endswith(_NOTE_ENDINGS)
    if " " not in previous.text and not finished and not is_heading(group[0].text):
        # A justified line that was copied a word at a time.
        return False
    if previous.text.endswith((":", ", -")):
        return True
    if previous.text.endswith(";"):
        is_item = group[0].text[0].islower() and not marker(group[0].text)
        return short or is_item
    return short and (finished or not line.text[0].islower())


class _Joiner:
    """Joins lines. A hyphen at the end of one may be the word's own or the typesetter's."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(" ".join(line.text for line in self._lines).lower()))

    def join(self, texts: list[str]) -> str:
        pieces = []
        for text, following in pairwise(texts):
            if text.endswith("\xad") or (text.endswith("-") and self._is_split(text, following)):
                pieces.append(text[:-1])
            elif re.search(r"\S[-⁻]$", text[-2:]) and not re.match(r"(?:и|или) ", following):
                pieces.append(text)
            else:
                pieces.append(text + " ")
        return "".join(pieces) + texts[-1]

    def _is_split(self, text: str, following: str) -> bool:
        head, tail = _BROKEN_WORD.search(text[-40:]), _WORD.match(following.lower())
        if not head or not tail or tail[0] in ("и", "или"):
            return False
        start = head[1].lower()
        if f"{start}-{tail[0]}" in self._words:
            return False
        whole = start + tail[0]
        return whole in self._words or bool(analyzer().word_is_known(whole.partition("-")[0]))


def _block(group: list[Line], layout: Layout, joiner: _Joiner) -> Block:
    first = group[0]
    if first.cells:
        return table_row(list(first.cells), first.page)
    return Block(
        joiner.join([line.text for line in group]),
        first.page,
        bold=all(line.bold for line in group),
        displayed=layout.is_displayed(group[-1]) and not layout.is_indented(first),
        tinted=bool(group[-1].tinted),
    )


def _commonest(values: list[float], tolerance: float) -> float:
    counts = Counter(round(value) for value in values)
    reach = range(-int(tolerance), int(tolerance) + 1)
    return max(counts, key=lambda x: (sum(counts[x + step] for step in reach), counts[x]))
