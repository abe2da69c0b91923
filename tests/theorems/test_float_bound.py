"""Novikoff's bound in floats: in doubles, and at precisions so low that delta matters."""

import math
from array import array
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import sign, threshold
from perceptron.separability import decide

from ..naive import NaivePerceptron
from ..support.helpers import clause, convert_labels, load_iris_pair
from ..support.run_statistics import record_run
from ..support.strategies import SEEDS, resize_list
from ..test_convergence import Dataset
from .bounds import FloatBound, assert_converges
from .datasets import FLOAT_DATASETS, generate_orthogonal_data
from .low_precision import make_float_type

MAX_CHECKED_UPDATES = 120  # of a run in low precision, which is slow
FLOAT_RATES = st.floats(0.1, 2)


@clause("F2")
@pytest.mark.nontrivial
@given(dataset=FLOAT_DATASETS, learning_rate=st.floats(0.01, 2))
def test_sign_class_converges_in_doubles(dataset, learning_rate):
    bound = FloatBound(dataset, [0] * len(dataset.weights), 0, learning_rate, 0, 53)
    assert bound.delta < 1e-6
    assert_converges("sign", dataset, bound.max_updates, learning_rate=learning_rate)


@clause("F2")
@pytest.mark.nontrivial
@given(
    dataset=FLOAT_DATASETS,
    parameters=st.fixed_dictionaries(
        {"seed": SEEDS},
        optional={
            "learning_rate": FLOAT_RATES,
            "threshold": st.floats(-3, 3),
            "bias": st.floats(-3, 3),
        },
    ),
)
def test_threshold_class_converges_in_doubles(dataset, parameters):
    initial = NaivePerceptron("threshold", len(dataset.weights), **parameters)
    rate, theta = initial.parameters["learning_rate"], initial.parameters["threshold"]
    bound = FloatBound(dataset, initial.weights, initial.bias, rate, theta, 53)
    assert_converges("threshold", dataset, bound.max_updates, **parameters)


def round_to_min_precision(dataset, w, b, rate, theta):
    """Round the arguments to the lowest precision at which F2 gives a bound.

    Return them, followed by that FloatBound.
    """
    precision = math.ceil(math.log2(1.1 * FloatBound(dataset, w, b, rate, theta, 0).delta))
    while True:
        float_type = make_float_type(precision)
        rounded = replace(dataset, rows=[list(map(float_type, x)) for x in dataset.rows])
        parameters = list(map(float_type, w)), *map(float_type, (b, rate, theta))
        bound = FloatBound(rounded, *parameters, precision)
        if bound.delta < 1:  # rounding the rows can reduce the margin
            assert bound.delta > 0.25
            return rounded, *parameters, bound
        precision += 1


def assert_potential_decreases(dataset, bound, steps):
    update_count = len(bound.measure_decreases(islice(steps, MAX_CHECKED_UPDATES)))
    assert update_count <= bound.max_updates
    record_run(update_count, dataset.rows, dataset.labels, bound.max_updates)


@clause("F2")
@pytest.mark.nontrivial
@pytest.mark.deep
@given(dataset=FLOAT_DATASETS, rate=FLOAT_RATES)
def test_sign_update_decreases_the_potential_in_low_precision(dataset, rate):
    zeros = [0] * len(dataset.weights)
    dataset, _, _, rate, _, bound = round_to_min_precision(dataset, zeros, 0, rate, 0)
    steps = sign.steps(dataset.rows, dataset.labels, learning_rate=rate)
    assert_potential_decreases(dataset, bound, steps)


@clause("F2")
@pytest.mark.nontrivial
@pytest.mark.deep
@given(
    dataset=FLOAT_DATASETS,
    rate=FLOAT_RATES,
    theta=st.floats(-300, 300),
    initial_values=st.lists(st.floats(-2, 2), min_size=1, max_size=7),
)
def test_threshold_update_decreases_the_potential_in_low_precision(
    dataset, rate, theta, initial_values
):
    *w, bias_offset = resize_list(initial_values, len(dataset.weights) + 1)
    dataset, w, b, rate, theta, bound = round_to_min_precision(
        dataset, w, theta + bias_offset, rate, theta
    )
    X, y = dataset.rows, convert_labels("threshold", dataset.labels)

    def iter_updates(w, b):
        while epoch := list(threshold.rule(X, y, range(len(X)), w, b, rate, theta, False)):
            yield from epoch
            _, w, b = epoch[-1]

    assert_potential_decreases(dataset, bound, iter_updates(w, b))


@clause("F2")
def test_rounding_can_make_a_decrease_smaller_than_one():
    dataset = generate_orthogonal_data(30, 7)
    dataset, _, _, rate, _, bound = round_to_min_precision(dataset, [0] * 30, 0, 0.3, 0)
    steps = sign.steps(dataset.rows, dataset.labels, learning_rate=rate)
    assert min(bound.measure_decreases(steps)) < 1


@clause("F2")
def test_delta_grows_with_the_threshold():
    """The bias equals a threshold so large that adding a step of 1 changes nothing."""
    dataset, theta = Dataset([[0.0]], [-1], [0], -1), 2.0**54
    bound = FloatBound(dataset, [0.0], theta, 1, theta, 53)
    assert bound.exact_bound == 1 < bound.delta
    result = threshold.train([[0.0]], [0], learning_rate=1, threshold=theta, bias=theta)
    assert result == ([0], theta, [1] * 100)


@clause("F2")
def test_float32_increases_the_iris_bound_by_under_one_percent():
    X, y = load_iris_pair("sepal_length", "sepal_width")
    float32 = make_float_type(24)
    X = [list(map(float32, x)) for x in X]
    assert [float32(0.1) * 3 + 0.7] == list(
        array("f", [array("f", [array("f", [0.1])[0] * 3])[0] + 0.7])
    )
    verdict = decide(X, y)
    bound = FloatBound(Dataset(X, y, verdict.weights, verdict.bias), [0, 0], 0, 1, 0, 24)
    assert 0.005 < bound.delta < 0.006
    assert len(list(sign.steps(X, y, learning_rate=float32(0.01)))) <= bound.max_updates
