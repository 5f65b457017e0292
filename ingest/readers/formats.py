"""Which reader a file needs, and what is done to the text of every one."""

import importlib
import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingest import readers
from ingest.blocks import Source
from ingest.readers import marked, text
from ingest.readers.format import Format
from ingest.readers.limits import MAX_BYTES, MAX_CHARACTERS
from ingest.readers.spelling import respell
from kg.errors import BadInputError
from kg.progress import Progress
from kg.russian.morphology import analyzer

_MODULES = (
    importlib.import_module(f"{readers.__name__}.{module.name}")
    for module in pkgutil.iter_modules(readers.__path__)
)
_FORMATS: list[Format] = [module.FORMAT for module in _MODULES if hasattr(module, "FORMAT")]
_BY_SUFFIX = {suffix: format_ for format_ in _FORMATS for suffix in format_.suffixes}
SUFFIXES = frozenset(_BY_SUFFIX)
_WORD = re.compile(r"[^\W\d_]{4,}")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name before whatever is found wrong with it."""
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{path.name or path}: {str(error).rstrip('.')}.") from error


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


def plain_text(data: bytes, path: Path) -> str | None:
    """The text of a TXT or Markdown file."""
    return text.decode(data) if _format_of(data, path) in (text.FORMAT, marked.FORMAT) else None


def parse(data: bytes, path: Path, progress: Progress) -> Source:
    """The path only names the file."""
    source = _format_of(data, path).read(data, progress)
    if sum(len(block.text) for block in source.blocks) > MAX_CHARACTERS:
        raise text.too_long()
    for block in source.blocks:
        block.text = respell(block.text)
        block.cells = tuple(map(respell, block.cells))
    source.blocks = [block for block in source.blocks if block.text]
    _require_words(source)
    return source


def _format_of(data: bytes, path: Path) -> Format:
    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        raise BadInputError("файл пуст: скачайте или сохраните его заново")
    suffix = path.suffix.lower()
    named = _BY_SUFFIX.get(suffix or ".txt")
    recognised = [each for each in _FORMATS if each.recognises and each.recognises(data)]
    # Markdown may begin with a comment or a tag.
    if named is marked.FORMAT and all(each.lenient for each in recognised):
        return named
    if recognised:
        return named if named and named in recognised else recognised[0]
    if named is None:
        raise BadInputError(
            f"формат {suffix} не поддерживается: нужен один из {', '.join(sorted(SUFFIXES))}"
        )
    if named.recognises and not named.lenient:
        raise BadInputError(f"файл повреждён или это не {suffix[1:].upper()}: скачайте его заново")
    return named


def _require_words(source: Source) -> None:
    """Text that was once opened in the wrong encoding and saved is garbage in any."""
    step = len(source.blocks) // 100 + 1
    sample = " ".join(block.text[:300] for block in source.blocks[::step])
    words = [word.lower() for word in _WORD.findall(sample) if not word.isascii()][:500]
    if len(words) > 5 and sum(map(analyzer().word_is_known, words)) < len(words) / 4:
        raise BadInputError(
            f"вместо русского текста в файле «{' '.join(words[:3])}…»: у него испорчена кодировка "
            "или он оборван; скачайте его заново или сохраните в UTF-8"
        )
