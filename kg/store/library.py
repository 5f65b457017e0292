"""Reading what is stored: the editions, their provisions, and the shelf for a date."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial

from kg.citations.act_names import select_editions
from kg.citations.errors import NoSuchProvisionError, NotInForceError
from kg.citations.predating import mark_predating
from kg.citations.resolving import look_up
from kg.errors import BadInputError, NotFoundError, UnavailableError
from kg.law.act import ActKind, Edition
from kg.law.provision import Provision, edition_key_of
from kg.law.shelf import superseded_keys
from kg.law.tree import UnitKind
from kg.store.catalogue import EDITIONS, STAMP, Catalogue, choose, histories
from kg.store.database import Database
from kg.store.texts import EditionText, Texts
from kg.store.words import WordCounts

_TARGETS = """
UNWIND $keys AS key MATCH (:Provision {key: key})-[:REFERS_TO]->(target) RETURN key, target.key
"""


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
class Size:
    articles: int
    provisions: int


class Library:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.texts = Texts(database, self._compare_explanations)
        self.words = WordCounts(database)
        self._catalogue = Catalogue(())

    def catalogue(self) -> Catalogue:
        """The editions are listed again only after some process has changed them."""
        known = self._catalogue
        if [tuple(row) for row in self.database.read(STAMP)] != [
            (known.stamp, len(known.editions))
        ]:
            known = self._catalogue = Catalogue(codex for (codex,) in self.database.read(EDITIONS))
        return known

    def editions(self) -> list[Edition]:
        return list(self.catalogue().editions)

    def sizes(self) -> dict[str, Size]:
        """By edition key. A preamble is a provision, but not an article."""
        records = self.database.read(
            """MATCH (c:Codex) RETURN c.key, c.provisions,
               COUNT { (c)-[:CONTAINS]->(a) WHERE a.kind <> $preamble }""",
            preamble=UnitKind.PREAMBLE.value,
        )
        return {key: Size(articles, provisions) for key, provisions, articles in records}

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return StoredShelf(self, [edition]).articles(edition)

    def shelf(
        self, as_of: date | None = None, acts: Sequence[str] = (), repealed: bool = False
    ) -> "StoredShelf":
        """Of each act, the edition that applied on a day: today, if none is given.

        An act that is named in `acts` is included even if it is repealed.
        """
        catalogue, day = self.catalogue(), as_of or date.today()
        editions = catalogue.editions
        if acts:
            named = {e.act.id for name in acts for e in select_editions(name, editions)}
            editions = [edition for edition in editions if edition.act.id in named]
            choice = choose(histories(editions).values(), day, bool(as_of))
        else:
            choice = catalogue.on(day, bool(as_of))
        chosen, too_late = list(choice.applying), list(choice.too_late)
        begun = {edition.act.id for edition in chosen} if too_late else set()
        absent = [edition for edition in too_late if edition.act.id not in begun]
        # A citation of a text that awaits its day is told so by `find`.
        is_pending = repealed and any(edition.amended <= day for edition in absent)
        if absent and (acts or not (chosen or is_pending)):
            raise TooEarlyError(day, absent)
        withheld = [] if repealed or acts else [e for e in chosen if e.is_repealed(day)]
        kept = [e for e in chosen if not e.is_repealed(day)] if withheld else chosen
        archive, scope = editions if repealed else (), kept if acts else ()
        return StoredShelf(
            self, kept, as_of, too_late, withheld, archive, scope=scope, _listed=catalogue
        )

    def look_up(self, citation: str, as_of: date | None = None) -> list[Provision]:
        """What a citation names, in repealed acts too."""
        return self.shelf(as_of, repealed=True).find(partial(look_up, citation))

    def _compare_explanations(self, articles: Sequence[Provision]) -> None:
        """With every stored edition of what they cite, whichever acts a request has chosen."""
        articles = [article for article in articles if article.edition.act.force.explains]
        if not articles:
            return
        edges = self.database.read(_TARGETS, keys=[p.key for a in articles for p in a.walk()])
        law = [edition for edition in self._catalogue.editions if not edition.act.force.explains]
        targets = StoredShelf(self, law).provisions(target for _, target in edges if target)
        cited = defaultdict(list)
        for source, target in edges:
            if target in targets:
                cited[source].append(targets[target])
        mark_predating(articles, cited)


@dataclass(frozen=True)
class StoredShelf:
    library: Library
    editions: Sequence[Edition]
    as_of: date | None = None
    # Left out, and worth a word in an answer: acts loaded only in editions later than `as_of`,
    too_late: Sequence[Edition] = ()
    # and repealed acts.
    withheld: Sequence[Edition] = ()
    # On a shelf for citations, every loaded edition: a citation may name any of them.
    archive: Sequence[Edition] = ()
    # The editions that stand here only because the question names them.
    asked: Sequence[Edition] = ()
    # The acts that the request named. Words are weighed as if the store held no others.
    scope: Sequence[Edition] = field(default=(), compare=False, repr=False)
    _listed: Catalogue | None = field(default=None, compare=False, repr=False)
    # A request keeps the text that it first saw.
    _texts: dict[str, EditionText] = field(default_factory=dict, compare=False, repr=False)

    @property
    def database(self) -> Database:
        return self.library.database

    @cached_property
    def catalogue(self) -> Catalogue:
        return self._listed or self.library.catalogue()

    @cached_property
    def by_key(self) -> dict[str, Edition]:
        return {edition.key: edition for edition in self.editions}

    @cached_property
    def superseded(self) -> set[str]:
        """The keys of provisions that a later excerpt words anew."""
        return superseded_keys(self)

    def of_kinds(self, kinds: Sequence[ActKind]) -> "StoredShelf":
        """With no kinds, the same shelf."""
        kept = [edition for edition in self.editions if edition.act.kind in kinds]
        return replace(self, editions=kept, scope=kept) if kinds else self

    def holds(self, key: str) -> bool:
        """Whether a stored provision is the one that answers on this shelf. Nothing is read."""
        return edition_key_of(key) in self.by_key and key not in self.superseded

    def size(self, edition: Edition) -> int:
        """How many provisions it has. None of them is read."""
        return self.catalogue.sizes.get(edition.key, 0)

    def articles(self, edition: Edition) -> Sequence[Provision]:
        text = self._texts.get(edition.key)
        if text is None or text.articles is None:
            text = self._read_whole(text or self._held(edition))
        return text.articles or ()

    def provision(self, key: str) -> Provision | None:
        return self.provisions([key]).get(key)

    def provisions(self, keys: Iterable[str]) -> dict[str, Provision]:
        """Those of the keys that are on the shelf, in order. Only their articles are read."""
        editions = {key: e for key in keys if (e := self.by_key.get(edition_key_of(key)))}
        texts = {e.key: self._texts.get(e.key) or self._held(e) for e in set(editions.values())}
        wanted = defaultdict(list)
        for key, edition in editions.items():
            if texts[edition.key].lacks(key):
                wanted[texts[edition.key]].append(key)
        for text in self.library.texts.read_articles(wanted) if wanted else ():
            texts[text.edition.key] = self._read_whole(text)
        self._texts.update(texts)
        found = ((key, texts[edition.key].by_key.get(key)) for key, edition in editions.items())
        return {key: provision for key, provision in found if provision}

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
        opened = {text.edition.act.id for text in self._texts.values()}
        others = (
            e for e in self.catalogue.editions if e.act.id in opened and e.key not in self.by_key
        )
        for other in sorted(others, key=lambda e: abs(e.applies_from - day)):
            swapped = [other, *(e for e in self.editions if e.series != other.series)]
            with suppress(BadInputError):
                if any(not p.repealed for p in search(replace(self, editions=swapped))):
                    is_later = other.applies_from > day
                    when = "ещё не вступила в силу" if is_later else "уже исключена из акта"
                    where = f"{other.act.name} ({other.dates})"
                    return f"На {day:%d.%m.%Y} эта норма {when}: она есть в {where}."
        return ""

    def _held(self, edition: Edition) -> EditionText:
        stamp = self.catalogue.stamp if edition.act.force.explains else ""
        return self.library.texts.of(edition, stamp)

    def _read_whole(self, text: EditionText) -> EditionText:
        key, whole = text.edition.key, self.library.texts.read_whole(text)
        if whole is not text and key in self._texts:
            name = text.edition.act.name
            raise UnavailableError(f"{name} заменён во время запроса: повторите запрос.")
        self._texts[key] = whole
        return whole


def dated_editions(library: Library, act: str, amended: date | None = None) -> list[Edition]:
    """An act's editions, or only those of one date."""
    editions = select_editions(act, library.editions())
    chosen = [edition for edition in editions if amended in (None, edition.amended)]
    if not chosen:
        loaded = ", ".join(f"{edition.amended:%d.%m.%Y}" for edition in editions)
        raise NotFoundError(f"Редакция от {amended:%d.%m.%Y} не загружена; есть от {loaded}.")
    return chosen
