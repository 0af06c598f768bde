"""A separation diagnosis by HiGHS, in floating point. Only the time inside its `run` counts.

With the signed rows as the columns of M, one program finds the rows that are not separated:
maximise the sum of z subject to M(z + u) = 0, 0 <= z <= 1 and u >= 0. The faster of simplex and
interior point counts. Unless the rows overlap, M k = -s e_j with k >= 0 then has no solution
exactly if coefficient j takes the sign s. These share one model, so each starts from the basis
before it, and a sign that the first program's dual solution shows is not solved for.
"""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize._highspy._core import HighsLp, HighsModelStatus, _Highs

from bench.problems.sample import Array

ZERO_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Diagnosis:
    seconds: float
    lp_count: int
    is_complete: bool
    separated_rows: int | None


def run_diagnosis(signed_rows: Array, timeout: float) -> Diagnosis:
    """The columns are independent."""
    row_count, column_count = signed_rows.shape
    matrix = sparse.csc_array(signed_rows.T)
    ones, zeros = np.ones(row_count), np.zeros(row_count)
    doubled_matrix = sparse.hstack([matrix, matrix], format="csc")
    seconds, solution = timeout, None
    for method in ("simplex", "ipm"):
        solver = _create_solver(
            doubled_matrix, np.r_[-ones, zeros], np.r_[ones, ones * np.inf], method
        )
        elapsed_seconds = _time_solver(solver, seconds)
        if elapsed_seconds < seconds and solver.getModelStatus() == HighsModelStatus.kOptimal:
            seconds, solution = elapsed_seconds, solver.getSolution()
    if solution is None:
        return Diagnosis(timeout, 1, False, None)
    separated_count = int(np.sum(np.array(solution.col_value[:row_count]) < 0.5))
    dual_direction = -np.array(solution.row_dual)
    undecided_signs = [
        (j, s)
        for j in range(column_count)
        for s in (1, -1)
        if separated_count and s * dual_direction[j] < ZERO_TOLERANCE
    ]
    solver = _create_solver(matrix, zeros, ones * np.inf, "simplex")
    for index, (j, sign) in enumerate(undecided_signs):
        solver.changeRowBounds(j, -sign, -sign)
        seconds += _time_solver(solver, timeout - seconds)
        if seconds >= timeout:
            return Diagnosis(timeout, index + 2, False, separated_count)
        solver.changeRowBounds(j, 0, 0)
    return Diagnosis(seconds, len(undecided_signs) + 1, True, separated_count)


def _create_solver(matrix: Any, costs: Array, upper_bounds: Array, method: str) -> Any:
    model = HighsLp()
    model.num_row_, model.num_col_ = matrix.shape
    model.a_matrix_.num_row_, model.a_matrix_.num_col_ = matrix.shape
    model.a_matrix_.start_ = matrix.indptr
    model.a_matrix_.index_ = matrix.indices
    model.a_matrix_.value_ = matrix.data
    model.col_cost_ = costs
    model.col_lower_, model.col_upper_ = np.zeros(len(upper_bounds)), upper_bounds
    model.row_lower_ = model.row_upper_ = np.zeros(matrix.shape[0])
    solver = _Highs()
    options = {"output_flag": False, "threads": 1, "presolve": "off", "solver": method}
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.passModel(model)
    return solver


def _time_solver(solver: Any, timeout_seconds: float) -> float:
    # HiGHS applies its limit to all of a model's runs together.
    solver.setOptionValue("time_limit", solver.getRunTime() + timeout_seconds)
    start_time = time.perf_counter()
    solver.run()
    return time.perf_counter() - start_time
