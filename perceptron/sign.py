# perceptron-reference 5.0.0
"""The sign trainer: labels -1 and +1. It runs until an epoch makes no update.

`X` is a list of rows, `y` their labels, `w` the weights and `b` the bias.

>>> w, b = train([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
>>> w, b, predict(w, b, [5, 2])
([1, 1], -3, 1)
"""

from .linalg import (add_scaled_vector, compute_checked_net_input, ensure_finite,
                     net_input, validate_learning_rate, validate_limits,
                     validate_margin, validate_training_data)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from .linalg import Number, Rows, Vector


def predict(w: "Vector", b: "Number", x: "Vector") -> int:
    """Return the label of the row `x`: +1 if w.x + b >= 0, and otherwise -1."""
    return 1 if compute_checked_net_input(w, b, x) >= 0 else -1


def rule(X: "Rows", y: "Vector", rows: "Iterable[int]", w: "Vector", b: "Number",
         learning_rate: "Number", margin: "Number" = 0,
         ) -> "Iterator[tuple[int, Vector, Number]]":
    """Visit the row indexes in `rows`, and yield (row index, w, b) after each update.

    y * (w.x + b) must exceed `margin`, so a row on the hyperplane is a mistake.
    """
    for i in rows:
        if y[i] * net_input(w, b, X[i]) <= margin:
            step = learning_rate * y[i]
            w, b = add_scaled_vector(w, step, X[i]), ensure_finite(b + step)
            yield i, w, b


def steps(X: "Rows", y: "Vector", *, learning_rate: "Number" = 1, margin: "Number" = 0,
          max_epochs: "int | None" = 100_000, max_updates: "int | None" = 1_000_000,
          ) -> "Iterator[tuple[int, int, Vector, Number]]":
    """Train like `train`, and yield (epoch, row index, w, b) after each update."""
    X, y, w = validate_training_data(X, y, (-1, 1), None)
    learning_rate, margin = validate_learning_rate(learning_rate), validate_margin(margin)
    max_epochs, max_updates = validate_limits(max_epochs, max_updates)
    b: Number = 0
    epoch = update_count = 0
    while True:
        epoch, previous_count = epoch + 1, update_count
        for i, w, b in rule(X, y, range(len(X)), w, b, learning_rate, margin):
            update_count += 1
            yield epoch, i, w, b
        if update_count == previous_count:
            return
        limit = find_reached_limit(epoch, update_count, max_epochs, max_updates)
        if limit:
            raise NotConverged(
                "reached %s after %d epochs and %d updates. If the data is linearly "
                "separable, center the features, or pass None for the limit"
                % (limit, epoch, update_count))


def train(X: "Rows", y: "Vector", *, learning_rate: "Number" = 1, margin: "Number" = 0,
          max_epochs: "int | None" = 100_000, max_updates: "int | None" = 1_000_000,
          ) -> "tuple[Vector, Number]":
    """Train from zero, and return (w, b) that classify every row of `X` correctly.

    Raise NotConverged at `max_epochs` or `max_updates`; None means no limit. Raise
    ValueError or TypeError for an invalid argument, and OverflowError on overflow.
    """
    for _, _, w, b in steps(X, y, learning_rate=learning_rate, margin=margin,
                            max_epochs=max_epochs, max_updates=max_updates):
        pass  # there is always an update: from zero, the first net input is 0
    return w, b


def find_reached_limit(epoch: int, update_count: int, max_epochs: "int | None",
                       max_updates: "int | None") -> "str | None":
    """Return the name and value of the limit that training has reached, or None."""
    if max_epochs is not None and epoch >= max_epochs:
        return "max_epochs=%s" % max_epochs
    if max_updates is not None and update_count > max_updates:
        return "max_updates=%s" % max_updates
    return None


class NotConverged(RuntimeError):
    """Training stopped at a limit or a cycle. SignPerceptron sets these attributes."""

    model: "Any" = None
    cycled = False
