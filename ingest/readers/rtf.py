"""RTF. Plain-text converters drop the superscript that tells article 20¹ from article 201."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ingest.blocks import Block, Source
from ingest.readers.flowing import without_long_gaps
from ingest.readers.format import Format, cut_short
from ingest.readers.runs import Document, Look, Run, footnote
from ingest.readers.spelling import symbol
from ingest.readers.tables import Cell, table_blocks
from kg.errors import BadInputError
from kg.progress import Progress

_TOKEN = re.compile(
    r"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}])++)|\\(.)|([{}])", re.DOTALL
)
_BYTE = re.compile(r"\\'([0-9a-fA-F]{2})")
_COLOUR = re.compile(r"\\red(\d{1,3})\\green(\d{1,3})\\blue(\d{1,3})")
_FONT = re.compile(r"\\f(\d{1,9})(?!\d)[^;{}]{0,200}?\\(fcharset|cpg)(\d{1,5})")
_SYMBOL = "symbol"
# The other character sets stand for the document's own code page.
_CHARSETS = {
    **{2: _SYMBOL, 77: "mac_roman", 89: "mac_cyrillic", 128: "cp932", 129: "cp949", 134: "gbk"},
    **{136: "big5", 161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256"},
    **{186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"},
}
_CODE_PAGES = {"10007": "mac_cyrillic", "20866": "koi8_r", "65001": "utf_8"}
_PICTURES = {"pict", "object", "nonshppict", "mmath"}
_UNSEEN = _PICTURES | {"fonttbl", "colortbl", "stylesheet", "info", "fldinst", "shprslt", "sp"}
_MARGINS = {kind + side for kind in ("header", "footer") for side in ("", "l", "r", "f")}
# Text that stands apart from the paragraph that holds it.
_ASIDES = _MARGINS | {"footnote", "shptxt"}
_CHARACTERS = {
    **{"line": "\v", "tab": " ", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " "},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"},
    **{"~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}"},
}
_STRIKES = ("strike", "striked", "deleted", "mvf")
_PLAIN = Look()


@dataclass
class _Story:
    """The body, or one footnote, text box, header or footer."""

    kind: str = ""
    blocks: list[Block] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    # The number that Word drew before the paragraph.
    label: list[Run] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=lambda: [[]])


@dataclass(slots=True)
class _State:
    story: _Story
    font: int
    look: Look = _PLAIN
    strikes: frozenset[str] = frozenset()
    unseen: bool = False
    # After \*: the group is skipped unless its next word is known.
    optional: bool = False
    is_label: bool = False
    displayed: bool = False
    in_table: bool = False
    # How many characters stand in for a Unicode one, for programs that know none.
    fallback: int = 1


class _Reader:
    def __init__(self, text: str) -> None:
        self.document = Document()
        self._skip = 0
        page = re.search(r"\\ansicpg([1-9]\d*)", text[:500])
        self._encoding = _code_page(page[1]) if page else "cp1251"
        self._encodings = {
            int(font): _code_page(number) if word == "cpg" else _CHARSETS.get(int(number))
            for font, word, number in _FONT.findall(text)
        }
        font = re.search(r"\\deff(\d{1,9})", text[:500])
        self._default_font = int(font[1]) if font else 0
        table = re.search(r"\\colortbl([^}]*)", text)
        entries = [_COLOUR.search(entry) for entry in table[1].split(";")] if table else []
        self._colours = [int(e[1]) << 16 | int(e[2]) << 8 | int(e[3]) if e else 0 for e in entries]

    def read(self, text: str) -> list[Block]:
        states = [_State(_Story(), self._default_font)]
        for token in _tokens(text):
            word, number, plain, sign, brace = token.groups()
            state = states[-1]
            if brace == "{":
                states.append(replace(state))
            elif brace:
                states.pop()
                self._skip = 0
                if len(states) == 1 or state.story is not states[-1].story:
                    self._end_paragraph(replace(state, in_table=False))
                    self._end_aside(state, states[-1].story)
                if len(states) == 1:
                    return state.story.blocks
            elif state.unseen:
                continue
            elif plain:
                self._plain(plain, state)
            else:
                self._control(word or sign, None if number is None else int(number), state)
        raise cut_short("у RTF нет конца")

    def _plain(self, plain: str, state: _State) -> None:
        raw = _BYTE.sub(lambda byte: chr(int(byte[1], 16)), re.sub("[\r\n]", "", plain))
        skipped = min(self._skip, len(raw))
        self._skip -= skipped
        data = raw[skipped:].encode("latin-1")
        encoding = self._encodings.get(state.font) or self._encoding
        self._add(
            "".join(map(symbol, data)) if encoding == _SYMBOL else data.decode(encoding), state
        )

    def _add(self, text: str, state: _State) -> None:
        if text:
            (state.story.label if state.is_label else state.story.runs).append((text, state.look))
            if not state.story.kind:
                self.document.pictures.text(text)

    def _control(self, word: str, number: int | None, state: _State) -> None:
        optional, state.optional = state.optional, word == "*"
        if word in _ASIDES:
            state.story, state.in_table = _Story(word), False
        elif word in _UNSEEN or (optional and word not in ("shpinst", "shppict")):
            state.unseen = True
            if word in _PICTURES and not state.story.kind:
                self.document.pictures.picture()
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word], state)
        elif word == "u" and number is not None:
            code = number % 0x10000
            self._add(symbol(code) if code >> 8 == 0xF0 else chr(code), state)
            self._skip = state.fallback
        elif word in ("par", "sect", "\n", "\r", "nestcell"):
            # A paragraph whose end was deleted runs on into the next.
            if "deleted" in state.strikes:
                state.story.label = []
            else:
                self._end_paragraph(state)
        elif word == "cell":
            self._end_paragraph(replace(state, in_table=True))
            state.story.cells.append([])
        elif word == "row":
            state.story.rows.append(state.story.cells[:-1])
            state.story.cells = [[]]
        else:
            self._format(word, number, state)

    def _format(self, word: str, number: int | None, state: _State) -> None:
        match word:
            case "f":
                state.font = number or 0
            case "plain":
                state.look, state.strikes, state.font = _PLAIN, frozenset(), self._default_font
            case "pard":
                state.displayed = state.in_table = False
            case "qc" | "qr" | "ql" | "qj":
                state.displayed = word in ("qc", "qr")
            case "intbl":
                state.in_table = True
            case "uc":
                state.fallback = number or 0
            case "listtext" | "pntext":
                state.is_label = True
            case _ if word in _STRIKES:
                state.strikes = state.strikes - {word} if number == 0 else state.strikes | {word}
                state.look = replace(state.look, struck=bool(state.strikes))
            case _:
                state.look = self._look(state.look, word, number)

    def _look(self, look: Look, word: str, number: int | None) -> Look:
        match word:
            case "b":
                return replace(look, bold=number != 0)
            case "v":
                return replace(look, hidden=number != 0)
            case "super" | "sub" | "nosupersub":
                return replace(look, superscript=word == "super" and number != 0)
            case "up" | "dn":
                half_points = 6 if number is None else number
                return replace(look, lift=half_points / (2 if word == "up" else -2))
            case "fs":
                return replace(look, size=(number or 0) / 2)
            case "cf":
                known = number is not None and 0 <= number < len(self._colours)
                return replace(look, colour=self._colours[number or 0] if known else 0)
        return look

    def _end_paragraph(self, state: _State) -> None:
        story = state.story
        label = "".join(text for text, _ in story.label).strip().removeprefix("•")
        block = self.document.paragraph(
            story.runs, label=label and f"{label} ", displayed=state.displayed
        )
        # A character beyond the first plane comes as two halves.
        block.text = block.text.encode("utf-16", "surrogatepass").decode("utf-16")
        if state.in_table:
            story.cells[-1] += [block, *story.asides]
        else:
            # A last row may lack its end.
            story.blocks += [*table_blocks([*story.rows, story.cells]), block, *story.asides]
            story.rows, story.cells = [], [[]]
        story.runs, story.label, story.asides = [], [], []

    def _end_aside(self, state: _State, outer: _Story) -> None:
        story = state.story
        if story.kind in _MARGINS:
            self.document.set_aside(story.blocks)
        elif story.kind:
            outer.asides += [footnote(story.blocks)] if story.kind == "footnote" else story.blocks


def _tokens(text: str) -> Iterator[re.Match[str]]:
    place = 0
    while token := _TOKEN.search(text, place):
        place = token.end()
        if token[1] == "bin":
            # So many raw bytes follow, and any of them may look like a brace.
            place += max(int(token[2] or 0), 0)
        else:
            yield token


def _code_page(number: str) -> str:
    return _CODE_PAGES.get(number, f"cp{number}")


def _read(data: bytes, progress: Progress) -> Source:
    text = data[data.index(b"{") :].decode("latin-1")
    try:
        reader = _Reader(text)
        return reader.document.source(without_long_gaps(reader.read(text)))
    except (LookupError, UnicodeError) as error:
        raise BadInputError("кодировка RTF не читается: сохраните его как DOCX") from error


FORMAT = Format((".rtf",), _read, re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf").match)
