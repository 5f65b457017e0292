"""The default mode: words and vectors fused, the best reread by the reranker."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log

from llama_index.core.embeddings import BaseEmbedding

from kg.law.provision import Provision
from kg.russian.questions import parts_asked
from kg.store.library import StoredShelf
from retrieval.context import Context, Packing
from retrieval.models.reranker import Reranker
from retrieval.modes.base import Retrieved
from retrieval.modes.paper import TripletsRetriever, VectorRetriever
from retrieval.modes.walks import page_rank
from retrieval.ranking.calibration import logit
from retrieval.ranking.closeness import Probe
from retrieval.ranking.figures import PENALTY, asks_penalty, gives
from retrieval.ranking.fusion import Signs, candidates, first_with_words
from retrieval.ranking.query import Query
from retrieval.ranking.rereading import reread
from retrieval.ranking.support import support_of
from retrieval.ranking.weights import Weights
from retrieval.result import Hit

# So many first places go to different articles.
_ARTICLES_FIRST = 3
_PAIRS_PER_ARTICLE = 2
# A provision further than this below the best is not worth quoting, or even reading.
_QUOTING_MARGIN = 2.5
_READING_MARGIN = 14.0
# An article opens with its general rule, which is worth quoting beside a special case.
_OPENING_MARGIN = 7.0
_LEADING = 3
_SAME_ARTICLE = 0.5
_CITATION_CHARS = 50
_OPENING_CHARS = 200
_MOST_PARTS = 3
_LONG_CHARS = 1800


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
        """The best provisions of each thing asked; what the graph ties to them; then the rest."""
        packing, best = Packing(budget, query), found.reading[:_LEADING]
        for provision in best[:1]:
            packing.add(provision)
        leading = list(dict.fromkeys((*self._of_each_part(query), *best)))
        scores = {hit.provision: hit.score for hit in found.ranked}
        tied = support_of(leading, query, scores, self.graph) if self._weights.graph else []
        rest = _best_for_their_length(found.reading, scores)
        for provision in (*leading, *map(_short_list_of, best[:1]), *map(_opening_of, tied), *rest):
            packing.add(provision, items=len(provision.full_text) <= _LONG_CHARS)
        return packing.context()

    def _of_each_part(self, query: str) -> list[Provision]:
        """A later part leans on the first, so it is asked of what the first one finds."""
        first, *later = parts_asked(query)[:_MOST_PARTS] or [""]
        rules = self._best(first, self.shelf)[:2] if first else []
        found = list(rules)
        for part in later if rules else ():
            if asks_penalty(part):
                # An offence is described in the words of the rule that it breaks, and cites none.
                said = f"{rules[0].article.title}. {rules[0].text[:_OPENING_CHARS]}"
                offences = self._best(f"{first}. {said} {part.capitalize()}", self.shelf)
                found += [p for p in offences if gives(p.full_text, [PENALTY])][:2]
            else:
                acts = [e for e in self.shelf.editions if e.act.name == rules[0].edition.act.name]
                asked = f"{part.rstrip('?')} ({rules[0].article.title})?"
                found += self._best(asked, replace(self.shelf, editions=acts))[:2]
        return found

    def _best(self, query: str, shelf: StoredShelf) -> list[Provision]:
        unranked = FullRetriever(shelf, 1, self.embedder, self._reranker, 0, self._weights)
        return [hit.provision for hit in unranked.find(query).hits]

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
    return owner if owner and len(owner.full_text) <= _LONG_CHARS else item


def _opening_of(provision: Provision) -> Provision:
    """The whole of it, if it is short."""
    is_short = len(provision.full_text) <= _LONG_CHARS / 2
    return provision if is_short else first_with_words(provision) or provision


def _best_for_their_length(
    provisions: Sequence[Provision], scores: Mapping[Provision, float]
) -> list[Provision]:
    """A score is a log of odds, so this is the most odds for each character of the budget."""
    taken: Counter[Provision] = Counter()
    worth = {}
    for provision in provisions:
        crowding = _SAME_ARTICLE * taken[provision.article]
        worth[provision] = scores[provision] - crowding - log(len(provision.text) + _CITATION_CHARS)
        taken[provision.article] += 1
    return sorted(worth, key=lambda provision: -worth[provision])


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
