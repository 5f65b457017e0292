import random

import pytest

from evaluation.dialogues import Dialogue
from evaluation.fitting.regression import Example, fit
from evaluation.fitting.whole import calibrate
from kg.progress import silent
from retrieval.ranking.calibration import logit, shares, shipped


def test_fitting_finds_the_weights_that_made_the_examples():
    chance, true = random.Random(0), {"bias": -1.0, "apt": 2.0, "noise": 0.0}
    examples = []
    for _ in range(3000):
        options = [{"bias": 1, "apt": chance.gauss(), "noise": chance.gauss()} for _ in range(3)]
        odds = shares([logit(true, option) for option in options])
        [right] = chance.choices(range(4), [*odds, 1 - sum(odds)])
        examples.append(Example(options, [place == right for place in range(3)]))
    assert fit(examples, 0.1) == pytest.approx(true, abs=0.15)


def test_the_shipped_weights_are_those_of_todays_signs(own_laws):
    """A sign that is added or renamed would otherwise count for nothing, in silence."""
    shelf = own_laws.library.shelf()
    opener = {"question": "Можно ли вернуть входной билет?", "gold": "ст. 4 8001-ФЗ"}
    more = {"question": "В какой срок?", "gold": "ст. 4 8001-ФЗ", "follows": True}
    rows = [Dialogue(id="1", turns=[opener]), Dialogue(id="2", turns=[opener, more])]
    fitted = calibrate(rows, own_laws.searcher, shelf, None, silent)
    for name in ("search", "covered", "answer", "part", "follow_up", "same_subject"):
        assert getattr(fitted, name).keys() == getattr(shipped(), name).keys()
