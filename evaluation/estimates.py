"""Figures with 95% bootstrap intervals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

_RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    count: int


def mean(values: Iterable[float | None]) -> Estimate | None:
    """Of the values that are not None; None if there are none."""
    return _bootstrap(values, np.mean)


def percentile(values: Iterable[float | None], rank: float) -> Estimate | None:
    return _bootstrap(values, partial(np.percentile, q=rank))


def _bootstrap(values: Iterable[float | None], statistic: Callable[..., Any]) -> Estimate | None:
    sample = np.array([value for value in values if value is not None], dtype=float)
    if not len(sample):
        return None
    generator = np.random.default_rng(0)
    resampled = [
        statistic(generator.choice(sample, (_RESAMPLES // 10, len(sample))), axis=1)
        for _ in range(10)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(float(statistic(sample)), float(low), float(high), len(sample))
