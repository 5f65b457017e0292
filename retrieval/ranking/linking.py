"""What the graph's references say for a provision: the best matches cite it, or it cites them."""

from collections.abc import Mapping
from dataclasses import dataclass

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from kg.store.references import references

# A provision that cites a long list of others says little of each, and so does one that many cite.
_FEW_LINKS = 3
_MOST_LINKS = 24


@dataclass(frozen=True, order=True)
class Link:
    strength: float
    # It comes from a court's or a ministry's explanation of the provision.
    by_court: bool


def linked_to(seeds: Mapping[Provision, float], shelf: StoredShelf) -> dict[Provision, Link]:
    """What lies at the other end of the seeds' edges, outside their own articles."""
    # A court's point names its article once, and then goes on for paragraphs.
    read = {seed: seed.article if seed.edition.act.force.explains else seed for seed in seeds}
    edges = references(shelf, read.values())
    found: dict[Provision, Link] = {}
    for seed, strength in seeds.items():
        for ends, by_court in (
            (edges.outgoing(read[seed], inside=True), seed.edition.act.force.explains),
            (edges.incoming(seed, above=True, most=_MOST_LINKS), False),
        ):
            others = [p for p in ends if p.article != seed.article][:_MOST_LINKS]
            articles = len({p.article for p in others})
            link = Link(strength * _FEW_LINKS / max(articles, _FEW_LINKS), by_court)
            found |= {p: max(link, found.get(p, link)) for p in others}
    return found
