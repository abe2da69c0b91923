"""Find the sentinel values and the outliers of each feature, and impute them.

An outlier lies outside Tukey's fences. A sentinel is an outlier that is also a
conventional code for a missing value: statistics alone never make a value missing.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from .parsing.numeric import subsample_items

FENCE_FACTOR = 3  # Tukey's outer fence, in interquartile ranges
# -127, and -999, -9999, -999.9 and so on, up to the 15 digits that a double holds.
SENTINEL_CODES = {-127.0} | {
    -float("9" * digits + "." + "9" * decimals)
    for digits in range(3, 16)
    for decimals in range(16 - digits)
}

type Row = Sequence[float]


class ColumnAnomalies(NamedTuple):
    """One feature's `sentinels`, and the indexes of its rows outside the fences."""

    sentinels: list[float]
    sentinel_rows: list[int]
    outlier_rows: list[int]  # without the sentinel rows
    medians: dict[int, float]  # of each class's values within the fences


type Anomalies = dict[int, ColumnAnomalies]  # by feature index


def find_anomalies(X: Sequence[Row], y: Sequence[int]) -> Anomalies:
    """Return the anomalies of each feature of `X` that has any. `y` has the classes."""
    rows_by_class: dict[int, list[Row]] = {}
    for x, label in zip(X, y, strict=True):
        rows_by_class.setdefault(label, []).append(x)
    samples = {label: subsample_items(rows) for label, rows in rows_by_class.items()}
    anomalies = {}
    for j in range(len(X[0])):
        column = list(map(itemgetter(j), X))
        groups = {k: remove_codes(map(itemgetter(j), rows)) for k, rows in samples.items()}
        if not any(groups.values()):
            continue
        values = column if SENTINEL_CODES.isdisjoint(column) else remove_codes(column)
        low, high = compute_fences(values, groups.values())
        if row_indexes := [i for i, value in enumerate(column) if not low <= value <= high]:
            inliers = {k: [v for v in groups[k] if low <= v <= high] for k in groups}
            anomalies[j] = ColumnAnomalies(
                sorted(SENTINEL_CODES.intersection(column[i] for i in row_indexes)),
                [i for i in row_indexes if column[i] in SENTINEL_CODES],
                [i for i in row_indexes if column[i] not in SENTINEL_CODES],
                {k: compute_median(inliers[k] or values) for k in groups},
            )
    return anomalies


def remove_codes(values: Iterable[float]) -> list[float]:
    """Return those `values` that are not in SENTINEL_CODES."""
    return [value for value in values if value not in SENTINEL_CODES]


def compute_fences(
    column: Sequence[float], groups: Iterable[Sequence[float]]
) -> tuple[float, float]:
    """Return fences around the median of `column` and the quartiles of all `groups`.

    So a class whose values are far from the others', such as 0 rpm for "off", is within
    the fences. If the range is empty, the distance to the nearest value replaces it.
    """
    points = [compute_median(column)]
    points += [point for group in groups if group for point in compute_quartiles(group)]
    low, high = min(points), max(points)
    width = high - low or min((abs(v - low) for v in column if v != low), default=0)
    return low - FENCE_FACTOR * width, high + FENCE_FACTOR * width


def compute_quartiles(values: Sequence[float]) -> list[float]:
    """Return the quartiles of the distinct `values`, or their median if under 3 differ.

    A repeated value counts once, so a frequent error code cannot move a quartile.
    """
    distinct = sorted(set(values))
    index = math.ceil((len(distinct) - 1) / 4)
    return (
        [distinct[index], distinct[-1 - index]]
        if distinct[2:]
        else [compute_median(values)]
    )


def compute_median(values: Sequence[float]) -> float:
    """Return the upper median of a sample of `values`."""
    sample = sorted(subsample_items(values))
    return sample[len(sample) // 2]


def impute_medians(X: Sequence[Row], y: Sequence[int], anomalies: Anomalies) -> list[Row]:
    """Return the rows of `X`, with each of `anomalies` replaced by its class's median."""
    imputed: dict[int, array[float]] = {}
    for j, column in anomalies.items():
        for i in column.sentinel_rows + column.outlier_rows:
            if i not in imputed:
                imputed[i] = array("d", X[i])
            imputed[i][j] = column.medians[y[i]]
    return [imputed.get(i, x) for i, x in enumerate(X)]
