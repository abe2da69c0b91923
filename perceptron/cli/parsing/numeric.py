"""Convert columns of a table to numbers, with a decimal point or a decimal comma."""

import math
from array import array
from collections.abc import Iterator, Sequence
lazy from decimal import Decimal

from .cells import (
    AMBIGUOUS_NUMBER_PATTERN,
    describe_invalid_number,
    is_integer,
    is_text,
    normalize_number,
    parse_decimal,
    parse_number,
)
from .messages import quote_text
from .table import Table

MAX_SAMPLE_SIZE = 2000  # values from which quantiles are computed


def iter_numeric_rows(
    table: Table, columns: Sequence[int], advice: str = "", means: Sequence[float] = ()
) -> Iterator[tuple[int, list[str], Sequence[float] | None]]:
    """Yield each row's line, its cells, and its `columns` as numbers or None if missing.

    Raise InputError for an invalid cell, with `advice` appended; {} in it is the column's
    number. `means` are the columns' expected values, if known.
    """
    marks, sentinels = DecimalMarks(table), table.missing_values.numbers
    progress_interval = 20_000 // len(table.names) + 1  # in lines
    for line, cells in table.body.iter_rows():
        if line % progress_interval == 0:
            table.source.show_progress(
                f"reading line {line:,} of {len(table.text.lines):,}"
            )
        selected_cells = [cells[j] for j in columns]
        joined = "".join(selected_cells)
        for mark in ".,":
            if mark not in marks.decimal_marks and mark in joined:
                marks.record_row(mark, line, columns, cells)
        try:  # the fast path: all cells at once
            x = list(
                map(
                    float,
                    map(normalize_number, selected_cells)
                    if "," in joined
                    else selected_cells,
                )
            )
        except ValueError:
            x = [math.nan]
        if "_" in joined or not math.isfinite(sum(x)) or (sentinels and sentinels & {*x}):
            x = [parse_cell(table, line, j, cells, advice) for j in columns]
            if any(map(math.isnan, x)):
                yield line, cells, None
                continue
        yield line, cells, array("d", x)  # a third of the memory of a list
    marks.reject_ambiguous_marks(dict(zip(columns, means, strict=False)))


def parse_cell(
    table: Table, line: int, column: int, cells: list[str], advice: str
) -> float:
    """Return the number in `cells[column]`, or NaN if it is missing.

    Or raise InputError.
    """
    cell = cells[column]
    number = (
        math.nan if table.missing_values.is_missing_number(cell) else parse_number(cell)
    )
    if number is None:
        reason = describe_invalid_number(cell) + advice.format(column + 1)
        if line == table.body.first_line:
            reason += ". If this line is the header, add --header"
        elif len(cells) > 1 and all(map(is_text, cells)):
            reason = "this line has no number, like a header among the rows: delete it"
        table.raise_error(reason, line, column)
    return number


def parse_decimals(
    table: Table, line: int, columns: Sequence[int], cells: list[str]
) -> list[Decimal]:
    """Return the `columns` of a complete row as exact decimals, or raise InputError."""
    decimals = []
    for j in columns:
        try:
            decimals.append(parse_decimal(cells[j]))
        except ArithmeticError:
            reason = (
                f"{quote_text(cells[j])} is too small: the limit is 1e-400. Write 0 instead"
            )
            table.raise_error(reason, line, j)
    return decimals


class DecimalMarks:
    """Detects 1,234 and 1.234 where the rest of the file leaves them ambiguous."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.decimal_marks: set[str] = set()  # seen where they cannot separate thousands
        # The first such line and cell, by mark and column.
        self.first_ambiguous: dict[tuple[str, int], tuple[int, str]] = {}

    def record_row(
        self, mark: str, line: int, columns: Sequence[int], cells: list[str]
    ) -> None:
        """Record how `mark` is used in the `columns` of a row."""
        for j in columns:
            if AMBIGUOUS_NUMBER_PATTERN.fullmatch(cells[j]) and mark in cells[j]:
                self.first_ambiguous.setdefault((mark, j), (line, cells[j]))
            elif mark in cells[j]:
                self.decimal_marks.add(mark)

    def reject_ambiguous_marks(self, means: dict[int, float]) -> None:
        """Raise InputError if a mark may be a thousands separator.

        It is decimal if it is the file's only mark, is the usual one for the delimiter, and
        its column has no integer such as 763. A training mean in `means` overrides that.
        """
        delimiter = self.table.text.delimiter
        marks = self.decimal_marks | {mark for mark, _ in self.first_ambiguous}
        unresolved = [
            key for key in self.first_ambiguous if key[0] not in self.decimal_marks
        ]
        rows = self.table.body.iter_rows() if unresolved else ()
        mixed = {
            j
            for _, cells in rows
            for _, j in unresolved
            if is_integer(cells[j]) and cells[j] != "0"
        }
        for mark, j in unresolved:
            line, cell = self.first_ambiguous[mark, j]
            is_decimal = (delimiter == ";") == (mark == ",") and j not in mixed
            if j in means and not (is_decimal and delimiter == ","):
                value = parse_number(cell) or 0
                is_decimal = abs(value - means[j]) <= abs(1000 * value - means[j])
            if len(marks) > 1 or not is_decimal:
                self.table.raise_error(
                    f"{quote_text(cell)} may be a decimal or have a thousands separator: "
                    f"save the file without such separators, or write a decimal as {cell}0",
                    line,
                    j,
                )


def subsample_items[T](items: Sequence[T]) -> Sequence[T]:
    """Return at most MAX_SAMPLE_SIZE evenly spaced `items`."""
    return items[:: math.ceil(len(items) / MAX_SAMPLE_SIZE) or 1]
