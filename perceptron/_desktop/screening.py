"""A floating-point filter: skip each net input whose sign is certain. No result changes.

`math.sumprod` estimates w.x in compiled code, but rounds differently from `net_input`.
The estimate decides a row only if it is further than a tolerance from the decision
boundary. Every other row goes to the learning rule or to the exact prediction.

Rounding. Let u = 2**-53, d be the number of features, R >= |(x, 1)| for every row,
N >= |(w, b)| for every state in question, and S = N R + |threshold| + margin. By
Cauchy-Schwarz, no partial sum of a net input exceeds S. So a net input, its estimate and
a limit that either is compared with each take at most d + 10 roundings of at most 2 u S
(an int or Fraction is rounded on conversion), and are within e = 2 (d + 10) u S of their
exact values. One hyperplane needs a tolerance of 3 e, a difference of two scores 5 e, and
a slack in RowScreener 6 e. The tolerance is 16 e. MIN_NORM covers underflow. If 32 S
overflows, the tolerance is infinite and no row is decided, so no overflow is hidden.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat, starmap
from math import dist, hypot, inf, isfinite, sumprod
from operator import add

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._classes import hints as t

MIN_NORM = 1e-280  # added to N
ROW_TYPES, NUMBER_TYPES = {list, tuple, array}, {int, float}


def compute_radius(X: Any) -> float:
    """Return R for the rows `X`, or infinity if a value is beyond the range of floats."""
    try:
        return hypot(max(starmap(hypot, X)), 1)
    except OverflowError:
        return inf


def compute_tolerance(
    states: Sequence[Any], radius: float, offset: Any, total_rate: Any = 0
) -> float:
    """Return 16 e for the (w, b, ...) in `states`, where `offset` is S - N R.

    It stays valid during updates whose learning rates sum to at most `total_rate`.
    """
    try:
        norm = max([hypot(*state[0], state[1]) for state in states]) + total_rate * radius
        # The factor 2 covers the rounding of the norm and of those updates.
        scale: float = (2 * norm + MIN_NORM) * radius + offset
    except OverflowError:
        return inf
    return 32 * scale * 2.0**-53 * (len(states[0][0]) + 10)


def are_valid_rows(X: Any, feature_count: int) -> bool:
    """Return whether `X` is certainly rows of `feature_count` finite ints or floats."""
    with suppress(OverflowError):
        return (
            set(map(type, X)) <= ROW_TYPES
            and set(map(len, X)) == {feature_count or len(X[0]) or None}
            and set(map(type, chain.from_iterable(X))) <= NUMBER_TYPES
            and isfinite(sum(map(sum, X)))
        )
    return False


def predict_rows(
    hyperplanes: list[t.Hyperplane],
    classes: list[Any],
    X: Any,
    predict_exactly: Callable[[Any, int], Any],
) -> list[Any]:
    """Return the class of each unvalidated row of `X`.

    `predict_exactly(x, row_index)` is called for each row that is uncertain or invalid.
    """
    labels = [None] * len(X)
    with suppress(Exception):  # then the exact path names the cause
        if set(map(type, X)) <= ROW_TYPES and type(X[0][0]) in NUMBER_TYPES:
            labels = estimate_labels(hyperplanes, classes, X)
    if None not in labels:
        return labels
    return [predict_exactly(X[i], i) if c is None else c for i, c in enumerate(labels)]


def estimate_labels(hyperplanes: list[Any], classes: list[Any], X: Any) -> list[Any]:
    """Return the class of each row of `X`, or None where rounding could change it."""
    offset = max(abs(threshold) for _, _, threshold in hyperplanes)
    tolerance = compute_tolerance(hyperplanes, compute_radius(X), offset)
    # This also validates. A product with a float is a float, or raises, or has a
    # third-party type that propagates to the sum. A NaN fails every comparison.
    estimates = [map(sumprod, repeat(to_floats(w)), X) for w, _, _ in hyperplanes]
    biases = [float(b - threshold) for _, b, threshold in hyperplanes]
    if len(hyperplanes) < len(classes):
        (negative, positive), (bias,) = classes, biases
        low, high = -bias - tolerance, -bias + tolerance
        values = list(estimates[0])
        if type(sum(values)) is not float:
            raise TypeError
        return [positive if v > high else negative if v < low else None for v in values]
    labels = []
    for scores in zip(*(map(add, v, repeat(b)) for v, b in zip(estimates, biases))):
        *_, second, best = sorted(scores)
        is_certain = type(best) is float and best - second > tolerance
        labels.append(classes[scores.index(best)] if is_certain else None)
    return labels


def to_floats(values: Iterable[t.Number]) -> list[float]:
    """Return `values` as floats, for which `sumprod` has a fast path."""
    return list(map(float, values))


class Screener:
    """The validated rows `X` of one fit, and the parameters that the tolerance needs."""

    def __init__(self, X: Any, learning_rate: t.Number, margin: t.Number) -> None:
        self.radius, self.margin = compute_radius(X), margin
        self.learning_rate = learning_rate
        has_fractions = not set(map(type, X[0])) <= NUMBER_TYPES
        self.X = list(map(to_floats, X)) if has_fractions and self.radius < inf else X

    def compute_epoch_tolerance(self, states: Sequence[Any], threshold: Any) -> float:
        """Return a tolerance that holds for one epoch from the (w, b) in `states`."""
        total_rate = len(self.X) * self.learning_rate
        return compute_tolerance(
            states, self.radius, abs(threshold) + self.margin, total_rate
        )

    def iter_multiclass_candidates(
        self, y: Sequence[int], order: Iterable[int], hyperplanes: Sequence[Any]
    ) -> Iterator[int]:
        """Yield the indexes in `order` that may cause an update of the joint rule.

        `hyperplanes` has a distinct tuple (w, b) for each class. The rule replaces its
        items while it consumes the indexes.
        """
        tolerance = self.compute_epoch_tolerance(hyperplanes, 0)
        if not tolerance < inf:
            yield from order
            return
        X, min_difference = self.X, self.margin + tolerance
        for i in order:
            x, true_hyperplane = X[i], hyperplanes[y[i]]
            w, b = true_hyperplane
            limit = sumprod(w, x) + b - min_difference
            for hyperplane in hyperplanes:
                w, b = hyperplane
                if hyperplane is not true_hyperplane and sumprod(w, x) + b >= limit:
                    yield i
                    break


class RowScreener(Screener):
    """Wraps a binary `rule`, which then makes the same updates from fewer rows.

    A long fit also skips rows without an estimate. At a reference state, a row's slack is
    its functional margin beyond `margin`, over |(x, 1)|. By Cauchy-Schwarz, the row causes
    no update until (w, b) is further than that from the reference state.
    """

    def __init__(
        self,
        rule: t.Rule,
        X: t.Rows,
        y: t.Vector,
        learning_rate: t.Number,
        margin: t.Number,
        threshold: t.Number,
        is_batch: bool,
    ) -> None:
        super().__init__(X, learning_rate, margin)
        self.rule, self.y, self.threshold, self.is_batch = rule, y, threshold, is_batch
        self.previous_weights: object = None  # at the start of the last complete epoch
        self.state: Any = None  # the rule's current (w, b)
        self.reference_state: Any = None
        self.row_norms: list[float] = []
        self.slacks: list[float] = []
        self.active_set: list[int] = []  # the rows whose slack is at most `max_slack`
        self.visit_count = 0  # since the reference state was set
        self.update_count = 0  # in the last epoch

    def __call__(
        self, X: t.Rows, y: t.Vector, order: Iterable[int], w: t.Vector, b: t.Number
    ) -> t.Steps:
        if w is self.previous_weights:  # an update would have replaced them
            return
        self.tolerance = self.compute_epoch_tolerance([(w, b)], self.threshold)
        if not self.tolerance < inf:
            yield from self.rule(X, y, order, w, b)
            return
        # The functional margin exceeds `margin` if the net input is outside these.
        self.low = self.threshold - self.margin - self.tolerance
        self.high = self.threshold + self.margin + self.tolerance
        if self.visit_count > 6 * len(X) and 12 * self.update_count < len(X):
            self.set_reference_state(w, b)  # updates are now rare, so it is worth its cost
        self.visit_count += len(self.active_set or X)
        self.update_count, self.state = 0, (w, b)
        for step in self.rule(X, y, self.iter_candidate_rows(order), w, b):
            self.update_count += 1
            if not self.is_batch:  # a batch predicts with its first state
                self.state = step[1], step[2]
            yield step
        self.previous_weights = w

    def set_reference_state(self, w: t.Vector, b: t.Number) -> None:
        """Compute each row's slack at (w, b)."""
        w, b = to_floats(w), float(b)
        low, high = self.low - b, self.high - b
        self.row_norms = self.row_norms or [hypot(*x, 1) for x in self.X]
        estimates = map(sumprod, repeat(w), self.X)
        self.slacks = [
            (estimate - high if label > 0 else low - estimate) / norm
            for estimate, label, norm in zip(estimates, self.y, self.row_norms)
        ]
        self.reference_state, self.visit_count = (tuple(w), b), 0
        self.active_set, self.max_slack = [], -inf

    def iter_candidate_rows(self, order: Iterable[int]) -> Iterator[int]:
        """Yield the indexes in `order` that may cause an update in the current state."""
        X, y, slacks, i = self.X, self.y, self.slacks, -1
        has_active_set = bool(self.reference_state) and isinstance(order, range)
        indexes, displacement = iter(self.active_set if has_active_set else order), 0.0
        while True:
            w, b = self.state
            w = w if type(w[0]) in NUMBER_TYPES else to_floats(w)
            low, high = self.low - b, self.high - b
            if self.reference_state:
                reference_w, reference_b = self.reference_state
                displacement = hypot(dist(w, reference_w), b - reference_b) + self.tolerance
                if has_active_set and displacement > self.max_slack:
                    indexes = self.extend_active_set(1.5 * displacement, i)
            for i in indexes:
                if slacks and slacks[i] > displacement:
                    continue
                estimate = sumprod(w, X[i])
                if not (estimate > high if y[i] > 0 else estimate < low):
                    yield i
                    break
            else:
                return

    def extend_active_set(self, max_slack: float, row_index: int) -> Iterator[int]:
        """List the rows with at most `max_slack`, and return those after `row_index`."""
        self.max_slack = max_slack
        self.active_set = [i for i, slack in enumerate(self.slacks) if slack <= max_slack]
        return iter(self.active_set[bisect_right(self.active_set, row_index) :])
