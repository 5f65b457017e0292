"""HTML: paragraphs, preformatted text, tables, and what the page's own styles raise or hide."""

import re
from dataclasses import dataclass, field

from lxml import etree

from ingest.blocks import Block, Source
from ingest.readers.flowing import from_paragraphs
from ingest.readers.pictures import Pictures
from ingest.readers.spelling import raised
from ingest.readers.tables import table_blocks
from ingest.structure.numbers import list_label
from kg.errors import BadInputError

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "pre", "li", "ol", "ul", "dd", "dt", "blockquote", "center", "hr"),
    *("section", "article", "main", "header", "footer", "caption", "body"),
}
_UNSEEN = {"head", "script", "style", "noscript", "nav", "template", "button", "select", "del"}
# The official portal's classes, for a page that was saved without its style sheet.
_DEFAULT_STYLES = {"W9": "vertical-align:super"}

Element = etree._Element


@dataclass(frozen=True)
class _Look:
    bold: bool = False
    raised: bool = False
    displayed: bool = False
    shaded: bool = False
    preformatted: bool = False


@dataclass
class _Reader:
    styles: dict[str, str]
    pictures: Pictures
    blocks: list[Block] = field(default_factory=list)
    pieces: list[tuple[str, _Look]] = field(default_factory=list)

    def read(self, element: Element, outer: _Look) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _UNSEEN:
            return
        style = "".join(self.styles.get(name, "") for name in element.get("class", "").split())
        style += element.get("style", "").replace(" ", "").lower()
        if "display:none" in style or element.get("hidden") is not None:
            return
        look = _look(element, style, outer)
        if tag == "img":
            self.pictures.picture()
        if tag == "table":
            self._table(element, look)
            return
        if tag in _BLOCKS:
            self.flush()
        self._add({"br": "\v", "li": _list_number(element) if tag == "li" else ""}.get(tag), look)
        self._add(element.text, look)
        for child in element:
            self.read(child, look)
            self._add(child.tail, look)
        if tag in _BLOCKS:
            self.flush()

    def flush(self) -> None:
        pieces, self.pieces = self.pieces, []
        text = "".join(text for text, _ in pieces)
        inked = [look for text, look in pieces if text.strip()]
        if any(look.preformatted for look in inked):
            self.blocks += [Block(line) for line in re.split("[\n\v]", text)]
            return
        block = Block(
            # No-break spaces stay: they may be a typewriter's indent.
            re.sub("[ \t\n]+", " ", text).strip(" "),
            bold=all(look.bold for look in inked),
            displayed=all(look.displayed for look in inked),
            tinted=all(look.shaded for look in inked),
        )
        if block.text:
            self.blocks.append(block)

    def _add(self, text: str | None, look: _Look) -> None:
        if text and (text.strip(" \t\n") or self.pieces or look.preformatted):
            self.pieces.append((raised(text) if look.raised else text, look))
            self.pictures.text(text)

    def _table(self, table: Element, look: _Look) -> None:
        self.flush()
        rows = []
        for row in (*table.iterfind("tr"), *table.iterfind("*/tr")):
            readers = [(_Reader(self.styles, self.pictures), cell) for cell in row]
            for reader, cell in readers:
                reader.read(cell, look)
                reader.flush()
            rows.append([reader.blocks for reader, _ in readers])
        self.blocks += table_blocks(rows)


def read_html(text: str) -> Source:
    parser = etree.HTMLParser(encoding="utf-8")
    root = etree.fromstring(text.encode(), parser)
    # The parser gives up on hundreds of unclosed tags, and returns what it has read so far.
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise BadInputError(
            "разметка HTML читается не до конца: сохраните страницу как PDF или текст"
        )
    if root is None:
        return Source([])
    reader = _Reader(_styles(root), Pictures())
    reader.read(root, _Look())
    source = from_paragraphs(reader.blocks)
    source.doubts += reader.pictures.doubts
    return source


def _styles(root: Element) -> dict[str, str]:
    styles = dict(_DEFAULT_STYLES)
    for sheet in root.iter("style"):
        for rule in (sheet.text or "").split("}"):
            selectors, _, body = rule.rpartition("{")
            # Only plain selectors, and none inside a media query: the rest depend on context.
            for selector in () if "{" in selectors else selectors.split(","):
                if name := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                    styles[name[1]] = styles.get(name[1], "") + "".join(body.lower().split()) + ";"
    return styles


def _look(element: Element, style: str, outer: _Look) -> _Look:
    tag = element.tag
    if not style and tag in ("span", "a", "font"):
        return outer
    alignment = re.findall(r"text-align:(\w+)", style) or [element.get("align", "").lower()]
    bold = (
        tag in _HEADINGS or tag in ("b", "strong") or re.search(r"font-weight:(bold|[6-9])", style)
    )
    return _Look(
        bold=outer.bold or bool(bold),
        raised=outer.raised or tag == "sup" or "vertical-align:super" in style,
        displayed=alignment[-1] in ("center", "right") or tag == "center",
        shaded=outer.shaded or (tag in ("p", "div") and "background" in style),
        preformatted=outer.preformatted or tag == "pre" or "white-space:pre" in style,
    )


def _list_number(item: Element) -> str:
    parent = item.getparent()
    if parent is None or parent.tag != "ol":
        return ""
    start, stated = parent.get("start", "1"), item.get("value", "")
    count = (int(start) if start.isdecimal() else 1) + len(
        list(item.itersiblings("li", preceding=True))
    )
    lettered = parent.get("type", "1") in "aA"
    nested = next(parent.iterancestors("ol"), None) is not None
    label = list_label(int(stated) if stated.isdecimal() else count, lettered=lettered)
    return label + (") " if lettered or nested else ". ")
