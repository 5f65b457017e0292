"""Signs that a provision is the answer, and not merely the nearest text.

A search score only compares provisions. These signs are on a scale that is the same for every
question, so that they can also say that none of the provisions answers.
"""

from collections.abc import Sequence
from math import log1p

from kg.law.act import Force
from kg.law.provision import Provision
from retrieval.context import Passage
from retrieval.models.reranker import Reranker
from retrieval.ranking.figures import (
    PENALTY,
    asks_penalty,
    figures_asked,
    gives,
    lacks_what_is_asked,
)
from retrieval.ranking.fusion import first_with_words
from retrieval.ranking.query import Query
from retrieval.ranking.rereading import reread
from retrieval.ranking.titles import defines, title_named
from retrieval.ranking.wording import Wording, own_words, text_with_title
from retrieval.result import Hit

# How many provisions are weighed of the first article, of the second, and so on.
_OF_EACH_ARTICLE = (3, 2, 2, 1, 1, 1, 1, 1)
_WITH_OPENING = 3
_DEFINITIONS = 2
_SEARCH_SIGNS = ("cosine", "article_cosine", "bm25", "pairs", "forms", "explained", "act_size")


def shortlist(question: Query, ranked: Sequence[Hit]) -> list[Hit]:
    """The best hits of the best articles, and the opening rule of those with the aptest titles."""
    by_article: dict[Provision, list[Hit]] = {}
    for hit in ranked:
        by_article.setdefault(hit.provision.article, []).append(hit)
    groups = list(by_article.values())
    chosen = [
        hit for hits, most in zip(groups, _OF_EACH_ARTICLE, strict=False) for hit in hits[:most]
    ]
    by_title = sorted(groups, key=lambda hits: -hits[0].signs.get("heading", 0))
    for hits in (*groups[:_WITH_OPENING], *by_title[:_WITH_OPENING]):
        opening = first_with_words(hits[0].provision.article)
        chosen += [hit for hit in hits if hit.provision == opening] or hits[:1]
    chosen += [hit for hit in ranked if defines(hit.provision, question)][:_DEFINITIONS]
    return list(dict.fromkeys(chosen))


def evidence(
    question: Query, hits: Sequence[Hit], ranked: Sequence[Hit], reranker: Reranker
) -> dict[Provision, dict[str, float]]:
    """For each of the hits. `ranked` is all that the search found."""
    if not hits:
        return {}
    wording = Wording(question, (hit.provision for hit in ranked))
    known = {hit.provision: hit.signs["reranker"] for hit in hits if "reranker" in hit.signs}
    logits = known | reread(
        reranker, question, [h.provision for h in hits if h.provision not in known]
    )
    articles = list(dict.fromkeys(hit.provision.article for hit in hits))
    titled = [article for article in articles if article.title]
    titles = dict(
        zip(titled, reranker.score(question.text, [a.title for a in titled]), strict=True)
    )
    best = max(hit.score for hit in hits)
    common = {
        "bias": 1.0,
        "length": log1p(wording.size),
        "absent_subject": bool(question.absent_subjects or question.missing),
        "several_questions": question.text.count("?") > 1,
        "best_logit": max(logits.values()) / 5,
    }
    rows = {}
    for hit in hits:
        provision, article = hit.provision, hit.provision.article
        fellows = [other for other in hits if other.provision.article == article]
        rows[provision] = {
            **common,
            **{name: float(hit.signs.get(name, 0)) for name in _SEARCH_SIGNS},
            "subject": question.is_subject_of(provision.edition),
            "behind": (hit.score - best) / 5,
            "article_behind": (max(other.score for other in fellows) - best) / 5,
            "logit": logits[provision] / 5,
            "article_logit": max(logits[other.provision] for other in fellows) / 5,
            "title_logit": titles.get(article, -5.0) / 5,
            "earliness": hit.signs.get("earliness", 0.5),
            "cited": bool(hit.signs.get("cited")) and not question.term_asked,
            # The longer the question, the likelier a citation is only one of its facts.
            "cited_in_passing": bool(hit.signs.get("cited")) * common["length"],
            "glossary": bool(hit.signs.get("cited") and question.term_asked),
            "defines": defines(provision, question),
            "other_act": bool(question.named) and provision.edition not in question.named,
            **_of_words(provision, question, wording),
            **_of_place(provision),
            **of_figures(question.text, provision),
        }
    return rows


def _of_words(provision: Provision, question: Query, wording: Wording) -> dict[str, float]:
    article = provision.article
    named = title_named(article, question)
    in_title = wording.share_in(article.title)
    return {
        "in_own_words": wording.share_in(own_words(provision)),
        "size": log1p(len(provision.full_text) / 1000),
        "in_text_or_title": wording.share_in(text_with_title(provision)),
        "in_article": wording.share_in(f"{article.title} {article.full_text}"),
        "in_title": in_title,
        "in_chapter": wording.share_in(article.divisions.chapter),
        "title_named": named,
        "title_equal": named * in_title,
        "chapter_others": log1p(wording.others_in(article.divisions.chapter)),
        "text_others": log1p(wording.others_in(provision.text)),
    }


def _of_place(provision: Provision) -> dict[str, float]:
    return {
        "opening": provision == first_with_words(provision.article),
        "item": bool(provision.lead_ins),
        "has_items": provision.text.endswith(":"),
        "statute": provision.edition.act.force is Force.LAW,
    }


def of_figures(question: str, provision: Provision) -> dict[str, float]:
    text = Passage(provision).text
    return {
        "gives_figure": gives(provision.full_text, figures_asked(question)),
        "lacks_figure": lacks_what_is_asked(question, text),
        "unasked_penalty": gives(text, [PENALTY]) and not asks_penalty(question),
    }
