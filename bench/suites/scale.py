"""A million rows of 50 small integers, from CSV to verdict on two threads.

The time is end to end, with the file in the page cache. The peak resident memory comes
from a run of its own. No certificate is written; the verdict must be the one that was planted.
"""

from bench import percert, targets
from bench.problems.generated import label_by_hyperplane, make_integers
from bench.problems.problem import Instance, Problem
from bench.report import Report, Row, format_number
from bench.settings import BenchError, Settings
from bench.suites.driver import add_rows

THREAD_COUNT = 2
FEATURES = make_integers(1_000_000, 50)
HELD_OUT_FEATURES = make_integers(1_000_000, 50, 0, 16)

VERDICTS = {
    Problem("million", label_by_hyperplane(FEATURES)): "separable",
    Problem("million-flipped", label_by_hyperplane(FEATURES, flip_count=3)): "not-separable",
}

HELD_OUT_VERDICTS = {
    Problem(
        "million-unequal", label_by_hyperplane(HELD_OUT_FEATURES, positive_fraction=0.01)
    ): "separable",
    Problem(
        "million-noisy", label_by_hyperplane(HELD_OUT_FEATURES, flip_count=50_000)
    ): "not-separable",
}


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    verdicts = HELD_OUT_VERDICTS if settings.held_out else VERDICTS

    def measure_problem(problem: Problem, instance: Instance) -> Row:
        command = percert.build_separable_command(
            settings.percert, instance.get_table_path(), THREAD_COUNT
        )
        result, peak_mebibytes = percert.measure_peak_memory(command)
        if result["verdict"] != verdicts[problem]:
            raise BenchError(f"percert said {result['verdict']}, not {verdicts[problem]}")
        timing = percert.time_command(command)
        name = instance.name
        report.add_upper_bound(f"Time, {name}", targets.SCALE_SECONDS, timing.process_seconds, "s")
        report.add_upper_bound(
            f"Peak memory, {name}", targets.SCALE_MEBIBYTES, peak_mebibytes, "MiB"
        )
        return {
            "Verdict": result["verdict"],
            "Read (s)": format_number(timing.read_seconds),
            "Solve (s)": format_number(timing.solve_seconds),
            "Process (s)": format_number(timing.process_seconds),
            "Peak (MiB)": format_number(peak_mebibytes),
        }

    add_rows(report, list(verdicts), measure_problem)
    report.notes.append(f"{THREAD_COUNT} threads.")
    return report
