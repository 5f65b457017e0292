"""A question in a conversation: whether it keeps the subject and, if so, what answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from typing import Any

from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.morphology import analyzer, words
from retrieval.models.reranker import Reranker
from retrieval.ranking.calibration import Signs, logit
from retrieval.ranking.choice import Choice
from retrieval.ranking.evidence import evidence, of_figures, shortlist
from retrieval.ranking.query import Query
from retrieval.ranking.rereading import reread
from retrieval.ranking.wording import Wording, text_with_title
from retrieval.result import Hit

# Of the last answer's article, besides the provision that it led with.
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Subject:
    # The question that opened it.
    opener: str
    # What the last answer led with. None after an abstention, or if its text is gone.
    provision: Provision | None = None

    def joined(self, question: str) -> str:
        return f"{self.opener} {question}"


def evidence_in_turn(
    question: Query,
    subject: Subject,
    ranked: Sequence[Hit],
    ranked_alone: Sequence[Hit],
    reranker: Reranker,
    weights_alone: Signs,
) -> dict[Provision, dict[str, float]]:
    """`ranked` is what the search found for the opener and the question together."""
    joined = Query(subject.joined(question.text), question.shelf)
    wording = Wording(question, (hit.provision for hit in ranked))
    hits = shortlist(joined, ranked)
    in_act = _best_in_act(subject, ranked_alone)
    found = {hit.provision: hit for hit in ranked}
    # What that search did not find counts as its middle hit.
    score = ranked[len(ranked) // 2].score if ranked else 0.0
    more = (
        *_tried_first(subject, wording),
        *_best_next_door(subject, wording, question.shelf),
        *in_act,
    )
    hits = list(dict.fromkeys((*hits, *(found.get(p) or Hit(p, score) for p in more))))
    together = evidence(joined, hits, ranked, reranker)
    alone = reread(reranker, question, list(together))
    last = subject.provision
    next_door = _next_door(subject, question.shelf)
    signs = {}
    for provision, joint in together.items():
        is_near = last is not None and provision.edition == last.edition
        is_same = last is not None and provision.article == last.article
        signs[provision] = {
            "bias": 1.0,
            "together": logit(weights_alone, joint) / 5,
            "logit_together": joint["logit"],
            "logit": alone[provision] / 5,
            "in_text": wording.share_in(text_with_title(provision)),
            "in_own_words": wording.share_in(provision.full_text),
            "in_title": wording.share_in(provision.article.title),
            "same_provision": provision == last,
            "same_article": is_same,
            "same_chapter": is_near and _chapter(provision) == _chapter(last),
            "same_act": is_near,
            "next_door": provision.article in next_door,
            "stays_without_the_words": is_same
            and wording.size
            and not wording.share_in(provision.article.full_text),
            "first_in_act": [provision.article] == [p.article for p in in_act[:1]],
            **of_figures(question.text, provision),
        }
    return signs


def continuity(
    question: Query, subject: Subject, alone: Choice, reranker: Reranker
) -> dict[str, float]:
    """Signs that the question keeps the subject. `alone` is the choice for it by itself."""
    tags = [analyzer().parse(word)[0].tag for word in words(question.text)]
    wording = Wording(question, alone.logits)
    last, best = subject.provision, next((p for p in alone.ranked if p in alone.signs), None)
    known = f"{subject.opener} {last.article.title} {last.article.full_text}" if last else ""
    around = " ".join(article.full_text for article in _next_door(subject, question.shelf))
    tried = [*_tried_first(subject, wording), *_best_next_door(subject, wording, question.shelf)]
    tried = sorted(tried, key=lambda p: -wording.share_in(text_with_title(p)))[:_NEIGHBOURS]
    return {
        "bias": 1.0,
        "length": log1p(wording.size),
        "nouns": log1p(sum(tag.POS == "NOUN" for tag in tags)),
        "opens_with_conjunction": bool(tags) and tags[0].POS == "CONJ",
        "points_back": _points_back(tags),
        "cites": bool(question.cited or question.mentions or question.term_asked),
        "own_subject": bool(question.subjects),
        "in_any_law": wording.share_in(" ".join(map(text_with_title, alone.logits)))
        if wording.size
        else 1.0,
        "confidence_alone": alone.confidence,
        "title_alone": alone.signs[best]["title_equal"] if best else 0.0,
        "logit_alone": alone.signs[best]["best_logit"] if best else -1.0,
        "same_act_alone": bool(last and best and best.edition == last.edition),
        "logit_here": max(reread(reranker, question, tried).values(), default=-5.0) / 5,
        "in_one_provision_here": wording.share_in(text_with_title(tried[0]) if tried else ""),
        "in_last_article": wording.share_in(known or subject.opener) if wording.size else 1.0,
        "all_foreign": wording.size > 1 and not wording.share_in(f"{known} {around}"),
        "in_text_around": wording.share_in(f"{known} {around}") if wording.size else 1.0,
    }


def _tried_first(subject: Subject, wording: Wording) -> list[Provision]:
    """The last answer's provision, and those of its article that have the question's words."""
    last = subject.provision
    if last is None:
        return []
    others = [p for p in _by_words(last.article, wording) if p != last]
    return [last, *others[:_NEIGHBOURS]]


def _next_door(subject: Subject, shelf: Shelf) -> list[Provision]:
    """A code goes on to a rule's consequences in the articles after it."""
    if subject.provision is None:
        return []
    articles = list(shelf.articles(subject.provision.edition))
    place = articles.index(subject.provision.article)
    return [*articles[max(place - 1, 0) : place], *articles[place + 1 : place + 3]]


def _best_next_door(subject: Subject, wording: Wording, shelf: Shelf) -> list[Provision]:
    return [p for article in _next_door(subject, shelf) for p in _by_words(article, wording)[:1]]


def _by_words(article: Provision, wording: Wording) -> list[Provision]:
    units = (p for p in article.walk() if p.text and not p.repealed)
    return sorted(units, key=lambda provision: -wording.share_in(provision.text))


def _best_in_act(subject: Subject, ranked: Sequence[Hit]) -> list[Provision]:
    """What the question finds by itself in the last answer's act: the opener can drown it out."""
    best: dict[Provision, Provision] = {}
    for hit in ranked:
        if subject.provision and hit.provision.edition == subject.provision.edition:
            best.setdefault(hit.provision.article, hit.provision)
    return list(best.values())[:_NEIGHBOURS]


def _points_back(tags: Sequence[Any]) -> bool:
    """A pronoun does, unless the question has itself named two things that it may stand for."""
    nouns = 0
    for tag in tags:
        if "Anph" in tag or (tag.POS == "NPRO" and ("3per" in tag or "neut" in tag)):
            return nouns < 2
        nouns += tag.POS == "NOUN"
    return False


def _chapter(provision: Provision | None) -> str | None:
    return provision.article.divisions.chapter if provision else None
