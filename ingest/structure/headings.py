"""The headings above articles: parts, sections, chapters, and the titles of annexes."""

import re
from dataclasses import replace
from itertools import takewhile

from ingest.blocks import Block
from ingest.report import Report
from ingest.structure.acts import annex_label, is_approval
from ingest.structure.markers import (
    DIVISION_LEVELS,
    ROMAN_HEADING,
    Style,
    article_heading,
    division_level,
    is_finished,
    is_heading,
    is_punctuated,
    is_repeal,
    marker,
)
from ingest.structure.numbers import follows, is_first
from kg.law.tree import Divisions

# Opens the note that the next article carries for a chapter that is gone.
REPEALED_DIVISION = "Выше по тексту: "
_REPEALED = re.compile(r"(?i)утратил[аои]? силу|исключен[аоы]?\b")
_ANNEX_TITLE = "annex_title"
_LONGEST = 400
# With all its lines.
_LONGEST_WHOLE = 5000


class Headings:
    def __init__(self, report: Report) -> None:
        self.divisions = Divisions()
        self._report = report
        # The field that the last heading filled, while no provision has come under it.
        self._level = ""
        self._notes: list[str] = []
        self._annexes: set[str] = set()
        self._annex_titled = self._signed = self._has_articles = False

    def begin(self, *, signed: bool, has_articles: bool) -> None:
        self._signed, self._has_articles, self._level = signed, has_articles, ""

    def take(self, block: Block, ahead: list[Block]) -> bool:
        """Reads the block if it is a heading or the rest of one."""
        text = block.text
        if self.is_worded(block):
            self._open(division_level(text) or "", text)
        elif number := self._annex_number(block, ahead):
            self._open_annex(number, block)
        elif self._continues(block):
            self._extend(block)
        elif self._has_articles and self._is_subchapter(block, ahead):
            self._open("subchapter", _under_paragraph(self.divisions.subchapter, text))
        elif not self._has_articles and _is_section(block, ahead):
            is_top = ROMAN_HEADING.match(text) or not ROMAN_HEADING.match(self.divisions.section)
            self._open("section" if is_top else "subsection", text)
        else:
            return False
        return True

    def is_worded(self, block: Block) -> bool:
        """A heading that names its level. «Часть первая.» and «Глава 5» can also open an item."""
        level = division_level(block.text)
        if level is None or _is_shown(block):
            return level is not None
        if level == "part":
            return not is_finished(block.text)
        return not block.text.endswith((";", ":"))

    def add_note(self, note: str) -> None:
        heading = getattr(self.divisions, self._level) if self._level else ""
        is_gone = heading and (is_repeal(note) or _REPEALED.search(note[:30]))
        opening = REPEALED_DIVISION if is_gone else ""
        self._notes.append(f"{opening}{heading}: {note}" if heading else note)

    def take_notes(self, *, last: bool = False) -> list[str]:
        """What was noted under the headings, for the provision that comes next."""
        if last:
            self._leave()
        notes, self._notes, self._level = self._notes, [], ""
        return notes

    def _open(self, level: str, text: str) -> None:
        depth = DIVISION_LEVELS.index(level)
        if self._level in DIVISION_LEVELS[depth:] and not text.startswith(
            f"{getattr(self.divisions, self._level)} / "
        ):
            self._leave()
        emptied = dict.fromkeys(DIVISION_LEVELS[depth:], "")
        self.divisions, self._level = replace(self.divisions, **emptied | {level: text}), level

    def _leave(self) -> None:
        """A heading with no provision under it has no place in the tree."""
        heading = getattr(self.divisions, self._level) if self._level else ""
        if _REPEALED.search(heading):
            self._notes.append(REPEALED_DIVISION + heading)
        elif heading:
            self._report.set_aside.append(heading)

    def _continues(self, block: Block) -> bool:
        text = block.text
        if not self._level or marker(text) or is_repeal(text) or len(text) > _LONGEST:
            return False
        if ROMAN_HEADING.match(text):
            return False
        named = getattr(self.divisions, self._level)
        if len(named) > _LONGEST_WHOLE:
            return False
        if not self._has_articles and self._level != _ANNEX_TITLE and text[0].isupper():
            # In an act of points, a subheading may come straight under a heading.
            return text.isupper() or (len(named.split()) < 3 and not is_punctuated(text))
        return _is_shown(block) or not is_finished(text)

    def _extend(self, block: Block) -> None:
        heading = getattr(self.divisions, self._level)
        if self._level == _ANNEX_TITLE:
            self._annex_titled |= block.bold or block.text.isupper()
            if not self._annex_titled or is_approval(block):
                self._report.set_aside.append(block.text)
                if not self._annex_titled or block.text.startswith("("):
                    return
        elif len(heading.split()) == 2 and not heading.endswith("."):
            heading += "."
        text = f"{heading} {block.text.partition('(утв. ')[0]}".strip()
        self.divisions = replace(self.divisions, **{self._level: text})

    def _is_subchapter(self, block: Block, ahead: list[Block]) -> bool:
        """A heading with no word for its level: «2. Полное товарищество»."""
        text = block.text
        if is_punctuated(text) or len(text) > _LONGEST or not ahead:
            return False
        # The heading may go on in a paragraph or two.
        below = next((b.text for b in ahead[:3] if not _is_bare(b.text)), "")
        above_article = article_heading(below) or is_repeal(below)
        found = marker(text)
        if found and (found.style is not Style.DOT or is_repeal(found.rest)):
            return False
        if _is_shown(block):
            return bool(above_article or found or ROMAN_HEADING.match(text))
        if not above_article or not found:
            return bool(above_article and ROMAN_HEADING.match(text))
        # In plain text it differs from a point that lost its full stop only by its number.
        before = marker(self.divisions.subchapter.rpartition(" / ")[2])
        if before is None:
            return bool(self._level) and is_first(found.numbers[0])
        return follows(before.numbers[0], found.numbers[0])

    def _annex_number(self, block: Block, ahead: list[Block]) -> str:
        """The number of the annex that begins here, if one does. An unnumbered one is counted."""
        label = annex_label(block)
        if self._level == _ANNEX_TITLE and not (label and label["number"]):
            return ""
        if label:
            begins = self._signed or block.displayed or len(block.text) < 20
        else:
            is_title = block.bold or _is_bare(block.text)
            run = [
                block,
                *takewhile(lambda b: _is_bare(b.text), ahead[:3]),
            ]
            begins = self._signed and is_title and any(map(is_approval, run))
        if not begins:
            return ""
        number = label["number"] if label and label["number"] else str(len(self._annexes) + 1)
        while number in self._annexes:
            number = f"{self.divisions.annex.partition('.')[0]}.{number}"
        return number

    def _open_annex(self, number: str, block: Block) -> None:
        self._leave()
        self._annexes.add(number)
        self.divisions, self._level = Divisions(annex=number), _ANNEX_TITLE
        self._annex_titled = annex_label(block) is None
        if self._annex_titled:
            self._extend(block)
        else:
            self._report.set_aside.append(block.text)


def _is_bare(text: str) -> bool:
    return not (is_punctuated(text) or marker(text) or is_heading(text))


def _is_shown(block: Block) -> bool:
    return block.bold or block.displayed or block.text.isupper()


def _is_section(block: Block, ahead: list[Block]) -> bool:
    """A heading between the points of a decree or a ruling."""
    text = block.text
    if is_punctuated(text) or len(text) > _LONGEST:
        return False
    below = marker(ahead[0].text) if ahead else None
    if found := marker(text):
        # «1. Общие положения» above «1.1.» is a heading; its number is no point's.
        opens = below is not None and below.numbers[0] == f"{found.numbers[0]}.1"
        return found.style is Style.DOT and (opens or (block.bold and block.displayed))
    above_point = below is not None and below.style is Style.DOT
    is_plain_title = above_point and text[0].isupper() and len(text) < 150
    return bool(ROMAN_HEADING.match(text)) or block.bold or is_plain_title


def _under_paragraph(heading: str, text: str) -> str:
    above = heading.partition(" / ")[0]
    return f"{above} / {text}" if above.startswith("§") else text
