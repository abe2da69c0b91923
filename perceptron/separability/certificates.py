"""Verify the result of the search in exact integer arithmetic."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, Optional

from .nnls import compute_dot
from .verdict import Verdict, compute_square_root

IntegerPoint = Sequence[int]  # a row times a positive int, which is abs(point[-1])


def clear_denominators(values: Sequence[Any]) -> tuple[list[int], int]:
    """Return `values` as integer numerators, and their common denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    scale = math.lcm(*[q for _, q in ratios])
    return [p * (scale // q) for p, q in ratios], scale


def verify_separator(
    rows: list[IntegerPoint], coefficients: dict[int, Any], normal: list[Any]
) -> Optional[Verdict]:
    """Return a Verdict if `normal` separates `rows` within 0.05% of the optimal margin."""
    if not normal or not coefficients:
        return None
    v, _ = clear_denominators(normal)
    functional_margin = find_extreme_ratio(
        -1, ((compute_dot(v, z), abs(z[-1])) for z in rows)
    )
    if functional_margin <= 0:
        return None
    margin_squared = functional_margin**2 / compute_dot(v, v)
    # No margin exceeds the norm of a point in the hull, such as this one.
    hull_weights = {i: abs(Fraction(u)) for i, u in coefficients.items()}
    counts, scale = clear_denominators(
        [u / abs(rows[i][-1]) for i, u in hull_weights.items()]
    )
    point = [
        compute_dot(counts, column) for column in zip(*(rows[i] for i in coefficients))
    ]
    total = scale * sum(hull_weights.values())
    if margin_squared * total**2 < Fraction(999, 1000) * compute_dot(point, point):
        return None
    radius_squared = find_extreme_ratio(1, ((compute_dot(z, z), z[-1] ** 2) for z in rows))
    return Verdict(
        True,
        normal[:-1],
        normal[-1],
        compute_square_root(margin_squared),
        compute_square_root(radius_squared),
        radius_squared // margin_squared,
        float_mistake_bound=compute_float_bound(
            radius_squared, margin_squared, len(normal) - 1
        ),
    )


def verify_overlap(rows: list[IntegerPoint], support: list[int]) -> Optional[Verdict]:
    """Return a Verdict if a positive combination of the rows in `support` is zero."""
    # Bareiss's elimination keeps every entry an integer: each division is exact.
    pending = [list(column) for column in zip(*(rows[i] for i in support))]
    pending = [
        [v // g for v in equation] for equation in pending if (g := math.gcd(*equation))
    ]
    solved: list[list[int]] = []  # the echelon form, each row from its diagonal on
    previous = 1
    while pivot := next((equation for equation in pending if equation[0]), None):
        if len(pivot) == 1:
            return None
        pending.remove(pivot)
        pending = [
            [
                (pivot[0] * v - equation[0] * p) // previous
                for v, p in zip(equation[1:], pivot[1:])
            ]
            for equation in pending
        ]
        solved.append(pivot)
        previous = pivot[0]
    # The next row depends on those before it. By Cramer's rule its weights are integers.
    counts = [abs(previous)]
    for equation in reversed(solved):
        counts.insert(0, -compute_dot(equation[1:], counts) // equation[0])
    used = {i: count for i, count in zip(support, counts) if count}
    sums = [
        compute_dot(list(used.values()), column) for column in zip(*(rows[i] for i in used))
    ]
    if not used or min(used.values()) < 0 or any(sums):
        return None
    weights = {i: count * abs(rows[i][-1]) for i, count in used.items()}
    divisor = math.gcd(*weights.values())
    return Verdict(False, overlap={i: count // divisor for i, count in weights.items()})


def find_extreme_ratio(sign: int, ratios: Iterator[tuple[int, int]]) -> Fraction:
    """Return the maximum p/q of `ratios` if `sign` is 1, or the minimum if it is -1."""
    best_p, best_q = next(ratios)
    for p, q in ratios:
        if sign * (p * best_q - best_p * q) > 0:
            best_p, best_q = p, q
    return Fraction(best_p, best_q)


def compute_float_bound(
    radius_squared: Fraction, margin_squared: Fraction, feature_count: int
) -> Optional[int]:
    """Return the bound F2 of the spec for a learning rate of 1, or None if it has none."""
    epsilon = Fraction(1, 2**53)
    B = radius_squared / margin_squared
    # A row may first have to be rounded to doubles, which moves it by epsilon * R at most.
    margin_loss = epsilon * (math.isqrt(math.ceil(B)) + 1)
    if margin_loss >= 1:
        return None
    B *= ((1 + epsilon) / (1 - margin_loss)) ** 2
    root_B = math.isqrt(math.ceil(B)) + 1
    delta = epsilon * (4 * B + 6 * (feature_count + 2) * root_B)
    # a net input reaches 2 R**2 sqrt(B) at most
    may_overflow = radius_squared * root_B > 2**1020
    return None if delta >= 1 or may_overflow else B // (1 - delta)
