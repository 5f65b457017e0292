"""The default mode: words and vectors fused, the best reread by the reranker."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from llama_index.core.embeddings import BaseEmbedding

from kg.law.provision import Provision
from kg.russian.terms import stems
from kg.store.library import StoredShelf
from kg.store.references import references
from retrieval.context import Context, Packing
from retrieval.models.reranker import Reranker
from retrieval.modes.base import Retrieved
from retrieval.modes.paper import TripletsRetriever, VectorRetriever
from retrieval.modes.walks import page_rank
from retrieval.ranking.calibration import logit
from retrieval.ranking.closeness import Probe
from retrieval.ranking.fusion import Signs, candidates, first_with_words
from retrieval.ranking.query import Query
from retrieval.ranking.rereading import reread
from retrieval.ranking.weights import Weights
from retrieval.result import Hit

# So many first places go to different articles.
_ARTICLES_FIRST = 3
_PAIRS_PER_ARTICLE = 2
# A provision further than this below the best is not worth quoting, or even reading.
_QUOTING_MARGIN = 2.5
_READING_MARGIN = 9.0
# An article opens with its general rule, which is worth quoting beside a special case.
_OPENING_MARGIN = 7.0
_HITS_BEFORE_SUPPORT = 8
_SHORT_CHARS = 900


class FullRetriever(VectorRetriever):
    def __init__(
        self,
        shelf: StoredShelf,
        k: int,
        embedder: BaseEmbedding,
        reranker: Reranker,
        pairs: int,
        weights: Weights,
    ) -> None:
        """The reranker reads `pairs` provisions; at 0 it is not loaded."""
        super().__init__(shelf, k, embedder)
        self._reranker = reranker
        self._pairs = pairs
        self._weights = weights

    def find(self, query: str) -> Retrieved:
        question = Query(query, self.shelf, self._weights.lexicon)
        if question.cited and not question.terms and "cited" in self._weights.signs:
            return self._findings([Hit(p, 1.0, {"cited": 1}) for p in question.cited])
        signs = self.signs(question)
        weights = {**self._weights.signs, "triplets": self._weights.triplets}
        scores = {provision: logit(weights, own) for provision, own in signs.items()}
        if self._weights.pagerank:
            ranks = page_rank(self.graph, _ranked(scores))
            top = max(ranks.values(), default=1.0)
            scores = {
                p: s + self._weights.pagerank * ranks.get(p, 0) / top for p, s in scores.items()
            }
        logits = self._reread(question, _ranked(scores))
        for provision, read in logits.items():
            # What was not reread counts as the worst that was.
            scores[provision] += self._weights.reranker * (read - min(logits.values()))
            signs[provision]["reranker"] = read
        ranked = [replace(hit, signs=signs[hit.provision]) for hit in _ranked(scores)]
        return self._findings(ranked, max(logits.values(), default=None))

    def signs(self, question: Query) -> dict[Provision, Signs]:
        probe, graph = Probe.of(question.text, self.embedder), self._weights.graph
        if not self._weights.triplets:
            return candidates(question, probe, self.graph, self.k, follow_links=graph)
        stating = TripletsRetriever(self.shelf, 3, self.embedder).find(question.text).hits
        closeness = {hit.provision.key: hit.score for hit in stating}
        found = candidates(question, probe, self.graph, self.k, closeness, follow_links=graph)
        return {p: signs | {"triplets": closeness.get(p.key, 0.0)} for p, signs in found.items()}

    def context(self, query: str, found: Retrieved, budget: int) -> Context:
        """The best provisions; what they refer to and the terms that they use; then the rest."""
        packing = Packing(budget, query)
        for provision in found.reading[:1]:
            packing.add(provision)
            packing.add(_short_list_of(provision))
        for provision in found.reading[1:_HITS_BEFORE_SUPPORT]:
            packing.add(provision)
        for provision in self._support(query, found.closest):
            packing.add(provision)
        for provision in found.reading[_HITS_BEFORE_SUPPORT:]:
            packing.add(provision)
        return packing.context()

    def _findings(self, ranked: list[Hit], confidence: float | None = None) -> Retrieved:
        if not ranked:
            return Retrieved()
        best = ranked[0].score
        closest = _worth_quoting(ranked, self.k)
        reading = [hit.provision for hit in ranked if hit.score >= best - _READING_MARGIN]
        hits = _by_article(ranked)
        stated = self.relations_of(
            self.graph.stated_in(hit.provision.key for hit in hits[: self.k])
        )
        places = {hit.provision: place for place, hit in enumerate(hits)}
        stated.sort(key=lambda relation: places[relation.provision])
        return Retrieved(
            hits, stated, closest=closest, reading=reading, confidence=confidence, ranked=ranked
        )

    def _reread(self, question: Query, ranked: Sequence[Hit]) -> dict[Provision, float]:
        taken: Counter[Provision] = Counter()
        chosen = []
        for hit in ranked:
            taken[hit.provision.article] += 1
            if taken[hit.provision.article] <= _PAIRS_PER_ARTICLE:
                chosen.append(hit.provision)
        chosen = chosen[: self._pairs]
        return reread(self._reranker, question, chosen) if chosen else {}

    def _support(self, query: str, closest: Sequence[Provision]) -> list[Provision]:
        if not closest:
            return []
        asked = set(stems(query))
        defining = [
            self.shelf.provision(key)
            for term, key in self.graph.definitions(provision.key for provision in closest)
            if asked.issuperset(stems(term))
        ]
        edges = references(self.shelf, closest)
        referred = [target for provision in closest for target in edges.outgoing(provision)]
        return [
            provision
            for provision in (*referred, *defining)
            if provision and not provision.repealed and len(provision.full_text) <= _SHORT_CHARS
        ]


def _worth_quoting(ranked: Sequence[Hit], k: int) -> list[Provision]:
    best = ranked[0]
    opening = first_with_words(best.provision.article)
    return [
        hit.provision
        for place, hit in enumerate(ranked)
        if (place < k and hit.score >= best.score - _QUOTING_MARGIN)
        or (hit.provision == opening and hit.score >= best.score - _OPENING_MARGIN)
    ]


def _short_list_of(item: Provision) -> Provision:
    """The whole list that an item stands in, if it is short; else the item."""
    owner = item.parent if item.lead_ins else None
    return owner if owner and len(owner.full_text) <= 2 * _SHORT_CHARS else item


def _ranked(scores: Mapping[Provision, float]) -> list[Hit]:
    order = sorted(scores, key=lambda p: (-scores[p], p.edition.key, p.order))
    return [Hit(provision, scores[provision]) for provision in order]


def _by_article(ranked: Sequence[Hit]) -> list[Hit]:
    """The best provisions of the best articles first; what they pass takes the last one's score."""
    best: dict[Provision, Hit] = {}
    for hit in ranked:
        best.setdefault(hit.provision.article, hit)
    first = list(best.values())[:_ARTICLES_FIRST]
    rest = (hit for hit in ranked if hit not in first)
    return [*first, *(Hit(hit.provision, min(hit.score, first[-1].score)) for hit in rest)]
