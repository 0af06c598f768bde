"""One module a suite. Its docstring is its help, and its `run` returns its report."""

from bench.suites import (
    adaline,
    backprop,
    census,
    changing,
    checker,
    diagnose,
    export,
    functions,
    growth,
    integers,
    networks,
    python,
    scale,
    separable,
    tables,
    train,
)

SUITES = {
    "adaline": adaline,
    "backprop": backprop,
    "census": census,
    "changing": changing,
    "checker": checker,
    "diagnose": diagnose,
    "export": export,
    "functions": functions,
    "growth": growth,
    "integers": integers,
    "networks": networks,
    "python": python,
    "scale": scale,
    "separable": separable,
    "tables": tables,
    "train": train,
}
