"""Figures with 95% intervals: Wilson's for a share, and otherwise a bootstrap's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import binomtest

_RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    count: int


def mean(values: Iterable[float | None]) -> Estimate | None:
    """Of the values that are not None; None if there are none."""
    sample = [float(value) for value in values if value is not None]
    if not sample or not set(sample) <= {0, 1}:
        return _bootstrap(sample, np.mean)
    # Resampling fifteen successes would only ever give fifteen.
    interval = binomtest(int(sum(sample)), len(sample)).proportion_ci(method="wilson")
    return Estimate(
        sum(sample) / len(sample), float(interval.low), float(interval.high), len(sample)
    )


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
