"""Conversion of in-memory tables to input sources.

Buffers are borrowed, not copied: the library reads the cells when it reads the table. NumPy, pandas
and SciPy are looked up in `sys.modules`, since their objects cannot exist unless they are imported.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Integral, Rational
from typing import Any

from ._errors import InputError
from ._native import InputSource, TableBuilder

Names = list[str] | None

# Below this row count, copying a data frame to one array is faster than fetching each column.
_MAX_COPIED_FRAME_ROWS = 4096


def create_table_source(X: object, y: object = None, *, floats: str = "decimal") -> InputSource:
    """Return the source for rows `X` and labels `y`, or for a path or a function literal."""
    if floats not in ("decimal", "binary"):
        raise InputError(
            f'floats must be "decimal" or "binary", not {floats!r}', "invalid_option", "floats"
        )
    use_binary_floats = floats == "binary"
    if isinstance(X, (str, bytes)) or hasattr(X, "__fspath__"):
        if y is not None or use_binary_floats:
            argument_name = "y" if y is not None else 'floats="binary"'
            raise InputError(
                f"{argument_name} requires in-memory rows, not a file or a function",
                "invalid_option",
            )
        return InputSource(_encode_source_path(X))
    builder = TableBuilder(use_binary_floats, _normalize_cell)
    names = _add_columns(builder, X, "X", allow_vector=y is not None)
    if y is None:
        return builder.build_source(names, None)
    if isinstance(y, (str, bytes)):
        raise InputError(
            "y must have one label for each row; to select a column of X, use label=",
            "invalid_option",
            "y",
        )
    builder.begin_labels()
    label_names = _add_columns(builder, y, "y", allow_vector=True)
    if _is_instance(y, "pandas", "Series", "DataFrame") and _is_instance(
        X, "pandas", "Series", "DataFrame"
    ):
        _require_same_index(X, y)
    return builder.build_source(names, label_names)


def _is_instance(value: object, module_name: str, *class_names: str) -> bool:
    module = sys.modules.get(module_name)
    return module is not None and isinstance(
        value, tuple(getattr(module, name) for name in class_names)
    )


def encode_path(path: Any) -> bytes:
    encoded_path = os.fsencode(path)
    if b"\0" in encoded_path:
        raise InputError(
            f"{path!r} is not a valid path: it contains a NUL character", "invalid_option"
        )
    return encoded_path


def _encode_source_path(value: Any) -> bytes:
    path = encode_path(value)
    # A path object is never standard input or a function literal.
    if not isinstance(value, (str, bytes)) and (path == b"-" or b":" in path.partition(b"/")[0]):
        return b"./" + path
    return path


def _require_same_index(X: Any, y: Any) -> None:
    if len(X) == len(y) and not X.index.equals(y.index):
        raise InputError(
            "X and y have different indexes; pass y.loc[X.index] to pair the rows by index, or "
            "y.to_numpy() to pair them by position",
            "input_mismatch",
        )


def _add_columns(builder: TableBuilder, data: Any, description: str, allow_vector: bool) -> Names:
    """Add the columns of `data`, and return their names. `allow_vector` accepts 1-D data."""
    numpy = sys.modules.get("numpy")
    if isinstance(data, (list, tuple)):
        if numpy is not None and data and type(data[0]) is numpy.ndarray:
            row_signatures = {
                (type(row), getattr(row, "dtype", 0), getattr(row, "shape", 0)) for row in data
            }
            if len(row_signatures) == 1:
                return _add_array(builder, numpy.array(data), description, allow_vector)
        builder.add_objects(data, allow_vector)
        return None
    if numpy is not None and isinstance(data, numpy.ndarray):
        return _add_array(builder, data, description, allow_vector)
    if _is_instance(data, "pandas", "DataFrame"):
        return _add_frame(builder, data, description)
    if _is_instance(data, "pandas", "Series", "Index"):
        _add_series(builder, data, description)
        return None if data.name is None else [str(data.name)]
    if _is_instance(data, "pandas.api.extensions", "ExtensionArray"):
        return _add_columns(builder, sys.modules["pandas"].Series(data), description, allow_vector)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data):
        if description == "y":
            return _add_array(builder, data.toarray(), description, allow_vector)
        _add_sparse(builder, data, description)
        return None
    type_name = f"{type(data).__module__}.{type(data).__name__}".removeprefix("builtins.")
    if hasattr(data, "columns"):
        # Conversion to one array would drop its column names and round its integers.
        raise InputError(
            f"{description} is a {type_name}; convert it to a pandas DataFrame", "unsupported"
        )
    if hasattr(data, "__array__"):
        import numpy as np

        return _add_array(builder, np.asarray(data), description, allow_vector)
    if isinstance(data, (Mapping, Set)) or not isinstance(data, Iterable):
        raise InputError(
            f"{description} is of type {type_name}, not a list, array, data frame or sparse matrix",
            "invalid_value",
        )
    builder.add_objects(list(data), allow_vector)
    return None


def _add_array(builder: TableBuilder, array: Any, description: str, allow_vector: bool) -> Names:
    if array.dtype.names is not None:
        if array.ndim != 1 or any(array.dtype[name].shape for name in array.dtype.names):
            raise InputError(
                f"{description} is a structured array, so each field must be one column",
                "invalid_value",
            )
        for name in array.dtype.names:
            if _add_array(
                builder, array[name], f"the field {name!r} of {description}", allow_vector=True
            ):
                raise InputError(
                    f"the field {name!r} of {description} has nested fields", "invalid_value"
                )
        return list(array.dtype.names)
    if array.ndim != 2 and not (allow_vector and array.ndim == 1):
        raise InputError(
            f"{description} has shape {array.shape}, but a table must be 2-D"
            + ("; pass a single row as X.reshape(1, -1)" if array.ndim == 1 else ""),
            "invalid_value",
        )
    if hasattr(array, "mask") and _is_instance(array, "numpy.ma", "MaskedArray"):
        _add_cells(builder, array.data, description, sys.modules["numpy.ma"].getmaskarray(array))
    else:
        _add_cells(builder, array, description)
    return None


def _add_cells(
    builder: TableBuilder, array: Any, description: str, missing_mask: Any = None
) -> None:
    """Add a 1-D or 2-D array. `missing_mask` marks the missing cells."""
    kind = array.dtype.kind
    if kind in "biuf":
        builder.add_numbers(*_to_machine_cells(array), missing_mask)
    elif kind in "OUST":
        if missing_mask is not None:
            array = array.astype(object)
            array[missing_mask] = None
        if array.ndim == 1:
            array = array.reshape(-1, 1)
        for column in sys.modules["numpy"].asarray(array).T:
            builder.add_column(column.tolist())
    else:
        raise InputError(
            f"{description} has dtype {array.dtype}, which is neither real nor string",
            "invalid_value",
        )


def _to_machine_cells(array: Any) -> tuple[Any, list[object] | None]:
    """Return `array` in a dtype that the library reads, or as indices into its unique values."""
    dtype = array.dtype
    if not dtype.isnative:
        array = array.astype(dtype.newbyteorder("="))
    if dtype.kind != "f" or dtype.char in "fd":
        return array, None
    numpy = sys.modules["numpy"]
    if dtype.char == "e":
        # A lookup table of the 65,536 bit patterns avoids sorting the cells.
        bits, is_present = array.view("u2"), numpy.zeros(2**16, bool)
        is_present[bits] = True
        values = is_present.nonzero()[0].astype("u2").view(array.dtype)
        return (is_present.cumsum(dtype="i4") - 1)[bits], list(values)
    values, indices = numpy.unique(array, return_inverse=True)
    return indices.reshape(array.shape), list(values)


def _add_frame(builder: TableBuilder, frame: Any, description: str) -> Names:
    names = frame.columns.tolist()
    dtype, *other_dtypes = set(frame.dtypes) or {None}
    if not other_dtypes and _is_instance(dtype, "pandas", "SparseDtype") and dtype.fill_value == 0:
        _add_sparse(builder, frame.sparse.to_coo(), description)
    elif (
        not other_dtypes
        and _is_instance(dtype, "numpy", "dtype")
        and dtype.kind in "biuf"
        and len(frame) < _MAX_COPIED_FRAME_ROWS
    ):
        _add_cells(builder, frame.to_numpy(), description)
    else:
        for name, column in frame.items():
            _add_series(builder, column, f"the column {name!r} of {description}")
    # pandas numbers unnamed columns from 0.
    if names == list(range(len(names))):
        return None
    return [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]


def _add_series(builder: TableBuilder, series: Any, description: str) -> None:
    dtype = series.dtype
    if _is_instance(dtype, "pandas", "CategoricalDtype"):
        values = dtype.categories
        has_primitive_values = values.dtype.kind in "biuf" or values.dtype == object
        cells = list(values.to_numpy() if has_primitive_values else values.astype(str))
        builder.add_numbers(series.array.codes, cells, None, categorical=True)
    elif (
        _is_instance(dtype, "pandas", "StringDtype", "PeriodDtype", "IntervalDtype")
        or dtype.kind in "mM"
    ):
        indices, values = series.factorize()
        builder.add_numbers(indices, values.astype(str).tolist(), None)
    elif dtype.kind in "biuf" and _is_instance(dtype, "pandas", "SparseDtype"):
        # Series.to_numpy would convert every cell to a double in order to represent NaN.
        numpy, sparse_array = sys.modules["numpy"], series.array
        fill_value = 0 if sys.modules["pandas"].isna(dtype.fill_value) else dtype.fill_value
        numbers = numpy.full(len(series), fill_value, dtype.subtype)
        numbers[sparse_array.sp_index.to_int_index().indices] = sparse_array.sp_values
        _add_cells(builder, numbers, description, numpy.asarray(series.isna()))
    elif dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        numbers = series.to_numpy(dtype=dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        _add_cells(builder, numbers, description, sys.modules["numpy"].asarray(series.isna()))
    else:
        _add_cells(builder, series.to_numpy(), description)


def _add_sparse(builder: TableBuilder, matrix: Any, description: str) -> None:
    if matrix.ndim != 2:
        raise InputError(
            f"{description} has shape {matrix.shape}, but a table must be 2-D", "invalid_value"
        )
    if matrix.dtype.kind not in "biuf":
        raise InputError(
            f"{description} has dtype {matrix.dtype}, which is not real", "invalid_value"
        )
    csr_matrix = matrix.tocsr()
    if not csr_matrix.has_canonical_format:
        csr_matrix = csr_matrix.copy()
        csr_matrix.sum_duplicates()
    builder.add_sparse(
        *_to_machine_cells(csr_matrix.data),
        csr_matrix.indices,
        csr_matrix.indptr,
        csr_matrix.shape[1],
    )


def _normalize_cell(cell: Any, use_binary_floats: bool) -> object:
    """Convert `cell` to None, bool, int, float, str, bytes or a (numerator, denominator) tuple.

    Raises TypeError if there is no such conversion.
    """
    if _is_instance(cell, "numpy", "timedelta64"):
        raise TypeError
    if isinstance(cell, Integral):
        return int(cell)
    if isinstance(cell, Rational):
        return int(cell.numerator), int(cell.denominator)
    if isinstance(cell, Decimal):
        return str(cell) if cell.is_finite() else None if cell.is_nan() else float(cell)
    if _is_instance(cell, "numpy", "bool_"):
        return bool(cell)
    if _is_instance(cell, "numpy", "floating"):
        numpy = sys.modules["numpy"]
        if not numpy.isfinite(cell):
            return float(cell)
        if use_binary_floats:
            return cell.as_integer_ratio()
        digits = numpy.format_float_scientific(cell, unique=True, trim="-")
        return float(digits) if cell.itemsize < 8 else str(Decimal(digits))
    pandas, numpy_ma = sys.modules.get("pandas"), sys.modules.get("numpy.ma")
    if (pandas and (cell is pandas.NA or cell is pandas.NaT)) or (
        numpy_ma and cell is numpy_ma.masked
    ):
        return None
    raise TypeError
