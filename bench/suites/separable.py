"""Deciding separability, on one thread each.

percert's `seconds.solve` is compared with the time inside HiGHS's `run` (none of SciPy's wrapper),
for the best of dual simplex and interior point, with and without presolve. It is also compared
with the solve time of the fastest exact solver: QSopt_ex, SoPlex in exact mode or Z3.
Every peer gets both the primal form, y (w.x - t) >= 1, and its Farkas dual, as sparse matrices.
A variant is stopped at 1.25 times its group's best time so far, and a timeout counts as the
timeout. percert-check confirms the verdict outside the timing; a peer's run counts only
if it agrees. The Iris data is timed end to end.
"""

from dataclasses import dataclass, field

from bench import percert, targets
from bench.peers import exact, highs
from bench.peers.cache import load_or_measure
from bench.peers.fastest_variant import TIMED_OUT, FastestResult, Variant, find_fastest
from bench.peers.forms import build_lp_forms
from bench.problems import real
from bench.problems.generated import (
    label_by_hyperplane,
    label_randomly,
    make_correlated,
    make_doubles,
    make_duplicated,
    make_integers,
    make_odd_max_bit,
    make_sparse,
)
from bench.problems.problem import Instance, Problem
from bench.report import Report, Row, format_number, format_ratio
from bench.settings import ROOT, Settings
from bench.suites.driver import add_rows

PROBLEMS = [
    real.SONAR,
    real.IONOSPHERE,
    real.WDBC,
    real.MUSK,
    real.SPAMBASE,
    real.make_optdigits(8),
    real.W1A,
    real.MUSHROOMS,
    Problem("random-380", label_randomly(make_integers(380, 200))),
    Problem("random-440", label_randomly(make_integers(440, 200))),
    Problem("wide", label_randomly(make_integers(200, 5000))),
    Problem("odd-max-bit", make_odd_max_bit(16)),
    Problem("tall", label_by_hyperplane(make_integers(100_000, 50))),
    Problem("tall-flipped", label_by_hyperplane(make_integers(100_000, 50), flip_count=3)),
    Problem("sparse", label_by_hyperplane(make_sparse(3000, 400, 0.015)), libsvm=True),
    Problem(
        "sparse-flipped",
        label_by_hyperplane(make_sparse(3000, 400, 0.015), flip_count=150),
        libsvm=True,
    ),
]

HELD_OUT_PROBLEMS = [
    real.COLON,
    real.BANKNOTE,
    real.HEART,
    real.TIC_TAC_TOE,
    real.make_optdigits(3),
    real.make_optdigits(5),
    real.make_mnist("0", 0),
    Problem("doubles", label_by_hyperplane(make_doubles(5000, 40))),
    Problem("doubles-random", label_randomly(make_doubles(300, 80))),
    Problem(
        "duplicated-rows",
        label_by_hyperplane(make_duplicated(make_integers(400, 60), 20_000), flip_count=1),
    ),
    Problem(
        "nearly-dependent",
        label_by_hyperplane(make_correlated(2000, 60, rank=10, max_magnitude=30_000)),
    ),
    Problem(
        "unequal-classes", label_by_hyperplane(make_integers(30_000, 30), positive_fraction=0.001)
    ),
    Problem("square", label_randomly(make_integers(150, 150, 0, 255))),
    Problem("sparse-wide", label_randomly(make_sparse(1000, 3000, 0.01, high=1)), libsvm=True),
]


@dataclass
class PeerGroup:
    """Peers of which only the fastest counts, and percert's speed-ups over it so far."""

    name: str
    versions: str
    report: Report
    ratios: dict[str, float] = field(default_factory=dict)

    def compare_times(
        self, instance: Instance, variants: list[Variant], verdict: str, percert_seconds: float
    ) -> Row:
        settings = self.report.settings
        result = load_or_measure(
            FastestResult,
            instance,
            key=(self.versions, [variant.name for variant in variants], settings.timeout),
            should_reuse=settings.reuse_peers,
            measure=lambda: find_fastest(variants, verdict, settings.timeout),
        )
        if result.failures:
            self.report.notes.append(
                f"{self.name} on {instance.name}: {'; '.join(result.failures)}."
            )
        peer_cell, ratio = result.fastest_variant, "-"
        if result.seconds == 0:
            peer_cell = f"under 0.01 ({result.fastest_variant})"
        elif result.seconds is not None:
            self.ratios[instance.name] = result.seconds / percert_seconds
            peer_cell = f"{format_number(result.seconds)} ({result.fastest_variant})"
            ratio = ("over " if result.fastest_variant == TIMED_OUT else "") + format_ratio(
                self.ratios[instance.name]
            )
        return {f"{self.name} (s)": peer_cell, f"{self.name} / percert": ratio}


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    solvers = exact.list_solvers()
    inexact_peers = PeerGroup("HiGHS", highs.get_version(), report)
    exact_peers = PeerGroup("Exact", "; ".join(solver.get_version() for solver in solvers), report)
    report.peer_versions = [inexact_peers.versions, exact_peers.versions]

    def measure_problem(_: Problem, instance: Instance) -> Row:
        timing = percert.time_command(
            percert.build_separable_command(settings.percert, instance.get_table_path())
        )
        verdict = timing.result["verdict"]
        percert.verify_separability(settings.percert, instance.get_table_path(), verdict)
        forms = build_lp_forms(instance.sample)
        exact_variants = exact.make_variants(solvers, instance, forms)
        return {
            "Verdict": verdict,
            "percert solve (s)": format_number(timing.solve_seconds),
            **inexact_peers.compare_times(
                instance, highs.make_variants(forms), verdict, timing.solve_seconds
            ),
            **exact_peers.compare_times(instance, exact_variants, verdict, timing.solve_seconds),
            "percert process (s)": format_number(timing.process_seconds),
        }

    add_rows(report, HELD_OUT_PROBLEMS if settings.held_out else PROBLEMS, measure_problem)
    report.add_speedup("Solve against HiGHS", targets.HIGHS_SPEEDUP, inexact_peers.ratios)
    report.add_speedup(
        "Solve against the fastest exact peer", targets.EXACT_PEER_SPEEDUP, exact_peers.ratios
    )
    iris_timing = percert.time_command(
        percert.build_separable_command(settings.percert, ROOT / "examples/data/iris.csv")
    )
    report.add_upper_bound(
        "Whole run on Iris",
        targets.SMALL_FILE_MILLISECONDS,
        1000 * iris_timing.process_seconds,
        "ms",
    )
    report.notes.append(f"One thread each. A timeout counts as {settings.timeout:g} s.")
    return report
