"""HiGHS through SciPy's linprog. It works in floating point and proves nothing.

Unless `includes_wrapper` is set, only the call of HiGHS's own `run` is counted: presolve, solve and
postsolve. SciPy's checks and conversions, loading the model into HiGHS and fetching the solution
are left out.
"""

import time
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any
from unittest import mock

import numpy as np
import scipy
from scipy.optimize import OptimizeWarning, linprog
from scipy.optimize._highspy._core import _Highs

from bench.peers.fastest_variant import FAILED, TIMED_OUT, Attempt, Variant
from bench.peers.forms import LpForm

METHODS = {"simplex": "highs-ds", "interior point": "highs-ipm"}
OPTIMAL, LIMIT_REACHED, INFEASIBLE = 0, 1, 2


def get_version() -> str:
    return f"HiGHS {_Highs().version()} in SciPy {scipy.__version__}"


def make_variants(forms: Sequence[LpForm], includes_wrapper: bool = False) -> list[Variant]:
    return [
        Variant(
            f"{form.name}, {name}{', presolve' if presolve else ''}",
            partial(_run_attempt, form, method, presolve, includes_wrapper),
        )
        for presolve in (False, True)
        for form in forms
        for name, method in METHODS.items()
    ]


def _run_attempt(
    form: LpForm, method: str, presolve: bool, includes_wrapper: bool, timeout_seconds: float
) -> Attempt:
    if form.is_dual:
        constraints = {"A_eq": form.matrix, "b_eq": form.rhs, "bounds": (0, None)}
    else:
        constraints = {"A_ub": -form.matrix, "b_ub": -form.rhs, "bounds": (None, None)}
    options = {"presolve": presolve, "time_limit": timeout_seconds, "threads": 1}
    untimed_run = _Highs.run
    durations = []

    def time_solver_run(solver: Any) -> Any:
        start_time = time.perf_counter()
        status = untimed_run(solver)
        durations.append(time.perf_counter() - start_time)
        return status

    # SciPy hands `threads` on to HiGHS, but warns that it does not know the option itself.
    with (
        warnings.catch_warnings(action="ignore", category=OptimizeWarning),
        mock.patch.object(_Highs, "run", time_solver_run),
    ):
        objective = np.zeros(form.matrix.shape[1])
        start_time = time.perf_counter()
        status = linprog(objective, **constraints, method=method, options=options).status
        seconds = time.perf_counter() - start_time if includes_wrapper else sum(durations)
    # HiGHS checks its time limit only periodically, and may answer long after the limit.
    if seconds > timeout_seconds:
        return Attempt(seconds, TIMED_OUT)
    outcomes = {
        OPTIMAL: form.get_verdict(is_feasible=True),
        INFEASIBLE: form.get_verdict(is_feasible=False),
        LIMIT_REACHED: TIMED_OUT,
    }
    return Attempt(seconds, outcomes.get(status, FAILED))
