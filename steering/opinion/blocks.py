"""What every report is made of, before it has a format."""

from dataclasses import dataclass
from enum import Enum, auto


class Style(Enum):
    TITLE = auto()
    HEADING = auto()
    # Opens a claim: its number, verdict and citations.
    LABEL = auto()
    PARAGRAPH = auto()
    # A claim's own words. The only style with line breaks, and each line is marked as quoted.
    QUOTE = auto()
    WARNING = auto()
    ITEM = auto()
    # Of a table, with a tab between its cells. The first of a run is the head.
    ROW = auto()


@dataclass(frozen=True)
class Block:
    style: Style
    text: str

    @property
    def lines(self) -> list[str]:
        """A line break in anyone's words must not start what looks like a verdict."""
        if self.style is Style.ROW:
            return [self.text.replace("\t", " | ")]
        lines = self.text.splitlines() if self.style is Style.QUOTE else [self.text]
        return [" ".join(line.split()) for line in lines]
