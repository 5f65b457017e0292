"""A copy of each edition's Markdown outside Neo4j, from which a lost graph is made again."""

import hashlib
import os
from pathlib import Path
from uuid import uuid4

from kg.store import disk

# A key may hold a whole title, and a file's name is at most 255 bytes.
_NAME_CHARS = 100


def checksum(markdown: str) -> str:
    return hashlib.sha256(markdown.encode()).hexdigest()


class KeptMarkdown:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def editions(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.md"))

    def path(self, edition_key: str) -> Path:
        if len(edition_key) > _NAME_CHARS:
            edition_key = f"{edition_key[:_NAME_CHARS]}-{checksum(edition_key)[:12]}"
        return self.folder / f"{edition_key}.md"

    def holds(self, edition_key: str, expected: str) -> bool:
        path = self.path(edition_key)
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == expected

    def keep(self, edition_key: str, markdown: str) -> None:
        self.write(self.path(edition_key), markdown.encode())

    def write(self, path: Path, content: bytes) -> None:
        """The file is whole and on disk, or as it was."""
        draft = self.folder / f".{uuid4().hex}.new"
        with disk.explained(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            try:
                with draft.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def discard(self, edition_key: str) -> None:
        self.path(edition_key).unlink(missing_ok=True)
