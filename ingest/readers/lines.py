"""From printed lines to paragraphs, by indent, spacing, length and colour."""

import re
from functools import cached_property
from itertools import pairwise

from ingest.blocks import Block, table_row
from ingest.publishers.labels import GARANT_COMMENT, GARANT_HISTORY, LABEL
from ingest.readers.layout import Layout, Line
from ingest.structure.markers import is_dangling, is_finished, is_heading, marker
from kg.russian.morphology import analyzer

_NOTE_ENDINGS = (")", " г.", "-ФЗ", "редакцию", "редакции")
_NOTE_LABEL = re.compile(f"{GARANT_COMMENT}|{GARANT_HISTORY}")
_POINTER_ENDINGS = ("настоящего Федерального закона", "Кодекса", " РФ", "редакцию", "редакции")
_LONGEST_NOTE_LINES = 1000
_BROKEN_WORD = re.compile(r"([а-яёА-ЯЁ]+)-$")
_WORD = re.compile(r"[а-яё]+(?:-[а-яё]+)*")


def paragraphs(lines: list[Line], layout: Layout) -> list[Block]:
    groups: list[list[Line]] = []
    for line in lines:
        if line.tinted is None:
            line.tinted = bool(groups and groups[-1][-1].tinted) and not layout.is_indented(line)
        if groups and not (
            _begins_paragraph(line, groups[-1], layout) or _ends_note(line, groups, layout)
        ):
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
        may_end = is_finished(previous.text) or "(" in (line.text[0], first.text[0])
        is_stub = previous.right < (layout.left + layout.right) / 2
        ended = layout.had_room(previous, line) and (may_end or is_stub)
        return ended and not lower and not is_dangling(previous.text)
    return layout.is_indented(line) or is_finished(previous.text) or layout.had_room(previous, line)


def _ends_note(line: Line, groups: list[list[Line]], layout: Layout) -> bool:
    """Garant's notes have no full stop, and with no colour or indent only words show their end."""
    first, previous = groups[-1][0], groups[-1][-1]
    if layout.indent is not None or first.tinted or is_dangling(previous.text):
        return False
    is_pointer = first.text.startswith("См. ")
    if not is_pointer and not any(_NOTE_LABEL.match(group[0].text) for group in groups[-2:]):
        return False
    if marker(line.text) or line.text.startswith("См. "):
        return True
    return is_pointer and line.text[0].isupper() and previous.text.endswith(_POINTER_ENDINGS)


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
    if first.bold and previous.page != line.page:
        return True
    if layout.spaced and layout.indent is None and previous.page == line.page:
        return False
    if layout.is_flush(line):
        return layout.is_displayed(previous) or layout.had_room(previous, line)
    return first.bold or is_finished(previous.text)


def _begins_unindented(line: Line, group: list[Line], layout: Layout) -> bool:
    first, previous = group[0], group[-1]
    finished = is_finished(previous.text)
    is_note = first.text[0] == "(" and len(group) < _LONGEST_NOTE_LINES
    if is_note and sum(a.text.count("(") - a.text.count(")") for a in group) == 0:
        return True
    if line.text[0] == "(" and (finished or layout.had_room(previous, line)):
        return True
    if is_dangling(previous.text) or (layout.spaced and previous.page == line.page):
        return False
    short = layout.had_room(previous, line)
    if marker(line.text):
        return short or finished or previous.text.endswith(_NOTE_ENDINGS)
    if " " not in previous.text and not finished:
        # A justified line that was copied a word at a time.
        return False
    if previous.text.endswith((":", ", -")):
        return short or not (layout.justified or layout.spaced)
    if previous.text.endswith(";"):
        return short or (first.text[0].islower() and not marker(first.text))
    if finished:
        # Half a line with no mark at its end is a heading or a signature.
        is_stub = line.right < (layout.left + layout.right) / 2 and line.text[-1].isalpha()
        ended = (is_stub and " " in line.text) or layout.ends_paragraph(previous, line)
        return short or (line.text[0].isupper() and ended)
    return short and not line.text[0].islower()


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
        head, tail = _halves(text, following)
        if not head or f"{head}-{tail}" in self._words:
            return False
        whole = head + tail
        return whole in self._words or (
            self._is_hyphenated and bool(analyzer().word_is_known(whole.partition("-")[0]))
        )

    @cached_property
    def _is_hyphenated(self) -> bool:
        """Whether the typesetter splits words at all."""
        halves = [_halves(a.text, b.text) for a, b in pairwise(self._lines) if a.text[-1] == "-"]
        splits = [head + tail in self._words for head, tail in halves if head]
        return sum(splits) >= len(splits) / 5 or len(splits) < 5


def _halves(text: str, following: str) -> tuple[str, str]:
    head, tail = _BROKEN_WORD.search(text[-40:]), _WORD.match(following.lower())
    if not head or not tail or tail[0] in ("и", "или"):
        return "", ""
    return head[1].lower(), tail[0]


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
