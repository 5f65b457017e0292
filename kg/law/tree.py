"""A statute as a tree: what a reader makes of a file, before anything is stored."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from kg.law.act import Act


class UnitKind(StrEnum):
    ARTICLE = "статья"
    PART = "часть"
    POINT = "пункт"
    SUBPOINT = "подпункт"
    PARAGRAPH = "абзац"
    NOTE = "примечание"
    PREAMBLE = "преамбула"
    TABLE = "таблица"
    ROW = "строка"


class CautionKind(StrEnum):
    CHANGE = "change"
    SUSPENSION = "suspension"
    COURT_RULING = "court_ruling"


@dataclass(frozen=True)
class Caution:
    """A publisher's note that a lawyer must see wherever the provision is cited."""

    kind: CautionKind
    text: str
    # The day from which the announced change applies.
    starts: date | None = None


@dataclass
class Unit:
    kind: UnitKind
    # As printed, with dots for superscripts: 3.1, 10.2-1, б. A counted unit's is its position;
    # a lone note's and a preamble's is empty.
    number: str
    # Its own words: no number, children or notes.
    text: str = ""
    positional: bool = False
    repealed: bool = False
    page: int | None = None
    # Amendment history and publishers' comments.
    notes: list[str] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    children: list["Unit"] = field(default_factory=list)

    def walk(self) -> Iterator["Unit"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Divisions:
    """The headings above an article, each as printed with its number."""

    part: str = ""
    section: str = ""
    subsection: str = ""
    chapter: str = ""
    subchapter: str = ""
    # Numbering restarts in an annex, so its number is a part of the id. Empty in the act's body.
    annex: str = ""
    annex_title: str = ""


@dataclass
class Article(Unit):
    """A top-level unit: an article, or a point of an act that has no articles."""

    title: str = ""
    divisions: Divisions = Divisions()


@dataclass
class Statute:
    act: Act
    amended: date
    articles: list[Article]
    effective: date | None = None
    repealed: bool = False
    ocr: bool = False
    # The words before the first article. Stored and citable, but not one of the articles.
    preamble: Article | None = None
    # Notes on the act as a whole. Its cautions follow every provision.
    notes: list[str] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    # As in `Edition`.
    repealed_from: date | None = None
    repealed_by: date | None = None
    # The articles are only some of the act's.
    excerpt: bool = False
    # As in `Edition`.
    fetched_from: str = ""
    fetched_at: datetime | None = None
