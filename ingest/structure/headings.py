"""The headings above articles: parts, sections, chapters, and the titles of annexes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ingest.blocks import Block
from ingest.report import Report
from ingest.structure.annexes import Annexes, lists_editions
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
from ingest.structure.sections import LONGEST_HEADING, heading_lines, opens_points
from kg.law.tree import Divisions

# Opens the note that the next article carries for a chapter that is gone.
REPEALED_DIVISION = "Выше по тексту: "
_EMPTY_DIVISION = "Выше по тексту заголовок без положений: "
_REPEALED = re.compile(r"(?i)утратил[аои]? силу|исключен[аоы]?\b")
_ANNEX_TITLE = "annex_title"
# With all its lines.
_LONGEST_WHOLE = 5000


class Headings:
    def __init__(self, report: Report, body: Sequence[Block]) -> None:
        self.divisions = Divisions()
        self._report = report
        # The field that the last heading filled, while no provision has come under it.
        self._level = ""
        self._notes: list[str] = []
        self._annexes = Annexes(body)
        # The later lines of a heading that is already read.
        self._read: set[int] = set()
        self._signed = self._has_articles = False

    def begin(self, *, signed: bool, has_articles: bool) -> None:
        self._signed, self._has_articles, self._level = signed, has_articles, ""

    def has_read(self, block: Block) -> bool:
        return id(block) in self._read

    def take_annex(self, run: Sequence[Block]) -> bool:
        annex = self._annexes.begin(run, signed=self._signed)
        if annex:
            self._leave()
            self.divisions = Divisions(annex=annex.number, annex_title=annex.title)
            self._level = _ANNEX_TITLE
            self._read = set(map(id, (*annex.lines, *annex.remarks)))
            self._notes += [remark.text for remark in annex.remarks]
            self._report.set_aside += [b.text for b in annex.lines if b.text not in annex.title]
        return annex is not None

    def take(self, run: Sequence[Block], last_point: str, previous: str) -> bool:
        """Reads the first of these paragraphs if it is a heading or the rest of one."""
        block, text = run[0], run[0].text
        if self.is_worded(block):
            self._open(division_level(text) or "", text)
        elif self._level and lists_editions(block):
            self._report.set_aside.append(text)
        elif self._continues(block):
            self._extend(block)
        elif self._has_articles and self._is_subchapter(block, run[1:]):
            self._open("subchapter", _under_paragraph(self.divisions.subchapter, text))
        elif not self._has_articles and (lines := heading_lines(run, last_point, previous)):
            self._read = set(map(id, run[:lines]))
            heading = " ".join(line.text for line in run[:lines])
            self._open("section" if self._is_top(heading, run[lines:]) else "subsection", heading)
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
        elif heading and self._has_articles:
            self._report.set_aside.append(heading)
        elif heading:
            # Among points it may be a provision that has lost its full stop.
            self._notes.append(_EMPTY_DIVISION + heading)

    def _is_top(self, heading: str, below: Sequence[Block]) -> bool:
        """Headings that are numbered alike are of one level."""
        section = self.divisions.section
        if not section or ROMAN_HEADING.match(heading):
            return True
        if ROMAN_HEADING.match(section) or (self._level == "section" and section.isupper()):
            return False
        own = marker(heading)
        if own and "." not in own.numbers[0] and opens_points(heading, below):
            return True
        return bool(own) == bool(marker(section)) and not (own and "." in own.numbers[0])

    def _continues(self, block: Block) -> bool:
        text = block.text
        if self._level in ("", _ANNEX_TITLE) or len(text) > LONGEST_HEADING:
            return False
        if marker(text) or is_repeal(text) or ROMAN_HEADING.match(text):
            return False
        named = getattr(self.divisions, self._level)
        if len(named) > _LONGEST_WHOLE or not (self._has_articles or division_level(named)):
            return False
        if not self._has_articles and text[0].isupper():
            # In an act of points, a subheading may come straight under a heading.
            return text.isupper() or (len(named.split()) < 3 and not is_punctuated(text))
        return _is_shown(block) or not is_finished(text)

    def _extend(self, block: Block) -> None:
        heading = getattr(self.divisions, self._level)
        if len(heading.split()) == 2 and not heading.endswith("."):
            heading += "."
        self.divisions = replace(self.divisions, **{self._level: f"{heading} {block.text}"})

    def _is_subchapter(self, block: Block, ahead: Sequence[Block]) -> bool:
        """A heading with no word for its level: «2. Полное товарищество»."""
        text = block.text
        if is_punctuated(text) or len(text) > LONGEST_HEADING or not ahead:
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


def _is_bare(text: str) -> bool:
    return not (is_punctuated(text) or marker(text) or is_heading(text))


def _is_shown(block: Block) -> bool:
    return block.bold or block.displayed or block.text.isupper()


def _under_paragraph(heading: str, text: str) -> str:
    above = heading.partition(" / ")[0]
    return f"{above} / {text}" if above.startswith("§") else text
