"""The result of `decide`, and its description."""

import decimal
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Optional, Union

Real = Union[float, Fraction]


@dataclass(frozen=True, repr=False)
class Verdict:
    """The decision and its certificate. The fields of the other outcome are None."""

    separable: bool
    weights: Optional[list[Real]] = None  # y * (w.x + b) > 0 on every row, exactly
    bias: Optional[Real] = None
    margin: Optional[Real] = None  # min y * (w.x + b) / |(w, b)|; within 0.1% of optimal
    radius: Optional[Real] = None  # max |(x, 1)|
    mistake_bound: Optional[int] = None  # (radius / margin) ** 2, rounded down
    overlap: Optional[dict[int, int]] = None  # sum of weight * z is 0
    float_mistake_bound: Optional[int] = None  # in doubles; None if rounding is too coarse

    def __bool__(self) -> bool:
        return self.separable

    def __repr__(self) -> str:
        if self.overlap:
            rows = ", ".join(map(str, self.overlap))
            return (
                f"Not separable: rows {rows} (counting from 0) contradict each other. "
                "No hyperplane separates them, so in exact arithmetic "
                "training never converges."
            )
        return (
            f"Separable: a hyperplane classifies every row correctly. {format_bounds(self)}"
        )


def format_bounds(verdict: Verdict) -> str:
    """Return the margin and the mistake bounds of a separable `verdict` as sentences."""
    in_doubles = "In doubles, rounding or overflow is too large for a bound."
    if verdict.float_mistake_bound is not None:
        in_doubles = (
            f"In doubles it needs at most {format_number(verdict.float_mistake_bound)}."
        )
    return (
        f"Counting the bias as a weight, the margin is {format_number(verdict.margin)}. "
        f"From zero and in exact arithmetic, the sign trainer needs at most "
        f"{format_number(verdict.mistake_bound)} updates. {in_doubles}"
    )


def make_decimal_context(digits: int) -> decimal.Context:
    """Return a context of `digits` digits that is independent of the caller's."""
    traps = [decimal.DivisionByZero, decimal.InvalidOperation]
    return decimal.Context(
        digits, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, traps=traps
    )


def compute_square_root(square: Fraction) -> Real:
    """Return the root of `square`: a float, or a Fraction if it is outside their range."""
    context = make_decimal_context(30)
    value = Fraction(context.sqrt(context.divide(square.numerator, square.denominator)))
    return float(value) if 1e-300 < value < 1e300 else value


def format_number(value: Any) -> str:
    """Return `value`, of any magnitude, as short text."""
    if isinstance(value, int) and value < 10**15:
        return f"{value:,}"
    return f"{make_decimal_context(3).divide(*value.as_integer_ratio()):g}"
