"""Runs a native command on a function's arguments."""

import warnings
from contextvars import ContextVar
from typing import Any, NamedTuple

from ._arguments import convert_arguments
from ._native import CommandCall
from ._types import Floats

#: The thread count of a call that does not pass `threads`.
default_thread_count: ContextVar[int | None] = ContextVar("default_thread_count", default=None)

# Attributes a warning to the caller of the public function, which calls `run_command`.
_CALLER_STACK_LEVEL = 4


class DataWarning(RuntimeWarning):
    """The reader dropped part of the input, or found it suspicious."""

    __module__ = "percert"


class CompletedCall(NamedTuple):
    call: CommandCall
    exit_code: int
    floats: Floats
    #: Both are empty unless the verdict is available without rendering the JSON.
    verdict_key: str
    verdict: str


def execute_command(command: str, arguments: dict[str, Any]) -> CompletedCall:
    """`arguments` is a function's `locals()`, with the shared keywords under "options"."""
    arguments = dict(arguments)
    arguments |= arguments.pop("options")
    if arguments.get("floats", "") is None:
        del arguments["floats"]
    if arguments.get("threads") is None:
        arguments["threads"] = default_thread_count.get()
    option_values = convert_arguments(command, arguments)
    call = CommandCall(command)
    exit_code, diagnostics, data_warnings, verdict_key, verdict = call.run(option_values)
    for message in data_warnings:
        warnings.warn(message, DataWarning, stacklevel=_CALLER_STACK_LEVEL)
    for message in diagnostics:
        warnings.warn(message, RuntimeWarning, stacklevel=_CALLER_STACK_LEVEL)
    return CompletedCall(call, exit_code, arguments.get("floats", "decimal"), verdict_key, verdict)
