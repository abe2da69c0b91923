"""Standardization, the stratified split and the metrics."""

import json
import math
import statistics
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron.averaged import AveragedPerceptron
from perceptron.evaluation import Standardizer, mean_absolute_error, train_test_split

from ..support.helpers import clause, iter_corrupted_copies
from ..support.strategies import TENTHS, labeled_datasets


@clause("X4")
@given(labeled_datasets(TENTHS), st.sampled_from([1, 1e-200, 1e200]))
def test_standardizer_gives_mean_zero_and_deviation_one(data, unit):
    X = [[v * unit for v in x] for x in data[0]]
    scaler = Standardizer()
    scaled = scaler.fit_transform(iter(X))
    for before, after in zip(zip(*X, strict=True), zip(*scaled, strict=True), strict=True):
        assert statistics.fmean(after) == pytest.approx(0, abs=1e-12)
        assert statistics.pstdev(after) == pytest.approx(int(len(set(before)) > 1))
    loaded = Standardizer.from_dict(json.loads(json.dumps(scaler.to_dict())))
    assert [loaded.transform_one(x) for x in X] == scaled


@clause("X4")
@given(labeled_datasets(TENTHS), st.floats(-1e300, 1e300))
@example(([[1], [2], [3]], [1, 1, -1]), 0.1)
def test_constant_feature_does_not_affect_the_model(data, constant):
    X, y = data
    reference = AveragedPerceptron().fit(Standardizer().fit_transform(X), y)
    padded = Standardizer().fit_transform([[*x, constant] for x in X])
    model = AveragedPerceptron().fit(padded, y)
    assert (model.weights, model.bias) == ([*reference.weights, 0], reference.bias)


@clause("X4")
@pytest.mark.parametrize("size", [1, 1e-200, 1e12, -1e200])
def test_rounding_noise_is_not_amplified(size):
    X = [[0.3 * size], [(0.1 + 0.2) * size], [math.nextafter(0.3 * size, 0)]]
    scaler = Standardizer().fit(X)
    assert all(abs(v) < 1e-14 for (v,) in scaler.transform(X))
    assert abs(scaler.transform_one([0.3000001 * size])[0]) < 1e-6


@clause("X4")
@pytest.mark.parametrize("pair", [(10**15, 10**15 + 2), (1, 1 + 2**-39), (1e-200, 3e-200)])
def test_small_real_difference_is_standardized(pair):
    assert Standardizer().fit_transform([[v] for v in pair]) == [
        [pytest.approx(v)] for v in (-1, 1)
    ]


@clause("X5")
@given(
    st.lists(st.integers(0, 6), min_size=2, max_size=40),
    st.fractions(Fraction(1, 100), Fraction(99, 100)),
    st.integers(0, 99),
)
@example([0, 1, 2, 3], Fraction(1, 2), 0)
@example([0, 0, 0, 0, 1, 2, 3], Fraction(3, 7), 0)
def test_split_is_complete_and_stratified(y, fraction, seed):
    n, X = len(y), [[i] for i in range(len(y))]
    parts = train_test_split(X, y, test_fraction=fraction, seed=seed)
    X_train, X_test, y_train, y_test = parts
    assert parts == train_test_split(X, y, test_fraction=fraction, seed=seed)
    assert sorted(zip(X_train + X_test, y_train + y_test, strict=True)) == list(
        zip(X, y, strict=True)
    )
    assert len(X_test) == min(max(int(n * fraction + Fraction(1, 2)), 1), n - 1)
    assert len(set(y_train)) == min(len(set(y)), len(y_train))
    if len(y_train) >= len(set(y)):
        held = Counter(y_test)
        assert all(held[k] >= size * len(X_test) // n for k, size in Counter(y).items())


@clause("X6")
@given(st.lists(st.tuples(st.fractions(), st.fractions()), min_size=1, max_size=5))
def test_mean_absolute_error_is_exact(pairs):
    expected = sum(max(a, b) - min(a, b) for a, b in pairs) / len(pairs)
    assert mean_absolute_error(*zip(*pairs, strict=True)) == expected


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: mean_absolute_error([1], [1, 2]), ValueError, "1 true values but 2"),
        (lambda: mean_absolute_error([], []), ValueError, "one or more"),
        (lambda: train_test_split([[1]], [1]), ValueError, "at least 2"),
        (
            lambda: train_test_split([[1]] * 2, [1, 1], test_fraction=1),
            ValueError,
            "between",
        ),
        (lambda: Standardizer().fit([[1]]).transform_one([1e999]), ValueError, "column 0"),
        (lambda: Standardizer().fit([]), ValueError, "at least 1"),
        (lambda: Standardizer().transform([[1]]), ValueError, "call fit first"),
        (
            lambda: Standardizer().fit([[1]]).transform_one([1, 2]),
            ValueError,
            "of length 1",
        ),
        (lambda: Standardizer().fit([[1e308], [-1e308]]), OverflowError, "overflow"),
        (
            lambda: Standardizer().fit([[0], [1]]).transform([[1e308]]),
            OverflowError,
            "scaled",
        ),
    ],
)
def test_invalid_input_is_named(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


@clause("P2")
def test_standardizer_loading_validates_every_field():
    data = Standardizer().fit([[1, 2], [3, 5]]).to_dict()
    zero = {"format": 1, "kind": "Standardizer", "means": [0], "scales": [0], "exact": {}}
    for changed in [*iter_corrupted_copies(data), zero]:
        with pytest.raises(ValueError, match=r"is invalid|must be"):
            Standardizer.from_dict(changed)


@clause("X4")
@pytest.mark.parametrize("offset", [17 * 10**17, -(17 * 10**17), 2**53])
@pytest.mark.parametrize("step", [1, 100, 256, 10**9])
def test_large_integers_are_standardized_or_rejected(offset, step):
    X = [[offset + step * k] for k in range(4)]
    if step < abs(offset) / 2**47:
        with pytest.raises(ValueError, match=f"column 0 .* subtract {offset} from each"):
            Standardizer().fit(X)
        X = [[value - offset] for (value,) in X]
    expected = [[pytest.approx((k - 1.5) / 1.25**0.5, abs=0.01)] for k in range(4)]
    assert Standardizer().fit_transform(X) == expected
    assert Standardizer().fit_transform([[offset]] * 2) == [[0], [0]]
