"""The result of a command."""

from __future__ import annotations

import json
import math
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Unpack

from . import _native
from ._arguments import build_verify_arguments
from ._call import execute_command
from ._errors import InputError
from ._native import NothingToWrite
from ._records import convert_json_value
from ._sources import ResultBase
from ._tables import encode_path
from ._types import Limits, Path, Table

_VERDICT_KEYS = ("verdict", "outcome", "separation", "status")
_DISPLAY_TIMEOUT_SECONDS = 3.0
_EXIT_UNDECIDED = 3

# Stored pickles contain these keys, and the names `_Unpickled`, `parts` and `NothingToWrite`.
_PICKLE_KEY_TO_ATTRIBUTE = {
    "command": "command",
    "exit_code": "exit_code",
    "_floats": "_floats",
    "_decider": "_reference_model",
    "_picture": "_cached_svg",
    "_call": "_call",
}


class _Unpickled:
    """Replaces the native call in a pickle. Holds each rendered output, or its exception."""

    def __init__(self, outputs: dict[str, str | Exception]) -> None:
        self.parts = outputs

    def render_output(self, output_name: str, _time_limit: float) -> str:
        output = self.parts.get(output_name)
        if output is None:
            raise NothingToWrite("a pickle contains the plot only if svg() was called before")
        if isinstance(output, Exception):
            raise type(output)(*output.args)
        return output

    def save_output(self, output_name: str, path: bytes, time_limit: float) -> None:
        _native.write_file(path, self.render_output(output_name, time_limit))


class Result(ResultBase):
    """A command's result. Its JSON keys are attributes and items, and `str` returns its text.

    An exact number is an `int` if it is an integer, and otherwise a `Fraction`. Rows are numbered
    from 1. Outputs are rendered on demand, from the library's own copy of the data.

    command: the command's name.
    exit_code: 0 answered, 1 rejected or a check failed, 3 undecided.
    """

    _cached_svg: str | None = None

    def __init__(
        self, command: str, call: _native.CommandCall | _Unpickled, exit_code: int
    ) -> None:
        self.command = command
        self.exit_code = exit_code
        self._call = call

    @contextmanager
    def _report_unavailable(self, output_name: str) -> Iterator[None]:
        try:
            yield
        except NothingToWrite as cause:
            raise InputError(f"{self!r} has no {output_name}: {cause}", "unsupported") from None

    def _render_output(self, output_name: str, time_limit: float = math.inf) -> str:
        with self._report_unavailable(output_name):
            return self._call.render_output(output_name, time_limit)

    def _render_if_available(self, output_name: str) -> str | None:
        try:
            return self._call.render_output(output_name, math.inf)
        except NothingToWrite:
            return None

    def _save_output(self, output_name: str, path: Path) -> None:
        with self._report_unavailable(output_name):
            self._call.save_output(output_name, encode_path(path), math.inf)

    @cached_property
    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self.json())
        return fields

    def __getitem__(self, key: str) -> Any:
        return convert_json_value(self._fields[key], key, self.command)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._fields:
            raise AttributeError(
                f"{self!r} has no {name!r}; its keys are {', '.join(self)}", name=name, obj=self
            )
        value = self.__dict__[name] = self[name]
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def keys(self) -> list[str]:
        """Return the JSON keys."""
        return [*self]

    def __contains__(self, key: object) -> bool:
        return key in self._fields

    def __dir__(self) -> list[str]:
        return [*{*super().__dir__(), *self}]

    def __bool__(self) -> bool:
        """Only a decided `verify` result has a truth value: whether it accepted the certificate."""
        if self.command == "verify" and self.exit_code != _EXIT_UNDECIDED:
            return self.exit_code == 0
        raise TypeError(
            f"{self!r} has no truth value, since a result can be undecided; compare its verdict"
        )

    def __str__(self) -> str:
        return self._render_output("text")

    def __repr__(self) -> str:
        try:
            verdicts = [f": {self[key]}" for key in _VERDICT_KEYS if key in self]
        except InputError:  # The JSON exceeds the size limit.
            verdicts = []
        return f"<result of {self.command}{''.join(verdicts[:1])}>"

    def to_dict(self) -> dict[str, Any]:
        """Return all keys, with their exact values."""
        return {key: self[key] for key in self}

    def json(self) -> str:
        """Return the output of the command with --json."""
        return self._render_output("json")

    @property
    def certificate(self) -> str | None:
        """The text of the certificate, or None if there is none."""
        return self._render_if_available("certificate")

    @property
    def model(self) -> str | None:
        """The text of the model file, or None if the result has no weights."""
        return self._render_if_available("model")

    def save_certificate(self, path: Path) -> None:
        """Write the certificate to `path`, for `verify` or percert-check."""
        self._save_output("certificate", path)

    def save(self, path: Path) -> None:
        """Write the model to `path`, in the network format."""
        self._save_output("model", path)

    def verify(self, X: Table = None, y: Table = None, **limits: Unpack[Limits]) -> Result:
        """Run the independent checker. Given `X`, also check that the certificate matches it."""
        return run_command("verify", build_verify_arguments(self, X, y, **limits))

    def svg(self, *, time_limit: float | None = None) -> str:
        """Return the plot as SVG. Raises TimeoutError after `time_limit` seconds."""
        if self._cached_svg is None:
            seconds = math.inf if time_limit is None else time_limit
            self._cached_svg = self._render_output("plot", seconds)
        return self._cached_svg

    def _repr_html_(self) -> str:
        from html import escape

        text = f"<pre>{escape(str(self))}</pre>"
        try:
            svg = self.svg(time_limit=_DISPLAY_TIMEOUT_SECONDS)
        except TimeoutError:
            return f"{text}<p>The plot timed out; call svg() to render it without a time limit.</p>"
        except InputError:
            return text
        # In an <img>, its styles and ids cannot collide with those of another plot on the page.
        data_url = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        return f'{text}<img alt="Plot of this result" src="{data_url}">'

    def _build_state(self, overrides: dict[str, str | Exception]) -> dict[str, Any]:
        """Return the pickle state. The outputs in `overrides` are not rendered."""
        outputs = dict(overrides)
        for output_name in {"text", "json", "certificate", "model"} - outputs.keys():
            try:
                outputs[output_name] = self._call.render_output(output_name, math.inf)
            except (NothingToWrite, InputError) as error:
                outputs[output_name] = error.with_traceback(None)
        state = {key: getattr(self, name) for key, name in _PICKLE_KEY_TO_ATTRIBUTE.items()}
        return state | {"_call": _Unpickled(outputs)}

    def __getstate__(self) -> dict[str, Any]:
        return self._build_state({})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: state[key] for key, name in _PICKLE_KEY_TO_ATTRIBUTE.items()})

    def _copy_without_certificate(self) -> Result:
        """Return a copy that contains none of the input rows."""
        cause = NothingToWrite("a pickled estimator does not store the training rows")
        copy = Result.__new__(Result)
        copy.__setstate__(self._build_state({"certificate": cause}))
        return copy


def run_command(command: str, arguments: dict[str, Any]) -> Result:
    """Run `command`. `arguments` is as for `execute_command`."""
    completed = execute_command(command, arguments)
    result = Result(command, completed.call, completed.exit_code)
    result._floats = completed.floats
    if completed.verdict_key:
        setattr(result, completed.verdict_key, completed.verdict)
    return result
