"""Whether the loaded acts answer a question at all.

Some provision is always nearest, and it often reads well: the Labour Code has time limits for
appeals too. The probability is fitted on questions asked with their act and without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from statistics import fmean

from scipy.special import expit

from kg.citations.act_names import find_acts, read_name
from kg.law.provision import Provision
from retrieval.context import Passage
from retrieval.ranking.calibration import Calibration, logit
from retrieval.ranking.figures import PENALTY, asks_penalty, gives, lacks_what_is_asked
from retrieval.ranking.query import Query
from retrieval.ranking.wording import Wording, text_with_title
from retrieval.result import Hit

_PENAL_CODES = ("КоАП РФ", "УК РФ")
_JUDGED = 3
_POLLED = 10
_SIGNS_OF_THE_FIRST = (
    "cosine",
    "title_named",
    "statute",
    "named_act",
    "chapter_others",
    "act_size",
    "unasked_penalty",
)


@dataclass(frozen=True)
class Relevance:
    answered: bool
    # Acts that are not on the shelf: those that the question names and, if it is not answered,
    # those whose subject it touches.
    missing_acts: tuple[str, ...] = ()


def assess(question: Query, ranked: Sequence[Hit], calibration: Calibration) -> Relevance:
    """`ranked` is all that `full` found, with the reranker."""
    best = "\n".join(text_with_title(hit.provision) for hit in ranked[:_JUDGED])
    if lacking := _penal_codes_lacking(question, best):
        return Relevance(False, tuple(dict.fromkeys((*question.missing, *lacking))))
    answered = bool(ranked) and (
        bool(question.cited) or coverage(question, ranked, calibration) >= calibration.answered
    )
    absent = () if answered else question.absent_subjects
    return Relevance(answered, tuple(question.missing or absent))


def _penal_codes_lacking(question: Query, best: str) -> list[str]:
    """Other acts state a duty and leave its penalty to these, so their words cannot answer."""
    if not asks_penalty(question.text) or gives(best, [PENALTY]) or question.cited:
        return []
    codes = [read_name(name) for name in _PENAL_CODES]
    meant = [code for code in codes if code in question.subjects]
    # Of a fine, people mean the administrative one.
    meant = meant or (codes[:1] if "штраф" in question.text.lower() else codes)
    is_loaded = any(code.among(question.shelf.editions) for code in meant)
    return [] if is_loaded else [code.name for code in meant]


def coverage(question: Query, ranked: Sequence[Hit], calibration: Calibration) -> float:
    signs = signs_of_coverage(question, ranked)
    # The weights were fitted on a large library, where some hit always has a word of the question.
    return float(expit(logit(calibration.covered, signs))) if signs["in_any"] else 0.0


def signs_of_coverage(question: Query, ranked: Sequence[Hit]) -> dict[str, float]:
    first, best = ranked[0], [hit.provision for hit in ranked[:_JUDGED]]
    edition = first.provision.edition
    logits = [hit.signs["reranker"] for hit in ranked if "reranker" in hit.signs]
    wording = Wording(question, (hit.provision for hit in ranked))
    acts = [hit.provision.edition.act.name for hit in ranked[:_POLLED]]
    return {
        "bias": 1.0,
        "length": log1p(wording.size),
        "best_logit": max(logits) / 5,
        "first_logit": first.signs.get("reranker", min(logits)) / 5,
        "mean_cosine": fmean(hit.signs["cosine"] for hit in ranked),
        "margin": (first.score - ranked[: _POLLED + 1][-1].score) / 5,
        **{name: first.signs[name] for name in _SIGNS_OF_THE_FIRST},
        "in_any": wording.share_in(" ".join(text_with_title(hit.provision) for hit in ranked)),
        "one_act": acts.count(edition.act.name) / len(acts),
        "explains": sum(p.edition.act.force.explains for p in best) / len(best),
        "leans_on_missing": sum(_leans_on_missing(p, question) for p in best) / len(best),
        "lacks_figure": lacks_what_is_asked(question.text, "\n".join(map(text_with_title, best))),
        "names_missing": bool(question.missing),
        "absent_subject": bool(question.absent_subjects),
        "subject": question.is_subject_of(edition),
    }


def _leans_on_missing(provision: Provision, question: Query) -> bool:
    """It explains or applies an act that is not loaded, where the rule itself would be."""
    editions = question.shelf.editions
    said = f"{provision.edition.act.title}. {Passage(provision).text}"
    return any(not act.among(editions) for act in find_acts(said, editions))
