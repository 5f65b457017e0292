"""A user's own document, read into its clauses. It is never a statute, and never loaded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ingest.blocks import Block, Source
from ingest.options import IngestOptions
from ingest.readers import formats
from ingest.readers.worker import apart
from kg.errors import BadInputError
from kg.progress import Progress
from kg.russian.sentences import has_predicate

MAX_DOCUMENT_BYTES = 20 << 20
MAX_DOCUMENT_CHARS = 300_000
MAX_CLAUSES = 1500

# A form's «Вариант.» stands before the number of the clause that it may replace.
_NUMBER = re.compile(
    r"(?:Вариант[^.\d]{0,60}\. )?(\d\d?(?:\.\d\d?){1,4}\.?|\d\d?\.)\s*(?=[^\d\s.])"
)
_BARE_NUMBER = re.compile(r"(\d\d?)\s+(?=[А-Я])")
# A symbol font's bullet is read as a Latin letter, or as a character of private use.
_BULLET = re.compile(r"(?:[-–—•·▪*\ue000-\uf8ff]|[lo](?= )|\d{1,2}\)|[а-я]\))\s*")
_CONTENTS = re.compile(r"\.{8} ?\d")
_ENDS = tuple(".;:!?")
_HEADING_CHARS = 160
_WRAPPED_CHARS = 45


@dataclass(frozen=True)
class Clause:
    # «3.2», «3.2, абз. 2» or «абз. 14».
    label: str
    # As it is printed, with its number.
    text: str
    # Without the number or the bullet.
    words: str
    # The sentence that an item continues.
    lead_in: str = ""
    is_heading: bool = False


@dataclass(frozen=True)
class Document:
    clauses: list[Clause]
    notices: list[str]


def read_document(path: Path, data: bytes, limits: IngestOptions, progress: Progress) -> Document:
    """The path only names the file."""
    with formats.naming(path):
        if len(data) > MAX_DOCUMENT_BYTES:
            raise BadInputError(f"файл больше {MAX_DOCUMENT_BYTES >> 20} МБ: разделите его")
        return apart(partial(_read, data, path), limits, progress)


def _read(data: bytes, path: Path, progress: Progress) -> Document:
    source = formats.parse(data, path, progress)
    if sum(len(block.text) for block in source.blocks) > MAX_DOCUMENT_CHARS:
        raise BadInputError(f"документ длиннее {MAX_DOCUMENT_CHARS} знаков: разделите его")
    clauses = list(_clauses(_unwrapped(source.blocks)))
    if not any(re.search("[а-яА-Я]", clause.text) for clause in clauses):
        raise BadInputError("в документе нет русского текста")
    if len(clauses) > MAX_CLAUSES:
        raise BadInputError(f"в документе больше {MAX_CLAUSES} абзацев: разделите его")
    return Document(clauses, list(_notices(source)))


def _notices(source: Source) -> Iterator[str]:
    if source.struck or source.has_insertions:
        yield "В документе есть исправления: он прочитан так, как если бы все они были приняты."
    if source.ocr_pages:
        yield "Текст распознан с изображения: сверьте числа с оригиналом."
    yield from source.doubts


def _unwrapped(blocks: Sequence[Block]) -> list[Block]:
    """A blank to fill in, or a page's end, can part a PDF's paragraph in two."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        is_cut = last and not (last.text.endswith(_ENDS) or last.cells or last.bold or block.cells)
        goes_on = block.text[0].islower() or block.text[0] in "_(«" or block.text[0].isdigit()
        opens = _NUMBER.match(block.text) or _BULLET.match(block.text) or block.bold
        if last and is_cut and len(last.text) > _WRAPPED_CHARS and goes_on and not opens:
            last.text += f" {block.text}"
        else:
            joined.append(block)
    return joined


def _clauses(blocks: Sequence[Block]) -> Iterator[Clause]:
    number, paragraph, opener = "", 0, ""
    # The numbered clauses that end in a colon.
    openers: dict[str, str] = {}
    for block in blocks:
        text = words = block.text
        numbered = _NUMBER.match(text) or (_BARE_NUMBER.match(text) if block.bold else None)
        if numbered:
            number, paragraph, words = numbered[1].rstrip("."), 0, text[numbered.end() :]
            lead_in, opener = openers.get(number.rpartition(".")[0], ""), ""
        elif bullet := _BULLET.match(text):
            lead_in, words = opener, text[bullet.end() :]
            text = text if ")" in bullet[0] else f"— {words}"
        else:
            lead_in = opener = opener if words[0].islower() else ""
        paragraph += 1
        if words.endswith(":"):
            opener = words
            openers |= {number: words} if numbered else {}
        label = number if numbered else f"{number}, абз. {paragraph}".lstrip(", ")
        is_section = bool(numbered) and "." not in number
        yield Clause(label, text, words, lead_in, _is_heading(block, words, is_section))


def _is_heading(block: Block, words: str, is_section: bool) -> bool:
    if len(words) > _HEADING_CHARS or block.cells or words.endswith(":"):
        return bool(_CONTENTS.search(words))
    is_set_off = block.bold or block.displayed or is_section
    return words.isupper() or (is_set_off and not (has_predicate(words) or words.endswith(".")))
