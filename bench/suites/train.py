"""Perceptron training, on one thread each.

`seconds.solve` of `percert train --ties mistake`, cycle detection included, is compared with `fit`
of scikit-learn's Perceptron(shuffle=False, tol=None, eta0=1) for the epochs that percert reports,
on dense or sparse input, whichever is faster. On integer data both must reach the same weights
and threshold. Sonar has a target of its own and stays out of the geometric mean. A sparse
problem, with under a tenth of its cells nonzero, counts only in that mean. On one problem that
does not end, percert's peak memory is compared with its peak over 100 times the epochs.
"""

from fractions import Fraction

import numpy as np

from bench import percert, targets
from bench.peers import perceptron
from bench.peers.cache import load_or_measure
from bench.problems import real
from bench.problems.generated import (
    label_by_hyperplane,
    label_randomly,
    make_correlated,
    make_integers,
    make_odd_max_bit,
    make_sparse,
)
from bench.problems.problem import Instance, Problem
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

SMALL_NOISY = Problem("small-noisy", label_by_hyperplane(make_integers(200, 20), flip_count=20))
MAX_SPARSE_DENSITY = 0.1
MEMORY_EPOCH_COUNTS = (10_000, 1_000_000)

# Each problem's --max-epochs. The runs take scikit-learn about 0.3 to 3 s, except on w1a: that
# cycles after 44 epochs, so it times the set-up and the proof of the cycle as much as the epochs.
MAX_EPOCHS = {
    real.SONAR: 300_000,
    real.IONOSPHERE: 100_000,
    SMALL_NOISY: 200_000,
    real.MUSK: 100_000,
    real.make_optdigits(8): 5000,
    Problem("tall", label_by_hyperplane(make_integers(100_000, 50))): 200,
    Problem("tall-noisy", label_by_hyperplane(make_integers(100_000, 50), flip_count=5000)): 200,
    Problem(
        "wide-correlated", label_randomly(make_correlated(300, 3000, rank=20, max_magnitude=10))
    ): 5000,
    Problem("odd-max-bit-11", make_odd_max_bit(11)): 20_000,
    real.W1A: 20_000,
    real.make_mnist("7", 7): 2000,
    real.make_mnist("even", 0, 2, 4, 6, 8): 1000,
}

HELD_OUT_MAX_EPOCHS = {
    real.WDBC: 100_000,
    real.BANKNOTE: 100_000,
    real.SPAMBASE: 5000,
    real.make_optdigits(3): 5000,
    real.TIC_TAC_TOE: 50_000,
    Problem("small-random", label_randomly(make_integers(190, 100))): 100_000,
    Problem(
        "tall-narrow", label_by_hyperplane(make_integers(300_000, 10, -1000, 1000), flip_count=300)
    ): 200,
    Problem(
        "wide-mixed", label_randomly(make_correlated(150, 8000, rank=30, max_magnitude=30))
    ): 1000,
    Problem(
        "bits-noisy", label_by_hyperplane(make_integers(10_000, 100, 0, 1), flip_count=200)
    ): 1000,
    Problem(
        "sparse-noisy",
        label_by_hyperplane(make_sparse(5000, 500, 0.02, 1), flip_count=250),
        libsvm=True,
    ): 10_000,
    real.make_mnist("2", 2): 2000,
    real.make_mnist("high", 5, 6, 7, 8, 9): 1000,
}


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[perceptron.get_version()])
    max_epochs = HELD_OUT_MAX_EPOCHS if settings.held_out else MAX_EPOCHS
    ratios: dict[str, float] = {}
    sparse_names: list[str] = []

    def measure_problem(problem: Problem, instance: Instance) -> Row:
        timing = percert.time_command(
            percert.build_train_command(
                settings.percert, instance.get_table_path(), max_epochs[problem]
            )
        )
        epoch_count = timing.result["epochs"]
        peer_result = load_or_measure(
            perceptron.Fit,
            instance,
            key=(perceptron.get_version(), epoch_count),
            should_reuse=settings.reuse_peers,
            measure=lambda: perceptron.time_fastest_fit(instance.sample, epoch_count),
        )
        is_integral = instance.sample.is_integral()
        if is_integral:
            _require_same_unit(timing.result, peer_result)
        if problem is SMALL_NOISY:
            _add_memory_growth(report, instance)
        features = instance.sample.features
        if np.count_nonzero(features) < MAX_SPARSE_DENSITY * features.size:
            sparse_names.append(instance.name)
        ratios[instance.name] = peer_result.seconds / timing.solve_seconds
        return {
            "Outcome": timing.result["outcome"],
            "Epochs": f"{epoch_count:,}",
            "Updates": f"{timing.result['updates']:,}",
            "Weights": "equal" if is_integral else "not compared",
            "percert (s)": format_number(timing.solve_seconds),
            "scikit-learn (s)": f"{format_number(peer_result.seconds)} ({peer_result.layout})",
            "Ratio": format_ratio(ratios[instance.name]),
        }

    add_rows(report, list(max_epochs), measure_problem)
    if sonar_ratio := ratios.pop(real.SONAR.name, None):
        target = targets.SONAR_TRAINING_SPEEDUP
        report.add_min_ratio("Against scikit-learn on sonar", target, sonar_ratio)
    report.add_speedup("Against scikit-learn", targets.TRAINING_SPEEDUP, ratios, sparse_names)
    if sparse_names:
        report.notes.append(f"Sparse, so only in the geometric mean: {', '.join(sparse_names)}.")
    report.notes.append(
        "One thread each. scikit-learn rounds decimals, so its run may differ there."
    )
    return report


def _require_same_unit(result: percert.CommandResult, peer_result: perceptron.Fit) -> None:
    actual = [Fraction(number) for number in [*result["weights"], result["threshold"]]]
    if actual != [Fraction(number) for number in peer_result.weights_and_threshold]:
        raise BenchError("percert and scikit-learn reached different weights")


def _add_memory_growth(report: Report, instance: Instance) -> None:
    peaks = []
    for epoch_count in MEMORY_EPOCH_COUNTS:
        command = percert.build_train_command(
            report.settings.percert, instance.get_table_path(), epoch_count
        )
        result, peak_mebibytes = percert.measure_peak_memory(command)
        if result["epochs"] != epoch_count:
            raise BenchError(f"the run for memory ended after {result['epochs']:,} epochs")
        peaks.append(peak_mebibytes)
    short_run_peak, long_run_peak = peaks
    report.add_target(
        "Peak memory on {} at {:,} and {:,} epochs".format(instance.name, *MEMORY_EPOCH_COUNTS),
        f"grows by under {targets.TRAINING_GROWTH_MEBIBYTES:g} MiB",
        f"{format_number(short_run_peak)} and {format_number(long_run_peak)} MiB",
        is_satisfied=long_run_peak - short_run_peak < targets.TRAINING_GROWTH_MEBIBYTES,
    )
