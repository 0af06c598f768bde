"""The classifiers with one unit for each class."""

from __future__ import annotations

from typing import Any, Literal

from sklearn.utils.validation import check_is_fitted

from .._result import Result
from .._sklearn_models import Unit
from .._training import adaline, train
from .._types import Floats, Number, Ties
from ._base import Classifier, derive_seed, extract_coefficients, extract_intercepts, to_float_array


class _LinearClassifier(Classifier):
    @property
    def coef_(self) -> Any:
        """The weights as floats: one row for two classes, otherwise one for each class."""
        return extract_coefficients(self._get_runs())

    @property
    def intercept_(self) -> Any:
        """The negated thresholds, as floats."""
        return extract_intercepts(self._get_runs())

    @property
    def n_iter_(self) -> int:
        """The epoch count of the longest run."""
        return int(max(run["epochs"] for run in self._get_runs()))

    def predict(self, X: Any) -> Any:
        """Return the argmax of the exact scores; for two classes, the second if positive."""
        rows = self._validate_prediction_rows(X)
        is_active = self._compute_exact_outputs(*self._get_network(), rows)
        return self.classes_.take(
            is_active[:, 0] if len(self.classes_) == 2 else is_active.argmax(axis=1)
        )

    def _get_runs(self) -> list[Any]:
        check_is_fitted(self, "result_")
        runs = [self.result_] if len(self.classes_) == 2 else self.result_.results
        return self._sort_by_class(runs, runs)

    def _get_network(self) -> tuple[str, list[list[Unit]]]:
        units = [
            {"weights": run["weights"], "threshold": run["threshold"]} for run in self._get_runs()
        ]
        return "step" if len(units) == 1 else "argmax", [units]

    def _compute_scores(self, rows: Any) -> Any:
        return to_float_array(rows) @ self.coef_.T + self.intercept_


class Perceptron(_LinearClassifier):
    """Rosenblatt's perceptron in exact arithmetic, by `percert.train`.

    Multiclass training is one-versus-rest. `fit` warns if a run cycles or reaches `max_epochs`.

    Parameters
    ----------
    max_epochs : The maximum number of epochs.
    rate : The learning rate, an exact positive number.
    ties : "negative" if a score of 0 means the first class; "mistake" if training corrects it in
        both classes, as scikit-learn's Perceptron does.
    init : "zero" or "random".
    bias_input : The threshold is updated by rate * bias_input**2, so 0 fits no intercept.
    stop_error : Stop when fewer rows than this are misclassified.
    shuffle : Shuffle the rows in each epoch. This disables cycle detection.
    random_state : The seed of `shuffle` and a random `init`.
    floats : "decimal" reads a float as its shortest round-trip decimal, "binary" as its bits.
    threads : The default is all cores. The weights do not depend on it.

    Attributes
    ----------
    result_ : The `percert.Result`, with the exact weights, the outcome and the certificate.
    coef_, intercept_, classes_, n_iter_, n_features_in_, feature_names_in_ : As in scikit-learn.
    """

    def __init__(
        self,
        *,
        max_epochs: int = 1000,
        rate: Number = 1,
        ties: Ties = "negative",
        init: str = "zero",
        bias_input: Number = 1,
        stop_error: int | None = None,
        shuffle: bool = False,
        random_state: Any = 0,
        floats: Floats = "decimal",
        threads: int | None = None,
    ) -> None:
        self.max_epochs = max_epochs
        self.rate = rate
        self.ties = ties
        self.init = init
        self.bias_input = bias_input
        self.stop_error = stop_error
        self.shuffle = shuffle
        self.random_state = random_state
        self.floats = floats
        self.threads = threads

    def _run_training(self, X: Any, y: Any, **table_options: Any) -> Result:
        return train(
            X,
            y,
            max_epochs=self.max_epochs,
            rate=self.rate,
            ties=self.ties,
            init=self.init,
            bias_input=self.bias_input,
            stop_error=self.stop_error,
            shuffle=self.shuffle,
            seed=derive_seed(self.random_state),
            **table_options,
        )

    def _get_convergence_warning(self) -> str | None:
        if self.result_.outcome == "cycled":
            return (
                "Training cycles, so it never converges. print(estimator.result_) shows the cycle."
            )
        if self.result_.outcome == "undecided":
            return (
                f"Training has not converged at max_epochs={self.max_epochs}. "
                "print(estimator.result_) reports whether it can converge."
            )
        return None


class Adaline(_LinearClassifier):
    """Widrow and Hoff's delta rule, by `percert.adaline`.

    Multiclass training is one-versus-rest. Convergence is slow on features of very different
    scales, so precede it with a scaler. `fit` warns if a run diverges or stops at a limit.

    Parameters
    ----------
    max_epochs : The epoch count. The default is 10 to 10,000, depending on the table size.
    rate : The learning rate, an exact positive number. The default is stable.
    batch : Make one update per epoch, with the summed gradient.
    no_bias : Fit no intercept.
    arithmetic : "float" or "exact". The default is exact if the numbers stay short.
    run_only : If False, `result_` also has the exact `stable`, `optimum` and `limit`.
    floats, threads : As for `Perceptron`.

    Attributes
    ----------
    result_ : The `percert.Result`, with the exact weights and error.
    coef_, intercept_, classes_, n_iter_, n_features_in_, feature_names_in_ : As in scikit-learn.
    """

    def __init__(
        self,
        *,
        max_epochs: int | None = None,
        rate: Number | None = None,
        batch: bool = False,
        no_bias: bool = False,
        arithmetic: Literal["exact", "float"] | None = None,
        run_only: bool = True,
        floats: Floats = "decimal",
        threads: int | None = None,
    ) -> None:
        self.max_epochs = max_epochs
        self.rate = rate
        self.batch = batch
        self.no_bias = no_bias
        self.arithmetic = arithmetic
        self.run_only = run_only
        self.floats = floats
        self.threads = threads

    def _run_training(self, X: Any, y: Any, **table_options: Any) -> Result:
        return adaline(
            X,
            y,
            max_epochs=self.max_epochs,
            rate=self.rate,
            batch=self.batch,
            no_bias=self.no_bias,
            arithmetic=self.arithmetic,
            run_only=self.run_only,
            **table_options,
        )

    def _get_convergence_warning(self) -> str | None:
        for run in self._get_runs():
            if run["outcome"] == "diverged" or ("stable" in run and run["stable"] is False):
                return f"The delta rule diverges at rate={self.rate}. The default rate is stable."
            if run["outcome"] == "undecided":
                return f"The run stopped after {run['epochs']} epochs: {run['stopped']}."
        return None
