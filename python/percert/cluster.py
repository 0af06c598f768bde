"""Distributes percert calls over the workers of a `dask.distributed` client."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

from . import _search
from ._call import default_thread_count
from ._errors import InputError
from ._result import Result

__all__ = ["SweepError", "census", "sweep"]

Value = TypeVar("Value")

# Shards differ in size, so each worker thread gets several.
_SHARDS_PER_THREAD = 8


class SweepError(RuntimeError):
    """Some calls of a sweep failed. The other results are kept.

    `results` has one entry for each call, None for those that failed. `failures` maps the index of
    each of those to its exception.
    """

    def __init__(self, message: str, results: list[Any], failures: dict[int, BaseException]):
        super().__init__(message, results, failures)
        self.results = results
        self.failures = failures

    def __str__(self) -> str:
        return str(self.args[0])


def sweep(
    client: Any, function: Callable[..., Value], /, *arguments: Iterable[Any], **options: Any
) -> list[Value]:
    """Run `map(function, *arguments)` on the client's workers, passing `options` to every call.

    The results are in the order of the arguments. A worker runs one call per thread, so each
    percert call uses one thread unless it passes `threads=`. Calls on a worker that dies are
    retried. If any call fails, the others still finish, and then `SweepError` is raised.
    """
    from distributed import as_completed

    argument_lists = [list(argument_list) for argument_list in arguments]
    if len(lengths := {len(argument_list) for argument_list in argument_lists}) != 1:
        raise InputError(
            f"sweep requires argument lists of equal length, not {sorted(lengths) or 'none'}",
            "invalid_option",
        )
    calls = list(zip(*argument_lists, strict=True))
    name = getattr(function, "__name__", "call")
    futures = client.map(
        _call_single_threaded, calls, function=function, options=options, pure=False
    )
    future_indices = {future: index for index, future in enumerate(futures)}
    results: list[Any] = [None] * len(calls)
    failures: dict[int, BaseException] = {}
    try:
        for future in as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
            try:
                results[future_indices[future]] = future.result()
            except Exception as error:
                failures[future_indices[future]] = error
            # Otherwise the scheduler would recompute the result if its worker died.
            future.release()
    finally:
        for future in futures:
            future.release()
    if failures:
        first_index = min(failures)
        raise SweepError(
            f"{len(failures)} of {len(calls)} calls failed. The first, at index {first_index}, is "
            f"{name}({', '.join(map(reprlib.repr, calls[first_index]))}): "
            f"{type(failures[first_index]).__name__}: {failures[first_index]}",
            results,
            dict(sorted(failures.items())),
        ) from failures[first_index]
    return results


def census(
    client: Any,
    inputs: int,
    *,
    shards: int | None = None,
    minimize: Literal["sum", "max"] | None = None,
    resume: str | os.PathLike[str] | None = None,
) -> Result:
    """Run `percert.census(inputs)` in shards on the client's workers, and merge the results.

    `shards` defaults to eight for each current worker thread. `resume` is a directory that all
    workers can write. Each shard stores its checkpoint there, so that repeating the call resumes
    the census. `resume` requires `shards`, which must not change between calls.
    """
    if shards is None:
        if resume is not None:
            raise InputError(
                "resume= requires shards=, so that a later call uses the same partition",
                "invalid_option",
                "resume",
            )
        shards = _SHARDS_PER_THREAD * max(sum(client.nthreads().values()), 8)
    if shards < 1:
        raise InputError(f"shards must be at least 1, not {shards}", "invalid_option", "shards")
    checkpoint_directory = None if resume is None else Path(resume).absolute()
    if checkpoint_directory is not None:
        checkpoint_directory.mkdir(parents=True, exist_ok=True)
    options = {
        "shards": shards,
        "inputs": inputs,
        "minimize": minimize,
        "checkpoint_directory": checkpoint_directory,
    }
    shard_results = sweep(client, _run_shard, range(1, shards + 1), **options)
    return _search.census(inputs, merge=shard_results)


def _call_single_threaded(
    arguments: tuple[Any, ...], function: Callable[..., Value], options: dict[str, Any]
) -> Value:
    token = default_thread_count.set(1)
    try:
        return function(*arguments, **options)
    finally:
        default_thread_count.reset(token)


def _run_shard(
    shard_number: int,
    shards: int,
    inputs: int,
    minimize: Literal["sum", "max"] | None,
    checkpoint_directory: Path | None,
) -> Result:
    checkpoint_path = (
        None
        if checkpoint_directory is None
        else checkpoint_directory / f"shard-{shard_number}.json"
    )
    return _search.census(
        inputs, shard=(shard_number, shards), minimize=minimize, resume=checkpoint_path
    )
