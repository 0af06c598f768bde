"""Conjectures about Boolean functions as Python predicates."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

from ._errors import InputError
from ._native import Candidate, Stopped, Undecided

# In the order of the library's enumerators.
Trait: TypeAlias = Literal[
    "symmetric", "self_dual", "unate", "monotone", "regular", "two_asummable", "threshold"
]
Invariance: TypeAlias = Literal["none", "permutation", "permutation_and_negation"]


def _define_boolean_property(name: str, docstring: str) -> property:
    return property(lambda self: self._candidate.get_boolean_property(name, 0), doc=docstring)


def _define_integer_property(name: str, docstring: str) -> property:
    return property(lambda self: self._candidate.get_integer_property(name), doc=docstring)


class Function:
    """The Boolean function that a predicate receives. Every percert function accepts it as input.

    `f(0, 1, 1)` is its value at an input, and `str(f)` its literal. The properties after `table`
    are computed on demand, and only while the predicate runs. A property that exceeds its own
    budget raises `Undecided`.
    """

    def __init__(self, candidate: Candidate) -> None:
        self._candidate = candidate

    @property
    def n(self) -> int:
        """The number of inputs."""
        return self._candidate.get_input_count()

    @cached_property
    def table(self) -> int:
        """The truth table: bit x is the value at input x, whose lowest bit is the first input."""
        return int(self._candidate.to_hex(), 16)

    def __call__(self, *bits: int) -> bool:
        if len(bits) != self.n or not {*bits} <= {0, 1}:
            raise InputError(
                f"{self} takes {self.n} inputs of 0 and 1, not {bits}", "invalid_value"
            )
        return self.table >> sum(int(bit) << index for index, bit in enumerate(bits)) & 1 == 1

    def __repr__(self) -> str:
        if self.n == 1:  # One hex digit is read as two inputs.
            return "expr:" + ("x1&!x1", "!x1", "x1", "x1|!x1")[self.table]
        return f"hex:{self._candidate.to_hex()}"

    threshold = _define_boolean_property("threshold", "Whether it is a threshold function.")
    unate = _define_boolean_property("unate", "Whether it is monotone after negating some inputs.")
    monotone = _define_boolean_property("monotone", "Whether it is nondecreasing in every input.")
    regular = _define_boolean_property(
        "regular", "Whether it is monotone, with its inputs in desirability order."
    )
    self_dual = _define_boolean_property(
        "self_dual", "Whether negating all inputs negates the value."
    )
    symmetric = _define_boolean_property(
        "symmetric", "Whether it depends only on the number of true inputs."
    )
    order = _define_integer_property(
        "order", "The perceptron order: the minimal hidden-unit fan-in."
    )
    terms = _define_integer_property("terms", "The number of nonconstant terms of its polynomial.")
    max_weight = _define_integer_property(
        "max_weight", "The minimal maximum integer weight; None unless threshold."
    )
    weight_sum = _define_integer_property(
        "weight_sum", "The minimal sum of absolute weights; None unless threshold."
    )
    updates = _define_integer_property("updates", "The perceptron update count on its truth table.")
    epochs = _define_integer_property("epochs", "The epoch count of that run.")
    period = _define_integer_property(
        "period", "The period of that run's cycle; None if it converges."
    )

    def asummable(self, k: int) -> bool:
        """Whether no sum of up to `k` true points equals a sum of as many false points."""
        if k < 1:
            raise InputError(f"asummable: k must be at least 1, not {k}", "invalid_option")
        return self._candidate.get_boolean_property("asummable", k)


Predicate: TypeAlias = Callable[[Function], object]


def _get_enumerator_index(keyword: str, name: Any, literal_type: Any) -> int:
    names = get_args(literal_type)
    if name not in names:
        raise InputError(
            f"{keyword}: {name!r} is not one of {', '.join(names)}", "invalid_option", keyword
        )
    return names.index(name)


def convert_conjecture(
    conjecture: str | Predicate, among: list[Any], invariant: str | None
) -> tuple[object, ...]:
    """Return the value of the native conjecture option."""
    if isinstance(conjecture, str):
        if among or invariant:
            raise InputError(
                "among and invariant require a predicate; a formula implies them",
                "invalid_option",
                "among",
            )
        return conjecture, None
    if not callable(conjecture):
        raise TypeError(
            f"conjecture must be a string or a callable, not {type(conjecture).__name__}"
        )

    def evaluate_predicate(candidate: Candidate) -> bool | None:
        try:
            verdict = conjecture(Function(candidate))
        except (Undecided, Stopped):
            return None
        return None if verdict is None else bool(verdict)

    traits = [_get_enumerator_index("among", trait, Trait) for trait in among]
    text = getattr(conjecture, "__name__", "a predicate")
    text = f"{' & '.join(among)} -> {text}" if among else text
    return (
        text,
        evaluate_predicate,
        traits,
        _get_enumerator_index("invariant", invariant or "none", Invariance),
    )
