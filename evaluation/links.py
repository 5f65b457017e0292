"""References measured against the links that ConsultantPlus puts in its DOCX files.

python -m evaluation.links [--misses] FILE...

The product's readers drop these links, so they are an independent measure. This module reads
them with no help from the citation grammar.
"""

import argparse
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from lxml import etree

from ingest.convert import convert
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.references import Reference, references_in
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.number_words import ORDINAL

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING = re.compile(r"Статья (\d[\d.-]*?)\.? ")
_DIVISION = re.compile(r"(?:Глава|Раздел|Подраздел|§)\s", re.IGNORECASE)
_MARKER = re.compile(r"([\d.-]*\d|[а-я])[.)] ")
_BY_NUMBER = re.compile(rf'\d|"[а-я]"|\b{ORDINAL}')


@dataclass(frozen=True)
class Link:
    words: str
    bookmark: str
    # How many letters and digits of its paragraph follow it: the same in the provision's text.
    from_end: int


@dataclass
class Paragraph:
    text: str = ""
    bookmarks: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    provision: Provision | None = None


@dataclass(frozen=True)
class Outcome:
    """One link whose words give a number."""

    source: Provision
    words: str
    # None if no provision has the words that the bookmark stands on.
    target: Provision | None
    # The reference that was found at the link's words.
    reference: Reference | None

    @property
    def exact(self) -> bool:
        return self.reference is not None and self.target in self.reference.targets

    @property
    def same_article(self) -> bool:
        found = self.reference.targets if self.reference else ()
        return self.target is not None and self.target.article in {p.article for p in found}


@dataclass(frozen=True)
class Measure:
    outcomes: list[Outcome]
    # References that were resolved inside the act where the publisher has no link to judge by.
    unlinked: list[tuple[Provision, Reference]]
    # Links by number that are not counted: to a chapter, or from a heading or a publisher's note.
    to_divisions: int
    outside_text: int

    @property
    def recall(self) -> float:
        return sum(outcome.exact for outcome in self.outcomes) / len(self.outcomes)

    @property
    def article_recall(self) -> float:
        return sum(outcome.same_article for outcome in self.outcomes) / len(self.outcomes)

    @property
    def precision(self) -> float:
        """Of the links at which a reference was resolved, the share where both agree."""
        answered = [o for o in self.outcomes if o.reference and o.reference.targets]
        return sum(outcome.exact for outcome in answered) / len(answered)


def measure(path: Path, shelf: Shelf) -> Measure:
    """`shelf` holds the acts that were read from this file."""
    paragraphs = list(_paragraphs(path))
    articles = [article for edition in shelf.editions for article in shelf.articles(edition)]
    _align(paragraphs, articles)
    marked = {name: paragraph for paragraph in paragraphs for name in paragraph.bookmarks}
    references = {p: references_in(p, shelf) for article in articles for p in article.walk()}
    outcomes, to_divisions, outside_text = [], 0, 0
    for paragraph in paragraphs:
        source = paragraph.provision
        for link in paragraph.links:
            if link.bookmark not in marked or not _BY_NUMBER.search(link.words):
                continue
            if _DIVISION.match(marked[link.bookmark].text):
                to_divisions += 1
            elif source is None or not source.text or _HEADING.match(paragraph.text):
                outside_text += 1
            else:
                found = _reference_at(link, paragraph, source, references[source])
                outcomes.append(Outcome(source, link.words, marked[link.bookmark].provision, found))
    judged = {id(outcome.reference) for outcome in outcomes}
    unlinked = [
        (source, reference)
        for source, found in references.items()
        for reference in found
        if reference.targets and not reference.division and id(reference) not in judged
    ]
    return Measure(outcomes, unlinked, to_divisions, outside_text)


@lru_cache(maxsize=64)
def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


@lru_cache(maxsize=1)
def _letters_before(text: str) -> list[int]:
    return list(accumulate((character.isalnum() for character in text), initial=0))


def _paragraphs(path: Path) -> Iterator[Paragraph]:
    with zipfile.ZipFile(path) as archive:
        document = etree.fromstring(archive.read("word/document.xml"))
    before: list[str] = []
    for element in document.iter(f"{_W}p", f"{_W}bookmarkStart"):
        if element.tag != f"{_W}p":
            # A bookmark stands inside its paragraph, or just before it.
            if next(element.iterancestors(f"{_W}p"), None) is None:
                before.append(str(element.get(f"{_W}name")))
            continue
        runs = [(child, "".join(t.text or "" for t in child.iter(f"{_W}t"))) for child in element]
        inside = [str(mark.get(f"{_W}name")) for mark in element.iter(f"{_W}bookmarkStart")]
        paragraph = Paragraph(
            " ".join("".join(words for _, words in runs).split()), before + inside
        )
        before = []
        remaining = len(_letters(paragraph.text))
        for child, words in runs:
            remaining -= len(_letters(words))
            if child.tag == f"{_W}hyperlink" and (bookmark := child.get(f"{_W}anchor")):
                paragraph.links.append(Link(words, str(bookmark), remaining))
        yield paragraph


def _align(paragraphs: Sequence[Paragraph], articles: Sequence[Provision]) -> None:
    """Gives each paragraph the next provision of its article that has its words."""
    by_number = {article.number: article for article in articles}
    ahead: list[Provision] = []
    for paragraph in paragraphs:
        if (heading := _HEADING.match(paragraph.text + " ")) and heading[1] in by_number:
            paragraph.provision = by_number[heading[1]]
            ahead = list(paragraph.provision.walk())
            continue
        for place, provision in enumerate(ahead):
            if _holds(provision, paragraph.text):
                paragraph.provision, ahead = provision, ahead[place:]
                if _letters(paragraph.text).endswith(_letters(provision.text)):
                    ahead = ahead[1:]
                break


def _holds(provision: Provision, paragraph: str) -> bool:
    marker = _MARKER.match(paragraph)
    if provision.repealed and not provision.text:
        return marker is not None and marker[1] == provision.number
    own, printed = _letters(provision.text), _letters(paragraph)
    if own and printed.endswith(own) and len(printed) - len(own) < 16:
        return True
    words = _letters(paragraph[marker.end() :]) if marker else printed
    return len(words) > 30 and words in own


def _reference_at(
    link: Link, paragraph: Paragraph, source: Provision, references: Sequence[Reference]
) -> Reference | None:
    """The last one that the link's words touch: a link ends with the number that it is for."""
    own, printed = _letters(source.text), _letters(paragraph.text)
    tail = printed[-min(30, len(own)) :]
    end = own.rfind(tail) + len(tail) - link.from_end
    start = end - len(_letters(link.words))
    letters = _letters_before(source.text)
    touched = [r for r in references if letters[r.start] < end and letters[r.end] > start]
    return touched[-1] if touched else None


def main() -> None:
    parser = argparse.ArgumentParser(description="Recall and precision of references.")
    parser.add_argument("files", nargs="+", type=Path, help="ConsultantPlus DOCX files")
    parser.add_argument("--misses", action="store_true", help="list the links that were missed")
    arguments = parser.parse_args()
    print(
        "| Act | Links | Recall | Right article | Precision | Not linked | To chapters | In notes |"
    )
    print("|---|---|---|---|---|---|---|---|")
    misses = []
    for path in arguments.files:
        shelf = ParsedShelf([found.statute for found in convert(path)])
        result = measure(path, shelf)
        if not any(outcome.exact for outcome in result.outcomes):
            parser.error(f"{path} has no links to its own provisions")
        print(
            f"| {shelf.editions[0].act.name} | {len(result.outcomes)} | {result.recall:.3f} "
            f"| {result.article_recall:.3f} | {result.precision:.3f} | {len(result.unlinked)} "
            f"| {result.to_divisions} | {result.outside_text} |"
        )
        misses += [outcome for outcome in result.outcomes if not outcome.exact]
    for miss in misses if arguments.misses else ():
        found = miss.reference and (miss.reference.failure or miss.reference.targets[0].citation)
        print(
            miss.source.citation, miss.words, miss.target and miss.target.citation, found, sep=" | "
        )


if __name__ == "__main__":
    main()
