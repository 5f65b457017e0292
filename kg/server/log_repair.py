"""Undoing what Neo4j does to its transaction log after the disk has filled.

The write that meets the full disk ends at a block's boundary. If the server is then stopped in
good order, it appends the same bytes again, and can no longer read the log. Without the second
copy the log ends as after a crash, from which Neo4j recovers with every committed transaction.
"""

import mmap
import os
from pathlib import Path

_BLOCK = 512
# Neo4j writes no more than its buffer at once, and this is twice the largest.
_LONGEST = 8 * 2**20
_SAMPLE = 64


def drop_repeated_tail(logs: Path) -> None:
    """Only for a stopped database that has failed."""
    files = sorted(logs.glob("neostore.transaction.db.*"), key=lambda path: int(path.suffix[1:]))
    if files and (size := files[-1].stat().st_size):
        with (
            files[-1].open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log,
        ):
            end = _end_of_first_copy(log, size)
        os.truncate(files[-1], end)


def _end_of_first_copy(log: mmap.mmap, size: int) -> int:
    earliest = max(size - _LONGEST, (size + 1) // 2)
    for end in range(earliest + -earliest % _BLOCK, size, _BLOCK):
        start, sample = 2 * end - size, min(size - end, _SAMPLE)
        # Runs of zeros repeat by themselves.
        if log[start : start + sample] == log[end : end + sample] and (
            log[start:end] == log[end:] and log[end:].strip(b"\0")
        ):
            return end
    return size
