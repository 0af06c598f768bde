import itertools
from fractions import Fraction

import numpy as np
import percert
import pytest
from command_cases import expect_input_error
from percert._sklearn_models import convert_estimator
from scipy import sparse
from sklearn import linear_model as linear
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

WINE = load_wine(as_frame=True)
X = WINE.data.iloc[::2, :5]
MULTICLASS_LABELS = np.array(["barolo", "Grignolino", "barbera"])[WINE.target[::2]]
BINARY_LABELS = np.where(MULTICLASS_LABELS == "barolo", "barolo", "Other")
LINEAR_CLASSIFIERS = [
    linear.LogisticRegression(),
    linear.Perceptron(),
    linear.SGDClassifier(random_state=0),
    linear.RidgeClassifier(),
    linear.RidgeClassifier(fit_intercept=False),
    linear.RidgeClassifierCV(),
    LinearSVC(),
    LinearSVC(fit_intercept=False),
    LinearDiscriminantAnalysis(),
    percert.Perceptron(max_epochs=20),
    percert.Adaline(max_epochs=100),
]


def assert_same_decisions(fitted_estimator, rows=X):
    expected = [str(label) for label in fitted_estimator.predict(rows)]
    assert len(set(expected)) > 1
    assert percert.predict(fitted_estimator, rows).classes == expected
    integers = percert.integerize(fitted_estimator, on=rows)
    assert percert.predict(integers, rows).classes == expected
    assert integers.verify().verdict == "accepted"


@pytest.mark.parametrize("y", [BINARY_LABELS, MULTICLASS_LABELS], ids=["two", "three"])
@pytest.mark.parametrize("classifier", LINEAR_CLASSIFIERS, ids=str)
def test_each_classifier_preserves_its_decisions(classifier, y):
    assert_same_decisions(make_pipeline(StandardScaler(), clone(classifier)).fit(X, y))


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [StandardScaler(with_mean=False)],
        [StandardScaler(with_std=False)],
        [MinMaxScaler((-3, 2))],
        [MaxAbsScaler()],
        [RobustScaler(unit_variance=True)],
        [RobustScaler(with_centering=False), "passthrough", RobustScaler(with_scaling=False)],
        [make_pipeline(MinMaxScaler(), StandardScaler()), MaxAbsScaler()],
    ],
    ids=str,
)
def test_scalers_fold_into_the_weights(steps):
    fitted_estimator = make_pipeline(*steps, linear.RidgeClassifier()).fit(X, MULTICLASS_LABELS)
    (units,) = convert_estimator(fitted_estimator)["layers"]
    weights = np.array([unit["weights"] for unit in units], float)
    thresholds = np.array([unit["threshold"] for unit in units], float)
    assert np.allclose(X @ weights.T - thresholds, fitted_estimator.decision_function(X), rtol=1e-9)
    assert_same_decisions(fitted_estimator)


def test_folding_does_not_round():
    fitted_estimator = make_pipeline(StandardScaler(), linear.Perceptron()).fit([[0], [1]], [0, 1])
    fitted_estimator[0].mean_[:], fitted_estimator[0].scale_[:] = 0.1, 3
    fitted_estimator[1].coef_[:], fitted_estimator[1].intercept_[:] = 1, 0
    unit = {"weights": [Fraction(1, 3)], "threshold": Fraction(1, 30)}
    assert convert_estimator(fitted_estimator)["layers"] == [[unit]]
    assert (
        convert_estimator(fitted_estimator, "binary")["layers"][0][0]["threshold"]
        == Fraction(0.1) / 3
    )
    rows = np.array([[0.1], [np.nextafter(0.1, 1)]])
    for floats in ("decimal", "binary"):
        assert percert.predict(fitted_estimator, rows, floats=floats).outputs == [0, 1]
    assert fitted_estimator.predict(rows).tolist() == [0, 1]


@pytest.mark.parametrize("classes", [2, 3])
def test_ties_match_scikit_learn(classes):
    grid = np.array(list(itertools.product(range(-2, 3), repeat=2)))
    fitted_estimator = linear.LogisticRegression().fit(grid, np.arange(len(grid)) % classes)
    fitted_estimator.coef_ = np.array([[1.0, -1], [0, 1], [1, 0]][: len(fitted_estimator.coef_)])
    fitted_estimator.intercept_[:] = 0
    assert_same_decisions(fitted_estimator, grid)


@pytest.mark.parametrize("classifier_class", [SVC, NuSVC])
@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_libsvm_assigns_a_tie_to_the_second_class(classifier_class, layout):
    fitted_estimator = classifier_class(kernel="linear").fit(
        layout(np.array([[-1.0], [1.0]])), ["no", "yes"]
    )
    rows = layout(np.array([[-1], [-1e-9], [0], [1]]))
    assert fitted_estimator.decision_function(rows)[2] == 0
    assert fitted_estimator.predict(rows).tolist() == ["no", "no", "yes", "yes"]
    assert_same_decisions(fitted_estimator, rows)
    assert percert.predict(fitted_estimator, [[-5e-324]]).classes == ["no"]


def test_sparse_searched_and_float32_models():
    assert_same_decisions(make_pipeline(MinMaxScaler(), SVC(kernel="linear")).fit(X, BINARY_LABELS))
    assert_same_decisions(LinearSVC().fit(X, MULTICLASS_LABELS).sparsify())
    assert_same_decisions(GridSearchCV(LinearSVC(), {"C": [0.1, 1]}, cv=2).fit(X, BINARY_LABELS))
    float32_rows = X.to_numpy(np.float32)
    assert_same_decisions(
        linear.RidgeClassifier().fit(float32_rows, WINE.target[::2]), float32_rows
    )


def test_columns_are_matched_by_name_and_errors_are_counted():
    fitted_estimator = make_pipeline(StandardScaler(), LinearSVC()).fit(X, WINE.target[::2])
    errors = (fitted_estimator.predict(X) != WINE.target[::2]).sum()
    assert errors > 0
    table = WINE.data.iloc[::2, ::-1]
    assert percert.predict(fitted_estimator, table, WINE.target[::2]).errors == errors


def test_equivalent_takes_a_model():
    fitted_estimator = make_pipeline(StandardScaler(), linear.LogisticRegression()).fit(
        X, BINARY_LABELS
    )
    integers = percert.integerize(fitted_estimator, on=X)
    assert percert.equivalent(fitted_estimator, integers, on=X).verdict == "equivalent"
    two_bit_inputs = [[0, 0], [0, 1], [1, 0], [1, 1]]
    gate = percert.Perceptron().fit(two_bit_inputs, [0, 0, 0, 1])
    assert percert.equivalent(gate, "expr:x1&x2").verdict == "equivalent"


def test_truth_table_of_a_model_requires_on():
    fitted_estimator = linear.LogisticRegression(C=100).fit(
        [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
    )
    with pytest.raises(percert.InputError, match="on="):
        percert.integerize(fitted_estimator)
    assert percert.integerize(fitted_estimator, on="family:parity:2", method="minimal").weights == [
        1,
        1,
    ]


def test_a_backprop_pipeline_is_a_sigmoid_network():
    fitted_estimator = make_pipeline(MinMaxScaler(), percert.Backprop(max_epochs=30)).fit(
        X, BINARY_LABELS
    )
    assert percert.predict(fitted_estimator, X).classes == fitted_estimator.predict(X).tolist()


class NegatingClassifier(linear.RidgeClassifier):
    def predict(self, X):
        return super().predict(-X)


@pytest.mark.parametrize(
    ("estimator", "y", "message"),
    [
        (SVC(kernel="linear", max_iter=50), MULTICLASS_LABELS, "one-versus-one"),
        (SVC(), BINARY_LABELS, "kernel 'rbf'"),
        (DecisionTreeClassifier(), BINARY_LABELS, "DecisionTreeClassifier is not"),
        (linear.Ridge(), BINARY_LABELS == "Other", "Ridge is not"),
        (NegatingClassifier(), BINARY_LABELS, "NegatingClassifier is not"),
        (
            linear.RidgeClassifier(),
            np.c_[BINARY_LABELS == "Other", MULTICLASS_LABELS == "barbera"],
            "several label",
        ),
        (make_pipeline(PCA(), LinearSVC()), BINARY_LABELS, "pipeline's PCA"),
        (
            make_pipeline(MinMaxScaler(clip=True), LinearSVC()),
            BINARY_LABELS,
            "MinMaxScaler has clip",
        ),
        (LinearSVC(), None, "LinearSVC is not fitted"),
        (percert.Perceptron(), None, "Perceptron is not fitted"),
        (GridSearchCV(LinearSVC(), {}), None, "best_estimator_"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsupported_estimator_raises(estimator, y, message):
    if y is not None:
        estimator.fit(X, y)
    with pytest.raises(percert.InputError, match=message):
        percert.integerize(estimator, on=X)


def test_feature_named_y_is_not_the_label():
    pandas = pytest.importorskip("pandas")
    points = pandas.DataFrame({"x": [0, 0, 5, 5], "y": [0, 1, 0, 1]})
    model = linear.LogisticRegression().fit(points, [0, 0, 1, 1])
    for candidate in (model, percert.integerize(model, on=points)):
        answer = percert.predict(candidate, points)
        assert (answer.outputs, answer.errors) == ([0, 0, 1, 1], None)


@pytest.mark.parametrize("classes", [("01", "1"), ("1.0", "1"), ("a ", "a")])
def test_classes_that_parse_as_one_label_raise(classes):
    model = linear.LogisticRegression().fit([[0], [1]], classes)
    with expect_input_error("ambiguous_input"):
        percert.predict(model, [[0], [1]], classes)


@pytest.mark.parametrize("floats", ["decimal", "binary"])
def test_long_float_labels_are_read_as_their_cells(floats):
    rows, labels = [[0, 0], [5, 0], [0, 5]], np.array([3, 5, 123456792], "f4")
    for model in (linear.LogisticRegression(), percert.Perceptron(floats=floats)):
        assert (model.fit(rows, labels).predict(rows) == labels).all()
        assert percert.predict(model, rows, labels, floats=floats).errors == 0
