"""Fold a model, its standardization and the device's units into linear functions.

Only differences between scores affect a prediction, so each hyperplane is relative to that
of the first label, whose score is then 0.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from operator import mul, rshift, sub, truediv
from typing import Any, NamedTuple

from ...linalg import net_input
from ..hyperplanes import LinearFunction, to_float_functions
from ..loaded_model import LoadedModel
from ..parsing.messages import InputError
from .calibration import CalibrationData

MAX_EXPONENT = 40  # of the largest coefficient, in either direction


class ExportModel(NamedTuple):
    """A label's score is bias + the sum of weight * ((value >> shift) - center).

    The numbers are all integers, or all floats with no shifts. A tie goes to the first
    label, or with `tie_is_positive` to the second of two.
    """

    centers: list[Any]
    hyperplanes: list[LinearFunction]  # for each label but the first
    tie_is_positive: bool
    shifts: Sequence[int] = ()
    ranges: Sequence[tuple[int, int]] = ()  # within which no sum reaches 2**30
    is_exact: bool = False

    @property
    def integers(self) -> bool:
        """Whether the numbers are integers."""
        return bool(self.shifts)

    def select_label(self, scores: list[Any]) -> int:
        """Return the index of the label for `scores`, which omit the first label's."""
        if self.tie_is_positive:
            return int(scores[0] >= 0)
        return [0, *scores].index(max(0, *scores))

    def predict_exact(self, x: Iterable[Any]) -> int:
        """Predict the row `x` as CPython does: in integers, or in doubles."""
        centered = [
            1,
            *map(sub, map(rshift, x, self.shifts) if self.shifts else x, self.centers),
        ]
        return self.select_label(
            [net_input([b, *w], 0, centered) for w, b in self.hyperplanes]
        )

    def predict_float32(self, x: Iterable[Any]) -> int:
        """Predict the row `x` in float32, rounding at each step. Return -1 on overflow."""
        try:
            centered = to_float32(map(sub, to_float32(x), to_float32(self.centers)))
            scores = []
            for w, b in self.hyperplanes:
                total = to_float32([b])
                for term in to_float32(map(mul, to_float32(w), centered)):
                    total[0] += term
                scores.append(total[0])
        except OverflowError:
            return -1
        return self.select_label(scores) if all(map(math.isfinite, scores)) else -1


class FloatModel(NamedTuple):
    """The hyperplanes, in doubles, for the device's values minus their `means`."""

    hyperplanes: list[LinearFunction]
    means: list[float]
    deviations: list[float]
    tie_is_positive: bool

    def compute_bias_at(
        self, hyperplane: LinearFunction, centers: Iterable[float]
    ) -> float:
        """Return the bias of `hyperplane` for values minus `centers` instead of `means`."""
        return float(net_input(*hyperplane, list(map(sub, centers, self.means))))

    def is_on_boundary(self, x: Sequence[float]) -> bool:
        """Return whether the two highest scores of the row `x` differ only by rounding."""
        *_, second, best = sorted(
            [0, *(self.compute_bias_at(p, x) for p in self.hyperplanes)]
        )
        spread = max(math.hypot(*map(mul, w, self.deviations)) for w, _ in self.hyperplanes)
        return best - second <= spread / 10**6


def subtract_first_hyperplane(
    hyperplanes: Sequence[tuple[Sequence[Any], Any]],
) -> list[LinearFunction]:
    """Return the other `hyperplanes` minus the first.

    A single one is returned unchanged.
    """
    (first_w, first_c), *others = hyperplanes
    return [(list(map(sub, w, first_w)), c - first_c) for w, c in others] or [
        (list(first_w), first_c)
    ]


def fold_model(model: LoadedModel, calibration: CalibrationData) -> FloatModel:
    """Fold the standardization and the units into `model`, or raise OverflowError.

    A model with no standardizer is centered on the means of `calibration`.
    """
    functions = to_float_functions(model.model)
    means = [statistics.mean for statistics in calibration.statistics]
    deviations = [statistics.deviation for statistics in calibration.statistics]
    divisors = deviations if model.standardizer else list(map(float, calibration.units))
    if not all(divisors):
        raise OverflowError
    hyperplanes = [
        (list(map(truediv, w, divisors)), c)
        for w, c in subtract_first_hyperplane(normalize_magnitude(functions))
    ]
    if not model.standardizer:
        # so that a model with integer weights keeps its ties
        if calibration.has_only_integers():
            means = [float(round(mean)) for mean in means]
        hyperplanes = [(w, float(net_input(w, c, means))) for w, c in hyperplanes]
    if not all(math.isfinite(v) for w, c in hyperplanes for v in (*w, c)):
        raise OverflowError
    return FloatModel(hyperplanes, means, deviations, len(functions) == 1)


def normalize_magnitude(hyperplanes: list[LinearFunction]) -> list[LinearFunction]:
    """Scale extreme `hyperplanes` towards 1 by a power of 2, which is exact."""
    _, power = math.frexp(max(abs(v) for w, c in hyperplanes for v in (*w, c)))
    power *= abs(power) > MAX_EXPONENT
    return [
        ([math.ldexp(v, -power) for v in w], math.ldexp(c, -power)) for w, c in hyperplanes
    ]


def to_float_export(model: LoadedModel, calibration: CalibrationData) -> ExportModel:
    """Return `model` for floats. Values are centered first, to avoid cancellation."""
    float_model = fold_model(model, calibration)
    centers = list(map(round_to_shortest_float32, float_model.means))
    hyperplanes = [
        (
            list(map(round_to_shortest_float32, p[0])),
            round_to_shortest_float32(float_model.compute_bias_at(p, centers)),
        )
        for p in float_model.hyperplanes
    ]
    return ExportModel(centers, hyperplanes, float_model.tie_is_positive)


def to_float32(values: Iterable[float]) -> array[float]:
    """Return `values` rounded to single precision."""
    return array("f", values)


def round_to_shortest_float32(value: float) -> float:
    """Return the shortest decimal that equals `value` in float32, or raise InputError."""
    if not abs(value) < 3e38:
        raise InputError(
            f"the model needs the number {value:.3g}, which is too large for single "
            "precision: rescale the columns, and train again"
        )
    (single,) = to_float32([value])
    candidates = (float(f"{single:.{digits}g}") for digits in range(6, 10))
    return next(
        candidate for candidate in candidates if to_float32([candidate])[0] == single
    )
