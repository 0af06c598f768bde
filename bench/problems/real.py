"""Public data sets, read from the data directory or from scikit-learn's package."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from sklearn import datasets

from bench.problems.problem import Problem, SampleContext, SampleFactory
from bench.problems.sample import Sample


def load_csv(
    file_name: str, positive: Collection[object], label: int = -1, ignore: Collection[int] = ()
) -> SampleFactory:
    """A CSV file without a header. Columns count from 0; text columns are one-hot encoded."""

    def read_sample(context: SampleContext) -> Sample:
        frame = pd.read_csv(
            context.data_directory / file_name, header=None, float_precision="round_trip"
        )
        labels = frame.pop(frame.columns[label])
        features = pd.get_dummies(frame.drop(columns=list(ignore))).to_numpy(dtype=np.float64)
        return Sample(features, labels.isin(positive).to_numpy())

    return read_sample


def load_libsvm(file_name: str) -> SampleFactory:
    def read_sample(context: SampleContext) -> Sample:
        features, labels = datasets.load_svmlight_file(context.data_directory / file_name)
        return Sample(features.toarray(), labels > 0)

    return read_sample


def load_bundled(name: str, positive: int) -> SampleFactory:
    def read_sample(_: SampleContext) -> Sample:
        features, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        return Sample(features, labels == positive)

    return read_sample


def make_optdigits(digit: int) -> Problem:
    """One digit against the rest. scikit-learn ships the data's test part, which is smaller."""
    return Problem(
        f"optdigits-{digit}",
        load_csv("optdigits.train.data", [digit]),
        fallback=Problem(f"optdigits-test-{digit}", load_bundled("digits", digit)),
    )


def make_mnist(name: str, *digits: int) -> Problem:
    return Problem(f"mnist-{name}", load_csv("mnist_5k.csv.gz", digits))


BANKNOTE = Problem("banknote", load_csv("banknote_authentication.csv", [1]))
COLON = Problem("colon", load_csv("colon.csv", [2]))
HEART = Problem("heart", load_libsvm("heart_scale"), libsvm=True)
IONOSPHERE = Problem("ionosphere", load_csv("ionosphere.csv", ["g"]))
MUSHROOMS = Problem("mushrooms", load_csv("agaricus-lepiota.data", ["p"], label=0))
MUSK = Problem("musk", load_csv("clean1.data", [1], ignore=[0, 1]))
SONAR = Problem("sonar", load_csv("sonar.csv", ["R"]))
SPAMBASE = Problem("spambase", load_csv("spambase.data", [1]))
TIC_TAC_TOE = Problem("tic-tac-toe", load_csv("tic-tac-toe.data", ["positive"]))
W1A = Problem("w1a", load_libsvm("w1a"), libsvm=True)
WDBC = Problem(
    "wdbc",
    load_csv("wdbc.data", ["M"], label=1, ignore=[0]),
    fallback=Problem("wdbc", load_bundled("breast_cancer", 0)),
)
