"""The commands that take certificates."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack

from ._arguments import build_verify_arguments
from ._result import Result, run_command
from ._sources import to_certificate_source
from ._types import Floats, Limits, Model, Number, Path, Table, TableOptions


def verify(
    certificate: Result | Path | Mapping[str, Any],
    X: Table = None,
    y: Table = None,
    *,
    model: Model = None,
    input_scale: Number | None = None,
    floats: Floats | None = None,
    **options: Unpack[Limits],
) -> Result:
    """Run the independent checker and, given X, check that the certificate matches that input.

    The result has `verdict`, and `claim` or `cause`. It is true if the certificate was accepted.

    certificate: a result, a path, or a certificate's text.
    model: the model of integerize with `on`, or of train with `frozen`. Default: as recorded.
    input_scale: the input scale of integerize. Default: as recorded.
    floats: as in `TableOptions`. Default: as in the call that returned the result.
    options: see `Limits`.
    """
    arguments = build_verify_arguments(
        certificate, X, y, model, floats, input_scale=input_scale, **options
    )
    return run_command("verify", arguments)


def export(
    X: Model | Table,
    y: Table = None,
    *,
    to: Literal["lean", "smt2", "c"],
    output: Path | None = None,
    name: str | None = None,
    no_bias: bool = False,
    **options: Unpack[TableOptions],
) -> Result:
    """Export a proof or a problem to Lean or SMT-LIB, or an integer model to C.

    The result has `text`, unless that was written to `output`.

    X: a result or a certificate; for "smt2" also a table or a function; for "c" a model.
    to: the target language.
    output: the output path.
    name: for "c", the prefix of identifiers. Default: "percert_model".
    no_bias: for a table, require a hyperplane through the origin.
    options: see `TableOptions`.
    """
    if to != "c" and y is None:
        X = to_certificate_source(X)
    return run_command("export", locals())
