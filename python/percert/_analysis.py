"""The commands that analyze a table or a Boolean function."""

from collections.abc import Iterable
from typing import Literal, Unpack

from ._result import Result, run_command
from ._types import Number, Path, Table, TableOptions, Ties


def separable(
    X: Table,
    y: Table = None,
    *,
    backend: Literal["native", "z3"] | None = None,
    max_margin: bool = False,
    no_bias: bool = False,
    ties: Ties | None = None,
    multiclass: Literal["rest", "pairs", "joint"] | None = None,
    window: int | None = None,
    prefix: bool = False,
    repair: bool = False,
    output: Path | None = None,
    plot: Path | None = None,
    certificate: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Decide whether the classes are linearly separable, with a certificate for either verdict.

    The result has `verdict`, and `weights` and `threshold` or a `conflict` (a Farkas certificate);
    with several classes, `results`.

    backend: the solver backend. Default: "native".
    max_margin: find the maximum-margin hyperplane.
    no_bias: require a hyperplane through the origin.
    ties: with no_bias, "negative" allows negative rows on the hyperplane.
    multiclass: one-versus-"rest" (default), all "pairs", or one "joint" linear machine.
    window: report each row at which the verdict on a sliding window of this size changes.
    prefix: find the first row that makes the rows up to it inseparable.
    repair: find rows whose removal makes the remaining rows separable.
    output, plot, certificate: output paths of the model, the SVG plot and the certificate.
    options: see `TableOptions`.
    """
    return run_command("separable", locals())


def diagnose(
    X: Table, y: Table = None, *, certificate: Path | None = None, **options: Unpack[TableOptions]
) -> Result:
    """Decide whether logistic regression has finite estimates. Requires y or `label`.

    The result has `separation`, `separated_rows` and `coefficients`.

    certificate: the output path of the certificate.
    options: see `TableOptions`.
    """
    return run_command("diagnose", locals())


def two_layer(
    X: Table,
    y: Table = None,
    *,
    form: Literal["polynomial", "perfect-dnf", "cover"] | None = None,
    explain: bool = False,
    output: Path | None = None,
    plot: Path | None = None,
    certificate: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Build a two-layer perceptron that is equivalent to a function, a binary table or a model.

    The result has `hidden_units` and `terms`.

    form: the "polynomial" (default), a "perfect-dnf" with one unit per true row, or a "cover".
    explain: include the steps of the construction in the text.
    output, plot, certificate: output paths of the network, its diagram and the certificate.
    options: see `TableOptions`.
    """
    return run_command("two-layer", locals())


def order(
    X: Table,
    y: Table = None,
    *,
    output: Path | None = None,
    plot: Path | None = None,
    certificate: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Compute the perceptron order, the minimal fan-in of the hidden units, with a certificate.

    The result has `order` and `terms`.

    output, plot, certificate: output paths of the network, its diagram and the certificate.
    options: see `TableOptions`.
    """
    return run_command("order", locals())


def theorems(
    X: Table,
    y: Table = None,
    *,
    only: Iterable[str] | None = None,
    skip: Iterable[str] | None = None,
    ties: Ties | None = None,
    budget: Number | None = None,
    max_epochs: int | None = None,
    certificates: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Check the theorems of perceptron theory on a table or a function.

    The result has `status`, and `theorems`, each with `name`, `status` and `finding`.

    only, skip: check only these theorems, or all except these.
    ties: as in `train`.
    budget: the approximate seconds per theorem. Default: 2.
    max_epochs: the epoch limit of each training run. Default: derived from the budget.
    certificates: the output directory of the certificates.
    options: see `TableOptions`.
    """
    return run_command("theorems", locals())
