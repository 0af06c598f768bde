"""Conjectures about data sets as Python predicates."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from operator import index
from typing import NamedTuple, TypeAlias

from . import _native
from ._errors import InputError
from ._numbers import format_number, parse_exact_number
from ._types import Number

Rows: TypeAlias = list[list[int | Fraction]]


class SampleRefutation(NamedTuple):
    """The result of `refute_on_samples`."""

    #: "refuted", "holds" on the whole space, or "undecided".
    verdict: str
    #: The rows and their labels, if refuted.
    counterexample: tuple[Rows, list[int]] | None
    #: Whether the conjecture holds for every smaller sample of the space.
    smallest: bool
    #: The number of samples tested, and of those on which the conjecture was undecided.
    samples: int
    undecided_samples: int
    #: The limit that ended the search, if any.
    stopped: str | None
    space: str


def _parse_sample(rows: list[list[str]], labels: bytes) -> tuple[Rows, list[int]]:
    return [[*map(parse_exact_number, row)] for row in rows], [*labels]


def refute_on_samples(
    conjecture: Callable[[Rows, list[int]], object],
    values: Iterable[Number] = (0, 1),
    *,
    min_rows: int = 1,
    max_rows: int = 4,
    min_columns: int = 1,
    max_columns: int = 1,
    both_classes: bool = False,
    row_order_matters: bool = True,
    samples_in_order: int = 1_000_000,
    random_samples: int = 100_000,
    seed: int = 0,
    time_limit: float | None = None,
) -> SampleRefutation:
    """Search for a small data set on which `conjecture(X, y)` is false. None means undecided.

    values: the possible cell values.
    min_rows, max_rows, min_columns, max_columns: the range of sample shapes.
    both_classes: skip samples that have only one class.
    row_order_matters: if False, only one row order of each sample is tested.
    samples_in_order, random_samples: test this many in order of size, then this many at random.
    seed: the seed of the random samples.
    time_limit: seconds after which the search ends as undecided.
    """
    arguments: dict[str, object] = dict(locals())
    for name in (
        "min_rows",
        "max_rows",
        "min_columns",
        "max_columns",
        "samples_in_order",
        "random_samples",
        "seed",
    ):
        if not 0 <= index(arguments[name]) < 2**64:  # type: ignore[arg-type]
            raise InputError(
                f"{name} must be an integer from 0 to 2^64 - 1", "invalid_option", name
            )
    if time_limit is not None and not time_limit >= 0:
        raise InputError(
            f"time_limit: expected nonnegative seconds, not {time_limit}",
            "invalid_option",
            "time_limit",
        )
    arguments["values"] = [*map(format_number, values)]
    arguments["time_limit"] = math.inf if time_limit is None else float(time_limit)

    def evaluate_conjecture(rows: list[list[str]], labels: bytes) -> bool | None:
        verdict = conjecture(*_parse_sample(rows, labels))
        return None if verdict is None else bool(verdict)

    fields = _native.search_samples(evaluate_conjecture, arguments)
    is_refuted = fields["verdict"] == "refuted"
    fields["counterexample"] = _parse_sample(*fields["counterexample"]) if is_refuted else None
    return SampleRefutation(**fields)
