"""percert's training rules as scikit-learn classifiers."""

try:
    from sklearn.utils.validation import validate_data  # noqa: F401
except ImportError as error:
    raise ImportError(
        "percert's Perceptron, Adaline and Backprop need scikit-learn 1.6 or later: pip install -U "
        "scikit-learn. The functions percert.train, adaline and backprop do not."
    ) from error

from ._backprop import Backprop
from ._linear import Adaline, Perceptron

__all__ = ["Adaline", "Backprop", "Perceptron"]
