"""DOCX, Transitional and Strict: paragraphs, tables, notes and tracked changes."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ingest.blocks import Block, Source
from ingest.readers import odt
from ingest.readers.docx_lists import Lists, W, value
from ingest.readers.flowing import without_long_gaps
from ingest.readers.format import Format
from ingest.readers.packages import Element, children, opened, points, tree
from ingest.readers.runs import Document, Look, Run, footnote
from ingest.readers.spelling import symbol
from ingest.readers.tables import table_blocks
from kg.errors import BadInputError
from kg.progress import Progress

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_SPACES = {"tab": " ", "ptab": " ", "br": "\v", "cr": "\v", "noBreakHyphen": "-"}
_DELETED = ("del", "moveFrom")
# Properties, a field's code, and a second copy of a text box for old programs.
_UNSEEN = {"pPr", "rPr", "sdtPr", "instrText", "delInstrText", "Fallback"}
_PICTURES = {"blip", "imagedata", "oMath"}
_OFF = ("0", "false", "off")


@dataclass(frozen=True)
class _Style:
    look: Look = field(default_factory=Look)
    # Word has two switches for this, and either strikes the text out.
    strikes: frozenset[str] = frozenset()
    displayed: bool = False
    list_id: str = "0"
    list_level: int = 0

    def changed(self, properties: Element | None) -> "_Style":
        result = self
        for item in () if properties is None else properties:
            result = result._with(_name(item), item)
        return result

    def _with(self, name: str, item: Element) -> "_Style":
        given = item.get(W + "val", "")
        match name:
            case "strike" | "dstrike":
                strikes = self.strikes - {name} if given in _OFF else self.strikes | {name}
                return replace(self, strikes=strikes, look=replace(self.look, struck=bool(strikes)))
            case "jc":
                return replace(self, displayed=given in ("center", "right", "end"))
            case "numPr":
                return self.changed(item)
            case "numId":
                return replace(self, list_id=given)
            case "ilvl":
                return replace(self, list_level=int(given))
        look = _look(self.look, name, given, item)
        return self if look is self.look else replace(self, look=look)


def _look(look: Look, name: str, given: str, item: Element) -> Look:
    match name:
        case "b":
            return replace(look, bold=given not in _OFF)
        case "vanish":
            return replace(look, hidden=given not in _OFF)
        case "vertAlign":
            return replace(look, superscript=given == "superscript")
        case "position":
            return replace(look, lift=points(given, unit=0.5))
        case "sz":
            return replace(look, size=points(given, unit=0.5))
        case "color":
            return replace(look, colour=int(given, 16) if len(given) == 6 else 0)
        case "shd":
            return replace(look, shaded=item.get(W + "fill", "auto") not in ("auto", "FFFFFF"))
    return look


def read_docx(data: bytes, progress: Progress) -> Source:
    with opened(data, "DOCX") as archive:
        parts = [
            found[1]
            for name in archive.namelist()
            if (found := re.fullmatch(r"word/(\w+)\.xml", name))
        ]
        # Word for the web writes document2.xml.
        main = next((part for part in parts if re.fullmatch(r"document\d*", part)), None)
        if main is None:
            raise BadInputError("это архив, а не документ DOCX: распакуйте или пересохраните")
        reader = _Reader(archive)
        xml = _part(archive, main)
        body = children(xml, W + "body", W + "p")
        blocks = without_long_gaps(reader.blocks(body))
        for part in parts:
            if part.startswith(("header", "footer")):
                margin = _Reader(archive).blocks(tree(_part(archive, part)))
                reader.document.set_aside(list(margin))
        return replace(reader.document.source(blocks), has_insertions=b":ins " in xml)


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    """Strict differs from Transitional in its namespace and in the units of lengths."""
    path = f"word/{name}.xml"
    xml = archive.read(path) if path in archive.namelist() else b""
    return xml.replace(_STRICT, W.strip("{}").encode())


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.document = Document()
        styles = tree(_part(archive, "styles")).iter(W + "style")
        self._styles = {style.get(W + "styleId"): style for style in styles}
        self._styled: dict[tuple[_Style, str], _Style] = {}
        self._lists = Lists(tree(_part(archive, "numbering")))
        self._notes = {
            (f"{kind}Reference", note.get(W + "id")): note
            for kind in ("footnote", "endnote")
            for note in tree(_part(archive, f"{kind}s"))
        }

    def blocks(self, elements: Iterable[Element]) -> Iterator[Block]:
        runs: list[Run] = []
        asides: list[Block] = []
        for element in _unwrapped(elements, ("p", "tbl", "altChunk")):
            if element.tag == W + "altChunk":
                raise BadInputError(
                    "в DOCX вставлен другой файл, который Word переносит в текст только при "
                    "открытии: откройте его в Word и сохраните заново"
                )
            if element.tag == W + "tbl":
                yield from self._table(element)
            elif not len(element) and not runs:
                yield Block("")
            else:
                properties = element.find(W + "pPr")
                style = self._style(_Style(), properties, "pStyle")
                self._gather(element, style, runs, asides, deleted=False)
                # A paragraph whose end was deleted runs on into the next, and takes no number.
                if not _is_end_deleted(properties):
                    label = self._lists.label(style.list_id, style.list_level)
                    yield self.document.paragraph(runs, label=label, displayed=style.displayed)
                    yield from asides
                    runs, asides = [], []
        if runs:
            yield from (self.document.paragraph(runs), *asides)

    def _table(self, table: Element) -> list[Block]:
        return table_blocks(
            [
                [list(self.blocks(cell)) for cell in _unwrapped(row, ("tc",))]
                for row in _unwrapped(table, ("tr",))
            ]
        )

    def _gather(
        self, parent: Element, style: _Style, runs: list[Run], asides: list[Block], *, deleted: bool
    ) -> None:
        for item in parent:
            name = _name(item)
            if name in _UNSEEN:
                continue
            if name in _PICTURES:
                self.document.pictures.picture()
            elif text := _text(name, item):
                runs.append((text, replace(style.look, struck=True) if deleted else style.look))
                self.document.pictures.text(text)
            elif name == "txbxContent":
                asides += () if deleted else self.blocks(item)
            elif name.endswith("noteReference"):
                note = self._notes.pop((name, item.get(W + "id")), None)
                if note is not None and not (deleted or style.look.struck):
                    asides.append(footnote(list(self.blocks(note))))
            else:
                inner = self._style(style, item.find(W + "rPr"), "rStyle") if name == "r" else style
                self._gather(item, inner, runs, asides, deleted=deleted or name in _DELETED)

    def _style(self, base: _Style, properties: Element | None, tag: str) -> _Style:
        if properties is None:
            return base
        return self._named(base, value(properties, tag)).changed(properties)

    def _named(self, base: _Style, name: str) -> _Style:
        if (style := self._styles.get(name)) is None:
            return base
        if (base, name) not in self._styled:
            # Styles may be based on each other in a circle.
            self._styled[base, name] = base
            parent = self._named(base, value(style, "basedOn"))
            own = parent.changed(style.find(W + "pPr")).changed(style.find(W + "rPr"))
            self._styled[base, name] = own
        return self._styled[base, name]


def _unwrapped(elements: Iterable[Element], names: tuple[str, ...]) -> Iterator[Element]:
    """A content control or custom XML may stand round a paragraph, a row or a cell."""
    for element in elements:
        if (name := _name(element)) in names:
            yield element
        elif name not in _UNSEEN:
            yield from _unwrapped(element, names)


def _is_end_deleted(properties: Element | None) -> bool:
    mark = None if properties is None else properties.find(W + "rPr")
    return mark is not None and any(_name(item) in _DELETED for item in mark)


def _text(name: str, item: Element) -> str:
    if name in ("t", "delText"):
        return item.text or ""
    return symbol(int(item.get(W + "char", "20"), 16)) if name == "sym" else _SPACES.get(name, "")


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_docx(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and not odt.is_odt(data)


FORMAT = Format((".docx",), read_docx, _is_docx)
