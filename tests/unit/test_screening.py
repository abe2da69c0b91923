"""Screening never changes the result of training."""

import math
import random
from contextlib import suppress
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import example, given, note, settings
from hypothesis import strategies as st

from perceptron import SignPerceptron, ThresholdPerceptron, sign
from perceptron._desktop import screening
from perceptron.averaged import AveragedPerceptron
from perceptron.multiclass import MulticlassPerceptron, joint

from ..naive import NaivePerceptron, compute_net_input
from ..support.helpers import (
    TRAINERS,
    clause,
    convert_labels,
    fit_and_get_status,
    format_state,
    load_iris_pair,
    remove_screening,
)
from ..support.strategies import SEEDS, TENTHS, compute_dot, labeled_datasets

AVERAGED_TRAINERS = {"averaged": AveragedPerceptron, "multiclass": MulticlassPerceptron}
EXTREME_VALUES = st.sampled_from(
    [1e-200, -5e-324, 0.0, 1.0, -3.0, 1e17, -1e100, 1e154, 2**60 + 1]
)
DATASETS = st.one_of(
    labeled_datasets(values, feature_counts=(1, 6))
    for values in (
        TENTHS,
        st.integers(-2, 2),
        TENTHS.map(lambda v: v + 1e8),
        st.fractions(-2, 2, max_denominator=3) | TENTHS,
        EXTREME_VALUES,
    )
)


def fit_and_serialize(model, X, y):
    status = "overflow"
    with suppress(OverflowError):
        status = fit_and_get_status(model, X, y)
    with suppress(OverflowError):  # a mean of huge integers is no float
        return status, repr(model.to_dict())
    return status, model.updates


def assert_same_without_screening(model, X, y):
    screened = fit_and_serialize(model, X, y)
    with pytest.MonkeyPatch.context() as patch:
        remove_screening(patch)
        assert screened == fit_and_serialize(model, X, y)


def make_trainer(kind, epochs, batch=False, **parameters):
    """Return a model. The sign rule has no batch mode, so `batch` gives it a margin."""
    if kind != "threshold":
        parameters["margin"] = 2 * batch * parameters["learning_rate"]
    if kind in AVERAGED_TRAINERS:
        return AVERAGED_TRAINERS[kind](epochs=epochs, **parameters)
    limits = (
        {"max_epochs": epochs} if kind == "sign" else {"epochs": epochs, "batch": batch}
    )
    return TRAINERS[kind](**limits, **parameters)


@clause("K1")
@pytest.mark.parametrize("kind", [*TRAINERS, *AVERAGED_TRAINERS])
@given(
    DATASETS, st.sampled_from([1, 0.1, 1e-9, Fraction(1, 3)]), st.booleans(), st.booleans()
)
@example(([[10**400], [1], [2]], [1, 1, -1]), 1, False, False)
@example(([[1], [2], [3]], [-1, 1, -1]), 10**400, False, False)
@example(([[10**400], [1], [2]], [1, 1, -1]), Fraction(1, 10**400), False, False)
@example(([[Fraction(10**400)], [1], [2]], [1, 1, -1]), 1, False, False)
@example(([[1e154], [1.0], [2.0]], [1, 1, -1]), 1, False, False)
def test_screening_preserves_results(kind, data, rate, shuffle, batch):
    model = make_trainer(kind, 20, batch, learning_rate=rate, shuffle=shuffle)
    X, y = data
    if kind == "multiclass":
        y = [label if i % 3 else 0 for i, label in enumerate(y)]
    assert_same_without_screening(model, X, convert_labels(kind, y))


def generate_near_margin_data(seed):
    """Return (rows, labels): up to 200 rows of floats, of which many have a small margin.

    separable_datasets cannot draw this many rows, and fewer do not exercise every path.
    """
    rng = random.Random(seed)
    feature_count, max_value = rng.randint(2, 5), rng.randint(4, 7)
    *weights, bias = [rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(feature_count + 1)]
    near_fraction, scale = rng.uniform(0.5, 1), rng.uniform(0.2, 1)
    rows, labels = [], [rng.choice([-1, 1]) for _ in range(rng.randint(60, 200))]
    for label in labels:
        row = [rng.uniform(-max_value, max_value) for _ in weights]
        margin = 1 if rng.random() < near_fraction else rng.uniform(1, 15)
        row.append(label * margin - compute_dot(weights, row) - bias)
        rows.append([scale * value for value in row])
    return rows, labels


@clause("K1")
@pytest.mark.parametrize("kind", [*TRAINERS, "averaged"])
@settings(max_examples=settings().max_examples // 4)
@given(SEEDS, st.sampled_from([1, 0.01]), st.booleans(), st.booleans())
def test_screening_preserves_results_of_a_long_fit(kind, seed, rate, shuffle, batch):
    rows, labels = generate_near_margin_data(seed)
    note(f"{rows=}\n{labels=}")
    model = make_trainer(kind, 40, batch, learning_rate=rate, shuffle=shuffle)
    assert_same_without_screening(model, rows, convert_labels(kind, labels))


def set_reference_state(screener, w, b):
    """Run an epoch from (w, b), and make that the reference state of `screener`."""
    list(screener(screener.X, screener.y, range(len(screener.X)), list(w), b))
    screener.set_reference_state(w, b)


def list_candidate_rows(X, y, theta, reference_state, states, shuffled=False, margin=0):
    """Return the rows that pass screening in each of `states`, after `reference_state`."""
    reached = []

    def record_rows(X, y, rows, w, b):
        reached.append(list(rows))
        return ()

    screener = screening.RowScreener(record_rows, X, y, 1, margin, theta, False)
    if reference_state:
        set_reference_state(screener, *reference_state)
        reached.clear()
    for w, b in states:
        order = list(range(len(X))) if shuffled else range(len(X))
        assert list(screener(X, y, order, list(w), b)) == []
    return reached


@clause("K1")
@given(
    st.lists(st.floats(-9, 9), min_size=2, max_size=30),
    st.sampled_from([1, 1e-6, 1e6]),
    st.sampled_from([1, 1e-6, 1e6]),
    st.sampled_from([0, 0.5, 1e9]),
    st.integers(0, 2**32),
)
def test_screening_keeps_rows_within_ulps_of_a_tie(values, scale, size, theta, seed):
    """Each row is solved to lie on the hyperplane, then moved by a few ulps."""
    w, b = [*(scale * v for v in values[1:]), scale], values[0] * scale * size + theta
    X, rng = [], random.Random(seed)
    for _ in range(10):
        x = [size * rng.uniform(-9, 9) for _ in w[1:]]
        last = (theta - compute_net_input(w[:-1], b, x)) / scale
        X += [[*x, last + k * math.ulp(last)] for k in (-8, -1, 0, 1, 8)]
    wrong_labels = [int(compute_net_input(w, b, x) < theta) for x in X]
    for reference_state in (None, (w, b)):
        assert list_candidate_rows(X, wrong_labels, theta, reference_state, [(w, b)]) == [
            list(range(50))
        ]


@clause("K1")
@given(
    st.lists(st.floats(-9, 9), min_size=2, max_size=6),
    st.sampled_from([1e-3, 1, 1e3]),
    st.sampled_from([-1, 1]),
    st.sampled_from([0, -7.5, 7.5]),
    st.booleans(),
    st.sampled_from([0, 40]),
)
def test_screening_keeps_a_row_after_a_worst_case_displacement(
    values, size, s, theta, shuffled, margin
):
    """This is the worst direction, in which Cauchy-Schwarz is an equality."""
    x, functional_margin = [size * v for v in values[1:]], 1 + abs(values[0])
    w = values[:0:-1]
    b = theta + s * (functional_margin + margin) - compute_net_input(w, 0, x)
    states = []
    for fraction in (0.5, 0.99, 1 + 1e-6, 1.2, 3):
        step = -s * fraction * functional_margin / compute_net_input(x, 1, x)
        states.append(([p + step * q for p, q in zip(w, x, strict=True)], b + step))
    reached = list_candidate_rows([x], [s], theta, (w, b), states, shuffled, margin)
    assert reached[2:] == [[0]] * 3
    assert size > 1 or reached[:2] == [[], []]


def approximate_tolerance(feature_count, scale):
    """Return 16 e for S = `scale`, as the module's docstring defines them."""
    return pytest.approx(32 * (feature_count + 10) * scale / 2**53, rel=1e-9, abs=0)


@clause("K1")
@pytest.mark.parametrize(
    ("w", "b", "x", "rate", "margin", "theta", "scale"),
    [
        ([3e5], 4e5, [0], 0, 0, 0, 2 * 5e5),
        ([0] * 90, 0, [0] * 90, 0, 0, 0, 1e-280),
        ([0], 0, [0], 0, 7, -30, 37),
        ([0, 0], 0, [2, 2], 5, 0, 0, 2 * (2 * 5 * 3) * 3),
        ([2, 6], 3, [4, 8], 0.5, 1, 2, 2 * (7 + 2 * 0.5 * 9) * 9 + 3),
    ],
)
def test_tolerance_matches_the_proof(w, b, x, rate, margin, theta, scale):
    """Real errors stay far below the worst case, so no run would show a smaller one."""
    X = [[0] * len(x), x]
    screener = screening.RowScreener(
        lambda *args: (), X, [1, -1], rate, margin, theta, False
    )
    set_reference_state(screener, w, b)
    tolerance = screener.tolerance
    assert tolerance == approximate_tolerance(len(w), scale)
    assert screener.slacks == pytest.approx(
        [
            (s * (compute_net_input(w, b, row) - theta) - margin - tolerance)
            / math.hypot(*row, 1)
            for row, s in zip(X, (1, -1), strict=True)
        ],
        rel=1e-15,
        abs=0,
    )


@clause("K1")
@pytest.mark.parametrize("label", [-1, 1])
@pytest.mark.parametrize("has_reference_state", [False, True])
def test_row_is_a_candidate_only_within_the_tolerance(label, has_reference_state):
    tolerance = 32 * 11 * 2 * (1 + 4) / 2**53  # for |(w, b)| = 1, R = 1 and 4 rows
    X = [[label * k * tolerance] for k in (0, 0.9, 1.1, 3)]
    state = [1.0], 0
    reference_state = state if has_reference_state else None
    assert list_candidate_rows(X, [label] * 4, 0, reference_state, [state]) == [[0, 1]]


@clause("K1")
@pytest.mark.parametrize("true_class", [0, 1, 2])
def test_multiclass_row_is_a_candidate_only_within_the_tolerance(true_class):
    tolerance = 32 * 11 * (2 * (9 + 4 * 0.5 * 3) * 3 + 1) / 2**53
    hyperplanes = [([0.0], -9.0), ([0.0], 2.0)]
    hyperplanes.insert(true_class, ([1.0], 3.0))
    X = [[0.997 * tolerance], [1.003 * tolerance], [-1.0], [math.sqrt(8)]]
    screener = screening.Screener(X, 0.5, 1)
    candidates = screener.iter_multiclass_candidates(
        [true_class] * 4, range(4), hyperplanes
    )
    assert list(candidates) == [0, 2]


@clause("K1")
def test_multiclass_fit_scores_only_the_rows_that_cause_updates(monkeypatch):
    scored = []
    monkeypatch.setattr(
        joint, "net_input", lambda *args: scored.append(1) or compute_net_input(*args)
    )
    X, y = load_iris_pair("sepal_length", "sepal_width")
    assert len(scored) == 0 < MulticlassPerceptron().fit(X, y).updates == len(scored) / 2


@clause("K1")
def test_long_fit_skips_most_rows(monkeypatch):
    scored = []
    monkeypatch.setattr(
        sign, "net_input", lambda *args: scored.append(1) or compute_net_input(*args)
    )
    model = SignPerceptron(learning_rate=0.01).fit(
        *load_iris_pair("sepal_length", "sepal_width")
    )
    assert model.updates == 1518 <= len(scored) < 1600  # of 70,100 rows visited


@clause("K1")
@pytest.mark.parametrize("power", [151, 152, 306, 307])
def test_screening_survives_weights_beyond_float_range(power):
    X, y = [[v] for v in range(5, 65)], [1] * 30 + [-1] * 30
    parameters = {"learning_rate": 10**power, "max_epochs": 90}
    model = SignPerceptron(**parameters)
    reference = NaivePerceptron("sign", 1, **parameters)
    assert (fit_and_get_status(model, X, y), format_state(model)) == (
        reference.fit(X, y),
        format_state(reference),
    )


@pytest.mark.parametrize("sumprod", [None, compute_dot])
def test_screening_is_not_used_without_a_compiled_sumprod(monkeypatch, sumprod):
    monkeypatch.delattr(math, "sumprod")
    if sumprod:
        monkeypatch.setattr(math, "sumprod", sumprod, raising=False)
    monkeypatch.delattr(screening, "RowScreener")
    assert SignPerceptron().fit([[1], [2]], [1, -1]).converged


def test_screening_follows_a_callback_that_updates_the_model():
    X, signs = load_iris_pair("sepal_length", "petal_length")
    y = convert_labels("threshold", signs)
    model, reference = ThresholdPerceptron(epochs=40), NaivePerceptron("threshold", 2)

    def modify_model(epoch, mistakes):
        reference.partial_fit(X, y)
        if epoch == 24:
            model.learn_one([50, 50], 0)
            reference.learn_one([50, 50], 0)

    assert format_state(model.fit(X, y, on_epoch=modify_model)) == format_state(reference)
    assert model.errors[23] == 0 < model.errors[24]


@clause("K1")
def test_screening_does_not_hide_an_overflow():
    with pytest.raises(OverflowError):
        SignPerceptron(weights=[1e200]).fit([[1e150]], [1])


@clause("K1")
def test_rebuilt_active_set_resumes_after_the_updated_row():
    """Each update leaves its row wrong, so a second visit would make another."""
    X, y, rule = [[1.0]] * 3, [1] * 3, partial(sign.rule, learning_rate=1)
    screener = screening.RowScreener(rule, X, y, 1, 0, 0, False)
    set_reference_state(screener, [-99.0], 0)
    assert [row for row, _, _ in screener(X, y, range(3), [-99.0], 0)] == [0, 1, 2]
