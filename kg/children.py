"""A provision's children, indexed: a search among them for each of them would be quadratic."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kg.citations.spelling import fold

if TYPE_CHECKING:
    from kg.provision import Provision


class Children:
    def __init__(self, children: Sequence[Provision]) -> None:
        self._children = children

    @cached_property
    def places(self) -> dict[Provision, int]:
        return {child: place for place, child in enumerate(self._children)}

    @cached_property
    def by_number(self) -> dict[str, list[Provision]]:
        return _by_number(self._children)

    @cached_property
    def reachable_by_number(self) -> dict[str, list[Provision]]:
        return _by_number(self.reachable())

    @cached_property
    def numbers_below(self) -> set[str]:
        """At any depth."""
        return {fold(unit.number) for child in self._children for unit in child.walk()}

    def reachable(self) -> Iterator[Provision]:
        """The children, and what lies inside the unnumbered ones, which a citation may skip."""
        for child in self._children:
            yield child
            if child.positional:
                yield from Children(child.children).reachable()

    def opener_before(self, child: Provision) -> Provision | None:
        """The nearest earlier абзац that ends in a colon and has no list of its own."""
        earlier = bisect_left(self._openers, self.places[child])
        return self._children[self._openers[earlier - 1]] if earlier else None

    @cached_property
    def _openers(self) -> list[int]:
        return [
            place
            for place, child in enumerate(self._children)
            if child.positional and not child.children and child.text.endswith(":")
        ]


def _by_number(provisions: Iterable[Provision]) -> dict[str, list[Provision]]:
    found = defaultdict(list)
    for provision in provisions:
        found[fold(provision.number)].append(provision)
    return dict(found)
