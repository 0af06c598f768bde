"""Runs percert's commands and parses their JSON results."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from bench import process
from bench.process import Command, CompletedRun
from bench.repetition import repeat_measurement
from bench.settings import BenchError

TIMEOUT_SECONDS = 120.0
EXIT_DECIDED = 0
EXIT_UNDECIDED = 3

CommandResult = dict[str, Any]


@dataclass(frozen=True)
class Timing:
    """One result, and median seconds."""

    result: CommandResult
    read_seconds: float
    solve_seconds: float
    process_seconds: float


def build_separable_command(program: Path, table_path: Path, thread_count: int = 1) -> Command:
    return [program, "separable", table_path, "--json", "--threads", str(thread_count)]


def build_train_command(program: Path, table_path: Path, max_epochs: int) -> Command:
    options = ["--json", "--ties", "mistake", "--max-epochs", str(max_epochs), "--threads", "1"]
    return [program, "train", table_path, *options]


def time_command(command: Command) -> Timing:
    runs = repeat_measurement(
        lambda: _require_result(process.run_process(command, TIMEOUT_SECONDS))
    )
    results = [json.loads(run.stdout) for run in runs]
    return Timing(
        result=results[0],
        read_seconds=median(result["seconds"]["read"] for result in results),
        solve_seconds=median(result["seconds"]["solve"] for result in results),
        process_seconds=median(run.seconds for run in runs),
    )


def measure_peak_memory(command: Command) -> tuple[CommandResult, float]:
    completed, peak_mebibytes = process.run_with_peak_memory(command, TIMEOUT_SECONDS)
    return json.loads(_require_result(completed).stdout), peak_mebibytes


def verify_separability(program: Path, table_path: Path, verdict: str) -> None:
    verify_command(build_separable_command(program, table_path), verdict)


def verify_command(base_command: Command, verdict: str, key: str = "verdict") -> None:
    """Fails unless percert certifies this verdict and percert-check accepts the certificate."""
    checker_path = Path(base_command[0]).with_name("percert-check")
    if not checker_path.exists():
        raise BenchError(f"{checker_path} is missing")
    with TemporaryDirectory() as directory:
        certificate_path = Path(directory) / "certificate.json"
        command = [*base_command, "--certificate", certificate_path]
        certified_verdict = json.loads(
            _require_result(process.run_process(command, TIMEOUT_SECONDS)).stdout
        )[key]
        if certified_verdict != verdict:
            raise BenchError(f"percert said {verdict}, and {certified_verdict} with a certificate")
        checker_run = process.run_process([checker_path, certificate_path], TIMEOUT_SECONDS)
    if checker_run.exit_code != 0:
        raise BenchError(
            f"percert-check did not accept the certificate: {_describe_failure(checker_run)}"
        )


def _require_result(completed: CompletedRun) -> CompletedRun:
    if completed.exit_code not in (EXIT_DECIDED, EXIT_UNDECIDED):
        raise BenchError(f"percert gave no result: {_describe_failure(completed)}")
    return completed


def _describe_failure(completed: CompletedRun) -> str:
    if completed.timed_out:
        return f"stopped after {TIMEOUT_SECONDS:g} s"
    return f"exit code {completed.exit_code}. {completed.stderr}".strip()
