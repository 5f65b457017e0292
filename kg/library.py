"""Reading what is stored: the editions, their provisions, and the shelf for a date."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from kg.act import Edition
from kg.act_names import select_editions
from kg.citations.resolving import look_up
from kg.database import Database
from kg.errors import BadInputError, NotFoundError, UnavailableError
from kg.provision import Provision, edition_key_of
from kg.records import (
    EDITION_PROPERTIES,
    READ_PROPERTIES,
    Properties,
    articles_from,
    edition_from,
    is_whole,
)
from kg.tree import UnitKind

_CODEX = f"c {{{', '.join('.' + name for name in EDITION_PROPERTIES)}}} AS codex"
EDITIONS = f"MATCH (c:Codex) RETURN {_CODEX} ORDER BY c.key"
PROVISIONS = f"""
MATCH (p:Provision {{edition_key: $key}})
RETURN p {{{", ".join("." + name for name in READ_PROPERTIES)}}} AS provision ORDER BY p.order
"""
# The commit of a large code shows its nodes some seconds before its indexes.
_COMMIT_SECONDS = 60


class TooEarlyError(BadInputError):
    """The date is before the earliest loaded edition, and a later text must not answer for it."""

    def __init__(self, as_of: date, earliest: Iterable[Edition]) -> None:
        starts = "; ".join(f"{e.act.name} — с {e.applies_from:%d.%m.%Y}" for e in earliest)
        super().__init__(
            f"На {as_of:%d.%m.%Y} нет загруженной редакции (самая ранняя: {starts}): загрузите "
            "редакцию, действовавшую в этот день."
        )


@dataclass(frozen=True)
class EditionText:
    articles: Sequence[Provision]

    @cached_property
    def by_key(self) -> dict[str, Provision]:
        return {p.key: p for article in self.articles for p in article.walk()}


@dataclass(frozen=True)
class Size:
    articles: int
    provisions: int


class Library:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._texts: dict[Edition, EditionText] = {}
        self._reading = threading.Lock()

    def editions(self) -> list[Edition]:
        editions = [edition_from(c) for (c,) in self.database.read(EDITIONS) if is_whole(c)]
        for gone in set(self._texts) - set(editions):
            self._texts.pop(gone, None)
        return editions

    def sizes(self) -> dict[str, Size]:
        """By edition key. A preamble is a provision, but not an article."""
        records = self.database.read(
            """MATCH (c:Codex) RETURN c.key, c.provisions,
               COUNT { (c)-[:CONTAINS]->(a) WHERE a.kind <> $preamble }""",
            preamble=UnitKind.PREAMBLE.value,
        )
        return {key: Size(articles, provisions) for key, provisions, articles in records}

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return self.text(edition).articles

    def text(self, edition: Edition) -> EditionText:
        if cached := self._texts.get(edition):
            return cached
        with self._reading:
            return self._texts.get(edition) or self._read(edition)

    def shelf(
        self, as_of: date | None = None, acts: Sequence[str] = (), repealed: bool = False
    ) -> "StoredShelf":
        """Of each act, the edition that applied on a day: today, if none is given.

        An act that is named in `acts` is included even if it is repealed.
        """
        editions = self.editions()
        if acts:
            named = {e.act.id for name in acts for e in select_editions(name, editions)}
            editions = [edition for edition in editions if edition.act.id in named]
        chosen, too_late = [], []
        for history in histories(editions).values():
            current = applying(history, as_of or date.today())
            if current or as_of is None:
                chosen.append(current or history[0])
            else:
                too_late.append(history[0])
        if as_of and too_late and (acts or not chosen):
            raise TooEarlyError(as_of, too_late)
        kept = [edition for edition in chosen if repealed or acts or not edition.repealed]
        withheld = [edition for edition in chosen if edition not in kept]
        return StoredShelf(self, kept, as_of, too_late, withheld)

    def look_up(self, citation: str, as_of: date | None = None) -> list[Provision]:
        """What a citation names, in repealed acts too."""
        shelf = self.shelf(as_of, repealed=True)
        try:
            return look_up(citation, shelf)
        except NotFoundError:
            if as_of and shelf.too_late:
                found = look_up(citation, StoredShelf(self, [*shelf.editions, *shelf.too_late]))
                raise TooEarlyError(as_of, {p.edition for p in found}) from None
            raise

    def _read(self, edition: Edition) -> EditionText:
        """One whole text, even if the edition is replaced meanwhile: reads are not isolated."""
        deadline = time.monotonic() + _COMMIT_SECONDS
        while (codex := self._codex(edition)) and time.monotonic() < deadline:
            nodes = [node for (node,) in self.database.read(PROVISIONS, key=edition.key)]
            is_complete = codex["provisions"] == len(nodes) and all(map(is_whole, nodes))
            if is_complete and codex == self._codex(edition):
                stored = edition_from(codex)
                self._texts[stored] = text = EditionText(articles_from(stored, nodes))
                return text
            time.sleep(0.1)
        raise UnavailableError(f"{edition.act.name} удалён во время запроса: повторите запрос.")

    def _codex(self, edition: Edition) -> Properties | None:
        found = self.database.read(
            f"MATCH (c:Codex {{key: $key}}) RETURN {_CODEX}", key=edition.key
        )
        return next((codex for (codex,) in found if is_whole(codex)), None)


@dataclass(frozen=True)
class StoredShelf:
    library: Library
    editions: Sequence[Edition]
    as_of: date | None = None
    # Left out, and worth a word in an answer: acts loaded only in editions later than `as_of`,
    too_late: Sequence[Edition] = ()
    # and repealed acts.
    withheld: Sequence[Edition] = ()
    # A request keeps the text that it first saw.
    _texts: dict[str, EditionText] = field(default_factory=dict, compare=False, repr=False)

    @property
    def database(self) -> Database:
        return self.library.database

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return self._text(edition).articles

    def provision(self, key: str) -> Provision | None:
        edition = self._by_key.get(edition_key_of(key))
        return self._text(edition).by_key.get(key) if edition else None

    @cached_property
    def _by_key(self) -> dict[str, Edition]:
        return {edition.key: edition for edition in self.editions}

    def _text(self, edition: Edition) -> EditionText:
        if edition.key not in self._texts:
            self._texts[edition.key] = self.library.text(edition)
        return self._texts[edition.key]


def histories(editions: Iterable[Edition]) -> dict[str, list[Edition]]:
    """Each act's editions, oldest first, by the act's id; the acts in the order of a catalogue."""
    by_act = defaultdict(list)
    for edition in sorted(editions, key=lambda e: (e.act.id, e.applies_from, e.amended, e.key)):
        by_act[edition.act.id].append(edition)
    return dict(sorted(by_act.items(), key=lambda item: _catalogued(item[1][-1])))


def _catalogued(latest: Edition) -> tuple[bool, str, int]:
    return latest.repealed, latest.act.name.casefold(), latest.act.code_part or 0


def applying(history: Sequence[Edition], day: date) -> Edition | None:
    """None before the earliest."""
    return next((edition for edition in reversed(history) if edition.applies_from <= day), None)


def dated_editions(library: Library, act: str, amended: date | None = None) -> list[Edition]:
    """An act's editions, or only those of one date."""
    editions = select_editions(act, library.editions())
    chosen = [edition for edition in editions if amended in (None, edition.amended)]
    if not chosen:
        loaded = ", ".join(f"{edition.amended:%d.%m.%Y}" for edition in editions)
        raise NotFoundError(f"Редакция от {amended:%d.%m.%Y} не загружена; есть от {loaded}.")
    return chosen
