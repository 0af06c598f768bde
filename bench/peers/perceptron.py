"""scikit-learn's Perceptron, set to make the same updates as `percert train --ties mistake`.

Only `fit` is counted, on doubles that are already in its preferred layout. On sparse input it
would damp the intercept's steps, so there the threshold is the weight of a constant column.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import numpy as np
import sklearn
from scipy import sparse
from sklearn.linear_model import Perceptron

from bench.problems.sample import Array, Sample
from bench.repetition import repeat_measurement

# Sparse input is not tried on denser data.
MAX_SPARSE_DENSITY = 0.7


@dataclass(frozen=True)
class Fit:
    seconds: float
    layout: str
    weights_and_threshold: list[float]


def get_version() -> str:
    return f"scikit-learn {sklearn.__version__}"


def time_fastest_fit(sample: Sample, epoch_count: int) -> Fit:
    def time_fit(layout: str, rows: Array) -> Fit:
        is_dense = layout == "dense"
        model = Perceptron(
            shuffle=False, tol=None, eta0=1, max_iter=epoch_count, fit_intercept=is_dense
        )
        start_time = time.perf_counter()
        model.fit(rows, sample.positive)
        seconds = time.perf_counter() - start_time
        threshold = (-model.intercept_).tolist() if is_dense else []
        return Fit(seconds, layout, model.coef_[0].tolist() + threshold)

    return time_fastest_layout(sample, time_fit)


def time_fastest_layout(sample: Sample, time_fit: Callable[[str, Array], Fit]) -> Fit:
    layouts: dict[str, Any] = {"dense": np.ascontiguousarray(sample.features, dtype=np.float64)}
    if np.count_nonzero(sample.features) <= MAX_SPARSE_DENSITY * sample.features.size:
        layouts["sparse"] = sparse.csr_array(sample.get_augmented_features())

    def time_median_fit(layout: str) -> Fit:
        fits = repeat_measurement(lambda: time_fit(layout, layouts[layout]))
        return replace(fits[0], seconds=median(timed_fit.seconds for timed_fit in fits))

    return min(map(time_median_fit, layouts), key=lambda timed_fit: timed_fit.seconds)
