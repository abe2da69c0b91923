"""Both trainers converge on linearly separable data, within Novikoff's mistake bound.

tox -e convergence                              tests this clone
tox -e convergence -- --package-directory DIR   tests the copy in DIR
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress

import pytest
from hypothesis import event, given
from hypothesis import strategies as st

from perceptron import sign, threshold

SIGNS = st.sampled_from([1, -1])
INTEGERS = st.integers(-6, 6)
FLOATS = st.floats(-6, 6)
FRACTIONS = st.integers(-12, 12).map(lambda numerator: Fraction(numerator, 3))
NUMBER_TYPES = [INTEGERS] * 4 + [FLOATS] * 4 + [FRACTIONS]  # fractions are slow


@dataclass
class Dataset:
    """Rows with labels -1 and +1, and a hyperplane (weights, bias) that separates them."""

    rows: list
    labels: list
    weights: list
    bias: int


@st.composite
def separable_datasets(draw, number_types=NUMBER_TYPES, max_features=6, max_rows=30):
    """Draw a hyperplane, and then rows at a small distance on either side of it.

    Each row's last feature is solved so that its net input is -2, -1, 1 or 2. A feature
    whose weight is 0 is omitted, so Hypothesis can remove it by shrinking one integer.
    min_row_count is drawn because st.lists alone yields about 4 rows, which are trivial.
    """
    numbers = draw(st.sampled_from(number_types))
    slopes = draw(st.tuples(*[st.integers(-3, 3)] * (max_features - 1)))
    weights, last_weight = list(compress(slopes, slopes)), draw(SIGNS)
    bias = draw(st.integers(-3, 3))
    min_row_count = draw(st.integers(1, max_rows))
    samples = st.tuples(SIGNS, st.integers(1, 2), st.tuples(*[numbers] * len(slopes)))
    rows, labels = [], []
    for flip, margin, values in draw(
        st.lists(samples, min_size=min_row_count, max_size=max_rows)
    ):
        label = flip * (-1) ** len(rows)  # so that the simplest draws have both classes
        row = list(compress(values, slopes))
        partial_net_input = sum(w * x for w, x in zip(weights, row, strict=True)) + bias
        rows.append([*row, last_weight * (label * margin - partial_net_input)])
        labels.append(label)
    return Dataset(rows, labels, [*weights, last_weight], bias)


def compute_exact_dot(left, right):
    """Return the dot product of two vectors, with no rounding."""
    return sum(Fraction(a) * Fraction(b) for a, b in zip(left, right, strict=True))


def compute_mistake_bound(dataset):
    """Return Novikoff's bound on the updates, floor((radius / margin) ** 2), exactly.

    The bias counts as the weight of a constant feature 1. For floats the proved bound is
    larger by a factor 1 / (1 - delta), and for this data delta is below 1e-9.
    """
    normal = [*dataset.weights, dataset.bias]
    points = [[*row, 1] for row in dataset.rows]
    functional_margin = min(
        label * compute_exact_dot(normal, point)
        for point, label in zip(points, dataset.labels, strict=True)
    )
    assert functional_margin > 0, "the hyperplane does not separate the rows"
    margin_squared = functional_margin**2 / compute_exact_dot(normal, normal)
    radius_squared = max(compute_exact_dot(point, point) for point in points)
    return radius_squared // margin_squared


@pytest.mark.clause("T2")
@pytest.mark.nontrivial
@given(dataset=separable_datasets())
def test_sign_trainer_converges_on_separable_data(dataset):
    rows, labels = dataset.rows, dataset.labels
    bound = compute_mistake_bound(dataset)
    limits = {"max_updates": bound, "max_epochs": bound + 1}

    weights, bias = sign.train(rows, labels, **limits)
    update_count = sum(1 for _ in sign.steps(rows, labels, **limits))

    event("update_count", update_count)
    assert [sign.predict(weights, bias, row) for row in rows] == labels
    assert update_count <= bound


@pytest.mark.clause("T4")
@pytest.mark.nontrivial
@given(dataset=separable_datasets())
def test_threshold_trainer_converges_on_separable_data(dataset):
    rows, labels = dataset.rows, [max(label, 0) for label in dataset.labels]
    bound = compute_mistake_bound(dataset)
    parameters = {"learning_rate": 1, "threshold": 0, "epochs": 1}

    # bound + 1 epochs always suffice, but train runs every epoch and most data needs far
    # fewer. So double the epochs until the last one makes no update.
    weights, bias, errors = threshold.train(rows, labels, **parameters)
    while errors[-1] > 0 and max(sum(errors), parameters["epochs"]) <= bound:
        parameters["epochs"] *= 2
        weights, bias, errors = threshold.train(rows, labels, **parameters)
    updates_by_epoch = [0] * parameters["epochs"]
    for epoch, _, _, _ in threshold.steps(rows, labels, **parameters):
        updates_by_epoch[epoch - 1] += 1

    event("update_count", sum(errors))
    assert [threshold.predict(weights, bias, row, threshold=0) for row in rows] == labels
    assert sum(errors) <= bound
    assert errors == updates_by_epoch


@pytest.mark.clause("T14")
def test_orthogonal_rows_reach_the_mistake_bound():
    """The bound is tight, so the properties above cannot pass because it is too large."""
    labels = [1, -1] * 10
    rows = [[10 * (i == j) for j in range(20)] for i in range(20)]
    bound = compute_mistake_bound(Dataset(rows, labels, weights=labels, bias=0))
    assert len(list(sign.steps(rows, labels, max_updates=bound))) == bound == 20
