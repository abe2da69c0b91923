"""Data that almost reaches each bound, so that a smaller bound would fail. See also T14."""

import math
from dataclasses import replace

import pytest

from perceptron import sign, threshold
from perceptron.separability import decide

from ..support.helpers import clause
from ..test_convergence import Dataset
from .bounds import (
    FloatBound,
    Geometry,
    assert_converges,
    assert_converges_from_state,
    assert_hinge_loss_bound,
    assert_multiclass_converges,
)
from .datasets import generate_orthogonal_data
from .low_precision import make_float_type

ORTHOGONAL = generate_orthogonal_data(40, 100)


def assert_tight(model, bound):
    assert model.updates > 0.999 * bound


@clause("T3", "T4")
@pytest.mark.parametrize(
    ("kind", "parameters"),
    [("sign", {"bias": 0}), ("threshold", {"bias": 4, "threshold": 7})],
)
def test_bound_is_tight_from_a_state_that_fits_half_the_rows(kind, parameters):
    weights = [300 * label for label in ORTHOGONAL.labels[:20]] + [0] * 20
    model, bound = assert_converges_from_state(
        kind, ORTHOGONAL, weights, learning_rate=3, **parameters
    )
    assert_tight(model, bound)


@clause("T5")
def test_batch_bound_needs_the_factor_n_for_duplicate_rows():
    dataset = Dataset([[100]] * 20 + [[-100]] * 20, [1] * 20 + [-1] * 20, [1], 0)
    model, bound = assert_converges_from_state(
        "threshold", dataset, [-1], 0, threshold=0, batch=True
    )
    assert Geometry(dataset).compute_bound([-1, 0]) < 2 < model.updates == 40
    assert_tight(model, bound)


@clause("M2")
def test_multiclass_bound_is_tight_for_orthogonal_rows():
    normal, labels = [*ORTHOGONAL.weights, 0], [max(y, 0) for y in ORTHOGONAL.labels]
    hyperplanes = [[-value for value in normal], normal]
    assert_tight(*assert_multiclass_converges(ORTHOGONAL.rows, labels, hyperplanes))


@clause("T18")
@pytest.mark.parametrize("scale", [0.1, 0.5, 0.9])
def test_freund_and_schapires_bound_is_tight_for_any_ratio_of_its_terms(scale):
    u = [scale * float(value) for value in Geometry(ORTHOGONAL).delimiter]
    assert_tight(*assert_hinge_loss_bound(ORTHOGONAL.rows, ORTHOGONAL.labels, u, epochs=1))


@clause("F2", "D2", "D3")
def test_bounds_in_doubles_are_tight_for_orthogonal_rows():
    dataset = replace(ORTHOGONAL, rows=[[v * 0.7 for v in x] for x in ORTHOGONAL.rows])
    verdict = decide(dataset.rows, dataset.labels)
    float_bound = FloatBound(dataset, [0] * 40, 0, 1, 0, 53).max_updates
    for bound in (float_bound, verdict.mistake_bound, verdict.float_mistake_bound):
        assert_tight(assert_converges("sign", dataset, bound), bound)


@clause("F2")
@pytest.mark.parametrize(("precision", "min_fraction"), [(16, 0.9), (24, 0.98)])
def test_one_update_can_lose_almost_all_of_delta(precision, min_fraction):
    """The initial state is orthogonal to the row, and both new weights round away."""
    float_type, ulp = make_float_type(precision), 32
    value = ulp * (math.ceil(2 ** ((precision - 1) / 2) * 1.1) + 0.5)
    weight = ulp * (2 ** (precision - 1) + math.ceil(value / ulp))
    X, fractions = [[float_type(value), float_type(-value)]], []
    dataset = Dataset(X, [1], [value, -value], 1)
    for parity in (0, 1):  # a tie rounds to even
        w = [float_type(weight + ulp * parity), float_type(weight + ulp * (parity + 1))]
        bound, rate = FloatBound(dataset, w, 0, 1, 0, precision), float_type(1)
        for steps in (
            sign.rule(X, [1], [0], w, 0, rate),
            threshold.rule(X, [1], [0], w, 0, rate, 0, False),
        ):
            (decrease,) = bound.measure_decreases(steps)
            fractions.append((1 - decrease) / bound.delta)
    assert bound.delta < 1
    assert max(fractions) > min_fraction


@clause("D3")
def test_float_mistake_bound_covers_rows_that_round_towards_the_hyperplane():
    """Such a run is too long to execute, so this compares with F2 for the rounded rows."""
    offset, distance, almost_half_ulp = 2**84 + 2**64, 2**60, 2**31 - 1

    def generate_rows(distance):
        row = [distance + offset, distance - offset]
        return [row, row[::-1], [-v for v in row], [-v for v in row[::-1]]]

    exact_rows, y = generate_rows(distance + almost_half_ulp), [1, 1, -1, -1]
    rounded_rows = generate_rows(distance)
    assert [list(map(float, x)) for x in exact_rows] == rounded_rows
    verdict = decide(exact_rows, y)
    exact_bound, rounded_bound = (
        FloatBound(Dataset(X, y, verdict.weights, verdict.bias), [0, 0], 0, 1, 0, 53)
        for X in (exact_rows, rounded_rows)
    )
    increase = verdict.float_mistake_bound - exact_bound.max_updates
    assert 0.99 * increase < rounded_bound.max_updates - exact_bound.max_updates <= increase
