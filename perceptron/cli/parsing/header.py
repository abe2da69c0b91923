"""Infer from the first records of a file where its header and its rows begin."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .cells import is_integer, is_number, is_text, normalize_text
from .messages import format_count

HEADER_ADVICE = "If it is the header, add --header; if it is a row, add --no-header"


class Record(NamedTuple):
    """A line number, and its cells with surrounding spaces removed."""

    line: int
    cells: list[str]
    is_quoted: bool = False  # whether the first cell had quotes

    @property
    def used_width(self) -> int:
        """The number of cells up to the last nonempty one."""
        count = len(self.cells)
        while count and not self.cells[count - 1]:
            count -= 1
        return count


class Layout(NamedTuple):
    """The number of title records, the header that follows them if any, and the width."""

    title_count: int
    header: list[str] | None
    width: int


class AmbiguousHeaderError(Exception):
    """The header cannot be inferred. The arguments are the reason and the line number."""


class RowShape(NamedTuple):
    """The number of cells in a data row, and the indexes of its numeric columns."""

    width: int
    numeric_columns: list[int]


def infer_layout(
    records: Sequence[Record], expected_names: Sequence[str], header: bool | None
) -> Layout:
    """Return the Layout of `records`, or raise AmbiguousHeaderError.

    `expected_names` should be in the header, and `header` is the value of --header.
    """
    shape = infer_row_shape(records)
    start = next((i for i, r in enumerate(records) if is_row(r, shape)), len(records) - 1)
    title_count = count_titles(records[:start], shape)
    header_index = None
    if header is not False:
        header_index = find_header_by_names(records, expected_names)
        if header_index is None:
            header_index = find_header_by_text(
                records, start, shape, is_inferring=header is None
            )
        if header_index is None and (
            header or is_numeric_header(records[title_count:], expected_names)
        ):
            header_index = title_count
    if header_index is None:
        return Layout(title_count, None, shape.width)
    names = get_column_names(
        records[header_index], records[header_index + 1 :], shape.width
    )
    return Layout(header_index, names, len(names))


def infer_row_shape(records: Sequence[Record]) -> RowShape:
    """Infer the shape from the second half of `records`, which has no titles or header."""
    numeric_records = [
        record for record in records if any(map(is_number, record.cells))
    ] or records
    lengths = Counter(
        len(record.cells) for record in numeric_records[len(numeric_records) // 2 :]
    )
    length = max(lengths, key=lambda count: (lengths[count], count))
    full_records = [record for record in numeric_records if len(record.cells) == length]
    body = full_records[len(full_records) // 2 :]
    width = max(record.used_width for record in full_records)
    return RowShape(
        width, [j for j in range(width) if any(is_number(r.cells[j]) for r in body)]
    )


def is_header_like(record: Record, shape: RowShape) -> bool:
    """Return whether `record` has text, and no numbers, in the numeric columns."""
    width, numeric_columns = shape
    cells = [record.cells[j] for j in numeric_columns if j < len(record.cells)]
    is_wide = record.used_width >= width or record.used_width == width - 1 > 1
    if len(record.cells) == width - 1:  # R gives its row names no heading
        cells = record.cells
    return is_wide and any(map(is_text, cells)) and not any(map(is_number, cells))


def is_row(record: Record, shape: RowShape) -> bool:
    """Return whether `record` is like a data row, perhaps with trailing missing values."""
    width, numeric_columns = shape
    if record.used_width >= width:
        return not is_header_like(record, shape)
    cells = [record.cells[j] for j in numeric_columns] if len(record.cells) >= width else []
    return any(map(is_number, cells)) and not any(map(is_text, cells))


def count_titles(above: Sequence[Record], shape: RowShape) -> int:
    """Return how many of the first records in `above` are a single cell of text."""
    is_title = [r.used_width == 1 < shape.width and is_text(r.cells[0]) for r in above]
    return [*is_title, False].index(False)


def find_records_with_names(
    records: Sequence[Record], expected_names: Sequence[str]
) -> list[int]:
    """Return the indexes of the `records` that contain all `expected_names`."""
    expected = set(map(normalize_text, expected_names))
    return [
        i
        for i, r in enumerate(records)
        if expected and expected <= set(map(normalize_text, r.cells))
    ]


def find_header_by_names(
    records: Sequence[Record], expected_names: Sequence[str]
) -> int | None:
    """Return the index of the only record with `expected_names`, if no row precedes it."""
    matches = (
        find_records_with_names(records, expected_names)
        if any(map(is_text, expected_names))
        else []
    )
    if len(matches) == 1 and not any(map(is_mostly_numeric, records[: matches[0]])):
        return matches[0]
    return None


def find_header_by_text(
    records: Sequence[Record], start: int, shape: RowShape, is_inferring: bool
) -> int | None:
    """Return the index of the last record before `start` that is like a header."""
    for i in reversed(range(start)):
        if is_header_like(records[i], shape):
            has_header_above = i > 0 and is_header_like(records[i - 1], shape)
            if is_inferring:
                check_inferred_header(records, i, shape.numeric_columns, has_header_above)
            elif has_header_above and records[i - 1].used_width >= records[i].used_width:
                continue  # the upper of two is the header, and the lower a row
            return i
    return None


def is_numeric_header(records: Sequence[Record], expected_names: Sequence[str]) -> bool:
    """Return whether the first record has numeric `expected_names`, or column indexes."""
    first, *rest = records
    has_names = not any(map(is_text, expected_names)) and bool(
        find_records_with_names([first], expected_names)
    )
    return has_names or is_pandas_header(first, rest)


def is_mostly_numeric(record: Record) -> bool:
    """Return whether over half of the nonempty cells of `record` are numbers."""
    return 2 * sum(map(is_number, record.cells)) > sum(map(bool, record.cells))


def get_column_names(header: Record, rows: Sequence[Record], width: int) -> list[str]:
    """Return the name of each column, perhaps empty, or raise AmbiguousHeaderError."""
    names = header.cells[: max(header.used_width, width)]
    if names[0] == "#" and len(names) == width + 1:  # as NumPy writes it, between spaces
        return names[1:]
    if len(names) == width - 1 and all(len(row.cells) >= width for row in rows):
        first_cells = [row.cells[0] for row in rows]
        are_row_numbers = width > 2 and first_cells == [
            str(i + 1) for i in range(len(rows))
        ]
        are_row_names = all(row.is_quoted or is_text(row.cells[0]) for row in rows)
        if len(set(first_cells)) == len(first_cells) and (are_row_numbers or are_row_names):
            return ["", *names]  # R's row names
        raise AmbiguousHeaderError(
            f"this header has {format_count(len(names), 'name')} for {width} columns: "
            "name each column, or quote any decimal commas; if it is a title, delete it",
            header.line,
        )
    if rows and all(len(row.cells) < len(names) for row in rows):
        raise AmbiguousHeaderError(
            f"this header has {len(names)} names, but the rows have "
            f"{format_count(width, 'cell')}: take out the name that has no column",
            header.line,
        )
    return names


def check_inferred_header(
    records: Sequence[Record],
    header_index: int,
    numeric_columns: Sequence[int],
    has_header_above: bool,
) -> None:
    """Raise AmbiguousHeaderError if the header could be a line of units or a data row."""
    header, above = records[header_index], records[header_index - 1]
    has_header_above = (
        has_header_above
        and above.line == header.line - 1
        and len(above.cells) >= header.used_width
    )
    # not groups
    if has_header_above and all(
        above.cells[j] for j in numeric_columns if j < header.used_width
    ):
        reason = f"this line and line {header.line} both look like a header: "
        raise AmbiguousHeaderError(
            reason + "keep only the one with the column names", above.line
        )
    rows = [
        row for row in records[header_index + 1 :] if len(row.cells) == len(header.cells)
    ]
    # without repeats of the header
    rows = [row for row in rows if row.cells[1:] != header.cells[1:]]
    for j in set(range(header.used_width)).difference(numeric_columns):
        below = [row.cells[j] for row in rows]
        if is_text(header.cells[j]) and below.count(header.cells[j]) > len(below) // 10 + 1:
            raise AmbiguousHeaderError(
                f"this line has a value of the rows below it. {HEADER_ADVICE}", header.line
            )


def count_index_names(record: Record) -> int:
    """Return n if the names in `record` are 0 to n - 1, as pandas writes, and else 0."""
    cells = record.cells[int(record.cells[0] == "") : record.used_width]
    names = cells[:-1] if is_text(cells[-1]) else cells
    return len(names) if names == [str(j) for j in range(len(names))] else 0


def is_pandas_header(first: Record, rest: Sequence[Record]) -> bool:
    """Return whether `first` is certainly the header 0,1,2 that pandas writes."""
    if count_index_names(first) < 2:
        return False
    if first.cells[0] == "":  # an index column, whose name is empty
        return bool(rest) and all(record.cells[0].isdigit() for record in rest)
    return len(rest) >= 10 and not any(is_integer(record.cells[0]) for record in rest)
