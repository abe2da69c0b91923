"""Parse the label column, and reject values that must not become classes."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from ...multiclass.labels import has_too_many_float_classes
from .cells import get_label_key, is_number, parse_number
from .header import HEADER_ADVICE
from .messages import COMBINE_ADVICE, quote_text
from .table import Table

MAX_LABELS = 100
MAX_SUMMARY_ROWS = 3  # at each end, such as a total, a mean and a standard deviation


class LabelParser:
    """Maps the cells of the label column to one spelling for each class."""

    def __init__(self, table: Table, column: int) -> None:
        self.table, self.column = table, column
        self.first_seen: dict[object, tuple[str, int]] = {}  # by label key
        self.label_by_cell: dict[str, str | None] = {}

    def parse_label(self, cell: str, line: int) -> str | None:
        """Return the label in `cell`, or None if it is missing."""
        if cell not in self.label_by_cell:
            is_missing = self.table.missing_values.is_missing(cell)
            self.label_by_cell[cell] = (
                None if is_missing else self.register_label(cell, line)
            )
        return self.label_by_cell[cell]

    def register_label(self, cell: str, line: int) -> str:
        """Return the label of a new `cell`.

        Raise InputError for a near duplicate or too many.
        """
        first, first_line = self.first_seen.setdefault(get_label_key(cell), (cell, line))
        if normalize_unicode(first) != normalize_unicode(cell):
            self.table.raise_error(
                f"the label {quote_text(cell)} is nearly {quote_text(first)} of line "
                f"{first_line}: spell them alike, or tell them apart more clearly",
                line,
                self.column,
            )
        if len(self.first_seen) > MAX_LABELS:
            self.table.raise_error(
                f"over {MAX_LABELS} different values are too many for labels: group them, "
                f"or name another column with --label. {COMBINE_ADVICE}",
                column=self.column,
            )
        return first

    def reject_continuous_target(
        self, names: Sequence[str], X: Sequence[Sequence[float]]
    ) -> None:
        """Raise InputError if the labels `names` look like a continuous target."""
        row_count, class_count = len(names), len(set(names))
        if any((parse_number(name) or 0) % 1 for name in set(names)):
            is_continuous = has_too_many_float_classes(class_count, row_count)
        else:
            is_continuous = (
                class_count > 5
                and 2 * class_count > row_count
                and not has_only_binary_features(X)
            )
        if is_continuous:
            self.table.raise_error(
                f"{class_count} different values in {row_count:,} rows look like a "
                "continuous target: name the label column with --label, even if it is "
                "this one. " + COMBINE_ADVICE,
                column=self.column,
            )

    def reject_summary_rows(
        self,
        lines: Sequence[int],
        names: Sequence[str | None],
        X: Sequence[Sequence[float] | None],
    ) -> None:
        """Raise InputError if only first or last rows have a unique label."""
        counts, row_count = Counter(names), len(names)
        singleton_labels = {name for name, count in counts.items() if count == 1} - {None}
        if row_count < 20 or not singleton_labels:
            return
        labeled_indexes = [i for i, name in enumerate(names) if name is not None]
        first, last = (
            list(takewhile(lambda i: names[i] in singleton_labels, end[:MAX_SUMMARY_ROWS]))
            for end in (labeled_indexes, labeled_indexes[::-1])
        )
        if len(first) + len(last) != len(singleton_labels):
            return
        table = self.table
        for i in first + last[::-1]:
            is_first_line = lines[i] == table.body.first_line
            if not (
                is_first_line and table.source.header is not None
            ) and not is_truth_table_row(X, i):
                remedy = (
                    "If it is a total or the like, delete it; if a row, move it further in"
                )
                reason = f"no other row has the label {quote_text(names[i] or '')}. "
                table.raise_error(
                    reason + (HEADER_ADVICE if is_first_line else remedy),
                    lines[i],
                    self.column,
                )


def has_only_binary_features(X: Sequence[Sequence[float]]) -> bool:
    """Return whether no column of `X` has more than two values, as in a truth table."""
    return all(len(set(column)) <= 2 for column in zip(*X, strict=True))


def is_truth_table_row(X: Sequence[Sequence[float] | None], i: int) -> bool:
    """Return whether every value of row `i` is common in its column."""
    row = X[i]
    return row is not None and all(
        sum(1 for x in X if x and x[k] == cell) >= max(4, len(X) // 20)
        for k, cell in enumerate(row)
    )


def sort_labels(names: Sequence[str]) -> list[str]:
    """Return the distinct `names`: sorted by value if all are numbers, else as text."""
    labels = set(names)
    if all(map(is_number, labels)):
        return sorted(labels, key=lambda name: (parse_number(name) or 0, name))
    return sorted(labels, key=normalize_unicode)


def normalize_unicode(text: str) -> str:
    """Return `text` in Unicode's composed form, NFC."""
    return unicodedata.normalize("NFC", text)
