"""A matter as it stands today: its items with their titles, and its provisions against the law."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import Literal

from pydantic import BaseModel

from api.wiring import Application
from kg.errors import NotFoundError
from kg.law.provision import Provision
from kg.russian.wording import wording
from kg.store.browsing import open_edition
from kg.store.diff import Run, compared_words
from kg.store.library import Library
from kg.store.pairing import paired
from retrieval.context import Passage
from steering.examination.reporting import report_blocks
from steering.opinion.blocks import Block, Style
from steering.opinion.layout import opinion_blocks
from steering.runs.history import Made, history
from steering.runs.matters import Item, Matter, SavedProvision
from steering.runs.records.examination import Examination
from steering.runs.works import WorkKind

_STANDINGS = {
    "changed": "норма изменилась в более поздней редакции.",
    "gone": "в действующей редакции этой нормы нет.",
    "not_loaded": "акта больше нет в библиотеке: сверить норму не с чем.",
}


class Today(BaseModel):
    """A saved provision in the edition that applies today."""

    standing: Literal["same", "changed", "gone", "not_loaded"]
    key: str | None = None
    citation: str | None = None
    edition: date | None = None
    # From the saved words to today's.
    words: list[Run] = []
    warnings: list[str] = []


class ItemOut(Item):
    made: Made | None = None
    today: Today | None = None


class MatterOut(Matter):
    items: list[ItemOut]


def saved(library: Library, address: str) -> SavedProvision:
    provision = open_edition(library, address).provision(address)
    return SavedProvision(
        key=provision.key,
        citation=provision.citation,
        edition=provision.edition.amended,
        text=Passage(provision).text,
    )


def opened(app: Application, matter_id: str, owner: str) -> MatterOut:
    matter, items = app.matters.get(matter_id, owner)
    filed = [item.conversation_id for item in items if item.conversation_id]
    made = {m.conversation_id: m for m in history(app.runs.database, owner, among=filed).items}
    return MatterOut(
        **dict(matter),
        items=[
            ItemOut(
                **dict(item),
                made=made.get(item.conversation_id or ""),
                today=_today(app.library, item.provision) if item.provision else None,
            )
            for item in items
        ],
    )


def matter_blocks(app: Application, matter: MatterOut, owner: str) -> Iterator[Block]:
    yield Block(Style.TITLE, matter.title)
    yield Block(Style.PARAGRAPH, f"Правограф, {date.today():%d.%m.%Y}.")
    yield from _note(matter.note)
    for item in matter.items:
        if item.provision and item.today:
            yield from _provision_blocks(item.provision, item.today)
        if item.conversation_id:
            yield from _conversation_blocks(app, item.conversation_id, owner)
        yield from _note(item.note)


def _conversation_blocks(app: Application, conversation_id: str, owner: str) -> Iterator[Block]:
    held = partial(app.works.of_conversation, conversation_id=conversation_id, owner=owner)
    for examination in held(WorkKind.EXAMINATION, Examination):
        yield from report_blocks(examination)
    for run in app.runs.conversation(conversation_id, owner):
        if run.answer:
            yield from opinion_blocks(run.answer)


def _provision_blocks(provision: SavedProvision, today: Today) -> Iterator[Block]:
    yield Block(Style.HEADING, f"{provision.citation} (в ред. от {provision.edition:%d.%m.%Y})")
    if today.standing != "same":
        yield Block(Style.WARNING, _STANDINGS[today.standing])
    yield Block(Style.QUOTE, provision.text)
    if today.standing == "changed":
        yield Block(Style.LABEL, f"Теперь: {today.citation} (в ред. от {today.edition:%d.%m.%Y})")
        yield Block(Style.QUOTE, " ".join(run.text for run in today.words if run.op != "delete"))
    yield from (Block(Style.WARNING, warning) for warning in today.warnings)


def _note(text: str) -> Iterator[Block]:
    if text.strip():
        yield Block(Style.LABEL, "Заметка")
        yield Block(Style.QUOTE, text)


def _today(library: Library, provision: SavedProvision) -> Today:
    edition_key, _, path = provision.key.partition("/")
    address = f"{edition_key.partition('@')[0]}/{path}"
    try:
        current = open_edition(library, address)
    except NotFoundError:
        return Today(standing="not_loaded")
    now = _successor(library, provision.key, current.articles, address)
    if now is None or now.repealed:
        return Today(standing="gone", edition=current.edition.amended)
    text = Passage(now).text
    is_same = wording(text) == wording(provision.text)
    return Today(
        standing="same" if is_same else "changed",
        key=now.key,
        citation=now.citation,
        edition=now.edition.amended,
        words=[] if is_same else compared_words(provision.text, text),
        warnings=now.warnings(),
    )


def _successor(
    library: Library, key: str, articles: Sequence[Provision], provision_id: str
) -> Provision | None:
    """By its text while the saved edition is loaded, since numbers shift; else by its number."""
    units = {p.id: p for article in articles for p in article.walk()}
    try:
        old = open_edition(library, key).provision(key)
    except NotFoundError:
        return units.get(provision_id)
    article = units.get(old.article.id)
    pairs = paired([old.article], [article]) if article else []
    return next((after for before, after in pairs if before == old), None)
