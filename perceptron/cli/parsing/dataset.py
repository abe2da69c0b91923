"""The labels and features of a table, for `train` and `check`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .cells import MissingValues, is_text
from .features import (
    format_column_argument,
    format_features_option,
    reject_sorted_features,
    select_features,
)
from .labels import LabelParser, sort_labels
from .messages import COMBINE_ADVICE, format_count, format_list, quote_text
from .numeric import iter_numeric_rows, parse_decimals
from .table import Source, Table, read_table
lazy from ...separability import describe_excess_features, to_integer_point


class ColumnRoles(NamedTuple):
    """The index of the label column, those of the features, and the excluded ones."""

    label: int
    features: list[int]
    excluded_columns: dict[int, str]


class ParsedRows(NamedTuple):
    """Each row's line number, label and features.

    The features are None if any is missing.
    """

    lines: list[int]
    names: list[str | None]
    X: list[Sequence[float] | None]
    dropped_rows: list[DroppedRow]
    # if asked for, the complete rows for `decide_integer_points`
    points: list[Sequence[int]]


class Dataset:
    """The complete rows `X`, their `lines`, and in `y` their indexes into `labels`."""

    def __init__(self, table: Table, columns: ColumnRoles, rows: ParsedRows) -> None:
        self.table = table
        self.label, self.features, self.excluded_columns = columns
        self.points = rows.points
        self.columns_with_missing = sorted(
            {j for row in rows.dropped_rows for j in row.columns}
        )
        self.dropped_lines = [
            line for line, x in zip(rows.lines, rows.X, strict=True) if x is None
        ]
        self.lines = [
            line for line, x in zip(rows.lines, rows.X, strict=True) if x is not None
        ]
        self.X = [x for x in rows.X if x is not None]
        names = [name for name, x in zip(rows.names, rows.X, strict=True) if name and x]
        self.labels = sort_labels(names)
        index_by_label = {name: k for k, name in enumerate(self.labels)}
        self.y = [index_by_label[name] for name in names]

    def count_lines(self) -> dict[str, int]:
        """Return the number of the file's lines of each kind."""
        counts = {
            "header": int(bool(self.table.header)),
            "data": len(self.lines),
            "dropped": len(self.dropped_lines),
            "continuing a quoted cell": len(self.table.text.continuation_lines),
        }
        return counts | {"skipped": self.table.line_count - sum(counts.values())}

    def reject_single_class(self) -> None:
        """Raise InputError if every row has the same label."""
        if len(self.labels) < 2:
            reason = f"every row has the label {quote_text(self.labels[0])}"
            self.table.raise_error(
                reason + ": add others, or use --label", column=self.label
            )

    def list_tasks(self) -> list[tuple[int, str]]:
        """Return the positive class and the name of each binary classification task."""
        if len(self.labels) == 2:
            return [(1, f"{self.labels[0]} against {self.labels[1]}")]
        return [(k, f"{name} against the rest") for k, name in enumerate(self.labels)]


def read_dataset(source: Source, label: str | None = None, exact: bool = False) -> Dataset:
    """Read `source`, or raise InputError.

    `label` is --label, and `exact` fills `points`.
    """
    has_requested_features = bool(source.features)
    table = open_table(source, label)
    columns = resolve_columns(table, source, label)
    labels = LabelParser(table, columns.label)
    rows = read_rows(table, columns, labels, has_requested_features, exact)
    reject_ambiguous_missing_label(table, columns.label, rows.dropped_rows, len(rows.X))
    labels.reject_summary_rows(rows.lines, rows.names, rows.X)
    data = Dataset(table, columns, rows)
    kept_labels = [data.labels[k] for k in data.y]
    reject_depleted_classes(
        table,
        data.features,
        rows.dropped_rows,
        Counter(kept_labels),
        has_requested_features,
    )
    reject_dropped_majority(data, rows.dropped_rows)
    if label is None:
        labels.reject_continuous_target(kept_labels, data.X)
        data.reject_single_class()
    if not has_requested_features:
        reject_sorted_features(table, data.features, data.X, data.y)
    return data


def open_table(source: Source, label: str | None) -> Table:
    """Read `source`, whose header should have the names that the options use."""
    option_names = [*source.features, *source.ignore, label or ""]
    table = read_table(
        source, MissingValues(source.missing), list(filter(is_text, option_names))
    )
    if len(table.names) < 2:
        table.raise_error(
            "found one column; separate cells by commas, semicolons or tabs. "
            + COMBINE_ADVICE
        )
    table.reject_ambiguous_header(3)
    return table


def resolve_columns(table: Table, source: Source, label: str | None) -> ColumnRoles:
    """Resolve the options' columns. The default label is the last that is not ignored."""
    ignored = list(map(table.resolve_column, source.ignore))
    last = max(set(range(len(table.names))).difference(ignored), default=0)
    column = last if label is None else table.resolve_column(label)
    requested = list(map(table.resolve_column, source.features))
    return ColumnRoles(column, *select_features(table, column, requested, ignored))


def read_rows(
    table: Table,
    columns: ColumnRoles,
    labels: LabelParser,
    has_requested_features: bool,
    exact: bool,
) -> ParsedRows:
    """Convert the text of `table` to numbers and labels, and then free the text."""
    label, features, _ = columns
    make_point = make_point_parser(table, features) if exact else None
    rows = ParsedRows([], [], [], [], [])
    advice = "" if has_requested_features else ", or exclude the column with --ignore {}"
    for line, cells, x in iter_numeric_rows(table, features, advice):
        name = labels.parse_label(cells[label], line)
        if x is None or name is None:
            if not any(cells):
                continue
            missing_columns = [
                j for j in features if table.missing_values.is_missing_number(cells[j])
            ]
            rows.dropped_rows.append(
                DroppedRow(cells[label], name, missing_columns + [label] * (name is None))
            )
            x = None
        elif make_point:
            rows.points.append(make_point(line, cells))
        rows.lines.append(line)
        rows.names.append(name)
        rows.X.append(x)
    table.text.lines.clear()  # the text takes as much memory as its numbers
    return rows


def make_point_parser(
    table: Table, features: list[int]
) -> Callable[[int, list[str]], Sequence[int]]:
    """Return a function that converts a line's `features` to an exact integer point."""
    if reason := describe_excess_features(len(features)):
        table.raise_error(f"{reason}. Choose fewer with --features")
    return lambda line, cells: to_integer_point(
        parse_decimals(table, line, features, cells)
    )


class DroppedRow(NamedTuple):
    """A dropped row's label cell, its label, and the columns whose values are missing."""

    cell: str
    name: str | None
    columns: list[int]


def reject_ambiguous_missing_label(
    table: Table, label: int, dropped_rows: list[DroppedRow], row_count: int
) -> None:
    """Raise InputError if a word for a missing value labels over a tenth of the rows."""
    words = [
        dropped_row.cell
        for dropped_row in dropped_rows
        if dropped_row.name is None and dropped_row.cell
    ]
    for word, count in (
        Counter(words).most_common(1) if table.missing_values.uses_default_words else ()
    ):
        if 10 * count > row_count:
            table.raise_error(
                f"{quote_text(word)} is the label of {count:,} of "
                f"{format_count(row_count, 'row')}. If "
                f'it is a class, add --missing ""; otherwise add --missing "{word}"',
                column=label,
            )


def reject_depleted_classes(
    table: Table,
    features: list[int],
    dropped_rows: list[DroppedRow],
    kept_counts: Counter[str],
    has_requested_features: bool,
) -> None:
    """Raise InputError if most rows of a class are dropped or, with --features, all."""
    dropped_by_label: dict[str, list[list[int]]] = {}
    for dropped_row in dropped_rows:
        if dropped_row.name is not None:
            dropped_by_label.setdefault(dropped_row.name, []).append(dropped_row.columns)
    columns_to_drop: list[int] = []
    first = None
    for name, rows in dropped_by_label.items():
        min_kept_count = (
            1 if has_requested_features else (kept_counts[name] + len(rows) + 1) // 2
        )
        if kept_counts[name] < min_kept_count:
            first = name if first is None else first
            columns_to_drop += select_columns_to_drop(
                rows, min_kept_count - kept_counts[name], set(columns_to_drop)
            )
    if first is None:
        return
    words = ",".join(format_column_argument(table, j) for j in sorted(columns_to_drop))
    names = format_list([table.names[j] for j in sorted(columns_to_drop)])
    remedies = ["fill them in"]
    if len(columns_to_drop) < len(features):
        remedies.append(
            f"take {words} out of --features"
            if has_requested_features
            else f"add --ignore {words}"
        )
    can_drop = kept_counts.total() >= len(dropped_rows)
    if (
        can_drop
        and not has_requested_features
        and all(map(kept_counts.get, dropped_by_label))
    ):
        remedies.append(f"drop those rows with {format_features_option(table, features)}")
    table.raise_error(
        f"{quote_text(first)} would lose {len(dropped_by_label[first]):,} of its "
        f"{format_count(kept_counts[first] + len(dropped_by_label[first]), 'row')} to "
        f"missing values. There are too many in {names}: {', or '.join(remedies)}",
        column=columns_to_drop[0],
    )


def reject_dropped_majority(data: Dataset, dropped_rows: list[DroppedRow]) -> None:
    """Raise InputError if `dropped_rows` are over half of all rows."""
    row_count = len(data.X) + len(dropped_rows)
    if not row_count:
        data.table.raise_error("every row is empty: add rows, or name another file")
    if len(dropped_rows) > len(data.X):
        [(j, _)] = Counter(j for row in dropped_rows for j in row.columns).most_common(1)
        remedy = (
            "name the label column with --label"
            if j == data.label
            else f"exclude it with --ignore {j + 1}"
        )
        data.table.raise_error(
            f"{len(dropped_rows):,} of {format_count(row_count, 'row')} would be dropped "
            f"for missing values, most often in this column: fill it in, or {remedy}",
            column=j,
        )


def select_columns_to_drop(
    rows: Sequence[list[int]], needed_count: int, dropped_columns: set[int]
) -> list[int]:
    """Return the columns without which `needed_count` of `rows` would be complete."""
    missing_counts = Counter(
        j for columns in rows for j in columns if j not in dropped_columns
    )
    worst_first = [j for j, _ in missing_counts.most_common()]
    rank = {j: k for k, j in enumerate(worst_first, 1)}
    required_counts = sorted(max(rank.get(j, 0) for j in columns) for columns in rows)
    return worst_first[: required_counts[needed_count - 1]]
