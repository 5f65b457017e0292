"""DOCX: paragraphs, tables, raised numbers and Word's automatic numbering."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

from ingest.blocks import Block, Role, Source
from ingest.readers.colours import is_link
from ingest.readers.flowing import from_paragraphs
from ingest.readers.limits import MAX_UNPACKED_BYTES
from ingest.readers.pictures import Pictures
from ingest.readers.spelling import raised
from ingest.readers.tables import table_blocks
from ingest.structure.numbers import list_label
from kg.errors import BadInputError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_VAL = _W + "val"
_SPACES = {_W + "tab": " ", _W + "br": "\v", _W + "cr": "\v", _W + "noBreakHyphen": "-"}
# Deleted under tracked changes, or a second copy of a text box for old programs.
_UNSEEN = (
    _W + "del",
    _W + "moveFrom",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_PICTURES = ("{*}blip", "{*}imagedata", "{*}oMath")

Element = etree._Element


@dataclass(frozen=True)
class _Format:
    bold: bool = False
    raised: bool = False
    hidden: bool = False
    colour: int = 0
    shaded: bool = False
    displayed: bool = False
    list_id: str = "0"
    list_level: int = 0

    def changed(self, properties: Element | None) -> "_Format":
        result = self
        for item in () if properties is None else properties:
            result = result._with(str(item.tag).removeprefix(_W), item)
        return result

    def _with(self, name: str, item: Element) -> "_Format":
        value = item.get(_VAL, "")
        match name:
            case "b":
                return replace(self, bold=value not in ("0", "false"))
            case "vanish":
                return replace(self, hidden=value not in ("0", "false"))
            case "vertAlign":
                return replace(self, raised=value == "superscript")
            case "position":
                return replace(self, raised=value.isdecimal() and int(value) > 2)
            case "color":
                return replace(self, colour=int(value, 16) if len(value) == 6 else 0)
            case "shd":
                return replace(self, shaded=item.get(_W + "fill", "auto") not in ("auto", "FFFFFF"))
            case "jc":
                return replace(self, displayed=value in ("center", "right", "end"))
            case "numPr":
                return self.changed(item)
            case "numId":
                return replace(self, list_id=value)
            case "ilvl":
                return replace(self, list_level=int(value))
        return self


def read_docx(data: bytes) -> Source:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "word/document.xml" not in archive.namelist():
                raise BadInputError("это архив, а не документ DOCX: распакуйте или пересохраните")
            reader = _Reader(
                *(_part(archive, name) for name in ("styles", "numbering", "footnotes"))
            )
            document = _part(archive, "document")
            source = from_paragraphs(list(reader.blocks(document)))
            source.doubts += _pictures(document)
            return source
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        RuntimeError,
        ValueError,
    ) as error:
        raise BadInputError("DOCX повреждён: откройте его в Word и сохраните заново") from error


def _pictures(document: Element) -> list[str]:
    pictures = Pictures()
    for item in document.iter(_W + "t", *_PICTURES):
        if item.tag == _W + "t":
            pictures.text(item.text or "")
        else:
            pictures.picture()
    return pictures.doubts


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    path = f"word/{name}.xml"
    if path not in archive.namelist():
        return etree.Element("absent")
    # zipfile never unpacks more than the stated size.
    if sum(entry.file_size for entry in archive.infolist()) > 3 * MAX_UNPACKED_BYTES or (
        archive.getinfo(path).file_size > MAX_UNPACKED_BYTES
    ):
        raise BadInputError(
            f"DOCX после распаковки больше предела в {MAX_UNPACKED_BYTES >> 20} МБ: "
            "разделите его на части"
        )
    root = etree.fromstring(archive.read(path), etree.XMLParser(resolve_entities=False))
    etree.strip_elements(root, *_UNSEEN)
    return root


class _Reader:
    def __init__(self, styles: Element, numbering: Element, footnotes: Element) -> None:
        self._styles = {style.get(_W + "styleId"): style for style in styles.iter(_W + "style")}
        self._formats: dict[tuple[_Format, str], _Format] = {}
        self._lists = _Lists(numbering)
        self._footnotes = {note.get(_W + "id"): note for note in footnotes}

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in parent:
            if child.tag == _W + "p":
                yield from self._paragraph(child)
            elif child.tag == _W + "tbl":
                yield from table_blocks(
                    [
                        [list(self.blocks(cell)) for cell in row.iterchildren(_W + "tc")]
                        for row in child.iterchildren(_W + "tr")
                    ]
                )
            else:
                yield from self.blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        base = self._format(_Format(), paragraph.find(_W + "pPr"), "pStyle")
        pieces, inked = [self._lists.label(base)], []
        for run in paragraph.iter(_W + "r"):
            style = self._format(base, run.find(_W + "rPr"), "rStyle")
            text = "".join(
                item.text or "" if item.tag == _W + "t" else _SPACES.get(item.tag, "")
                for item in run
            )
            if not style.hidden:
                pieces.append(raised(text) if style.raised else text)
                inked += [style] if text.strip() else []
        plain = [style for style in inked if not is_link(style.colour)] or inked
        yield Block(
            "".join(pieces),
            bold=bool(plain) and all(style.bold for style in plain),
            displayed=base.displayed,
            tinted=bool(plain) and all(s.shaded or (s.colour and not s.bold) for s in plain),
        )
        for reference in paragraph.iter(_W + "footnoteReference"):
            if (note := self._footnotes.pop(reference.get(_W + "id"), None)) is not None:
                yield Block(" ".join(b.text for b in self.blocks(note)), role=Role.NOTE_ON_PREVIOUS)

    def _format(self, base: _Format, properties: Element | None, style_tag: str) -> _Format:
        if properties is None:
            return base
        if (style := properties.find(_W + style_tag)) is not None:
            base = self._styled(base, style.get(_VAL, ""))
        return base.changed(properties)

    def _styled(self, base: _Format, name: str) -> _Format:
        if (base, name) not in self._formats:
            self._formats[base, name] = result = base
            if (style := self._styles.get(name)) is not None:
                if (parent := style.find(_W + "basedOn")) is not None:
                    result = self._styled(base, parent.get(_VAL, ""))
                result = result.changed(style.find(_W + "pPr")).changed(style.find(_W + "rPr"))
            self._formats[base, name] = result
        return self._formats[base, name]


class _Lists:
    """Word stores no automatic number: it counts them when it draws the page."""

    def __init__(self, numbering: Element) -> None:
        self._kinds = {
            kind.get(_W + "abstractNumId", ""): kind for kind in numbering.iter(_W + "abstractNum")
        }
        self._lists = {item.get(_W + "numId"): item for item in numbering.iter(_W + "num")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, style: _Format) -> str:
        item = self._lists.get(style.list_id)
        if item is None or (kind := _value(item, "abstractNumId", "")) not in self._kinds:
            return ""
        levels = {
            int(level.get(_W + "ilvl", 0)): level
            for level in (*self._kinds[kind].iter(_W + "lvl"), *item.iter(_W + "lvl"))
        }
        depth = style.list_level
        if depth not in levels or _value(levels[depth], "numFmt", "") in ("bullet", "none"):
            return ""
        starts = {n: int(_value(level, "start", "1")) for n, level in levels.items()}
        counts = {n: count for n, count in self._counts.get(kind, {}).items() if n <= depth}
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        restart = item.find(f"{_W}lvlOverride[@{_W}ilvl='{depth}']/{_W}startOverride")
        if restart is not None and (style.list_id, depth) not in self._begun:
            counts[depth] = int(restart.get(_VAL, 1))
        self._begun.add((style.list_id, depth))
        self._counts[kind] = counts

        def printed(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            lettered = level in levels and _value(levels[level], "numFmt", "").endswith(
                ("Letter", "russianLower")
            )
            return list_label(counts.get(level, starts.get(level, 1)), lettered=lettered)

        return re.sub(r"%(\d)", printed, _value(levels[depth], "lvlText", "")) + " "


def _value(parent: Element, name: str, default: str) -> str:
    child = parent.find(_W + name)
    return default if child is None else child.get(_VAL, default)
