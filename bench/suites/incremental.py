"""Windows, pairs of classes and repairs.

A window of 1,000 rows moves over 100,000, on one thread. The baseline is a solve from
scratch on every 37th window, times 37, and the verdicts must agree. In a steady stream a hyperplane
gives the labels; then some are flipped, or it rotates so that windows are barely separable.
All 45 pairs of the MNIST subset are timed end to end on two threads. Repairs have no
target: the table shows the rows removed, the proven bound, and the time on one thread.
"""

from statistics import median

import numpy as np

from bench import percert, process, targets, tools
from bench.problems import real
from bench.problems.generated import (
    FeatureGenerator,
    label_by_hyperplane,
    make_doubles,
    make_integers,
)
from bench.problems.problem import Instance, Problem, SampleContext, SampleFactory
from bench.problems.sample import Sample
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

ROW_COUNT = 100_000
WINDOW_SIZE = 1_000
STRIDE = 37


def label_by_rotating_hyperplane(
    draw_features: FeatureGenerator, radians_per_window: float
) -> SampleFactory:
    """Labels from a hyperplane that rotates at a constant rate."""

    def draw_sample(context: SampleContext) -> Sample:
        rows = draw_features(context.random)
        axes = np.linalg.qr(context.random.standard_normal((rows.shape[1], 2)))[0]
        angles = np.arange(len(rows)) * radians_per_window / WINDOW_SIZE
        first_coordinates, second_coordinates = (rows @ axes).T
        return Sample(
            rows, first_coordinates * np.cos(angles) + second_coordinates * np.sin(angles) > 0
        )

    return draw_sample


STREAMS = [
    Problem("steady-10", label_by_hyperplane(make_integers(ROW_COUNT, 10))),
    Problem("steady-50", label_by_hyperplane(make_integers(ROW_COUNT, 50))),
    Problem("outliers-10", label_by_hyperplane(make_integers(ROW_COUNT, 10), flip_count=100)),
    Problem("noisy-20", label_by_hyperplane(make_integers(ROW_COUNT, 20), flip_count=10_000)),
    Problem("turning-10", label_by_rotating_hyperplane(make_integers(ROW_COUNT, 10), 0.07)),
]
HELD_OUT_STREAMS = [
    Problem(
        "steady-unequal-30",
        label_by_hyperplane(make_integers(ROW_COUNT, 30, 0, 16), positive_fraction=0.05),
    ),
    Problem("outliers-doubles-5", label_by_hyperplane(make_doubles(ROW_COUNT, 5), flip_count=150)),
    Problem("noisy-40", label_by_hyperplane(make_integers(ROW_COUNT, 40), flip_count=30_000)),
    Problem(
        "turning-4", label_by_rotating_hyperplane(make_integers(ROW_COUNT, 4, -1000, 1000), 0.03)
    ),
    Problem("turning-20", label_by_rotating_hyperplane(make_integers(ROW_COUNT, 20), 0.14)),
]
PAIRS_PROBLEM = real.make_mnist("pairs", 0)
REPAIR_PROBLEMS = [real.IONOSPHERE, real.BANKNOTE, real.SPAMBASE]
HELD_OUT_REPAIR_PROBLEMS = [real.HEART, real.TIC_TAC_TOE, real.W1A]


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    streams = HELD_OUT_STREAMS if settings.held_out else STREAMS
    other_problems = (
        HELD_OUT_REPAIR_PROBLEMS if settings.held_out else [PAIRS_PROBLEM, *REPAIR_PROBLEMS]
    )

    def measure_problem(problem: Problem, instance: Instance) -> Row:
        if problem in streams:
            return _measure_window(report, instance)
        return (
            _measure_pairs(report)
            if problem is PAIRS_PROBLEM
            else _measure_repair(settings, instance)
        )

    add_rows(report, [*streams, *other_problems], measure_problem)
    return report


def _build_row(result: str, seconds: float, from_scratch_seconds: float | None = None) -> Row:
    return {
        "Answer": result,
        "percert (s)": format_number(seconds),
        "From scratch (s)": format_number(from_scratch_seconds) if from_scratch_seconds else "",
        "Ratio": format_ratio(from_scratch_seconds / seconds) if from_scratch_seconds else "",
    }


def _measure_window(report: Report, instance: Instance) -> Row:
    driver = tools.find_driver(report.settings.percert, "percert-bench-window")
    command: process.Command = [driver, instance.get_table_path(), str(WINDOW_SIZE), str(STRIDE)]
    runs = repeat_measurement(lambda: process.run_process(command, percert.TIMEOUT_SECONDS))
    if failed_runs := [completed for completed in runs if completed.exit_code != 0]:
        raise BenchError(f"{driver.name} failed: {failed_runs[0].stderr}")
    incremental_seconds, from_scratch_seconds, change_count = (
        median(float(completed.stdout.split()[i]) for completed in runs) for i in range(3)
    )
    report.add_min_ratio(
        f"Window, {instance.name}",
        targets.WINDOW_SPEEDUP,
        from_scratch_seconds / incremental_seconds,
    )
    return _build_row(f"{change_count:.0f} changes", incremental_seconds, from_scratch_seconds)


def _measure_pairs(report: Report) -> Row:
    table_path = report.settings.data_directory / "mnist_5k.csv.gz"
    command = [
        *percert.build_separable_command(report.settings.percert, table_path, 2),
        "--multiclass",
        "pairs",
    ]
    timing = percert.time_command(command)
    verdicts = [result["verdict"] for result in timing.result["results"]]
    if verdicts != ["separable"] * 45:
        raise BenchError(f"percert said {verdicts}")
    report.add_upper_bound(
        "All MNIST pairs", targets.MNIST_PAIRS_SECONDS, timing.process_seconds, "s"
    )
    return _build_row("45 separable", timing.process_seconds)


def _measure_repair(settings: Settings, instance: Instance) -> Row:
    command = [
        *percert.build_separable_command(settings.percert, instance.get_table_path()),
        "--repair",
    ]
    percert.verify_command(command, "not-separable")
    timing = percert.time_command(command)
    removed_count, lower_bound = len(timing.result["removed_rows"]), timing.result["lower_bound"]
    return _build_row(f"{removed_count} removed, bound {lower_bound}", timing.solve_seconds)
