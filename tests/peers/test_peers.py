"""Agreement with other implementations, and input in their types."""

import json
import warnings
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from mlxtend.classifier import Perceptron as Mlxtend
from scipy.optimize import linprog
from sklearn import datasets
from sklearn.linear_model import Perceptron
from sklearn.model_selection import cross_val_score

from perceptron import SignPerceptron, ThresholdPerceptron, sign, threshold
from perceptron.averaged import AveragedPerceptron
from perceptron.evaluation import Standardizer, train_test_split
from perceptron.multiclass import MulticlassPerceptron, OneVsRest
from perceptron.separability import decide
from perceptron.testing import check_trainer

from ..naive import verify_certificate
from ..support.helpers import fit_and_get_status, format_state, load_iris_pair
from .accuracy import (
    BUNDLED,
    evaluate_five_rows,
    inject_one_outlier,
    inject_sentinels,
    keep_values,
    run_cross_validation,
)

DTYPES = ["bool", "uint8", "int8", "int64", "uint64", "float16", "float32", "float64"]


@pytest.mark.parametrize("rate", [0.01, 1])
def test_sign_class_is_bit_identical_to_scikit_learn(rate):
    """On x86-64. Elsewhere a compiler may fuse its multiply and add."""
    X, y = load_iris_pair("sepal_length", "sepal_width")
    ours = SignPerceptron(learning_rate=rate).fit(X, y)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=ours.epochs_run, eta0=rate).fit(
        X, y
    )
    assert (ours.weights, ours.bias) == (theirs.coef_[0].tolist(), theirs.intercept_[0])


@pytest.mark.parametrize("dtype", DTYPES)
def test_arrays_and_frames_match_lists(dtype):
    array = np.random.default_rng(0).uniform(0, 127, (12, 3)).astype(dtype)
    y = np.array([1, -1] * 6, dtype="int8")

    def fit_and_format(X, labels):
        model = SignPerceptron(max_epochs=np.int64(20), learning_rate=np.uint8(3))
        fit_and_get_status(model, X, labels)
        return format_state(model)

    expected = fit_and_format(array.tolist(), y.tolist())
    frame = pd.DataFrame(array, index=range(50, 38, -1), columns=[2, 0, 1])
    for X in (array, list(array), [list(x) for x in array], frame, iter(array)):
        assert fit_and_format(X, list(y)) == expected
    assert fit_and_format(array, pd.Series(y, index=frame.index)) == expected
    model = SignPerceptron(weights=np.array([200, -200, 1]), bias=np.float32(0.5))
    nets = model.decision_function(array.tolist())
    assert repr(model.decision_function([[x[0].item(), *x[1:]] for x in array])) == repr(
        nets
    )
    for x in (array[0], frame.iloc[0], list(array[0])):
        assert model.predict_one(x) == model.predict(array)[0]
    assert decide(frame, y) == decide(array.tolist(), y.tolist())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("weights", [[200, -200, 1], [0.1, 0.7, 300.0]])
def test_low_precision_rows_match_builtin_without_warning(dtype, weights):
    for row in np.random.default_rng(0).uniform(90, 127, (9, 3)).astype(dtype):
        for x in (list(row), tuple(row), [row[0].item(), *row[1:]]):
            model, reference = (SignPerceptron(weights=weights, bias=0.1) for _ in "ab")
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                actual = (
                    model.decision_function([x]),
                    model.learn_one(x, -1),
                    format_state(model),
                )
            builtin_row = row.tolist()
            assert repr(actual) == repr(
                (
                    reference.decision_function([builtin_row]),
                    reference.learn_one(builtin_row, -1),
                    format_state(reference),
                )
            )
            assert not caught or type(x[0]) is not type(x[1])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize(
    "trainer",
    [AveragedPerceptron, MulticlassPerceptron, lambda: OneVsRest(AveragedPerceptron)],
)
def test_real_frames_are_read_by_row_and_name(frame, trainer):
    columns, y = {"a": [3, 0, 4], "b": [0.5, 3.0, 1.0], "c": [1, 2, 9]}, [1, -1, 1]
    # The table is square, so a transposition would not change its shape.
    rows = [list(x) for x in zip(*columns.values(), strict=True)]
    expected = trainer().fit(rows, y).decision_function(rows)
    model = trainer().fit(frame(columns), frame({"y": y}))
    model = type(model).from_dict(json.loads(json.dumps(model.to_dict())))
    reordered = frame({"y": y, **dict(reversed(columns.items()))})
    assert model.decision_function(reordered) == model.decision_function(rows) == expected
    assert model.score(reordered, frame({"y": y})["y"]) == model.score(rows, y)
    assert model.predict_one(pd.Series({"c": 2, "b": 3, "a": 0})) == model.predict(rows)[1]
    assert decide(frame(columns), frame({"y": y})) == decide(rows, y)
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(frame({"a": [1], "B": [2], "c": [3]}))


@pytest.mark.parametrize("dtype", ["int16", "float16", "float32", object])
def test_functions_treat_an_array_as_its_lists(dtype):
    array = np.array([[300, 200], [100, -250], [-280, 90], [-150, -260]], dtype)
    y, rows = np.int8([1, 1, -1, -1]), array.tolist()
    for X in (array, list(array), [list(x) for x in array]):
        w, b = sign.train(X, y, learning_rate=np.int8(1))
        assert (w, repr((w, b))) == ([400, -50], repr(sign.train(rows, y.tolist())))
        assert [sign.predict(np.int16(w), np.int8(b), x) for x in X] == y.tolist()
        assert repr(threshold.train(X, y > 0, weights=-array[0])) == repr(
            threshold.train(rows, [1, 1, 0, 0], weights=[-v for v in rows[0]])
        )


def test_fraction_does_not_hide_a_float32():
    model = SignPerceptron()
    model.learn_one([1.0, np.float32(0.1), Fraction(1, 3)], 1)
    assert list(map(type, model.weights)) == [float, float, Fraction]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_split_keeps_the_names_of_real_frames(frame):
    X, y = load_iris_pair("sepal_width", "petal_length")
    columns = dict(zip("ab", map(list, zip(*X, strict=True)), strict=True))
    X_train, _, y_train, _ = train_test_split(frame(columns), y)
    reordered = frame(dict(reversed(columns.items())))
    assert SignPerceptron().fit(X_train, y_train).score(reordered, y) == 1


def test_polars_generated_names_and_lazy_frames():
    model = SignPerceptron().fit(pl.DataFrame({"a": [3, 0], "b": [0, 3]}), [1, -1])
    unnamed = pl.read_csv(b"3,0\n0,3\n", has_header=False)
    assert model.predict(unnamed) == model.predict(pl.DataFrame(np.eye(2))) == [1, -1]
    with pytest.raises(TypeError, match="collect"):
        model.predict(unnamed.lazy())


def test_frame_keeps_each_column_type():
    frame = pd.DataFrame({"a": [2**53 + 1], "b": [0.5], "c": pd.array([3], dtype="Int64")})
    assert repr(SignPerceptron().fit(frame, [True]).weights) == repr([2**53 + 1, 0.5, 3])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.array([[1, np.nan]]), [1], "row 0, column 1"),
        (np.array([[1j]]), [1], "row 0, column 0"),
        (np.ones((1, 1), dtype=np.longdouble), [1], "row 0, column 0"),
        (np.ones(2), [1, 1], "row 0 must be a list"),
        (np.ones((1, 1, 1)), [1], "row 0, column 0"),
        (np.ones((1, 1)), np.ones((1, 1)), "label of row 0"),
        (pd.DataFrame({"a": pd.array([None], dtype="Int64")}), [1], "row 0, column 0"),
        (pd.DataFrame({"a": [1], "b": ["x"]}), [1], "row 0, column 1"),
        ([[1]], pd.Series([None], dtype="Int64"), "label of row 0"),
    ],
)
def test_invalid_arrays_are_named(X, y, message):
    for call in (ThresholdPerceptron().fit, decide):
        with pytest.raises((TypeError, ValueError), match=message):
            call(X, y)


@pytest.mark.parametrize(
    "y", [np.array([3, 1, 2]), np.array(list("bca")), np.float32([1, 2, 3])]
)
def test_numpy_labels_round_trip(y):
    X = np.eye(3)
    for labels in (y, list(y), pd.Series(y)):
        data = OneVsRest(AveragedPerceptron).fit(X, labels).to_dict()
        loaded = OneVsRest.from_dict(json.loads(json.dumps(data)))
        assert repr(loaded.predict(X)) == repr(y.tolist())


def test_decide_agrees_with_linear_programming():
    rng, verdicts = np.random.default_rng(1), []
    for _ in range(200):
        feature_count = rng.integers(1, 12)
        # about half of these are separable
        X = rng.normal(size=(2 * feature_count + 2, feature_count))
        y = rng.choice([-1, 1], len(X))
        Z = np.c_[X, np.ones(len(X))] * y[:, None]
        solved = linprog(
            np.zeros(feature_count + 1), -Z, -np.ones(len(X)), bounds=(None, None)
        )
        verdict = decide(X, y)
        assert solved.status == (0 if verdict.separable else 2)
        assert verify_certificate(verdict, X.tolist(), y.tolist())
        verdicts.append(verdict.separable)
    assert 60 < sum(verdicts) < 140


def test_standardizer_agrees_with_numpy():
    X = datasets.load_wine().data
    assert np.allclose(Standardizer().fit_transform(X), (X - X.mean(0)) / X.std(0))


def test_default_accuracy_is_within_a_point_of_logistic_regression():
    scores = [run_cross_validation(*load(return_X_y=True), repeats=2) for load in BUNDLED]
    ours, theirs = np.mean(scores, axis=0)
    assert ours >= theirs - 0.01


def test_five_row_accuracy_is_within_two_points_of_logistic_regression():
    scores = [evaluate_five_rows(*load(return_X_y=True), repeats=8) for load in BUNDLED]
    ours, theirs = np.mean(scores, axis=0)
    assert ours >= theirs - 0.02


def test_outliers_and_sentinels_cost_little_accuracy():
    clean_accuracy, *corrupted_accuracies = (
        np.mean(
            [
                run_cross_validation(*load(return_X_y=True), 1, corrupt)[0]
                for load in BUNDLED
            ]
        )
        for corrupt in (keep_values, inject_one_outlier, inject_sentinels)
    )
    assert min(corrupted_accuracies) >= clean_accuracy - 0.015


def test_scikit_learn_predicts_the_negative_label_at_a_tie():
    """As the spec's table of differences says."""
    theirs = Perceptron(shuffle=False, tol=None, max_iter=1).fit([[1], [-1]], [1, -1])
    assert (theirs.decision_function([[0]]), theirs.predict([[0]])) == (0, -1)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shuffle", [False, True])
def test_check_trainer_accepts_scikit_learn(dtype, shuffle):
    def fit(X, y, epochs, **more):
        model = Perceptron(shuffle=shuffle, tol=None, max_iter=epochs, eta0=0.1, **more)
        model.fit(np.array(X, dtype), y)
        return model.coef_, model.intercept_

    assert check_trainer(fit, labels=("a", "b"), in_order=not shuffle) is None
    with pytest.raises(AssertionError, match=r"bias did not change|does not converge"):
        check_trainer(partial(fit, fit_intercept=False), in_order=not shuffle)


@pytest.mark.parametrize("seed", [0, 1])
def test_check_trainer_accepts_mlxtend_out_of_order(seed):
    def fit(X, y, epochs):
        model = Mlxtend(epochs=epochs, random_seed=seed).fit(np.array(X), np.array(y))
        return model.w_, model.b_

    assert check_trainer(fit, labels=(0, 1), in_order=False) is None
    with pytest.raises(AssertionError, match="pass in_order=False"):
        check_trainer(fit, labels=(0, 1))


def test_check_trainer_restores_the_numpy_generator():
    def fit(X, y, epochs):
        *w, b = np.random.randn(len(X[0]) + 1)
        parameters = {"learning_rate": 0.5, "threshold": 0, "weights": w, "bias": b}
        return threshold.train(X, y, epochs=epochs, **parameters)[:2]

    np.random.seed(5)
    assert check_trainer(fit, labels=(0, 1)) is None
    assert np.random.random() == np.random.RandomState(5).random()


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame.itertuples(index=False),
        lambda frame: frame.itertuples(),
        lambda frame: frame.to_records(index=False),
        lambda frame: list(frame.to_records(index=False)),
        lambda frame: np.asarray(frame.to_records()),
    ],
)
def test_named_tuples_and_records_are_matched_by_name(convert):
    frame, y = pd.DataFrame({"columns": [3, 0, 4], "b": [0.5, 3.0, 1.0]}), [1, -1, 1]
    model, reordered = SignPerceptron().fit(frame, y), frame[["b", "columns"]]
    assert model.score(convert(reordered), y) == 1
    assert list(map(model.predict_one, convert(reordered))) == y


def test_arrow_generated_names_fall_back_to_position():
    model = SignPerceptron().fit(pd.DataFrame({"a": [3, 0], "b": [0, 3]}), [1, -1])
    assert model.predict(pa.table({"f0": [3, 0], "f1": [0, 3]})) == [1, -1]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_functions_reject_a_data_frame_of_labels(frame):
    with pytest.raises(TypeError, match="y must be a list or an array, not a data frame"):
        sign.train([[1], [2]], frame({"y": [1, -1]}))


def test_check_trainer_interrupts_a_numpy_trainer():
    def fit(X, y):
        X, y, w = np.c_[X, np.ones(len(X))], np.array(y), np.zeros(len(X[0]) + 1)
        while (mistakes := y * (X @ w) <= 0).any():
            w -= y[mistakes][0] * X[mistakes][0]
        return w[:-1], w[-1]

    with pytest.raises(AssertionError, match=r"does not terminate: fit\(\[\[1.25"):
        check_trainer(fit)


def test_scikit_learn_does_not_accept_the_classes():
    """As docs/reference.md says."""
    with pytest.raises((AttributeError, TypeError), match=r"sklearn_tags|get_params"):
        cross_val_score(SignPerceptron(), *load_iris_pair())
