"""The training commands."""

from collections.abc import Iterable
from typing import Literal, Unpack

from ._arguments import to_list
from ._result import Result, run_command
from ._types import Model, Number, Path, Table, TableOptions, Ties


def train(
    X: Table,
    y: Table = None,
    *,
    ties: Ties | None = None,
    rate: Number | None = None,
    init: Model = None,
    bias_input: Number | None = None,
    fixed_threshold: Number | None = None,
    shuffle: bool = False,
    stop_error: int | None = None,
    max_epochs: int | None = None,
    bound: bool = False,
    race: bool = False,
    trace: Path | None = None,
    trace_by: Literal["epoch", "update"] | None = None,
    replay: bool = False,
    frozen: Model = None,
    all_layers: bool = False,
    output: Path | None = None,
    plot: Path | None = None,
    certificate: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Run Rosenblatt's algorithm exactly, until it converges or provably cycles.

    The result has `outcome`, `epochs`, `updates`, `errors`, `weights`, `threshold` and, if it
    cycled, `cycle`; with several classes, `results`.

    ties: a score equal to the threshold is "negative" (default), or always a "mistake".
    rate: the learning rate, a positive number. Default: 1.
    init: the initial weights: "zero" (default), "random" or a model.
    bias_input: the threshold is updated by rate * bias_input**2. Default: 1.
    fixed_threshold: keep the threshold at this value, and train only the weights.
    shuffle: shuffle the rows in each epoch.
    stop_error: stop when fewer rows than this are misclassified.
    max_epochs: the epoch limit. Default: a time limit of 10 seconds.
    bound: report Novikoff's bound on the update count.
    race: also run the enumeration of integer vectors and the direct solver, for comparison.
    trace, trace_by: the path of a CSV trace, with a row for each "epoch" (default) or "update".
    replay: make the checker replay the run when it checks the certificate.
    frozen: freeze this network's hidden layers, and train an output layer.
    all_layers: train every layer of the network in init or frozen.
    output, plot, certificate: output paths of the model, the SVG plot and the certificate.
    options: see `TableOptions`.
    """
    return run_command("train", locals())


def adaline(
    X: Table,
    y: Table = None,
    *,
    rate: Number | None = None,
    batch: bool = False,
    max_epochs: int | None = None,
    arithmetic: Literal["auto", "exact", "float"] | None = None,
    regression: bool = False,
    no_bias: bool = False,
    init: Model = None,
    run_only: bool = False,
    trace: Path | None = None,
    trace_by: Literal["epoch", "update"] | None = None,
    output: Path | None = None,
    plot: Path | None = None,
    certificate: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Run the delta rule, and compute its stability, limit and optimum exactly.

    The result has `weights`, `threshold`, `error`, `stable`, `optimum` and `limit`.

    rate: the learning rate, a positive number. Default: a rate that converges.
    batch: make one update per epoch, with the summed gradient.
    max_epochs: the epoch count. Default: 10 to 10,000, depending on the table size.
    arithmetic: the number type. Default: exact if max_epochs keeps the numbers short.
    regression: the label is a numeric target, not a class.
    no_bias: fix the threshold at 0.
    init: the initial weights: "zero" (default) or a model.
    run_only: skip the stability, the optimum and the limit.
    trace, trace_by: the path of a CSV trace, with a row for each "epoch" (default) or "update".
    output, plot, certificate: output paths of the model, the plot and the optimum's certificate.
    options: see `TableOptions`.
    """
    return run_command("adaline", locals())


def backprop(
    X: Table,
    y: Table = None,
    *,
    hidden: int | Iterable[int] | None = None,
    rate: Number | None = None,
    momentum: Number | None = None,
    batch_size: int | Literal["all"] | None = None,
    target_error: Number | None = None,
    max_epochs: int | None = None,
    patience: int | None = None,
    escape: bool | None = None,
    shuffle: bool | None = None,
    scale: bool | None = None,
    init: Model = None,
    harden: bool = False,
    trace: Path | None = None,
    output: Path | None = None,
    plot: Path | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Train a sigmoid network, count its errors rigorously, and optionally harden it.

    The result has `outcome`, `epochs`, `error`, `errors` and `layers`.

    hidden: the unit count of each hidden layer, or 0 for none. Default: 16, or 2 per output.
    rate: the learning rate. Default: 0.05, or 1 / batch_size if that is less.
    momentum: in [0, 1). Default: 0.9.
    batch_size: the rows per update. Default: 1.
    target_error: stop at this half sum of squared errors. Default: 0.01.
    max_epochs: the epoch limit. Default: a few seconds of work, up to 100,000.
    patience: the epochs without improvement after which training has stalled. Default: 2,000.
    escape: after a stall, desaturate the outputs and continue. Default: True.
    shuffle: shuffle the rows in each epoch. Default: True.
    scale: train on scaled features. Default: True.
    init: the initial sigmoid network.
    harden: convert the trained network to a threshold network.
    trace: the path of a CSV trace of the error in each epoch.
    output, plot: output paths of the model and the SVG plot.
    options: see `TableOptions`.
    """
    if hidden is not None:
        hidden = to_list(hidden) or 0
    return run_command("backprop", locals())
