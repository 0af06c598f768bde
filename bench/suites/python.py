"""The Python package, on one thread each, by the wall time of an entire call.

`separable` on an integer array is compared with a C++ program that reads the same array and solves;
the two alternate, and the best round of each counts, since a shared machine's speed varies by more
than the overhead. The solve alone is shown beside them. That program starts with a cold
heap, so a call is also compared with the seconds that the library reports inside it, and the larger
overhead counts.

On doubles with all their digits `separable` is compared with the call of `linprog`, on a program
that is set up beforehand, in the best of the variants of the separable suite. `Perceptron.fit` is
compared with scikit-learn's `fit` on the train suite's problems. Each other function is shown with
the seconds that its command reports for the same file.
"""

import importlib
import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from bench import percert, process, targets, tools
from bench.peers import highs, perceptron
from bench.peers.fastest_variant import Attempt, find_fastest
from bench.peers.forms import build_lp_forms
from bench.problems import real
from bench.problems.generated import (
    label_by_hyperplane,
    label_randomly,
    make_doubles,
    make_integers,
)
from bench.problems.problem import Instance, Problem
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import ROOT, BenchError, Settings
from bench.suites import train
from bench.suites.driver import add_named_rows

ROUND_COUNT = 21
ROUND_SECONDS = 0.04

# Each with the type of its array.
INTEGER_PROBLEMS = {
    Problem("small", label_by_hyperplane(make_integers(2000, 30))): "int64",
    Problem("square", label_randomly(make_integers(380, 200))): "int64",
    Problem("wide", label_randomly(make_integers(200, 5000))): "int32",
    Problem("tall", label_by_hyperplane(make_integers(100_000, 50))): "int64",
    Problem("narrow", label_by_hyperplane(make_integers(1_000_000, 8), flip_count=3)): "int8",
}
HELD_OUT_INTEGER_PROBLEMS = {
    real.make_optdigits(5): "int64",
    real.make_mnist("0", 0): "int16",
    Problem("bits", label_by_hyperplane(make_integers(50_000, 100, 0, 1), flip_count=10)): "int8",
    Problem(
        "large-cells", label_by_hyperplane(make_integers(200_000, 20, -30_000, 30_000))
    ): "int32",
}

DOUBLE_PROBLEMS = [
    Problem("doubles-small", label_by_hyperplane(make_doubles(500, 10))),
    Problem("doubles-square", label_randomly(make_doubles(220, 100))),
    Problem("doubles-wide", label_randomly(make_doubles(100, 1000))),
    Problem("doubles-tall", label_by_hyperplane(make_doubles(10_000, 30))),
    Problem("doubles-flipped", label_by_hyperplane(make_doubles(10_000, 30), flip_count=100)),
]
HELD_OUT_DOUBLE_PROBLEMS = [
    Problem("doubles", label_by_hyperplane(make_doubles(5000, 40))),
    Problem("doubles-random", label_randomly(make_doubles(300, 80))),
    Problem("doubles-narrow", label_by_hyperplane(make_doubles(50_000, 5), flip_count=1)),
    Problem(
        "doubles-unequal", label_by_hyperplane(make_doubles(2000, 100), positive_fraction=0.02)
    ),
]

WDBC_PATH = str(ROOT / "examples" / "data" / "wdbc.csv")
MODEL_PATH = str(ROOT / "examples" / "data" / "wdbc_logistic.json")
IRIS_PATH = str(ROOT / "examples" / "data" / "iris.csv")

# Each command's arguments and options.
COMMANDS: dict[str, tuple[list[object], dict[str, object]]] = {
    "diagnose": ([WDBC_PATH], {"label": "diagnosis", "positive": "malignant"}),
    "train": ([WDBC_PATH], {"max_epochs": 1000}),
    "integerize": ([MODEL_PATH], {"on": WDBC_PATH}),
    "two-layer": (["expr:a^b^c^d^e^f^g^h"], {}),
    "order": (["expr:a&b|c&d|e&f"], {}),
    "equivalent": (["game:[3;2,1,1]", "expr:x1&(x2|x3)"], {}),
    "predict": ([MODEL_PATH, WDBC_PATH], {}),
    "adaline": ([IRIS_PATH], {"positive": "setosa"}),
    "backprop": ([IRIS_PATH], {}),
    "theorems": ([IRIS_PATH], {"positive": "setosa"}),
    "claims": (["always-ends"], {}),
    "refute": (["threshold -> max_weight <= n"], {"inputs": 7}),
    "census": ([7], {}),
}


def run_suite(settings: Settings) -> Report:
    suite = _Suite(Report(settings, peer_versions=[highs.get_version(), perceptron.get_version()]))
    report, is_held_out = suite.report, settings.held_out
    measurements: dict[str, Callable[[], Row]] = {
        "four-rows-list": partial(suite.time_four_rows, list),
        "four-rows-array": partial(suite.time_four_rows, np.array),
    }

    def add_problem(
        problem: Problem, measure_problem: Callable[..., Row], *arguments: object, prefix: str = ""
    ) -> None:
        def measure_row() -> Row:
            try:
                return measure_problem(problem.create_instance(settings), *arguments)
            except FileNotFoundError:
                return _build_row("skipped: data file missing", None, "-", None)

        measurements[prefix + problem.name] = measure_row

    for problem, dtype in (HELD_OUT_INTEGER_PROBLEMS if is_held_out else INTEGER_PROBLEMS).items():
        add_problem(problem, suite.time_integer_array, dtype)
    for problem in HELD_OUT_DOUBLE_PROBLEMS if is_held_out else DOUBLE_PROBLEMS:
        add_problem(problem, suite.time_double_array)
    for problem, max_epochs in (
        train.HELD_OUT_MAX_EPOCHS if is_held_out else train.MAX_EPOCHS
    ).items():
        if problem is not real.SONAR:
            add_problem(problem, suite.time_fit, max_epochs, prefix="fit-")
    if not is_held_out:
        measurements |= {name: partial(suite.time_command, name) for name in COMMANDS}
    add_named_rows(report, measurements)

    if suite.overhead_percent:
        slowest_problem = max(suite.overhead_percent, key=suite.overhead_percent.__getitem__)
        name = f"Python overhead on integers, worst ({slowest_problem})"
        report.add_upper_bound(
            name, targets.PYTHON_OVERHEAD_PERCENT, suite.overhead_percent[slowest_problem], "%"
        )
    report.add_speedup("Doubles against linprog", targets.LINPROG_SPEEDUP, suite.linprog_speedups)
    report.add_speedup("Fit against scikit-learn", targets.TRAINING_SPEEDUP, suite.fit_speedups)
    return report


class _Suite:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.program = report.settings.percert
        sys.path.insert(0, str(tools.find_python_package(self.program)))
        self.package: Any = importlib.import_module("percert")
        self.overhead_percent: dict[str, float] = {}
        self.linprog_speedups: dict[str, float] = {}
        self.fit_speedups: dict[str, float] = {}

    def get_verdict(self, cells: object, labels: object) -> str:
        return str(self.package.separable(cells, labels, threads=1).verdict)

    def time_four_rows(self, container_type: Callable[[Any], object]) -> Row:
        cells, labels = (
            container_type([[0, 0], [0, 1], [1, 0], [1, 1]]),
            container_type([0, 0, 0, 1]),
        )
        runs = [
            _time_call(lambda: self.package.separable(cells, labels).verdict) for _ in range(10_000)
        ]
        seconds = median(run_record.seconds for run_record in runs)
        name = f"Four rows, {container_type.__name__}"
        self.report.add_upper_bound(name, targets.FOUR_ROWS_MICROSECONDS, seconds * 1e6, "µs")
        return _build_row("separable, 4 x 2", seconds, "-", None)

    def time_integer_array(self, instance: Instance, dtype: str) -> Row:
        cells, labels = (
            np.ascontiguousarray(instance.sample.features, dtype),
            instance.sample.positive,
        )
        files = instance.directory / f"cells.{dtype}", instance.directory / "labels"
        cells.tofile(files[0])
        labels.tofile(files[1])
        warmup_call = _time_call(partial(self.get_verdict, cells, labels))
        call_count = max(3, round(ROUND_SECONDS / warmup_call.seconds))
        driver = tools.find_driver(self.program, "percert-bench-array")
        command = [driver, files[0], cells.itemsize, cells.shape[1], files[1], call_count]
        python_seconds, total_seconds, solve_seconds = [], [], []
        for _ in range(ROUND_COUNT):
            calls = [
                _time_call(partial(self.get_verdict, cells, labels)) for _ in range(call_count)
            ][1:]
            python_seconds.append(median(run_record.seconds for run_record in calls))
            completed = process.run_process(
                [str(token) for token in command], percert.TIMEOUT_SECONDS
            )
            runs = [line.split() for line in completed.stdout.splitlines()][1:]
            if {tokens[0] for tokens in runs} != {warmup_call.outcome}:
                raise BenchError(
                    f"Python said {warmup_call.outcome}, but C++ did not. {completed.stderr}"
                )
            total_seconds.append(median(float(tokens[1]) for tokens in runs))
            solve_seconds.append(median(float(tokens[2]) for tokens in runs))
        overhead_fraction = median(
            self.measure_overhead_fraction(cells, labels) for _ in range(5 * call_count)
        )
        self.overhead_percent[instance.name] = 100 * max(
            min(python_seconds) / min(total_seconds) - 1, overhead_fraction
        )
        job = f"separable, {_format_shape(instance)} {dtype}"
        return _build_row(job, min(python_seconds), "C++", min(total_seconds), min(solve_seconds))

    def measure_overhead_fraction(self, cells: object, labels: object) -> float:
        start_time = time.perf_counter()
        result = self.package.separable(cells, labels, threads=1)
        seconds = time.perf_counter() - start_time
        return seconds / float(result.seconds["read"] + result.seconds["solve"]) - 1

    def time_double_array(self, instance: Instance) -> Row:
        cells, labels = instance.sample.features, instance.sample.positive
        timing = _time_median(partial(self.get_verdict, cells, labels))
        variants = highs.make_variants(build_lp_forms(instance.sample), includes_wrapper=True)
        peer_result = find_fastest(variants, timing.outcome, self.report.settings.timeout)
        if peer_result.seconds is None:
            raise BenchError(
                f"HiGHS did not confirm the verdict: {'; '.join(peer_result.failures)}"
            )
        self.linprog_speedups[instance.name] = peer_result.seconds / timing.seconds
        solve_seconds = float(self.package.separable(cells, labels, threads=1).seconds["solve"])
        job = f"separable, {_format_shape(instance)} float64"
        return _build_row(job, timing.seconds, "linprog", peer_result.seconds, solve_seconds)

    def time_fit(self, instance: Instance, max_epochs: int) -> Row:
        cells, labels = (
            np.ascontiguousarray(instance.sample.features, np.float64),
            instance.sample.positive,
        )
        model = self.package.Perceptron(max_epochs=max_epochs, ties="mistake", threads=1)
        with warnings.catch_warnings(action="ignore"):
            timing = _time_median(lambda: model.fit(cells, labels).n_iter_)
        peer_result = perceptron.time_fastest_fit(instance.sample, model.n_iter_)
        unit = [*model.result_.weights, model.result_.threshold]
        if instance.sample.is_integral() and unit != peer_result.weights_and_threshold:
            raise BenchError("percert and scikit-learn reached different weights")
        self.fit_speedups[instance.name] = peer_result.seconds / timing.seconds
        job = f"fit, {_format_shape(instance)} float64, {model.n_iter_:,} epochs"
        solve_seconds = float(model.result_.seconds["solve"])
        return _build_row(job, timing.seconds, "scikit-learn", peer_result.seconds, solve_seconds)

    def time_command(self, name: str) -> Row:
        arguments, options = COMMANDS[name]
        options = {**options, "threads": 1}
        function = getattr(self.package, name.replace("-", "_"))
        timing = _time_median(lambda: type(function(*arguments, **options)))
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        tokens = [str(token) for token in (self.program, name, *arguments, *flags, "--json")]
        runs = repeat_measurement(lambda: process.run_process(tokens, percert.TIMEOUT_SECONDS))
        if not runs[0].stdout:
            raise BenchError(f"the command gave no result: {runs[0].stderr}")
        reported_seconds = [json.loads(run_record.stdout).get("seconds") for run_record in runs]
        if not isinstance(reported_seconds[0], dict):
            return _build_row(
                name, timing.seconds, "process", median(run_record.seconds for run_record in runs)
            )
        return _build_row(
            name,
            timing.seconds,
            "command",
            median(sum(run_record.values()) for run_record in reported_seconds),
        )


def _time_call(call: Callable[[], object]) -> Attempt:
    start_time = time.perf_counter()
    outcome = call()
    return Attempt(time.perf_counter() - start_time, str(outcome))


def _time_median(call: Callable[[], object]) -> Attempt:
    runs = repeat_measurement(partial(_time_call, call))
    return Attempt(median(run_record.seconds for run_record in runs), runs[0].outcome)


def _format_shape(instance: Instance) -> str:
    return "{:,} x {:,}".format(*instance.sample.features.shape)


def _build_row(
    job: str,
    python_seconds: float | None,
    peer_name: str,
    peer_seconds: float | None,
    solve_seconds: float | None = None,
) -> Row:
    def format_milliseconds(seconds: float | None) -> str:
        return "-" if seconds is None else format_number(1000 * seconds)

    return {
        "Job": job,
        "Python (ms)": format_milliseconds(python_seconds),
        "Solve alone (ms)": format_milliseconds(solve_seconds),
        "Against": peer_name,
        "Its time (ms)": format_milliseconds(peer_seconds),
        "Ratio": format_ratio(peer_seconds / python_seconds)
        if python_seconds and peer_seconds
        else "-",
    }
