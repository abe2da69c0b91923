"""Convert arguments to built-in numbers and sequences, or raise an error.

NumPy values become built-in ones, so no fixed-width type enters the arithmetic. Data frames
and named rows become lists here. Throughout, `name` identifies an argument in error
messages, and a `feature_count` of 0 accepts any number of features.
"""

import math

from ..linalg import (
    check_feature_count,
    check_row_count,
    raise_invalid_value,
    validate_parameter,
    validate_sequence,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import hints as t

INT_OR_FLOAT = (float, int)
UNCOPIED_ROW_TYPES = ("tuple", "array")  # by name, as some ports have no `array`
MIN_SCREENED_ROWS = 24  # for a single pass; fewer do not repay the setup
# An object with any of these is read by dataframes.py. A lazy frame has the first, and
# would warn if its `columns` were accessed.
DATAFRAME_ATTRIBUTES = ("collect_schema", "columns", "column_names", "iloc", "to_pylist")


def validate_number(argument: object, name: str) -> "t.Number":
    """Return `argument` as a built-in int or float, or a Fraction.

    Raise TypeError for any other type, and ValueError if it is not finite.
    """
    value = validate_parameter(argument, name)
    if isinstance(value, (int, bool)):  # on MicroPython a bool is no int
        return int(value)
    return float(value) if isinstance(value, float) else value


def is_dataframe(values: object) -> bool:
    """Return whether `values` is a data frame, a record array, or a row or
    column of one.
    """
    for attribute in DATAFRAME_ATTRIBUTES:
        if hasattr(values, attribute):
            return True
    if isinstance(values, tuple):  # without dataframes.py, a named tuple goes by position
        return hasattr(values, "_fields") and import_dataframes() is not None
    return bool(getattr(getattr(values, "dtype", None), "names", None))


def import_dataframes() -> "t.Any":
    """Return the module `dataframes`, or None if this copy or interpreter lacks it."""
    try:
        from .._desktop import dataframes
    except ImportError:
        return None
    return dataframes


def import_screening() -> "t.Any":
    """Return the module `screening`, or None if this copy or interpreter cannot use it."""
    sumprod = getattr(math, "sumprod", None)  # CPython has it from 3.12
    if sumprod is None or hasattr(sumprod, "__code__"):  # one in Python is no faster
        return None
    try:
        from .._desktop import screening
    except ImportError:
        return None
    return screening


def import_batch_screening(rows: object) -> "t.Any":
    """Return the module `screening` if it is worth using for one pass over `rows`."""
    is_large = isinstance(rows, (list, tuple)) and len(rows) >= MIN_SCREENED_ROWS
    return import_screening() if is_large else None


def copy_with_names(
    values: "t.Vector", feature_names: "t.FeatureNames"
) -> "list[t.Number]":
    """Return `values` as a new list, which carries `feature_names` where
    that is possible.
    """
    dataframes = feature_names and import_dataframes()
    if not dataframes:
        return list(values)
    row: list[t.Number] = dataframes.make_named_row(
        values, dataframes.Header(feature_names)
    )
    return row


def validate_iterable(values: "t.Any", name: str) -> "t.Any":
    """Return `values` as a sequence or an iterator.

    Raise ValueError for a number, and TypeError for text, a set or any other object.
    """
    if type(values) in (list, tuple):
        return values
    if is_dataframe(values):
        from .._desktop.dataframes import read_values

        return read_values(values, name)
    values = validate_sequence(values, name)
    try:
        return values if type(values) is list else iter(values)
    except TypeError:
        pass
    raise_invalid_value(name, "a list", values, TypeError)


def extract_rows(
    X: object, feature_names: "t.FeatureNames"
) -> "tuple[t.Any, t.FeatureNames]":
    """Return the unvalidated rows of `X`, and `feature_names` or else a data frame's."""
    if is_dataframe(X):
        from .._desktop.dataframes import read_rows

        return read_rows(X, feature_names)
    return validate_iterable(X, "X"), feature_names


def convert_row_to_list(
    x: "t.Any", feature_names: "t.FeatureNames", row_index: "int | None" = None
) -> "list[t.Any]":
    """Return `x` as a new list, in the order of `feature_names` if `x` has names too."""
    if not hasattr(x, "get_values_by_name"):
        # a series becomes a row that carries its names
        x = validate_iterable(x, format_row_name(row_index))
    values: list[t.Any] = (
        x.get_values_by_name(feature_names) if hasattr(x, "get_values_by_name") else list(x)
    )
    return values


def get_feature_names(x: "t.Any") -> "t.FeatureNames":
    """Return the feature names of the row `x`, or None if it has none."""
    if is_dataframe(x):
        x = validate_iterable(x, "the row")
    return getattr(x, "feature_names", None)


def format_row_name(row_index: "int | None") -> str:
    """Return the name of the row at `row_index` for an error message."""
    return "the row" if row_index is None else "row %d" % row_index


def validate_numbers(values: object, name: str) -> "list[t.Number]":
    """Return `values` as a new list of finite numbers. Raise ValueError if it is empty."""
    result = []
    for j, value in enumerate(validate_iterable(values, name)):
        if type(value) is not float or value - value:
            value = validate_number(value, "%s, column %d" % (name, j))
        result.append(value)
    return result or raise_invalid_value(name, "one or more numbers", values)


def validate_row(
    x: "t.Any",
    feature_count: int,
    feature_names: "t.FeatureNames",
    row_index: "int | None" = None,
) -> "t.Vector":
    """Return `x` as `feature_count` finite numbers, or raise TypeError or ValueError.

    A row of built-in numbers is not copied.
    """
    result: list[t.Number] = x
    if type(x) is not list and type(x).__name__ not in UNCOPIED_ROW_TYPES:
        result = convert_row_to_list(x, feature_names, row_index)
    if len(result) != feature_count and feature_count:
        check_feature_count(format_row_name(row_index), result, feature_count)
    for value in result:
        if type(value) is not int and (type(value) is not float or value - value):
            return validate_numbers(result, format_row_name(row_index))
    return result or validate_numbers(result, format_row_name(row_index))


class ValidatedRows:
    """Marks `rows` that need no validation, because the commands built them."""

    def __init__(self, rows: "t.Rows") -> None:
        self.rows = rows


def validate_rows(
    argument: object, feature_count: int, feature_names: "t.FeatureNames"
) -> "tuple[t.Rows, t.FeatureNames]":
    """Return the rows of `argument`, all of one length, and their feature names.

    The names are `feature_names`, or else the first that a data frame or a row provides.
    Raise TypeError or ValueError for an invalid row.
    """
    if isinstance(argument, ValidatedRows):
        return argument.rows, feature_names
    X, feature_names = extract_rows(argument, feature_names)
    screening = import_batch_screening(X)
    if screening and screening.are_valid_rows(X, feature_count):
        return X, feature_names
    is_streamed = not isinstance(X, (list, tuple))  # an iterator may reuse one buffer
    result: t.Any = [] if is_streamed else X
    for i, argument in enumerate(X):
        x = validate_row(argument, feature_count, feature_names, i)
        feature_count = feature_count or len(x)
        if is_streamed:
            result.append(list(x))
        if x is not argument:
            feature_names = feature_names or get_feature_names(argument)
            if result is X:
                result = list(X)
            result[i] = x
    return result, feature_names


def validate_targets(argument: object, row_count: int) -> "t.Sequence[t.Any]":
    """Return `argument` as a sequence of labels.

    Raise ValueError unless it has `row_count` items, and at least one.
    """
    y = validate_iterable(argument, "y")
    if type(y) not in (list, tuple):
        y = list(y)
    check_row_count(row_count, len(y))
    return y  # type: ignore[no-any-return]


def validate_binary_labels(
    argument: object, row_count: int, negative: int
) -> "t.Sequence[int]":
    """Return `argument` as `row_count` labels that are `negative` or 1.

    A list of built-in ints is not copied. Raise TypeError or ValueError for any other
    label.
    """
    y = validate_targets(argument, row_count)
    if set(map(type, y)) == {int} and set(y) <= {negative, 1}:
        return y
    name = "the label of row %d"
    y = [validate_number(value, name % i) for i, value in enumerate(y)]
    for i, value in enumerate(y):
        if value not in (negative, 1):
            expected = "%d or 1" % negative
            if len(set(y)) == 2:
                expected += " (use [1 if v == %r else %d for v in y])" % (max(y), negative)
            raise_invalid_value(name % i, expected, value)
    return [int(value) for value in y]
