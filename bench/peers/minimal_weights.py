"""The minimum sum of a game's weights, by SCIP in exact mode and by HiGHS in floating point.

Both get the minimal winning and maximal losing coalitions, which cost them nothing to list. SCIP
is timed end to end. Of HiGHS only the call of its own `run` counts.
"""

import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize._highspy._core import HighsModelStatus, _Highs

from bench import process
from bench.peers.fastest_variant import FAILED, TIMED_OUT, Attempt, Variant
from bench.problems.games import Game


def format_lp(game: Game) -> Iterator[str]:
    names = [f"w{j}" for j in range(len(game.weights))]
    yield f"Minimize\n obj: {' + '.join(names)}\nSubject To\n"
    for coalitions, relation in zip(
        game.enumerate_boundary_coalitions(), (">= 0", "<= -1"), strict=True
    ):
        for members in coalitions:
            terms = "".join(f" + {names[j]}" for j in np.flatnonzero(members))
            yield f"{terms} - q {relation}\n"
    yield f"General\n {' '.join(names)} q\nEnd\n"


def get_scip_version(program: Path) -> str:
    return (
        process.run_process([program, "--version"], 10)
        .stdout.split(" [")[0]
        .replace(" version", "")
    )


def make_scip_variants(program: Path, path: Path) -> list[Variant]:
    return [Variant("exact", partial(_run_scip, program, path))]


def make_highs_variants(path: Path) -> list[Variant]:
    return [
        Variant(f"presolve {value}", partial(_run_highs, path, value)) for value in ("off", "on")
    ]


def _run_scip(program: Path, path: Path, timeout_seconds: float) -> Attempt:
    scip_commands = ["set exact enable TRUE", f"read {path}", "optimize", "quit"]
    completed = process.run_process(
        [
            program,
            *(argument for scip_command in scip_commands for argument in ("-c", scip_command)),
        ],
        timeout_seconds,
    )
    if completed.timed_out:
        return Attempt(completed.seconds, TIMED_OUT)
    bound_match = re.search(r"^Exact Primal Bound *: \+?(\d+)$", completed.stdout, re.MULTILINE)
    is_solved = bound_match and "optimal solution found" in completed.stdout
    return Attempt(completed.seconds, bound_match[1] if bound_match and is_solved else FAILED)


def _run_highs(path: Path, presolve: str, timeout_seconds: float) -> Attempt:
    solver = _Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "presolve": presolve}
    for name, value in (options | {"time_limit": timeout_seconds}).items():
        solver.setOptionValue(name, value)
    solver.readModel(str(path))
    start_time = time.perf_counter()
    solver.run()
    seconds = time.perf_counter() - start_time
    if seconds > timeout_seconds or solver.getModelStatus() == HighsModelStatus.kTimeLimit:
        return Attempt(seconds, TIMED_OUT)
    if solver.getModelStatus() != HighsModelStatus.kOptimal:
        return Attempt(seconds, FAILED)
    return Attempt(seconds, str(round(solver.getObjectiveValue())))
