"""The space that a write to the graph leaves on its disk."""

import os
from pathlib import Path

from kg.store import disk

# Left free, for the runs and for Neo4j's own files.
_FREE = 16 * disk.MB
# Held in a file, where no other program can take it, until Neo4j needs it to stop or to recover.
_HELD = 16 * disk.MB
_TO_START = 8 * disk.MB


class Reserve:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "reserve"

    def needed(self, size: int) -> int:
        return size + _FREE + self._lacking()

    def keep_beside(self, size: int) -> None:
        """Refuses a write of this size that would not leave the reserve."""
        disk.require_room(self._folder, self.needed(size))
        if lacking := self._lacking():
            # Zeros would take no room on a disk that compresses.
            with disk.explained(self._folder), self._file.open("ab") as file:
                file.write(os.urandom(lacking))

    def release_if_short(self) -> None:
        if disk.free_bytes(self._folder) < _FREE:
            self._file.unlink(missing_ok=True)

    def make_room_to_start(self) -> None:
        self.release_if_short()
        disk.require_room(self._folder, _TO_START)

    def _lacking(self) -> int:
        return max(_HELD - (self._file.stat().st_size if self._file.exists() else 0), 0)
