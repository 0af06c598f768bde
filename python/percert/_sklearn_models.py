"""Conversion of fitted scikit-learn classifiers to percert models.

A linear classifier predicts its second class where `coef_ . x + intercept_` is positive or, with
more classes, the first class with the largest such score. These are percert's `step` unit and
`argmax` layer, ties included. A scaler is x -> a * x + b in each column, so it folds into the
weights without rounding.

Only scikit-learn's own classes are recognised, since a subclass may predict in another way.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from math import lcm
from numbers import Real
from typing import Any

from ._errors import InputError
from ._numbers import format_number

Unit = dict[str, Any]

_LINEAR_CLASSIFIERS = (
    "LinearDiscriminantAnalysis",
    "LinearSVC",
    "LogisticRegression",
    "LogisticRegressionCV",
    "PassiveAggressiveClassifier",
    "Perceptron",
    "RidgeClassifier",
    "RidgeClassifierCV",
    "SGDClassifier",
)
_LIBSVM_CLASSIFIERS = ("NuSVC", "SVC")
_SCALERS = ("MaxAbsScaler", "MinMaxScaler", "RobustScaler", "StandardScaler")
_PARAMETER_SEARCHES = (
    "GridSearchCV",
    "HalvingGridSearchCV",
    "HalvingRandomSearchCV",
    "RandomizedSearchCV",
)

# Every double, and its shortest decimal, is an integer multiple of the reciprocal of this.
_FLOAT_DENOMINATOR = 10**1074


class NetworkClassifier(ABC):
    """A classifier that provides its exact network. percert's estimators implement it."""

    classes_: Any
    result_: Any

    @abstractmethod
    def _get_network(self) -> tuple[str, list[list[Unit]]]:
        """Return the activation and the exact layers, with outputs in the order of `classes_`."""


def convert_estimator(estimator: Any, floats: str = "decimal") -> dict[str, Any]:
    """Return the model of a fitted classifier, or of a pipeline of scalers that ends in one."""
    steps = list(_iterate_steps(estimator))
    if not steps:
        raise InputError("the pipeline has no classifier", "unsupported")
    *scalers, classifier = steps
    read_floats = _FloatReader(use_binary_floats=floats == "binary")
    is_percert_classifier = isinstance(classifier, NetworkClassifier)
    if is_percert_classifier:
        _require_fitted(classifier)
        activation, layers = classifier._get_network()
    else:
        activation, layers = _extract_linear_network(classifier, read_floats)
    for scaler in reversed(scalers):
        factors, shifts = _extract_affine_map(scaler, read_floats)
        layers = [[_fold_affine_map(unit, factors, shifts) for unit in layers[0]], *layers[1:]]
    if _get_sklearn_class_name(classifier) in _LIBSVM_CLASSIFIERS:
        layers = [[_make_ties_positive(layers[0][0])]]

    model = build_model_dict(activation, layers)
    if hasattr(steps[0], "feature_names_in_"):
        model["feature_names"] = steps[0].feature_names_in_.tolist()
    model["outputs"] = _describe_outputs(
        format_class_names(classifier.classes_, floats), model.get("feature_names", [])
    )
    # A model may be used as a truth table only if its inputs are known to be binary.
    model["binary_inputs"] = (
        is_percert_classifier and not scalers and classifier.result_.binary_inputs
    )
    return model


def build_model_dict(activation: str, layers: Sequence[Sequence[Unit]]) -> dict[str, Any]:
    return {
        "format": "percert-network",
        "version": 1,
        "inputs": len(layers[0][0]["weights"]),
        "activation": activation,
        "layers": layers,
    }


def format_class_names(classes: Any, floats: str) -> list[str]:
    """Format a classifier's labels as table cells."""
    return [
        str(
            Fraction(format_number(label, floats))
            if isinstance(label, Real) and not isinstance(label, bool)
            else label
        )
        for label in classes
    ]


def _parse_cell(name: str) -> object:
    try:
        number = Decimal(name)
    except InvalidOperation:
        return name.strip()
    return number if number.is_finite() else name


def _describe_outputs(class_names: list[str], feature_names: list[str]) -> list[dict[str, str]]:
    names_by_value: dict[object, str] = {}
    for name in class_names:
        if (existing_name := names_by_value.setdefault(_parse_cell(name), name)) != name:
            raise InputError(
                f"the classes {existing_name!r} and {name!r} parse as the same label; rename one",
                "ambiguous_input",
            )
    label = "y"
    while label in feature_names:
        label += "_"
    return [
        {
            "label": label,
            "positive": name,
            "negative": ",".join(n for n in class_names if n != name),
        }
        for name in (class_names[1:] if len(class_names) == 2 else class_names)
    ]


def _get_sklearn_class_name(step: object) -> str | None:
    return type(step).__name__ if type(step).__module__.startswith("sklearn.") else None


def _iterate_steps(estimator: Any) -> Iterator[Any]:
    if _get_sklearn_class_name(estimator) == "Pipeline":
        for _, step in estimator.steps:
            if step not in (None, "passthrough"):
                yield from _iterate_steps(step)
    elif _get_sklearn_class_name(estimator) in _PARAMETER_SEARCHES:
        if not hasattr(estimator, "best_estimator_"):
            raise InputError(
                "the search has no best_estimator_; fit it with refit=True", "unsupported"
            )
        yield from _iterate_steps(estimator.best_estimator_)
    else:
        yield estimator


def _require_fitted(step: Any) -> None:
    if not hasattr(step, "n_features_in_"):
        raise InputError(f"the {type(step).__name__} is not fitted", "unsupported")


class _FloatReader:
    """Reads fitted floats like table cells, so a cell equal to its column's mean maps to 0."""

    def __init__(self, use_binary_floats: bool) -> None:
        self._use_binary_floats = use_binary_floats

    def __call__(self, values: Any, step: object) -> list[Fraction]:
        import numpy as np

        values = np.ravel(values)
        if not np.isfinite(values).all():
            raise InputError(
                f"the {type(step).__name__} has a fitted value that is not finite", "invalid_value"
            )
        return list(map(Fraction, values.tolist() if self._use_binary_floats else map(str, values)))


def _extract_linear_network(
    classifier: Any, read_floats: _FloatReader
) -> tuple[str, list[list[Unit]]]:
    import numpy as np

    class_name = _get_sklearn_class_name(classifier)
    if class_name not in _LINEAR_CLASSIFIERS + _LIBSVM_CLASSIFIERS:
        raise InputError(
            f"{type(classifier).__name__} is not a supported classifier; percert reads its "
            f"own, and scikit-learn's {', '.join(_LINEAR_CLASSIFIERS + _LIBSVM_CLASSIFIERS)}",
            "unsupported",
        )
    _require_fitted(classifier)
    class_count = len(classifier.classes_)
    if class_count < 2:
        raise InputError(f"the {class_name} was fitted to one class", "unsupported")
    if class_name in _LIBSVM_CLASSIFIERS and classifier.kernel != "linear":
        raise InputError(
            f"the {class_name} has the kernel {classifier.kernel!r}, which is not linear",
            "unsupported",
        )
    if class_name in _LIBSVM_CLASSIFIERS and class_count > 2:
        raise InputError(
            f"an {class_name} of {class_count} classes uses one-versus-one voting, which is not "
            "an argmax of linear scores; use LinearSVC",
            "unsupported",
        )
    if class_name.startswith("Ridge") and classifier._label_binarizer.y_type_.startswith(
        "multilabel"
    ):
        raise InputError(
            f"the {class_name} was fitted to several label columns; fit one for each", "unsupported"
        )

    coef = classifier.coef_
    weight_rows = np.atleast_2d(coef.toarray() if hasattr(coef, "toarray") else coef)
    intercepts = read_floats(np.broadcast_to(classifier.intercept_, len(weight_rows)), classifier)
    units = [
        {"weights": read_floats(row, classifier), "threshold": -intercept}
        for row, intercept in zip(weight_rows, intercepts, strict=True)
    ]
    return "step" if class_count == 2 else "argmax", [units]


def _extract_affine_map(
    scaler: Any, read_floats: _FloatReader
) -> tuple[list[Fraction], list[Fraction]]:
    """Return the factor a and the shift b of each column."""
    class_name = _get_sklearn_class_name(scaler)
    if class_name not in _SCALERS:
        raise InputError(
            f"the pipeline's {type(scaler).__name__} cannot be folded into the weights, as "
            f"{', '.join(_SCALERS)} can; pass the steps after it, and the transformed rows",
            "unsupported",
        )
    if getattr(scaler, "clip", False):
        raise InputError(
            f"the pipeline's {class_name} has clip=True, so it is not linear", "unsupported"
        )
    _require_fitted(scaler)
    if class_name == "MinMaxScaler":
        return read_floats(scaler.scale_, scaler), read_floats(scaler.min_, scaler)

    feature_count = scaler.n_features_in_
    centres, scales = [Fraction(0)] * feature_count, [Fraction(1)] * feature_count
    if class_name == "StandardScaler" and scaler.with_mean:
        centres = read_floats(scaler.mean_, scaler)
    if class_name == "RobustScaler" and scaler.with_centering:
        centres = read_floats(scaler.center_, scaler)
    if scaler.scale_ is not None:
        scales = read_floats(scaler.scale_, scaler)
    return [1 / s for s in scales], [-c / s for c, s in zip(centres, scales, strict=True)]


def _fold_affine_map(unit: Unit, factors: list[Fraction], shifts: list[Fraction]) -> Unit:
    """Return the unit whose output at x is that of `unit` at a * x + b."""
    weights = unit["weights"]
    if len(weights) != len(factors):
        raise InputError(
            f"a scaler outputs {len(factors)} columns, but the next step expects {len(weights)}",
            "input_mismatch",
        )
    return {
        "weights": [w * a for w, a in zip(weights, factors, strict=True)],
        "threshold": unit["threshold"] - sum(w * b for w, b in zip(weights, shifts, strict=True)),
    }


def _make_ties_positive(unit: Unit) -> Unit:
    """LIBSVM assigns a score of 0 to the second class.

    On float inputs a score is an integer multiple of `score_resolution`, so lowering the threshold
    by half of that changes only the ties.
    """
    denominator = lcm(*(value.denominator for value in (*unit["weights"], unit["threshold"])))
    score_resolution = Fraction(1, denominator * _FLOAT_DENOMINATOR)
    return {"weights": unit["weights"], "threshold": unit["threshold"] - score_resolution / 2}
