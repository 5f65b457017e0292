"""A provision's children, indexed: a search among them for each of them would be quadratic."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, Protocol, Self, TypeVar

from kg.russian.spelling import fold


class _Unit(Protocol):
    number: str
    text: str
    positional: bool

    @property
    def children(self) -> Sequence[Self]: ...

    def walk(self) -> Iterator[Self]: ...


Unit = TypeVar("Unit", bound=_Unit)


class Children(Generic[Unit]):
    def __init__(self, children: Sequence[Unit]) -> None:
        self._children = children

    @cached_property
    def places(self) -> dict[Unit, int]:
        return {child: place for place, child in enumerate(self._children)}

    @cached_property
    def by_number(self) -> dict[str, list[Unit]]:
        return _by_number(self._children)

    @cached_property
    def reachable_by_number(self) -> dict[str, list[Unit]]:
        return _by_number(self.reachable())

    @cached_property
    def numbers_below(self) -> set[str]:
        """At any depth."""
        return {fold(unit.number) for child in self._children for unit in child.walk()}

    def reachable(self) -> Iterator[Unit]:
        """The children, and what lies inside the unnumbered ones, which a citation may skip."""
        for child in self._children:
            yield child
            if child.positional:
                yield from Children(child.children).reachable()

    def opener_before(self, child: Unit) -> Unit | None:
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


def _by_number(provisions: Iterable[Unit]) -> dict[str, list[Unit]]:
    found = defaultdict(list)
    for provision in provisions:
        found[fold(provision.number)].append(provision)
    return dict(found)
