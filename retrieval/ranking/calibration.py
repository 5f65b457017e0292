"""The fitted weights that turn signs into probabilities: data/calibration.json."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel, ConfigDict

Signs = Mapping[str, float]


class Calibration(BaseModel):
    """`pravograph bench calibrate` writes it. It holds for the default models."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    # A candidate's score in `full`, and what each unit of the reranker's logit adds to it.
    search: dict[str, float] = {}
    reranker: float = 0.0
    # That the loaded acts answer a question, and the least probability at which one is answered.
    covered: dict[str, float] = {}
    answered: float = 0.5
    # That a provision answers a question, and that it does rather than another of its article.
    answer: dict[str, float] = {}
    part: dict[str, float] = {}
    # That it answers a follow-up, and that a question is one.
    follow_up: dict[str, float] = {}
    same_subject: dict[str, float] = {}
    # Turn the chat model's log odds that a passage answers into a log likelihood ratio.
    reading: dict[str, float] = {"bias": 0.0, "odds": 0.0}
    # The least confidence of a direct answer.
    direct: float = 1.0


@cache
def shipped() -> Calibration:
    return Calibration.model_validate_json(files("data").joinpath("calibration.json").read_bytes())


def logit(weights: Signs, signs: Signs) -> float:
    return math.fsum(weight * signs.get(name, 0.0) for name, weight in weights.items())


def shares(logits: Sequence[float]) -> list[float]:
    """They add up to less than 1: «none of these» competes too, with a logit of 0."""
    top = max([0.0, *logits])
    odds = [math.exp(value - top) for value in logits]
    total = math.fsum(odds) + math.exp(-top)
    return [value / total for value in odds]
