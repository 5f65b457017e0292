"""The inside of one article: parts, points, subpoints and абзацы, counted as drafters count."""

import re
from dataclasses import dataclass, field

from ingest.blocks import Block
from ingest.structure.markers import Marker, Style, counted_repeal, is_own_repeal, is_repeal, marker
from ingest.structure.numbers import follows, is_first, sort_key
from kg.law.tree import Unit, UnitKind

_NOTES = re.compile(
    r"Примечани(?:е|(?P<many>я))(?: (?P<number>\d+(?:\.\d+)*))?(?:[.:] ?|$| (?=утрат))"
)
_DEEPEST = 8
_BULLET = re.compile(r"[-–—•·\uf0b7\uf02d] ")
# The portal leaves this word where a repealed paragraph stood.
_PLACEHOLDER = re.compile(r"(?:[Аа]бзац|Часть)[.;,]?|[.;]?")


@dataclass
class Paragraph:
    """A paragraph of the law with the publisher's notes round it."""

    block: Block
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    # Inside a quotation from another act, where numbers are not this act's.
    quoted: bool = False


@dataclass
class _Open:
    unit: Unit
    style: Style | None = None
    # Абзацы so far: every paragraph in the unit counts, its numbered items too.
    paragraphs: int = 1
    # How many of its children are known not to end in a colon.
    _plain_children: int = 0

    def has_introduction(self) -> bool:
        children = self.unit.children
        while self._plain_children < len(children):
            if children[self._plain_children].text.endswith(":"):
                return True
            self._plain_children += 1
        return self.unit.text.endswith(":")


def fill(article: Unit, paragraphs: list[Paragraph]) -> None:
    """Gives the article its children. Its numbered parts are all called части for now."""
    _Builder(article, paragraphs).build()
    for unit in article.walk():
        # With words left under it, the repeal was only of its first абзац.
        unit.repealed = unit.repealed and not any(inner.text for inner in unit.walk())


def set_text(unit: Unit, text: str) -> None:
    if is_own_repeal(text):
        unit.repealed = True
        unit.notes.append(text)
    else:
        unit.text = text


def add_history(unit: Unit, notes: list[str]) -> None:
    unit.notes += notes
    if _PLACEHOLDER.fullmatch(unit.text) and any(
        re.search("(?i)утратил[аои]? силу|исключен", note) for note in notes
    ):
        unit.text, unit.repealed = "", True


class _Builder:
    def __init__(self, article: Unit, paragraphs: list[Paragraph]) -> None:
        self._article = article
        self._paragraphs = paragraphs
        self._markers = [
            None if p.quoted or p.block.cells else marker(p.block.text) for p in paragraphs
        ]
        self._stack = [_Open(article, paragraphs=int(article.kind is not UnitKind.ARTICLE))]
        self._previous = article.text
        self._in_notes = False
        self._parts = self._tables = 0
        self._next_markers = self._look_ahead()
        first = self._markers[0] or self._next_markers[0] if paragraphs else None
        self._counted = article.kind is UnitKind.ARTICLE and not self._has_numbered_parts(first)

    def build(self) -> None:
        for place, paragraph in enumerate(self._paragraphs):
            units = self._add(place, paragraph)
            for unit in units:
                unit.page = paragraph.block.page
                unit.notes[:0] = paragraph.before
            for note in paragraph.after if units else ():
                self._add_note(note, units[-1])
            if not units:
                self._article.notes += paragraph.before + paragraph.after
            self._previous = paragraph.block.text

    def _look_ahead(self) -> list[Marker | None]:
        following: list[Marker | None] = []
        found = None
        for paragraph, own in zip(self._paragraphs[::-1], self._markers[::-1], strict=True):
            following.append(found)
            found = None if _NOTES.match(paragraph.block.text) else own or found
        return following[::-1]

    def _has_numbered_parts(self, first: Marker | None) -> bool:
        if first is None or _NOTES.match(self._paragraphs[0].block.text):
            return False
        if self._markers[0] is not None:
            return True
        # «1.» after a colon opens a list inside an unnumbered part.
        opener = self._paragraphs[self._markers.index(first) - 1].block.text
        return first.style is Style.DOT and not opener.endswith(":")

    def _add(self, place: int, paragraph: Paragraph) -> list[Unit]:
        block, found = paragraph.block, self._markers[place]
        if block.cells:
            return [self._row(block, place)]
        if not paragraph.quoted and (notes := _NOTES.match(block.text)):
            return self._notes(notes, block.text[notes.end() :])
        if found is not None:
            return self._numbered(found)
        return self._unnumbered(place, paragraph)

    def _row(self, block: Block, place: int) -> Unit:
        if place and self._paragraphs[place - 1].block.cells:
            table = self._stack[-1].unit.children[-1]
            return add_row(table, block)
        if self._counted and len(self._stack) == 1:
            self._open(0, self._part(), None)
        self._tables += 1
        table = Unit(UnitKind.TABLE, str(self._tables), block.text, positional=True)
        self._stack[-1].unit.children.append(table)
        return table

    def _notes(self, label: re.Match[str], rest: str) -> list[Unit]:
        self._in_notes = True
        del self._stack[1:]
        found = marker(rest)
        if found and found.style is Style.DOT:
            return self._numbered(found)
        if label["many"] and not rest:
            return []
        note = Unit(UnitKind.NOTE, label["number"] or "")
        set_text(note, rest)
        self._open(0, note, Style.DOT)
        return [note]

    def _resumes_parts(self, found: Marker) -> bool:
        """A lone note may stand between two parts, whose numbering then goes on after it."""
        if found.style is not Style.DOT or len(self._article.children) < 2:
            return False
        part, note = self._article.children[-2:]
        is_lone = note.kind is UnitKind.NOTE and not note.number and bool(note.text)
        is_numbered = part.kind is UnitKind.PART and not part.positional
        return is_lone and is_numbered and follows(part.number, found.numbers[0])

    def _numbered(self, found: Marker) -> list[Unit]:
        if self._in_notes and self._resumes_parts(found):
            self._in_notes = False
            del self._stack[1:]
        depth = self._parent_of(found)
        parent = self._stack[depth].unit
        if self._in_notes and depth == 0:
            kind = UnitKind.NOTE
            last = parent.children[-1] if parent.children else None
            if last and last.kind is kind and not last.number:
                # «Примечание.» stood alone above its items, or was the first of them.
                last.number = "1"
                if is_first(found.numbers[0]) and not last.text:
                    parent.notes += parent.children.pop().notes
        elif parent.kind is UnitKind.ARTICLE:
            kind = UnitKind.PART if found.style is Style.DOT else UnitKind.POINT
        else:
            in_point = parent.kind in (UnitKind.POINT, UnitKind.SUBPOINT)
            kind = UnitKind.SUBPOINT if in_point else UnitKind.POINT
        units = [Unit(kind, number) for number in found.numbers]
        for unit in units:
            set_text(unit, found.rest)
            self._open(depth, unit, found.style)
        return units

    def _parent_of(self, found: Marker) -> int:
        """The depth of the open unit whose child this item is."""
        number = found.numbers[0]
        alike = [n for n, level in enumerate(self._stack) if level.style is found.style]
        for depth in reversed(alike):
            if self._stack[depth].unit.number and follows(self._stack[depth].unit.number, number):
                return depth - 1
        may_nest = len(self._stack) < _DEEPEST
        opens_list = may_nest and is_first(number) and self._previous.endswith(":")
        if alike and not (opens_list and self._is_opener(self._stack[-1])):
            return alike[0 if found.style is Style.DOT else -1] - 1
        if found.style is Style.DOT and not opens_list and (self._in_notes or not self._counted):
            return 0
        return len(self._stack) - 1

    def _is_opener(self, level: _Open) -> bool:
        return not level.unit.children and bool(level.unit.number)

    def _unnumbered(self, place: int, paragraph: Paragraph) -> list[Unit]:
        text = paragraph.block.text
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        repeal = counted_repeal(text)
        continues = bool(bullet) or paragraph.quoted or self._continues(text)
        if repeal and repeal.is_part and repeal.positions and not self._counted:
            return self._numbered(Marker(Style.DOT, list(map(str, repeal.positions)), repeal.rest))
        if repeal:
            continues = not repeal.is_part
        elif text.rstrip(".;,") in ("Абзац", "Часть"):
            continues = text.startswith("Абзац")
        depth = len(self._stack) - 1 if paragraph.quoted else self._owner(place, text, continues)
        units = []
        for _ in repeal.positions if repeal and repeal.positions else [0]:
            unit = self._paragraph(depth, continues)
            if repeal:
                unit.repealed = True
                unit.notes.append(text)
            else:
                set_text(unit, text)
            units.append(unit)
        return units

    def _continues(self, text: str) -> bool:
        """Whether this goes on with the sentence before it: an item, or «влечет …»."""
        return text[0].islower() or self._previous.endswith((":", ";", ",", " -", " –", " —"))

    def _owner(self, place: int, text: str, continues: bool) -> int:
        """The depth of the open unit that an unnumbered paragraph belongs to."""
        deepest = len(self._stack) - 1
        top = min(deepest, int(self._article.kind is UnitKind.ARTICLE or self._in_notes))
        following = self._next_markers[place]
        if following is not None:
            for depth in range(deepest, top, -1):
                level = self._stack[depth]
                if level.style is following.style and self._precedes(level, following):
                    return depth
            is_new_style = all(level.style is not following.style for level in self._stack)
            if is_new_style and deepest > top and following.style is Style.LETTER:
                return deepest
        # What follows the last item is the item's own only if the item introduced it.
        introduced = self._stack[-1].has_introduction()
        is_sanction = self._previous.endswith(("-", "–", "—"))
        if continues and not is_sanction and (introduced or self._previous.endswith(";")):
            return deepest
        return top

    def _precedes(self, level: _Open, following: Marker) -> bool:
        return sort_key(level.unit.number) < sort_key(following.numbers[0])

    def _paragraph(self, depth: int, continues: bool) -> Unit:
        owner = self._stack[depth]
        is_free = self._counted and not self._in_notes and depth <= 1
        if is_free and (depth == 0 or not continues):
            part = self._part()
            self._open(0, part, None)
            return part
        del self._stack[depth + 1 :]
        if not owner.unit.text and not owner.unit.repealed and not owner.unit.children:
            # The number stood on a line of its own, or the article opens with words of its own.
            owner.paragraphs = 1
            return owner.unit
        for level in self._stack:
            level.paragraphs += 1
        unit = Unit(UnitKind.PARAGRAPH, str(owner.paragraphs), positional=True)
        owner.unit.children.append(unit)
        return unit

    def _part(self) -> Unit:
        self._parts += 1
        return Unit(UnitKind.PART, str(self._parts), positional=True)

    def _open(self, depth: int, unit: Unit, style: Style | None) -> None:
        del self._stack[depth + 1 :]
        for level in self._stack:
            level.paragraphs += 1
        self._stack[-1].unit.children.append(unit)
        self._stack.append(_Open(unit, style))

    def _add_note(self, note: str, unit: Unit) -> None:
        """«(часть 2 в ред. …)» stands after the part's last paragraph, and is the part's."""
        named = re.match(r"\((?:часть|пп?\.) \"?([\d.-]+|[а-я])\"? ", note)
        opened = [level.unit for level in self._stack[1:]]
        if re.match(r"\((?:Статья|Дополнение стать)", note) and not is_repeal(note[8:]):
            self._article.notes.append(note)
        elif named and (owners := [u for u in opened if u.number == named[1]]):
            owners[0 if note.startswith("(часть") else -1].notes.append(note)
        elif note.startswith("(часть ") and opened:
            opened[0].notes.append(note)
        else:
            add_history(unit, [note])


def add_row(table: Unit, block: Block) -> Unit:
    row = Unit(UnitKind.ROW, str(len(table.children) + 1), block.text, positional=True)
    row.page = block.page
    table.children.append(row)
    return row
