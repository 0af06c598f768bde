"""scikit-learn's MLPClassifier for the time, and a NumPy reference for the arithmetic.

MLPClassifier has the same layers, sigmoid units, doubles and momentum rule, but minimises the
cross-entropy. Only `fit` is counted, on columns that are already scaled.
"""

import time
import warnings
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from bench.problems.sample import Array
from bench.repetition import repeat_measurement
from bench.settings import BenchError

# Sparse input is not tried on denser data.
MAX_SPARSE_DENSITY = 0.1


@dataclass(frozen=True)
class TrainingConfig:
    hidden: tuple[int, ...]
    batch_size: int
    epochs: int
    rate: float = 0.01
    momentum: float = 0.9


@dataclass(frozen=True)
class Fit:
    seconds: float
    layout: str


def compute_scaling(features: Array) -> tuple[Array, Array]:
    """Each column's centre and divisor, as docs/reference/backprop.md states them."""
    nonzero_counts = np.count_nonzero(features, axis=0)
    is_centred = 2 * nonzero_counts >= len(features)
    rms_values = np.sqrt((features**2).sum(axis=0) / np.maximum(nonzero_counts, 1))
    divisors = np.where(is_centred, features.std(axis=0), rms_values)
    return np.where(is_centred, features.mean(axis=0), 0), np.where(divisors > 0, divisors, 1)


def time_fastest_fit(inputs: Array, targets: Array, config: TrainingConfig) -> Fit:
    layouts: dict[str, Any] = {"dense": np.ascontiguousarray(inputs)}
    if np.count_nonzero(inputs) <= MAX_SPARSE_DENSITY * inputs.size:
        layouts["sparse"] = sparse.csr_array(inputs)

    def time_fit(layout: str) -> Fit:
        # It averages a batch's gradient, where percert adds it up.
        model = MLPClassifier(
            config.hidden,
            activation="logistic",
            solver="sgd",
            alpha=0,
            batch_size=config.batch_size,
            learning_rate_init=config.rate * config.batch_size,
            momentum=config.momentum,
            nesterovs_momentum=False,
            max_iter=config.epochs,
            n_iter_no_change=config.epochs,
            random_state=0,
        )
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            start_time = time.perf_counter()
            model.fit(layouts[layout], targets if targets.shape[1] > 1 else targets[:, 0])
            seconds = time.perf_counter() - start_time
        if model.n_iter_ != config.epochs:
            raise BenchError(f"MLPClassifier ran {model.n_iter_} of {config.epochs} epochs")
        return Fit(seconds, layout)

    def time_median_fit(layout: str) -> Fit:
        fits = repeat_measurement(lambda: time_fit(layout))
        return replace(fits[0], seconds=median(timed_fit.seconds for timed_fit in fits))

    return min(map(time_median_fit, layouts), key=lambda timed_fit: timed_fit.seconds)


def compute_reference_error(
    layers: list[Array], inputs: Array, targets: Array, config: TrainingConfig
) -> float:
    """Trains on the rows in order, and returns the total error. A layer's last row is its bias."""

    def compute_activations(rows: Array) -> list[Array]:
        activations = [rows]
        for layer in layers:
            activations.append(expit(activations[-1] @ layer[:-1] + layer[-1]))
        return activations

    weight_updates = [np.zeros_like(layer) for layer in layers]
    for _ in range(config.epochs):
        for batch_begin, batch_end in pairwise(
            [*range(0, len(inputs), config.batch_size), len(inputs)]
        ):
            activations = compute_activations(inputs[batch_begin:batch_end])
            output_errors = targets[batch_begin:batch_end] - activations[-1]
            for layer_index in reversed(range(len(layers))):
                deltas = (
                    output_errors
                    * activations[layer_index + 1]
                    * (1 - activations[layer_index + 1])
                )
                if layer_index > 0:
                    output_errors = deltas @ layers[layer_index][:-1].T
                negative_gradient = np.vstack(
                    [activations[layer_index].T @ deltas, deltas.sum(axis=0)]
                )
                weight_updates[layer_index] = (
                    config.momentum * weight_updates[layer_index] + config.rate * negative_gradient
                )
                layers[layer_index] += weight_updates[layer_index]
    return float(((targets - compute_activations(inputs)[-1]) ** 2).sum() / 2)
