"""A citation as it is written, before anything is looked up."""

from dataclasses import dataclass
from enum import StrEnum

from kg.citations.mention import ActMention
from kg.citations.stated_editions import StatedEdition
from kg.law.tree import UnitKind


class Level(StrEnum):
    """From the largest to the smallest. A unit's value is that of its `UnitKind`."""

    ANNEX = "приложение"
    SECTION = "раздел"
    SUBSECTION = "подраздел"
    CHAPTER = "глава"
    SUBCHAPTER = "параграф"
    PREAMBLE = "преамбула"
    ARTICLE = "статья"
    NOTE = "примечание"
    PART = "часть"
    POINT = "пункт"
    SUBPOINT = "подпункт"
    TABLE = "таблица"
    ROW = "строка"
    PARAGRAPH = "абзац"
    SENTENCE = "предложение"

    @property
    def depth(self) -> int:
        return _DEPTHS[self]

    def names(self, kind: UnitKind) -> bool:
        return self.value == kind.value


_DEPTHS = {level: depth for depth, level in enumerate(Level)}
DIVISIONS = frozenset({Level.SECTION, Level.SUBSECTION, Level.CHAPTER, Level.SUBCHAPTER})


@dataclass(frozen=True)
class Step:
    level: Level
    # With dots for superscripts. An annex may be named by a word of its title: «Требований».
    number: str = ""
    # The end of a range.
    last: str = ""
    # «настоящей статьи»: the one that the citation stands in.
    here: bool = False

    def __str__(self) -> str:
        return f"{self.level} {self.number}{' – ' * bool(self.last)}{self.last}".strip()


@dataclass(frozen=True)
class Address:
    """One member of a list of provisions, from the largest unit down."""

    steps: tuple[Step, ...]
    # The words to make a link of.
    start: int
    end: int

    @property
    def article(self) -> str:
        return next((step.number for step in self.steps if step.level is Level.ARTICLE), "")


@dataclass(frozen=True)
class Citation:
    """«пунктами 1 и 2 части 3, статьей 7 ТК РФ»: provisions of one act."""

    text: str
    start: int
    end: int
    addresses: tuple[Address, ...]
    # None if the words name no act, or the one that they stand in.
    act: ActMention | None = None
    # «настоящего Кодекса», «настоящей статьи».
    own: bool = False
    edition: StatedEdition | None = None
