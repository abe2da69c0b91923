"""Decide exactly whether data is linearly separable, and return a certificate.

Write z = y * (x, 1) for each row. Either some (w, b) has a positive dot product with every
z, or a positive combination of some z's is zero, and never both. The minimum-norm point of
the z's convex hull gives the certificate: it is the origin, or it is the optimal (w, b) and
its norm is the margin.

nnls.py searches for that point in floats, and certificates.py verifies the result in
integers. The search is repeated at higher precision until a certificate holds. That
terminates: for fixed data every nonzero quantity has a minimum magnitude, and once the
rounding error is far below that, the search takes the finitely many steps of an exact one.
"""

import decimal
from array import array
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Optional

from .._classes.validation import (
    extract_rows,
    get_feature_names,
    validate_binary_labels,
    validate_number,
    validate_row,
    validate_targets,
)
from .certificates import IntegerPoint, clear_denominators, verify_overlap, verify_separator
from .nnls import find_min_norm_point
from .verdict import Verdict, make_decimal_context

if TYPE_CHECKING:
    from .._classes import hints as t

__all__ = ["Verdict", "decide"]
MAX_FEATURES = 100


def decide(X: "t.Table", y: "t.Labels") -> Verdict:
    """Return a Verdict on whether a hyperplane separates the rows `X` by their labels `y`.

    The labels are -1 and +1, or 0 and 1. Raise TypeError or ValueError for invalid input,
    or for more than MAX_FEATURES features.

    >>> verdict = decide([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> verdict.separable, verdict.mistake_bound
    (True, 117)
    >>> decide([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).overlap
    {0: 1, 1: 1, 2: 1, 3: 1}
    """
    points: list[IntegerPoint] = []
    rows, feature_names = extract_rows(X, None)
    for i, input_row in enumerate(rows):
        x = validate_row(input_row, len(points[0]) - 1 if points else 0, feature_names, i)
        if x is not input_row:
            feature_names = feature_names or get_feature_names(input_row)
        if reason := describe_excess_features(len(x)):
            raise ValueError(reason)
        points.append(to_integer_point(x))
    y = validate_targets(y, len(points))
    y = [validate_number(label, f"the label of row {i}") for i, label in enumerate(y)]
    labels = validate_binary_labels(y, len(y), 0 if 0 in y else -1)
    return decide_integer_points(points, [label == 1 for label in labels])


def decide_integer_points(
    points: Sequence[IntegerPoint], positive_mask: Sequence[bool]
) -> Verdict:
    """Return the Verdict for `points` from `to_integer_point`, with the given classes."""
    rows = [
        x if is_positive else pack_integers([-v for v in x])
        for x, is_positive in zip(points, positive_mask)
    ]
    digits, support = 0, list[int]()
    while True:
        with suppress(ArithmeticError):  # the precision is too low, so try again
            coefficients, normal = search_hull(rows, digits, support)
            support = sorted(coefficients)
            verdict = verify_separator(rows, coefficients, normal) or verify_overlap(
                rows, support
            )
            if verdict is not None:
                return verdict
        digits = max(2 * digits, 38)


def describe_excess_features(feature_count: int) -> Optional[str]:
    """Return an error message if `feature_count` exceeds MAX_FEATURES, else None."""
    if feature_count <= MAX_FEATURES:
        return None
    return (
        f"{feature_count} features are too many: the limit is {MAX_FEATURES}, because the "
        "time for an exact certificate grows faster than their fourth power"
    )


def to_integer_point(x: Sequence[Any]) -> IntegerPoint:
    """Return (x, 1) with its denominators cleared. The values may also be Decimals."""
    numerators, scale = clear_denominators(x)
    return pack_integers([*numerators, scale])


def pack_integers(values: list[int]) -> IntegerPoint:
    """Return `values` as an array, which takes a quarter of the memory, if they fit."""
    try:
        return array("q", values)
    except OverflowError:
        return values


def search_hull(
    rows: list[IntegerPoint], digits: int, initial_support: list[int]
) -> tuple[dict[int, Any], list[Any]]:
    """Find the minimum-norm point for `rows` scaled into [-1, 1].

    It computes with `digits` decimal digits, or in floats if that is 0.
    """
    max_magnitude = 1 + max(max(map(abs, z)) // abs(z[-1]) for z in rows)
    scaled = ((z, max_magnitude * abs(z[-1])) for z in rows)
    if not digits:
        floats = [array("d", [v / divisor for v in z]) for z, divisor in scaled]
        return find_min_norm_point(floats, 2.0**-46, initial_support)
    with decimal.localcontext(make_decimal_context(digits)):
        points = [[decimal.Decimal(v) / divisor for v in z] for z, divisor in scaled]
        coefficients, direction = find_min_norm_point(
            points, decimal.Decimal(10) ** (-7 * digits // 8), initial_support
        )
    return coefficients, [Fraction(value) for value in direction]
