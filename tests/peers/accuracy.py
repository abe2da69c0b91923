"""Cross-validate `train`'s defaults against scaled logistic regression, on the same folds.

python -m tests.peers.accuracy FILE.csv ...
"""

import random
import sys

import numpy as np
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron.cli.fitting import fit_best_model, make_training_config
from perceptron.cli.hyperplanes import predict_class_index
from perceptron.cli.parsing.dataset import read_dataset
from perceptron.cli.parsing.table import Source
from perceptron.cli.terminal import Progress

BUNDLED = [
    datasets.load_iris,
    datasets.load_wine,
    datasets.load_breast_cancer,
    datasets.load_digits,
]


def keep_values(X, rng):
    return X


def inject_one_outlier(X, rng):
    """One -9999 in each column."""
    for j in range(X.shape[1]):
        X[rng.randrange(len(X)), j] = -9999
    return X


def inject_sentinels(X, rng):
    """-9999 on 30% of the rows, each time in one column."""
    for i in rng.sample(range(len(X)), int(0.3 * len(X))):
        X[i, rng.randrange(X.shape[1])] = -9999
    return X


def compute_accuracies(X, y, X_test, y_test):
    """Return the accuracy of what `train` would save, and that of logistic regression."""
    tasks = list(map(str, range(len(set(y)) if len(set(y)) > 2 else 1)))
    ours = fit_best_model(
        make_training_config(X.shape, tasks), X.tolist(), y.tolist(), Progress()
    )
    hyperplanes, correct_count = ours.model.get_hyperplanes(), 0
    for x, label in zip(X_test.tolist(), y_test, strict=True):
        if not any(x[j] in column.sentinels for j, column in ours.anomalies.items()):
            correct_count += (
                predict_class_index(hyperplanes, ours.standardizer.scale_row(x)) == label
            )
    theirs = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    return correct_count / len(y_test), theirs.score(X_test, y_test)


def run_cross_validation(X, y, repeats=5, corrupt=keep_values):
    """Return both mean accuracies on clean rows, over five folds, repeated."""
    X, y = np.array(X, float), np.array(y)
    folds = RepeatedStratifiedKFold(n_repeats=repeats, random_state=0).split(X, y)
    scores = [
        compute_accuracies(
            corrupt(X[train], random.Random(seed)), y[train], X[test], y[test]
        )
        for seed, (train, test) in enumerate(folds)
    ]
    return np.mean(scores, axis=0)


def evaluate_five_rows(X, y, repeats=20):
    """Return both mean accuracies after five rows of each label, on all the others."""
    X, y, rng, scores = np.array(X, float), np.array(y), np.random.default_rng(0), []
    for _ in range(repeats):
        train_indexes = [
            i for k in set(y) for i in rng.permutation(np.flatnonzero(y == k))[:5]
        ]
        test_indexes = np.setdiff1d(range(len(y)), train_indexes)
        scores.append(
            compute_accuracies(
                X[train_indexes], y[train_indexes], X[test_indexes], y[test_indexes]
            )
        )
    return np.mean(scores, axis=0)


def print_scores(title, scores):
    print(title)
    for name, pair in {**scores, "mean": np.mean(list(scores.values()), axis=0)}.items():
        print("  {}: ours {:.1%}, theirs {:.1%}".format(name, *pair))


if __name__ == "__main__":
    sets = {load.__name__[5:]: load(return_X_y=True) for load in BUNDLED}
    for path in sys.argv[1:]:
        data = read_dataset(Source(path))
        sets[path] = data.X, data.y
    for corrupt in (keep_values, inject_one_outlier, inject_sentinels):
        scores = {
            name: run_cross_validation(*data, corrupt=corrupt)
            for name, data in sets.items()
        }
        print_scores(corrupt.__name__, scores)
    print_scores(
        "five rows of each label",
        {name: evaluate_five_rows(*data) for name, data in sets.items()},
    )
