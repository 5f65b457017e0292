"""The editions that one request reads: at most one of each act."""

from collections.abc import Sequence
from typing import Protocol

from kg.law.act import Edition
from kg.law.provision import Provision


class Shelf(Protocol):
    @property
    def editions(self) -> Sequence[Edition]: ...

    def articles(self, edition: Edition) -> Sequence[Provision]:
        """The edition's top-level provisions, in reading order."""
