"""A question in a conversation: whether it keeps the subject and, if so, what answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

from kg.morphology import analyzer, words
from kg.provision import Provision
from retrieval.full import reread
from retrieval.models.reranker import Reranker
from retrieval.question import Question
from retrieval.ranking.calibration import Calibration, logit
from retrieval.ranking.choice import Choice
from retrieval.ranking.evidence import (
    Wording,
    evidence,
    of_figures,
    roots_of,
    shortlist,
    text_with_title,
)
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


def choose_in_turn(
    question: Question,
    subject: Subject,
    ranked: Sequence[Hit],
    reranker: Reranker,
    calibration: Calibration,
) -> Choice:
    """`ranked` is what the search found for the opener and the question together."""
    joined = Question(subject.joined(question.text), question.shelf)
    wording = Wording(question, (hit.provision for hit in ranked))
    hits = shortlist(ranked)
    hits += [hit for hit in _tried_first(subject, wording, ranked) if hit not in hits]
    together = evidence(joined, hits, ranked, reranker)
    alone = reread(reranker, question, list(together))
    last = subject.provision
    signs = {}
    for provision, joint in together.items():
        is_near = last is not None and provision.edition == last.edition
        signs[provision] = {
            "bias": 1.0,
            "together": logit(calibration.answer, joint) / 5,
            "logit_together": joint["logit"],
            "logit": alone[provision] / 5,
            "in_text": wording.share_in(text_with_title(provision)),
            "in_own_words": wording.share_in(provision.full_text),
            "in_title": wording.share_in(provision.article.title),
            "same_provision": provision == last,
            "same_article": last is not None and provision.article == last.article,
            "same_chapter": is_near and _chapter(provision) == _chapter(last),
            "same_act": is_near,
            **of_figures(question.text, provision),
        }
    return Choice.weighed(signs, calibration.follow_up)


def continuity(question: Question, subject: Subject, alone: Choice) -> dict[str, float]:
    """Signs that the question keeps the subject. `alone` is the choice for it by itself."""
    tags = [analyzer().parse(word)[0].tag for word in words(question.text)]
    wording = Wording(question, alone.logits)
    last, best = subject.provision, next(iter(alone.ranked), None)
    known = f"{subject.opener} {last.article.title} {last.article.full_text}" if last else ""
    return {
        "bias": 1.0,
        "length": log1p(wording.size),
        "nouns": log1p(sum(tag.POS == "NOUN" for tag in tags)),
        "opens_with_conjunction": bool(tags) and tags[0].POS == "CONJ",
        "points_back": any("Anph" in tag or "3per" in tag and tag.POS == "NPRO" for tag in tags),
        "cites": bool(question.cited or question.mentions),
        "new_subject": bool(question.subjects) and not roots_of(subject.opener) & roots_of(question.text),
        "confidence_alone": alone.confidence,
        "title_alone": alone.signs[best]["title_equal"] if best else 0.0,
        "logit_alone": alone.signs[best]["best_logit"] if best else -1.0,
        "same_act_alone": bool(last and best and best.edition == last.edition),
        "in_last_article": wording.share_in(known or subject.opener) if wording.size else 1.0,
    }


def _tried_first(subject: Subject, wording: Wording, ranked: Sequence[Hit]) -> list[Hit]:
    """The last answer's provision, and those of its article that have the question's words."""
    last = subject.provision
    if last is None:
        return []
    others = [p for p in last.article.walk() if p.text and not p.repealed and p != last]
    others.sort(key=lambda provision: -wording.share_in(provision.text))
    found = {hit.provision: hit for hit in ranked}
    # What the search did not find counts as its middle hit.
    score = ranked[len(ranked) // 2].score if ranked else 0.0
    return [found.get(p) or Hit(p, score) for p in (last, *others[:_NEIGHBOURS])]


def _chapter(provision: Provision | None) -> str | None:
    return provision and provision.article.divisions.chapter
