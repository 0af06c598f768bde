"""Keeps the peers' results beside each instance's files, for `--reuse-peers`."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, TypeVar

from bench.problems.problem import Instance

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


def load_or_measure(
    record_type: type[Record],
    instance: Instance,
    key: object,
    should_reuse: bool,
    measure: Callable[[], Record],
) -> Record:
    """`key` holds everything else that the result depends on, such as the peer's version."""
    key = (key, [field.name for field in fields(record_type)])
    path = instance.directory / f"peer-{hashlib.sha256(repr(key).encode()).hexdigest()[:10]}.json"
    if should_reuse and path.exists():
        return record_type(**json.loads(path.read_text()))
    record = measure()
    path.write_text(json.dumps(asdict(record)))
    return record
