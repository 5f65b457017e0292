"""The statute reader. A `key` is an act's, an edition's or a provision's id or key."""

from collections import Counter
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from api.routes.dependencies import App
from api.web import reading
from api.web.destination import Destination, destination
from api.web.reading import ArticlePage, ChangeOut, Contents, Pointer
from kg.citations.amendments import amendments
from kg.citations.printing import cited_name, dated
from kg.errors import BadInputError
from kg.store.browsing import open_edition
from kg.store.glossary import terms_of

router = APIRouter(prefix="/v1/reader", tags=["reader"])

Key = Annotated[str, Query(max_length=1000, examples=["fz-2006-07-27-152"])]


class Definition(BaseModel):
    term: str
    key: str
    citation: str
    text: str
    # Where it holds; empty for the whole act.
    scope: str
    warnings: list[str]


class AmendmentOut(BaseModel):
    adopted: date
    number: str
    provisions: list[Pointer]


@router.get("/acts")
def act_names(app: App) -> list[str]:
    """The loaded acts' names, each one that a question's `acts` takes."""
    acts = {edition.act.id: edition.act for edition in app.library.editions()}.values()
    uses = Counter(act.name for act in acts)
    return sorted({dated(act) if uses[act.name] > 1 else cited_name(act) for act in acts})


@router.get("/destination")
def where_to(
    app: App, q: Annotated[str, Query(min_length=1, max_length=1000, examples=["152-ФЗ"])]
) -> Destination:
    """Whether typed words are a citation or an act's name, and then what they may mean."""
    return destination(app.library, q)


@router.get("/contents")
def contents(app: App, key: Key) -> Contents:
    """An edition's articles, and the act's other editions."""
    return reading.contents(open_edition(app.library, key))


@router.get("/article")
def article(
    app: App,
    key: Key = "",
    cite: Annotated[str, Query(max_length=1000, examples=["ч. 3.1 ст. 21 152-ФЗ"])] = "",
    as_of: date | None = None,
) -> ArticlePage:
    """The article that holds a `key`, or a citation as of a day, with its links and notes."""
    if bool(key) == bool(cite):
        raise BadInputError("Укажите что-то одно: key или cite.")
    cited = app.library.look_up(cite, as_of) if cite else []
    opened = open_edition(app.library, key or cited[0].key)
    return reading.article_page(app.library, opened, cited or [opened.provision(key)])


@router.get("/terms")
def terms(app: App, key: Key) -> list[Definition]:
    """The terms that an edition defines."""
    opened = open_edition(app.library, key)
    return [
        Definition(
            term=term.name,
            key=found.provision.key,
            citation=found.provision.citation,
            text=found.provision.full_text,
            scope=found.scope,
            warnings=found.provision.warnings(),
        )
        for term in terms_of(opened.shelf, opened.edition)
        for found in term.definitions
    ]


@router.get("/amendments")
def amending_acts(app: App, key: Key) -> list[AmendmentOut]:
    """The amending acts that an edition's notes name, newest first."""
    return [
        AmendmentOut(
            adopted=found.adopted,
            number=found.number,
            provisions=[Pointer.of(provision) for provision in found.provisions],
        )
        for found in amendments(open_edition(app.library, key).articles)
    ]


@router.get("/changes")
def changes(app: App, old: Key, new: Key) -> list[ChangeOut]:
    """Two editions of one act compared, with each changed provision's key and warnings."""
    before, after = open_edition(app.library, old), open_edition(app.library, new)
    if before.edition.act.id != after.edition.act.id:
        raise BadInputError("Сравнить можно только редакции одного акта.")
    return list(reading.changes_between(before.articles, after.articles))
