"""The keyword for each option that a command declares."""

from functools import cache
from typing import NamedTuple

from . import _native

_POSITIONAL_KEYWORDS = {"INPUT": "X", "TABLE": "X", "FILE": "X", "NAME": "names"}
_PATH_PLACEHOLDERS = ("FILE", "FILE.svg", "DIR", "NETWORK")


class Option(NamedTuple):
    name: str
    kind: str
    is_required: bool


def _to_keyword(name: str) -> str:
    return _POSITIONAL_KEYWORDS.get(name) or name.rpartition("--")[2].replace("-", "_").lower()


@cache
def get_declared_options(command: str) -> dict[str, Option]:
    """Return the options by keyword. The kinds are the library's, plus "path" and "columns"."""
    options = {}
    for name, kind, placeholder in _native.CommandCall(command).list_options():
        is_path = kind == "text" and placeholder in _PATH_PLACEHOLDERS
        python_kind = "path" if is_path else "columns" if placeholder == "COL,..." else kind
        keyword = "certificate" if (command, name) == ("verify", "FILE") else _to_keyword(name)
        is_optional = (
            name.startswith("-") or kind == "text_array" or (command, name) == ("verify", "INPUT")
        )
        options[keyword] = Option(name, python_kind, not is_optional)
    return options
