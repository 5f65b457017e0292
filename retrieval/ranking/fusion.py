"""Candidates from the word and vector indexes, each with every sign of its relevance."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from kg.store.search import Search
from kg.store.vectors import Vector
from retrieval.ranking.figures import figures_asked, gives
from retrieval.ranking.overlap import overlaps
from retrieval.ranking.query import Query

_BY_WORDS = 100
_BY_VECTOR = 30
# Keeps a share small when even the best match is poor.
_LEAST_BM25 = 4.0

# By the names of the fields of `Weights`.
Signs = dict[str, float]


def candidates(
    question: Query, vector: Vector, graph: Search, k: int, offered: Iterable[str] = ()
) -> dict[Provision, Signs]:
    """`offered` are the keys of provisions that were found in some other way."""
    shelf = graph.shelf
    searches = [graph]
    if 0 < len(question.named) < len(shelf.editions):
        # The named act must be heard even where others have hundreds of closer matches.
        searches.append(replace(graph, shelf=replace(shelf, editions=question.named)))
    bm25: dict[str, float] = {}
    cosines: dict[str, float] = {}
    for search in searches:
        bm25 |= search.matching(question.terms, _BY_WORDS // len(searches))
        cosines |= search.nearest(vector, max(_BY_VECTOR, 2 * k))
    cited = {p.key for unit in question.cited for p in list(unit.walk())[:_BY_WORDS] if p.text}
    keys = sorted({*bm25, *cosines, *cited, *offered})
    found = [provision for key in keys if (provision := shelf.provision(key))]
    provisions = list(dict.fromkeys(filter(None, map(first_with_words, found))))
    cosines |= graph.cosines(vector, [p.key for p in provisions if p.key not in cosines])
    article_cosines = _best_by_article(found + provisions, cosines)
    best_bm25 = max([_LEAST_BM25, *bm25.values()])
    # What fell short of the index's list is taken to have scored half of its last place.
    unlisted = min(bm25.values()) / 2 if len(bm25) >= _BY_WORDS // len(searches) else 0.0
    named = {edition.key for edition in question.named}
    on_subject = {e.key for act in question.subjects for e in act.among(shelf.editions)}
    figures = figures_asked(question.text)
    return {
        provision: {
            **asdict(overlap),
            "cosine": cosines.get(provision.key, 0.0),
            "article_cosine": article_cosines[provision.article],
            "bm25": bm25.get(provision.key, unlisted) / best_bm25,
            "earliness": _earliness(provision, shelf),
            "figure": gives(provision.full_text, figures),
            "subject": provision.edition.key in on_subject,
            "named_act": provision.edition.key in named,
            "cited": provision.key in cited,
        }
        for provision, overlap in zip(provisions, overlaps(question, provisions), strict=True)
    }


def first_with_words(provision: Provision) -> Provision | None:
    """A heading answers nothing by itself, so the article's first part stands in for it."""
    return next((p for p in provision.walk() if p.text and not p.repealed), None)


def _best_by_article(
    provisions: Iterable[Provision], cosines: Mapping[str, float]
) -> dict[Provision, float]:
    best: dict[Provision, float] = {}
    for provision in provisions:
        cosine = cosines.get(provision.key, 0.0)
        best[provision.article] = max(cosine, best.get(provision.article, cosine))
    return best


def _earliness(provision: Provision, shelf: StoredShelf) -> float:
    last = shelf.articles(provision.edition)[-1].order
    return 1 - provision.article.order / max(last, 1)
