"""Declared types override inferred ones, and the reader's notes become warnings."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import percert
import pytest
from scipy.io import loadmat, savemat

CASES = Path(__file__).resolve().parents[2] / "tests/cases/input"


def test_categorical_levels_are_literal():
    frame = pd.DataFrame({"code": pd.Categorical(["0117", "117", "NA"]), "y": [0, 1, 1]})
    result = percert.separable(frame)
    assert result.verdict == "separable"
    assert result.feature_names == ["code=0117", "code=117", "code=NA"]
    labels = pd.Categorical(["1.1", "1.10", "1.1"])
    assert percert.separable([[1], [2], [3]], labels).verdict == "not-separable"


def test_missing_cell_of_a_categorical_is_missing():
    frame = pd.DataFrame({"region": pd.Categorical(["NA", None]), "y": [0, 1]})
    with pytest.raises(percert.InputError, match=r"row 2 .* missing"):
        percert.separable(frame)


def test_reference_is_the_first_level_that_occurs():
    levels = ["none", "low", "mid", "high"]
    dose = pd.Categorical(["low", "low", "mid", "mid", "high", "high"], levels)
    frame = pd.DataFrame({"dose": dose, "y": [0, 1, 0, 1, 1, 1]})
    result = percert.diagnose(frame, label="y")
    assert dict(result.coefficients) == {
        "(intercept)": "finite",
        "dose=mid": "finite",
        "dose=high": "+inf",
    }
    for reference in ({"dose": "mid"}, "dose=mid", ["dose=mid"]):
        result = percert.diagnose(frame, label="y", reference=reference)
        assert result.feature_names == ["dose=low", "dose=high"]
        assert percert.verify(result, frame).verdict == "accepted"


def test_loadmat_array_is_read():
    file = io.BytesIO()
    savemat(file, {"X": np.array([[0.5, 1], [2, 3]]), "y": np.array([[0], [1]])})
    file.seek(0)
    arrays = loadmat(file)
    assert memoryview(arrays["X"]).format == "<d"
    expected = percert.separable([[0.5, 1], [2, 3]], [0, 1])
    assert percert.separable(arrays["X"], arrays["y"]).weights == expected.weights


@pytest.mark.parametrize("read", [str, pd.read_csv])
def test_row_index_is_not_a_feature(read):
    with pytest.warns(percert.DataWarning, match="rownames"):
        assert percert.diagnose(read(CASES / "rownames.csv"), label="y").separation == "overlap"
    with pytest.raises(percert.InputError, match=r"\(id\).*ignore=1"):
        percert.separable(read(CASES / "id_small.csv"))


def test_certificate_of_an_earlier_reader_warns():
    certificate = CASES.parents[1] / "fixtures/reader-version-1/codes.arff.certificate.json"
    with pytest.warns(percert.DataWarning, match=r"percert 0\.1\.0"):
        assert percert.verify(certificate, CASES / "codes.arff").verdict == "accepted"


def test_estimator_uses_every_column():
    frame = pd.DataFrame({"rownames": [1, 2, 3], "id": [1, 2, 3]})
    estimator = percert.Perceptron().fit(frame, [0, 0, 1])
    assert estimator.coef_.shape == (1, 2)
    assert estimator.predict(frame).tolist() == [0, 0, 1]


def test_na_values_and_index_base():
    rows = np.array([[1.0], [-999], [2], [3]])
    with pytest.warns(percert.DataWarning, match="1 row"):
        result = percert.separable(rows, [0, 1, 1, 1], na_values=[-999], missing="drop-rows")
    assert (result.verdict, result.rows) == ("separable", 3)
    assert percert.separable(CASES / "zero_based.svm", index_base=1).features == 2


@pytest.mark.parametrize(
    "call",
    [
        percert.train,
        percert.integerize,
        lambda table, **options: percert.export(table, to="smt2", **options),
        lambda table, **options: percert.predict(
            {"weights": [1], "threshold": 1}, table, **options
        ),
        lambda table, **options: percert.equivalent(
            {"weights": [1], "threshold": 1}, {"weights": [2], "threshold": 2}, on=table, **options
        ),
    ],
)
def test_every_reader_warns_about_dropped_rows(call):
    with pytest.warns(percert.DataWarning, match="1 row"):
        call([[1, 0], [None, 1], [2, 1]], missing="drop-rows")


def test_one_hot_encoding_does_not_warn():
    with warnings.catch_warnings(action="error"):
        assert percert.separable([["a", 0], ["b", 1], ["b", 1]]).notes


def test_levels_with_equal_names_raise():
    frame = pd.DataFrame({"code": pd.Categorical([1, "1"]), "y": [0, 1]})
    with pytest.raises(percert.InputError):
        percert.separable(frame)
