"""Reading REFERS_TO edges within one shelf, in both directions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from kg.law.act import Edition, Force
from kg.law.provision import Provision, edition_key_of
from kg.store.library import StoredShelf

_EDGES = """
UNWIND $keys AS key
MATCH (:Provision {key: key})-[:REFERS_TO]->(target) RETURN key AS source, target.key AS target
UNION
UNWIND $keys AS key
MATCH (source)-[:REFERS_TO]->(:Provision {key: key}) RETURN source.key AS source, key AS target
"""


@dataclass(frozen=True)
class References:
    """The edges at the provisions that were asked about, and at all units above and inside them.

    Each list holds a provision once: those of the same edition first, then in reading order.
    """

    shelf: StoredShelf
    targets: Mapping[str, Sequence[str]]
    sources: Mapping[str, Sequence[str]]

    def outgoing(self, provision: Provision, *, inside: bool = False) -> list[Provision]:
        """What its own words refer to. With `inside`, also its parts', if it lies outside."""
        parts = list(provision.walk()) if inside else []
        return self._read(_ends(self.targets, provision, parts), provision)

    def incoming(
        self,
        provision: Provision,
        *,
        inside: bool = False,
        above: bool = False,
        among: Callable[[Edition], bool] = bool,
        most: int | None = None,
    ) -> list[Provision]:
        """What refers to it from outside; with `inside` or `above`, to its parts or ancestors.

        Thousands of acts may cite a code's article: `among` and `most` choose before any is read.
        """
        others = [*(provision.walk() if inside else ()), *(provision.ancestors if above else ())]
        own, forces = provision.edition.key, list(Force)
        editions = {
            key: edition
            for key in _ends(self.sources, provision, others)
            if not key.startswith(f"{provision.key}/")
            and among(edition := self.shelf.by_key[edition_key_of(key)])
        }

        def rank(key: str) -> tuple[bool, int, str]:
            return editions[key].key != own, forces.index(editions[key].act.force), key

        return self._read(sorted(editions, key=rank)[:most], provision)

    def _read(self, keys: Iterable[str], provision: Provision) -> list[Provision]:
        return sorted(
            self.shelf.provisions(keys).values(),
            key=lambda p: (p.edition != provision.edition, p.edition.key, p.order),
        )


def references(shelf: StoredShelf, provisions: Iterable[Provision]) -> References:
    """One query, however many provisions."""
    keys = list({unit.key for p in provisions for unit in (*p.ancestors, *p.walk())})
    targets, sources = defaultdict(list), defaultdict(list)
    for source, target in shelf.database.read(_EDGES, keys=keys) if keys else ():
        # A node that a reload is deleting has no key left.
        if source and target and shelf.holds(target):
            targets[source].append(target)
        if source and target and shelf.holds(source):
            sources[target].append(source)
    return References(shelf, targets, sources)


def _ends(
    edges: Mapping[str, Sequence[str]], provision: Provision, others: list[Provision]
) -> set[str]:
    near = {unit.key for unit in (provision, *others)}
    return {end for key in near for end in edges.get(key, ())} - near
