"""scikit-learn's SGDRegressor, set to make the same steps as `percert adaline`.

Only `fit` is counted, on doubles that are already in its preferred layout. On sparse input it
would damp the intercept's steps, so there the threshold is the weight of a constant column.
"""

import time

import numpy as np
from sklearn.linear_model import SGDRegressor

from bench.peers.perceptron import Fit, time_fastest_layout
from bench.problems.sample import Array, Sample
from bench.settings import BenchError


def time_fastest_fit(sample: Sample, rate: float, epoch_count: int) -> Fit:
    targets = np.where(sample.positive, 1.0, -1.0)

    def time_fit(layout: str, rows: Array) -> Fit:
        is_dense = layout == "dense"
        model = SGDRegressor(
            penalty=None,
            learning_rate="constant",
            eta0=rate,
            shuffle=False,
            tol=None,
            max_iter=epoch_count,
            fit_intercept=is_dense,
        )
        start_time = time.perf_counter()
        model.fit(rows, targets)
        seconds = time.perf_counter() - start_time
        if model.n_iter_ != epoch_count:
            raise BenchError(f"SGDRegressor ran {model.n_iter_} of {epoch_count} epochs")
        threshold = (-model.intercept_).tolist() if is_dense else []
        return Fit(seconds, layout, model.coef_.tolist() + threshold)

    return time_fastest_layout(sample, time_fit)
