"""The arithmetic and the rules, clause by clause."""

import math
from fractions import Fraction
from operator import eq

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron.linalg import add_scaled_vector, net_input

from .. import naive
from ..support.helpers import (
    GATE_INPUTS,
    LI_HANG,
    TRAINERS,
    clause,
    convert_labels,
    fit_and_get_status,
    format_state,
)
from ..support.strategies import ANY_DATASETS, labeled_datasets
from ..test_convergence import INTEGERS, separable_datasets

TRAINER_KINDS = st.sampled_from(list(TRAINERS))


@clause("A1")
def test_net_input_sums_left_to_right():
    for terms, net in [([1.0, 1e16, -1e16], 0), ([-1e16, 1e16, 1.0], 1)]:
        assert math.fsum(terms) == 1
        assert net_input(terms, 0, [1, 1, 1]) == net
    assert net_input([1e16, 1.0, -1e16, 1.0], 0, [1] * 4) == 1  # not in pairs, nor in lanes
    assert net_input([1e16, -1e16], 1.0, [1, 1]) == 1  # the bias comes last
    assert repr(net_input([-1.0], -0.0, [0.0])) == "0.0"  # and zero comes first


@clause("A2")
def test_update_rounds_each_product_and_sum():
    w = [0.1, 0.2]
    assert add_scaled_vector(w, 0.1, [3, 0.7]) == [0.1 + 0.1 * 3, 0.2 + 0.1 * 0.7]
    assert w == [0.1, 0.2]
    assert add_scaled_vector([-1.0], 0.1, [10]) == [0]  # fused, it would be 5.6e-17


@clause("A3")
@pytest.mark.parametrize("kind", TRAINERS)
@pytest.mark.parametrize("one", [1, 1.0, Fraction(1)])
def test_training_preserves_number_types(kind, one):
    model = TRAINERS[kind](learning_rate=one, weights=[0, 0], bias=0)
    model.fit(GATE_INPUTS, [float(t) for t in convert_labels(kind, [-1, -1, -1, 1])])
    assert {type(v) for v in [*model.weights, model.bias]} == {type(one)}
    assert {type(t) for t in model.predict(GATE_INPUTS)} == {int}


@clause("R1", "R2", "R3", "R11", "R5", "R6", "S1", "S2", "S3", "S4")
@pytest.mark.parametrize("kind", TRAINERS)
@given(data=ANY_DATASETS, draw=st.data())
def test_fit_matches_naive(kind, data, draw):
    X, y = data[0], convert_labels(kind, data[1])
    options = {
        "learning_rate": st.sampled_from([1, 0.1, 0.01]),
        "shuffle": st.booleans(),
        "seed": st.integers(0, 2**40),
        "bias": st.sampled_from([None, 0, 0.3]),
        "weights": st.sampled_from([None, [-0.2] * len(X[0]), [0] * len(X[0])]),
    }
    if kind == "sign":
        options.update(max_epochs=st.integers(1, 60), max_updates=st.integers(0, 200))
        options.update(margin=st.sampled_from([0, 0, 1, 0.3]))
    else:
        options.update(epochs=st.integers(1, 30), batch=st.booleans())
        options.update(threshold=st.sampled_from([0, 0.5, -1]))
    parameters = draw.draw(st.fixed_dictionaries(options))
    model = TRAINERS[kind](**parameters)
    reference = naive.NaivePerceptron(kind, len(X[0]), **parameters)
    calls = []
    assert fit_and_get_status(
        model, X, y, on_epoch=lambda *call: calls.append(call)
    ) == reference.fit(X, y)
    assert format_state(model) == format_state(reference)
    assert calls == list(enumerate(reference.errors, 1))
    assert kind == "sign" or model.errors == reference.errors


@clause("R1", "R2", "R4")
def test_tie_predicts_the_positive_label():
    sign = {"weights": [1], "bias": -2}
    threshold = {"weights": [1], "bias": -1, "threshold": 1}
    assert SignPerceptron(**sign).predict([[1], [2], [3]]) == [-1, 1, 1]
    assert ThresholdPerceptron(**threshold).predict([[1], [2], [3]]) == [0, 1, 1]
    assert SignPerceptron(**sign).predict_one([2]) == 1
    assert ThresholdPerceptron(**threshold).predict_one([2]) == 1
    assert [SignPerceptron(**sign).learn_one([2], t) for t in (-1, 1)] == [True, True]
    mistakes = [ThresholdPerceptron(**threshold).learn_one([2], t) for t in (0, 1)]
    assert mistakes == [True, False]


@clause("R3")
def test_batch_predicts_before_it_updates():
    start = {"weights": [0], "bias": 0, "learning_rate": 1, "epochs": 1}
    X, y = [[1], [2]], [1, 1]
    assert ThresholdPerceptron(**start).fit(X, y).weights == [1]
    assert ThresholdPerceptron(batch=True, **start).fit(X, y).weights == [3]


@clause("R4")
@given(TRAINER_KINDS, ANY_DATASETS)
def test_predict_matches_predict_one(kind, data):
    X, y = data[0], convert_labels(kind, data[1])
    model = TRAINERS[kind](learning_rate=0.1).partial_fit(X, y)
    reference = naive.NaivePerceptron(
        kind, len(X[0]), weights=model.weights, bias=model.bias
    )
    expected = [reference.predict_one(x) for x in X]
    assert model.predict(X) == [model.predict_one(x) for x in X] == expected
    assert model.decision_function(X) == [
        naive.compute_net_input(model.weights, model.bias, x) for x in X
    ]
    assert model.score(X, y) == sum(map(eq, expected, y, strict=True)) / len(y)


@clause("R5")
@pytest.mark.parametrize("kind", TRAINERS)
def test_defaults_match_the_specification(kind):
    assert TRAINERS[kind]().to_dict()["settings"] == {
        **naive.DEFAULTS[kind],
        **naive.SHARED,
    }
    model = TRAINERS[kind]()
    assert (model.weights, model.updates, model.epochs_run) == (None, 0, 0)
    assert model.bias == naive.NaivePerceptron(kind, 1).bias
    assert model.converged is False


@clause("R5")
@pytest.mark.parametrize("kind", TRAINERS)
@pytest.mark.parametrize("gate", [[-1, -1, -1, 1], [-1, 1, 1, 1], [1, 1, 1, -1]])
def test_defaults_learn_and_or_nand(kind, gate):
    y = convert_labels(kind, gate)
    for seed in range(20):
        assert TRAINERS[kind](seed=seed).fit(GATE_INPUTS, y).predict(GATE_INPUTS) == y


@clause("R7")
@pytest.mark.parametrize("kind", TRAINERS)
def test_second_fit_repeats_the_first(kind):
    X, y = LI_HANG[0], convert_labels(kind, LI_HANG[1])
    model = TRAINERS[kind](shuffle=True)
    first = format_state(model.fit(X, y))
    model.fit([[1]], [1])
    assert format_state(model.fit(X, y)) == first


@clause("R8")
@given(labeled_datasets(st.integers(-3, 3), feature_counts=(2, 2)))
def test_loss_sums_the_mistakes(data):
    functional_margins = [t * (2 * x[0] - x[1] + 1) for x, t in zip(*data, strict=True)]
    loss = SignPerceptron(weights=[2, -1], bias=1).loss(*data)
    assert repr(loss) == repr(
        -sum(
            functional_margin
            for functional_margin in functional_margins
            if functional_margin <= 0
        )
    )


@clause("R9")
@given(separable_datasets([INTEGERS]))
def test_rules_differ_only_at_a_positive_tie(dataset):
    w = [1] * len(dataset.rows[0])
    sign = SignPerceptron(weights=w, bias=0)
    other = ThresholdPerceptron(weights=w, bias=3, threshold=3, learning_rate=1)
    for x, t in list(zip(dataset.rows, dataset.labels, strict=True)) * 5:
        tie = t == 1 and sign.decision_function([x]) == [0]
        mistakes = sign.learn_one(x, t), other.learn_one(x, max(t, 0))
        if tie:
            assert mistakes == (True, False)
            break
        assert (sign.weights, sign.bias) == (other.weights, other.bias - 3)
