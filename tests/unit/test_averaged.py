"""The averaged perceptron."""

import json
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron.averaged import AveragedPerceptron

from ..device import bad_input
from ..naive import NaivePerceptron, compute_net_input
from ..support.helpers import GATE_INPUTS, XOR, clause, format_state, iter_corrupted_copies
from ..support.strategies import ANY_DATASETS, labeled_datasets


@clause("X1")
@given(
    labeled_datasets(st.integers(-36, 36).map(lambda n: Fraction(n, 12)), max_rows=6),
    st.booleans(),
    st.integers(1, 5),
)
@example(([[Fraction(v) for v in x] for x in GATE_INPUTS], XOR), False, 3)
def test_weights_are_the_mean_of_all_states(data, shuffle, epochs):
    X, y = data
    model = AveragedPerceptron(
        epochs=epochs, shuffle=shuffle, seed=4, margin=epochs // 3
    ).fit(X, y)
    reference = NaivePerceptron(
        "sign", len(X[0]), shuffle=shuffle, seed=4, margin=epochs // 3
    )
    for _ in range(epochs):
        reference.partial_fit(X, y)
    for x, label in [(X[0], -y[0]), *zip(X, y, strict=True)]:
        assert model.learn_one(x, label) == reference.learn_one(x, label)
    states = [[*w, b] for w, b in reference.states]
    *w, b = [Fraction(sum(column), len(states)) for column in zip(*states, strict=True)]
    assert (model.weights, model.bias, model.updates) == (w, b, reference.updates)
    assert model.decision_function(X) == [compute_net_input(w, b, x) for x in X]
    assert model.predict(X) == [model.predict_one(x) for x in X]


@clause("X2")
@given(ANY_DATASETS, st.booleans(), st.lists(st.booleans(), min_size=1, max_size=6))
def test_partial_fit_with_saving_matches_fit(data, shuffle, saves):
    parameters = {"epochs": len(saves), "shuffle": shuffle, "learning_rate": 0.1}
    model = AveragedPerceptron(**parameters)
    for save in saves:
        if save:
            model = AveragedPerceptron.from_dict(json.loads(json.dumps(model.to_dict())))
        model.partial_fit(*data).predict(data[0])
    fitted = AveragedPerceptron(**parameters).fit(*data)
    assert model.to_dict() == fitted.to_dict()
    assert format_state(model) == format_state(fitted) == format_state(fitted.fit(*data))


def test_averaged_class_has_no_converged_attribute():
    assert not hasattr(AveragedPerceptron().fit([[1]], [1]), "converged")


def test_invalid_input_changes_nothing():
    model = AveragedPerceptron().fit(GATE_INPUTS, XOR)
    for x, kind, message in bad_input.BAD_ROWS:
        bad_input.assert_rejects(model, kind, "the row" + message, "predict_one", x)
        bad_input.assert_rejects(model, kind, "the row" + message, "learn_one", x, 1)
        bad_input.assert_rejects(model, kind, "row 1" + message, "fit", [[1, 2], x], [1, 1])
    with pytest.raises(ValueError, match="no weights"):
        AveragedPerceptron().predict([[1]])


@clause("P2")
def test_loading_validates_every_field():
    data = AveragedPerceptron().fit([[1], [5], [3]], [1, 1, -1]).to_dict()
    others = [{**data, "rows_visited": n} for n in (0, 60)]
    for changed in [*iter_corrupted_copies(data), *others]:
        with pytest.raises(ValueError, match=r"is invalid|must be"):
            AveragedPerceptron.from_dict(changed)
