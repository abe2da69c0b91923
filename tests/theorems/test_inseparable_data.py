"""On data that is not linearly separable, training cycles, and its mistakes are bounded."""

from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from perceptron import SignPerceptron, ThresholdPerceptron, sign
from perceptron.separability import decide

from ..support.helpers import GATE_INPUTS, XOR, clause, convert_labels, fit_and_get_status
from ..support.run_statistics import record_run
from ..support.strategies import (
    SEEDS,
    compute_dot,
    inseparable_datasets,
    labeled_datasets,
    resize_list,
)
from .bounds import Geometry, assert_hinge_loss_bound
from .datasets import EXACT_DATASETS, INITIAL_VALUES

# These are small because a cycle can be very long. So they often repeat.
SMALL_DATASETS = labeled_datasets(st.integers(-3, 3), feature_counts=(1, 2), max_rows=6)
MORE_EXAMPLES = settings(max_examples=2 * settings().max_examples)
NO_LIMITS = {"max_epochs": None, "max_updates": None}


@clause("T12")
@given(inseparable_datasets(), st.booleans())
@example((GATE_INPUTS, XOR), False)
@example(([[Fraction(1, 3)], [Fraction(1, 3)]], [1, -1]), True)
def test_inseparable_data_never_converges(data, is_shuffled_or_batch):
    X, y = data
    model = SignPerceptron(max_epochs=60, shuffle=is_shuffled_or_batch)
    assert fit_and_get_status(model, X, y) != "done"
    assert not model.converged
    record_run(model.updates, X, y)
    parameters = {"weights": [0] * len(X[0]), "bias": 0, "learning_rate": 1}
    model = ThresholdPerceptron(epochs=60, batch=is_shuffled_or_batch, **parameters)
    assert min(model.fit(X, convert_labels("threshold", y)).errors) > 0


@clause("T16")
@MORE_EXAMPLES
@given(SMALL_DATASETS, INITIAL_VALUES)
def test_updates_of_a_cycle_sum_to_zero(data, initial_values):
    X, y = [*data[0], data[0][0]], [*data[1], -data[1][0]]
    *w, b = resize_list(initial_values, len(X[0]) + 1)
    model = SignPerceptron(weights=w, bias=b, **NO_LIMITS)
    assert fit_and_get_status(model, X, y) == "cycle"
    record_run(model.updates, X, y)
    w, b, counts = model.weights, model.bias, [0] * len(X)
    while not any(counts) or (w, b) != (model.weights, model.bias):  # one more period
        for row_index, w, b in sign.rule(X, y, range(len(X)), w, b, 1):
            counts[row_index] += 1
    signed_rows = [[label * v for v in [*x, 1]] for x, label in zip(X, y, strict=True)]
    assert not any(compute_dot(counts, z) for z in zip(*signed_rows, strict=True))


@clause("T16", "T17")
@MORE_EXAMPLES
@given(SMALL_DATASETS, INITIAL_VALUES)
@example((GATE_INPUTS, XOR), [0])
@example((GATE_INPUTS, [-1, -1, -1, 1]), [5, -7, 2])
def test_integer_run_converges_if_separable_and_otherwise_cycles(data, initial_values):
    X, y = data
    *w, b = resize_list(initial_values, len(X[0]) + 1)
    model, is_separable = SignPerceptron(weights=w, bias=b, **NO_LIMITS), bool(decide(X, y))
    assert fit_and_get_status(model, X, y) == ("done" if is_separable else "cycle")
    assert (model.predict(X) == y) == is_separable
    record_run(model.updates, X, y)


@clause("T18")
@pytest.mark.nontrivial
@given(
    dataset=EXACT_DATASETS,
    noisy_count=st.integers(1, 8),
    divisor=st.integers(1, 8),
    epochs=st.integers(5, 30),
    margin=st.sampled_from([0, 9, 18]),
    seed=SEEDS,
)
def test_updates_stay_within_freund_and_schapires_bound(
    dataset, noisy_count, divisor, epochs, margin, seed
):
    X = dataset.rows + dataset.rows[:noisy_count]  # repeated with the opposite label
    y = dataset.labels + [-label for label in dataset.labels[:noisy_count]]
    u = [float(value) / divisor for value in Geometry(dataset).delimiter]  # any u is valid
    assert_hinge_loss_bound(X, y, u, epochs, shuffle=True, seed=seed, margin=margin)
