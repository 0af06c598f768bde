"""Backpropagation, on one thread each and in doubles.

`seconds.solve` of `percert backprop`, which includes scaling, the total error after each epoch and
the certain count of errors, is compared with `fit` of scikit-learn's MLPClassifier with the same
layers, batches, momentum and epochs. One unshuffled epoch must also end at the error that plain
NumPy reaches from the same start.
"""

import json
import math
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd

from bench import percert, process, targets
from bench.peers import backprop, perceptron
from bench.peers.backprop import TrainingConfig
from bench.peers.cache import load_or_measure
from bench.problems import real
from bench.problems.generated import label_by_hyperplane, make_integers, make_sparse
from bench.problems.problem import Instance, Problem
from bench.problems.sample import Array
from bench.process import Command
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

# Problems with this in their name are read from the MNIST file itself, with one output per digit.
MNIST_DIGITS_PREFIX = "mnist-digits"


def _make_case(problem: Problem, config: TrainingConfig) -> tuple[Problem, TrainingConfig]:
    name = "-".join(map(str, [problem.name, *config.hidden, "batch", config.batch_size]))
    return replace(problem, name=name, fallback=None), config


CONFIGS = dict(
    [
        _make_case(real.WDBC, TrainingConfig((16,), 1, 20)),
        _make_case(real.SONAR, TrainingConfig((32, 16), 1, 40)),
        _make_case(real.SPAMBASE, TrainingConfig((64,), 1, 3)),
        _make_case(real.make_mnist("digits", 0), TrainingConfig((100,), 1, 3)),
        _make_case(real.make_mnist("digits", 0), TrainingConfig((30,), 32, 20)),
        _make_case(real.make_mnist("digits", 0), TrainingConfig((100,), 32, 20)),
        _make_case(real.make_mnist("digits", 0), TrainingConfig((256, 128), 32, 10)),
        _make_case(real.MUSK, TrainingConfig((100,), 32, 200)),
    ]
)

HELD_OUT_CONFIGS = dict(
    [
        _make_case(real.IONOSPHERE, TrainingConfig((8, 4), 1, 30)),
        _make_case(real.MUSK, TrainingConfig((100,), 1, 20)),
        _make_case(real.W1A, TrainingConfig((50,), 1, 4)),
        _make_case(real.make_mnist("even", 0, 2, 4, 6, 8), TrainingConfig((50, 20), 1, 3)),
        _make_case(real.make_mnist("digits", 0), TrainingConfig((64, 32), 32, 20)),
        _make_case(real.make_mnist("high", 5, 6, 7, 8, 9), TrainingConfig((300,), 32, 10)),
        _make_case(
            Problem("tall", label_by_hyperplane(make_integers(20_000, 200))),
            TrainingConfig((128,), 128, 10),
        ),
        _make_case(
            Problem("sparse", label_by_hyperplane(make_sparse(5000, 2000, 0.01, 1)), True),
            TrainingConfig((64,), 32, 10),
        ),
    ]
)


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[perceptron.get_version()])
    configs = HELD_OUT_CONFIGS if settings.held_out else CONFIGS
    online_ratios: dict[str, float] = {}
    mnist_ratios: dict[str, float] = {}

    def measure_problem(problem: Problem, instance: Instance) -> Row:
        config = configs[problem]
        if instance.name.startswith(MNIST_DIGITS_PREFIX):
            table_path = settings.data_directory / "mnist_5k.csv.gz"
            labels = pd.get_dummies(pd.read_csv(table_path, header=None).iloc[:, -1]).to_numpy(int)
        else:
            table_path, labels = (
                instance.get_table_path(),
                instance.sample.positive[:, None].astype(int),
            )
        centres, divisors = backprop.compute_scaling(instance.sample.features)
        inputs = (instance.sample.features - centres) / divisors

        initial_network = _run_unshuffled(settings.percert, table_path, replace(config, epochs=0))
        layers = _scale_layers(initial_network, centres, divisors)
        expected = backprop.compute_reference_error(
            layers, inputs, labels, replace(config, epochs=1)
        )
        actual = _run_unshuffled(settings.percert, table_path, replace(config, epochs=1))["error"]
        if not math.isclose(actual, expected, rel_tol=1e-9):
            raise BenchError(f"one epoch ends at {actual} in percert, and {expected} in NumPy")

        timing = percert.time_command(_build_command(settings.percert, table_path, config))
        if timing.result["epochs"] != config.epochs:
            raise BenchError(f"percert ended after {timing.result['epochs']} epochs")
        peer_result = load_or_measure(
            backprop.Fit,
            instance,
            key=(perceptron.get_version(), config),
            should_reuse=settings.reuse_peers,
            measure=lambda: backprop.time_fastest_fit(inputs, labels, config),
        )
        ratio = peer_result.seconds / timing.solve_seconds
        if config.batch_size == 1:
            online_ratios[instance.name] = ratio
        elif instance.name.startswith("mnist"):
            mnist_ratios[instance.name] = ratio
        return {
            "Epochs": str(config.epochs),
            "percert (s)": format_number(timing.solve_seconds),
            "scikit-learn (s)": f"{format_number(peer_result.seconds)} ({peer_result.layout})",
            "Ratio": format_ratio(ratio),
        }

    add_rows(report, list(configs), measure_problem)
    report.add_speedup("Row by row", targets.ONLINE_BACKPROP_SPEEDUP, online_ratios)
    report.add_speedup("MNIST at batch 32", targets.BATCH_BACKPROP_SPEEDUP, mnist_ratios)
    report.notes.append("One thread each. A problem's name has its hidden layers and batch size.")
    return report


def _build_command(program: Path, table_path: Path, config: TrainingConfig) -> Command:
    options = {
        "hidden": ",".join(map(str, config.hidden)),
        "batch-size": config.batch_size,
        "max-epochs": config.epochs,
        "rate": config.rate,
        "momentum": config.momentum,
        "target-error": 0,
        "threads": 1,
    }
    return [program, "backprop", table_path, "--json", *(f"--{k}={v}" for k, v in options.items())]


def _run_unshuffled(
    program: Path, table_path: Path, config: TrainingConfig
) -> percert.CommandResult:
    completed = process.run_process(
        [*_build_command(program, table_path, config), "--no-shuffle"], percert.TIMEOUT_SECONDS
    )
    if not completed.stdout:
        raise BenchError(f"percert gave no result: {completed.stderr}")
    result: percert.CommandResult = json.loads(completed.stdout)
    return result


def _scale_layers(network: percert.CommandResult, centres: Array, divisors: Array) -> list[Array]:
    """A column for each unit: its weights and then its bias, as they act on the scaled inputs."""
    layers = []
    for units in network["layers"]:
        parameters = [[*map(Fraction, u["weights"]), -Fraction(u["threshold"])] for u in units]
        layers.append(np.array(parameters, dtype=np.float64).T.copy())
    layers[0][-1] += centres @ layers[0][:-1]
    layers[0][:-1] *= divisors[:, None]
    return layers
