"""A file as a run of paragraphs: what every reader gives and the tree builder takes."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Role(Enum):
    TEXT = auto()
    # Amendment history or a comment on what stands before it.
    NOTE_ON_PREVIOUS = auto()
    NOTE_ON_NEXT = auto()
    # The publisher's name, a date of saving, a rule: reported, never stored.
    FURNITURE = auto()


@dataclass(slots=True)
class Block:
    text: str
    page: int | None = None
    bold: bool = False
    # Centred or flush right, as titles, signatures and the labels of annexes are.
    displayed: bool = False
    # Set off from the body by colour, shading or a box.
    tinted: bool = False
    # Not empty for a row of a table.
    cells: tuple[str, ...] = ()
    role: Role = Role.TEXT

    @property
    def is_text(self) -> bool:
        return self.role is Role.TEXT

    @property
    def is_note(self) -> bool:
        return self.role in (Role.NOTE_ON_PREVIOUS, Role.NOTE_ON_NEXT)


def table_row(cells: list[str], page: int | None = None) -> Block:
    return Block(" | ".join(cells), page, cells=tuple(cells))


@dataclass
class Source:
    blocks: list[Block]
    pages: int | None = None
    ocr_pages: list[int] = field(default_factory=list)
    bookmarks: list[str] = field(default_factory=list)
    # Running headers and footers, one example of each, and text that the file hides.
    furniture: list[str] = field(default_factory=list)
    # Each passage that is struck out, or deleted under tracked changes. None is among the blocks.
    struck: list[str] = field(default_factory=list)
    # Whether words were put in under tracked changes. They are among the blocks.
    has_insertions: bool = False
    # What the reader could not read or had to guess.
    doubts: list[str] = field(default_factory=list)
