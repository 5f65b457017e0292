"""The editions that one request reads: of each act, at most one whole text, and its excerpts."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Protocol

from kg.law.act import Edition
from kg.law.provision import Provision, key_in


class Shelf(Protocol):
    @property
    def editions(self) -> Sequence[Edition]: ...

    def articles(self, edition: Edition) -> Sequence[Provision]:
        """The edition's top-level provisions, in reading order."""


def without_outdated_excerpts(editions: Sequence[Edition]) -> list[Edition]:
    """An excerpt adds nothing to a whole text of its act that is as recent."""
    whole = {edition.act.id: _age(edition) for edition in editions if not edition.excerpt}
    return [
        edition
        for edition in editions
        if not edition.excerpt
        or edition.act.id not in whole
        or _age(edition) > whole[edition.act.id]
    ]


def newest_first(editions: Iterable[Edition]) -> list[Edition]:
    """The order in which one act's texts on a shelf answer for a provision."""
    return sorted(editions, key=lambda edition: (_age(edition), edition.key), reverse=True)


def superseded_keys(shelf: Shelf) -> set[str]:
    """The provisions that a later excerpt on the shelf words anew. They must not answer too."""
    keys: set[str] = set()
    for act in {edition.act.id for edition in shelf.editions if edition.excerpt}:
        seen: set[str] = set()
        for edition in newest_first(e for e in shelf.editions if e.act.id == act):
            keys.update(key_in(edition, provision_id) for provision_id in seen)
            if edition.excerpt:
                seen.update(p.id for top in shelf.articles(edition) for p in top.walk())
    return keys


def _age(edition: Edition) -> tuple[date, date]:
    return edition.applies_from, edition.amended
