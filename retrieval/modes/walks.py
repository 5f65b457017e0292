"""Walks over the graph from the provisions nearest a question."""

from collections.abc import Iterator, Sequence

import numpy as np
from llama_index.core.embeddings import BaseEmbedding
from scipy import sparse

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from kg.store.references import references
from kg.store.search import Search
from retrieval.modes.base import Retrieved
from retrieval.modes.paper import VectorRetriever
from retrieval.result import Hit

_SEEDS = 10
_MOST_REACHED = 300
# An entity that more provisions mention («работник») joins everything and so says nothing.
_MOST_MENTIONS = 30
# What a provision keeps of its cosine for each edge between it and a seed.
_FADING = 0.95
_DAMPING = 0.5
_ITERATIONS = 20


class WalkRetriever(VectorRetriever):
    """Breadth first along the hierarchy and the references, to a bounded depth and size."""

    def __init__(self, shelf: StoredShelf, k: int, embedder: BaseEmbedding, depth: int) -> None:
        super().__init__(shelf, k, embedder)
        self._depth = depth

    def find(self, query: str) -> Retrieved:
        vector = self.embedder.get_query_embedding(query)
        seeds = self.hits_of(self.graph.nearest(vector, min(self.k, 3)))
        scores = {hit.provision: hit.score for hit in seeds}
        frontier = list(scores)
        steps = dict.fromkeys(frontier, 0)
        for depth in range(1, self._depth + 1):
            reached = (near for _, near in _adjacent(frontier, self.shelf))
            fresh = [near for near in dict.fromkeys(reached) if near not in steps]
            frontier = fresh[: _MOST_REACHED - len(steps)]
            steps.update(dict.fromkeys(frontier, depth))
        cosines = self.graph.cosines(vector, (provision.key for provision in steps))
        faded = {p.key: cosines[p.key] * _FADING ** steps[p] for p in steps if p.key in cosines}
        return Retrieved(self.hits_of(faded))


class PageRankRetriever(VectorRetriever):
    def find(self, query: str) -> Retrieved:
        vector = self.embedder.get_query_embedding(query)
        seeds = self.hits_of(self.graph.nearest(vector, max(self.k, _SEEDS)))
        ranks = page_rank(self.graph, seeds)
        return Retrieved(self.hits_of({p.key: rank for p, rank in ranks.items() if p.text}))


def page_rank(graph: Search, ranked: Sequence[Hit]) -> dict[Provision, float]:
    """Personalized PageRank over the first hits, their links and the entities that they mention."""
    seeds = [hit.provision for hit in ranked[:_SEEDS]]
    if not seeds:
        return {}
    names = {name for _, name in graph.mentions(seed.key for seed in seeds)}
    edges: list[tuple[Provision | str, Provision]] = [*_adjacent(seeds, graph.shelf)]
    mentioning = graph.mentioned_by(names, _MOST_MENTIONS)
    found = graph.shelf.provisions(key for keys in mentioning.values() for key in keys)
    edges += [
        (name, found[key]) for name, keys in mentioning.items() for key in keys if key in found
    ]
    nodes = list(dict.fromkeys([*seeds, *(node for edge in edges for node in edge)]))
    places = {node: place for place, node in enumerate(nodes)}
    starts, ends = [places[a] for a, _ in edges], [places[b] for _, b in edges]
    links = sparse.csr_array(
        (np.ones(2 * len(edges)), (starts + ends, ends + starts)), shape=(len(nodes), len(nodes))
    )
    degrees = np.maximum(links.sum(axis=0), 1)
    restart = np.zeros(len(nodes))
    restart[: len(seeds)] = 1 / np.arange(1, len(seeds) + 1)
    rank = restart = restart / restart.sum()
    for _ in range(_ITERATIONS):
        rank = (1 - _DAMPING) * restart + _DAMPING * (links @ (rank / degrees))
    return {node: float(rank[places[node]]) for node in nodes if isinstance(node, Provision)}


def _adjacent(
    provisions: Sequence[Provision], shelf: StoredShelf
) -> Iterator[tuple[Provision, Provision]]:
    edges = references(shelf, provisions)
    for provision in provisions:
        linked = (
            *edges.outgoing(provision),
            *provision.ancestors[-1:],
            *provision.neighbours,
            *provision.children,
        )
        yield from ((provision, near) for near in linked if not near.repealed)
