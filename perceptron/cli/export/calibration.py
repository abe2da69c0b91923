"""The calibration data: a file's complete rows in the device's units, given by --scale."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import repeat
from operator import contains
from typing import Any, NamedTuple

from ...evaluation import Standardizer
from ...pipeline import round_to_float32
from ..loaded_model import LoadedModel
from ..outliers import compute_fences
from ..parsing.cells import parse_decimal, parse_number
from ..parsing.features import format_column_argument
from ..parsing.messages import InputError, quote_text
from ..parsing.numeric import subsample_items
from ..parsing.prediction_input import WARNING_Z_SCORE, PredictionInput
from ..terminal import Progress
from . import formatting


class FeatureStatistics(NamedTuple):
    """The range, mean and standard deviation of a feature's inliers on the device."""

    low: Any
    high: Any
    mean: float
    deviation: float


class CalibrationData(NamedTuple):
    """The device's values, which are the file's times `units`, and their labels."""

    units: list[Fraction]
    columns: list[Sequence[Any]]  # ints for an export in integers, else floats
    sentinels: list[list[Any]]  # likewise, for each feature
    statistics: list[FeatureStatistics]
    predictions: list[int]  # the model's, for these values
    y_true: list[int | None]  # the file's labels: None if missing, -1 if not the model's

    def iter_rows(self, progress: Progress, description: str) -> Iterator[Sequence[Any]]:
        """Yield each row, and display the progress as `description`."""
        return progress.iter_items(
            zip(*self.columns, strict=True), len(self.y_true), description
        )

    def has_sentinel(self, x: Sequence[Any]) -> bool:
        """Return whether the device treats a value of the row `x` as missing."""
        return any(map(contains, self.sentinels, x))

    def has_only_integers(self) -> bool:
        """Return whether all values are integers."""
        return not any(number % 1 for column in self.columns for number in column)


def read_calibration_data(
    model: LoadedModel,
    prediction_input: PredictionInput,
    scale: list[str],
    limit: int,
    progress: Progress,
) -> CalibrationData:
    """Read `prediction_input`, or raise InputError.

    `scale` is --scale. A nonzero `limit` requires integers of a smaller magnitude.
    """
    factors = parse_scale_option(prediction_input, scale)
    table = prediction_input.table
    schema = prediction_input.schema
    y_true = [
        prediction_input.get_label_index(cells)
        for _, cells, x in prediction_input
        if x is not None
    ]
    table.text.lines.clear()  # the text takes more memory than its numbers
    if not y_true:
        table.raise_error("every row has a missing value: give a file of typical rows")
    if reason := prediction_input.describe_unit_mismatch():
        table.raise_error(
            f"{reason}: give a file in the training file's units, and the device's with "
            "--scale. If this file is right, name its columns with --features"
        )
    units, features = [factor or Fraction(1) for factor in factors], range(len(factors))
    columns = [convert_column(prediction_input, j, factors, limit) for j in features]
    sentinels: list[list[Any]] = [
        sorted(
            {
                form
                for v in to_device_units(values, unit, bool(limit))
                for form in (v, round_to_float32(v))
            }
        )
        for values, unit in zip(schema.sentinels or [()] * len(units), units, strict=True)
    ]
    statistics = list(
        map(compute_feature_statistics, columns, units, schema.statistics or repeat(None))
    )
    # The device rounds its values, so the model must get the same rounded values.
    is_exact = not model.standardizer
    model_columns = [
        to_file_units(columns[j], units[j], is_exact)
        if limit
        else prediction_input.get_feature_values(j)
        for j in features
    ]
    rows = progress.iter_items(
        zip(*model_columns, strict=True), len(y_true), "predicting row"
    )
    return CalibrationData(
        units, columns, sentinels, statistics, list(map(model.predict_index, rows)), y_true
    )


def convert_column(
    prediction_input: PredictionInput, j: int, factors: Factors, limit: int
) -> Sequence[Any]:
    """Return feature `j` in the device's units, or raise InputError."""
    values, factor = prediction_input.get_feature_values(j), factors[j]
    column: array[Any] = array("q" if limit else "d")
    for number in to_device_units(values, factor, bool(limit)) if factor else values:
        if limit and (number % 1 or not -limit <= number < limit):
            remedy = "lower its --scale" if factor else "shift the values, and train again"
            reason = (
                f"{int(number)} is too large for --integers, whose limit is "
                f"{limit:,}: {remedy}"
            )
            if number % 1:
                reason = (
                    f"{number} is not an integer: "
                    f"{describe_integer_scale(prediction_input, factors, limit)}"
                )
            prediction_input.table.raise_error(
                reason, prediction_input.lines[len(column)], prediction_input.columns[j]
            )
        column.append(int(number) if limit else number)
    return column


def to_file_units(column: Sequence[int], unit: Fraction, is_exact: bool) -> Iterable[Any]:
    """Return the device's integers in `column`, divided by `unit`."""
    if unit == 1:
        return column
    numerator, denominator = unit.as_integer_ratio()
    return (
        value / unit if is_exact else value * denominator / numerator for value in column
    )


def compute_feature_statistics(
    column: Sequence[Any], unit: Fraction, training_statistics: tuple[float, float] | None
) -> FeatureStatistics:
    """Return the statistics of `column`, ignoring outliers of both it and training."""
    sample = sorted(subsample_items(column))
    low, high = compute_fences(column, [sample])
    if training_statistics:
        mean, deviation = (number * float(unit) for number in training_statistics)
        low = min(low, mean - WARNING_Z_SCORE * deviation)
        high = max(high, mean + WARNING_Z_SCORE * deviation)
    else:
        scaler = Standardizer().fit_validated([[v] for v in sample if low <= v <= high])
        mean, deviation = float(scaler.means[0]), float(scaler.scales[0])
    minimum, maximum = (end(v for v in column if low <= v <= high) for end in (min, max))
    return FeatureStatistics(minimum, maximum, mean, deviation)


type Factors = list[Fraction | None]  # for each feature; None if the user gave none


def parse_scale_option(prediction_input: PredictionInput, scale: list[str]) -> Factors:
    """Return each feature's factor from the items of --scale, or raise InputError."""
    features = prediction_input.schema.features
    factor_by_column = dict[int | None, Fraction]()
    for item in scale:
        name, _, factor = (part.strip() for part in item.rpartition("="))
        if not (parse_number(factor) or 0) > 0:
            reason = "--scale takes FACTOR or NAME=FACTOR, with a factor above 0"
            raise InputError(f"{reason}, not {quote_text(item)}")
        column = (
            prediction_input.columns[features.index(name)] if name in features else None
        )
        column = (
            prediction_input.table.resolve_column(name)
            if name and column is None
            else column
        )
        if column in factor_by_column or (name and column not in prediction_input.columns):
            reason = f"--scale names {quote_text(name or item)} twice, or it is no feature"
            raise InputError(f"{reason}: take it out")
        factor_by_column[column] = Fraction(parse_decimal(factor))
    return [
        factor_by_column.get(column, factor_by_column.get(None))
        for column in prediction_input.columns
    ]


def to_decimal_fraction(value: float) -> Fraction:
    """Return `value` as the decimal that it prints as: in floats, 20.1 * 100 is inexact."""
    return Fraction(repr(value))


def to_device_units(
    values: Iterable[float], unit: Fraction, integers: bool
) -> Iterator[float]:
    """Return the file's `values` times `unit`, rounded if `integers` is true."""
    convert = round if integers else float
    return (convert(to_decimal_fraction(number) * unit) for number in values)


def describe_integer_scale(
    prediction_input: PredictionInput, factors: Factors, limit: int
) -> str:
    """Return advice with the --scale that makes all values integers below `limit`."""
    table, offers = prediction_input.table, []
    for k, (j, factor) in enumerate(zip(prediction_input.columns, factors, strict=True)):
        if factor is None:
            numbers = set(
                map(to_decimal_fraction, set(prediction_input.get_feature_values(k)))
            )
            factor = Fraction(1)
            common = math.lcm(*(number.denominator for number in numbers))
            while factor % common:
                factor *= 10
            if max(map(abs, numbers)) * factor >= limit:
                reason = f"{table.names[j]} has too many decimals"
                return f"remove --integers; or, as {reason}, give its unit with --scale"
        if factor != 1 or factors[k]:
            offers.append(
                f"{format_column_argument(table, j)}={formatting.format_factor(factor)}"
            )
    offer = ",".join(offers)
    return f"remove --integers, or give the device's units, such as --scale {offer}"
