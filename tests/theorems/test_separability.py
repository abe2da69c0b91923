"""`decide` is never wrong: an independent checker verifies each certificate."""

import decimal
import math
from fractions import Fraction
from itertools import product, repeat

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron.separability import MAX_FEATURES, Verdict, decide

from ..naive import verify_certificate
from ..support.helpers import GATE_INPUTS, LI_HANG, XOR, clause, load_iris_pair
from ..support.run_statistics import record_run
from ..support.strategies import TENTHS, compute_dot, inseparable_datasets, labeled_datasets
from .bounds import Geometry, assert_converges
from .datasets import FLOAT_DATASETS, given_exact_data

ONE_PLUS_ULP = math.nextafter(1, 2)
DEGENERATE = {
    "both labels on one row": ([[1.5, 2], [0, 0], [1.5, 2]], [1, 1, -1], False),
    "collinear": ([[1, 2], [2, 4], [3, 6]], [1, -1, 1], False),
    "collinear but for rounding": ([[0.1, 0.7], [0.2, 0.8], [0.3, 0.9]], [1, -1, 1], True),
    "constant columns": ([[0, 7, 1], [0, 7, 2], [0, 7, 3]], [0, 1, 0], False),
    "repeated columns": ([[1, 1, 1], [2, 2, 2], [3, 3, 3]], [0, 1, 1], True),
    "more columns than rows": ([[1] * 30, [1] * 29 + [2]], [1, -1], True),
    "one class": ([[0], [5], [-5]], [0, 0, 0], True),
    "one row at the origin": ([[0, 0]], [1], True),
    "one ulp apart": ([[1.0], [ONE_PLUS_ULP]], [1, -1], True),
    "one ulp between": (
        [[1.0], [ONE_PLUS_ULP], [math.nextafter(ONE_PLUS_ULP, 2)]],
        [1, -1, 1],
        False,
    ),
    "past 2**53": ([[2**53], [2**53 + 1]], [-1, 1], True),
    "past floats": ([[10**400], [10**400 + 1]], [-1, 1], True),
    "1e-200 and 1e200": ([[1e-200, 1e200], [2e-200, 1e200], [0, -1e200]], [1, -1, 1], True),
    "scaled XOR": ([[a * 1e-200, b * 1e200] for a, b in GATE_INPUTS], XOR, False),
    "the least float": ([[0.0], [5e-324]], [1, -1], True),
}
EXTREME_VALUES = st.sampled_from(
    [
        0,
        1,
        -1,
        1.0,
        ONE_PLUS_ULP,
        0.1,
        0.3,
        2**53 + 1,
        2**53,
        1e-200,
        -1e200,
        Fraction(1, 3),
    ]
)


@clause("D1", "T13")
@given(
    st.one_of(
        labeled_datasets(v, max_rows=12)
        for v in (TENTHS, st.integers(-1, 1), EXTREME_VALUES)
    )
)
def test_decide_returns_a_valid_certificate(data):
    assert verify_certificate(decide(*data), *data)
    record_run(None, *data)


@clause("D1")
@pytest.mark.parametrize("name", DEGENERATE)
def test_decide_handles_degenerate_data(name):
    X, y, separable = DEGENERATE[name]
    verdict = decide(X, y)
    assert verdict.separable is bool(verdict) is separable
    assert verify_certificate(verdict, X, y)
    assert str(verdict).startswith("Separable: " if separable else "Not separable: rows ")


@clause("D2", "T13")
@given_exact_data()
def test_separable_data_gets_a_margin_and_a_bound(dataset):
    geometry, verdict = Geometry(dataset), decide(dataset.rows, dataset.labels)
    assert verdict.separable
    assert verify_certificate(verdict, dataset.rows, dataset.labels)
    normal = [Fraction(value) for value in [*verdict.weights, verdict.bias]]
    functional_margin = min(compute_dot(normal, z) for z in geometry.signed_rows)
    margin_squared = functional_margin**2 / compute_dot(normal, normal)
    assert verdict.margin**2 == pytest.approx(float(margin_squared))
    assert verdict.radius**2 == pytest.approx(float(geometry.radius_squared))
    assert verdict.mistake_bound == geometry.radius_squared // margin_squared
    # The margin is at least that of the hyperplane from which the data was generated.
    assert margin_squared * compute_dot(geometry.delimiter, geometry.delimiter) >= 0.999
    assert_converges("sign", dataset, verdict.mistake_bound)


@clause("D2")
def test_margin_counts_the_bias_as_a_weight():
    """Both rows are 1 from the boundary, but (w, b) is about 101 long for w = 1."""
    verdict = decide([[100], [102]], [-1, 1])
    assert verdict.margin == pytest.approx(1 / 101, rel=0.001)
    assert "Counting the bias as a weight, the margin is 0.00990" in str(verdict)


@clause("D3")
@pytest.mark.nontrivial
@given(dataset=FLOAT_DATASETS)
def test_float_mistake_bound_holds(dataset):
    verdict = decide(dataset.rows, dataset.labels)
    assert verdict.mistake_bound <= verdict.float_mistake_bound <= verdict.mistake_bound + 1
    assert_converges("sign", dataset, verdict.float_mistake_bound)


@clause("D3")
def test_float_mistake_bound_grows_with_delta_until_none():
    verdict = decide([[4000], [4001]], [-1, 1])
    B = verdict.mistake_bound
    delta = (4 * B + 18 * B**0.5) / 2**53
    assert 0.4 < delta < 0.5
    assert verdict.float_mistake_bound == pytest.approx(B / (1 - delta), rel=1e-7)
    cycles = [[1e17, 1e17], [1.0, 0.0], [-1.0, 0.0]], [1, -1, 1]
    overflows = [[1e200], [-1e200]], [1, -1]
    for data in (([[6000], [6001]], [-1, 1]), cycles, overflows):
        assert decide(*data).float_mistake_bound is None
        assert str(decide(*data)).endswith("is too large for a bound.")


@clause("D1", "T13")
@given(inseparable_datasets())
@example((GATE_INPUTS, XOR))
def test_inseparable_data_gets_an_overlap(data):
    verdict = decide(*data)
    assert not verdict.separable
    assert verify_certificate(verdict, *data)
    record_run(None, *data)


@clause("D2")
def test_decide_finds_the_iris_margin():
    verdict = decide(*load_iris_pair("sepal_length", "sepal_width"))
    assert verdict.margin == pytest.approx(0.0521693, abs=5e-8)
    assert verdict.radius == pytest.approx(7.76144, abs=5e-6)
    overlap = load_iris_pair(first=50)
    assert not decide(*overlap).separable
    assert verify_certificate(decide(*overlap), *overlap)


@clause("D2")
@pytest.mark.parametrize("gap", [Fraction(1, 10**k) for k in (3, 9, 14, 30, 350)])
def test_small_margin_is_accurate_to_a_thousandth(gap):
    """Rows at 1 - gap and 1 + gap are gap / sqrt(2) from the optimal hyperplane,
    or very nearly.
    """
    margin = decide([[1 - gap], [1 + gap], [7]], [-1, 1, 1]).margin
    assert float(Fraction(margin) / gap) == pytest.approx(0.5**0.5, rel=0.001)


@clause("D1")
def test_decide_counts_the_separable_boolean_functions(pytestconfig):
    counts = {2: 14, 3: 104, **({4: 1882} if pytestconfig.getoption("deep") else {})}
    for inputs, count in counts.items():
        X = list(product([0, 1], repeat=inputs))
        assert sum(decide(X, y).separable for y in product([0, 1], repeat=len(X))) == count


def test_verify_certificate_rejects_false_certificates():
    assert not verify_certificate(Verdict(True, [1, 1], -2), *LI_HANG)
    assert not verify_certificate(
        Verdict(False, overlap={0: 1, 1: 1, 2: 1, 3: 2}), GATE_INPUTS, XOR
    )
    assert not verify_certificate(Verdict(False, overlap={}), GATE_INPUTS, XOR)


def test_decide_ignores_the_decimal_context():
    X, y, _ = DEGENERATE["one ulp apart"]
    expected = decide(X, y)
    with decimal.localcontext(prec=2, traps=[decimal.Inexact, decimal.FloatOperation]):
        assert decide(X, y) == expected


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (
            repeat([0] * (MAX_FEATURES + 1)),
            [1],
            "101 features are too many: the limit is 100",
        ),
        ([], [], "no rows"),
        ([[1], [math.nan]], [1, 0], "row 1, column 0"),
        ([[1], [2], [3]], [1, 0, -1], "label of row 2"),
        ([[1], [2, 3]], [1, 0], "row 1 must be of length 1"),
    ],
)
def test_decide_rejects_invalid_input(X, y, message):
    with pytest.raises(ValueError, match=message):
        decide(X, y)


def test_decide_accepts_rows_that_share_a_buffer():
    def iter_rows(buffer):
        for buffer[:] in GATE_INPUTS:
            yield buffer

    assert decide(iter_rows([]), iter(XOR)) == decide(GATE_INPUTS, XOR)
