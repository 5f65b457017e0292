"""The weights that rank a search's candidates, and those that say whether any of them answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from scipy.special import expit

from evaluation.fitting.regression import Example, fit
from evaluation.questions import GoldQuestion
from evaluation.retrieval.abstention import only, without_its_act
from kg.progress import Progress
from kg.store.library import StoredShelf
from retrieval.options import Mode
from retrieval.ranking.calibration import Signs, logit
from retrieval.ranking.query import Query
from retrieval.ranking.relevance import signs_of_coverage
from retrieval.ranking.weights import Weights
from retrieval.result import SearchResult
from retrieval.searcher import Searcher

_PENALTY = 0.1
# Question sets hardly have «ст. 70 ТК РФ испытание», and a user who types it expects that article.
_EXPECTED = {"cited_briefly": 10.0}
_SHARE_OF_SMALL = 0.4
_WRONGLY_DECLINED = 0.05


def search_weights(
    questions: Sequence[GoldQuestion], searcher: Searcher, shelf: StoredShelf, progress: Progress
) -> dict[str, float]:
    unranked, examples = searcher.varied(Weights(), rerank=False), []
    for done, question in enumerate(questions):
        progress("Веса поиска", done, len(questions))
        ranked = unranked.search(question.question, shelf, Mode.FULL).ranked
        example = Example.of({hit.provision: hit.signs for hit in ranked}, question)
        if any(example.right) and "cosine" in example.options[0]:
            examples.append(replace(example, may_be_none=False))
    return fit(examples, _PENALTY, _EXPECTED)


@dataclass(frozen=True)
class Trial:
    """A question put to some of the acts."""

    found: SearchResult
    shelf: StoredShelf
    signs: Signs
    is_answerable: bool


def trials(
    questions: Sequence[GoldQuestion], searcher: Searcher, shelf: StoredShelf, progress: Progress
) -> Iterator[Trial]:
    chance = Random(0)
    for done, question in enumerate(questions):
        progress("Вопросы с актом и без него", done, len(questions))
        for among, is_answerable in _libraries(question, shelf, chance):
            found = searcher.search(question.question, among, Mode.FULL)
            asked = Query(found.query, among)
            if found.ranked and not asked.cited:
                yield Trial(found, among, signs_of_coverage(asked, found.ranked), is_answerable)


def coverage_weights(tried: Sequence[Trial]) -> tuple[dict[str, float], float]:
    """With the probability under which only a few answerable questions fall."""
    weights = fit([Example([t.signs], [t.is_answerable]) for t in tried], _PENALTY)
    answerable = [expit(logit(weights, t.signs)) for t in tried if t.is_answerable]
    return weights, round(float(np.quantile(answerable, _WRONGLY_DECLINED)), 3)


def _libraries(
    question: GoldQuestion, shelf: StoredShelf, chance: Random
) -> Iterator[tuple[StoredShelf, bool]]:
    """All the acts and sometimes just two, each time with the question's own and without it."""
    rest = without_its_act(question, shelf)
    yield rest, False
    if rest is shelf:
        return
    yield shelf, True
    if chance.random() > _SHARE_OF_SMALL:
        return
    own = [edition for edition in shelf.editions if edition not in rest.editions]
    others = chance.sample(rest.editions, min(len(rest.editions), 2))
    yield only([*own, *others[:1]], shelf), True
    yield only(others, shelf), False
