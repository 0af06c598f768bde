"""The sigmoid network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from scipy.special import expit, log_expit, softmax
from sklearn.utils.validation import check_is_fitted

from .._result import Result
from .._sklearn_models import Unit
from .._training import backprop
from .._types import Floats
from ._base import Classifier, derive_seed, extract_coefficients, extract_intercepts, to_float_array


class Backprop(Classifier):
    """A sigmoid network trained by backpropagation, by `percert.backprop`.

    Columns are scaled for training, so it needs no scaler. `fit` warns if the run diverges or
    reaches `max_epochs`.

    Parameters
    ----------
    hidden : The unit count of each hidden layer, or 0 for none. The default is one layer of 16,
        or of 2 for each class if that is more.
    max_epochs : The maximum number of epochs.
    rate : The learning rate. The default is 0.05, or 1 / batch_size if that is less.
    momentum : In [0, 1).
    batch_size : The rows per update, or "all".
    target_error : Stop at this half sum of squared errors.
    patience : Stop after this many epochs without improvement.
    shuffle : Shuffle the rows in each epoch.
    random_state : The seed of the initial weights and of `shuffle`.
    floats, threads : As for `Perceptron`.

    Attributes
    ----------
    result_ : The `percert.Result`, with the exact network and the outcome.
    coefs_, intercepts_ : One array of floats for each layer, as in scikit-learn's MLPClassifier.
    classes_, n_iter_, n_features_in_, feature_names_in_ : As in scikit-learn.
    """

    def __init__(
        self,
        hidden: int | Sequence[int] | None = None,
        *,
        max_epochs: int = 1000,
        rate: float | None = None,
        momentum: float = 0.9,
        batch_size: int | Literal["all"] = 1,
        target_error: float = 0.01,
        patience: int = 2000,
        shuffle: bool = True,
        random_state: Any = 0,
        floats: Floats = "decimal",
        threads: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.max_epochs = max_epochs
        self.rate = rate
        self.momentum = momentum
        self.batch_size = batch_size
        self.target_error = target_error
        self.patience = patience
        self.shuffle = shuffle
        self.random_state = random_state
        self.floats = floats
        self.threads = threads

    @property
    def coefs_(self) -> list[Any]:
        return [extract_coefficients(layer).T for layer in self._get_network()[1]]

    @property
    def intercepts_(self) -> list[Any]:
        return [extract_intercepts(layer) for layer in self._get_network()[1]]

    @property
    def n_iter_(self) -> int:
        check_is_fitted(self, "result_")
        return int(self.result_.epochs)

    def predict(self, X: Any) -> Any:
        """Return the argmax of the outputs; for two classes, the second if above 1/2."""
        rows = self._validate_prediction_rows(X)
        if len(self.classes_) == 2:
            return self.classes_.take(self._compute_exact_outputs(*self._get_network(), rows)[:, 0])
        return self.classes_.take(self._find_exact_argmax(rows))

    def predict_proba(self, X: Any) -> Any:
        """Return the outputs as floats, normalized to sum to 1."""
        scores = self._compute_scores(self._validate_prediction_rows(X))
        return softmax(log_expit(np.c_[-scores, scores] if scores.shape[1] == 1 else scores), 1)

    def _find_exact_argmax(self, rows: Any) -> Any:
        """Start from the float argmax, and decide exactly whether another output is larger."""
        *hidden_layers, output_layer = self._get_network()[1]
        rows = rows.tocsr() if hasattr(rows, "tocsr") else rows
        predicted_classes = self._compute_scores(rows).argmax(axis=1)
        pending_rows = np.arange(len(predicted_classes))
        while len(pending_rows):
            candidate_class = predicted_classes[pending_rows[0]]
            candidate_rows = pending_rows[predicted_classes[pending_rows] == candidate_class]
            other_classes = np.delete(np.arange(len(output_layer)), candidate_class)
            difference_units = [
                _subtract_units(output_layer[other_class], output_layer[candidate_class])
                for other_class in other_classes
            ]
            is_larger = self._compute_exact_outputs(
                "sigmoid", [*hidden_layers, difference_units], _select_rows(rows, candidate_rows)
            )
            is_rejected = is_larger.any(axis=1)
            predicted_classes[candidate_rows[is_rejected]] = other_classes[
                is_larger[is_rejected].argmax(axis=1)
            ]
            pending_rows = pending_rows[predicted_classes[pending_rows] != candidate_class]
        return predicted_classes

    def _run_training(self, X: Any, y: Any, **table_options: Any) -> Result:
        return backprop(
            X,
            y,
            hidden=self.hidden,
            max_epochs=self.max_epochs,
            rate=self.rate,
            momentum=self.momentum,
            batch_size=self.batch_size,
            target_error=self.target_error,
            patience=self.patience,
            shuffle=self.shuffle,
            seed=derive_seed(self.random_state),
            **table_options,
        )

    def _get_convergence_warning(self) -> str | None:
        if self.result_.outcome == "diverged":
            return "Backpropagation diverged. Lower the rate."
        if self.result_.outcome == "undecided":
            return (
                f"The error is {self.result_.error:.3g} at max_epochs={self.max_epochs}, above "
                f"target_error={self.target_error}."
            )
        return None

    def _get_network(self) -> tuple[str, list[list[Unit]]]:
        check_is_fitted(self, "result_")
        *hidden_layers, output_layer = self.result_.layers
        return "sigmoid", [*hidden_layers, self._sort_by_class(self.result_.outputs, output_layer)]

    def _compute_scores(self, rows: Any) -> Any:
        values = to_float_array(rows)
        for weights, biases in zip(self.coefs_, self.intercepts_, strict=True):
            preactivations = values @ weights + biases
            values = expit(preactivations)
        return preactivations


def _subtract_units(unit: Unit, subtrahend: Unit) -> Unit:
    weights = [a - b for a, b in zip(unit["weights"], subtrahend["weights"], strict=True)]
    return {"weights": weights, "threshold": unit["threshold"] - subtrahend["threshold"]}


def _select_rows(rows: Any, indices: Any) -> Any:
    if isinstance(rows, list):
        return [rows[index] for index in indices]
    return getattr(rows, "iloc", rows)[indices]
