import pickle
import subprocess
import sys
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import percert
import pytest
from percert import Adaline, Backprop, Perceptron
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_iris, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TWO_BIT_INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]
for_each_estimator = pytest.mark.parametrize("estimator_class", [Perceptron, Adaline, Backprop])


def generate_blobs(classes):
    centres = 10 * np.eye(classes)
    X, y = make_blobs(10 * classes, centers=centres, cluster_std=0.5, random_state=1)
    return X.round(2), y


@parametrize_with_checks([Perceptron(), Adaline(), Backprop()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@for_each_estimator
def test_column_names_are_checked(estimator_class):
    check_dataframe_column_names_consistency(
        estimator_class.__name__, estimator_class(max_epochs=5)
    )


@pytest.mark.parametrize("classes", [2, 4])
def test_perceptron_updates_match_scikit_learn(classes):
    generator = np.random.default_rng(classes)
    X, y = generator.integers(-9, 10, (80, 5)), generator.integers(classes, size=80)
    actual = Perceptron(ties="mistake", max_epochs=7).fit(X, y)
    expected = linear_model.Perceptron(shuffle=False, tol=None, max_iter=7).fit(X, y)
    assert np.array_equal(actual.coef_, expected.coef_)
    assert np.array_equal(actual.intercept_, expected.intercept_)
    assert np.array_equal(actual.predict(X), expected.predict(X))
    assert actual.n_iter_ == 7


def test_adaline_follows_the_delta_rule():
    X, y = generate_blobs(2)
    rows, weights = np.c_[X, np.ones(len(X))], np.zeros(3)
    for row, target in zip(np.tile(rows, (3, 1)), np.tile(2 * y - 1, 3), strict=True):
        weights += 0.001 * (target - row @ weights) * row
    fitted_estimator = Adaline(rate=0.001, max_epochs=3).fit(X, y)
    assert np.allclose(np.r_[fitted_estimator.coef_[0], fitted_estimator.intercept_], weights)


@for_each_estimator
def test_all_input_containers_give_the_same_model(estimator_class):
    X, y = generate_blobs(3)
    X[X < 0] = 0
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    expected = estimator_class(max_epochs=50).fit(X, y)
    for rows in (
        X.tolist(),
        frame,
        frame.astype(object),
        sparse.csr_array(X),
        sparse.coo_matrix(X),
    ):
        fitted_estimator = estimator_class(max_epochs=50).fit(rows, y)
        assert np.allclose(fitted_estimator.decision_function(rows), expected.decision_function(X))
        assert np.array_equal(fitted_estimator.predict(rows), expected.predict(X))


@for_each_estimator
@pytest.mark.parametrize(
    "labels",
    [
        ["a", "B"],
        ["Z", "a", "B"],
        ["yes", "zero"],
        ["NA", "EU", "null"],
        ["1", "01", "10", "9"],
        ["a", "A", " a", "", "x,y"],
        ["Red wine", "red wine"],
        ["inf", "Infinity", "e"],
        [True, False],
        [-1.0, 1e17, 3.0],
        list(range(-3, 22)),
    ],
    ids=str,
)
def test_labels_round_trip(estimator_class, labels):
    X, class_indices = generate_blobs(len(labels))
    y = np.array(labels)[class_indices]
    fitted_estimator = estimator_class(max_epochs=200).fit(X, y)
    assert np.array_equal(fitted_estimator.predict(X), y)


def test_result_names_columns_and_classes_and_verifies():
    X, class_indices = generate_blobs(2)
    frame, y = pd.DataFrame(X, columns=["dose", "age"]), np.array(["well", "ill"])[class_indices]
    y = pd.Series(y, name="state")
    result = Perceptron().fit(frame, y).result_
    assert (result.feature_names, result.positive) == (["dose", "age"], "well")
    assert result.verify(frame, y).verdict == "accepted"


@pytest.mark.parametrize("dtype", [int, float, bool, str, "Int64", "category"])
def test_series_is_matched_by_position(dtype):
    X, class_indices = generate_blobs(2)
    frame = pd.DataFrame(X, columns=["dose", "age"])
    y = pd.Series(class_indices, index=frame.index[::-1]).astype(dtype)
    for name in ("state", "age"):
        assert Perceptron().fit(frame, y.rename(name)).score(frame, y) == 1


def test_predictions_are_exact_where_floats_misclassify():
    fitted_estimator = Perceptron().fit([[1, 1, -1], [-1, -1, 1]], [1, 0])
    (a, b, c), threshold = fitted_estimator.result_.weights, fitted_estimator.result_.threshold
    assert (a, b, c, threshold) == (1, 1, -1, -1)
    rows = [[1e17, 1, 1e17], [1e17, -1, 1e17], [10**30, -1, 10**30 - 1], [Fraction(-1, 3), 0, 0.6]]
    assert fitted_estimator.predict(rows).tolist() == [1, 0, 1, 1]
    assert fitted_estimator.decision_function(rows)[1] > 0


def test_backprop_corrects_an_inexact_float_argmax(monkeypatch):
    X, y = load_iris(return_X_y=True)
    fitted_estimator = Backprop(max_epochs=1).fit(X, y)
    expected_classes = fitted_estimator.decision_function(X).argmax(axis=1)
    assert len(set(expected_classes)) > 1
    random_scores = np.random.default_rng(0).random((len(X), 3))
    monkeypatch.setattr(Backprop, "_compute_scores", lambda self, rows: random_scores)
    assert np.array_equal(fitted_estimator.predict(X), expected_classes)


@pytest.mark.parametrize(
    ("estimator", "y", "message"),
    [
        (Perceptron(), XOR, "never converges"),
        (Perceptron(max_epochs=2), AND, "max_epochs=2"),
        (Adaline(rate=5), AND, "diverges at rate=5"),
        (Backprop(max_epochs=2), XOR, "max_epochs=2"),
    ],
)
def test_nonconvergence_warns(estimator, y, message):
    with pytest.warns(ConvergenceWarning, match=message):
        estimator.fit(TWO_BIT_INPUTS, y)


@pytest.mark.parametrize(
    ("estimator_class", "y"), [(Perceptron, AND), (Adaline, AND), (Backprop, XOR)]
)
def test_defaults_learn_a_gate_without_warnings(estimator_class, y):
    with warnings.catch_warnings(action="error"):
        assert estimator_class().fit(TWO_BIT_INPUTS, y).predict(TWO_BIT_INPUTS).tolist() == y


def test_grid_search_over_a_pipeline():
    X, y = load_iris(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(StandardScaler(), Backprop())
    search = GridSearchCV(pipeline, {"backprop__max_epochs": [0, 50]}, cv=3).fit(X, y)
    assert search.best_params_ == {"backprop__max_epochs": 50}
    assert search.best_score_ > 0.9


@for_each_estimator
def test_pickle_omits_the_training_rows(estimator_class):
    X = np.random.default_rng(0).integers(1000, size=(20000, 3))
    fitted_estimator = estimator_class(max_epochs=2).fit(X, X[:, 0] > X[:, 1])
    serialized = pickle.dumps(fitted_estimator)
    assert len(serialized) < X.size / 2
    assert np.array_equal(pickle.loads(serialized).predict(X), fitted_estimator.predict(X))


def test_invalid_input_reports_its_cause():
    with pytest.raises(percert.InputError, match="rate"):
        Perceptron(rate=-1).fit(TWO_BIT_INPUTS, AND)
    with pytest.raises(ValueError, match=r"row 2.*column 1"):
        Perceptron().fit(np.array([[0.0], [np.nan]]), [0, 1])


def test_scikit_learn_is_optional():
    script = """
import sys
sys.modules["sklearn"] = None
from percert import *
import percert
assert percert.separable([[0], [1]], [0, 1]).verdict == "separable"
percert.Perceptron
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stderr.splitlines()[-1].startswith("ImportError: percert's Perceptron")


def test_label_name_never_collides_with_a_feature():
    frame = pd.DataFrame(TWO_BIT_INPUTS, columns=["1", "2"])
    for rows, name in ((np.array(TWO_BIT_INPUTS), "x1"), (frame, 1), (frame, "1")):
        assert [*Perceptron().fit(rows, pd.Series(AND, name=name)).predict(rows)] == AND
