"""Find the minimum-norm point of a convex hull, in inexact arithmetic.

`separability.decide` verifies the result, so an error here cannot change a verdict.

Append a 1 to each point z to get a column a = (z, 1), and let f = (0, ..., 0, 1). The
coefficients u >= 0 that bring the sum of u[i] * a[i] closest to f are proportional to those
of the minimum-norm point, and the residual r points from it to the origin. That is
non-negative least squares, solved by the active-set method of Lawson and Hanson: add the
column with the largest gradient, remove any whose coefficient reaches zero, and repeat. It
uses a QR decomposition, since a Gram matrix would lose half of the digits.

The numbers are all floats or all Decimals, and are annotated as `Any`.
"""

import math
from collections.abc import Sequence
from heapq import nlargest
from operator import mul
from typing import Any


def compute_dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    """Return the dot product of `a` and `b`, truncated to the shorter of the two."""
    return sum(map(mul, a, b))


def compute_norm(a: Sequence[Any]) -> Any:
    """Return the Euclidean norm of `a`."""
    return math.hypot(*a) if isinstance(a[0], float) else compute_dot(a, a).sqrt()


class QRDecomposition:
    """A = QR for the active columns. `rows[i]` is column i of Q, and then row i of R."""

    def __init__(self, size: int, one: Any) -> None:
        self.size = size
        self.rows = [[one * (i == j) for j in range(size)] for i in range(size)]
        self.active_set: list[int] = []

    def add_column(self, index: int, column: Sequence[Any]) -> None:
        """Append `column`, which is that of the point at `index`, to the active set."""
        for row in self.rows:
            row.append(compute_dot(row, column))
        last = len(self.active_set)
        self.active_set.append(index)
        for i in range(self.size - 1, last, -1):
            self.rotate_rows(i, last)

    def remove_column(self, position: int) -> None:
        """Remove the column at `position` in the active set."""
        del self.active_set[position]
        for row in self.rows:
            del row[self.size + position]
        for j in range(position, len(self.active_set)):
            self.rotate_rows(j + 1, j)

    def rotate_rows(self, i: int, j: int) -> None:
        """Apply a Givens rotation to rows i - 1 and i, so that R[i][j] becomes zero."""
        upper, lower, k = self.rows[i - 1], self.rows[i], self.size + j
        if lower[k]:
            radius = compute_norm((upper[k], lower[k]))
            c, s = upper[k] / radius, lower[k] / radius
            self.rows[i - 1] = [c * p + s * q for p, q in zip(upper, lower)]
            self.rows[i] = [c * q - s * p for p, q in zip(upper, lower)]
            self.rows[i][k] *= 0

    def solve_least_squares(self) -> list[Any]:
        """Return the unconstrained coefficients that come closest to f."""
        coefficients: list[Any] = []
        for i in reversed(range(len(self.active_set))):
            row, k = self.rows[i], self.size + i
            coefficients.insert(
                0, (row[self.size - 1] - compute_dot(row[k + 1 :], coefficients)) / row[k]
            )
        return coefficients

    def compute_residual(self) -> list[Any]:
        """Return the component of f orthogonal to the columns, without cancellation."""
        free = [row[: self.size] for row in self.rows[len(self.active_set) :]]
        parts = [q[-1] for q in free]
        return [compute_dot(parts, column) for column in zip(*free)]


def find_min_norm_point(
    points: Sequence[Sequence[Any]], tolerance: Any, initial_support: Sequence[int]
) -> tuple[dict[int, Any], list[Any]]:
    """Return the minimum-norm point's coefficients by index, and its unit direction.

    The direction is empty if the hull seems to contain the origin. The coordinates of
    `points` must be in [-1, 1]. A value below `tolerance` counts as zero. The indexes in
    `initial_support` are tried first.
    """
    one = type(tolerance)(1)
    size = len(points[0]) + 1
    decomposition = QRDecomposition(size, one)
    coefficients: list[Any] = []
    candidates = list(initial_support)
    visited = set()
    while True:
        r = decomposition.compute_residual()
        if not r or compute_norm(r) <= tolerance:
            return dict(zip(decomposition.active_set, coefficients)), []
        # Scanning all points is expensive, so one scan finds candidates for many steps.
        min_gradient = tolerance * compute_norm(r) - r[-1]
        best = select_best_points(
            points, set(candidates).difference(decomposition.active_set), r, min_gradient, 1
        )
        if not best:
            others = set(range(len(points))).difference(decomposition.active_set)
            best = select_best_points(points, others, r, min_gradient, 2 * size)
            candidates = best + decomposition.active_set
        support = frozenset(decomposition.active_set)
        if not best or support in visited:  # only rounding can repeat a support
            norm = compute_norm(r[:-1])
            direction = [-value / norm for value in r[:-1]] if norm else []
            return dict(zip(decomposition.active_set, coefficients)), direction
        visited.add(support)
        decomposition.add_column(best[0], [*points[best[0]], one])
        coefficients = restore_feasibility(decomposition, [*coefficients, 0 * one])


def select_best_points(
    points: Sequence[Sequence[Any]],
    indexes: set[int],
    r: list[Any],
    min_gradient: Any,
    count: int,
) -> list[int]:
    """Return up to `count` of `indexes`, by largest product with r over `min_gradient`."""
    gradients = [
        (gradient, i)
        for i in indexes
        if (gradient := sum(map(mul, points[i], r))) > min_gradient
    ]
    return [i for _, i in nlargest(count, gradients)]


def restore_feasibility(
    decomposition: QRDecomposition, coefficients: list[Any]
) -> list[Any]:
    """Move `coefficients` to the optimum, removing each column that reaches zero."""
    while True:
        optimum = decomposition.solve_least_squares()
        step_limits = [
            (u / (u - g) if u > 0 else 0, i)
            for i, (u, g) in enumerate(zip(coefficients, optimum))
            if not g > 0
        ]
        if not step_limits:
            return optimum
        step, blocking_index = min(step_limits)
        coefficients = [u + step * (g - u) for u, g in zip(coefficients, optimum)]
        del coefficients[blocking_index]
        decomposition.remove_column(blocking_index)
