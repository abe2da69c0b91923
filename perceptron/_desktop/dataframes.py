"""Read data frames (pandas, polars, Arrow), record arrays and named tuples.

A model that has feature names selects columns by name. Generated names, such as those of a
data frame made from an array, fall back to position if they do not match.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Optional

Names = Optional[list[str]]


class Header:
    """The column `names` that rows share, and their last match with a model's names."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.cached_match: tuple[list[str], Optional[list[int]]] = names, None


class NamedRow(list[Any]):
    """A row that carries its column names. validation.py calls its methods."""

    header: Header
    __slots__ = ("header",)

    def tolist(self) -> list[Any]:
        """Return a built-in list, which the rules index faster."""
        return self[:]

    @property
    def feature_names(self) -> Names:
        """The column names, or None if the row's length has changed."""
        return self.header.names if len(self) == len(self.header.names) else None

    def get_values_by_name(self, expected_names: Names) -> list[Any]:
        """Return a built-in list, in the order of `expected_names` unless that is None."""
        header = self.header
        if not expected_names or len(self) != len(header.names):
            return self[:]
        cached_names, column_indexes = header.cached_match
        if cached_names != expected_names:
            _, column_indexes = header.cached_match = (
                expected_names,
                match_columns(header.names, expected_names, "the row"),
            )
        return [self[j] for j in column_indexes] if column_indexes else self[:]

    def __reduce__(self) -> tuple[Any, ...]:
        return make_named_row, (self[:], self.header)


def make_named_row(values: Iterable[Any], header: Header) -> NamedRow:
    """Return a row of `values` that has the names of `header`."""
    row = NamedRow(values)
    row.header = header
    return row


def read_rows(X: Any, expected_names: Names) -> tuple[list[Any], Names]:
    """Return the rows of `X` and their names: `expected_names`, or else those of `X`."""
    if not is_table(X, "X"):  # each value is a row, so the index has no column names
        return list(read_values(X, "X")), expected_names
    rows, names = read_table(X, "X")
    column_indexes = match_columns(names, expected_names, "X") if expected_names else None
    if column_indexes:
        rows = ([x[j] for j in column_indexes] for x in rows)
    return list(rows), expected_names or names


def read_values(values: Any, name: str) -> list[Any]:
    """Return a named row, a series, an Arrow array or a one-column table as a list.

    Raise ValueError if `values` has several columns.
    """
    if is_table(values, name):
        rows, names = read_table(values, name)
        if len(names) != 1:
            raise ValueError(f"{name} must be a list or one column, not {str(names)[:60]}")
        return [value for (value,) in rows]
    if hasattr(values, "_fields"):  # a named tuple
        return make_named_row(values, Header(normalize_names(values._fields)))
    if get_record_names(values):
        return make_named_row(values.tolist(), Header(get_record_names(values)))
    if hasattr(values, "iloc"):
        return make_named_row(values.tolist(), Header(normalize_names(values.index)))
    return list(values.to_pylist())


def is_table(values: Any, name: str) -> bool:
    """Return whether `values` has rows and columns. Raise TypeError for a lazy frame."""
    if isinstance(values, tuple):  # a named tuple, whatever its fields are called
        return False
    if hasattr(type(values), "collect"):
        raise TypeError(f"{name} is a lazy frame: call its collect() first")
    if get_record_names(values):
        return bool(values.ndim)
    return hasattr(values, "columns") and getattr(values, "ndim", 2) != 1


def get_record_names(values: Any) -> list[str]:
    """Return the field names of a NumPy record or record array, or [] for any other."""
    dtype = values.dtype if hasattr(type(values), "dtype") else None
    return normalize_names(getattr(dtype, "names", None) or ())


def read_table(frame: Any, name: str) -> tuple[Any, list[str]]:
    """Return the rows and column names of `frame`.

    Unlike `to_numpy`, these methods keep each column's type. Raise TypeError for an unknown
    library.
    """
    if labels := get_record_names(frame):
        rows = frame.tolist()
    elif hasattr(type(frame), "itertuples"):
        rows, labels = frame.itertuples(False, None), frame.columns
    elif hasattr(type(frame), "iter_rows"):
        rows, labels = frame.iter_rows(), frame.columns
    elif hasattr(type(frame), "to_pylist"):
        rows = zip(*(values.to_pylist() for values in frame.columns))
        labels = frame.column_names
    else:  # iterating over an unknown data frame may yield its columns
        kinds = "rows, or a frame of pandas, polars or Arrow"
        raise TypeError(f"{name} must be {kinds}, not {str(type(frame))[:60]}")
    return map(list, rows), normalize_names(labels)


def normalize_names(labels: Sequence[object]) -> list[str]:
    """Return the column `labels` as stripped strings."""
    return [str(label).strip() for label in labels]


def match_columns(
    names: list[str], expected_names: list[str], name: str
) -> Optional[list[int]]:
    """Return the index in `names` of each of `expected_names`, or None to go by position.

    Raise ValueError if a name is missing or duplicated.
    """
    if names == expected_names:
        return None
    index_by_name = {name: j for j, name in enumerate(names)}
    missing = [name for name in expected_names if name not in index_by_name]
    if missing and (are_generated_names(names) or are_generated_names(expected_names)):
        return None
    counts = Counter(names + expected_names)
    unmatched = missing or [name for name in expected_names if counts[name] > 2]
    if unmatched:
        raise ValueError(
            f"{name} has {'no' if missing else 'no single'} column {unmatched[0]!r}; the "
            f"model needs {str(expected_names)[:200]}. To go by position, pass a list or "
            "an array"
        )
    return [index_by_name[name] for name in expected_names]


def are_generated_names(names: list[str]) -> bool:
    """Return whether `names` are the defaults of pandas, polars, Arrow or the
    `train` command.
    """
    return any(
        all(name == f"{prefix}{j}" for j, name in enumerate(names, first))
        for prefix, first in (
            ("", 0),
            ("column_", 0),
            ("column_", 1),
            ("column ", 1),
            ("f", 0),
        )
    )
