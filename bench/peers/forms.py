"""Separability as a linear feasibility problem, in its two forms.

With A the rows y (x, -1), a sample is separable exactly if the primal A v >= 1 has a solution,
and by Farkas's lemma exactly if the dual A'u = 0, sum(u) = 1, u >= 0 has none.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bench.problems.sample import Array, Sample, format_array


@dataclass(frozen=True)
class LpForm:
    """The dual is `matrix v = right_side, v >= 0`; the primal `matrix v >= right_side`."""

    is_dual: bool
    matrix: sparse.csr_array
    rhs: Array

    @property
    def name(self) -> str:
        return "dual" if self.is_dual else "primal"

    @property
    def relation(self) -> str:
        return "=" if self.is_dual else ">="

    def get_verdict(self, is_feasible: bool) -> str:
        return "not-separable" if is_feasible == self.is_dual else "separable"

    def get_variable_names(self) -> list[str]:
        return [f"v{column}" for column in range(self.matrix.shape[1])]

    def format_constraints(
        self, formatter: Callable[[float], str]
    ) -> Iterator[tuple[list[str], int]]:
        """Each row's terms, formatted as coefficient, space and variable, and its right side."""
        coefficients = format_array(self.matrix.data, lambda value: formatter(value) + " ")
        names = np.array(self.get_variable_names(), dtype=object)[self.matrix.indices]
        for row, rhs in enumerate(self.rhs):
            entries = slice(*self.matrix.indptr[row : row + 2])
            yield (coefficients[entries] + names[entries]).tolist(), int(rhs)


def build_lp_forms(sample: Sample) -> list[LpForm]:
    """The dual, then the primal, which is usually the slower. Columns of zeros are dropped."""
    signed_rows = sample.get_augmented_features() * np.where(sample.positive, 1, -1)[:, np.newaxis]
    matrix = sparse.csr_array(signed_rows[:, signed_rows.any(axis=0)])
    row_count, column_count = matrix.shape
    dual = sparse.csr_array(sparse.vstack([matrix.T, np.ones((1, row_count))]))
    return [
        LpForm(is_dual=True, matrix=dual, rhs=np.append(np.zeros(column_count), 1)),
        LpForm(is_dual=False, matrix=matrix, rhs=np.ones(row_count)),
    ]
