# perceptron-reference 5.0.0
"""The threshold trainer: labels 0 and 1. It runs a fixed number of epochs.

`X` is a list of rows, `y` their labels, `w` the weights and `b` the bias.

>>> w, b, errors = train([[0], [1]], [0, 1], learning_rate=1, epochs=3)
>>> w, b, errors, predict(w, b, [1])
([1], 0, [1, 1, 0], 1)
"""

from .linalg import (add_scaled_vector, compute_checked_net_input, ensure_finite,
                     net_input, validate_bool, validate_int, validate_learning_rate,
                     validate_parameter, validate_training_data)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .linalg import Number, Rows, Vector


def predict(w: "Vector", b: "Number", x: "Vector", threshold: "Number" = 0.5) -> int:
    """Return the label of the row `x`: 1 if w.x + b >= threshold, and otherwise 0."""
    threshold = validate_parameter(threshold, "threshold")
    return 1 if compute_checked_net_input(w, b, x) >= threshold else 0


def rule(X: "Rows", y: "Vector", rows: "Iterable[int]", w: "Vector", b: "Number",
         learning_rate: "Number", threshold: "Number", batch: bool,
         ) -> "Iterator[tuple[int, Vector, Number]]":
    """Visit the row indexes in `rows`, and yield (row index, w, b) after each update.

    With `batch`, every prediction uses the initial `w` and `b`.
    """
    prediction_w, prediction_b = w, b
    for i in rows:
        prediction = 1 if net_input(prediction_w, prediction_b, X[i]) >= threshold else 0
        if prediction != y[i]:
            step = learning_rate * (y[i] - prediction)
            w, b = add_scaled_vector(w, step, X[i]), ensure_finite(b + step)
            yield i, w, b
            if not batch:
                prediction_w, prediction_b = w, b


def steps(X: "Rows", y: "Vector", *, learning_rate: "Number" = 0.01, epochs: int = 100,
          threshold: "Number" = 0.5, batch: bool = False, weights: "Vector | None" = None,
          bias: "Number" = 0) -> "Iterator[tuple[int, int, Vector, Number]]":
    """Train like `train`, and yield (epoch, row index, w, b) after each update."""
    X, y, w = validate_training_data(X, y, (0, 1), weights)
    b, batch = validate_parameter(bias, "bias"), validate_bool(batch, "batch")
    learning_rate = validate_learning_rate(learning_rate)
    threshold = validate_parameter(threshold, "threshold")
    for epoch in range(1, validate_int(epochs, "epochs", 1) + 1):
        for i, w, b in rule(X, y, range(len(X)), w, b, learning_rate, threshold, batch):
            yield epoch, i, w, b


def train(X: "Rows", y: "Vector", *, learning_rate: "Number" = 0.01, epochs: int = 100,
          threshold: "Number" = 0.5, batch: bool = False, weights: "Vector | None" = None,
          bias: "Number" = 0) -> "tuple[Vector, Number, list[int]]":
    """Train from `weights` (zeros if None) and `bias`, and return (w, b, errors).

    `errors` has the number of mistakes in each epoch. Raise ValueError or TypeError for
    an invalid argument, and OverflowError on overflow.
    """
    X, y, w = validate_training_data(X, y, (0, 1), weights)
    b, errors = validate_parameter(bias, "bias"), [0] * validate_int(epochs, "epochs", 1)
    for epoch, _, w, b in steps(X, y, learning_rate=learning_rate, epochs=epochs,
                                threshold=threshold, batch=batch, weights=w, bias=b):
        errors[epoch - 1] += 1
    return w, b, errors
