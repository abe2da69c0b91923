"""The joint multiclass perceptron."""

import math
from operator import eq

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import SignPerceptron
from perceptron.multiclass import MulticlassPerceptron, OneVsRest

from ..device import bad_input
from ..naive import NaiveAveragedPerceptron
from ..support.helpers import (
    GATE_INPUTS,
    clause,
    format_state,
    iter_corrupted_copies,
    round_trip_json,
)
from ..support.strategies import ANY_DATASETS, resize_list

LABEL_LISTS = st.lists(st.sampled_from("cabé"), min_size=1, max_size=10)


@clause("M1")
@given(ANY_DATASETS, LABEL_LISTS, st.booleans(), st.booleans(), st.sampled_from([1, 0.1]))
def test_fit_matches_naive(data, names, shuffle, average, rate):
    X, y = data[0], resize_list(names, len(data[0]))
    parameters = {
        "shuffle": shuffle,
        "average": average,
        "learning_rate": rate,
        "epochs": 4,
    }
    parameters["margin"] = rate * (len(names) % 3)
    model = MulticlassPerceptron(**parameters)
    reference = NaiveAveragedPerceptron("multiclass", len(X[0]), **parameters)
    calls = []
    model.fit(X, y, on_epoch=lambda *call: calls.append(call)), reference.fit(X, y)
    assert (model.classes, format_state(model)) == (sorted(set(y)), format_state(reference))
    assert calls == list(enumerate(reference.errors, 1))
    expected = [reference.predict_one(x) for x in X]
    assert model.predict(X) == [model.predict_one(x) for x in X] == expected
    assert model.score(X, y) == sum(map(eq, y, expected, strict=True)) / len(y)


@clause("M1", "X2", "P1")
@given(ANY_DATASETS, LABEL_LISTS, st.booleans())
def test_partial_fit_with_saving_matches_fit(data, names, average):
    X, y = data[0], resize_list(names, len(data[0]))
    parameters = {"average": average, "learning_rate": 0.1, "epochs": 3}
    model = MulticlassPerceptron(**parameters)
    for _ in range(3):
        model = round_trip_json(model).partial_fit(X, y)
    assert model.to_dict() == MulticlassPerceptron(**parameters).fit(X, y).to_dict()
    assert model.to_dict()["format"] == 2


@clause("M1")
def test_new_label_gets_a_zero_hyperplane():
    model = MulticlassPerceptron()
    assert model.learn_one([2], "m") is False  # no competing class
    assert model.learn_one([2], "z") is True
    assert model.learn_one([2], "a") is True  # it competes with z, which scores 5
    assert model.classes == ["a", "m", "z"]
    assert (model.weights, model.bias) == (
        [[2 / 3], [-4 / 3], [2 / 3]],
        [1 / 3, -2 / 3, 1 / 3],
    )


def test_unaveraged_model_stays_integer_and_follows_drift():
    last, mean = MulticlassPerceptron(average=False), MulticlassPerceptron()
    for y, times in (("abc", 300), ("cab", 20)):
        for x, label in list(zip([[9, 0], [0, 9], [-9, -9]], y, strict=True)) * times:
            last.learn_one(x, label), mean.learn_one(x, label)
    assert last.to_dict()["exact"] == {}
    assert (last.predict_one([9, 0]), mean.predict_one([9, 0])) == ("c", "a")


def test_invalid_input_changes_nothing():
    model = MulticlassPerceptron().fit(GATE_INPUTS, [1, 2, 3, 3])
    for x, kind, message in bad_input.BAD_ROWS:
        bad_input.assert_rejects(model, kind, "the row" + message, "learn_one", x, 4)
        bad_input.assert_rejects(model, kind, "the row" + message, "predict_one", x)
        bad_input.assert_rejects(
            model, kind, "row 1" + message, "partial_fit", [[1, 2], x], [1, 4]
        )
    before = model.to_dict()
    for label, message in [
        ("a", "sortable"),
        (math.nan, "a class"),
        (math.inf, "a class"),
        ([1], "a class"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            model.learn_one([1, 2], label)
        assert model.to_dict() == before
    with pytest.raises(ValueError, match="call fit first"):
        MulticlassPerceptron().predict_one([1])


@pytest.mark.parametrize(
    "model", [MulticlassPerceptron(epochs=1), OneVsRest(SignPerceptron)]
)
@pytest.mark.parametrize(
    "y",
    [
        [i / 7 for i in range(8)],
        [i % 22 / 10 for i in range(150)],
        [float(i) for i in range(30)],
    ],
)
def test_fit_rejects_a_continuous_target(model, y):
    with pytest.raises(ValueError, match="like a continuous target"):
        model.fit([[v] for v in y], y)


@pytest.mark.parametrize(
    "learn", [lambda m, y: m.learn_one([1], y), lambda m, y: m.partial_fit([[1]], [y])]
)
def test_online_training_rejects_a_continuous_target(learn):
    model, integral = MulticlassPerceptron(), MulticlassPerceptron()
    for k in range(10):
        learn(model, k / 4), learn(integral, float(k))
    before = model.to_dict()
    for eleventh in (2.6, 7.0):
        with pytest.raises(
            ValueError, match="11 different floats, like a continuous target"
        ):
            learn(model, eleventh)
    assert model.to_dict() == before
    learn(model, 0.25), learn(model, 7), learn(integral, 10.0)
    assert len(model.classes) == len(integral.classes) == 11


@pytest.mark.parametrize(
    "y", [[0.5, 1.5, 2.5], list(range(30)), [float(i % 26) for i in range(200)]]
)
def test_fit_accepts_float_or_many_classes(y):
    assert MulticlassPerceptron(epochs=1).fit([[v] for v in y], y).classes == sorted(set(y))


@clause("P2")
@pytest.mark.parametrize("average", [False, True])
def test_loading_validates_every_field(average):
    data = MulticlassPerceptron(average=average).fit(GATE_INPUTS, [1, 2, 3, 3]).to_dict()
    others = [{**data, "classes": [3, 2, 1]}, {**data, "classes": [1, 2]}]
    for changed in [*iter_corrupted_copies(data), *others]:
        with pytest.raises(ValueError, match=r"is invalid|must be"):
            MulticlassPerceptron.from_dict(changed)
