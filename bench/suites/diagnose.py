"""`diagnose` beside the HiGHS programs that answer the same questions, on one thread.

HiGHS is given the aliased columns, and gets half of --time-out for all of a problem's
programs. percert's time is seconds.solve; on 100,000 rows the end-to-end time has a target too.
percert-check must accept every answer's certificate.
"""

from dataclasses import replace
from statistics import median

import numpy as np

from bench import percert, targets
from bench.peers import highs, highs_diagnosis
from bench.peers.cache import load_or_measure
from bench.problems import real
from bench.problems.generated import (
    FeatureGenerator,
    label_by_hyperplane,
    label_randomly,
    make_doubles,
    make_integers,
)
from bench.problems.problem import Instance, Problem, SampleContext, SampleFactory
from bench.problems.sample import Sample
from bench.process import Command
from bench.repetition import repeat_measurement
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import Settings
from bench.suites.driver import add_rows

TALL_ROW_COUNT = 100_000


def label_with_rare_categories(
    draw_features: FeatureGenerator, category_count: int, fraction: float
) -> SampleFactory:
    """Logistic labels. The last columns mark rare categories, half of which have one class."""

    def draw_sample(context: SampleContext) -> Sample:
        random = context.random
        rows = draw_features(random).astype(np.float64)
        scores = rows @ random.standard_normal(rows.shape[1])
        is_positive = scores / scores.std() > random.logistic(size=len(rows))
        category = (random.random(len(rows)) / fraction).astype(int)
        rows[:, -category_count:] = category[:, np.newaxis] == np.arange(category_count)
        is_single_class = (category < category_count) & (category % 2 == 0)
        return Sample(rows, np.where(is_single_class, category % 4 == 0, is_positive))

    return draw_sample


def label_with_random_ties(draw_features: FeatureGenerator) -> SampleFactory:
    """Labels from a hyperplane with weights of -1, 0 and 1; rows on it get random labels."""

    def draw_sample(context: SampleContext) -> Sample:
        rows = draw_features(context.random)
        scores = rows @ context.random.integers(-1, 2, rows.shape[1])
        return Sample(rows, scores + context.random.random(len(rows)) > 0.5)

    return draw_sample


PROBLEMS = [
    real.BANKNOTE,
    real.IONOSPHERE,
    real.SONAR,
    real.SPAMBASE,
    real.TIC_TAC_TOE,
    real.W1A,
    real.WDBC,
    Problem("tall-complete", label_by_hyperplane(make_doubles(TALL_ROW_COUNT, 50))),
    Problem("tall-quasi", label_with_rare_categories(make_doubles(TALL_ROW_COUNT, 50), 10, 0.0001)),
    Problem(
        "tall-overlap", label_by_hyperplane(make_doubles(TALL_ROW_COUNT, 50), flip_count=5_000)
    ),
]

HELD_OUT_PROBLEMS = [
    real.HEART,
    real.MUSHROOMS,
    real.MUSK,
    real.make_optdigits(1),
    real.make_optdigits(8),
    Problem("categories", label_with_rare_categories(make_doubles(5_000, 30), 20, 0.002)),
    Problem(
        "tall-integers",
        label_by_hyperplane(make_integers(TALL_ROW_COUNT, 50), positive_fraction=0.01),
    ),
    Problem("tall-ties", label_with_random_ties(make_integers(TALL_ROW_COUNT, 50, -3, 3))),
    Problem("tall-coin", label_randomly(make_integers(TALL_ROW_COUNT, 50, 0, 1))),
]


def run_suite(settings: Settings) -> Report:
    report = Report(settings, peer_versions=[highs.get_version()])
    ratios: dict[str, float] = {}

    def measure_problem(_: Problem, instance: Instance) -> Row:
        options = ["--label", "label", "--json", "--threads", "1"]
        command: Command = [settings.percert, "diagnose", instance.get_table_path(), *options]
        timing = percert.time_command(command)
        percert.verify_command(command, timing.result["separation"], key="separation")
        peer_result = _measure_peer(
            settings, instance, list(timing.result["coefficients"].values())
        )
        separated_count = len(timing.result["separated_rows"])
        if peer_result.separated_rows not in (None, separated_count):
            report.notes.append(
                f"On {instance.name} HiGHS separates {peer_result.separated_rows} rows."
            )
        ratios[instance.name] = peer_result.seconds / timing.solve_seconds
        if len(instance.sample.positive) == TALL_ROW_COUNT:
            name = f"Process, {instance.name}"
            report.add_upper_bound(name, targets.DIAGNOSE_SECONDS, timing.process_seconds, "s")
        return {
            "Separation": timing.result["separation"],
            "Separated": f"{separated_count:,}",
            "percert solve (s)": format_number(timing.solve_seconds),
            "percert process (s)": format_number(timing.process_seconds),
            "HiGHS (s)": format_number(peer_result.seconds)
            + ("" if peer_result.is_complete else " (timed out)"),
            "LPs": str(peer_result.lp_count),
            "HiGHS / percert": ("" if peer_result.is_complete else "over ")
            + format_ratio(ratios[instance.name]),
        }

    add_rows(report, HELD_OUT_PROBLEMS if settings.held_out else PROBLEMS, measure_problem)
    report.add_speedup("HiGHS / percert", targets.DIAGNOSE_SPEEDUP, ratios)
    return report


def _measure_peer(
    settings: Settings, instance: Instance, states: list[str]
) -> highs_diagnosis.Diagnosis:
    sample = instance.sample
    design_matrix = np.column_stack([np.ones(len(sample.positive)), sample.features])
    basis_columns = [j for j, state in enumerate(states) if state != "aliased"]
    signed_rows = design_matrix[:, basis_columns] * np.where(sample.positive, 1, -1)[:, np.newaxis]

    def measure_problem() -> highs_diagnosis.Diagnosis:
        runs = repeat_measurement(
            lambda: highs_diagnosis.run_diagnosis(signed_rows, settings.timeout / 2)
        )
        return replace(runs[0], seconds=median(run.seconds for run in runs))

    key = ("diagnosis", highs.get_version(), settings.timeout)
    return load_or_measure(
        highs_diagnosis.Diagnosis, instance, key, settings.reuse_peers, measure_problem
    )
