"""Exact answers about perceptrons, with proofs.

Each command of the `percert` program is a function here, and returns a `Result`.

>>> import percert
>>> percert.separable([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).verdict
'not-separable'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._analysis import diagnose, order, separable, theorems, two_layer
from ._call import DataWarning
from ._certificates import export, verify
from ._errors import InputError
from ._models import equivalent, integerize, predict
from ._native import Undecided, __version__
from ._predicates import Function
from ._records import Record
from ._result import Result
from ._sample_search import SampleRefutation, refute_on_samples
from ._search import census, claims, refute
from ._training import adaline, backprop, train
from ._types import Limits, TableOptions

if TYPE_CHECKING:
    from .cluster import sweep as sweep
    from .estimators import Adaline as Adaline
    from .estimators import Backprop as Backprop
    from .estimators import Perceptron as Perceptron

# These need scikit-learn or Dask, so they are imported lazily, and not by `import *`.
_LAZY_ATTRIBUTE_MODULES = {
    "Perceptron": "estimators",
    "Adaline": "estimators",
    "Backprop": "estimators",
    "sweep": "cluster",
}

__all__ = [
    "DataWarning",
    "Function",
    "InputError",
    "Limits",
    "Record",
    "Result",
    "SampleRefutation",
    "TableOptions",
    "Undecided",
    "__version__",
    "adaline",
    "backprop",
    "census",
    "claims",
    "diagnose",
    "equivalent",
    "export",
    "integerize",
    "order",
    "predict",
    "refute",
    "refute_on_samples",
    "separable",
    "theorems",
    "train",
    "two_layer",
    "verify",
]

Undecided.__module__ = __name__
Undecided.__doc__ = "Raised in a predicate of `refute` when a property cannot be decided."

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _LAZY_ATTRIBUTE_MODULES:
            return getattr(import_module(f".{_LAZY_ATTRIBUTE_MODULES[name]}", __name__), name)
        if name in _LAZY_ATTRIBUTE_MODULES.values():
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
