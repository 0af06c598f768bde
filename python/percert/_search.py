"""The commands that search or enumerate Boolean functions and samples."""

from collections.abc import Iterable
from typing import Any, Literal, Unpack

from ._arguments import to_list
from ._errors import InputError
from ._native import InputSource
from ._predicates import Invariance, Predicate, Trait, convert_conjecture
from ._result import Result, run_command
from ._types import Limits, Path, Ties


def claims(names: Iterable[str] | None = None, **options: Unpack[Limits]) -> Result:
    """Find counterexamples to textbook claims that are false as usually stated.

    The result has `claims`, each with `name`, `verdict` and `witness`.

    names: one claim or several. Default: all.
    options: see `Limits`.
    """
    return run_command("claims", locals())


def refute(
    conjecture: str | Predicate,
    *,
    inputs: int | None = None,
    among: Trait | Iterable[Trait] = (),
    invariant: Invariance | None = None,
    max_functions: int | None = None,
    samples: int | None = None,
    ties: Ties | None = None,
    max_epochs: int | None = None,
    certificates: Path | None = None,
    **options: Unpack[Limits],
) -> Result:
    """Search for a counterexample to a conjecture about Boolean functions.

    The result has `verdict`, `inputs` and `counterexample`.

    conjecture: a formula, or a predicate that takes a `Function` and returns whether the conjecture
        holds for it, or None if that is undecided. An exception from it ends the search.
    inputs: the maximum input count. Default: 4.
    among: for a predicate, search only the functions with these traits, which is much faster.
    invariant: for a predicate, declares that these input transformations never change its value.
    max_functions: sample a search space that may be larger than this. Default: 100,000,000.
    samples: the sample count for each such space. Default: 10,000.
    ties, max_epochs: options for the training properties. Default: "negative" and 100,000.
    certificates: the output directory of the counterexample's certificates.
    options: see `Limits`.
    """
    arguments = dict(locals())
    del arguments["among"], arguments["invariant"]
    arguments["conjecture"] = convert_conjecture(conjecture, to_list(among), invariant)
    return run_command("refute", arguments)


def _to_shard_source(index: int, shard: Any) -> Any:
    if not isinstance(shard, Result):
        return shard
    return InputSource.from_text(f"merge[{index}]", shard.json())


def census(
    n: int,
    *,
    list: Path | None = None,
    minimize: Literal["sum", "max"] | None = None,
    shard: tuple[int, int] | str | None = None,
    resume: Path | None = None,
    merge: Iterable[Result | Path] | None = None,
    **options: Unpack[Limits],
) -> Result:
    """Enumerate and count all threshold functions of n inputs, for n up to 10.

    The result has `functions` and `classes`.

    list: the path of a CSV file that lists each equivalence class with its weights.
    minimize: minimize this objective for each class, and report its largest value.
    shard: (i, k) runs only shard i of k, counted from 1.
    resume: the path of a checkpoint file. If it exists, the census resumes from it.
    merge: merge these shards: results, or their files.
    options: see `Limits`.
    """
    if shard is not None:
        shard = "/".join(map(str, to_list(shard)))
    if merge is not None:
        merge = [_to_shard_source(*entry) for entry in enumerate(to_list(merge))]
        if not merge:
            raise InputError("merge: the list of shards is empty", "invalid_option", "merge")
    return run_command("census", locals())
