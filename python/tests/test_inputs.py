"""Checks how each kind of table is read, through the rows in a certificate."""

import gc
import json
import struct
import subprocess
import sys
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pandas as pd
import percert
import pytest
from scipy import sparse

ROWS = [[0, 1, 2], [3, 0, 5], [6, 7, 0], [1, 0, 0]]
LABELS = [0, 1, 1, 0]


def get_problem(X, y=None, **options):
    return json.loads(percert.separable(X, y, **options).certificate)["problem"]


def get_parsed_cells(X, **options):
    rows = get_problem(X, [1] * np.shape(X)[0], **options)["rows"]
    return [[Fraction(literal) for literal in row["x"].split()] for row in rows]


def catch_input_error(X, y=None, **options):
    with pytest.raises(percert.InputError) as error:
        percert.separable(X, y, **options)
    return error.value


def make_unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "dtype", [*"bhilqBHILQefdg", ">i4", ">u2", ">f8", ">f2", "O", "U3", "S3", "T"]
)
def test_every_dtype_in_every_layout(dtype):
    array = np.array(ROWS).astype(dtype)
    negative_strides = np.repeat(array[::-1, ::-1], 2, axis=1)[::-1, ::-2]
    layouts = [array, np.asfortranarray(array), negative_strides]
    for layout in layouts if dtype in "OT" else [*layouts, make_unaligned(array)]:
        assert get_parsed_cells(layout) == ROWS
    assert get_parsed_cells(np.broadcast_to(array[0], (4, 3))) == [ROWS[0]] * 4


def test_double_is_read_as_its_repr():
    generator = np.random.default_rng(0)
    values = [struct.unpack("d", generator.bytes(8))[0] for _ in range(300)]
    values += [2.0**power for power in range(-80, 80)] + generator.standard_normal(300).tolist()
    values += [
        round(value, index % 17) for index, value in enumerate(generator.normal(0, 1e4, 300))
    ]
    row = [float(value) for value in values if np.isfinite(value)]
    for X in (np.array([row]), [row]):
        assert get_parsed_cells(X) == [[Fraction(repr(value)) for value in row]]
        assert get_parsed_cells(X, floats="binary") == [[Fraction(value) for value in row]]


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.longdouble])
def test_other_floats_are_their_own_shortest_decimal(kind):
    row = [kind("0.1"), kind(1) / 3, kind(60000), kind("-2.5e-5")]
    for X in (np.array([row]), [row], pd.DataFrame(np.array([row]))):
        assert get_parsed_cells(X) == [[Fraction(str(value)) for value in row]]
        assert get_parsed_cells(X, floats="binary") == [
            [Fraction(*value.as_integer_ratio()) for value in row]
        ]


def test_lists_preserve_all_digits():
    column = [
        2**53 + 1,
        0.1,
        -(10**400),
        Fraction(1, 3),
        Decimal("1.10"),
        True,
        "7/2",
        np.uint64(2**64 - 1),
    ]
    expected = [
        *column[:1],
        Fraction(1, 10),
        *column[2:4],
        Fraction(11, 10),
        1,
        Fraction(7, 2),
        2**64 - 1,
    ]
    for count in range(1, len(column) + 1):
        assert get_parsed_cells([[value] for value in column[:count]]) == [
            [value] for value in expected[:count]
        ]
    assert percert.separable([[10**5000], [10**5000 + 1]], [0, 1]).verdict == "separable"
    assert get_parsed_cells([[Fraction(1, 3)], [0.1]], floats="binary")[1] == [Fraction(0.1)]


def test_rows_may_be_any_sequences():
    expected = get_problem(ROWS, LABELS)
    assert get_problem(map(tuple, ROWS), iter(LABELS)) == expected
    assert get_problem(list(np.array(ROWS)), np.array(LABELS).reshape(-1, 1)) == expected
    assert get_problem(range(4), LABELS) == get_problem([[0], [1], [2], [3]], LABELS)


@pytest.mark.parametrize("rows", [30, 5000])
def test_data_frame_equals_its_csv(tmp_path, rows):
    generator = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "long": generator.integers(2**60, 2**61, rows),
            "single": generator.standard_normal(rows).astype(np.float32),
            "double": generator.standard_normal(rows),
            "nullable": pd.array(
                [None, *generator.integers(2**54, 2**55, rows - 1).tolist()], "Int64"
            ),
            "truth": pd.array([True, None, *(generator.random(rows - 2) < 0.5)], "boolean"),
            "text": ["a", "b", None, *generator.choice(["a", "b", "c, d"], rows - 3)],
            "kind": pd.Categorical(generator.choice(["p", "q"], rows), ["unused", "p", "q"]),
            "day": pd.to_datetime(generator.choice(["2020-01-01", "2020-01-02"], rows)),
        },
        index=generator.permutation(rows),
    )
    frame["class"] = np.where(frame["kind"] == "p", "yes", "no")
    frame.to_csv(tmp_path / "frame.csv", index=False)
    expected = get_problem(tmp_path / "frame.csv", missing="drop-rows")
    assert len(expected["rows"]) == rows - 3
    assert get_problem(frame, missing="drop-rows") == expected
    assert get_problem(frame.drop(columns="class"), frame["class"], missing="drop-rows") == expected


def test_certificate_from_memory_verifies_against_the_file(tmp_path):
    path = tmp_path / "rows.csv"
    np.savetxt(path, np.column_stack([ROWS, LABELS]), delimiter=",")
    assert percert.separable(ROWS, LABELS).verify(path).verdict == "accepted"
    assert percert.separable(path).verify(ROWS, LABELS).verdict == "accepted"
    X, y = pd.DataFrame(ROWS, columns=["a", "b", "c"]), pd.Series(LABELS, name='sick, "1-2"')
    pd.concat([y, X], axis=1).to_csv(path, index=False)
    result = percert.separable(X, y)
    assert result.verify(path).verdict == result.verify(X, y).verdict == "accepted"
    assert result.verify(X, 1 - y).verdict == "rejected"


def test_feature_and_label_names():
    def get_names(X, y=LABELS):
        result = percert.separable(X, y)
        return [*result.feature_names, result.label]

    assert get_names(pd.DataFrame(ROWS)) == ["x1", "x2", "x3", "y"]
    assert get_names(pd.DataFrame(ROWS, columns=["x", "y", 7])) == ["x", "y", "7", "y_"]
    assert get_names(ROWS, pd.Series(LABELS, name="sick")) == ["x1", "x2", "x3", "sick"]
    assert get_names(np.rec.fromrecords(ROWS, names="a,b,c")) == ["a", "b", "c", "y"]
    assert get_names(pd.Series([5, 7, 5, 7], name="n", dtype="category")) == ["n=5", "n=7", "y"]
    multilabel_result = percert.separable(ROWS, np.column_stack([LABELS, LABELS]))
    assert [result.label for result in multilabel_result.results] == ["y1", "y2"]


@pytest.mark.parametrize("kind", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"])
@pytest.mark.parametrize("family", ["array", "matrix"])
def test_every_sparse_format(kind, family):
    for dtype in (np.uint8, np.float32, np.longdouble):
        assert get_parsed_cells(getattr(sparse, f"{kind}_{family}")(np.array(ROWS, dtype))) == ROWS


def test_sparse_input_is_neither_modified_nor_densified():
    noncanonical = sparse.csr_array(([1, 2, 4, 0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    assert get_parsed_cells(noncanonical) == [[2, 0, 5], [0, 0, 0]]
    assert noncanonical.indices.tolist() == [2, 0, 2, 1]
    assert get_parsed_cells(sparse.csr_array((2, 2))) == [[0, 0], [0, 0]]
    assert get_parsed_cells(pd.DataFrame(ROWS).astype(pd.SparseDtype(int, 0))) == ROWS
    assert get_parsed_cells(pd.DataFrame(ROWS).astype(pd.SparseDtype(int, 1))) == ROWS
    tenths = pd.DataFrame([[0.1], [np.nan], [0.2]]).astype(pd.SparseDtype(np.float32))
    assert get_parsed_cells(tenths, missing="drop-rows") == [[Fraction(1, 10)], [Fraction(1, 5)]]
    large_integers = pd.Series(pd.arrays.SparseArray([2**60 + 1, 0], fill_value=0)).array
    large_integers.fill_value = np.nan
    assert get_parsed_cells(pd.DataFrame({"n": large_integers}), missing="drop-rows") == [
        [2**60 + 1]
    ]
    size = 100_000
    wide_array = sparse.csr_array(
        (np.ones(size), np.arange(size) % 2, np.arange(size + 1)), (size, size)
    )
    assert percert.separable(wide_array, np.arange(size) % 2).verdict == "separable"


@pytest.mark.parametrize(
    "X",
    [
        [[1, 2], [3, None], [5, 6]],
        [[1, Fraction(2)], [3, Decimal("NaN")], [5, 6]],
        [[1, Fraction(2)], [3, -np.inf], [5, 6]],
        [[1, 2], [3, pd.NA], [5, 6]],
        np.array([[1, 2], [3, np.nan], [5, 6]]),
        np.array([[1, 2], [3, np.inf], [5, 6]], np.float32),
        np.array([[1, 2], [3, np.nan], [5, 6]], np.float16),
        np.ma.masked_equal([[1, 2], [3, 4], [5, 6]], 4),
        np.ma.masked_equal([["1", "2"], ["3", "4"], ["5", "6"]], "4"),
        pd.DataFrame([[1, 2], [3, None], [5, 6]], dtype="Float64"),
        sparse.csr_array([[1, 2], [3, np.nan], [5, 6]]),
    ],
)
def test_missing_cell_is_reported_or_dropped(X):
    assert "row 2 (index 1), column 2 (index 1): " in str(catch_input_error(X, [0, 1, 1]))
    assert get_parsed_cells(X, missing="drop-rows") == [[1, 2], [5, 6]]


FRAME = pd.DataFrame({"a": [1, 2], "b": [0, 1]})


@pytest.mark.parametrize(
    ("X", "y", "code", "message"),
    [
        (
            [[1, 2], [3]],
            [0, 1],
            "invalid_value",
            "row 2 (index 1): its length is 1, but that of the first row is 2",
        ),
        ([[1, 2], "34"], [0, 1], "invalid_value", "row 2 (index 1): this is of type str"),
        ([[1], MappingProxyType({0: 2})], [0, 1], "invalid_value", "this is of type mappingproxy"),
        ([[1], pd.Series([2])], [0, 1], "invalid_value", "this is of type Series"),
        ([[1], {0: 2}], [0, 1], "invalid_value", "this is of type dict"),
        (
            [[1], [2j]],
            [0, 1],
            "invalid_value",
            "X, row 2 (index 1), column 1 (index 0): the value is of type complex",
        ),
        ([[1], [(1, 2)]], [0, 1], "invalid_value", "of type tuple"),
        ([[1], [np.timedelta64(2, "s")]], [0, 1], "invalid_value", "of type numpy.timedelta64"),
        ([[1], [2]], [0, date(2020, 1, 1)], "invalid_value", "y, row 2 (index 1)"),
        ([["one"], [2]], [0, 1], "invalid_value", 'row 1 (index 0), column 1 (index 0): "one"'),
        ([["a"], ["\ud800"]], [0, 1], "syntax_error", "UTF-8"),
        ([[1], [2]], [0, 1, 1], "input_mismatch", "has 2 rows, but the labels have 3"),
        ([[1], [2]], [[], []], "missing_value", "y has no columns"),
        ([], [], "missing_value", "no rows"),
        (np.zeros((2, 0)), [0, 1], "missing_value", "no columns"),
        (np.zeros(2), None, "invalid_value", "has shape (2,)"),
        (np.zeros((2, 1, 1)), [0, 1], "invalid_value", "has shape (2, 1, 1)"),
        (np.zeros((2, 1), complex), [0, 1], "invalid_value", "dtype complex128"),
        (np.zeros((2, 1), "M8[s]"), [0, 1], "invalid_value", "dtype datetime64[s]"),
        ({(1,), (2,)}, [0, 1], "invalid_value", "is of type set"),
        (FRAME, "b", "invalid_option", "use label="),
        (FRAME, FRAME["b"], "ambiguous_input", "ignore="),
        (FRAME[["a"]], FRAME["b"][::-1], "input_mismatch", "different indexes"),
        ("hex:e8", [0, 1], "invalid_option", "y requires in-memory rows"),
        (Path("hex:e8"), None, "io_error", "No such file"),
    ],
)
def test_invalid_table_raises(X, y, code, message):
    error = catch_input_error(X, y)
    assert error.code == code
    assert message in str(error)


def test_result_is_independent_of_the_input_array():
    X = np.array(ROWS)
    references = sys.getrefcount(X)
    result = percert.separable(X, LABELS)
    X[:] = 0
    gc.collect()
    assert json.loads(result.certificate)["problem"] == get_problem(ROWS, LABELS)
    del result
    assert sys.getrefcount(X) == references


def test_list_input_imports_no_third_party_package():
    script = (
        "import sys, fractions, percert;"
        "percert.separable([[fractions.Fraction(1, 2)], [1]], [0, 1]);"
        "assert not {'numpy', 'pandas', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_names_that_contradict_positions_raise():
    rows, labels = [[0, 1], [1, 0]], [0, 1]
    byte_swapped = pd.DataFrame(rows, columns=["x2", "x1"])
    for training_rows, prediction_rows in ((byte_swapped, rows), (rows, byte_swapped)):
        with pytest.raises(percert.InputError) as exception_info:
            percert.predict(percert.separable(training_rows, labels), prediction_rows)
        assert exception_info.value.code == "input_mismatch"
    model = percert.separable(byte_swapped, labels)
    assert percert.predict(model, byte_swapped[["x1", "x2"]]).outputs == labels


def test_named_model_matches_sparse_columns_by_position():
    rows, labels = [[0, 1], [1, 0]], [0, 1]
    model = percert.separable(pd.DataFrame(rows, columns=["b", "a"]), labels)
    assert percert.predict(model, sparse.csr_array(rows)).outputs == labels
    assert percert.predict(model, sparse.csr_array(rows), labels).errors == 0
