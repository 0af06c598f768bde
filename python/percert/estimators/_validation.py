"""Checks rows and labels by scikit-learn's rules, without rounding or copying them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import type_of_target

from .._errors import InputError
from .._sklearn_models import format_class_names

_IDENTIFIER_PHRASE = re.compile(r"[^\W\d][\w.-]*( [\w.-]+)*")
_RESERVED_CELLS = frozenset({"na", "nan", "null", "true", "false", "истина", "ложь"})


def validate_rows(X: Any, estimator: object) -> Any:
    """Return `X` in a form that the library reads. The library reports NaN and infinity."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf":
        return X
    is_frame = hasattr(X, "iloc") and X.ndim == 2
    if is_frame and X.size and all(dtype.kind in "biuf" for dtype in X.dtypes):
        return X
    float_rows = check_array(X, accept_sparse=True, ensure_all_finite=False, estimator=estimator)
    # One array of floats would round fractions and long integers.
    if is_frame:
        return X.astype({name: object for name, dtype in X.dtypes.items() if dtype.kind == "O"})
    has_object_cells = isinstance(X, list) or (type(X) is np.ndarray and X.dtype == object)
    return X if has_object_cells else float_rows


@contextmanager
def report_nonfinite_cells(rows: Any) -> Iterator[None]:
    """Replace the library's error for such a cell, which suggests options that estimators lack."""
    try:
        yield
    except InputError as error:
        float_rows = check_array(
            rows, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False
        )
        if np.isfinite(float_rows.data if issparse(float_rows) else float_rows).all():
            raise
        raise InputError(
            f"X has NaN or infinity: {str(error).partition(';')[0]}", "missing_value"
        ) from None


def validate_labels(y: Any, rows: Any, floats: str) -> tuple[Any, Any, list[str]]:
    """Return the training labels, the sorted classes of `y`, and each class's label text."""
    is_integer_vector = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biu"
    values = y if is_integer_vector else column_or_1d(y, warn=True)
    classes = _find_classes(values)
    class_names = format_class_names(classes, floats)
    if classes.dtype.kind not in "biuf" and not _are_unambiguous_labels(class_names):
        return np.searchsorted(classes, values), classes, list(map(str, range(len(class_names))))
    if not hasattr(y, "iloc") or y.ndim != 1 or _may_collide_with_feature(str(y.name), rows):
        return values, classes, class_names
    # A Series names the label. As in scikit-learn, its rows are matched by position.
    is_aligned_with_frame = hasattr(rows, "iloc") and len(rows) == len(y)
    return y.set_axis(rows.index) if is_aligned_with_frame else y, classes, class_names


def _may_collide_with_feature(name: str, rows: Any) -> bool:
    return name in map(str, getattr(rows, "columns", ())) or bool(re.fullmatch(r"x\d+", name))


def _find_classes(y: Any) -> Any:
    if y.dtype.kind in "biu":
        # For the usual labels 0 and 1, min and max are much faster than np.unique.
        are_two_consecutive = len(y) and int(y.max()) - int(min_label := y.min()) == 1
        classes = (
            np.array([min_label, int(min_label) + 1], y.dtype)
            if are_two_consecutive
            else np.unique(y)
        )
    else:
        unique_labels = np.array(list(set(y)), object) if y.dtype == object else y
        assert_all_finite(unique_labels, input_name="y")
        classes = np.unique(unique_labels)
        target_type = type_of_target(classes, input_name="y", raise_unknown=True)
        if target_type not in ("binary", "multiclass"):
            raise ValueError(f"Unknown label type: {target_type}. A classifier needs classes in y.")
    if len(classes) < 2:
        raise ValueError(f"y has {len(classes)} class, but training needs two or more")
    return classes


def _are_unambiguous_labels(class_names: list[str]) -> bool:
    """The table reader would treat "NA" as missing, and "1" and "01" as one class."""
    folded_names = {name.casefold() for name in class_names}
    return all(map(_IDENTIFIER_PHRASE.fullmatch, class_names)) and len(
        folded_names - _RESERVED_CELLS
    ) == len(class_names)
