"""The functions of the three reference files, which must equal the classes bit for bit."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron
from perceptron import SignPerceptron, ThresholdPerceptron, linalg, sign, threshold

from ..naive import NaivePerceptron
from ..support.helpers import (
    GATE_INPUTS,
    LI_HANG,
    XOR,
    FakeDataFrame,
    FakeNumpyValue,
    clause,
    convert_labels,
)
from ..support.strategies import ANY_DATASETS

LEARNING_RATES = st.sampled_from([1, 0.1, Fraction(1, 3)])
for_each_module = pytest.mark.parametrize("module", [sign, threshold])


@clause("R10")
@given(
    ANY_DATASETS,
    LEARNING_RATES,
    st.integers(1, 30),
    st.integers(0, 60),
    st.sampled_from([0, 1, 0.3]),
)
def test_sign_functions_match_naive_steps(data, rate, epochs, updates, margin):
    parameters = {"learning_rate": rate, "max_epochs": epochs, "max_updates": updates}
    parameters["margin"] = margin
    reference, steps = NaivePerceptron("sign", len(data[0][0]), **parameters), []
    status = reference.fit(*data)
    if status == "done":
        steps += sign.steps(*data, **parameters)
        model = SignPerceptron(**parameters).fit(*data)
        assert repr(sign.train(*data, **parameters)) == repr((model.weights, model.bias))
    else:
        with pytest.raises(perceptron.NotConverged):
            steps += sign.steps(*data, **parameters)
    steps = steps[: reference.updates] if status == "cycle" else steps
    assert repr(list(map(list, steps))) == repr(reference.steps)


@clause("R10")
@given(
    ANY_DATASETS,
    LEARNING_RATES,
    st.booleans(),
    st.sampled_from([0, 0.5, -1]),
    st.sampled_from([0, -0.3]),
)
def test_threshold_functions_match_naive_steps(data, rate, batch, theta, start):
    X, y = data[0], convert_labels("threshold", data[1])
    parameters = {"learning_rate": rate, "batch": batch, "threshold": theta, "epochs": 9}
    parameters.update(weights=[start] * len(X[0]), bias=start)
    reference = NaivePerceptron("threshold", len(X[0]), **parameters)
    model = ThresholdPerceptron(**parameters)
    reference.fit(X, y), model.fit(X, y)
    assert repr(list(map(list, threshold.steps(X, y, **parameters)))) == repr(
        reference.steps
    )
    actual = threshold.train(X, y, **parameters)
    assert repr(actual) == repr((model.weights, model.bias, model.errors))
    assert actual[0] is not parameters["weights"]


@clause("R10")
def test_defaults_match_the_classes_from_zero():
    assert (
        repr(list(sign.steps(*LI_HANG))[-1][2:])
        == repr(sign.train(*LI_HANG))
        == "([1, 1], -3)"
    )
    X, y = [[0.1], [0.2]], [1, 0]
    model = ThresholdPerceptron(weights=[0], bias=0).fit(X, y)
    assert model.errors[-1] > 0  # so one epoch more or less would show
    assert threshold.train(X, y) == (model.weights, model.bias, model.errors)
    assert list(threshold.steps(X, y))[-1] == (100, 1, model.weights, model.bias)
    assert repr(threshold.train([[1]], [0])) == repr(([0], 0, [0] * 100))


@clause("R10", "S4")
@pytest.mark.parametrize(
    "function", [sign.train, lambda *a, **k: list(sign.steps(*a, **k))]
)
def test_sign_functions_name_the_reached_limit(function, monkeypatch):
    assert function(*LI_HANG, max_epochs=None, max_updates=None)
    for limit in ({"max_epochs": 5}, {"max_updates": 6}):
        with pytest.raises(perceptron.NotConverged) as caught:
            function(*LI_HANG, **limit)
        assert str(caught.value) == (
            "reached %s=%d after 5 epochs and 7 updates. If the data is linearly "
            "separable, center the features, or pass None for the limit" % limit.popitem()
        )
    limits = []
    monkeypatch.setattr(
        sign, "find_reached_limit", lambda *args: limits.append(args) or "now"
    )
    with pytest.raises(perceptron.NotConverged):
        function(GATE_INPUTS, XOR)
    assert limits == [(1, 4, 100_000, 1_000_000)]


@clause("R10", "A3")
@for_each_module
def test_float_or_bool_labels_keep_integer_weights(module):
    for label in (1.0, True):
        assert repr(module.train([[2]], [label], learning_rate=1)[:2]) == "([2], 1)"


@clause("I1")
@for_each_module
@pytest.mark.parametrize(
    ("X", "y", "rate", "message"),
    [
        ([], [], 1, "X has no rows"),
        ([[1]], [1, 1], 1, "X has 1 rows but y has 2 labels"),
        ([[1], [2]], [1], 1, "X has 2 rows but y has 1 labels"),
        ([[1], [2, 3]], [1, 1], 1, "row 1 of X must be of length 1, not 2"),
        ([[1, 2], [3]], [1, 1], 1, "row 1 of X must be of length 2, not 1"),
        ([[1], [2]], [1, "other"], 1, "the label of row 1 must be {} or 1, not {}"),
        ([[1]], [1], 0, "learning_rate must be above 0, not 0"),
        ([[1]], [1], math.nan, "learning_rate must be finite, not nan"),
    ],
)
def test_train_rejects_invalid_data(module, X, y, rate, message):
    negative, other = (-1, 0) if module is sign else (0, -1)
    with pytest.raises(ValueError, match=r"rows|must") as caught:
        module.train(X, [other if t == "other" else t for t in y], learning_rate=rate)
    assert str(caught.value) == message.format(negative, other)


@clause("I1")
@pytest.mark.parametrize("weights", [[], [1, 2]])
def test_train_rejects_weights_of_another_length(weights):
    with pytest.raises(ValueError, match="row 0"):
        threshold.train([[1]], [1], weights=weights)


@clause("I1")
@pytest.mark.parametrize("theta", [math.nan, math.inf, -math.inf])
def test_functions_reject_a_nonfinite_threshold(theta):
    message = f"^threshold must be finite, not {theta}$"
    with pytest.raises(ValueError, match=message):
        threshold.train([[1]], [1], threshold=theta)
    with pytest.raises(ValueError, match=message):
        threshold.predict([1], 0, [1], theta)


@clause("I1")
@for_each_module
@pytest.mark.parametrize(
    "X", [FakeDataFrame([[1]], "a"), type("Arrow", (), {"columns": []})]
)
def test_train_rejects_a_data_frame(module, X):
    with pytest.raises(
        TypeError, match=r"^X must be a list or an array, not a data frame$"
    ):
        module.train(X, [1])


@clause("A4")
@for_each_module
@pytest.mark.parametrize(
    ("x", "rate"), [(math.nan, 1), (math.inf, 1), (1e308, 9), (1e200, 1)]
)
def test_train_raises_on_overflow(module, x, rate):
    with pytest.raises(OverflowError):
        module.train([[x]], [1], learning_rate=rate)


@clause("R4", "R10")
def test_predict_returns_the_positive_label_at_a_tie():
    assert [sign.predict([1], -2, [v]) for v in (1.75, 2, 3)] == [-1, 1, 1]
    assert [threshold.predict([1], -2, [v]) for v in (2.25, 2.5, 3)] == [0, 1, 1]
    assert [threshold.predict([1], 0, [v], 4) for v in (3.75, 4, 5)] == [0, 1, 1]


@clause("I1")
@for_each_module
@pytest.mark.parametrize("x", [[1], [1, 2, 3]])
def test_predict_rejects_a_row_of_another_length(module, x):
    with pytest.raises(ValueError, match=f"^the row x must be of length 2, not {len(x)}$"):
        module.predict([1, 1], 0, x)


class FakeArray(list):
    """Imitates a NumPy array, whose elements must never enter the arithmetic."""

    def __init__(self, values):
        super().__init__(
            FakeArray(v) if type(v) is list else FakeNumpyValue(v) for v in values
        )
        self.tolist = lambda: values


class FakeNumpyRate(FakeNumpyValue):
    def __gt__(self, other):
        return self.value > other


@clause("I1", "A3")
@pytest.mark.parametrize("form", [FakeArray, lambda values: list(FakeArray(values))])
def test_functions_treat_an_array_as_its_lists(form):
    X, y = LI_HANG
    for rows in (form(X), [form(x) for x in X]):
        assert sign.train(rows, FakeArray(y), learning_rate=FakeNumpyRate(1)) == (
            [1, 1],
            -3,
        )
        reference = {"weights": [1, 2], "bias": 3, "threshold": 4, "epochs": 5}
        boxed = {name: FakeNumpyValue(v) for name, v in reference.items()} | {
            "weights": form([1, 2])
        }
        assert threshold.train(rows, [1, 1, 0], **boxed) == threshold.train(
            X, [1, 1, 0], **reference
        )
        assert list(threshold.steps(rows, [1, 1, 0], **boxed)) == list(
            threshold.steps(X, [1, 1, 0], **reference)
        )
    assert threshold.train([[1]], [0], bias=FakeNumpyValue(0))[1] == 0  # with no update
    assert sign.predict(form([1, 1]), FakeNumpyValue(-3), form([1, 2])) == 1
    assert (
        threshold.predict(form([1, 1]), FakeNumpyValue(-3), form([1, 2]), FakeNumpyValue(1))
        == 0
    )


def test_update_raises_if_any_weight_overflows():
    assert linalg.add_scaled_vector([0, 1e308], 1, [1, 0]) == [1, 1e308]
    with pytest.raises(OverflowError, match="weight overflowed"):
        linalg.add_scaled_vector([0, 1e308], 1, [1, 1e308])
