"""What a reader says of itself. A module of this package that sets `FORMAT` is a reader."""

from collections.abc import Callable
from dataclasses import dataclass

from ingest.blocks import Source
from kg.errors import BadInputError
from kg.progress import Progress


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    read: Callable[[bytes, Progress], Source]
    # Whether these bytes are of this format, whatever the file is called: people rename files.
    recognises: Callable[[bytes], object] | None = None
    # Whether a file that is not recognised may be of this format all the same, by its suffix.
    lenient: bool = False


def cut_short(sign: str) -> BadInputError:
    return BadInputError(f"файл оборван ({sign}), в нём не весь текст: скачайте его заново")
