"""The Moebius transform as an in-place NumPy butterfly. Only the subtractions are counted."""

import time
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from bench.repetition import repeat_measurement


@dataclass(frozen=True)
class TimedTransform:
    seconds: float


def get_version() -> str:
    return f"NumPy {np.__version__}"


def compute_coefficients(table: NDArray[np.uint8]) -> tuple[NDArray[np.int32], float]:
    """The coefficients of a table with one entry for each input, and the median seconds."""
    values = np.empty(table.size, dtype=np.int32)

    def time_transform() -> TimedTransform:
        values[:] = table
        start_time = time.perf_counter()
        for level in range(table.size.bit_length() - 1):
            pairs = values.reshape(-1, 2, 1 << level)
            pairs[:, 1] -= pairs[:, 0]
        return TimedTransform(time.perf_counter() - start_time)

    return values, median(run.seconds for run in repeat_measurement(time_transform))
