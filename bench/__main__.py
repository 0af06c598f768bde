"""Time percert beside its peers and print a Markdown table, with targets and measured values.

A measurement is repeated until it has taken a second in all or has run 15 times, and the median
counts, for percert and the peers alike. The exit code is 0 if all targets are met, 1 if one is
missed or percert fails on a problem, and 2 if the suite cannot run.
"""

import argparse
import os
import sys
from pathlib import Path

from bench import targets, tools
from bench.settings import MAX_VECTOR_LEVEL_VARIABLE, ROOT, BenchError, Settings
from bench.suites import SUITES


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="\n".join(f"{name}: {suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_argument = parser.add_argument
    add_argument("suite", nargs="?", choices=SUITES, default="separable", help="default: separable")
    add_argument(
        "--percert",
        type=Path,
        metavar="PATH",
        help="time this program instead of building one; percert-check must be beside it",
    )
    add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        default=ROOT.parent / "shared" / "data",
        help="the real data (default: ../shared/data beside the repository); where a file is "
        "missing, scikit-learn's data is used or the problem is skipped",
    )
    add_argument(
        "--work",
        type=Path,
        metavar="DIR",
        default=ROOT / "build" / "bench-data",
        help="where input files and the peers' results are kept (default: build/bench-data)",
    )
    add_argument(
        "--seed", type=int, metavar="N", default=0, help="of the generated problems (default: 0)"
    )
    add_argument(
        "--held-out", action="store_true", help="run a second list, which is not for tuning"
    )
    add_argument(
        "--only", metavar="NAME,...", help="run only these problems, named as in the table"
    )
    add_argument(
        "--reuse-peers", action="store_true", help="take the peers' results from an earlier run"
    )
    add_argument(
        "--time-out",
        dest="timeout",
        type=float,
        metavar="SECONDS",
        default=targets.PEER_TIMEOUT_SECONDS,
        help="for each run of an LP or SMT solver (default: %(default)g)",
    )
    add_argument(
        "--max-vector-level",
        choices=["portable", "baseline", "avx2", "avx512"],
        help="the highest vector level that percert may use; the peers are not limited",
    )
    arguments = parser.parse_args()
    if arguments.seed < 0 or arguments.timeout <= 0:
        parser.error("--seed must not be negative, and --time-out must be positive")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if arguments.max_vector_level:
        os.environ[MAX_VECTOR_LEVEL_VARIABLE] = arguments.max_vector_level
    try:
        report = SUITES[arguments.suite].run_suite(
            Settings(
                percert=tools.find_percert(arguments.percert),
                data_directory=arguments.data,
                work_directory=arguments.work,
                seed=arguments.seed,
                held_out=arguments.held_out,
                selected_names=arguments.only.split(",") if arguments.only else [],
                reuse_peers=arguments.reuse_peers,
                timeout=arguments.timeout,
            )
        )
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    print(report.to_markdown())
    return 0 if report.has_passed() else 1


if __name__ == "__main__":
    sys.exit(main())
