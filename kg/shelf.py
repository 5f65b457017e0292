"""The editions that one request reads: at most one of each act."""

from collections.abc import Sequence
from typing import Protocol

from kg.act import Edition
from kg.numbering import articles_of, edition_of
from kg.provision import Provision
from kg.tree import Statute


class Shelf(Protocol):
    @property
    def editions(self) -> Sequence[Edition]: ...

    def articles(self, edition: Edition) -> Sequence[Provision]:
        """The edition's top-level provisions, in reading order."""


class ParsedShelf:
    """Statutes that have been read but not stored."""

    def __init__(self, statutes: Sequence[Statute]) -> None:
        self._articles = {edition_of(statute): articles_of(statute) for statute in statutes}

    @property
    def editions(self) -> Sequence[Edition]:
        return list(self._articles)

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return self._articles[edition]
