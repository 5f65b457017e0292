"""How a document is set: its margins, indent and spacing, measured from its own lines."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from ingest.publishers.labels import LABEL
from ingest.structure.markers import is_finished, is_heading, marker


@dataclass(slots=True)
class Line:
    text: str
    page: int | None
    left: float
    right: float
    y: float
    # The height of the type, in the same units: about two letters' width.
    size: float
    bold: bool = False
    # None where the line is all links, whose colour says nothing.
    tinted: bool | None = False
    cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    left: float
    right: float
    # Where first lines begin; None if they are flush left like the rest.
    indent: float | None
    pitch: float
    # How far two positions may differ and still be the same.
    tolerance: float
    letter: float
    # The room that a line may have to spare for the next word and still have been wrapped.
    spare: float = 0
    justified: bool = False
    # Whether paragraphs have space between them.
    spaced: bool = False
    # Whether a full line that ends a sentence more often ends a paragraph too.
    short_paragraphs: bool = False

    @classmethod
    def of(cls, lines: list[Line], tolerance: float) -> "Layout":
        body = [line for line in lines if not line.cells and not line.tinted] or lines
        size = median(line.size for line in body)
        pairs = list(pairwise(body))
        wrapped = [
            (a, b)
            for a, b in pairs
            if b.text[0].islower() and a.text[-1].isalpha() and " " in a.text
        ]
        left = _commonest([b.left for _, b in wrapped] or [min(b.left for b in body)], tolerance)
        right = _quantile([a.right for a, _ in wrapped] or [max(a.right for a in body)], 0.75)
        starts = [b.left for a, b in pairs if is_finished(a.text) and not b.text.startswith("(")]
        inset = [x for x in starts if left + 0.9 * size <= x <= left + 6 * size]
        steps = [b.y - a.y for a, b in wrapped or pairs if b.page == a.page and b.y > a.y]
        layout = cls(
            left,
            right,
            indent=_commonest(inset, tolerance) if len(inset) > len(starts) / 2 else None,
            pitch=median(steps) if steps else size,
            tolerance=tolerance,
            letter=median((line.right - line.left) / len(line.text) for line in body),
        )
        return layout._with_habits(pairs, wrapped)

    def _with_habits(
        self, pairs: list[tuple[Line, Line]], wrapped: list[tuple[Line, Line]]
    ) -> "Layout":
        layout = replace(
            self, spare=_quantile([self._room(a, b) for a, b in wrapped] or [0], 0.995)
        )
        even = sum(abs(self.right - a.right) < self.tolerance for a, _ in wrapped)
        ends = [(a, b) for a, b in pairs if is_finished(a.text) and b.text[0] != "("]
        sentences = [(a, b) for a, b in ends if a.text[-1] == "." and _opens_sentence(b.text)]
        sure = sum(layout.had_room(a, b) or self.is_spaced(a, b) for a, b in sentences)
        items = [
            (a, b) for a, b in ends if a.page == b.page and (marker(b.text) or a.text[-1] == ":")
        ]
        return replace(
            layout,
            justified=even > 0.9 * len(wrapped) > 0,
            spaced=sum(self.is_spaced(a, b) for a, b in items) > 0.7 * len(items),
            short_paragraphs=sure > 0.7 * len(sentences) and sure > len(items) / 3,
        )

    def is_flush(self, line: Line) -> bool:
        return line.left <= self.left + self.tolerance

    def is_indented(self, line: Line) -> bool:
        return self.indent is not None and abs(line.left - self.indent) <= self.tolerance

    def is_displayed(self, line: Line) -> bool:
        inset, slack = line.left - self.left, self.right - line.right
        if self.is_flush(line) or self.is_indented(line):
            return False
        centred = inset > line.size and abs(inset - slack) < 2 * line.size
        return centred or inset > 0.4 * (self.right - self.left)

    def had_room(self, line: Line, following: Line) -> bool:
        """Whether the next word would have fitted, so that the line was ended on purpose."""
        return self._room(line, following) > (line.size if self.justified else self.spare)

    def ends_paragraph(self, line: Line, following: Line) -> bool:
        """For a line that ends a sentence, where neither indent nor spacing tells."""
        if self.justified and self.right - line.right > self.tolerance:
            return True
        return self.had_room(line, following) or (
            self.short_paragraphs and not (self.justified or self.spaced)
        )

    def is_spaced(self, line: Line, following: Line) -> bool:
        return line.page == following.page and following.y - line.y > 1.25 * self.pitch

    def _room(self, line: Line, following: Line) -> float:
        word = following.text.partition(" ")[0]
        return self.right - line.right - (len(word) + 1) * self.letter


def _opens_sentence(text: str) -> bool:
    return text[0].isupper() and not (
        is_heading(text) or LABEL.match(text) or text.startswith("См.")
    )


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(len(values) * share)]


def _commonest(values: list[float], tolerance: float) -> float:
    counts = Counter(round(value) for value in values)
    reach = range(-int(tolerance), int(tolerance) + 1)
    return max(counts, key=lambda x: (sum(counts[x + step] for step in reach), counts[x]))
