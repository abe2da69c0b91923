"""Read a file as lines, detect its delimiter, and split the lines into records."""

import csv
import io
import os
import sys
from _csv import Reader
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, NoReturn

from .cells import has_value, is_number
from .messages import InputError, quote_text

SAMPLE_SIZE = 200  # the first records, from which the layout is inferred


class DelimitedText(NamedTuple):
    """A file's `name` for messages, its `lines`, and their `delimiter`."""

    name: str
    lines: list[str]
    delimiter: str
    messages: list[int]  # the numbers of the log messages, which are now blank
    continuation_lines: set[int]  # within a quoted cell; filled by `iter_records`

    def raise_error(self, reason: str, line: int = 0, column: str = "") -> NoReturn:
        """Raise InputError with `reason`, at `line` and `column` if they are given."""
        raise InputError(f"{self.name}{f', line {line}' if line else ''}{column}: {reason}")

    def iter_records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the first line number and the cells of each record."""
        csv.field_size_limit(2**31 - 1)
        previous_line, csv_reader = 0, make_reader(self.lines, self.delimiter)
        try:
            for cells in csv_reader:
                last_line = csv_reader.line_num
                if last_line > previous_line + 1:
                    self.check_multiline_record(previous_line + 1, last_line, len(cells))
                yield previous_line + 1, list(map(str.strip, cells))
                previous_line = last_line
        except csv.Error as error:
            self.raise_error(
                f"cannot read this as CSV ({error}): close any open quote",
                previous_line + 1,
            )

    def check_multiline_record(self, first_line: int, last_line: int, width: int) -> None:
        """Reject a record of `width` cells in which a quote consumes other data rows."""
        lines = self.lines[first_line - 1 : last_line]
        next(make_reader(lines, self.delimiter, strict=True))  # raises for an open quote
        unquoted = (
            line.replace('"', "'") if line.count('"') % 2 else line for line in lines
        )
        rows = [split_line(line, self.delimiter) for line in unquoted]
        if sum(len(cells) == width and has_value(cells) for cells in rows) > 1:
            self.raise_error(
                f"a quote here is closed only on line {last_line}, so these rows would be "
                'one cell: delete the quotes, or write a lone quote as """"',
                first_line,
            )
        self.continuation_lines.update(range(first_line + 1, last_line + 1))


def read_lines(name: str, path: str, encoding: str) -> list[str]:
    """Return the lines of the file at `path`, or of standard input for "-".

    A byte-order mark is removed. Raise InputError if the file is not text in `encoding`.
    """
    if path == "-" and sys.stdin is None:
        raise InputError(f"{name}: it is closed: name a file instead of -")
    if os.path.isdir(path):
        raise InputError(f"{name}: this is a directory: name a file in it")
    try:
        file = sys.stdin.buffer if path == "-" else open(path, "rb")  # noqa: SIM115
        with file, io.TextIOWrapper(file, encoding, newline="") as text:
            lines = text.readlines()
    except OSError as error:
        reason = error.strerror or str(error)
    except LookupError:
        reason = f"--encoding {quote_text(encoding)} is no known text encoding; try utf-8"
    except UnicodeError:
        reason = (
            f"this is not {encoding} text: save it as CSV in UTF-8, or name its "
            "encoding, as in --encoding cp1252 or --encoding utf-16"
        )
    else:
        lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
        for line_number, line in enumerate(lines, 1):
            if "\0" in line:
                raise InputError(
                    f"{name}, line {line_number}: it has NUL bytes, as after a power "
                    "failure: delete the line. If every line has them, add --encoding "
                    "utf-16-le"
                )
        return lines
    raise InputError(f"{name}: {reason}")


SPACES = " "  # represents any run of spaces and tabs
MAX_INSPECTED_CELLS = 50  # of each line


def make_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Reader:
    """Return a CSV reader for `lines`, which yields [] for a blank line."""
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def split_line(line: str, delimiter: str) -> list[str]:
    """Return the cells of `line`, or [] for invalid CSV, which `iter_records` reports."""
    with suppress(csv.Error):
        return next(make_reader([line], delimiter))
    return []


def detect_delimiter(lines: Sequence[str], sample_size: int) -> str:
    """Return the delimiter that yields the most numbers. A comma loses a tie: 5,1;3,5."""
    sample_lines = list(islice(filter(str.strip, lines), sample_size))

    def count_numbers(delimiter: str) -> int:
        rows = [split_line(line, delimiter) for line in sample_lines]
        if delimiter != "," and 2 * sum(len(row) > 1 for row in rows) <= len(rows) - 1:
            return -1
        return sum(is_number(cell) for row in rows for cell in row[:MAX_INSPECTED_CELLS])

    delimiter = max("\t;,", key=count_numbers)
    body = sample_lines[len(sample_lines) // 2 :]  # titles and headers are above it
    is_space_delimited = (
        find_modal_width(body, delimiter) == 1 < find_modal_width(body, SPACES)
    )
    if is_space_delimited or (delimiter == "\t" and has_aligned_tabs(lines)):
        return SPACES
    return (
        SPACES
        if delimiter == "," and body and all(map(has_decimal_commas, body))
        else delimiter
    )


def find_modal_width(lines: Sequence[str], delimiter: str) -> int:
    """Return the most common number of cells in `lines`."""
    widths = Counter(len(split_line(line, delimiter)) for line in lines)
    return max(widths, key=widths.__getitem__, default=0)


def has_aligned_tabs(lines: Sequence[str]) -> bool:
    """Return whether `lines` are ragged between tabs, but regular between runs of them."""
    nonblank_lines = list(filter(str.strip, lines))
    if len({line.count("\t") for line in nonblank_lines}) < 2:
        return False
    width = find_modal_width(nonblank_lines[-MAX_INSPECTED_CELLS:], SPACES)
    tab_counts = set()
    for line in nonblank_lines:
        cells = split_line(line, SPACES)
        is_row = 2 * sum(map(is_number, cells[:MAX_INSPECTED_CELLS])) >= len(
            cells[:MAX_INSPECTED_CELLS]
        )
        if len(cells) != width and (is_row and "\t" in line):
            return False
        if len(cells) == width and (is_row or "\t" in line):
            tab_counts.add(line.count("\t"))
    return len(tab_counts) > 1


def has_decimal_commas(line: str) -> bool:
    """Return whether `line` is like `5,1 3,5 setosa`, where no comma is a delimiter."""
    cells = line.split()
    numbers = [cell for cell in cells if "," in cell]
    return len(cells) > 2 and all(is_number(c) and c[-1] != "," != c[0] for c in numbers)
