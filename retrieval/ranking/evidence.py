"""Signs that a provision is the answer, and not merely the nearest text.

A search score only compares provisions. These signs are on a scale that is the same for every
question, so that they can also say that none of the provisions answers.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import fsum, log, log1p

from kg.act import ActKind
from kg.provision import Provision
from kg.terms import root, stems
from retrieval.context import Passage
from retrieval.figures import PENALTY, asks_penalty, figures_asked, gives, lacks_what_is_asked
from retrieval.full import reread
from retrieval.fusion import first_with_words
from retrieval.models.reranker import Reranker
from retrieval.question import Question
from retrieval.result import Hit

# How many provisions are weighed of the first article, of the second, and so on.
_OF_EACH_ARTICLE = (3, 2, 2, 1, 1, 1, 1, 1)
_ARTICLES_WITH_OPENING = 3
_STATUTES = (
    ActKind.CONSTITUTION,
    ActKind.FEDERAL_CONSTITUTIONAL_LAW,
    ActKind.FEDERAL_LAW,
    ActKind.LAW,
)
_SEARCH_SIGNS = ("cosine", "article_cosine", "bm25", "pairs", "forms", "subject", "cited")


def shortlist(ranked: Sequence[Hit]) -> list[Hit]:
    """The best hits of the best articles, with the rule that each of the first few opens with."""
    by_article: dict[Provision, list[Hit]] = {}
    for hit in ranked:
        by_article.setdefault(hit.provision.article, []).append(hit)
    chosen: list[Hit] = []
    for place, (hits, most) in enumerate(zip(by_article.values(), _OF_EACH_ARTICLE, strict=False)):
        chosen += hits[:most]
        opening = first_with_words(hits[0].provision.article)
        if place < _ARTICLES_WITH_OPENING:
            chosen += [hit for hit in hits[most:] if hit.provision == opening]
    return chosen


class Wording:
    """A question's words, each worth more the fewer of the provisions found have it."""

    def __init__(self, question: Question, found: Iterable[Provision]) -> None:
        self._question = question
        self._found = list(found)

    @cached_property
    def _worth(self) -> dict[str, float]:
        own, _ = self._question.phrases[-1]
        counts = Counter(word for p in self._found for word in roots_of(text_with_title(p)))
        return {
            root(stem): self._question.terms[stem]
            * log(1 + len(self._found) / max(counts[root(stem)], 1))
            for stem in own
        }

    @property
    def size(self) -> int:
        return len(self._worth)

    def share_in(self, text: str) -> float:
        held = roots_of(text)
        shared = fsum(worth for word, worth in self._worth.items() if word in held)
        return shared / (fsum(self._worth.values()) or 1)

    def others_in(self, text: str) -> int:
        """How many of the text's words the question has neither itself nor by a synonym."""
        return len(roots_of(text).difference(self._question.terms))


def evidence(
    question: Question, hits: Sequence[Hit], ranked: Sequence[Hit], reranker: Reranker
) -> dict[Provision, dict[str, float]]:
    """For each of the hits. `ranked` is all that the search found."""
    if not hits:
        return {}
    wording = Wording(question, (hit.provision for hit in ranked))
    known = {hit.provision: hit.signs["reranker"] for hit in hits if "reranker" in hit.signs}
    logits = known | reread(reranker, question, [h.provision for h in hits if h.provision not in known])
    articles = list(dict.fromkeys(hit.provision.article for hit in hits))
    titled = [article for article in articles if article.title]
    titles = dict(zip(titled, reranker.score(question.text, [a.title for a in titled]), strict=True))
    best = max(hit.score for hit in hits)
    absent = [act for act in question.subjects if not act.among(question.shelf.editions)]
    common = {
        "bias": 1.0,
        "length": log1p(wording.size),
        "absent_subject": bool(absent or question.missing),
        "best_logit": max(logits.values()) / 5,
    }
    rows = {}
    for hit in hits:
        provision, article = hit.provision, hit.provision.article
        fellows = [other for other in hits if other.provision.article == article]
        rows[provision] = (
            {
                **common,
                **{name: float(hit.signs.get(name, 0)) for name in _SEARCH_SIGNS},
                "behind": (hit.score - best) / 5,
                "article_behind": (max(other.score for other in fellows) - best) / 5,
                "logit": logits[provision] / 5,
                "article_logit": max(logits[other.provision] for other in fellows) / 5,
                "title_logit": titles.get(article, -5.0) / 5,
                "earliness": hit.signs.get("earliness", 0.5),
                "other_act": bool(question.named) and provision.edition not in question.named,
                **_of_words(provision, wording),
                **_of_place(provision),
                **of_figures(question.text, provision),
            }
        )
    return rows


def _of_words(provision: Provision, wording: Wording) -> dict[str, float]:
    article = provision.article
    in_title, others = wording.share_in(article.title), wording.others_in(article.title)
    named = 1 - others / len(roots_of(article.title)) if roots_of(article.title) else 0.0
    return {
        "in_text": wording.share_in(Passage(provision).text),
        "in_text_or_title": wording.share_in(text_with_title(provision)),
        "in_article": wording.share_in(f"{article.title} {article.full_text}"),
        "in_title": in_title,
        "in_chapter": wording.share_in(article.divisions.chapter),
        "title_named": named,
        "title_equal": named * in_title,
        # A title with words of its own heads a special case.
        "title_others": log1p(others),
        "chapter_others": log1p(wording.others_in(article.divisions.chapter)),
        "text_others": log1p(wording.others_in(provision.text)),
    }


def _of_place(provision: Provision) -> dict[str, float]:
    return {
        "opening": provision == first_with_words(provision.article),
        "item": bool(provision.lead_ins),
        "has_items": provision.text.endswith(":"),
        "statute": provision.edition.act.kind in _STATUTES,
    }


def of_figures(question: str, provision: Provision) -> dict[str, float]:
    text = Passage(provision).text
    return {
        "gives_figure": gives(provision.full_text, figures_asked(question)),
        "lacks_figure": lacks_what_is_asked(question, text),
        "unasked_penalty": gives(text, [PENALTY]) and not asks_penalty(question),
    }


def text_with_title(provision: Provision) -> str:
    return f"{provision.article.title}\n{Passage(provision).text}"


@lru_cache(maxsize=4096)
def roots_of(text: str) -> frozenset[str]:
    return frozenset(map(root, stems(text)))
