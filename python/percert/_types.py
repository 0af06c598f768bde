"""The types of the functions' arguments, and the keywords that the functions share."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

Number: TypeAlias = int | Fraction | float | Decimal | str
Path: TypeAlias = str | PathLike[str]
Floats: TypeAlias = Literal["decimal", "binary"]
Ties: TypeAlias = Literal["negative", "mistake"]
Columns: TypeAlias = str | int | Iterable[str | int]
#: Rows as lists, an array, a data frame or a sparse matrix; a path; or a literal such as "hex:e8".
Table: TypeAlias = Any
#: A Result, a dict in the unit or network format, a path, or a fitted linear scikit-learn model.
Model: TypeAlias = Any


class Limits(TypedDict, total=False):
    """The keywords of every function.

    time_limit: seconds after which the result is undecided.
    threads: the thread count. Default: all cores. Results do not depend on it.
    seed: the random seed. Default: 0.
    """

    time_limit: Number | None
    threads: int | None
    seed: int | None


class TableOptions(Limits, total=False):
    """The keywords of every function that reads a table. A column is a name or a 1-based position.

    floats: read a float as its shortest "decimal" (default), or its exact "binary" value.
    label: the class column, if y is not given. Default: the last.
    positive: the positive classes, or a comparison such as ">0".
    classes: keep only these two classes; the second is positive.
    features, ignore: use only these columns, or exclude these columns.
    categorical: one-hot encode these columns.
    no_label: the table has no class column.
    missing: the policy for missing values. Default: "refuse".
    na_values: additional markers of a missing value.
    reference: the reference level of categorical columns, as {column: level} or "column=level".
    header, format, decimal, encoding, index_base: parsing options for a file.
    output_index: use only this output of a function, counted from 1.
    inputs: the input count of a one-digit hex truth table. Default: 2.
    """

    floats: Floats
    label: Columns | None
    positive: Any
    classes: Any
    features: Columns | None
    ignore: Columns | None
    categorical: Columns | None
    no_label: bool
    missing: Literal["refuse", "drop-rows", "category"] | None
    na_values: Any
    reference: Mapping[Any, Any] | str | Iterable[str] | None
    index_base: Literal[0, 1] | None
    header: bool | None
    format: str | None
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    output_index: int | None
    inputs: int | None
