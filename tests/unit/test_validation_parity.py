"""A function and its class reject the same invalid arguments."""

import math
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron import linalg, sign, threshold

from ..support.helpers import LI_HANG, TRAINERS, FakeDataFrame, clause

X = LI_HANG[0]
NON_NUMBERS = ["1", None, [1], 1j, Decimal(1)]
NONFINITE = [math.nan, math.inf, -math.inf]
NON_INTS = ["1", 1.0, True, [1]]
SHARED_ARGUMENTS = {
    "X": [
        *([3, 4, 1], [[row] for row in X], [], None, 7, "abc", dict(enumerate(X))),
        *([dict(enumerate(row)) for row in X], [set(row) for row in X], ["12"] * 3),
        *([*X[:2], last] for last in (7, None, [1], [1, 2, 3], [1, "2"], [1, None])),
    ],
    "y": [
        *({1: 1, 2: 1, 0: 1}, {1}, "111", None, 1, [1, 1], [[1]] * 3),
        *([1, 1, label] for label in (2, "1", None, math.nan)),
        FakeDataFrame([[1, 1]] * 3, "ab"),
    ],
    "learning_rate": [0, -1, *NONFINITE, *NON_NUMBERS],
}
INVALID_ARGUMENTS = {
    "sign": {
        "margin": [-1, *NONFINITE, *NON_NUMBERS],
        "max_epochs": [0, -1, *NON_INTS],
        "max_updates": [-1, *NON_INTS],
    },
    "threshold": {
        "epochs": [0, -1, None, *NON_INTS],
        "batch": ["no", 1, None],
        "threshold": [*NONFINITE, *NON_NUMBERS],
        "bias": [*NONFINITE, "1", [1]],
        "weights": [3, "12", {0: 1, 1: 1}, {1, 2}, [1], [1, "2"], [[1], [2]]],
    },
}
CASES = [
    (kind, name, value)
    for kind, arguments in INVALID_ARGUMENTS.items()
    for name, values in (SHARED_ARGUMENTS | arguments).items()
    for value in values
]
MODULES = {"sign": sign, "threshold": threshold}


def fit_class(kind, X, y, **parameters):
    return TRAINERS[kind](**parameters).fit(X, y)


@clause("I1")
@settings(max_examples=2 * len(CASES))  # enough to exhaust them
@given(st.sampled_from(CASES))
def test_function_and_class_reject_the_same_argument(case):
    kind, name, value = case
    arguments = {"X": X, "y": [1, 1, 1], name: value}
    for call in (
        lambda: MODULES[kind].train(**arguments),
        lambda: list(MODULES[kind].steps(**arguments)),
        lambda: fit_class(kind, **arguments),
    ):
        with pytest.raises((TypeError, ValueError), match=r" must be |^X has "):
            call()


@clause("I1")
@pytest.mark.parametrize("module", [sign, threshold])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([3, 4, 1], r"X needs the shape \(rows, features\).* \[\[v\] for v in X\]"),
        ([[row] for row in X], r"row 0 of X must be numbers in the shape \(features,\)"),
    ],
)
def test_train_names_the_expected_shape(module, rows, message):
    with pytest.raises(ValueError, match=message):
        module.train(rows, [1, 1, 1])


@clause("I1")
@pytest.mark.parametrize("module", [sign, threshold])
@pytest.mark.parametrize("row_count", [2, 3])
def test_predict_rejects_several_rows(module, row_count):
    with pytest.raises(ValueError, match=r"row x must be numbers in the shape \(features,"):
        module.predict([1, 1], 0, X[:row_count])


@clause("I1")
@pytest.mark.parametrize(
    ("module", "name"), [(sign, "max_epochs"), (sign, "max_updates"), (threshold, "epochs")]
)
def test_negative_count_raises_value_error(module, name):
    with pytest.raises(ValueError, match=f"^{name} must be at least [01], not -1$"):
        module.train(X, [1, 1, 1], **{name: -1})


@clause("I1")
@pytest.mark.parametrize("module", [sign, threshold])
@pytest.mark.parametrize(
    ("w", "b", "message"),
    [({0: 1}, 0, "^w must be a list"), ([1], "0", "^b must be an int, float")],
)
def test_predict_names_an_invalid_state(module, w, b, message):
    with pytest.raises(TypeError, match=message):
        module.predict(w, b, [1])


@pytest.mark.parametrize("function", [threshold.train, threshold.steps])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": None}, "y must be a list, not None"),
        ({"weights": "1"}, "weights must be a list, not '1'"),
        ({"bias": None}, "bias must be an int, float or Fraction, not None"),
        ({"batch": "no"}, "batch must be True or False, not 'no'"),
        ({"epochs": -1}, "epochs must be at least 1, not -1"),
        ({"X": [["a"]]}, "row 0 of X must be numbers in the shape (features,), not ['a']"),
    ],
)
def test_error_names_the_argument_and_its_value(function, arguments, message):
    with pytest.raises((TypeError, ValueError)) as caught:
        list(function(**{"X": [[1]], "y": [1]} | arguments))
    assert str(caught.value) == message


def test_list_of_builtin_numbers_is_neither_copied_nor_converted(monkeypatch):
    monkeypatch.delattr(linalg, "is_number")
    row = [1, 2.0]
    assert linalg.validate_vector(row, "x") is row
