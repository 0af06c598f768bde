"""The census and the search for counterexamples, end to end on two threads, one run each.

Counts, minimum weights and the sizes of counterexamples must be the published ones. Nine inputs are
counted in one process, and as four shards, the first of which is killed and resumed. The cost of
ten inputs is estimated from shards that are drawn at random, on one thread. The held-out list has
other shards and other conjectures, and leaves the rest out.
"""

import json
import random
from collections.abc import Callable
from functools import partial
from math import sqrt
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

from bench import process, targets
from bench.percert import CommandResult
from bench.process import Command
from bench.report import Report, Row, format_number
from bench.settings import BenchError, Settings
from bench.suites.driver import add_named_rows

# Functions (OEIS A000609), classes (partial sums of A000619) and self-dual classes (A001532).
PUBLISHED_COUNTS = {
    8: (17561539552946, 2730166, 175428),
    9: (144130531453121108, 993061484, 52980624),
}
MAX_MINIMAL_WEIGHTS = {6: 9, 7: 18, 8: 42}
# Each with the inputs at which it first fails.
CONJECTURES = {
    "unate": ("unate -> threshold", 4),
    "regular": ("regular -> threshold", 6),
    "weights": ("threshold -> max_weight <= n", 6),
    "asummable": ("asummable(2) -> threshold", 9),
}
HELD_OUT_CONJECTURES = {
    "self-dual": ("regular & self_dual -> threshold", 9),
    "heavier": ("threshold -> max_weight <= 9", 7),
}
SAMPLE_SIZE = 12
SHARD_COUNT = 20011  # Of the ten-input census.
TIMEOUT_SECONDS = 1500.0


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    problems: dict[str, Callable[[], Row]] = {}
    if not settings.held_out:
        problems |= {f"census-{n}": partial(_measure_census, report, n) for n in PUBLISHED_COUNTS}
        problems["shards-9"] = partial(_measure_shards, settings, 9)
        problems |= {
            f"weights-{n}": partial(_measure_weights, settings, n) for n in MAX_MINIMAL_WEIGHTS
        }
    for name, claim in (HELD_OUT_CONJECTURES if settings.held_out else CONJECTURES).items():
        problems[f"refute-{name}"] = partial(_measure_refutation, settings, *claim)
    problems["estimate-10"] = partial(_estimate_ten_inputs, report)
    add_named_rows(report, problems)
    return report


def _build_command(settings: Settings, *arguments: object, threads: int = 2) -> Command:
    return [settings.percert, *map(str, arguments), "--json", "--threads", str(threads)]


def _parse_result(completed: process.CompletedRun) -> CommandResult:
    if completed.exit_code != 0:
        raise BenchError(f"exit code {completed.exit_code}. {completed.stderr}")
    result: CommandResult = json.loads(completed.stdout)
    return result


def _run_command(command: Command) -> tuple[CommandResult, float]:
    completed = process.run_process(command, TIMEOUT_SECONDS)
    return _parse_result(completed), completed.seconds


def _check_counts(result: CommandResult, input_count: int) -> str:
    counts = tuple(int(result[key]) for key in ("functions", "classes", "self_dual_classes"))
    if counts != PUBLISHED_COUNTS[input_count]:
        raise BenchError(f"percert counted {counts}")
    return f"{counts[0]:,} functions in {counts[1]:,} classes"


def _measure_census(report: Report, input_count: int) -> Row:
    completed, peak_mebibytes = process.run_with_peak_memory(
        _build_command(report.settings, "census", input_count), TIMEOUT_SECONDS
    )
    summary = _check_counts(_parse_result(completed), input_count)
    name = f"census {input_count}"
    report.add_upper_bound(name, targets.CENSUS_SECONDS[input_count], completed.seconds, "s")
    report.add_upper_bound(f"{name}, memory", targets.CENSUS_MEBIBYTES, peak_mebibytes, "MiB")
    return {"Seconds": format_number(completed.seconds), "Result": summary}


def _measure_shards(settings: Settings, input_count: int) -> Row:
    with TemporaryDirectory() as directory:
        shard_paths = [Path(directory) / f"{index}.json" for index in range(1, 5)]
        commands = [
            _build_command(
                settings,
                "census",
                input_count,
                "--shard",
                f"{shard_path.stem}/4",
                "--resume",
                shard_path,
            )
            for shard_path in shard_paths
        ]
        killed_run = process.run_process(commands[0], 1.5)
        checkpoint = json.loads(shard_paths[0].read_text())
        seconds = killed_run.seconds + sum(_run_command(command)[1] for command in commands)
        merged_result, _ = _run_command(
            _build_command(settings, "census", input_count, "--merge", *shard_paths)
        )
    position = f"part {checkpoint['parts_done']} of {checkpoint['parts']}"
    summary = f"{_check_counts(merged_result, input_count)}; resumed at {position}"
    return {"Seconds": format_number(seconds), "Result": summary}


def _measure_weights(settings: Settings, input_count: int) -> Row:
    result, seconds = _run_command(
        _build_command(settings, "census", input_count, "--minimize", "max")
    )
    if int(result["largest_objective"]) != MAX_MINIMAL_WEIGHTS[input_count]:
        raise BenchError(f"percert found {result['largest_objective']}")
    return {
        "Seconds": format_number(seconds),
        "Result": f"a weight of {result['largest_objective']}",
    }


def _measure_refutation(settings: Settings, conjecture: str, input_count: int) -> Row:
    result, seconds = _run_command(
        _build_command(settings, "refute", conjecture, "--inputs", 9, "--seed", settings.seed)
    )
    if (result["verdict"], result["inputs"], result.get("fewest_inputs")) != (
        "refuted",
        input_count,
        True,
    ):
        raise BenchError(f"percert said {result['verdict']} at {result['inputs']} inputs")
    return {
        "Seconds": format_number(seconds),
        "Result": f"refuted at {input_count} inputs, and at no fewer",
    }


def _estimate_ten_inputs(report: Report) -> Row:
    def run_shard(index: int, shard_count: int) -> tuple[CommandResult, float]:
        return _run_command(
            _build_command(
                report.settings, "census", 10, "--shard", f"{index}/{shard_count}", threads=1
            )
        )

    # Every shard first divides the full search. One without parts does nothing else.
    _, planning_seconds = run_shard(10**9, 10**9)
    generator = random.Random(2 * report.settings.seed + report.settings.held_out)
    indices = generator.sample(range(1, SHARD_COUNT + 1), SAMPLE_SIZE)
    runs = [run_shard(index, SHARD_COUNT) for index in indices]

    def extrapolate_total(values: list[float]) -> str:
        standard_error = stdev(values) / sqrt(len(values))
        return f"{SHARD_COUNT * mean(values):.2g} +- {SHARD_COUNT * standard_error:.1g}"

    hours = extrapolate_total([(seconds - planning_seconds) / 3600 for _, seconds in runs])
    class_count = extrapolate_total([int(result["classes"]) for result, _ in runs])
    function_count = extrapolate_total([int(result["functions"]) for result, _ in runs])
    report.notes.append(
        f"Ten inputs: {SHARD_COUNT:,} times the mean of {SAMPLE_SIZE} of as many shards, with "
        f"its standard error, less {format_number(planning_seconds)} s each for partitioning."
    )
    return {
        "Seconds": format_number(sum(seconds for _, seconds in runs)),
        "Result": f"{hours} core-hours, for {function_count} functions in {class_count} classes",
    }
