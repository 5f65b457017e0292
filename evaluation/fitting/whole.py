"""Every stage in turn: each is fitted on what the one before it now gives."""

from collections.abc import Sequence
from functools import cache

from scipy.special import expit

from evaluation.dialogues import Dialogue
from evaluation.fitting.choosing import Fitting
from evaluation.fitting.searching import coverage_weights, search_weights, trials
from kg.errors import BadInputError
from kg.progress import Progress
from kg.store.library import StoredShelf
from retrieval.options import Mode
from retrieval.ranking.calibration import Calibration, logit, shipped
from retrieval.ranking.chooser import Chooser
from retrieval.ranking.weights import Weights
from retrieval.searcher import Searcher
from steering.engines.engine import Engine


def calibrate(
    rows: Sequence[Dialogue],
    searcher: Searcher,
    shelf: StoredShelf,
    engine: Engine | None,
    progress: Progress,
) -> Calibration:
    """The reranker's weight and the bar of a direct answer stay; so do an absent chat model's."""
    questions = [row.turns[0] for row in rows if len(row.turns) == 1]
    dialogues = [row for row in rows if len(row.turns) > 1]
    if not (questions and any(turn.follows for row in dialogues for turn in row.turns)):
        raise BadInputError("Нужны и отдельные вопросы, и диалоги с уточняющими вопросами.")
    search = search_weights(questions, searcher, shelf, progress)
    searcher = searcher.varied(Weights(search), rerank=True)
    tried = list(trials(questions, searcher, shelf, progress))
    covered, answered = coverage_weights(tried)
    so_far = shipped().model_copy(
        update={"search": search, "covered": covered, "answered": answered}
    )
    progress("Выбор нормы")
    chooser = Chooser(searcher.reranker, so_far)
    missed = [
        chooser.alone(trial.found, trial.shelf)
        for trial in tried
        if not trial.is_answerable and expit(logit(covered, trial.signs)) >= answered
    ]
    found = cache(lambda query: searcher.search(query, shelf, Mode.FULL))
    return Fitting(found, chooser, shelf).calibration(questions, dialogues, missed, engine)
