"""Opening an edition or a provision by its address, with the other acts as they then stood."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from kg.errors import NotFoundError
from kg.law.act import Edition
from kg.law.provision import Provision, key_in
from kg.law.shelf import newest_first
from kg.store.catalogue import applying, choose, histories
from kg.store.library import Library, StoredShelf

_EFFECTIVE = re.compile(r"_\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class OpenEdition:
    edition: Edition
    # All the editions of the act, or of the excerpt, oldest first.
    history: Sequence[Edition]
    # This edition, and one of each other act, for its references to lead to.
    shelf: StoredShelf

    @property
    def articles(self) -> Sequence[Provision]:
        return self.shelf.articles(self.edition)

    @property
    def standing(self) -> Literal["current", "earlier", "future"]:
        if self.edition.applies_from > date.today():
            return "future"
        return "current" if self.edition == _applying(self.history, date.today()) else "earlier"

    @property
    def earlier(self) -> Edition | None:
        place = self.history.index(self.edition)
        return self.history[place - 1] if place else None

    def provision(self, address: str) -> Provision:
        """By its key or id. The edition's own address opens its first article."""
        _, slash, path = address.partition("/")
        if not slash:
            return self.articles[0]
        if found := self.shelf.provision(key_in(self.edition, f"{self.edition.act.id}/{path}")):
            return found
        raise NotFoundError(f"В {self.edition.act.name} ({self.edition.dates}) такой нормы нет.")


def open_edition(library: Library, address: str) -> OpenEdition:
    """A key names its edition; an id means the edition that applies today."""
    catalogue, today = library.catalogue(), date.today()
    named, _, path = address.partition("/")
    texts = [edition for edition in catalogue.editions if edition.act.id == named.partition("@")[0]]
    edition = _keyed(texts, named) if "@" in named else _holding(texts, path)
    if not edition:
        raise NotFoundError("Этот акт или эта редакция не загружены: возможно, их удалили.")
    history = catalogue.histories[edition.series]
    day = today if edition == _applying(history, today) else edition.applies_from
    others = (e for e in catalogue.on(day, False).applying if e.series != edition.series)
    return OpenEdition(edition, history, StoredShelf(library, [edition, *others]))


def _holding(texts: Sequence[Edition], path: str) -> Edition | None:
    """Of today's texts of an act, the one that answers for a provision."""
    current = newest_first(choose(histories(texts).values(), date.today(), False).applying)
    fitting = (e for e in current if not e.excerpt or path.partition("/")[0] in e.excerpt)
    return next(fitting, current[0] if current else None)


def _keyed(history: Sequence[Edition], key: str) -> Edition | None:
    """A key still opens its edition once the day of effect is stated, corrected or taken away."""
    alike = [e for e in history if _EFFECTIVE.sub("", e.key) == _EFFECTIVE.sub("", key)]
    return next((e for e in alike if e.key == key), alike[0] if alike else None)


def _applying(history: Sequence[Edition], day: date) -> Edition:
    """If none had begun, the earliest: a link to it is better than none, and it shows its date."""
    return applying(history, day) or history[0]
