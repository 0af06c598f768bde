"""Conversion of results, dicts and fitted estimators to the input sources of commands."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from os import PathLike
from typing import Any

from ._errors import InputError
from ._native import InputSource
from ._numbers import format_number
from ._predicates import Function
from ._sklearn_models import convert_estimator
from ._tables import create_table_source
from ._types import Floats


class ResultBase(ABC):
    """The part of `Result` that is needed to pass it to another command."""

    _floats: Floats = "decimal"
    #: The name and text of the in-memory model whose decisions `integerize` preserved.
    _reference_model: tuple[str, str] | None = None

    @abstractmethod
    def _render_output(self, output_name: str) -> str:
        """Raises InputError if the result has no such output."""


def _has_custom_index(value: Any) -> bool:
    return hasattr(value, "iloc") and (value.ndim != 1 or [*value.index] != [*range(len(value))])


def _format_numbers(value: Any, floats: str) -> Any:
    """Return a JSON-compatible copy of `value` with each number replaced by its literal."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int | float | Fraction):
        return format_number(value, floats)
    if isinstance(value, Mapping):
        return {key: _format_numbers(item, floats) for key, item in value.items()}
    if getattr(value, "ndim", None) == 0 and hasattr(value, "dtype"):
        return bool(value) if value.dtype.kind == "b" else format_number(value[()], floats)
    if isinstance(value, Set) or _has_custom_index(value):
        raise InputError(
            f"a model's lists are positional, but a {type(value).__name__} is not; pass a list, "
            'and the names as "feature_names"',
            "invalid_value",
        )
    if isinstance(value, Iterable):
        return [_format_numbers(item, floats) for item in value]
    return format_number(value, floats)


def serialize_model(value: Any, floats: str) -> tuple[str, str] | None:
    """Return a file name and the text of an in-memory model or function; otherwise None."""
    if isinstance(value, ResultBase):
        return "<model>.json", value._render_output("model")
    if isinstance(value, str):
        return ("<model>.json", value) if _is_json_text(value) else None
    if isinstance(value, Function):
        return "<function>.truth", f"{value.table:0{2**value.n}b}\n"
    # Checks the type, since a data frame's columns are attributes of the instance.
    if hasattr(type(value), "get_params"):
        return serialize_model(convert_estimator(value, floats=floats), floats)
    if isinstance(value, Mapping) and value.keys() & {"threshold", "layers", "results", "format"}:
        return "<model>.json", json.dumps(_format_numbers(value, floats))
    return None


def _is_json_text(value: Any) -> bool:
    """Whether `value` is the text of a JSON object, as opposed to a path."""
    return isinstance(value, str) and value[:64].lstrip().startswith("{") and '":' in value


def to_table_source(value: Any, y: Any, floats: str) -> InputSource:
    """Convert a table, or a model or function that is used as one."""
    if type(value) is list:
        return create_table_source(value, y, floats=floats)
    if isinstance(value, InputSource):
        return value
    serialized_model = serialize_model(value, floats)
    if serialized_model is None:
        return create_table_source(value, y, floats=floats)
    if y is not None:
        raise InputError(
            "y requires rows in X; pass the rows for a model as on=", "invalid_option", "y"
        )
    return InputSource.from_text(*serialized_model)


def to_model_source(value: Any, floats: str) -> InputSource:
    """Convert a model or a function. In-memory rows are rejected."""
    serialized_model = serialize_model(value, floats)
    if serialized_model is not None:
        return InputSource.from_text(*serialized_model)
    if isinstance(value, Mapping):
        raise InputError('a model requires "weights" and "threshold", or "layers"', "missing_value")
    if not isinstance(value, str | bytes | PathLike | InputSource):
        raise TypeError(
            f"expected a result, a dict, a path or a function literal, not {type(value).__name__}"
        )
    return to_table_source(value, None, floats)


def to_certificate_source(value: Any) -> Any:
    """Convert a result, a parsed certificate or its text. Other values are returned unchanged."""
    if isinstance(value, ResultBase):
        value = value._render_output("certificate")
    elif isinstance(value, Mapping):
        value = json.dumps(value)
    return InputSource.from_text("<certificate>.json", value) if _is_json_text(value) else value
