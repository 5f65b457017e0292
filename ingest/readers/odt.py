"""ODT, as LibreOffice and Word save it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ingest.blocks import Block, Source
from ingest.readers.flowing import without_long_gaps
from ingest.readers.format import Format
from ingest.readers.numbering import Numerals
from ingest.readers.packages import Element, children, opened, points, tree
from ingest.readers.runs import Document, Look, Run, footnote
from ingest.readers.tables import table_blocks
from kg.errors import BadInputError
from kg.progress import Progress

_OFFICE, _TEXT, _STYLE, _TABLE, _DRAW, _FO, _SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in (
        *("office", "text", "style", "table", "drawing"),
        *("xsl-fo-compatible", "svg-compatible"),
    )
)
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PARAGRAPHS = (_TEXT + "p", _TEXT + "h")
_SPACES = {_TEXT + "tab": " ", _TEXT + "line-break": "\v"}
# A reviewer's comment, a number as it was last drawn, and a picture's description.
_UNSEEN = {_OFFICE + "annotation", _TEXT + "number", _SVG + "title", _SVG + "desc"}
_PICTURES = {_DRAW + "image", _DRAW + "object", _DRAW + "object-ole"}


@dataclass(frozen=True)
class _Style:
    look: Look = field(default_factory=Look)
    displayed: bool = False
    list_name: str | None = None

    def changed(self, style: Element) -> "_Style":
        given = {str(name): str(value) for part in (style, *style) for name, value in part.items()}
        look = self.look
        if weight := given.get(_FO + "font-weight"):
            look = replace(look, bold=weight == "bold" or points(weight) >= 600)
        if position := given.get(_STYLE + "text-position"):
            look = replace(look, superscript=position.startswith("super"), lift=points(position))
        if line := given.get(_STYLE + "text-line-through-style"):
            look = replace(look, struck=line != "none")
        if display := given.get(_TEXT + "display"):
            look = replace(look, hidden=display == "none")
        if colour := given.get(_FO + "color"):
            look = replace(look, colour=int(colour.lstrip("#"), 16))
        if ground := given.get(_FO + "background-color"):
            look = replace(look, shaded=ground.lower() not in ("transparent", "#ffffff"))
        alignment = given.get(_FO + "text-align")
        return _Style(
            look,
            alignment in ("center", "right", "end") if alignment else self.displayed,
            given.get(_STYLE + "list-style-name", self.list_name),
        )


@dataclass
class _List:
    """How one list is numbered, and how far each of its levels has counted."""

    style: Element | None
    counts: dict[int, int] = field(default_factory=dict)

    def label(self, depth: int, start: str | None) -> str:
        levels = {
            int(level.get(_TEXT + "level", 1)): level
            for level in (() if self.style is None else self.style)
        }
        starts = {n: int(level.get(_TEXT + "start-value", 1)) for n, level in levels.items()}
        self.counts = {n: count for n, count in self.counts.items() if n <= depth}
        following = self.counts.get(depth, starts.get(depth, 1) - 1) + 1
        self.counts[depth] = int(start) if start else following
        if (own := levels.get(depth)) is None or not own.get(_STYLE + "num-format"):
            return ""
        numbers = (
            Numerals.like(numerals).print(self.counts.setdefault(n, starts[n]))
            for n in sorted(levels)
            if 0 <= depth - n < int(own.get(_TEXT + "display-levels", 1))
            and (numerals := levels[n].get(_STYLE + "num-format"))
        )
        prefix, suffix = (own.get(_STYLE + name, "") for name in ("num-prefix", "num-suffix"))
        return f"{prefix}{'.'.join(numbers)}{suffix} "


def is_odt(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and (
        b"application/vnd.oasis.opendocument.text" in data[:200]
        or b"META-INF/manifest.xml" in data[-20_000:]
    )


def _read(data: bytes, progress: Progress) -> Source:
    with opened(data, "ODT") as archive:
        parts = {n: archive.read(n) for n in archive.namelist() if n.endswith(_PARTS)}
        if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
            raise BadInputError("ODT зашифрован (защищён паролем): сохраните копию без пароля")
        styles = tree(parts.get("styles.xml", b""))
        reader = _Reader()
        reader.learn(styles)
        for page in styles.iter(_STYLE + "master-page"):
            reader.document.set_aside(list(reader.blocks(page)))
        body = children(parts["content.xml"], _OFFICE + "text", _TEXT + "p")
        blocks = without_long_gaps(reader.blocks(reader.after_styles(body)))
        return reader.document.source(blocks)


_PARTS = ("manifest.xml", "styles.xml", "content.xml")


class _Reader:
    def __init__(self) -> None:
        self.document = Document()
        self._styles: dict[tuple[str | None, str | None], Element] = {}
        self._styled: dict[tuple[_Style, str, str | None], _Style] = {}
        self._list_styles: dict[str | None, Element] = {}
        self._outline = _List(None)
        # By a list's id; and by its style's name, the last list of that style.
        self._lists: dict[str | None, _List] = {}
        self._last: dict[str | None, _List] = {}

    def learn(self, root: Element) -> None:
        self._styled.clear()
        for style in root.iter(_STYLE + "style"):
            self._styles[style.get(_STYLE + "family"), style.get(_STYLE + "name")] = style
        for style in root.iter(_TEXT + "list-style"):
            self._list_styles[style.get(_STYLE + "name")] = style
        for style in root.iter(_TEXT + "outline-style"):
            self._outline = _List(style)

    def after_styles(self, body: Iterator[Element]) -> Iterator[Element]:
        """The content's own styles stand before its body."""
        for first in body:
            self.learn(first.getroottree().getroot())
            yield first
            yield from body

    def blocks(self, elements: Iterable[Element]) -> Iterator[Block]:
        for element in elements:
            if element.tag in _PARAGRAPHS:
                yield from self._paragraph(element, self._heading_label(element))
            elif element.tag == _TEXT + "list":
                yield from self._list(element, self._list_of(element), 1)
            elif element.tag == _TABLE + "table":
                rows = _rows(element)
                yield from table_blocks([[list(self.blocks(c)) for c in row] for row in rows])
            elif element.tag == _TEXT + "deletion":
                deleted = (block.text for block in self.blocks(element.iterchildren(_TEXT + "*")))
                self.document.struck += filter(str.strip, list(deleted))
            elif element.tag not in _UNSEEN and not str(element.tag).endswith("change-info"):
                yield from self.blocks(element)

    def _heading_label(self, element: Element) -> str:
        if element.tag != _TEXT + "h" or element.get(_TEXT + "is-list-header") == "true":
            return ""
        # An empty name turns a heading's number off.
        if self._style(_Style(), "paragraph", element.get(_TEXT + "style-name")).list_name == "":
            return ""
        depth = int(element.get(_TEXT + "outline-level", 1))
        return self._outline.label(depth, element.get(_TEXT + "start-value"))

    def _list_of(self, element: Element) -> _List:
        name = element.get(_TEXT + "style-name")
        if name is None and (first := next(element.iter(*_PARAGRAPHS), None)) is not None:
            name = self._style(_Style(), "paragraph", first.get(_TEXT + "style-name")).list_name
        continued = self._lists.get(element.get(_TEXT + "continue-list", ""))
        if continued is None and element.get(_TEXT + "continue-numbering") == "true":
            continued = self._last.get(name)
        found = continued or _List(None)
        found.style = self._list_styles.get(name, found.style)
        self._lists[element.get(_ID)] = self._last[name] = found
        return found

    def _list(self, element: Element, counted: _List, depth: int) -> Iterator[Block]:
        for item in element:
            is_numbered = item.tag == _TEXT + "list-item"
            for child in item:
                if child.tag == _TEXT + "list":
                    yield from self._list(child, counted, depth + 1)
                elif child.tag in _PARAGRAPHS:
                    start = item.get(_TEXT + "start-value")
                    label = counted.label(depth, start) if is_numbered else ""
                    yield from self._paragraph(child, label)
                    is_numbered = False

    def _paragraph(self, element: Element, label: str) -> list[Block]:
        if not len(element) and not element.text:
            return [Block("")]
        style = self._style(_Style(), "paragraph", element.get(_TEXT + "style-name"))
        runs: list[Run] = []
        asides: list[Block] = []
        self._gather(element, style, runs, asides)
        return [self.document.paragraph(runs, label=label, displayed=style.displayed), *asides]

    def _gather(self, parent: Element, style: _Style, runs: list[Run], asides: list[Block]) -> None:
        def add(text: str | None) -> None:
            if text:
                runs.append((text.replace("\n", " "), style.look))
                self.document.pictures.text(text)

        add(parent.text)
        for item in parent:
            if item.tag == _TEXT + "s":
                add(" " * min(int(item.get(_TEXT + "c", 1)), 200))
            elif item.tag in _SPACES:
                add(_SPACES[item.tag])
            elif item.tag in _PICTURES:
                self.document.pictures.picture()
            elif item.tag == _TEXT + "note":
                asides.append(footnote(list(self.blocks(item))))
            elif item.tag in _PARAGRAPHS or item.tag == _DRAW + "text-box":
                asides += self.blocks([item])
            elif item.tag not in _UNSEEN:
                inner = self._style(style, "text", item.get(_TEXT + "style-name"))
                self._gather(item, inner, runs, asides)
            add(item.tail)

    def _style(self, base: _Style, family: str, name: str | None) -> _Style:
        if (style := self._styles.get((family, name))) is None:
            return base
        if (key := (base, family, name)) not in self._styled:
            # Styles may be based on each other in a circle.
            self._styled[key] = base
            parent = self._style(base, family, style.get(_STYLE + "parent-style-name"))
            self._styled[key] = parent.changed(style)
        return self._styled[key]


def _rows(parent: Element) -> Iterator[Element]:
    """The head's rows, and grouped ones, stand a level deeper."""
    for child in parent:
        yield from [child] if child.tag == _TABLE + "table-row" else _rows(child)


FORMAT = Format((".odt",), _read, is_odt)
