"""The time to check a certificate, beside the time to make it.

Each problem's command runs with --certificate on all cores, so its time includes reading, solving
and writing. Then percert-check and percert verify run on that file, end to end. A check
should take at most twice as long as the command, unless it is negligible. A replay of a
long run is listed without a target: the checker repeats each step that the trainer can skip.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from bench import percert, process, targets
from bench.problems import real
from bench.problems.generated import (
    label_by_hyperplane,
    label_randomly,
    make_doubles,
    make_integers,
    make_sparse,
)
from bench.problems.problem import Problem
from bench.process import Command
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_named_rows

# Gives the command's INPUT. It may write a file into the directory.
InputFactory = Callable[[Settings, Path], str | Path]


def _make_table_input(problem: Problem) -> InputFactory:
    return lambda settings, _: problem.create_instance(settings).get_table_path()


def _make_file_input(name: str) -> InputFactory:
    return lambda settings, _: (settings.data_directory / name).resolve(strict=True)


def _make_specifier_input(specifier: str) -> InputFactory:
    return lambda _settings, _directory: specifier


def _make_random_function_input(input_count: int) -> InputFactory:
    def write_input(settings: Settings, directory: Path) -> Path:
        bits = np.random.default_rng(settings.seed).integers(0, 2, 2**input_count)
        (directory / "f.truth").write_text("".join(map(str, bits)) + "\n")
        return directory / "f.truth"

    return write_input


def _make_network_input(function: str) -> InputFactory:
    def write_input(settings: Settings, directory: Path) -> Path:
        build_command: Command = [
            settings.percert,
            "two-layer",
            function,
            "-o",
            directory / "network.json",
        ]
        process.run_process(build_command, percert.TIMEOUT_SECONDS)
        return directory / "network.json"

    return write_input


def _format_game(voter_count: int) -> str:
    weights = [(7919 * voter) % 61 + 1 for voter in range(voter_count)]
    return f"game:[{sum(weights) // 2 + 1};{','.join(map(str, weights))}]"


SONAR_INPUT = _make_table_input(real.SONAR)
MNIST_INPUT = _make_file_input("mnist_5k.csv.gz")
INTEGER_INPUT = _make_table_input(
    Problem("checker-integers", label_by_hyperplane(make_integers(200_000, 50)))
)
DOUBLE_INPUT = _make_table_input(
    Problem("checker-doubles", label_by_hyperplane(make_doubles(100_000, 20)))
)
SPARSE_INPUT = _make_table_input(
    Problem("checker-sparse", label_by_hyperplane(make_sparse(20_000, 500, 0.02)), libsvm=True)
)
RANDOM_INPUT = _make_table_input(
    Problem("checker-random", label_randomly(make_integers(1_500, 500)))
)
RANDOM_DOUBLE_INPUT = _make_table_input(
    Problem("checker-random-doubles", label_randomly(make_doubles(600, 200)))
)
NOISY_INPUT = _make_table_input(
    Problem("checker-noisy", label_by_hyperplane(make_integers(20_000, 10), flip_count=40))
)
MAJORITY_INPUT = _make_specifier_input("family:majority:23")

PROBLEMS: dict[str, tuple[InputFactory, str]] = {
    "separator-sonar": (SONAR_INPUT, "separable"),
    "separator-integers": (INTEGER_INPUT, "separable"),
    "separator-doubles": (DOUBLE_INPUT, "separable"),
    "separator-sparse": (SPARSE_INPUT, "separable"),
    "separator-function": (MAJORITY_INPUT, "separable"),
    "conflict-integers": (RANDOM_INPUT, "separable"),
    "conflict-doubles": (RANDOM_DOUBLE_INPUT, "separable"),
    "widest-margin-sonar": (SONAR_INPUT, "separable --max-margin"),
    "widest-margin-doubles": (DOUBLE_INPUT, "separable --max-margin"),
    "several-digits": (_make_file_input("optdigits.train.data"), "separable"),
    "pairs-mnist": (MNIST_INPUT, "separable --multiclass pairs"),
    "linear-machine-digits": (
        _make_file_input("optdigits.train.data"),
        "separable --multiclass joint",
    ),
    "joint-conflict-iris": (_make_file_input("iris.csv"), "separable --multiclass joint"),
    "prefix": (NOISY_INPUT, "separable --prefix"),
    "window": (NOISY_INPUT, "separable --window 1000"),
    "repair": (NOISY_INPUT, "separable --repair"),
    "diagnosis-mushrooms": (
        _make_file_input("agaricus-lepiota.data"),
        "diagnose --label 1 --missing category --positive p",
    ),
    "diagnosis-doubles": (DOUBLE_INPUT, "diagnose --label 21"),
    "diagnosis-wide": (RANDOM_INPUT, "diagnose --label 501"),
    "training": (INTEGER_INPUT, "train --max-epochs 5"),
    "training-replay": (DOUBLE_INPUT, "train --max-epochs 5 --replay"),
    "long-replay-sonar": (SONAR_INPUT, "train --max-epochs 50000 --replay"),
    "least-squares-spambase": (_make_table_input(real.SPAMBASE), "adaline --max-epochs 1"),
    "least-squares-doubles": (DOUBLE_INPUT, "adaline --max-epochs 1"),
    "integer-weights-rows": (SONAR_INPUT, "integerize"),
    "integer-weights-game": (_make_specifier_input(_format_game(30)), "integerize"),
    "too-few-bits": (
        _make_specifier_input(_format_game(12)),
        "integerize --method compact --bits 3",
    ),
    "integer-network": (_make_network_input("family:parity:9"), "integerize"),
    "order-parity": (_make_specifier_input("family:parity:14"), "order"),
    "order-random": (_make_random_function_input(9), "order"),
    "two-layer-polynomial": (_make_random_function_input(17), "two-layer"),
    "two-layer-cover": (_make_specifier_input("family:majority:17"), "two-layer --form cover"),
    "two-layer-rows": (_make_file_input("tic-tac-toe.data"), "two-layer --form cover"),
}


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    ratios: dict[str, dict[str, float]] = {"percert-check": {}, "verify": {}}

    def measure_problem(name: str) -> Row:
        make_input, command_line = PROBLEMS[name]
        command, *options = command_line.split()
        with TemporaryDirectory() as directory:
            certificate = Path(directory) / "proof.json"
            try:
                source = make_input(settings, Path(directory))
            except FileNotFoundError as error:
                raise BenchError(f"its data file is missing: {error.filename}") from error
            command_seconds = _measure_seconds(
                [settings.percert, command, source, *options, "--certificate", certificate]
            )
            seconds_by_checker = {
                "percert-check": _measure_seconds(
                    [settings.percert.with_name("percert-check"), certificate]
                ),
                "verify": _measure_seconds([settings.percert, "verify", certificate, source]),
            }
            with certificate.open() as text:
                kind = text.read(200).partition('"kind": "')[2].partition('"')[0]
            row = {
                "Kind": kind,
                "MB": format_number(certificate.stat().st_size / 1e6),
                "Command (s)": format_number(command_seconds),
            }
        for checker, seconds in seconds_by_checker.items():
            row[f"{checker} (s)"] = format_number(seconds)
            if seconds >= targets.NEGLIGIBLE_SECONDS and not name.startswith("long-replay"):
                ratios[checker][name] = seconds / command_seconds
        return row

    add_named_rows(report, {name: partial(measure_problem, name) for name in PROBLEMS})
    for checker, checker_ratios in ratios.items():
        slowest_problem = max(checker_ratios, key=checker_ratios.__getitem__, default=None)
        report.add_target(
            f"{checker} over the command, where it takes {targets.NEGLIGIBLE_SECONDS:g} s or more",
            f"at most {targets.MAX_CHECK_TIME_RATIO:g}x",
            f"{format_ratio(checker_ratios[slowest_problem])} ({slowest_problem})"
            if slowest_problem
            else "none takes so long",
            all(ratio <= targets.MAX_CHECK_TIME_RATIO for ratio in checker_ratios.values()),
        )
    return report


def _measure_seconds(command: Command) -> float:
    runs = repeat_measurement(lambda: process.run_process(command, percert.TIMEOUT_SECONDS))
    # A training run that is cut short is undecided, and still has its certificate.
    allowed_exit_codes = (
        (percert.EXIT_DECIDED, percert.EXIT_UNDECIDED)
        if command[1] == "train"
        else (percert.EXIT_DECIDED,)
    )
    if runs[0].exit_code not in allowed_exit_codes:
        raise BenchError(f"{command[1]}: {runs[0].stderr or runs[0].stdout[:500]}")
    return median(completed.seconds for completed in runs)
