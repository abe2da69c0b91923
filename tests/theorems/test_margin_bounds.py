"""With the parameter `margin` the rules still converge, to a large geometric margin."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import sign

from ..support.helpers import LI_HANG, clause
from ..support.strategies import compute_dot, resize_list
from ..test_convergence import Dataset
from .bounds import (
    FloatBound,
    Geometry,
    assert_converges,
    assert_converges_from_state,
    assert_hinge_loss_bound,
    assert_multiclass_converges,
)
from .datasets import (
    FLOAT_DATASETS,
    INITIAL_VALUES,
    LEARNING_RATES,
    generate_bidiagonal_data,
    given_exact_data,
)

BIDIAGONAL, MARGIN = generate_bidiagonal_data(150, 1000), 1000**2


def compute_margin_ratio(dataset, model):
    """Return the square of the model's geometric margin over the lower bound of T20."""
    geometry, state = Geometry(dataset), [*model.weights, model.bias]
    functional_margin = min(compute_dot(state, z) for z in geometry.signed_rows)
    assert functional_margin > model.margin
    scale = 2 * model.margin + model.learning_rate * geometry.radius_squared
    u = geometry.delimiter
    lower_bound = Fraction(model.margin, scale) ** 2 / compute_dot(u, u)
    return Fraction(functional_margin**2, compute_dot(state, state)) / lower_bound


@clause("T19", "T20")
@given_exact_data(rate=(LEARNING_RATES, Fraction(3, 7)), margin=(st.integers(1, 20), 5))
def test_margin_rule_converges_from_zero_to_a_large_margin(dataset, rate, margin):
    zeros = [0] * len(dataset.weights)
    model, _ = assert_converges_from_state(
        "sign", dataset, zeros, 0, rate, margin=rate * margin
    )
    assert compute_margin_ratio(dataset, model) >= 1


@clause("T19")
@pytest.mark.deep
@given_exact_data(
    initial_values=(INITIAL_VALUES, [4, -7, 2]),
    rate=(LEARNING_RATES, 3),
    margin=(st.integers(1, 40), 7),
    shuffle=(st.booleans(), True),
)
def test_margin_rule_converges_from_any_state(
    dataset, initial_values, rate, margin, shuffle
):
    *w, b = resize_list(initial_values, len(dataset.weights) + 1)
    assert_converges_from_state("sign", dataset, w, b, rate, margin=margin, shuffle=shuffle)


@clause("T19")
@pytest.mark.nontrivial
@pytest.mark.deep
@given(dataset=FLOAT_DATASETS, rate=st.floats(0.5, 2), margin=st.floats(0.1, 4))
def test_margin_rule_converges_in_doubles(dataset, rate, margin):
    bound = FloatBound(dataset, [0] * len(dataset.weights), 0, rate, 0, 53, margin)
    assert_converges("sign", dataset, bound.max_updates, learning_rate=rate, margin=margin)


@clause("T19", "M2", "T18", "F2")
def test_bidiagonal_data_reaches_each_bound_and_needs_its_margin_term():
    X, y, zeros = BIDIAGONAL.rows, BIDIAGONAL.labels, [0] * len(BIDIAGONAL.weights)
    geometry, normal = Geometry(BIDIAGONAL), [*BIDIAGONAL.weights, 0]
    hyperplanes, classes = [[-v for v in normal], normal], [max(label, 0) for label in y]
    float_bound = FloatBound(BIDIAGONAL, zeros, 0, 1.0, 0, 53, MARGIN).max_updates
    float_model = assert_converges("sign", BIDIAGONAL, float_bound, margin=float(MARGIN))
    u = list(map(float, geometry.delimiter))
    for model, bound in [
        assert_converges_from_state("sign", BIDIAGONAL, zeros, 0, 3, margin=3 * MARGIN),
        assert_multiclass_converges(X, classes, hyperplanes, 2 * MARGIN),
        assert_hinge_loss_bound(X, y, u, 1, margin=MARGIN),
        (float_model, float_bound),
    ]:
        assert model.updates > 0.99 * bound > 1.9 * geometry.compute_bound()


@clause("T20")
def test_row_just_outside_the_margin_makes_the_lower_bound_tight():
    row = [0] * 9 + [501] + [0] * 141 + [1000]
    X, weights = [[*x, 0] for x in BIDIAGONAL.rows], [*BIDIAGONAL.weights, Fraction(3, 2)]
    dataset = Dataset([*X, row], [*BIDIAGONAL.labels, 1], weights, 0)
    model, _ = assert_converges_from_state("sign", dataset, [0] * 152, 0, margin=MARGIN)
    assert 1 <= math.sqrt(compute_margin_ratio(dataset, model)) < 1.02


@clause("T20")
def test_large_margin_parameter_gives_over_half_the_optimal_margin():
    w, b = sign.train(*LI_HANG, margin=1000)
    geometry = Geometry(Dataset(*LI_HANG, w, b))
    assert 0.5 < 1 / math.hypot(*geometry.delimiter) / math.sqrt(2 / 9) <= 1
