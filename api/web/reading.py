"""What the reader shows, as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date
from textwrap import shorten
from typing import Literal, Self

from pydantic import BaseModel

from api.schemas import EditionOut
from kg.citations.references import references_in
from kg.law.act import Edition, Force
from kg.law.force import LapseKind
from kg.law.provision import Provision
from kg.store.browsing import OpenEdition
from kg.store.diff import ChangeKind, Run, changes
from kg.store.explanations import explained_by
from kg.store.glossary import Glossary, terms_of
from kg.store.library import Library
from kg.store.pairing import predecessors
from kg.store.references import references

_OPENING_CHARACTERS = 240


class KeyedEdition(EditionOut):
    digest: str

    @classmethod
    def keyed(cls, edition: Edition, **more: object) -> Self:
        return cls.of(edition, digest=edition.digest, **more)


class ShownEdition(KeyedEdition):
    standing: Literal["current", "earlier", "future"]

    @classmethod
    def opened(cls, opened: OpenEdition) -> Self:
        return cls.keyed(opened.edition, standing=opened.standing)


class Entry(BaseModel):
    """A line of the contents."""

    key: str
    heading: str
    divisions: list[str]
    repealed: bool
    warned: bool

    @classmethod
    def of(cls, article: Provision) -> Self:
        above = asdict(article.divisions)
        annex, annex_title = above.pop("annex"), above.pop("annex_title")
        return cls(
            key=article.key,
            heading=_heading(article),
            divisions=[
                d for d in (annex and (annex_title or f"Приложение {annex}"), *above.values()) if d
            ],
            repealed=article.repealed,
            warned=any(provision.cautions for provision in article.walk()),
        )


class Contents(BaseModel):
    edition: ShownEdition
    editions: list[KeyedEdition]
    entries: list[Entry]


class Pointer(BaseModel):
    """Enough of a provision to choose it from a list."""

    key: str
    citation: str
    opening: str
    force: Force
    warnings: list[str]

    @classmethod
    def of(cls, provision: Provision) -> Self:
        words = provision.title or provision.full_text[: 2 * _OPENING_CHARACTERS]
        return cls(
            key=provision.key,
            citation=provision.citation,
            force=provision.edition.act.force,
            opening=shorten(words, _OPENING_CHARACTERS, placeholder="…"),
            warnings=provision.warnings(),
        )


class Span(BaseModel):
    """Words of a text, counted in code points, that lead to other provisions."""

    kind: Literal["reference", "term"]
    start: int
    end: int
    provisions: list[Pointer]
    # Why a reference leads nowhere.
    note: str = ""


class Unit(BaseModel):
    key: str
    citation: str
    heading: str
    marker: str
    text: str
    edition: date
    page: int | None
    repealed: bool
    # All that bind it, and those of them that are printed at this very unit.
    warnings: list[str]
    own_warnings: list[str]
    notes: list[str]
    spans: list[Span]
    cited_by: list[Pointer]
    # Those of them that are a court's explanations or letters.
    explained_by: list[Pointer]
    children: list["Unit"]


class ChangeOut(BaseModel):
    kind: ChangeKind
    # In the newer edition, or in the older one if the provision is gone.
    key: str
    citation: str
    old_citation: str | None
    words: list[Run]
    warnings: list[str]


class ArticlePage(BaseModel):
    edition: ShownEdition
    divisions: list[str]
    article: Unit
    # What was asked for: the keys in this article, and the provisions outside it.
    targets: list[str]
    elsewhere: list[Pointer]
    previous: Entry | None
    next: Entry | None
    earlier: KeyedEdition | None
    changes: list[ChangeOut]


def contents(opened: OpenEdition) -> Contents:
    return Contents(
        edition=ShownEdition.opened(opened),
        editions=[KeyedEdition.keyed(edition) for edition in opened.history],
        entries=[Entry.of(article) for article in opened.articles],
    )


def article_page(library: Library, opened: OpenEdition, asked: Sequence[Provision]) -> ArticlePage:
    article, articles, earlier = asked[0].article, opened.articles, opened.earlier
    place = articles.index(article)
    before = _formerly(article, articles, library.articles(earlier)) if earlier else None
    return ArticlePage(
        edition=ShownEdition.opened(opened),
        divisions=Entry.of(article).divisions,
        article=_Annotator(opened, article).unit(article),
        targets=[provision.key for provision in asked if provision.article == article],
        elsewhere=[Pointer.of(provision) for provision in asked if provision.article != article],
        previous=Entry.of(articles[place - 1]) if place else None,
        next=Entry.of(articles[place + 1]) if place + 1 < len(articles) else None,
        earlier=KeyedEdition.keyed(earlier) if earlier else None,
        changes=[] if before is None else list(changes_between(before, [article])),
    )


def _formerly(
    article: Provision, articles: Sequence[Provision], earlier: Sequence[Provision]
) -> list[Provision]:
    """Pairing a whole code takes a while, so an article with its old heading is taken as it is."""
    same = [a for a in earlier if (a.id, a.title) == (article.id, article.title) and a.title]
    return same or list(filter(None, [predecessors(earlier, articles).get(article)]))


def changes_between(old: Sequence[Provision], new: Sequence[Provision]) -> Iterator[ChangeOut]:
    was, now = ({p.id: p for article in side for p in article.walk()} for side in (old, new))
    for change in changes(old, new):
        provision = (was if change.kind == "removed" else now)[change.id]
        yield ChangeOut(key=provision.key, warnings=provision.warnings(), **asdict(change))


class _Annotator:
    """Reads one article in order, because a term is linked only where it is first used."""

    def __init__(self, opened: OpenEdition, article: Provision) -> None:
        self._shelf = opened.shelf
        self._references = references(opened.shelf, [article])
        self._glossary = Glossary(terms_of(opened.shelf, opened.edition))
        self._linked_terms: set[str] = set()

    def unit(self, provision: Provision) -> Unit:
        warnings = provision.warnings()
        citing = self._references.incoming(provision, inside=True)
        # An explanation's age is told where it cites the changed law, not only atop its point.
        own = (
            *(caution.text for caution in provision.cautions),
            *(term.reason for term in provision.terms if term.kind is LapseKind.PREDATES),
        )
        return Unit(
            key=provision.key,
            citation=provision.citation,
            heading="" if provision.parent else _heading(provision),
            marker=provision.marker,
            text=provision.text,
            edition=provision.edition.amended,
            page=provision.page,
            repealed=provision.repealed,
            warnings=warnings,
            own_warnings=[warning for warning in warnings if warning.endswith(own)],
            notes=list(provision.notes),
            spans=self._spans(provision),
            cited_by=[Pointer.of(p) for p in citing],
            explained_by=[
                Pointer.of(p) for p in explained_by(self._references, provision) if p in citing
            ],
            children=[self.unit(child) for child in provision.children],
        )

    def _spans(self, provision: Provision) -> list[Span]:
        spans = [
            Span(
                kind="reference",
                start=reference.start,
                end=reference.end,
                provisions=[Pointer.of(target) for target in reference.targets],
                note=str(reference.failure or ""),
            )
            for reference in references_in(provision, self._shelf)
        ]
        for use in self._glossary.uses(provision):
            is_free = all(use.end <= span.start or span.end <= use.start for span in spans)
            is_new = use.name not in self._linked_terms
            if is_free and is_new and provision not in use.defined_in:
                self._linked_terms.add(use.name)
                defining = [Pointer.of(each) for each in use.defined_in]
                spans.append(Span(kind="term", start=use.start, end=use.end, provisions=defining))
        return spans


def _heading(article: Provision) -> str:
    name = f"{article.kind.value.capitalize()} {article.number}".strip()
    return f"{name}. {article.title}" if article.title else name
