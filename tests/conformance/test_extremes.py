"""Each public function equals naive.py where a size limit or a tolerance would show.

The cases are large shapes, extreme learning rates, and net inputs one ulp from a tie. Each
comparison takes the package, so that a mutant can be shown to fail it.
"""

import math
import random
from contextlib import suppress

import pytest

import perceptron
import perceptron.averaged
import perceptron.multiclass

from ..naive import NaiveAveragedPerceptron, NaivePerceptron
from ..support.helpers import clause, convert_labels, format_state

# Rows, columns, epochs and the rate.
SHAPES = [
    (3, 1100, 2, 1),
    (2100, 1, 2, 1),
    (2, 1, 1100, 1),
    (4, 2, 3, 1e-280),
    (4, 2, 3, 1e280),
]


def generate_data(row_count, feature_count):
    """Return (X, y) in which the last row contradicts the first, so every epoch updates."""
    rng = random.Random(0)
    X = [[rng.uniform(-1, 1) for _ in range(feature_count)] for _ in range(row_count - 1)]
    y = [rng.choice([-1, 1]) for _ in X]
    return [*X, X[0]], [*y, -y[0]]


def compare_sign_trainer(package):
    for row_count, feature_count, epochs, rate in SHAPES:
        (X, y), actual = generate_data(row_count, feature_count), []
        parameters = {"learning_rate": rate, "margin": rate / 4, "max_epochs": epochs}
        reference = NaivePerceptron("sign", feature_count, **parameters)
        model = package.SignPerceptron(**parameters)
        for _ in range(epochs):
            reference.partial_fit(X, y), model.partial_fit(X, y)
        with suppress(package.NotConverged):
            actual += map(list, package.sign.steps(X, y, **parameters))
        assert (actual, format_state(model)) == (reference.steps, format_state(reference))
        # Only the last row is negative, and it is separable, so `train` returns.
        X, y = [*([1.0, *x] for x in X[1:]), [-1.0, *X[0]]], [1] * (row_count - 1) + [-1]
        reference = NaivePerceptron("sign", feature_count + 1, learning_rate=rate)
        assert reference.fit(X, y) == "done"
        assert package.sign.train(X, y, learning_rate=rate) == (
            reference.weights,
            reference.bias,
        )
        assert [package.sign.predict(reference.weights, reference.bias, x) for x in X] == y


def compare_threshold_trainer(package):
    for (row_count, feature_count, epochs, rate), batch in zip(
        SHAPES * 2, [False, True] * 5, strict=True
    ):
        X, y = generate_data(row_count, feature_count)
        y = convert_labels("threshold", y)
        start = {"weights": [0] * feature_count, "bias": 0}
        parameters = {
            "learning_rate": rate,
            "epochs": epochs,
            "threshold": 0,
            "batch": batch,
            **start,
        }
        reference = NaivePerceptron("threshold", feature_count, **parameters)
        reference.fit(X, y)
        assert (
            list(map(list, package.threshold.steps(X, y, **parameters))) == reference.steps
        )
        assert package.threshold.train(X, y, **parameters) == (
            reference.weights,
            reference.bias,
            reference.errors,
        )
        assert format_state(
            package.ThresholdPerceptron(**parameters).fit(X, y)
        ) == format_state(reference)


def compare_averaged_trainers(package):
    trainers = {"averaged": package.averaged.AveragedPerceptron}
    trainers["multiclass"] = package.multiclass.MulticlassPerceptron
    cases = [
        (kind, *generate_data(n, d), e, rate)
        for kind in trainers
        for n, d, e, rate in SHAPES
    ]
    for kind, X, y, epochs, rate in [
        *cases,
        ("multiclass", generate_data(70, 2)[0], range(70), 2, 1),
    ]:
        parameters = {"epochs": epochs, "learning_rate": rate}
        reference = NaiveAveragedPerceptron(kind, len(X[0]), **parameters)
        model = trainers[kind](**parameters).fit(X, y)
        reference.fit(X, y)
        assert format_state(model) == format_state(reference)
        assert model.predict(X[-70:]) == list(map(reference.predict_one, X[-70:]))


def compare_near_ties(package):
    for tie in (0.0, 0.5, 1e-300, 3e15):
        for net in (math.nextafter(tie, -math.inf), tie, math.nextafter(tie, math.inf)):
            assert package.threshold.predict([1.0], 0, [net], tie) == (net >= tie)
            assert package.sign.predict([1.0], -tie, [net]) == (1 if net >= tie else -1)
            for kind, trainer, parameters in [
                ("sign", package.SignPerceptron, {"margin": tie}),
                ("threshold", package.ThresholdPerceptron, {"threshold": tie}),
            ]:
                for x in ([net], [-net]):
                    for label in convert_labels(kind, [-1, 1]):
                        start = {"weights": [1.0], "bias": 0, **parameters}
                        model = trainer(**start)
                        reference = NaivePerceptron(kind, 1, **start)
                        assert (
                            [model.predict_one(x)]
                            == model.predict([x])
                            == [reference.predict_one(x)]
                        )
                        assert model.learn_one(x, label) == reference.learn_one(x, label)


@clause("R10", "R4", "M1", "X1")
@pytest.mark.parametrize(
    "compare",
    [
        compare_sign_trainer,
        compare_threshold_trainer,
        compare_averaged_trainers,
        compare_near_ties,
    ],
)
def test_package_matches_naive_at_extremes(compare):
    compare(perceptron)


@pytest.mark.parametrize(
    ("compare", "file", "old", "new"),
    [
        (compare_near_ties, "sign", "b, x) >= 0", "b, x) >= -1e-12"),
        (
            compare_near_ties,
            "threshold",
            "b, x) >= threshold",
            "b, x) >= threshold - 1e-12",
        ),
        (
            compare_near_ties,
            "_classes/binary",
            "net > self._upper_margin",
            "net > self._upper_margin - 1e-12",
        ),
        (
            compare_near_ties,
            "_classes/binary",
            "net < self._lower_margin",
            "net < self._lower_margin + 1e-12",
        ),
        (
            compare_sign_trainer,
            "sign",
            "rate=learning_rate,",
            "rate=min(learning_rate, 1e9),",
        ),
        (compare_sign_trainer, "sign", "range(len(X)), w", "range(min(len(X), 512)), w"),
        (
            compare_sign_trainer,
            "linalg",
            "= 0\n    for j in range(len(w))",
            "= 0\n    for j in range(len(w[:256]))",
        ),
        (
            compare_threshold_trainer,
            "threshold",
            "range(len(X)), w",
            "range(min(len(X), 1024)), w",
        ),
        (
            compare_threshold_trainer,
            "threshold",
            'validate_int(epochs, "epochs", 1) + 1',
            "min(epochs, 200) + 1",
        ),
        (
            compare_averaged_trainers,
            "multiclass/joint",
            "index(max(scores))",
            "index(max(scores[:16]))",
        ),
    ],
)
def test_injected_limit_or_tolerance_is_detected(import_mutant, compare, file, old, new):
    with pytest.raises(AssertionError):
        compare(import_mutant(file, old, new))
