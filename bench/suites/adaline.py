"""The delta rule in doubles, and ADALINE's exact statements, on one thread each.

`seconds.solve` of `percert adaline --arithmetic float --run-only`, with the conversion to doubles
and the exact error of the result, is compared with `fit` of scikit-learn's SGDRegressor at the same
constant rate and epochs, without shuffling or a penalty, on dense or sparse input, whichever is
faster. Both must reach the same weights to nine digits. "Exact" is `seconds.solve` with
`--max-epochs 0`: the stability, the batch bound, the optimum and, within its size, the limit.
"""

from fractions import Fraction

import numpy as np

from bench import percert, targets
from bench.peers import perceptron, sgd_regressor
from bench.peers.cache import load_or_measure
from bench.problems import real
from bench.problems.generated import label_by_hyperplane, make_doubles, make_integers, make_sparse
from bench.problems.problem import Instance, Problem
from bench.process import Command
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

# Each problem's epochs, for both programs.
MAX_EPOCHS = {
    real.SONAR: 20_000,
    real.WDBC: 20_000,
    real.SPAMBASE: 2000,
    real.BANKNOTE: 20_000,
    real.W1A: 5000,
    real.make_mnist("7", 7): 200,
    Problem("tall", label_by_hyperplane(make_integers(100_000, 50))): 100,
    Problem("doubles", label_by_hyperplane(make_doubles(10_000, 30))): 1000,
}

HELD_OUT_MAX_EPOCHS = {
    real.IONOSPHERE: 20_000,
    real.MUSK: 5000,
    real.make_optdigits(3): 2000,
    real.MUSHROOMS: 1000,
    real.HEART: 50_000,
    Problem(
        "tall-narrow", label_by_hyperplane(make_integers(300_000, 10, -1000, 1000), flip_count=300)
    ): 100,
    Problem("wide", label_by_hyperplane(make_integers(200, 3000))): 1000,
    Problem(
        "sparse-noisy",
        label_by_hyperplane(make_sparse(5000, 500, 0.02, 1), flip_count=250),
        libsvm=True,
    ): 2000,
}


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[perceptron.get_version()])
    epochs_by_problem = HELD_OUT_MAX_EPOCHS if settings.held_out else MAX_EPOCHS
    ratios: dict[str, float] = {}

    def measure_problem(problem: Problem, instance: Instance) -> Row:
        command: Command = [
            settings.percert,
            "adaline",
            instance.get_table_path(),
            "--json",
            "--threads=1",
        ]
        run_only_options = [
            "--arithmetic",
            "float",
            "--run-only",
            "--max-epochs",
            str(epochs_by_problem[problem]),
        ]
        timing = percert.time_command([*command, *run_only_options])
        exact_timing = percert.time_command([*command, "--max-epochs", "0"])
        rate, epoch_count = float(Fraction(timing.result["rate"])), timing.result["epochs"]
        peer_result = load_or_measure(
            perceptron.Fit,
            instance,
            key=("SGDRegressor", perceptron.get_version(), rate, epoch_count),
            should_reuse=settings.reuse_peers,
            measure=lambda: sgd_regressor.time_fastest_fit(instance.sample, rate, epoch_count),
        )
        _require_close_units(timing.result, peer_result)
        if exact_timing.result["optimum"] is None:
            raise BenchError("the optimum was not computed")
        if problem is real.SPAMBASE:
            seconds = targets.SPAMBASE_OPTIMUM_SECONDS
            name = "Optimum of spambase, end to end"
            report.add_upper_bound(name, seconds, exact_timing.process_seconds, "s")
        ratios[instance.name] = peer_result.seconds / timing.solve_seconds
        return {
            "Epochs": f"{epoch_count:,}",
            "percert (s)": format_number(timing.solve_seconds),
            "scikit-learn (s)": f"{format_number(peer_result.seconds)} ({peer_result.layout})",
            "Ratio": format_ratio(ratios[instance.name]),
            "Exact (s)": format_number(exact_timing.solve_seconds),
        }

    add_rows(report, list(epochs_by_problem), measure_problem)
    report.add_speedup("Against SGDRegressor", targets.ADALINE_SPEEDUP, ratios)
    return report


def _require_close_units(result: percert.CommandResult, peer_result: perceptron.Fit) -> None:
    actual = np.array([float(Fraction(text)) for text in [*result["weights"], result["threshold"]]])
    if np.linalg.norm(actual - peer_result.weights_and_threshold) > 1e-9 * np.linalg.norm(actual):
        raise BenchError("percert and scikit-learn reached different weights")
