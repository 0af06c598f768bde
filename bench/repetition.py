"""The repetition policy of a measurement. Callers take the median."""

from collections.abc import Callable
from typing import Protocol, TypeVar

MIN_TOTAL_SECONDS = 1.0
MAX_RUNS = 15


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


Run = TypeVar("Run", bound=Timed)


def repeat_measurement(measure: Callable[[], Run], first_run: Run | None = None) -> list[Run]:
    """Measures until MIN_TOTAL_SECONDS or MAX_RUNS is reached. `first_run` counts as a run."""
    runs = [measure() if first_run is None else first_run]
    while len(runs) < MAX_RUNS and sum(run.seconds for run in runs) < MIN_TOTAL_SECONDS:
        runs.append(measure())
    return runs
