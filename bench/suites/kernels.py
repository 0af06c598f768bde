"""Each vector kernel, at each level that the CPU has, against its scalar reference.

The references are those of the tests, compiled without vectorization. A cell is the reference's
time over the kernel's, each the minimum of repeated runs on data in the cache. Every level but
`portable`, which uses no vector instructions of its own, has a target.
"""

from collections import defaultdict

from bench import process, targets, tools
from bench.report import Report, format_ratio
from bench.settings import BenchError, Settings
from bench.suites.driver import select_names

TIMEOUT_SECONDS = 600.0


def run_suite(settings: Settings) -> Report:
    report = Report(settings)
    speedups = _measure_speedups(settings)
    ratios_by_level: dict[str, dict[str, float]] = defaultdict(dict)
    for name in select_names(list(speedups), settings.selected_names):
        report.rows.append(
            {
                "Kernel": name,
                **{level: format_ratio(ratio) for level, ratio in speedups[name].items()},
            }
        )
        for level, ratio in speedups[name].items():
            ratios_by_level[level][name] = ratio
    ratios_by_level.pop("portable")
    for level, ratios in ratios_by_level.items():
        report.add_speedup(f"{level} against scalar", targets.KERNEL_SPEEDUP, ratios)
    return report


def _measure_speedups(settings: Settings) -> dict[str, dict[str, float]]:
    """By kernel, then by level."""
    driver = tools.find_driver(settings.percert, "percert-bench-kernels")
    completed = process.run_process([driver, str(settings.seed)], TIMEOUT_SECONDS)
    if completed.exit_code != 0:
        raise BenchError(f"{driver.name} failed: {completed.stderr.strip() or 'no message'}")
    speedups: dict[str, dict[str, float]] = defaultdict(dict)
    for line in completed.stdout.splitlines():
        name, level, kernel_seconds, reference_seconds = line.split()
        speedups[name][level] = float(reference_seconds) / float(kernel_seconds)
    return speedups
