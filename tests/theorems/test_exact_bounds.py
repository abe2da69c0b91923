"""The mistake bounds, and the classes' version of the property in test_convergence.py."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron import sign

from ..support.helpers import TRAINERS, clause, convert_labels
from ..support.run_statistics import record_run
from ..support.strategies import SEEDS, compute_dot, resize_list
from ..test_convergence import compute_mistake_bound, separable_datasets
from .bounds import Geometry, assert_converges_from_state, assert_converges_from_zero
from .datasets import (
    EDGE_CASE_STRATEGIES,
    EDGE_CASES,
    INITIAL_VALUES,
    LEARNING_RATES,
    TRAINER_KINDS,
    generate_orthogonal_data,
    given_exact_data,
)

INITIAL_STATE = {
    "initial_values": (INITIAL_VALUES, [4, -7, 2]),
    "learning_rate": (LEARNING_RATES, Fraction(3, 7)),
}


@clause("T1")
@given_exact_data()
def test_both_lemmas_hold_after_every_update(dataset):
    geometry, normal = Geometry(dataset), [*dataset.weights, dataset.bias]
    functional_margin = min(compute_dot(normal, z) for z in geometry.signed_rows)
    for k, (_, _, w, b) in enumerate(sign.steps(dataset.rows, dataset.labels), 1):
        state = [*w, b]
        assert compute_dot(normal, state) >= k * functional_margin
        assert compute_dot(state, state) <= k * geometry.radius_squared
    assert [sign.predict(w, b, row) for row in dataset.rows] == dataset.labels
    record_run(k, dataset.rows, dataset.labels)


@clause("T2", "T4")
@pytest.mark.nontrivial
@pytest.mark.parametrize("kind", TRAINERS)
@given(dataset=separable_datasets())
def test_class_converges_on_separable_data(kind, dataset):
    model = assert_converges_from_zero(kind, dataset, compute_mistake_bound(dataset))
    assert model.epochs_run <= model.updates + 1


@clause("T14")
@given(row_count=st.integers(10, 40), length=st.integers(10, 10**6))
def test_orthogonal_rows_reach_the_bound(row_count, length):
    dataset = generate_orthogonal_data(row_count, length)
    bound = Geometry(dataset).compute_bound()
    assert bound == row_count * (1 + Fraction(1, length**2))
    model = assert_converges_from_zero("sign", dataset, bound)
    assert model.updates == row_count >= 0.99 * bound


@clause("T15")
@settings(max_examples=settings().max_examples * 2)  # small data sets often repeat
@given(dataset=st.one_of(*EDGE_CASE_STRATEGIES.values()))
def test_both_classes_converge_on_generated_edge_cases(dataset):
    for kind in TRAINERS:
        assert_converges_from_zero(kind, dataset, compute_mistake_bound(dataset))


@clause("T15")
@pytest.mark.parametrize("kind", TRAINERS)
@pytest.mark.parametrize("name", EDGE_CASES)
def test_class_converges_on_fixed_edge_case(kind, name):
    dataset = EDGE_CASES[name]
    assert_converges_from_zero(kind, dataset, compute_mistake_bound(dataset))


@clause("T3")
@given_exact_data(**INITIAL_STATE)
def test_sign_rule_converges_from_any_state(dataset, initial_values, learning_rate):
    *w, b = resize_list(initial_values, len(dataset.weights) + 1)
    assert_converges_from_state("sign", dataset, w, b, learning_rate)


@clause("T4")
@given_exact_data(**INITIAL_STATE)
def test_threshold_rule_converges_from_any_state(dataset, initial_values, learning_rate):
    threshold, *w, b = resize_list(initial_values, len(dataset.weights) + 2)
    assert_converges_from_state(
        "threshold", dataset, w, b, learning_rate, threshold=threshold
    )


@clause("T5")
@given_exact_data(initial_values=INITIAL_STATE["initial_values"])
def test_batch_rule_converges_from_any_state(dataset, initial_values):
    threshold, *w, b = resize_list(initial_values, len(dataset.weights) + 2)
    assert_converges_from_state("threshold", dataset, w, b, threshold=threshold, batch=True)


@clause("T6")
@given_exact_data(kind=(TRAINER_KINDS, "sign"), seed=(SEEDS, 1))
def test_class_converges_in_any_row_order(dataset, kind, seed):
    reversed_data = replace(dataset, rows=dataset.rows[::-1], labels=dataset.labels[::-1])
    bound = compute_mistake_bound(dataset)
    assert_converges_from_zero(kind, reversed_data, bound, shuffle=True, seed=seed)


@clause("T7")
@given_exact_data(kind=(TRAINER_KINDS, "threshold"))
def test_converged_model_has_no_error_and_makes_no_update(dataset, kind):
    model = assert_converges_from_zero(kind, dataset, compute_mistake_bound(dataset))
    rows, labels = dataset.rows, convert_labels(kind, dataset.labels)
    state = model.weights, model.bias, model.updates
    assert model.score(rows, labels) == 1
    assert kind == "threshold" or model.loss(rows, labels) == 0
    assert not any(map(model.learn_one, rows, labels))
    assert model.partial_fit(rows[::-1], labels[::-1]).converged
    assert (model.weights, model.bias, model.updates) == state
