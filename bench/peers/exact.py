"""The exact solvers, each timed without starting and reading its file.

SoPlex and Z3 report their solve time, in steps of 10 ms. The timer of Debian's QSopt_ex always
reports 0, so the time until it has read its file is measured in a second run and subtracted.
"""

import re
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import process, tools
from bench.peers import solver_formats
from bench.peers.fastest_variant import FAILED, TIMED_OUT, Attempt, Variant
from bench.peers.forms import LpForm
from bench.problems.problem import Instance
from bench.process import Command

# The settings that SoPlex's manual gives for exact solving: read rationals, keep the rational
# problem, solve it exactly, and allow no tolerance.
SOPLEX_EXACT_MODE = [
    "--int:readmode=1",
    "--int:syncmode=1",
    "--int:solvemode=2",
    "--int:checkmode=2",
    "--real:feastol=0",
    "--real:opttol=0",
]

# A time limit applies to the solve, so the process also gets this long to start and read its file.
STARTUP_SECONDS = 0.1
READ_SECONDS_PER_BYTE = 5e-7


@dataclass(frozen=True)
class Solver:
    name: str
    command: Command
    version_option: str
    select_writer: Callable[[LpForm], solver_formats.Writer]
    feasible_line: str
    infeasible_line: str
    solve_seconds_pattern: str = ""
    read_finished_prefix: str = ""

    def get_version(self) -> str:
        banner = process.run_process([self.command[0], self.version_option], timeout_seconds=10)
        version_match = re.search(r"\d+(\.\d+)+", banner.stdout + banner.stderr)
        return f"{self.name} {version_match[0] if version_match else 'of unknown version'}"

    def run_attempt(self, instance: Instance, form: LpForm, timeout_seconds: float) -> Attempt:
        writer = self.select_writer(form)
        input_path = instance.get_file_path(
            f"{form.name}.{writer.__name__.removeprefix('write_')}", lambda: writer(form)
        )
        read_seconds = STARTUP_SECONDS + READ_SECONDS_PER_BYTE * input_path.stat().st_size
        completed = process.run_process([*self.command, input_path], timeout_seconds + read_seconds)
        if completed.timed_out:
            return Attempt(timeout_seconds, TIMED_OUT)
        output = f"{completed.stdout}\n{completed.stderr}"
        lines = output.splitlines()
        is_feasible, is_infeasible = self.feasible_line in lines, self.infeasible_line in lines
        seconds_match = re.search(self.solve_seconds_pattern, output)
        if completed.exit_code != 0 or is_feasible == is_infeasible or seconds_match is None:
            return Attempt(completed.seconds, FAILED)
        if self.read_finished_prefix:
            seconds = max(completed.seconds - self.measure_read_seconds(input_path), 0)
            return Attempt(seconds, form.get_verdict(is_feasible))
        return Attempt(float(seconds_match[1]), form.get_verdict(is_feasible))

    def measure_read_seconds(self, input_path: Path) -> float:
        start_time = time.perf_counter()
        with subprocess.Popen(
            [*self.command, input_path], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as child:
            for line in child.stdout or ():
                if line.startswith(self.read_finished_prefix):
                    break
            seconds = time.perf_counter() - start_time
            child.kill()
        return seconds


def list_solvers() -> list[Solver]:
    """The likely fastest comes first."""
    return [
        Solver(
            "QSopt_ex",
            [tools.find_esolver()],
            version_option="-v",
            select_writer=solver_formats.select_fastest_format,
            feasible_line="Problem Solved Exactly",
            infeasible_line="Problem Is Infeasible",
            read_finished_prefix="Time for SOLVER_READ",
        ),
        Solver(
            "SoPlex",
            [tools.find_soplex(), *SOPLEX_EXACT_MODE],
            version_option="-v3",
            select_writer=solver_formats.select_fastest_format,
            feasible_line="SoPlex status       : problem is solved [optimal]",
            infeasible_line="SoPlex status       : problem is solved [infeasible]",
            solve_seconds_pattern=r"Solving time \(sec\) *: ([\d.]+)",
        ),
        Solver(
            "Z3",
            [tools.find_z3(), "-st"],
            version_option="--version",
            select_writer=lambda _: solver_formats.write_smt2,
            feasible_line="sat",
            infeasible_line="unsat",
            solve_seconds_pattern=r":time +([\d.]+)",
        ),
    ]


def make_variants(
    solvers: Sequence[Solver], instance: Instance, forms: Sequence[LpForm]
) -> list[Variant]:
    return [
        Variant(f"{solver.name}, {form.name}", partial(solver.run_attempt, instance, form))
        for solver in solvers
        for form in forms
    ]
