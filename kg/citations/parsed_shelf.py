"""A shelf that needs no database."""

from collections.abc import Sequence

from kg.citations.numbering import articles_of, edition_of
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import Statute


class ParsedShelf:
    """Statutes that have been read but not stored."""

    def __init__(self, statutes: Sequence[Statute]) -> None:
        self._articles = {edition_of(statute): articles_of(statute) for statute in statutes}

    @property
    def editions(self) -> Sequence[Edition]:
        return list(self._articles)

    def articles(self, edition: Edition) -> Sequence[Provision]:
        return self._articles[edition]
