"""The commands that take models."""

from typing import Literal, Unpack

from ._native import InputSource
from ._result import Result, run_command
from ._sources import serialize_model
from ._types import Model, Number, Path, Table, TableOptions


def integerize(
    X: Model | Table,
    y: Table = None,
    *,
    on: Table = None,
    method: Literal["proof", "compact", "minimal"] | None = None,
    minimize: Literal["sum", "max"] | None = None,
    preserve_types: bool = False,
    bits: int | None = None,
    input_scale: Number | None = None,
    input_range: tuple[int, int] | None = None,
    output: Path | None = None,
    certificate: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Find integer weights that preserve every decision of a model, game, function or table.

    The result has `verdict`, `weights`, `threshold`, `objective`, `optimal` and
    `accumulator_bits`; for a game, `quota` and `dummies`.

    X: a game literal such as "game:[39;7^5,1^10]" has a quota, five weights of 7 and ten of 1.
    on: preserve the decisions on these rows. Default: on all binary inputs.
    method: the constructive "proof", "compact" weights (default), or "minimal" ones (for games).
    minimize: for "minimal", the "sum" of the absolute weights (default) or their "max".
    preserve_types: give symmetric inputs equal weights.
    bits: for "compact", the bit width of the weights; 8 means -127 to 127.
    input_scale: the device's inputs are the values times this, rounded. Default: no rounding.
    input_range: the range of those integer inputs. Default: the table's range.
    output, certificate: output paths of the integer model and the certificate.
    options: see `TableOptions`.
    """
    arguments = dict(locals())
    floats = options.get("floats") or "decimal"
    reference_model = None if on is None or y is not None else serialize_model(X, floats)
    if reference_model is not None:
        arguments["X"] = InputSource.from_text(*reference_model)
    result = run_command("integerize", arguments)
    result._reference_model = reference_model
    return result


def equivalent(
    a: Model,
    b: Model,
    *,
    on: Table = None,
    method: Literal["auto", "enumeration", "half-sums", "z3"] | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Decide whether two functions or models have the same outputs. Inputs are matched by name.

    The result has `verdict` and, if they differ, a counterexample `input` or `row`.

    on: compare on these rows. Default: on all binary inputs.
    method: the algorithm for comparing on all binary inputs.
    options: see `TableOptions`.
    """
    return run_command("equivalent", locals())


def predict(
    model: Model,
    X: Table,
    y: Table = None,
    *,
    harden: bool = False,
    output: Path | None = None,
    plot: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Evaluate a unit or a network on rows, exactly. Features are matched by name.

    The result has `outputs`, `classes` if the model names them, and `errors` if there are labels.

    harden: first convert a sigmoid network to a threshold network.
    output, plot: output paths of the hardened network and the network diagram.
    options: see `TableOptions`.
    """
    return run_command("predict", locals())
