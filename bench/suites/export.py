"""The time that Lean, Z3 and cvc5 take to check exported proofs.

Each problem's certificate is exported to Lean and to SMT-LIB, and each prover checks its file once,
end to end; Lean runs on one thread. Lean's time includes the lemmas that the file carries.
It must list no axiom but its standard three, and the solvers must answer unsat. The target is for
the main list.
"""

import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import percert, process, targets, tools
from bench.problems import real
from bench.problems.problem import Instance, Problem
from bench.process import Command, CompletedRun
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

PROBLEMS = [real.SONAR, real.IONOSPHERE]
HELD_OUT_PROBLEMS = [real.HEART, real.WDBC, real.SPAMBASE, real.MUSK]
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def run_suite(settings: Settings) -> Report:
    lean, z3, cvc5 = tools.find_lean(), tools.find_z3(), tools.find_cvc5()
    versions = [
        _run_checked([item, "--version"]).stdout.splitlines()[0] for item in (lean, z3, cvc5)
    ]
    report = Report(settings, peer_versions=versions)

    def measure_problem(_: Problem, instance: Instance) -> Row:
        with TemporaryDirectory() as directory:
            certificate_path, lean_path, smt_path = (
                Path(directory) / n for n in ("p.json", "P.lean", "p.smt2")
            )
            base_command = percert.build_separable_command(
                settings.percert, instance.get_table_path()
            )
            result = percert.time_command([*base_command, "--certificate", certificate_path]).result
            export_command: Command = [settings.percert, "export", certificate_path, "--to"]
            export_runs = repeat_measurement(
                lambda: _run_checked([*export_command, "lean", "-o", lean_path])
            )
            _run_checked([*export_command, "smt2", "-o", smt_path])
            seconds, peak_mebibytes = _check_in_lean(lean, lean_path)
            row = {
                "Verdict": result["verdict"],
                "Export (s)": format_number(median(item.seconds for item in export_runs)),
                "Lean (s)": format_number(seconds),
                "Lean (MiB)": format_number(peak_mebibytes),
                "Z3 (s)": format_number(_time_smt_solver(z3, smt_path)),
                "cvc5 (s)": format_number(_time_smt_solver(cvc5, smt_path)),
            }
        if not settings.held_out:
            report.add_upper_bound(f"Lean, {instance.name}", targets.LEAN_SECONDS, seconds, "s")
        return row

    add_rows(report, HELD_OUT_PROBLEMS if settings.held_out else PROBLEMS, measure_problem)
    return report


def _check_in_lean(lean: Path, lean_path: Path) -> tuple[float, float]:
    completed, peak_mebibytes = process.run_with_peak_memory(
        [lean, "--threads=1", lean_path], percert.TIMEOUT_SECONDS
    )
    axiom_lists = re.findall(r"depends on axioms: \[([^]]*)]", completed.stdout)
    axioms = {name.strip() for item in axiom_lists for name in item.split(",")}
    if completed.exit_code != 0 or not axiom_lists or not axioms <= STANDARD_AXIOMS:
        raise BenchError(f"Lean did not accept the file: {completed.stdout[:500] or 'out of time'}")
    return completed.seconds, peak_mebibytes


def _time_smt_solver(solver: Path, smt_path: Path) -> float:
    completed = _run_checked([solver, smt_path])
    if completed.stdout != "unsat\n":
        raise BenchError(f"{solver.name} answered {completed.stdout[:500]}")
    return completed.seconds


def _run_checked(command: Command) -> CompletedRun:
    completed = process.run_process(command, percert.TIMEOUT_SECONDS)
    if completed.exit_code != 0:
        raise BenchError(f"{command[0]} failed: {completed.stderr[:500] or completed.stdout[:500]}")
    return completed
