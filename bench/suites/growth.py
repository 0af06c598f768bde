"""Every command that takes data, on ill-conditioned tables of a base size and ten times that size.

Each job does a fixed amount of work for each cell, so ten times the rows, or ten times the columns
of a wide table, should cost about ten times the time and memory. Each is run once end to end
on one thread, and processor seconds count. A job that has no answer after three misses its
target. The table shows each kind's slowest job and steepest growth; standard error shows them all.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from bench import percert, process, targets
from bench.problems.generated import (
    label_by_hyperplane,
    label_randomly,
    make_correlated,
    make_doubles,
    make_duplicated,
    make_integers,
    make_nearly_dependent,
    make_sparse,
)
from bench.problems.problem import Instance, Problem, SampleFactory
from bench.process import Command
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_named_rows

GROWTH_FACTOR = 10
ROW_COUNT = 3000
HELD_OUT_ROW_COUNT = 5000

# A name, and its sample factory for a number of rows. Wide tables have a column for each instead.
SAMPLE_FACTORIES: dict[str, Callable[[int], SampleFactory]] = {
    "integers": lambda n: label_by_hyperplane(make_integers(n, 30)),
    "integers-noisy": lambda n: label_by_hyperplane(make_integers(n, 30), flip_count=n // 10),
    "doubles": lambda n: label_by_hyperplane(make_doubles(n, 30)),
    "doubles-noisy": lambda n: label_by_hyperplane(make_doubles(n, 30), flip_count=n // 10),
    "duplicated": lambda n: label_by_hyperplane(make_duplicated(make_integers(n // 50, 30), n)),
    "duplicated-noisy": lambda n: label_by_hyperplane(
        make_duplicated(make_integers(n // 50, 30), n), flip_count=n // 100
    ),
    "correlated": lambda n: label_by_hyperplane(
        make_correlated(n, 30, rank=8, max_magnitude=30_000)
    ),
    "correlated-noisy": lambda n: label_by_hyperplane(
        make_correlated(n, 30, rank=8, max_magnitude=30_000), flip_count=n // 10
    ),
    "derived": lambda n: label_by_hyperplane(make_nearly_dependent(make_doubles(n, 24), 6)),
    "derived-noisy": lambda n: label_by_hyperplane(
        make_nearly_dependent(make_doubles(n, 24), 6), flip_count=n // 10
    ),
    "unequal": lambda n: label_by_hyperplane(make_integers(n, 30), positive_fraction=0.003),
    "unequal-noisy": lambda n: label_by_hyperplane(
        make_integers(n, 30), flip_count=n // 300, positive_fraction=0.003
    ),
    "sparse": lambda n: label_by_hyperplane(make_sparse(n, 200, 0.03)),
    "sparse-noisy": lambda n: label_by_hyperplane(make_sparse(n, 200, 0.03), flip_count=n // 100),
    "bits": lambda n: label_by_hyperplane(make_integers(n, 20, 0, 1)),
    "wide": lambda n: label_randomly(make_integers(60, n // 5)),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    has_result: bool


def list_jobs(instance: Instance) -> Iterator[tuple[str, Command]]:
    """Later jobs read what earlier ones wrote."""
    table_path = instance.get_table_path()
    certificate_path, unit_path = (
        instance.directory / "proof.json",
        instance.directory / "unit.json",
    )
    row_count, column_count = instance.sample.features.shape
    yield "separable", ["separable", table_path]
    yield "certificate", ["separable", table_path, "--certificate", certificate_path]
    yield "verify", ["verify", certificate_path, table_path]
    yield (
        "export",
        ["export", certificate_path, "--to", "smt2", "-o", instance.directory / "proof.smt2"],
    )
    for option in ("--no-bias", "--max-margin", "--prefix", "--repair", "--window=500"):
        yield option, ["separable", table_path, option]
    yield "train", ["train", table_path, "--max-epochs", "100", "-o", unit_path]
    yield "predict", ["predict", unit_path, table_path]
    yield "equivalent", ["equivalent", unit_path, unit_path, "--on", table_path]
    yield "integerize", ["integerize", unit_path, "--on", table_path]
    yield "--bits", ["integerize", unit_path, "--on", table_path, "--bits", "8"]
    yield "backprop", ["backprop", table_path, "--max-epochs", "5"]
    theorem_options = ["--only", "separator-or-conflict,convergence", "--max-epochs", "20"]
    yield "theorems", ["theorems", table_path, *theorem_options]
    # The exact analyses are cubic in the columns.
    is_narrow = column_count < row_count
    yield (
        "adaline",
        ["adaline", table_path, "--max-epochs", "20", *([] if is_narrow else ["--run-only"])],
    )
    if is_narrow:
        yield "diagnose", ["diagnose", table_path, "--label", "label"]
    if np.isin(instance.sample.features, (0, 1)).all():
        yield "two-layer", ["two-layer", table_path, "--form", "cover"]
        yield "order", ["order", table_path]


def measure_cost(program: Path, job: Command) -> Cost:
    timeout_seconds = targets.GROWTH_SECONDS
    # The limit is on processor time, so that other work on the machine causes no miss.
    ulimit_prefix: Command = [
        "/bin/sh",
        "-c",
        f'ulimit -t {timeout_seconds:.0f} && exec "$@"',
        "sh",
        program,
    ]
    command = [*ulimit_prefix, *job, "--json", "--threads", "1"]
    completed, peak_mebibytes = process.run_with_peak_memory(command, percert.TIMEOUT_SECONDS)
    if completed.timed_out or completed.exit_code == 128 + signal.SIGKILL:
        return Cost(timeout_seconds, peak_mebibytes, has_result=False)
    # Training that reaches its last epoch is undecided, and that is its answer.
    if completed.exit_code not in (percert.EXIT_DECIDED, percert.EXIT_UNDECIDED):
        raise BenchError(
            f"{job[0]} gave exit code {completed.exit_code}. {completed.stderr.strip()}"
        )
    return Cost(completed.cpu_seconds, peak_mebibytes, has_result=True)


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    row_count = HELD_OUT_ROW_COUNT if settings.held_out else ROW_COUNT
    # By kind and job: the larger table's seconds, and the ratios of time and of memory.
    seconds: dict[str, float] = {}
    time_ratios: dict[str, float] = {}
    memory_ratios: dict[str, float] = {}

    def measure_costs(kind: str, sample_size: int) -> dict[str, Cost]:
        problem = Problem(
            f"growth-{kind}-{sample_size}",
            SAMPLE_FACTORIES[kind](sample_size),
            kind.startswith("sparse"),
        )
        return {
            name: measure_cost(settings.percert, job)
            for name, job in list_jobs(problem.create_instance(settings))
        }

    def measure_problem(kind: str) -> Row:
        base_costs, tenfold_costs = (
            measure_costs(kind, row_count),
            measure_costs(kind, GROWTH_FACTOR * row_count),
        )
        for job, tenfold_cost in tenfold_costs.items():
            name, base_cost = f"{kind}, {job}", base_costs[job]
            seconds[name] = tenfold_cost.seconds
            if base_cost.has_result and tenfold_cost.has_result:
                time_ratios[name] = tenfold_cost.seconds / base_cost.seconds
                memory_ratios[name] = tenfold_cost.mebibytes / base_cost.mebibytes
            summaries = (
                f"{c.seconds:.3f} s, {c.mebibytes:.0f} MiB" for c in (base_cost, tenfold_cost)
            )
            print(name, *summaries, sep=" | ", file=sys.stderr)

        def format_worst(values: dict[str, float], formatter: Callable[[float], str]) -> str:
            values_by_job = {
                job: values[name] for job in tenfold_costs if (name := f"{kind}, {job}") in values
            }
            job = max(values_by_job, key=values_by_job.__getitem__)
            return f"{formatter(values_by_job[job])} ({job})"

        return {
            "separable (s)": format_number(tenfold_costs["separable"].seconds),
            "Slowest (s)": format_worst(seconds, format_number),
            "Time ratio": format_worst(time_ratios, format_ratio),
            "Memory ratio": format_worst(memory_ratios, format_ratio),
        }

    add_named_rows(report, {kind: partial(measure_problem, kind) for kind in SAMPLE_FACTORIES})
    for title, values, bound, unit in (
        ("Time", seconds, targets.GROWTH_SECONDS, "s"),
        ("Time ratio", time_ratios, targets.MAX_TIME_RATIO, "x"),
        ("Memory ratio", memory_ratios, targets.MAX_MEMORY_RATIO, "x"),
    ):
        failing_jobs = [name for name in values if values[name] >= bound]
        for name in failing_jobs or sorted(values, key=values.__getitem__)[-1:]:
            report.add_upper_bound(f"{title}, {name}", bound, values[name], unit)
    report.notes.append(
        f"{len(seconds)} jobs, on {row_count:,} and {GROWTH_FACTOR * row_count:,} rows."
    )
    return report
