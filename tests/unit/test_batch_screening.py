"""Screening never changes a prediction, or the error for an invalid row."""

import math
from array import array
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron._classes.validation import MIN_SCREENED_ROWS
from perceptron._desktop import screening
from perceptron.averaged import AveragedPerceptron
from perceptron.multiclass import MulticlassPerceptron, OneVsRest

from ..support.helpers import clause, remove_screening
from ..support.strategies import TENTHS

MODELS = {
    "sign": (SignPerceptron, [-1, 1]),
    "threshold": (lambda: ThresholdPerceptron(weights=[0, 0], bias=0), [0, 1]),
    "averaged": (AveragedPerceptron, [-1, 1]),
    "multiclass": (lambda: MulticlassPerceptron(average=False), ["a", "b", "c"]),
    "one class": (MulticlassPerceptron, ["a"]),
    "one-vs-rest": (lambda: OneVsRest(lambda: ThresholdPerceptron(epochs=2)), [0, 1, 2]),
}
EXTREME_VALUES = [1e-200, -5e-324, 0.0, 1.0, 1e17, -1e100, 1e154, 2**60 + 1, 10**400]
VALUES = [
    TENTHS,
    st.integers(-2, 2),
    st.fractions(-2, 2, max_denominator=3) | TENTHS,
    st.sampled_from(EXTREME_VALUES),
]
ROWS = st.one_of(st.lists(st.tuples(v, v), min_size=3, max_size=8) for v in VALUES)


class ForeignNumber:
    """Like a NumPy scalar, it converts to a float and propagates through arithmetic."""

    def __float__(self):
        return 1.0

    def __add__(self, other):
        return self

    def __gt__(self, other):
        return True

    __radd__ = __rmul__ = __sub__ = __add__


def get_outcome(function, *args):
    try:
        return repr(function(*args))
    except (TypeError, ValueError, OverflowError) as error:
        return error.__class__, str(error)


def assert_same_without_screening(function, *args):
    """Return the outcome of `function`, which must not depend on screening."""
    outcome = get_outcome(function, *args)
    with pytest.MonkeyPatch.context() as patch:
        remove_screening(patch)
        assert outcome == get_outcome(function, *args)
    return outcome


def fit_model(kind, X):
    make_model, classes = MODELS[kind]
    model, y = make_model(), [classes[i % len(classes)] for i in range(len(X))]
    return model.fit(X, y) if kind == "one-vs-rest" else model.partial_fit(X, y)


@clause("K1")
@pytest.mark.parametrize("kind", MODELS)
@given(ROWS, ROWS)
@example([(1e154, 0), (0, 1), (1, 1)], [(1e300, 0)] * 3)
def test_screening_preserves_predictions(kind, training_rows, rows):
    X = (rows + training_rows) * MIN_SCREENED_ROWS
    assert_same_without_screening(lambda: fit_model(kind, training_rows).predict(X))


@clause("K1")
@given(
    st.lists(st.floats(-9, 9), min_size=3, max_size=3),
    st.sampled_from([1, 1e-6, 1e6]),
    st.sampled_from([0, 0.5, -1e9]),
)
def test_predictions_within_ulps_of_a_tie_are_exact(values, scale, theta):
    w, b, first = [scale * values[0], scale], scale * values[1] + theta, values[2]
    last = (theta - b - w[0] * first) / scale
    X = [[first, last + k * math.ulp(last)] for k in range(-20, 20)]
    model = ThresholdPerceptron(weights=w, bias=b, threshold=theta)
    assert model.predict(X) == [model.predict_one(x) for x in X]


@clause("K1")
def test_prediction_follows_sequential_rounding():
    """The exact net input is 0.5, but the 1 is lost when it is added to 1e17."""
    model = SignPerceptron(weights=[1.0, 1.0, 1.0], bias=-0.5)
    assert set(model.predict([[1e17, 1.0, -1e17]] * MIN_SCREENED_ROWS)) == {-1}


@clause("K1")
@pytest.mark.parametrize(
    ("hyperplanes", "scale"),
    [
        ([([1.0], -0.5, -0.5)], 2 * math.hypot(1, 0.5) + 0.5),
        ([([0.0], 4.0, 3.0), ([1.0], 0.0, -1.0)], 2 * 4 + 3),
    ],
)
def test_prediction_is_exact_only_within_the_tolerance(hyperplanes, scale):
    tolerance = 32 * 11 * scale / 2**53
    X = [[k * tolerance] for k in (-1.1, -0.9, 0.9, 1.1)]
    labels = screening.predict_rows(hyperplanes, ["a", "b"], X, lambda x, i: (x, i))
    assert labels == ["a", (X[1], 1), (X[2], 2), "b"]


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("index", [0, MIN_SCREENED_ROWS - 1])
def test_invalid_row_in_a_batch_raises_the_same_error(kind, index):
    values = [math.nan, math.inf, "1", None, 1j, Decimal(1), [1], ForeignNumber()]
    invalid_rows = [[1.0], [1.0] * 3, [], 1.0, "12", {0: 1, 1: 2}, {1, 2}, b"12"]
    model = fit_model(kind, [[1.0, 2.0], [-3.0, 1.0], [0.5, -2.0]])
    for row in invalid_rows + [[1.0, value] for value in values]:
        X = [[1.0, 2.0]] * MIN_SCREENED_ROWS
        X[index] = row
        for call in (model.predict, lambda X: fit_model(kind, X)):
            assert assert_same_without_screening(call, X)[0] in (TypeError, ValueError)


@pytest.mark.parametrize(
    ("X", "feature_count", "expected"),
    [
        ([[1, 2.0], (3, 4), array("d", [5, 6])], 0, True),
        ([[1, 2.0]], 2, True),
        ([[1, 2.0]], 3, False),
        ([[], []], 0, False),
        ([[True]], 0, False),
        ([[Fraction(1)]], 0, False),
        ([[10**400]], 0, False),
    ],
)
def test_batch_validation_accepts_only_builtin_numbers(X, feature_count, expected):
    assert screening.are_valid_rows(X, feature_count) is expected


@pytest.mark.parametrize("kind", ["sign", "multiclass"])
def test_only_a_large_batch_is_screened(monkeypatch, kind):
    sizes = []
    model = fit_model(kind, [[1.0, 2.0]] * 3)
    monkeypatch.setattr(screening, "compute_radius", lambda X: sizes.append(len(X)) or 3)
    for row_count in (23, 24):
        model.predict([[1.0, 2.0]] * row_count)
        model.partial_fit([[1.0, 2.0]] * row_count, model.classes[:1] * row_count)
    assert sizes == [24, 24]


@pytest.mark.parametrize("row_type", [list, tuple, lambda x: array("d", x)])
def test_large_batch_needs_no_row_by_row_validation(monkeypatch, row_type):
    X = [[1.0, 2.0], (3, 1), array("d", [0, 1])] + [row_type([-1.0, -2.0])] * 30
    y = [1] * 3 + [-1] * 30
    monkeypatch.delattr("perceptron._classes.validation.validate_row")
    model = SignPerceptron().fit(X, y)
    monkeypatch.delattr("perceptron._classes.binary.net_input")
    assert model.predict(X) == y


@pytest.mark.parametrize("kind", ["sign", "threshold", "averaged"])
@pytest.mark.parametrize("x", [[4.0, 8.0], [4, 8]])
def test_correct_single_row_needs_no_full_validation(monkeypatch, kind, x):
    model = MODELS[kind][0]().fit([x], [1])
    monkeypatch.delattr("perceptron._classes.binary.validate_row")
    monkeypatch.delattr("perceptron._classes.base.validate_row")
    assert (model.predict_one(x), model.learn_one(x, 1)) == (1, False)
