"""RTF. Plain-text converters drop the superscript that tells article 20¹ from article 201."""

import codecs
import re
from dataclasses import dataclass, replace

from ingest.blocks import Block, Source
from ingest.readers.colours import is_link
from ingest.readers.flowing import from_paragraphs
from ingest.readers.pictures import Pictures
from ingest.readers.spelling import raised
from ingest.readers.tables import Cell, table_blocks
from kg.errors import BadInputError

_TOKEN = re.compile(
    r"\\([a-zA-Z]+)(-?\d{1,9})? ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}])+)|\\(.)|([{}])", re.DOTALL
)
_BYTE = re.compile(r"\\'([0-9a-fA-F]{2})")
_COLOUR = re.compile(r"\\red(\d{1,3})\\green(\d{1,3})\\blue(\d{1,3})")
_UNSEEN = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "fldinst", "footnote"),
    *("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"),
    *("nonshppict", "shp", "deleted"),
}
_CHARACTERS = {
    **{"line": "\v", "tab": " ", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " "},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"},
    **{"~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}"},
}


@dataclass(slots=True)
class _State:
    unseen: bool = False
    hidden: bool = False
    bold: bool = False
    raised: bool = False
    colour: int = 0
    displayed: bool = False
    in_table: bool = False
    # How many characters stand in for a Unicode one, for programs that know none.
    fallback: int = 1


class _Reader:
    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self.pictures = Pictures()
        self._states = [_State()]
        self._pieces: list[str] = []
        self._inked: set[tuple[bool, int]] = set()
        self._rows: list[list[Cell]] = []
        self._cells: list[Cell] = [[]]
        self._skip = 0
        page = re.search(r"\\ansicpg(\d+)", text[:500])
        # Word on a Western system declares 1252 and still writes Russian runs in 1251.
        self._encoding = f"cp{page[1]}" if page and page[1] != "1252" else "cp1251"
        codecs.lookup(self._encoding)
        table = re.search(r"\\colortbl([^}]*)", text)
        entries = [_COLOUR.search(entry) for entry in table[1].split(";")] if table else []
        self._colours = [int(e[1]) << 16 | int(e[2]) << 8 | int(e[3]) if e else 0 for e in entries]

    def read(self, text: str) -> None:
        for token in _TOKEN.finditer(text):
            word, number, plain, symbol, brace = token.groups()
            state = self._states[-1]
            if brace == "{":
                self._states.append(replace(state))
            elif brace and len(self._states) == 2:
                self._end_paragraph(replace(state, in_table=False))
                return
            elif brace:
                self._states.pop()
            elif state.unseen:
                continue
            elif plain:
                self._plain(plain, state)
            else:
                self._control(word or symbol, None if number is None else int(number), state)
        raise BadInputError("RTF оборван: скачайте или сохраните его заново")

    def _plain(self, plain: str, state: _State) -> None:
        raw = _BYTE.sub(lambda byte: chr(int(byte[1], 16)), re.sub("[\r\n]", "", plain))
        skipped = min(self._skip, len(raw))
        self._skip -= skipped
        self._add(raw[skipped:].encode("latin-1").decode(self._encoding), state)

    def _add(self, text: str, state: _State) -> None:
        if not state.hidden:
            self._pieces.append(raised(text) if state.raised else text)
            self.pictures.text(text)
            if text.strip():
                self._inked.add((state.bold, state.colour))

    def _control(self, word: str, number: int | None, state: _State) -> None:
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word], state)
        elif word in _UNSEEN or word == "*":
            state.unseen = True
            if word in ("pict", "object", "nonshppict"):
                self.pictures.picture()
        elif word == "u" and number is not None:
            self._add(chr(number % 0x10000), state)
            self._skip = state.fallback
        elif word in ("par", "sect", "\n", "\r", "nestcell"):
            self._end_paragraph(state)
        elif word == "cell":
            self._end_paragraph(replace(state, in_table=True))
            self._cells.append([])
        elif word == "row":
            self._rows.append(self._cells[:-1])
            self._cells = [[]]
        else:
            self._format(word, number, state)

    def _format(self, word: str, number: int | None, state: _State) -> None:
        match word:
            case "b":
                state.bold = number != 0
            case "v":
                state.hidden = number != 0
            case "super" | "up" | "sub" | "nosupersub":
                state.raised = word in ("super", "up") and number != 0
            case "cf":
                known = number is not None and 0 <= number < len(self._colours)
                state.colour = self._colours[number or 0] if known else 0
            case "plain":
                state.bold, state.raised, state.hidden, state.colour = False, False, False, 0
            case "pard":
                state.displayed = state.in_table = False
            case "qc" | "qr" | "ql" | "qj":
                state.displayed = word in ("qc", "qr")
            case "intbl":
                state.in_table = True
            case "uc":
                state.fallback = number or 0

    def _end_paragraph(self, state: _State) -> None:
        plain = {look for look in self._inked if not is_link(look[1])} or self._inked
        block = Block(
            "".join(self._pieces).encode("utf-16", "surrogatepass").decode("utf-16"),
            bold=all(bold for bold, _ in plain),
            displayed=state.displayed,
            tinted=all(colour and not bold for bold, colour in plain),
        )
        self._pieces, self._inked = [], set()
        if state.in_table:
            self._cells[-1].append(block)
        else:
            self.blocks += [*table_blocks(self._rows), block]
            self._rows = []


def read_rtf(data: bytes) -> Source:
    text = data.decode("latin-1")
    try:
        reader = _Reader(text)
        reader.read(text)
    except (LookupError, UnicodeError) as error:
        raise BadInputError("кодировка RTF не читается: сохраните его как DOCX") from error
    source = from_paragraphs(reader.blocks)
    source.doubts += reader.pictures.doubts
    if "\\footnote" in text:
        source.doubts.append("сноски RTF не прочитаны: чтобы загрузить их, сохраните файл как DOCX")
    return source
