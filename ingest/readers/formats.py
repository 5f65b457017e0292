"""Which reader a file needs. Its first bytes decide: people rename files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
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
_RTF = re.compile(rb"\s*\{\\rtf")
_HTML = re.compile(r"\s*<(?:!doctype|\?xml|!--|html|head|body|meta|div|p|pre|h\d)\b", re.IGNORECASE)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name before whatever is found wrong with it."""
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{path.name or path}: {str(error).rstrip('.')}.") from error


def load(path: Path, data: bytes | None = None) -> bytes | str:
    """A PDF, DOCX or RTF file's bytes, or any other's text. With `data`, the path only names it."""
    data = read(path) if data is None else data
    if not data.strip():
        raise BadInputError("файл пуст: скачайте или сохраните его заново")
    if data.startswith(b"PK\x03\x04") or _RTF.match(data) or b"%PDF-" in data[:1024]:
        return data
    suffix = path.suffix.lower()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInputError(
            "это старый формат Word (DOC) или документ, зашифрованный паролем: "
            "сохраните его как DOCX без пароля"
        )
    # A reference system's «DOC» or «RTF» may be a web page.
    if not _HTML.match(data[:200].decode("latin-1")):
        if suffix in (".pdf", ".docx", ".rtf"):
            raise BadInputError(
                f"файл повреждён или это не {suffix[1:].upper()}: скачайте его заново"
            )
        if suffix and suffix not in SUFFIXES:
            raise BadInputError(
                f"формат {suffix} не поддерживается: нужен PDF, DOCX, RTF, HTML, TXT или Markdown"
            )
    text = decode(data)
    _check_length(len(text))
    return text


def parse(content: bytes | str, path: Path, progress: Progress) -> Source:
    suffix = path.suffix.lower()
    if isinstance(content, bytes):
        source = _read_binary(content, progress)
    elif suffix in _MARKDOWN:
        source = read_markdown(content)
    elif suffix in (".html", ".htm") or _HTML.match(content):
        source = read_html(content)
    else:
        source = read_text(content)
    _check_length(sum(len(block.text) for block in source.blocks))
    for block in source.blocks:
        block.text = respell(block.text)
    source.blocks = [block for block in source.blocks if block.text]
    return source


def read(path: Path) -> bytes:
    too_large = BadInputError(f"файл больше предела в {MAX_BYTES >> 20} МБ: разделите его на части")
    try:
        if path.is_dir():
            raise BadInputError("это папка: укажите файл")
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        with path.open("rb") as file:
            # A pipe has no size.
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError as error:
        raise BadInputError("файл не найден: проверьте путь") from error
    except OSError as error:
        raise BadInputError(f"файл не открывается ({error.strerror}): проверьте права") from error
    if len(data) > MAX_BYTES:
        raise too_large
    return data


def _read_binary(data: bytes, progress: Progress) -> Source:
    if data.startswith(b"PK"):
        return read_docx(data)
    return read_rtf(data) if _RTF.match(data) else read_pdf(data, progress)


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInputError(
            f"в тексте больше {MAX_CHARACTERS // 10**6} млн знаков, это предел: разделите его"
        )
