"""Blank, Chunks, Triplets and Full as the Legal GraphRAG paper describes them, and no more."""

from dataclasses import replace

from llama_index.core.embeddings import BaseEmbedding

from kg.law.triplet import EXTRACTED
from kg.store import spaces
from kg.store.library import StoredShelf
from kg.store.search import Search
from retrieval.context import Context, Packing, pack
from retrieval.modes.base import ProvisionRetriever, Retrieved

_RELATIONS_PER_ENTITY = 10


class BlankRetriever(ProvisionRetriever):
    def find(self, query: str) -> Retrieved:
        return Retrieved()


class VectorRetriever(ProvisionRetriever):
    def __init__(self, shelf: StoredShelf, k: int, embedder: BaseEmbedding) -> None:
        super().__init__(shelf, k)
        self.embedder = embedder
        self.graph = Search(shelf, spaces.require(shelf.database, embedder.model_name))


class ChunksRetriever(VectorRetriever):
    """The k provisions nearest by cosine, each with its parent and both neighbours."""

    def find(self, query: str) -> Retrieved:
        vector = self.embedder.get_query_embedding(query)
        return Retrieved(self.hits_of(self.graph.nearest(vector, self.k)))

    def context(self, query: str, found: Retrieved, budget: int) -> Context:
        packing = Packing(budget, query)
        provisions = [hit.provision for hit in found.hits]
        for provision in provisions:
            packing.add(provision, items=bool(provision.text))
        for provision in provisions:
            for near in (*provision.ancestors[-1:], *provision.neighbours):
                if not near.repealed:
                    packing.add(near, items=False)
        # An article is found by its heading, and its parts can fill any budget, so they go last.
        for provision in provisions:
            packing.add(provision)
        return packing.context()


class TripletsRetriever(VectorRetriever):
    """The k entities nearest the question and their direct relations, each with its source."""

    def find(self, query: str) -> Retrieved:
        vector = self.embedder.get_query_embedding(query)
        entities = self.graph.nearest_entities(vector, self.k)
        relations = self.graph.relations_of(entities, vector, _RELATIONS_PER_ENTITY * self.k)
        sources = {triplet.provision_key: score for triplet, score in reversed(relations.items())}
        return Retrieved(self.hits_of(sources), self.relations_of(relations))

    def context(self, query: str, found: Retrieved, budget: int) -> Context:
        """Relations take up to a third of the budget, and their sources the rest."""
        lines = _relation_lines(found, budget // 3)
        sources = pack((hit.provision for hit in found.hits), budget - len(lines) - 1, query)
        return Context(sources.passages, f"{lines}\n{sources.text}".strip())


class PaperFullRetriever(ChunksRetriever):
    """The paper's own Full: the context of Chunks, and then the relations of Triplets."""

    def find(self, query: str) -> Retrieved:
        stated = TripletsRetriever(self.shelf, self.k, self.embedder).find(query)
        return replace(super().find(query), triplets=stated.triplets)

    def context(self, query: str, found: Retrieved, budget: int) -> Context:
        lines = _relation_lines(found, budget // 3)
        chunks = super().context(query, found, budget - len(lines) - 2)
        return Context(chunks.passages, f"{chunks.text}\n\n{lines}".strip())


def _relation_lines(found: Retrieved, budget: int) -> str:
    lines = EXTRACTED + "\n" if found.triplets and len(EXTRACTED) < budget else ""
    for relation in found.triplets:
        if len(lines) + len(relation.shown) + 2 <= budget:
            lines += relation.shown + "\n"
    return lines
