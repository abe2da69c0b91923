"""Quantize a model: keep integer weights exact, and round others to 16 or 32 bits.

The result does not depend on the target, so the Python and the C give the same labels.
"""

import math
from collections.abc import Sequence
from operator import mul, ne

from ...linalg import net_input
from ..hyperplanes import LinearFunction, to_integer_functions
from ..loaded_model import LoadedModel
from ..parsing.messages import InputError
from ..terminal import Progress
from .calibration import CalibrationData
from .folding import ExportModel, FloatModel, fold_model, subtract_first_hyperplane

SMALL_INT_LIMIT = 2**30  # from here, MicroPython allocates on a 32-bit target
INT16_LIMIT, INT32_LIMIT = 2**15, 2**31
RANGE_FACTOR = 4  # the stated range over the file's maximum deviation
MAX_RELATIVE_ERROR = 1 / 500  # of 16-bit weights, relative to the spread of a score
type Ranges = list[tuple[int, int]]


def quantize_model(
    model: LoadedModel, calibration: CalibrationData, progress: Progress
) -> ExportModel:
    """Return `model` in integers: with 16-bit weights, unless 32 bits are more accurate."""
    if not model.standardizer and (functions := to_integer_functions(model.model)):
        return to_exact_export(
            subtract_first_hyperplane(functions), len(functions) == 1, calibration
        )
    float_model = fold_model(model, calibration)
    if max(map(abs, float_model.means)) >= INT32_LIMIT:
        raise InputError(
            "the model's feature means are too large for --integers: remove it"
        )
    ranges = compute_ranges(
        float_model.means, float_model.deviations, calibration, RANGE_FACTOR
    )
    model_16_bit, model_32_bit = (
        quantize_hyperplanes(float_model, ranges, bound)
        for bound in (INT16_LIMIT, SMALL_INT_LIMIT)
    )

    def count_differences(export_model: ExportModel) -> int:
        predictions = map(
            export_model.predict_exact, calibration.iter_rows(progress, "trying row")
        )
        return sum(map(ne, predictions, calibration.predictions))

    if compute_relative_error(
        model_16_bit, float_model
    ) > MAX_RELATIVE_ERROR or find_asymptotic_labels(
        model_16_bit
    ) != find_asymptotic_labels(model_32_bit):
        return model_32_bit
    error_count = count_differences(model_16_bit)
    return (
        model_32_bit
        if error_count and count_differences(model_32_bit) < error_count
        else model_16_bit
    )


def compute_ranges(
    means: Sequence[float],
    deviations: Sequence[float],
    calibration: CalibrationData,
    range_factor: int,
) -> Ranges:
    """Return ranges around `means`, `range_factor` times as wide as the inliers need."""
    ranges = []
    for statistics, mean, deviation in zip(
        calibration.statistics, means, deviations, strict=True
    ):
        max_deviation = range_factor * max(
            statistics.high - mean, mean - statistics.low, 2 * deviation, 1
        )
        low, high = math.floor(mean - max_deviation), math.ceil(mean + max_deviation)
        ranges.append((max(low, -INT32_LIMIT), min(high, INT32_LIMIT - 1)))
    return ranges


def has_small_sums(export_model: ExportModel) -> bool:
    """Return whether every sum stays below SMALL_INT_LIMIT within the ranges."""
    max_values = [
        max(abs((end >> shift) - center) for end in ends) + 1
        for ends, shift, center in zip(
            export_model.ranges, export_model.shifts, export_model.centers, strict=True
        )
    ]
    return all(
        net_input(list(map(abs, w)), abs(b), max_values) < SMALL_INT_LIMIT
        for w, b in export_model.hyperplanes
    )


def to_exact_export(
    hyperplanes: list[LinearFunction], tie_is_positive: bool, calibration: CalibrationData
) -> ExportModel:
    """Return integer `hyperplanes` unrounded, with the widest ranges of small sums."""
    common = math.lcm(*(unit.numerator for unit in calibration.units))
    factors = [int(common / unit) for unit in calibration.units]
    hyperplanes = [(list(map(mul, w, factors)), b * common) for w, b in hyperplanes]
    zeros = [0] * len(factors)
    midpoints = [(u.low + u.high) // 2 for u in calibration.statistics]
    centered = [(w, net_input(w, b, midpoints)) for w, b in hyperplanes]
    for range_factor in range(RANGE_FACTOR, 0, -1):
        ranges = compute_ranges(midpoints, zeros, calibration, range_factor)
        export_model = ExportModel(
            midpoints, centered, tie_is_positive, zeros, ranges, is_exact=True
        )
        if has_small_sums(export_model):
            return export_model
    return ExportModel(zeros, hyperplanes, tie_is_positive, zeros, is_exact=True)


def quantize_hyperplanes(
    float_model: FloatModel, ranges: Ranges, bound: int
) -> ExportModel:
    """Scale and round `float_model`, keeping weights and values below `bound`."""
    max_weights = [
        max(map(abs, column))
        for column in zip(*(w for w, _ in float_model.hyperplanes), strict=True)
    ]
    min_shifts = [((high - low) // (2 * bound - 2)).bit_length() for low, high in ranges]
    max_deviations = [
        max(high - mean, mean - low)
        for (low, high), mean in zip(ranges, float_model.means, strict=True)
    ]
    total = max(
        float(net_input(list(map(abs, w)), abs(c), max_deviations))
        for w, c in float_model.hyperplanes
    )
    max_shifted_weight = max(
        weight * 2**shift for weight, shift in zip(max_weights, min_shifts, strict=True)
    )
    gain = 1 / (max(total / SMALL_INT_LIMIT, max_shifted_weight / bound) or 1)
    while True:
        gain *= 0.9
        shifts = [
            select_shift(gain * weight, deviation, min_shift, bound)
            for weight, deviation, min_shift in zip(
                max_weights, float_model.deviations, min_shifts, strict=True
            )
        ]
        centers = [
            round(mean) >> shift
            for mean, shift in zip(float_model.means, shifts, strict=True)
        ]
        # A shifted value represents the midpoint of the values that map to it.
        midpoints = [
            (center + 0.5) * 2**s - 0.5 for center, s in zip(centers, shifts, strict=True)
        ]
        hyperplanes = [
            (
                [
                    round(gain * v * 2**shift)
                    for v, shift in zip(hyperplane[0], shifts, strict=True)
                ],
                round(gain * float_model.compute_bias_at(hyperplane, midpoints)),
            )
            for hyperplane in float_model.hyperplanes
        ]
        export_model = ExportModel(
            centers, hyperplanes, float_model.tie_is_positive, shifts, ranges
        )
        if has_small_sums(export_model):
            return export_model


def select_shift(weight: float, deviation: float, min_shift: int, bound: int) -> int:
    """Return the right shift of a value that minimizes its error plus that of `weight`."""
    if not weight:
        return min_shift
    balanced = round((math.log2(deviation) - math.log2(weight)) / 2)
    max_shift = math.floor(math.log2(min((bound - 1) / weight, SMALL_INT_LIMIT)))
    shift = max(min_shift, min(balanced, max_shift))
    is_unshifted_better = deviation <= deviation / 2**shift + weight * 2**shift
    return 0 if is_unshifted_better and not min_shift else shift


def compute_relative_error(export_model: ExportModel, float_model: FloatModel) -> float:
    """Return the largest ratio of a score's quantization error to its spread."""
    steps = [
        d / 2**shift
        for d, shift in zip(float_model.deviations, export_model.shifts, strict=True)
    ]
    worst = 0.0
    for (w, _), (float_weights, _) in zip(
        export_model.hyperplanes, float_model.hyperplanes, strict=True
    ):
        weight_errors = [step for step, v in zip(steps, float_weights, strict=True) if v]
        value_errors = [v for v, shift in zip(w, export_model.shifts, strict=True) if shift]
        # each is uniform
        error = math.hypot(1, *weight_errors, *value_errors) / math.sqrt(12)
        spread = math.hypot(*map(mul, w, steps))
        worst = max(worst, error / (spread or 1))
    return worst


def find_asymptotic_labels(export_model: ExportModel) -> list[tuple[int, int]]:
    """Return the labels that are predicted as each value alone tends to +inf and -inf."""
    columns = [
        [0, *column]
        for column in zip(*(w for w, _ in export_model.hyperplanes), strict=True)
    ]
    return [(column.index(max(column)), column.index(min(column))) for column in columns]
