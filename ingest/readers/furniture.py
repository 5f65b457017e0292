"""Running headers, footers and page numbers: the lines that repeat at the edges of pages."""

import re
from collections.abc import Callable

from ingest.publishers.labels import LABEL, STAMP
from ingest.readers.layout import Line
from ingest.structure.markers import is_heading, marker

_EDGE = 8
_NEARBY = 4
_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"[-– ]*\d{1,4}[-– ]*|(?:Страница|Стр\.) +\d+(?: +из +\d+)?|\d+ ?/ ?\d+")

# The words without their digits, and the height on the page.
_Key = tuple[str, int]


def by_words(line: Line) -> _Key:
    return _DIGITS.sub("0", line.text.replace(" ", "")), 0


def by_words_and_height(line: Line) -> _Key:
    """In a typeset file a header stands at the very same height on every page."""
    return by_words(line)[0], round(line.y)


def by_first_letters(line: Line) -> _Key:
    """Recognition never reads a whole line twice alike."""
    return re.sub("[^А-Яа-я]", "", line.text)[:24] or by_words(line)[0], 0


def strip_furniture(
    pages: list[list[Line]], key: Callable[[Line], _Key]
) -> tuple[list[Line], list[str]]:
    """The body's lines, and one example of each line that was taken out."""

    def run(lines: list[Line], others: list[set[_Key]]) -> int:
        length = 0
        for place, line in enumerate(lines):
            seen = sum(key(line) in edge for edge in others)
            if _is_furniture(line, seen, len(others), outermost=place == 0):
                length = place + 1
            # One misread line may lie between two that repeat.
            elif key is not by_first_letters or not length or place > length:
                break
        return length

    edges = [{key(line) for line in (*page[:_EDGE], *page[-_EDGE:])} for page in pages]
    body: list[Line] = []
    removed: dict[str, str] = {}
    for place, page in enumerate(pages):
        others = edges[max(place - _NEARBY, 0) : place] + edges[place + 1 : place + _NEARBY + 1]
        start = run(page[:_EDGE], others)
        end = len(page) - run(page[start:][::-1][:_EDGE], others)
        body += page[start:end]
        for line in (*page[:start], *page[end:]):
            removed.setdefault(key(line)[0], line.text)
    return body, list(removed.values())


def _is_furniture(line: Line, seen: int, nearby: int, *, outermost: bool) -> bool:
    text = line.text
    if STAMP.fullmatch(text) or (outermost and _PAGE_NUMBER.fullmatch(text)):
        return True
    if line.cells or is_heading(text) or marker(text) or LABEL.match(text):
        return False
    # In a file of two or three pages, a sentence can repeat by chance.
    if text.startswith(("(в ред", "См. ")) or (nearby < 3 and re.search(r"[а-яё]{4}[.;,]$", text)):
        return False
    # Half of the pages, because left and right ones may differ.
    return seen >= max(nearby / 2, min(nearby, 2), 1)
