"""Opening an edition or a provision by its address, with the other acts as they then stood."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from kg.errors import NotFoundError
from kg.law.act import Edition
from kg.law.provision import Provision, key_in
from kg.store.library import Library, StoredShelf, applying, histories


@dataclass(frozen=True)
class OpenEdition:
    edition: Edition
    # All the act's editions, oldest first.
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
    named = address.partition("/")[0]
    by_act = histories(library.editions())
    history = by_act.pop(named.partition("@")[0], [])
    today = history and _applying(history, date.today())
    edition = _keyed(history, named) if "@" in named else today
    if not edition:
        raise NotFoundError("Этот акт или эта редакция не загружены: возможно, их удалили.")
    day = date.today() if edition == today else edition.applies_from
    others = [_applying(other, day) for other in by_act.values()]
    return OpenEdition(edition, history, StoredShelf(library, [edition, *others]))


def _keyed(history: Sequence[Edition], key: str) -> Edition | None:
    """A key that was made before the edition's day of effect was known still opens it."""
    return next((e for e in history if e.key == key), None) or next(
        (e for e in history if e.key.startswith(f"{key}_")), None
    )


def _applying(history: Sequence[Edition], day: date) -> Edition:
    """If none had begun, the earliest: a link to it is better than none, and it shows its date."""
    return applying(history, day) or history[0]
