"""The bounds of the theorems, and assertions that a class converges within them.

The properties and test_tightness.py share these formulas. So a bound that is too small
fails there, even if no generated data comes near it.
"""

import math
from contextlib import suppress
from fractions import Fraction

from perceptron import SignPerceptron
from perceptron.multiclass import MulticlassPerceptron

from ..support.helpers import TRAINERS, convert_labels
from ..support.run_statistics import record_run
from ..support.strategies import compute_dot


def to_exact(value):
    return Fraction(value) if isinstance(value, float) else value


class Geometry:
    """The quantities of the specification for one Dataset, in exact arithmetic.

    `signed_rows` are the vectors z = y * (x, 1). `separator` is u: the data set's
    hyperplane, scaled so that the minimum of u.z is 1.
    """

    def __init__(self, dataset):
        self.signed_rows = [
            [label * to_exact(value) for value in [*row, 1]]
            for row, label in zip(dataset.rows, dataset.labels, strict=True)
        ]
        normal = list(map(to_exact, [*dataset.weights, dataset.bias]))
        functional_margin = min(compute_dot(normal, z) for z in self.signed_rows)
        assert functional_margin > 0
        self.delimiter = [Fraction(value) / functional_margin for value in normal]
        self.radius_squared = max(compute_dot(z, z) for z in self.signed_rows)

    def compute_bound(self, initial_state=None, batch_size=1, margin=0):
        """Return the bound of T3, T5 and T19. The state and margin are for a rate of 1."""
        scale = batch_size * self.radius_squared + 2 * margin
        initial_state = initial_state or [0] * len(self.delimiter)
        offset = [v - scale * u for v, u in zip(initial_state, self.delimiter, strict=True)]
        return compute_dot(offset, offset) / scale


class FloatBound:
    """The quantities of F2, for an initial state (w, b) and floats of `precision` bits."""

    def __init__(self, dataset, w, b, learning_rate, threshold, precision, margin=0):
        geometry = Geometry(dataset)
        self.learning_rate, self.threshold = Fraction(learning_rate), Fraction(threshold)
        self.scale = geometry.radius_squared + 2 * Fraction(margin) / self.learning_rate
        u = geometry.delimiter
        self.target = [self.scale * value for value in u]
        self.exact_bound = self.compute_potential(w, b)
        M = math.sqrt(self.exact_bound) + math.sqrt(self.scale * compute_dot(u, u))
        M += abs(threshold) / learning_rate / math.sqrt(self.scale)
        self.delta = M * (2 * math.sqrt(self.exact_bound) + 3 * (len(w) + 2)) / 2**precision

    def compute_potential(self, w, b):
        """Return |v - R²u|² / R², exactly."""
        state = [*map(to_exact, w), to_exact(b) - self.threshold]
        pairs = zip(state, self.target, strict=True)
        offset = [value / self.learning_rate - target for value, target in pairs]
        return compute_dot(offset, offset) / self.scale

    @property
    def max_updates(self):
        assert self.delta < 1
        return float(self.exact_bound) / (1 - self.delta)

    def measure_decreases(self, steps):
        """Return each update's decrease of the potential, which must be >= 1 - delta."""
        decreases, previous = [], self.exact_bound
        for *_, w, b in steps:
            potential = self.compute_potential(w, b)
            decreases.append(previous - potential)
            assert decreases[-1] >= 1 - self.delta
            previous = potential
        return decreases


class StopTraining(Exception):
    """Ends a fit at its first epoch with no update, after which nothing changes (T7)."""


def fit_until_converged(model, rows, labels, max_updates):
    """Fit `model` until an epoch makes no update, and assert that it predicts `labels`."""

    def check_epoch(epoch, update_count):
        assert model.updates <= max_updates
        if not update_count:
            raise StopTraining

    with suppress(StopTraining):
        model.fit(rows, labels, on_epoch=check_epoch)
    assert model.predict(rows) == list(labels)
    assert model.updates <= max_updates
    return model


def assert_converges(kind, dataset, bound, **parameters):
    """Assert that a class converges within `bound` updates. Return the fitted model."""
    parameters["epochs" if kind == "threshold" else "max_epochs"] = int(bound) + 1
    model = TRAINERS[kind](**parameters)
    fit_until_converged(model, dataset.rows, convert_labels(kind, dataset.labels), bound)
    assert model.converged
    record_run(model.updates, dataset.rows, dataset.labels, bound)
    return model


def assert_converges_from_zero(kind, dataset, bound, **parameters):
    """The same from the zero state, by default with a learning rate of 1."""
    defaults = {"weights": [0] * len(dataset.rows[0]), "bias": 0, "learning_rate": 1}
    if kind == "threshold":
        defaults["threshold"] = 0
    return assert_converges(kind, dataset, bound, **defaults | parameters)


def assert_converges_from_state(kind, dataset, weights, bias, learning_rate=1, **others):
    """Assert T3, T4, T5 or T19. Return the model and its bound."""
    state = [*weights, bias - others.get("threshold", 0)]
    bound = Geometry(dataset).compute_bound(
        [Fraction(value) / learning_rate for value in state],
        len(dataset.rows) if others.get("batch") else 1,
        Fraction(others.get("margin", 0)) / learning_rate,
    )
    parameters = {"weights": weights, "bias": bias, "learning_rate": learning_rate}
    return assert_converges(kind, dataset, bound, **parameters, **others), bound


def assert_multiclass_converges(rows, labels, hyperplanes, margin=0):
    """Assert M2 for `hyperplanes` that separate the labels. Return the model and bound."""
    scores = [[compute_dot(normal, [*x, 1]) for normal in hyperplanes] for x in rows]
    functional_margin = min(
        row_scores[k] - max(row_scores[:k] + row_scores[k + 1 :])
        for row_scores, k in zip(scores, labels, strict=True)
    )
    radius_squared = max(compute_dot(x, x) + 1 for x in rows)
    norm_squared = sum(compute_dot(normal, normal) for normal in hyperplanes)
    bound = Fraction(2 * (radius_squared + margin) * norm_squared, functional_margin**2)
    model = MulticlassPerceptron(
        average=False, shuffle=False, epochs=int(bound) + 1, margin=margin
    )
    fit_until_converged(model, rows, labels, bound)
    record_run(model.updates, rows, labels, bound)
    return model, bound


def assert_hinge_loss_bound(rows, labels, u, epochs, **parameters):
    """Assert T18 for any vector `u`. Return the model and its bound."""
    scale = max(compute_dot(x, x) + 1 for x in rows) + 2 * parameters.get("margin", 0)
    squared_loss = epochs * sum(
        max(0, 1 - label * compute_dot(u, [*x, 1])) ** 2
        for x, label in zip(rows, labels, strict=True)
    )
    bound = (math.sqrt(scale * compute_dot(u, u)) + math.sqrt(squared_loss)) ** 2
    model = SignPerceptron(**parameters)
    for _ in range(epochs):
        model.partial_fit(rows, labels)
    assert model.updates <= bound
    record_run(model.updates, rows, labels, bound)
    return model, bound
