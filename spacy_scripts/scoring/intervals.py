"""Figures with bootstrap intervals."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 1000


class Estimate(NamedTuple):
    """A percentage and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}-{self.high:.1f})"


def bootstrap(counts: ArrayLike, figure: Callable[[NDArray[Any]], float]) -> Estimate:
    """Estimate `figure(counts.sum(axis=0))`, a share between 0 and 1.

    `counts` has a row for each independent unit: a question, a document or a work.
    """
    rows = np.asarray(counts, dtype=np.float64)
    random = np.random.default_rng(0)
    samples = [
        figure(np.bincount(random.integers(len(rows), size=len(rows)), minlength=len(rows)) @ rows)
        for _ in range(_RESAMPLES)
    ]
    low, high = np.percentile(samples, [2.5, 97.5])
    return Estimate(100 * float(figure(rows.sum(axis=0))), 100 * float(low), 100 * float(high))
