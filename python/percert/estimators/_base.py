"""The base class of the classifiers: fitting by one percert call, and exact prediction."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from .._models import predict
from .._result import Result
from .._sklearn_models import NetworkClassifier, Unit, build_model_dict
from .._types import Floats
from ._validation import report_nonfinite_cells, validate_labels, validate_rows


class Classifier(ClassifierMixin, BaseEstimator, NetworkClassifier):  # type: ignore[misc]
    floats: Floats
    threads: int | None

    @abstractmethod
    def _run_training(self, X: Any, y: Any, **table_options: Any) -> Result: ...

    @abstractmethod
    def _get_convergence_warning(self) -> str | None:
        """Return the message of a ConvergenceWarning, or None."""

    def fit(self, X: Any, y: Any) -> Self:
        """Train from scratch on the rows `X` and the labels `y`."""
        rows = validate_rows(X, self)
        validate_data(self, X, y, skip_check_array=True)
        labels, classes, class_names = validate_labels(y, rows, self.floats)
        positive_classes = class_names[1:] if len(class_names) == 2 else None
        with report_nonfinite_cells(rows):
            self.result_ = self._run_training(
                rows, labels, positive=positive_classes, **self._get_table_options(rows)
            )
        self.classes_, self._names = classes, class_names
        if message := self._get_convergence_warning():
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Any:
        """Return each class's float score; for two classes, the second's. `predict` is exact."""
        scores = self._compute_scores(self._validate_prediction_rows(X))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def _get_table_options(self, rows: Any) -> dict[str, Any]:
        # As in scikit-learn, every column of a frame is a feature, whatever its name.
        features = f"1-{rows.shape[1]}" if hasattr(rows, "iloc") else None
        return {"floats": self.floats, "threads": self.threads, "features": features}

    def _validate_prediction_rows(self, X: Any) -> Any:
        check_is_fitted(self, "result_")
        rows = validate_rows(X, self)
        validate_data(self, X, reset=False, skip_check_array=True)
        return rows

    @abstractmethod
    def _compute_scores(self, rows: Any) -> Any: ...

    def _compute_exact_outputs(
        self, activation: str, layers: Sequence[Sequence[Unit]], rows: Any
    ) -> Any:
        """Return whether each output unit is provably active on each row."""
        model = build_model_dict(activation, layers)
        with report_nonfinite_cells(rows):
            prediction = predict(model, rows, no_label=True, **self._get_table_options(rows))
        return np.array(prediction.outputs, bool).reshape(prediction.rows, -1)

    def _sort_by_class(self, outputs: Sequence[Any], items: Sequence[Any]) -> list[Any]:
        """Reorder `items` from the library's case-insensitive class order to that of `classes_`."""
        if len(outputs) == 1:
            return list(items)
        items_by_class = {
            output["positive"]: item for output, item in zip(outputs, items, strict=True)
        }
        return [items_by_class[name] for name in self._names]

    def __getstate__(self) -> dict[str, Any]:
        """Omit the certificate, which contains the training rows."""
        state = dict(super().__getstate__())
        if "result_" in state:
            state["result_"] = self.result_._copy_without_certificate()
        return state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def to_float_array(rows: Any) -> Any:
    return check_array(rows, accept_sparse="csr", dtype=np.float64)


def extract_coefficients(layer: Sequence[Unit]) -> Any:
    return np.array([unit["weights"] for unit in layer], float)


def extract_intercepts(layer: Sequence[Unit]) -> Any:
    return np.array([-unit["threshold"] for unit in layer], float)


def derive_seed(random_state: Any) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
