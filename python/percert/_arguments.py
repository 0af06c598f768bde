"""Conversion of a function's arguments to the values of a command's options."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError
from ._native import InputSource
from ._numbers import format_number
from ._options import get_declared_options
from ._sources import ResultBase, to_certificate_source, to_model_source, to_table_source
from ._tables import encode_path

_TABLE_KEYWORDS = ("X", "on")
_INPUT_KEYWORDS = (*_TABLE_KEYWORDS, "model", "a", "b", "init", "frozen")


def _is_bool(value: Any) -> bool:
    if isinstance(value, bool):
        return True
    return getattr(getattr(value, "dtype", None), "kind", "") == "b" and value.ndim == 0


def to_list(value: Any) -> list[Any]:
    """Return the items of a collection, or a list that holds the single value."""
    is_scalar = isinstance(value, str | bytes | Mapping | ResultBase)
    return [*value] if isinstance(value, Iterable) and not is_scalar else [value]


def _format_item(item: Any, floats: str) -> str:
    return str(item) if _is_bool(item) else format_number(item, floats)


def _format_list(items: list[Any], floats: str) -> str:
    """Format `items` as one CSV record, the syntax of list options."""
    texts = (_format_item(item, floats) for item in items)
    return ",".join(
        '"{}"'.format(text.replace('"', '""')) if {*text} & {*',"\n '} else text for text in texts
    )


def _format_columns(value: Any, table: Any) -> str:
    """Escape the column names of `table` that would parse as positions or as other names."""
    names = getattr(table, "columns", ())
    items = to_list(value)
    for index, item in enumerate(items):
        if _is_bool(item):
            raise TypeError("expected a column name or number, not a bool")
        if item not in names:
            continue
        if not isinstance(item, str):
            raise InputError(
                f"the data frame has a column named {item}, but a number is a 1-based position; "
                f'pass its position as a string, "{[*names].index(item) + 1}"',
                "ambiguous_input",
            )
        if item != item.strip():
            items[index] = [*names].index(item) + 1
        elif item.replace("-", "").isdigit() or item.startswith("name:"):
            items[index] = f"name:{item}"
    return value if isinstance(value, str) and items == [value] else _format_list(items, "decimal")


def _format_text(kind: str, value: Any, arguments: dict[str, Any], floats: str) -> str:
    if kind == "columns":
        table = arguments.get("on")
        return _format_columns(value, arguments.get("X") if table is None else table)
    if isinstance(value, str):
        return value
    if kind == "list" or (kind == "text" and isinstance(value, Iterable)):
        return _format_list(to_list(value), floats)
    return format_number(value, floats)


def _convert_input(keyword: str, value: Any, arguments: dict[str, Any], floats: str) -> object:
    if floats != "decimal" and isinstance(value, str | os.PathLike):
        # `floats` is an error with a file, unless it applies to another, in-memory argument.
        inputs = (arguments.get(name) for name in _INPUT_KEYWORDS)
        if not all(isinstance(item, str | os.PathLike | ResultBase | None) for item in inputs):
            floats = "decimal"
    if keyword in _TABLE_KEYWORDS:
        return to_table_source(value, arguments.get("y") if keyword == "X" else None, floats)
    if keyword == "init" and isinstance(value, os.PathLike):
        value = os.path.join(".", value)  # noqa: PTH118 - A file may be named "zero".
    return to_model_source(value, floats)


def _convert_value(keyword: str, kind: str, arguments: dict[str, Any], floats: str) -> object:
    value = arguments[keyword]
    if kind == "input":
        return _convert_input(keyword, value, arguments, floats)
    if kind in ("flag", "toggle"):
        if not _is_bool(value):
            raise TypeError(f"expected True or False, not {type(value).__name__}")
        return bool(value)
    if kind == "path":
        return encode_path(value)
    if kind == "text_array":
        return [format_number(item) for item in to_list(value)]
    if kind == "inputs":
        return [to_model_source(item, floats) for item in to_list(value)]
    if keyword == "reference" and isinstance(value, Mapping):
        value = [
            f"{_format_columns(column, arguments.get('X'))}={_format_item(level, floats)}"
            for column, level in value.items()
        ]
    if kind == "object":
        return value
    if keyword == "time_limit" and value == math.inf:
        return "1e9"
    return _format_text(kind, value, arguments, floats).encode(errors="surrogateescape")


def convert_arguments(command: str, arguments: dict[str, Any]) -> dict[str, object]:
    """Return the values of the options that `arguments` sets, by the library's option names."""
    options = get_declared_options(command)
    floats = arguments.get("floats", "decimal")
    option_values: dict[str, object] = {}
    for keyword, value in arguments.items():
        try:
            if keyword in options:
                name, kind, is_required = options[keyword]
                if value is None and is_required:
                    raise TypeError("the argument is required")
                if value is not None and (value is not False or kind != "flag"):
                    option_values[name] = _convert_value(keyword, kind, arguments, floats)
            elif not (keyword == "y" and "X" in options) and not (
                keyword == "floats" and options.keys() & _TABLE_KEYWORDS
            ):
                raise TypeError("unexpected keyword argument")
        except TypeError as error:
            raise TypeError(f"{command.replace('-', '_')}(): {keyword}: {error}") from None
    return option_values


def build_verify_arguments(
    certificate: Any, X: Any, y: Any, model: Any = None, floats: Any = None, **options: Any
) -> dict[str, Any]:
    """If `certificate` is a result, `model` and `floats` default to those of its own call."""
    if X is None and (y is not None or model is not None):
        raise InputError("y and model require X", "invalid_option", "model")
    if isinstance(certificate, ResultBase) and X is not None:
        if not isinstance(X, str | os.PathLike):
            floats = floats or certificate._floats
        if model is None and certificate._reference_model is not None:
            model = InputSource.from_text(*certificate._reference_model)
    source = to_certificate_source(certificate)
    return dict(certificate=source, X=X, y=y, model=model, floats=floats, options=options)  # noqa: C408
