"""Free space. Neo4j that runs out of it in a write stops, and may not start again."""

import errno
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.errors import UnavailableError

MB = 2**20
# With less, neither a run's records nor one of Neo4j's checkpoints is sure to fit.
LEAST_BYTES = 2 * MB

# Java and SQLite give only words, which are the C library's or Windows's.
_FULL = ("no space left", "quota exceeded", "not enough space on the disk", "disk is full")


class DiskFullError(UnavailableError):
    def __init__(self, folder: Path, needed: int = 0) -> None:
        wanted = f", а нужно {math.ceil(needed / MB)} МБ" if needed else ""
        super().__init__(
            f"Не хватает места на диске с {folder}: свободно {free_bytes(folder) // MB} МБ"
            f"{wanted}. Освободите место и повторите."
        )


def free_bytes(folder: Path) -> int:
    """On the disk where the folder is, or would be."""
    return shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free


def is_exhausted(folder: Path) -> bool:
    return free_bytes(folder) < LEAST_BYTES


def require_room(folder: Path, needed: int = LEAST_BYTES) -> None:
    if free_bytes(folder) < needed:
        raise DiskFullError(folder, needed)


def is_full(error: BaseException | str) -> bool:
    """Whether this error, or this log, tells of a full disk."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return any(words in str(error).lower() for words in _FULL)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """For writes to this folder: a full disk is named as such."""
    try:
        yield
    except OSError as error:
        if is_full(error):
            raise DiskFullError(folder) from error
        raise
