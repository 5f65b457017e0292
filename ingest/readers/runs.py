"""Runs of formatted text to a paragraph: the same for DOCX, ODT, RTF and HTML."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import groupby

from ingest.blocks import Block, Role, Source
from ingest.readers.colours import is_link
from ingest.readers.flowing import from_paragraphs
from ingest.readers.pictures import Pictures
from ingest.readers.spelling import raised
from ingest.report import excerpt

# Points. Converters from PDF shift whole words by less.
_LEAST_LIFT = 1.25


@dataclass(frozen=True, slots=True)
class Look:
    bold: bool = False
    superscript: bool = False
    # Points above the line, and the size of the type: a superscript that was made by hand.
    lift: float = 0
    size: float = 0
    # Struck out, or deleted under tracked changes.
    struck: bool = False
    hidden: bool = False
    colour: int = 0
    shaded: bool = False


Run = tuple[str, Look]


@dataclass
class Document:
    """Makes paragraphs, and keeps for the report whatever they leave out."""

    pictures: Pictures = field(default_factory=Pictures)
    struck: list[str] = field(default_factory=list)
    furniture: list[str] = field(default_factory=list)

    def paragraph(self, runs: list[Run], *, label: str = "", displayed: bool = False) -> Block:
        """`label` is the number that the program prints before the paragraph by itself."""
        shown: list[Run] = []
        for (struck, hidden), group in groupby(runs, lambda run: (run[1].struck, run[1].hidden)):
            if not struck and not hidden:
                shown += group
            elif (passage := "".join(text for text, _ in group)).strip():
                (self.struck if struck else self.furniture).append(" ".join(passage.split()))
        inked = [look for text, look in shown if text.strip()]
        if not inked:
            return Block("")
        plain = [look for look in inked if not is_link(look.colour)] or inked
        return Block(
            label + _joined(shown),
            bold=all(look.bold for look in plain),
            displayed=displayed,
            tinted=all(look.shaded or (look.colour and not look.bold) for look in plain),
        )

    def set_aside(self, blocks: list[Block]) -> None:
        """For a running header or footer."""
        self.furniture += [" ".join(block.text.split()) for block in blocks if block.text.strip()]

    def source(self, blocks: list[Block]) -> Source:
        source = from_paragraphs(blocks)
        source.furniture += dict.fromkeys(self.furniture)
        source.struck = self.struck
        source.doubts += self.pictures.doubts
        if self.struck:
            source.doubts.append(
                f"зачёркнутый и удалённый при правке текст не загружен; таких мест: "
                f"{len(self.struck)}, первое — {excerpt(self.struck[0])}"
            )
        return source


def footnote(blocks: list[Block]) -> Block:
    return Block(" ".join(block.text for block in blocks), role=Role.NOTE_ON_PREVIOUS)


def _joined(runs: list[Run]) -> str:
    if any(look.lift for _, look in runs):
        runs = _with_lifted_raised(runs)
    pieces = []
    for is_raised, group in groupby(runs, lambda run: run[1].superscript):
        text = "".join(text for text, _ in group)
        pieces.append(raised(text) if is_raised else text)
    return "".join(pieces)


def _with_lifted_raised(runs: list[Run]) -> list[Run]:
    """A lift counts from where most of the paragraph stands."""
    lengths: Counter[tuple[float, float]] = Counter()
    for text, look in runs:
        lengths[look.lift, look.size] += len(text)
    line, size = max(lengths, key=lengths.__getitem__)

    def is_lifted(look: Look) -> bool:
        is_smaller = look.size > 0 and (look.size < size or not size)
        return look.lift - line > (0 if is_smaller else _LEAST_LIFT)

    return [(t, replace(look, superscript=True) if is_lifted(look) else look) for t, look in runs]
