"""HTML: paragraphs, preformatted text, tables, and what the page's styles raise, strike or hide."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from cssselect2 import ElementWrapper
from lxml import etree

from ingest.blocks import Block, Source
from ingest.readers.css import Properties, Styles
from ingest.readers.format import Format, cut_short
from ingest.readers.numbering import Numerals
from ingest.readers.packages import Element, points
from ingest.readers.runs import Document, Look, Run
from ingest.readers.tables import Cell, table_blocks
from ingest.readers.text import decode
from kg.errors import BadInputError
from kg.progress import Progress

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "pre", "li", "ol", "ul", "dd", "dt", "blockquote", "center", "hr", "body"),
    *("section", "article", "main", "header", "footer", "aside", "figcaption", "summary"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
}
_UNSEEN = {"title", "script", "style", "noscript", "nav", "template", "button", "select", "xml"}
_LIST_TYPES = {"upper-roman": "I", "lower-roman": "i", "lower-alpha": "a", "lower-latin": "a"}
_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|\?xml|!--|html|head|body|meta|div|p|pre|h\d)\b", re.I
)
_PORTAL_CUT = 747_740


@dataclass(frozen=True)
class _Style:
    look: Look = field(default_factory=Look)
    displayed: bool = False
    preformatted: bool = False


@dataclass
class _Reader:
    styles: Styles
    document: Document
    blocks: list[Block] = field(default_factory=list)
    _pieces: list[tuple[str, _Style]] = field(default_factory=list)
    _label: str = ""
    # Of the innermost table and numbered list.
    _rows: list[list[Cell]] | None = None
    _counts: list[int] = field(default_factory=list)

    def read(self, node: ElementWrapper, outer: _Style) -> None:
        element = node.etree_element
        if (tag := element.tag) in _UNSEEN:
            return
        properties = self.styles.of(node)
        style = _style(element, properties, outer)
        if tag in _BLOCKS:
            self.flush()
        if tag == "table":
            self._table(node, style)
        elif tag in ("td", "th") and self._rows is not None:
            cell = _Reader(self.styles, self.document)
            cell._content(node, style)
            self._rows[-1].append(cell.flush())
        elif tag == "ol":
            self._counts.append(_number(element.get("start"), 1) - 1)
            self._content(node, style)
            self._counts.pop()
        else:
            self._open(node, properties, style)
            self._content(node, style)
        if tag in _BLOCKS:
            self.flush()
        if tag in ("tr", "thead") and self._rows is not None:
            self._rows.append([])
        self._label = "" if tag == "li" else self._label

    def flush(self) -> list[Block]:
        pieces, self._pieces = self._pieces, []
        inked = [style for text, style in pieces if text.strip()]
        runs: list[Run] = [(text, style.look) for text, style in pieces]
        displayed = all(style.displayed for style in inked)
        block = self.document.paragraph(runs, label=self._label, displayed=displayed)
        if any(style.preformatted for style in inked):
            self.blocks += [Block(line) for line in re.split("[\n\v]", block.text)]
        elif pieces:
            # No-break spaces stay: they may be a typewriter's indent.
            block.text = re.sub("[ \t\n]+", " ", block.text).strip(" ")
            self.blocks.append(block)
        self._label = "" if block.text else self._label
        return self.blocks

    def _open(self, node: ElementWrapper, properties: Properties, style: _Style) -> None:
        element, parent = node.etree_element, node.parent
        if element.tag == "img" and not style.look.hidden:
            self.document.pictures.picture()
        elif element.tag == "br":
            self._add("\v", style)
        elif element.tag == "li" and parent and parent.local_name == "ol" and self._counts:
            named = (self.styles.of(parent) | properties).get("list-style-type", "")
            if named != "none" and not style.look.hidden:
                self._counts[-1] = _number(element.get("value"), self._counts[-1] + 1)
                stated = element.get("type") or parent.etree_element.get("type", "1")
                numerals = Numerals.like(_LIST_TYPES.get(named, stated))
                # Under a Roman section stand points, not subpoints.
                is_inner = len(self._counts) > 1 and not _is_in_roman_list(parent.etree_element)
                mark = ") " if numerals is Numerals.LETTERS or is_inner else ". "
                self._label = numerals.print(self._counts[-1]) + mark

    def _content(self, node: ElementWrapper, style: _Style) -> None:
        self._add(node.etree_element.text, style)
        for child in node.iter_children():
            self.read(child, style)
            self._add(child.etree_element.tail, style)

    def _add(self, text: str | None, style: _Style) -> None:
        if text and (text.strip(" \t\n") or self._pieces or style.preformatted):
            self._pieces.append((text, style))
            self.document.pictures.text(text)

    def _table(self, node: ElementWrapper, style: _Style) -> None:
        """The caption, and whatever else stands outside the cells, comes before the rows."""
        outer, rows = self._rows, list[list[Cell]]([[]])
        self._rows = rows
        self._content(node, style)
        self.flush()
        self._rows = outer
        self.blocks += table_blocks(rows)


def read_html(text: str, sheets: Iterable[str] = ()) -> Source:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The parser drops what follows these, and pages put one whole page inside another.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode(), parser)
    # The parser gives up on hundreds of unclosed tags, and returns what it has read so far.
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise BadInputError(
            "разметка HTML читается не до конца: сохраните страницу как PDF или текст"
        )
    if root is None:
        return Source([])
    own = (s.text or "" for s in root.iter("style") if s.get("media", "").strip() != "print")
    reader = _Reader(Styles([*sheets, *own]), Document())
    reader.read(ElementWrapper.from_html_root(root), _Style())
    return reader.document.source(reader.flush())


def is_closed(text: str) -> bool:
    """Whether the page's end tag is there, with no more of its paragraphs after it."""
    *before, rest = re.split(r"(?i)</(?:body|html)\s*>", text)
    return bool(before) and not re.search(r"(?i)<(?:p|pre)\b", rest)


def read_page(data: bytes, sheets: Iterable[str] = ()) -> Source:
    text = decode(data)
    if len(data) == _PORTAL_CUT:
        raise BadInputError(
            "файл оборван: официальный портал обрезает страницу на 747 740 байтах; "
            "сохраните акт его кнопкой «Экспорт в RTF»"
        )
    if not is_closed(text) and _stops_short(text.lower()):
        raise cut_short("разметка HTML не закрыта")
    return read_html(text, sheets)


def _stops_short(page: str) -> bool:
    """End tags may be left out, but not by a page that has been writing them."""
    if re.match(r"</?(?:[a-z!][^>]*)?\Z", page[page.rfind("<") :]):
        return True
    if page.rfind("<pre") > page.rfind("</pre"):
        return True
    opened = len(re.findall(r"<p[\s>]", page))
    writes_ends = page.count("</p>") > opened / 2 if opened else "</div>" in page
    last_is_open = re.search(r"<p[\s>]", page[page.rfind("</p>") :])
    return writes_ends and bool(last_is_open or re.search(r"<(?:html|body)\b", page))


def _style(element: Element, properties: Properties, outer: _Style) -> _Style:
    tag, given, look = element.tag, properties.get, outer.look
    if not properties and tag in ("span", "a", "font") and element.get("hidden") is None:
        return outer
    weight = given("font-weight", "")
    is_bold = tag in _HEADINGS or tag in ("b", "strong") or re.match("bold|[6-9]", weight)
    lines = given("text-decoration", "") + given("text-decoration-line", "")
    ground = given("background-color") or given("background")
    is_shaded = tag in ("p", "div") and ground not in (None, "none", "transparent", "white")
    look = Look(
        bold=look.bold or bool(is_bold),
        superscript=look.superscript or tag == "sup" or _is_raised(tag, properties),
        struck=look.struck or tag in ("s", "strike", "del") or "line-through" in lines,
        hidden=look.hidden or given("display") == "none" or element.get("hidden") is not None,
        shaded=look.shaded or is_shaded,
    )
    alignment = given("text-align") or element.get("align", "").lower()
    inherited = outer.displayed and not alignment and tag not in _BLOCKS
    return _Style(
        look,
        displayed=alignment in ("center", "right") or tag == "center" or inherited,
        preformatted=outer.preformatted or tag == "pre" or given("white-space", "")[:3] == "pre",
    )


def _is_raised(tag: str, properties: Properties) -> bool:
    """Word writes a number that was lifted by hand as a relative position."""
    given = properties.get
    shift = points(given("bottom", "")) - points(given("top", ""))
    return tag not in _BLOCKS and (
        given("vertical-align") in ("super", "top", "text-top")
        or points(given("vertical-align", "")) > 1
        or (given("position") == "relative" and shift > 1)
    )


def _is_in_roman_list(element: Element) -> bool:
    return next(element.iterancestors("ol")).get("type") == "I"


def _number(stated: str | None, default: int) -> int:
    return int(stated) if stated and re.fullmatch(r"\d{1,6}", stated) else default


def _read(data: bytes, progress: Progress) -> Source:
    return read_page(data)


FORMAT = Format((".html", ".htm"), _read, _START.match, lenient=True)
