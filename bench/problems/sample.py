"""Labelled rows, and the decimal format of their numbers that every exact program reads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Sample:
    features: Array
    positive: NDArray[np.bool_]

    def is_integral(self) -> bool:
        return np.array_equal(self.features, np.rint(self.features))

    def get_augmented_features(self) -> Array:
        """Doubles with a last column of -1, whose weight is the threshold."""
        return np.column_stack([self.features, np.full(len(self.features), -1.0)])


def format_decimal(value: float) -> str:
    """The shortest decimal that reads back as this double: as written, for the real data."""
    return np.format_float_positional(float(value) + 0.0, trim="-")


def format_array(values: Array, formatter: Callable[[float], str] = format_decimal) -> Array:
    """An array of strings of the same shape. Each distinct value is formatted once."""
    codes, unique_values = pd.factorize(values.ravel())
    literals = np.array([formatter(value) for value in unique_values], dtype=object)
    return np.reshape(literals[codes], values.shape)
