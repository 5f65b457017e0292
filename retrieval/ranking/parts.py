"""Which part of an article answers.

The signs that pick an article favour its general opening. Within it, the words that only one part
has count most: «прогул» stands in one item of the twenty grounds for dismissal.
"""

import re
from collections.abc import Mapping
from math import log1p

from kg.law.provision import Provision
from kg.russian.spelling import fold
from retrieval.models.reranker import Reranker
from retrieval.ranking.calibration import Signs
from retrieval.ranking.evidence import of_figures
from retrieval.ranking.figures import is_narrow
from retrieval.ranking.fusion import first_with_words
from retrieval.ranking.query import Query
from retrieval.ranking.rereading import reread
from retrieval.ranking.wording import Wording, own_words

_BY_WORDS = 2
_MOSTLY = 0.5
_FIRST_CHARS = 120
_LONG_LIST_CHARS = 1200
# How far behind the best hit a provision counts that the search did not rank.
_UNRANKED = -1.5
_SETS_A_CASE = re.compile(r"(?:в случа|если |при )")


def sets_a_case(provision: Provision) -> bool:
    return bool(_SETS_A_CASE.match(fold(provision.text)))


def evidence_within(
    question: Query, article: Provision, weighed: Mapping[Provision, Signs], reranker: Reranker
) -> dict[Provision, dict[str, float]]:
    """For the article's provisions among the `weighed`, its opening, and those with apt words."""
    units = [p for p in article.walk() if p.text and not p.repealed]
    wording = Wording(question, units)
    shares = {p: wording.share_in(own_words(p)) for p in units}
    most = max(shares.values(), default=0.0) or 1.0
    shares = {p: share / most for p, share in shares.items()}
    is_general = not is_narrow(question.text)
    by_words = sorted(units, key=lambda p: -shares[p])[:_BY_WORDS]
    opening = first_with_words(article)
    chosen = [p for p in units if p in weighed or p in by_words or p == opening]
    if not is_general:
        chosen = [p for p in chosen if _left_to_an_item(p, shares) < _MOSTLY]
    logits = {p: 5 * weighed[p]["logit"] for p in chosen if p in weighed}
    logits |= reread(reranker, question, [p for p in chosen if p not in logits])
    return {
        provision: {
            "logit": logits[provision] / 5,
            "behind": weighed[provision]["behind"] if provision in weighed else _UNRANKED,
            "in_own_words": shares[provision],
            "in_first_words": wording.share_in(provision.text[:_FIRST_CHARS]),
            "left_to_an_item": _left_to_an_item(provision, shares),
            "text_others": log1p(wording.others_in(provision.text)),
            "opening": provision == opening,
            "in_opening": opening in (*provision.lead_ins, provision),
            "opening_of_general": provision == opening and is_general,
            "place": log1p(units.index((*provision.lead_ins, provision)[0])),
            "item": bool(provision.lead_ins),
            "has_items": bool(provision.children),
            "sets_a_case": sets_a_case(provision),
            "defines": weighed[provision]["defines"] if provision in weighed else 0.0,
            **of_figures(question.text, provision),
        }
        for provision in chosen
    }


def _left_to_an_item(provision: Provision, shares: Mapping[Provision, float]) -> float:
    """A short list is quoted whole, so nothing is lost by choosing it over its item."""
    is_long = len(provision.full_text) > _LONG_LIST_CHARS
    return is_long * (max(shares.get(p, 0.0) for p in provision.walk()) - shares[provision])
