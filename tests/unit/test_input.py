"""Which input the classes accept and reject. Most cases also run on other interpreters."""

import copy
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import pytest

from perceptron import SignPerceptron
from perceptron._classes import validation

from ..device import bad_input
from ..support.helpers import LI_HANG, TRAINERS, FakeNumpyValue, clause, format_state

for_each_trainer = pytest.mark.parametrize("trainer", TRAINERS.values())


@clause("I1", "A4")
@for_each_trainer
@pytest.mark.parametrize("check", bad_input.CHECKS)
def test_invalid_input_is_named_and_changes_nothing(check, trainer):
    check(trainer)


class Celsius(float):
    pass


@clause("I1")
def test_third_party_numbers_become_builtin():
    X, y = LI_HANG
    expected = format_state(SignPerceptron().fit(X, y))
    for rows in (
        FakeNumpyValue(X),
        map(FakeNumpyValue, X),
        [list(map(FakeNumpyValue, x)) for x in X],
    ):
        parameters = {
            "learning_rate": FakeNumpyValue(1),
            "seed": FakeNumpyValue(0),
            "shuffle": FakeNumpyValue(False),
        }
        model = SignPerceptron(**parameters)
        assert format_state(model.fit(rows, list(map(FakeNumpyValue, y)))) == expected
    assert format_state(SignPerceptron().fit(X, [Fraction(t) for t in y])) == expected
    assert type(SignPerceptron(bias=Celsius(2)).bias) is float
    assert repr(SignPerceptron(weights=[True]).weights) == "[1]"
    with pytest.raises(TypeError, match=r"row 0, column 0 .* not Decimal"):
        SignPerceptron().fit([[Decimal(1)]], [1])


@for_each_trainer
def test_input_is_neither_mutated_nor_retained(trainer):
    X, y, start = [[1, 2], (True, 4), [0.5, -1]], [1, 1.0, True], [-1, -1]
    before = copy.deepcopy((X, y, start))
    model = trainer(weights=start)
    first = format_state(model.fit(X, y))
    assert repr((X, y, start)) == repr(before)
    start[0] = 99
    model.weights[0] = 99
    model.to_dict()["weights"][0] = 99
    assert format_state(model) == first == format_state(model.fit(X, y))


class FakeFloat32(float):
    """Imitates NumPy's float32: it propagates through arithmetic, and rounds coarsely."""

    def __add__(self, other):
        return (
            float(self) + float(other)
            if type(other) is Fraction
            else FakeFloat32(self // 1)
        )

    __radd__ = __mul__ = __rmul__ = __add__

    def tolist(self):
        return float(self)


@clause("I1")
@pytest.mark.parametrize("weights", [[1.0, 1.0], [1, 1], [1.0, Fraction(1)]])
@pytest.mark.parametrize("bias", [-1.25, Fraction(-5, 4)])
@pytest.mark.parametrize("rate", [1, Fraction(1)])
def test_float32_in_a_row_counts_as_builtin(weights, bias, rate):
    for x in ([FakeFloat32(0.5), 1.0], [1.0, FakeFloat32(0.5)]):
        model, reference = (
            SignPerceptron(weights=weights, bias=bias, learning_rate=rate) for _ in "ab"
        )
        for _ in range(2):
            assert model.decision_function([x]) == reference.decision_function(
                [map(float, x)]
            )
            assert model.learn_one(x, -1) == reference.learn_one(list(map(float, x)), -1)
            assert format_state(model) == format_state(reference)


@clause("I1")
@for_each_trainer
@pytest.mark.parametrize("weights", [None, [0, 0, 0], [0.0, 0.0, 0.0]])
def test_fraction_does_not_hide_a_preceding_float32(trainer, weights):
    x, plain_x = ([1.0, kind(0.5), Fraction(1, 3)] for kind in (FakeFloat32, float))
    for learn in (lambda m, x: m.learn_one(x, 1), lambda m, x: m.partial_fit([x], [1])):
        model, reference = trainer(weights=weights), trainer(weights=weights)
        learn(model, x), learn(reference, plain_x)
        assert (model.updates, format_state(model)) == (1, format_state(reference))


def test_text_is_never_multiplied_by_a_large_weight():
    repeats = []

    class Text(str):
        __rmul__ = repeats.append  # a string would be repeated that many times

    with pytest.raises(TypeError, match="column 1"):
        SignPerceptron(weights=[0.5, 10**12]).predict_one([1, Text("2")])
    assert repeats == []


@for_each_trainer
@pytest.mark.parametrize("label", [1, 1.0])
def test_learn_one_validates_on_both_paths(trainer, label):
    model = trainer(weights=[1.0, 1.0], bias=0)
    assert model.learn_one((1, 1), label) is False
    with pytest.raises(ValueError, match="of length 2"):
        model.learn_one((1, 1, 1), label)


@for_each_trainer
@pytest.mark.parametrize("y", [[1, 2, 2], [2, 4, 4], [-2, -1, -1], [0.5, 3.0, 3.0]])
def test_label_advice_preserves_two_classes(trainer, y):
    with pytest.raises(ValueError, match="use") as caught:
        trainer().fit([[1], [2], [3]], y)
    advice = str(caught.value).split("(use ")[1].split(")")[0]
    assert eval(advice, {"y": y}) == [trainer.negative, 1, 1]


def test_builtin_data_is_not_copied():
    for X in ([[1, 2.0], (3, 4), bad_input.array("h", [5, 6])], ([1], [2], [3])):
        for y in ([1, -1, 1], (1, -1, 1)):
            assert validation.validate_rows(X, 0, None)[0] is X
            assert validation.validate_binary_labels(y, 3, -1) is y


@pytest.mark.slow
def test_sign_class_memory_is_constant_in_epochs():
    def measure_peak_memory(epochs):
        tracemalloc.start()
        with pytest.raises(RuntimeError, match="max_epochs"):
            SignPerceptron(max_epochs=epochs).fit([[1000], [1001]], [1, -1])
        actual = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return actual

    assert measure_peak_memory(10) + 2000 > measure_peak_memory(5000)


def test_object_that_is_not_iterable_is_named():
    with pytest.raises(TypeError, match=r"^y must be a list, not Ellipsis$"):
        SignPerceptron().fit([[1]], ...)
