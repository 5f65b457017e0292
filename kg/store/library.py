"""Reading what is stored: the editions, their provisions, and the shelf for a date."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial

from kg.citations.act_names import select_editions
from kg.citations.errors import NoSuchProvisionError, NotInForceError
from kg.citations.resolving import look_up
from kg.errors import BadInputError, NotFoundError, UnavailableError
from kg.law.act import Edition
from kg.law.provision import Provision, edition_key_of
from kg.law.tree import UnitKind
from kg.store.database import Database
from kg.store.records import (
    EDITION_PROPERTIES,
    READ_PROPERTIES,
    Properties,
    articles_from,
    edition_from,
    is_whole,
)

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
        editions = list(earliest)
        # The text had been adopted by then, and was waiting for its day.
        self.is_pending = all(edition.amended <= as_of for edition in editions)
        causes = dict.fromkeys(_why_too_early(edition, as_of) for edition in editions)
        super().__init__(f"На {as_of:%d.%m.%Y} {'; '.join(causes)}.")


def _why_too_early(earliest: Edition, day: date) -> str:
    act, starts = earliest.act, f"{earliest.applies_from:%d.%m.%Y}"
    if act.adopted and day < act.adopted:
        return (
            f"акта ещё не существовало: {act.name} принят {act.adopted:%d.%m.%Y} (самая ранняя "
            f"загруженная редакция — с {starts})"
        )
    if earliest.amended == act.adopted:
        return f"{act.name} ещё не вступил в силу: он действует с {starts}"
    pending = ", тогда она ещё не вступила в силу" if earliest.amended <= day else ""
    return (
        f"нет загруженной редакции (самая ранняя: {act.name} — с {starts}{pending}): загрузите "
        "редакцию, действовавшую в этот день"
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
        self._texts: dict[tuple[Edition, date | None], EditionText] = {}
        self._reading = threading.Lock()

    def editions(self) -> list[Edition]:
        editions = [edition_from(c) for (c,) in self.database.read(EDITIONS) if is_whole(c)]
        ends = {e.act.id: e.repealed_from for e in editions if e.repealed_from}
        editions = [replace(edition, ended=ends.get(edition.act.id)) for edition in editions]
        for gone in set(self._texts) - {(edition, edition.ended) for edition in editions}:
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
        if cached := self._texts.get((edition, edition.ended)):
            return cached
        with self._reading:
            return self._texts.get((edition, edition.ended)) or self._read(edition)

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
        # A citation of a text that awaits its day is told so by `find`.
        is_pending = repealed and as_of and any(e.amended <= as_of for e in too_late)
        if as_of and too_late and (acts or not (chosen or is_pending)):
            raise TooEarlyError(as_of, too_late)
        kept = [e for e in chosen if repealed or acts or not e.is_repealed(as_of)]
        withheld = [edition for edition in chosen if edition not in kept]
        return StoredShelf(self, kept, as_of, too_late, withheld)

    def look_up(self, citation: str, as_of: date | None = None) -> list[Provision]:
        """What a citation names, in repealed acts too."""
        return self.shelf(as_of, repealed=True).find(partial(look_up, citation))

    def _read(self, edition: Edition) -> EditionText:
        """One whole text, even if the edition is replaced meanwhile: reads are not isolated."""
        deadline = time.monotonic() + _COMMIT_SECONDS
        while (codex := self._codex(edition)) and time.monotonic() < deadline:
            nodes = [node for (node,) in self.database.read(PROVISIONS, key=edition.key)]
            is_complete = codex["provisions"] == len(nodes) and all(map(is_whole, nodes))
            if is_complete and codex == self._codex(edition):
                stored = replace(edition_from(codex), ended=edition.ended)
                text = self._texts[stored, stored.ended] = EditionText(articles_from(stored, nodes))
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

    def provisions(self, keys: Iterable[str]) -> dict[str, Provision]:
        """Those of the keys that are on the shelf, in the order given."""
        return {key: provision for key in keys if (provision := self.provision(key))}

    def find(self, search: Callable[["StoredShelf"], list[Provision]]) -> list[Provision]:
        """Tells what is not the law on the shelf's day from what is not loaded, or never was."""
        try:
            return search(self)
        except NotFoundError as error:
            if self.as_of and self.too_late:
                with suppress(NotFoundError):
                    later = search(replace(self, editions=[*self.editions, *self.too_late]))
                    raise TooEarlyError(self.as_of, (p.edition for p in later)) from None
            if isinstance(error, NoSuchProvisionError) and (elsewhere := self._elsewhere(search)):
                raise NotInForceError(elsewhere) from None
            raise

    def _elsewhere(self, search: Callable[["StoredShelf"], list[Provision]]) -> str:
        day = self.as_of or date.today()
        others = (e for e in self.library.editions() if e.key not in self._by_key)
        for other in sorted(others, key=lambda e: abs(e.applies_from - day)):
            swapped = [other if e.act.id == other.act.id else e for e in self.editions]
            with suppress(BadInputError):
                if any(not p.repealed for p in search(replace(self, editions=swapped))):
                    is_later = other.applies_from > day
                    when = "ещё не вступила в силу" if is_later else "уже исключена из акта"
                    where = f"{other.act.name} ({other.dates})"
                    return f"На {day:%d.%m.%Y} эта норма {when}: она есть в {where}."
        return ""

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
    return latest.is_repealed(), latest.act.name.casefold(), latest.act.code_part or 0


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
