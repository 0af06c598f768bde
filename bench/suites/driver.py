"""The loop over problems that all suites share."""

import sys
from collections.abc import Callable, Mapping, Sequence

from bench.problems.problem import Instance, Problem
from bench.report import Report, Row
from bench.settings import BenchError


def add_rows(
    report: Report, problems: Sequence[Problem], measure: Callable[[Problem, Instance], Row]
) -> None:
    """Measures the selected problems. One that fails or lacks its data is noted and skipped."""
    skipped_names = []
    for problem in _select_problems(problems, report.settings.selected_names):
        try:
            instance = problem.create_instance(report.settings)
        except FileNotFoundError:
            skipped_names.append(problem.name)
            continue
        print(instance.name, end=": ", file=sys.stderr, flush=True)
        try:
            cells = measure(problem, instance)
        except BenchError as error:
            report.failures.append(f"**Failed** on {instance.name}: {error}")
            print(error, file=sys.stderr)
            continue
        shape = "{:,} x {:,}".format(*instance.sample.features.shape)
        report.rows.append({"Problem": instance.name, "Rows x features": shape, **cells})
        print(" | ".join(cells.values()), file=sys.stderr)
    if skipped_names:
        report.notes.append(
            f"Skipped because their data files are missing: {', '.join(skipped_names)}."
        )


def add_named_rows(report: Report, problems: Mapping[str, Callable[[], Row]]) -> None:
    """The same for problems that are not samples; each is a measuring function."""
    for name in select_names(list(problems), report.settings.selected_names):
        try:
            report.rows.append({"Problem": name, **problems[name]()})
        except BenchError as error:
            report.failures.append(f"**Failed** on {name}: {error}")


def _select_problems(problems: Sequence[Problem], requested_names: Sequence[str]) -> list[Problem]:
    names = select_names([problem.name for problem in problems], requested_names)
    return [problem for problem in problems if problem.name in names]


def select_names(names: Sequence[str], requested_names: Sequence[str]) -> list[str]:
    if unknown_names := [name for name in requested_names if name not in names]:
        raise BenchError(
            f"no problem named {', '.join(unknown_names)}; there are {', '.join(names)}"
        )
    return [name for name in names if not requested_names or name in requested_names]
