"""`separable` on functions of 24 inputs, and `order` beside a HiGHS loop over orders.

percert reads a .truth file, on one thread. `separable` is timed end to end, `order` by its
seconds.solve. HiGHS tries orders 1, 2, ... on all products of the 0/1 inputs, and for each order
its fastest method and form counts. percert-check must accept every answer's certificate.
"""

import json
import sys
from pathlib import Path

import numpy as np

from bench import percert, targets
from bench.peers import highs
from bench.peers.fastest_variant import TIMED_OUT, find_fastest
from bench.peers.forms import build_lp_forms
from bench.problems import functions
from bench.problems.functions import Generate
from bench.problems.sample import Array, Sample
from bench.report import Report, format_number
from bench.settings import BenchError, Settings
from bench.suites.driver import select_names

SEPARABLE_PROBLEMS = {
    "threshold-8-bits": functions.make_threshold(24, 8),
    "threshold-40-bits": functions.make_threshold(24, 40),
    "odd-max-bit": functions.make_odd_max_bit(24),
    "near-threshold-8-bits": functions.make_near_threshold(24, 8),
    "near-threshold-16-bits": functions.make_near_threshold(24, 16),
}
ORDER_PROBLEMS = {
    "random-8": functions.make_random_function(8),
    "random-9": functions.make_random_function(9),
    "random-10": functions.make_random_function(10),
    "cubic-10": functions.make_polynomial_sign(10, 3),
    "parity-8": functions.make_symmetric(8, lambda popcount: popcount % 2 == 1),
    "thirds-9": functions.make_symmetric(9, lambda popcount: popcount % 3 == 0),
}
HELD_OUT_SEPARABLE_PROBLEMS = {
    "threshold-20-bits": functions.make_threshold(24, 20),
    "near-threshold-4-bits": functions.make_near_threshold(24, 4),
}
HELD_OUT_ORDER_PROBLEMS = {
    "quadratic-9": functions.make_polynomial_sign(9, 2),
    "quartic-9": functions.make_polynomial_sign(9, 4),
    "parity-10": functions.make_symmetric(10, lambda popcount: popcount % 2 == 1),
}


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[highs.get_version()])
    separable_problems = HELD_OUT_SEPARABLE_PROBLEMS if settings.held_out else SEPARABLE_PROBLEMS
    generators = separable_problems | (
        HELD_OUT_ORDER_PROBLEMS if settings.held_out else ORDER_PROBLEMS
    )
    for name in select_names(list(generators), settings.selected_names):
        print(name, file=sys.stderr)
        try:
            _measure_function(
                report,
                name,
                generators[name],
                "separable" if name in separable_problems else "order",
            )
        except BenchError as error:
            report.failures.append(f"**Failed** on {name}: {error}")
    return report


def _measure_function(
    report: Report, name: str, generate_table: Generate, command_name: str
) -> None:
    settings = report.settings
    values = generate_table(np.random.default_rng([settings.seed, *name.encode()]))
    path = settings.work_directory / "functions" / f"{name}-{settings.seed}.truth"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(functions.format_truth_table(values))
    command: list[str | Path] = [settings.percert, command_name, path, "--json", "--threads", "1"]
    timing = percert.time_command(command)
    percert.verify_command(command, timing.result["verdict"])
    row = {
        "Problem": name,
        "Inputs": str(timing.result["features"]),
        "Answer": timing.result["verdict"],
        "Solve (s)": format_number(timing.solve_seconds),
        "Process (s)": format_number(timing.process_seconds),
        "HiGHS (s)": "",
    }
    if command_name == "separable":
        report.add_upper_bound(
            f"Time, {name}", targets.FUNCTION_SECONDS, timing.process_seconds, "s"
        )
    else:
        order = timing.result["order"]
        cache_path = path.with_suffix(".highs.json")
        if not (settings.reuse_peers and cache_path.exists()):
            cache_path.write_text(json.dumps(_time_highs_orders(values, order, settings.timeout)))
        seconds, timed_out = json.loads(cache_path.read_text())
        row["Answer"] = f"order {order}"
        row["HiGHS (s)"] = ("over " if timed_out else "") + format_number(seconds)
        report.add_min_ratio(
            f"Over HiGHS, {name}", targets.ORDER_SPEEDUP, seconds / timing.solve_seconds
        )
    report.rows.append(row)


def _time_highs_orders(values: Array, order: int, timeout: float) -> tuple[float, bool]:
    """The seconds for orders 1 to `order`, and whether one of them timed out."""
    seconds = 0.0
    timed_out = False
    for degree in range(1, order + 1):
        sample = Sample(
            functions.build_monomial_matrix(len(values).bit_length() - 1, degree), values
        )
        verdict = "separable" if degree == order else "not-separable"
        result = find_fastest(highs.make_variants(build_lp_forms(sample)), verdict, timeout)
        if result.seconds is None:
            raise BenchError(f"HiGHS never said {verdict} at order {degree}")
        seconds += result.seconds
        timed_out |= result.fastest_variant == TIMED_OUT
    return seconds, timed_out
