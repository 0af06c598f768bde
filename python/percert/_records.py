"""Conversion of a result's JSON values. Each command declares the keys of its exact numbers."""

from functools import cache
from typing import Any

from . import _native
from ._numbers import parse_exact_number

_get_result_schema = cache(_native.get_result_schema)


class Record(dict[str, Any]):
    """An object inside a result: a dict whose keys are also attributes."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)

    def __dir__(self) -> list[str]:
        return [*self]


def convert_json_value(value: Any, key: str, command: str) -> Any:
    """Convert the parsed JSON `value` of `key` in a result of `command`."""
    exact_number_keys, mapping_keys = _get_result_schema(command)

    def convert_value(value: Any, key: str, is_exact: bool) -> Any:
        if isinstance(value, str):
            return parse_exact_number(value) if is_exact else value
        if isinstance(value, list):
            if set(map(type, value)) <= {int, type(None)}:
                return [*value]
            return [convert_value(item, key, is_exact) for item in value]
        if not isinstance(value, dict):
            return value
        if key in mapping_keys:
            return {name: convert_value(item, "", is_exact) for name, item in value.items()}
        return Record({name: convert_field(item, name) for name, item in value.items()})

    def convert_field(value: Any, key: str) -> Any:
        return convert_value(value, key, key in exact_number_keys)

    return convert_field(value, key)
