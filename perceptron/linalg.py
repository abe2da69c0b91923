# perceptron-reference 5.0.0
"""The arithmetic that the two trainers share, followed by their input validation.

`sum`, `math.fsum` and `math.sumprod` each round differently, and one rounding can decide
a tie and so change the model. These loops fix the order of every operation.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from fractions import Fraction
    from typing import Any, NoReturn

    Number = float | Fraction  # type checkers accept an int as a float
    Vector = Sequence[Number]
    Rows = Sequence[Vector]


def net_input(w: "Vector", b: "Number", x: "Vector") -> "Number":
    """Return ((0 + w[0]*x[0]) + w[1]*x[1] + ...) + b, rounded at each step."""
    total: Number = 0
    for j in range(len(w)):
        total += w[j] * x[j]
    return ensure_finite(total + b)


def add_scaled_vector(w: "Vector", step: "Number", x: "Vector") -> "Vector":
    """Return w + step*x as a new list."""
    result = []
    for j in range(len(w)):
        result.append(w[j] + step * x[j])
    return ensure_all_finite(result)


def ensure_finite(value: "Number") -> "Number":
    """Return `value`, or raise OverflowError if it is infinite or NaN."""
    # value - value is 0 for a finite number. (math.isfinite fails on very large ints.)
    is_not_finite = value - value
    if is_not_finite:
        raise OverflowError("a net input or weight overflowed or is NaN")
    return value


def ensure_all_finite(values: "Vector") -> "Vector":
    """Return `values`, or raise OverflowError if one is infinite or NaN."""
    for value in values:
        if value - value:
            raise OverflowError("a net input or weight overflowed or is NaN")
    return values


# Input validation. The learning rules use nothing below this line.


def to_builtin(value: "Any") -> "Any":
    """Convert a NumPy scalar or array to built-in types, whose ints never overflow."""
    return value.tolist() if hasattr(value, "tolist") else value


def raise_invalid_value(name: str, expected: str, value: object,
                        error_type: "type[Exception]" = ValueError) -> "NoReturn":
    """Raise `error_type` with the message "`name` must be `expected`, not `value`"."""
    raise error_type("%s must be %s, not %s" % (name, expected, repr(value)[:60]))


def is_number(value: object) -> bool:
    """Return whether `value` is an int, a float or a Fraction."""
    # On MicroPython a bool is not an int, and an int has no denominator.
    return isinstance(value, (int, bool, float)) or hasattr(value, "denominator")


def validate_parameter(value: object, name: str) -> "Number":
    """Return `value` as a built-in finite number, or raise TypeError or ValueError."""
    number: Number = to_builtin(value)
    if not is_number(number):
        raise_invalid_value(name, "an int, float or Fraction", number, TypeError)
    if number - number:  # as in ensure_finite
        raise_invalid_value(name, "finite", number)
    return number


def validate_learning_rate(learning_rate: object) -> "Number":
    """Return `learning_rate` as a built-in number. Raise ValueError unless it is > 0."""
    rate = validate_parameter(learning_rate, "learning_rate")
    return rate if rate > 0 else raise_invalid_value("learning_rate", "above 0", rate)


def validate_margin(margin: "Number") -> "Number":
    """Return `margin` as a built-in number. Raise ValueError unless it is >= 0."""
    margin = validate_parameter(margin, "margin")
    return margin if margin >= 0 else raise_invalid_value("margin", "at least 0", margin)


def validate_int(value: object, name: str, minimum: int = 0) -> int:
    """Return `value` as an int of at least `minimum`, or raise TypeError or ValueError."""
    value = to_builtin(value)
    if type(value) is not int:
        raise_invalid_value(name, "an int", value, TypeError)
    if value < minimum:
        raise_invalid_value(name, "at least %d" % minimum, value)
    return value


def validate_limits(max_epochs: "int | None", max_updates: "int | None",
                    ) -> "tuple[int | None, int | None]":
    """Return both limits as built-in ints or None, or raise TypeError or ValueError."""
    return (None if max_epochs is None else validate_int(max_epochs, "max_epochs", 1),
            None if max_updates is None else validate_int(max_updates, "max_updates"))


def validate_bool(value: object, name: str) -> bool:
    """Return `value` as a built-in bool, or raise TypeError."""
    value = to_builtin(value)
    if type(value) is not bool:
        raise_invalid_value(name, "True or False", value, TypeError)
    return value


def validate_sequence(values: "Any", name: str) -> "Any":
    """Return `values`, as a list if it is an array. Raise if its items have no order."""
    values = to_builtin(values)
    if type(values) not in (list, tuple):
        if hasattr(values, "columns"):
            raise TypeError("%s must be a list or an array, not a data frame" % name)
        is_unordered = hasattr(values, "keys") or hasattr(values, "union")
        if is_unordered or isinstance(values, (str, bytes)) or values is None:
            raise_invalid_value(name, "a list", values, TypeError)
        if is_number(values):
            expected = "a list"
            if name.startswith("row 0"):
                expected += (" (X needs the shape (rows, features); for one feature, pass "
                             "[[v] for v in X])")
            raise_invalid_value(name, expected, values)
    return values


def validate_vector(x: "Vector", name: str) -> "Vector":
    """Return `x` as built-in numbers, uncopied if it is, or raise an error with `name`."""
    vector: Vector = validate_sequence(x, name)
    for value in vector:
        if type(value) is not float and type(value) is not int:
            vector = list(map(to_builtin, vector))
            if not all(map(is_number, vector)):
                raise_invalid_value(name, "numbers in the shape (features,)", vector)
            break
    return vector


def check_feature_count(name: str, x: "Vector", feature_count: int) -> None:
    """Raise ValueError unless the row `x` has `feature_count` values."""
    if len(x) != feature_count:
        raise_invalid_value(name, "of length %d" % feature_count, len(x))


def check_row_count(row_count: int, label_count: int) -> None:
    """Raise ValueError unless there are rows, and one label for each."""
    if row_count != label_count:
        raise ValueError("X has %d rows but y has %d labels" % (row_count, label_count))
    if not row_count:
        raise ValueError("X has no rows")


def compute_checked_net_input(w: "Vector", b: "Number", x: "Vector") -> "Number":
    """Validate `w`, `b` and the row `x`, and return the net input."""
    w, x = validate_vector(w, "w"), validate_vector(x, "the row x")
    check_feature_count("the row x", x, len(w))
    return net_input(w, validate_parameter(b, "b"), x)


def validate_training_data(X: "Rows", y: "Vector", labels: "Vector",
                           weights: "Vector | None") -> "tuple[Rows, Vector, Vector]":
    """Return `X`, `y` and a copy of `weights` (zeros if None) as built-in numbers."""
    rows, y = list(validate_sequence(X, "X")), list(validate_sequence(y, "y"))
    check_row_count(len(rows), len(y))
    if weights is None:
        weights = [0] * len(validate_vector(rows[0], "row 0 of X"))
    w = list(validate_vector(weights, "weights"))
    for i in range(len(rows)):
        name = "row %d of X" % i
        rows[i] = validate_vector(rows[i], name)
        check_feature_count(name, rows[i], len(w))
        if to_builtin(y[i]) not in labels:
            raise_invalid_value("the label of row %d" % i, "%d or 1" % labels[0], y[i])
    return rows, list(map(int, y)), w
