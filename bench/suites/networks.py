"""The two-layer theorem and equivalence, on one thread.

The dense coefficients of a random 24-input function, from its packed truth table and with their
allocation, are compared with an in-place NumPy butterfly on 32-bit integers that are already laid
out; both must give the same coefficients. `percert equivalent`, end to end, compares a unit
of 40 random 44-bit weights with an equivalent unit that is no multiple of it, and with one that
differs only at the inputs with one planted sum. The held-out list has other sizes.
"""

import json
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from bench import percert, process, targets, tools
from bench.peers import butterfly
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import add_named_rows


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[butterfly.get_version()])
    table_input_count, input_count, weight_bits = (
        (23, 41, 50) if settings.held_out else (24, 40, 44)
    )
    with TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        problems: dict[str, Callable[[], Row]] = {
            f"coefficients-{table_input_count}": partial(
                _measure_coefficients, report, directory, table_input_count
            ),
        }
        for verdict in ("equivalent", "different"):
            problems[f"{verdict}-{input_count}"] = partial(
                _measure_equivalence, report, directory, input_count, weight_bits, verdict
            )
        add_named_rows(report, problems)
    return report


def _measure_coefficients(report: Report, directory: Path, input_count: int) -> Row:
    generator = np.random.default_rng(report.settings.seed)
    table = generator.integers(0, 2, 1 << input_count, dtype=np.uint8)
    (directory / "table").write_text(np.packbits(table[::-1]).tobytes().hex())
    driver = tools.find_driver(report.settings.percert, "percert-bench-moebius")
    command = [driver, directory / "table", directory / "coefficients"]
    runs = repeat_measurement(lambda: process.run_process(command, percert.TIMEOUT_SECONDS))
    if failed_runs := [completed for completed in runs if completed.exit_code != 0]:
        raise BenchError(f"{driver.name} failed: {failed_runs[0].stderr}")
    percert_seconds = median(float(completed.stdout) for completed in runs)
    expected, peer_seconds = butterfly.compute_coefficients(table)
    if not np.array_equal(np.fromfile(directory / "coefficients", dtype=np.int32), expected):
        raise BenchError("percert's coefficients are not NumPy's")
    report.add_min_ratio(
        "Coefficients, over NumPy", targets.MOEBIUS_SPEEDUP, peer_seconds / percert_seconds
    )
    return {
        "percert (s)": format_number(percert_seconds),
        "NumPy (s)": format_number(peer_seconds),
        "Ratio": format_ratio(peer_seconds / percert_seconds),
    }


def _measure_equivalence(
    report: Report, directory: Path, input_count: int, weight_bits: int, verdict: str
) -> Row:
    generator = random.Random(report.settings.seed)
    weights = [generator.getrandbits(weight_bits) for _ in range(input_count)]
    planted_sum = sum(generator.sample(weights, input_count // 2))
    # The noise adds up to less than `scale`, so it changes no output.
    scale = input_count + 1
    noisy_weights = [weight * scale + generator.getrandbits(1) for weight in weights]
    threshold = planted_sum if verdict == "equivalent" else planted_sum - 1
    first_path, second_path = directory / "first.json", directory / "second.json"
    first_path.write_text(json.dumps({"weights": weights, "threshold": threshold}))
    second_path.write_text(
        json.dumps({"weights": noisy_weights, "threshold": planted_sum * scale + input_count})
    )

    timing = percert.time_command(
        [report.settings.percert, "equivalent", first_path, second_path, "--json", "--threads", "1"]
    )
    if timing.result["verdict"] != verdict:
        raise BenchError(f"percert said {timing.result['verdict']}, not {verdict}")
    if verdict == "different" and np.dot(timing.result["input"], weights) != planted_sum:
        raise BenchError("the units agree at percert's input")
    report.add_upper_bound(
        f"Two units, {verdict}", targets.TWO_UNITS_SECONDS, timing.process_seconds, "s"
    )
    return {"percert (s)": format_number(timing.process_seconds), "NumPy (s)": "", "Ratio": ""}
