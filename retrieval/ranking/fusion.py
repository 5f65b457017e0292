"""Candidates from the word and vector indexes, each with every sign of its relevance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from math import log, log1p

from kg.law.act import Force
from kg.law.provision import Provision
from kg.store.search import Search
from retrieval.ranking.closeness import Probe
from retrieval.ranking.figures import PENALTY, asks_penalty, figures_asked, gives
from retrieval.ranking.linking import linked_to
from retrieval.ranking.overlap import overlaps
from retrieval.ranking.query import Query
from retrieval.ranking.titles import defines, roots_of, title_named

_BY_WORDS = 100
_BY_VECTOR = 60
# Keeps a share small when even the best match is poor.
_LEAST_BM25 = 4.0
_SEEDS = 8
_VOTERS = 30
# In provisions. Smaller ones gain nothing more, or every amending law would lead.
_SMALL_ACT = 400

Signs = dict[str, float]


def candidates(
    question: Query,
    probe: Probe,
    graph: Search,
    k: int,
    offered: Iterable[str] = (),
    *,
    follow_links: bool = True,
) -> dict[Provision, Signs]:
    """`offered` are the keys of provisions that were found in some other way."""
    shelf = graph.shelf
    bm25, cosines = _looked_up(question, probe, graph, k)
    cited = {p.key for unit in question.cited for p in list(unit.walk())[:_BY_WORDS] if p.text}
    found = shelf.provisions(sorted({*bm25, *cosines, *cited, *offered}))
    seeds = dict((_votes(bm25, found) + _votes(cosines, found)).most_common(_SEEDS))
    links = linked_to(seeds, shelf) if follow_links else {}
    provisions = list(dict.fromkeys(filter(None, map(first_with_words, (*found.values(), *links)))))
    articles = list(dict.fromkeys(p.article for p in provisions))
    unknown = (p.key for p in provisions if p.key not in cosines)
    cosines |= graph.cosines(probe.vector, unknown)
    close = {key: probe.closeness(cosine) for key, cosine in cosines.items()}
    article_cosines = _best_by_article(
        {p: close.get(p.key, 0.0) for p in (*found.values(), *provisions)}
    )
    explained = _best_by_article({p: link.strength for p, link in links.items() if link.by_court})
    best_bm25 = max([_LEAST_BM25, *bm25.values()])
    # What fell short of the index's list is taken to have scored half of its last place.
    unlisted = min(bm25.values()) / 2 if len(bm25) >= _BY_WORDS // 2 else 0.0
    places = _places_in_chapter(articles)
    brevity = 2 / max(len(question.phrases[-1][0]), 2)
    figures, wants_penalty = figures_asked(question.text), asks_penalty(question.text)
    rows = {}
    for provision, overlap in zip(provisions, overlaps(question, provisions), strict=True):
        article, force = provision.article, provision.edition.act.force
        size = shelf.size(provision.edition)
        punishes = gives(provision.full_text, [PENALTY])
        rows[provision] = {
            **asdict(overlap),
            "cosine": close.get(provision.key, 0.0),
            "article_cosine": article_cosines[article],
            "bm25": bm25.get(provision.key, unlisted) / best_bm25,
            "linked": links[provision].strength if provision in links else 0.0,
            "explained": explained.get(article, 0.0),
            "defines": defines(provision, question),
            # A question of two words asks for the general rule, which comes first.
            "title_named": brevity * title_named(article, question),
            "early_in_chapter": brevity / (1 + places[article]),
            "earliness": 1 - article.order / max(size, 1),
            "opening": provision == first_with_words(article),
            # A chapter with words of its own is on a special case.
            "chapter_others": log1p(
                len(roots_of(article.divisions.chapter) - question.terms.keys())
            ),
            # A long text, and a long act, match more questions by chance.
            "size": log1p(len(provision.text) / 300),
            "act_size": log(max(size / _SMALL_ACT, 1)) / 3,
            "statute": force is Force.LAW,
            "figure": gives(provision.full_text, figures),
            "penalty": punishes and wants_penalty,
            "unasked_penalty": punishes and not wants_penalty,
            "named_act": provision.edition in question.named,
            "subject": question.is_subject_of(provision.edition),
            "cited": provision.key in cited,
            # In a long question a citation is often only one of the facts.
            "cited_briefly": brevity * (provision.key in cited),
        }
    return rows


def _looked_up(
    question: Query, probe: Probe, graph: Search, k: int
) -> tuple[dict[str, float], dict[str, float]]:
    """BM25 and cosines, by key."""
    searches = [graph]
    if 0 < len(question.named) < len(graph.shelf.editions):
        # The named act must be heard even where others have hundreds of closer matches.
        searches.append(replace(graph, shelf=replace(graph.shelf, editions=question.named)))
    bm25: dict[str, float] = {}
    cosines: dict[str, float] = {}
    for search in searches:
        bm25 |= search.matching(question.terms, _BY_WORDS // len(searches))
        cosines |= search.nearest(probe.vector, max(_BY_VECTOR // len(searches), 2 * k))
    return bm25, cosines


def _votes(scores: Mapping[str, float], found: Mapping[str, Provision]) -> Counter[Provision]:
    """Reciprocal ranks: the first of both lists has 1 in all."""
    ranked = sorted((key for key in scores if key in found), key=lambda key: (-scores[key], key))
    return Counter({found[key]: 2.5 / (5 + place) for place, key in enumerate(ranked[:_VOTERS])})


def _places_in_chapter(articles: Iterable[Provision]) -> dict[Provision, int]:
    """Among these articles alone, from 0. One that has no fellow counts as the second."""
    chapters = defaultdict(list)
    for article in sorted(articles, key=lambda article: article.order):
        chapters[article.edition.key, article.divisions].append(article)
    return {
        article: place if len(own) > 1 else 1
        for own in chapters.values()
        for place, article in enumerate(own)
    }


def first_with_words(provision: Provision) -> Provision | None:
    """A heading answers nothing by itself, so the article's first part stands in for it."""
    return next((p for p in provision.walk() if p.text and not p.repealed), None)


def _best_by_article(values: Mapping[Provision, float]) -> dict[Provision, float]:
    best: dict[Provision, float] = {}
    for provision, value in values.items():
        best[provision.article] = max(value, best.get(provision.article, value))
    return best
