"""A form as the text that the exact solvers read."""

from collections.abc import Callable, Iterator

import numpy as np

from bench.peers.forms import LpForm
from bench.problems.sample import format_array, format_decimal

TERMS_PER_LINE = 20

# A writer is named write_EXTENSION; the solvers recognise a format by its extension.
Writer = Callable[[LpForm], Iterator[str]]


def select_fastest_format(form: LpForm) -> Writer:
    """LP files list rows and MPS files columns. SoPlex reads long lists several times slower."""
    row_count, column_count = form.matrix.shape
    return write_mps if column_count > row_count else write_lp


def write_lp(form: LpForm) -> Iterator[str]:
    yield "Minimize\n obj: 0 v0\nSubject To\n"
    for row, (terms, rhs) in enumerate(form.format_constraints(_format_lp_coefficient)):
        line_offsets = range(0, len(terms), TERMS_PER_LINE)
        left_side = "\n ".join(
            " ".join(terms[offset : offset + TERMS_PER_LINE]) for offset in line_offsets
        )
        yield f" r{row}: {left_side} {form.relation} {rhs}\n"
    if not form.is_dual:
        yield "Bounds\n"
        yield from (f" {variable} free\n" for variable in form.get_variable_names())
    yield "End\n"


def write_mps(form: LpForm) -> Iterator[str]:
    row_names = [f"r{row:<9}" for row in range(len(form.rhs))]
    yield "NAME separability\nROWS\n N  obj\n"
    yield from (f" {'E' if form.is_dual else 'G'}  {row}\n" for row in row_names)
    yield "COLUMNS\n"
    matrix = form.matrix.tocsc()
    entry_rows, values = (
        np.array(row_names, dtype=object)[matrix.indices],
        format_array(matrix.data),
    )
    for column, variable in enumerate(form.get_variable_names()):
        span = slice(*matrix.indptr[column : column + 2])
        yield "".join(f"    {variable:<10}" + entry_rows[span] + values[span] + "\n")
    yield "RHS\n"
    for row, rhs in zip(row_names, form.rhs, strict=True):
        yield f"    RHS       {row}{format_decimal(rhs)}\n"
    if not form.is_dual:
        yield "BOUNDS\n"
        yield from (f" FR BND       {variable}\n" for variable in form.get_variable_names())
    yield "ENDATA\n"


def write_smt2(form: LpForm) -> Iterator[str]:
    yield "(set-logic QF_LRA)\n"
    for variable in form.get_variable_names():
        yield f"(declare-const {variable} Real)\n"
        if form.is_dual:
            yield f"(assert (>= {variable} 0))\n"
    for terms, rhs in form.format_constraints(_format_smt2_coefficient):
        yield f"(assert ({form.relation} (+ (* {') (* '.join(terms)})) {rhs}))\n"
    yield "(check-sat)\n"


def _format_lp_coefficient(value: float) -> str:
    return ("+" if value > 0 else "") + format_decimal(value)


def _format_smt2_coefficient(value: float) -> str:
    return format_decimal(value) if value > 0 else f"(- {format_decimal(-value)})"
