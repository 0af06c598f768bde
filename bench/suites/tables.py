"""Reading CSV beside pandas' C reader, and the memory of training on a large sparse table.

percert's time is seconds.read, in a new process. pandas' is that of `read_csv` in this process,
with its default conversion of decimals. Both get one thread, and then two. The file is in the page
cache.
"""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from bench import percert, targets
from bench.problems.generated import FeatureGenerator, label_randomly, make_doubles, make_integers
from bench.problems.problem import Instance, Problem
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

SPARSE_ROW_COUNT, SPARSE_COLUMN_COUNT, NONZEROS_PER_ROW = 100_000, 10_000, 20
MAX_EPOCHS = 100
THREAD_COUNT_LABELS = {1: "one thread", 2: "two threads"}


def round_features(draw_features: FeatureGenerator, decimal_places: int) -> FeatureGenerator:
    return lambda random: np.round(draw_features(random), decimal_places)


PROBLEMS = [
    Problem("integers", label_randomly(make_integers(200_000, 50))),
    Problem("4-places", label_randomly(round_features(make_doubles(200_000, 50), 4))),
    Problem("17-digits", label_randomly(make_doubles(50_000, 50))),
]

HELD_OUT_PROBLEMS = [
    Problem("bits", label_randomly(make_integers(20_000, 500, 0, 1))),
    Problem("narrow-integers", label_randomly(make_integers(1_000_000, 3, 0, 30_000))),
    Problem("narrow-2-places", label_randomly(round_features(make_doubles(1_000_000, 3), 2))),
    Problem("narrow-17-digits", label_randomly(make_doubles(300_000, 4))),
]


@dataclass(frozen=True)
class TimedRead:
    seconds: float


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[f"pandas {pd.__version__}"])

    def measure_problem(_: Problem, instance: Instance) -> Row:
        table_path = instance.get_table_path()
        row = {"File (MB)": format_number(table_path.stat().st_size / 1e6)}
        for thread_count, name in THREAD_COUNT_LABELS.items():
            timing = percert.time_command(
                percert.build_separable_command(settings.percert, table_path, thread_count)
            )
            if (timing.result["rows"], timing.result["features"]) != instance.sample.features.shape:
                raise BenchError("percert read a table of another size")
            with pd.option_context("mode.max_threads", thread_count):
                peer_seconds = median(
                    run.seconds for run in repeat_measurement(lambda: _read_with_pandas(table_path))
                )
            report.add_min_ratio(
                f"pandas / percert, {instance.name}, {name}",
                targets.CSV_READ_SPEEDUP,
                peer_seconds / timing.read_seconds,
            )
            row[f"percert, {name} (s)"] = format_number(timing.read_seconds)
            row[f"pandas, {name} (s)"] = format_number(peer_seconds)
        return row

    add_rows(report, HELD_OUT_PROBLEMS if settings.held_out else PROBLEMS, measure_problem)
    if not settings.selected_names:
        _train_sparse(report)
    return report


def _read_with_pandas(table_path: Path) -> TimedRead:
    start_time = time.perf_counter()
    pd.read_csv(table_path, engine="c")
    return TimedRead(time.perf_counter() - start_time)


def _train_sparse(report: Report) -> None:
    """Hyperplane labels on 0/1 values or, if held out, random labels on decimals."""
    print("sparse", file=sys.stderr)
    settings = report.settings
    random = np.random.default_rng(settings.seed)
    weights = random.standard_normal(SPARSE_COLUMN_COUNT)
    table_path = settings.work_directory / "sparse.libsvm"
    with table_path.open("w") as stream:
        for _ in range(SPARSE_ROW_COUNT):
            columns = np.sort(random.choice(SPARSE_COLUMN_COUNT, NONZEROS_PER_ROW, replace=False))
            values = (
                random.random(NONZEROS_PER_ROW) if settings.held_out else [1] * NONZEROS_PER_ROW
            )
            score = random.standard_normal() if settings.held_out else weights[columns].sum()
            cells = " ".join(map("{}:{:g}".format, columns + 1, values))
            stream.write(f"{1 if score > 0 else -1} {cells}\n")
    result, peak_mebibytes = percert.measure_peak_memory(
        percert.build_train_command(settings.percert, table_path, MAX_EPOCHS)
    )
    name = f"Peak memory, training on {result['rows']:,} x {result['features']:,}"
    report.add_upper_bound(name, targets.SPARSE_MEBIBYTES, peak_mebibytes, "MiB")
    report.notes.append(
        f"The sparse table has {NONZEROS_PER_ROW} non-zeros per row. It was read in "
        f"{format_number(result['seconds']['read'])} s, and {result['epochs']} epochs took "
        f"{format_number(result['seconds']['solve'])} s ({result['outcome']})."
    )
