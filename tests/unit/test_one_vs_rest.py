"""The one-vs-rest classifier."""

import math
from functools import partial
from operator import eq

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import NotConverged, SignPerceptron, ThresholdPerceptron
from perceptron.averaged import AveragedPerceptron
from perceptron.multiclass import OneVsRest

from ..support.helpers import (
    GATE_INPUTS,
    clause,
    format_state,
    iter_corrupted_copies,
    round_trip_json,
)
from ..support.strategies import ANY_DATASETS, resize_list

CORNERS = [[0, 0], [9, 0], [0, 9]]


@clause("X3")
@given(
    ANY_DATASETS,
    st.sampled_from(
        [(AveragedPerceptron, -1), (partial(ThresholdPerceptron, epochs=5), 0)]
    ),
    st.lists(st.sampled_from("cabé"), min_size=1, max_size=10),
)
def test_predict_returns_the_first_class_with_the_highest_score(data, choice, names):
    X, y, (factory, negative) = data[0], resize_list(names, len(data[0])), choice
    model = OneVsRest(factory).fit(X, y)
    assert model.classes == sorted(set(y))
    members = [
        factory().fit(X, [1 if t == c else negative for t in y]) for c in model.classes
    ]
    assert list(map(format_state, model.models)) == list(map(format_state, members))
    scores = [[m.decision_function([x])[0] - m.threshold for m in members] for x in X]
    assert model.decision_function(X) == scores
    expected = [model.classes[row.index(max(row))] for row in scores]
    for instance in (model, round_trip_json(model), round_trip_json(model).fit(X, y)):
        assert instance.predict(X) == [instance.predict_one(x) for x in X] == expected
    assert model.score(X, y) == sum(map(eq, y, expected, strict=True)) / len(y)


@clause("X3")
def test_tie_predicts_the_first_class_after_loading():
    model = OneVsRest(SignPerceptron).fit([[1], [-1]], [10, 9])
    assert [m.decision_function([[0]]) for m in model.models] == [[0], [0]]
    assert model.predict([[0]]) == round_trip_json(model).predict([[0]]) == [9]


@pytest.mark.parametrize(
    "y", [[0.1, 2.5, -1.0], [(1, "a"), (0.1, "b"), (1, "b")], [True, False, False], "😀ab"]
)
def test_labels_round_trip(y):
    model = round_trip_json(OneVsRest(SignPerceptron).fit(CORNERS, list(y)))
    assert repr(model.predict(CORNERS)) == repr(list(y))


def test_failed_fit_changes_nothing():
    model = OneVsRest(SignPerceptron).fit(CORNERS, ["a", "b", "c"])
    before = model.to_dict()
    for y, kind, message in [
        (["a", "b", "b", "a"], NotConverged, "cycle"),
        (["a", 1, "b", "c"], TypeError, "sortable"),
        ([1, 2, math.nan, 3], ValueError, "row 2"),
        ([1, None, 2, 3], ValueError, "row 1"),
        ([[1], [2], [3], [4]], ValueError, "row 0"),
        ([1, 2], ValueError, "4 rows but y has 2"),
    ]:
        with pytest.raises(kind, match=message):
            model.fit(GATE_INPUTS, y)
        assert model.to_dict() == before


def test_factory_must_return_new_models():
    one = SignPerceptron()
    with pytest.raises(TypeError, match="makes a model"):
        OneVsRest(one)
    with pytest.raises(TypeError, match="a new binary model"):
        OneVsRest(lambda: one).fit(CORNERS, [1, 2, 3])
    with pytest.raises(ValueError, match="call fit first"):
        OneVsRest(SignPerceptron).predict_one([1])


@clause("P2")
def test_loading_validates_every_field():
    data = OneVsRest(SignPerceptron).fit(CORNERS, [1, 2, 3]).to_dict()
    for changed in [*iter_corrupted_copies(data), {**data, "classes": [3, 2, 1]}]:
        with pytest.raises(ValueError, match=r"is invalid|must be"):
            OneVsRest.from_dict(changed)
