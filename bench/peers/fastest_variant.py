"""Finds the fastest of a group of variants that gives the expected verdict.

Each variant is stopped once it is clearly slower than the best so far, so the order affects only
the total time. A variant that ends in time is repeated like any other measurement.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median

from bench.repetition import repeat_measurement

TIMED_OUT = "timed out"
FAILED = "failed"

# A first run is cold and may be disturbed, yet it is compared with the best median.
FIRST_RUN_TOLERANCE = 1.25


@dataclass(frozen=True)
class Attempt:
    seconds: float
    outcome: str  # A verdict, TIMED_OUT or FAILED.


@dataclass(frozen=True)
class Variant:
    name: str
    run_with_timeout: Callable[[float], Attempt]


@dataclass(frozen=True)
class FastestResult:
    """`seconds` is the timeout if no variant ended in time, and None if all failed."""

    seconds: float | None
    fastest_variant: str
    failures: list[str]


def find_fastest(variants: Iterable[Variant], verdict: str, timeout: float) -> FastestResult:
    best_seconds: float | None = None
    fastest_variant = FAILED
    failures = []
    for variant in variants:
        timeout_seconds = (
            timeout if best_seconds is None else min(timeout, best_seconds * FIRST_RUN_TOLERANCE)
        )
        first_attempt = variant.run_with_timeout(timeout_seconds)
        if first_attempt.outcome == verdict:
            seconds = _measure_median_seconds(variant, first_attempt, timeout)
            if best_seconds is None or seconds < best_seconds:
                best_seconds, fastest_variant = seconds, variant.name
        elif first_attempt.outcome != TIMED_OUT:
            failures.append(
                f"{variant.name} {FAILED if first_attempt.outcome == FAILED else 'was wrong'}"
            )
        elif best_seconds is None:
            best_seconds, fastest_variant = timeout, TIMED_OUT
    return FastestResult(best_seconds, fastest_variant, failures)


def _measure_median_seconds(variant: Variant, first_attempt: Attempt, timeout: float) -> float:
    return median(
        run.seconds
        for run in repeat_measurement(lambda: variant.run_with_timeout(timeout), first_attempt)
    )
