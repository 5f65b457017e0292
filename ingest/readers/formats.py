"""Which reader a file needs. Its first bytes decide: people rename files."""

import re
from pathlib import Path

from ingest.blocks import Source
from ingest.readers.docx import read_docx
from ingest.readers.html import read_html
from ingest.readers.limits import MAX_BYTES, MAX_CHARACTERS
from ingest.readers.marked import read_markdown
from ingest.readers.pdf import read_pdf
from ingest.readers.rtf import read_rtf
from ingest.readers.spelling import respell
from ingest.readers.text import decode, read_text
from kg.errors import BadInputError
from kg.progress import Progress

_MARKDOWN = (".md", ".markdown")
SUFFIXES = frozenset({".pdf", ".docx", ".rtf", ".html", ".htm", ".txt", *_MARKDOWN})
_HTML = re.compile(r"\s*<(?:!doctype|\?xml|!--|html|head|body|meta|div|p|pre|h\d)\b", re.IGNORECASE)


def load(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise BadInputError("это папка: укажите файл")
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
            too_large = max(path.stat().st_size, len(data)) > MAX_BYTES
    except FileNotFoundError as error:
        raise BadInputError("файл не найден: проверьте путь") from error
    except OSError as error:
        raise BadInputError(f"файл не открывается ({error.strerror}): проверьте права") from error
    if too_large:
        raise BadInputError(f"файл больше предела в {MAX_BYTES >> 20} МБ: разделите его на части")
    if not data.strip():
        raise BadInputError("файл пуст: скачайте или сохраните его заново")
    return data


def open_source(data: bytes, suffix: str, progress: Progress) -> Source | str:
    """The file's paragraphs or, for text that may be our own Markdown, the text itself."""
    if b"%PDF-" in data[:1024]:
        return read_pdf(data, progress)
    if data.startswith(b"PK"):
        return read_docx(data)
    if data.lstrip().startswith(b"{\\rtf"):
        return read_rtf(data.lstrip())
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInputError(
            "это старый формат Word (DOC) или документ, зашифрованный паролем: "
            "сохраните его как DOCX без пароля"
        )
    if suffix in (".pdf", ".docx", ".rtf") and not _HTML.match(data[:200].decode("latin-1")):
        raise BadInputError(f"файл повреждён или это не {suffix[1:].upper()}: скачайте его заново")
    if suffix and suffix not in SUFFIXES and not _HTML.match(data[:200].decode("latin-1")):
        raise BadInputError(
            f"формат {suffix} не поддерживается: нужен PDF, DOCX, RTF, HTML, TXT или Markdown"
        )
    return decode(data)


def read_characters(text: str, suffix: str) -> Source:
    if suffix in _MARKDOWN:
        return read_markdown(text)
    return read_html(text) if suffix in (".html", ".htm") or _HTML.match(text) else read_text(text)


def tidy(source: Source) -> Source:
    check_length(sum(len(block.text) for block in source.blocks))
    for block in source.blocks:
        block.cells = tuple(map(respell, block.cells))
        block.text = respell(block.text)
    source.blocks = [block for block in source.blocks if block.text]
    return source


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInputError(
            f"в тексте больше {MAX_CHARACTERS // 10**6} млн знаков, это предел: разделите его"
        )
