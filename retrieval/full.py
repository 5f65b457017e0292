"""The default mode."""

from llama_index.core.embeddings import BaseEmbedding

from kg.library import StoredShelf
from kg.terms import terms
from retrieval.base import Findings
from retrieval.context import Passage
from retrieval.models.reranker import Reranker
from retrieval.options import RetrievalOptions
from retrieval.paper import VectorRetriever
from retrieval.result import Hit


class FullRetriever(VectorRetriever):
    def __init__(
        self,
        shelf: StoredShelf,
        k: int,
        embedder: BaseEmbedding,
        reranker: Reranker,
        options: RetrievalOptions,
    ) -> None:
        super().__init__(shelf, k, embedder)
        self._reranker = reranker
        self._options = options

    def find(self, query: str) -> Findings:
        vector = self.embedder.get_query_embedding(query)
        words = self.graph.matching(dict.fromkeys(terms(query), 1.0), 100)
        cosines = self.graph.cosines(vector, words) | self.graph.nearest(vector, 50)
        best = max(words.values(), default=1.0)
        hits = self.hits_of({key: c + words.get(key, 0) / best for key, c in cosines.items()})
        confidence = None
        if self._options.rerank and hits:
            head = hits[: self._options.rerank_pairs]
            logits = self._reranker.score(query, [Passage(hit.provision).text for hit in head])
            confidence = max(logits)
            head = [
                Hit(h.provision, h.score + (x + 12) / 10) for h, x in zip(head, logits, strict=True)
            ]
            hits[: len(head)] = sorted(head, key=lambda hit: -hit.score)
        stated = self.graph.stated_in(hit.provision.key for hit in hits[: self.k])
        return Findings(hits, self.relations_of(stated), confidence=confidence)
