"""Read a delimited file as a table of text, with errors that name the line and column."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, NoReturn

from .cells import MissingValues, is_integer, is_text, normalize_text
from .header import (
    HEADER_ADVICE,
    AmbiguousHeaderError,
    Layout,
    Record,
    count_index_names,
    infer_layout,
)
from .messages import format_count, format_list, quote_text
from .records import SAMPLE_SIZE, DelimitedText, detect_delimiter, read_lines
from .serial_log import unwrap_lines


class Source(NamedTuple):
    """A file and its options. A column is identified by name, or by number from 1."""

    path: str  # or - for standard input
    encoding: str = "utf-8"
    header: bool | None = None  # None means that it is inferred
    features: Sequence[str] = ()
    ignore: Sequence[str] = ()
    missing: Sequence[str] = ()
    show_progress: Callable[[str], None] = lambda text: None


class TableBody(NamedTuple):
    """The data rows of `text`: those below the line `header_end`, with `width` cells."""

    text: DelimitedText
    width: int
    header_end: int
    first_line: int  # of the header or, if there is none, of the first row
    header: list[str]  # empty if there is none
    header_cells: list[str]  # empty unless the header has text, unlike a row
    repeated_header_lines: set[int]  # filled by `iter_rows`

    def iter_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line number and cells. Raise InputError if it is ragged."""
        text, width, header_end, first_line, header, header_cells, repeated_header_lines = (
            self
        )
        blank_lines, last_name = list[int](), header_cells[-1:]
        for line, cells in text.iter_records():
            if line <= header_end:
                continue
            if cells[-1:] == last_name and is_repeated_header(cells, header_cells):
                # as when a logger restarts, or files are joined
                repeated_header_lines.add(line)
                continue
            if not any(cells):
                if len(cells) > 1 or '"' in text.lines[line - 1]:
                    cells = [""] * width
                else:  # in a single column, a blank line before a row is a row too
                    blank_lines += [line] * (width == 1 and line > first_line)
                    continue
            if len(cells) != width and (len(cells) < width or any(cells[width:])):
                cell_count = max(Record(line, cells).used_width, min(len(cells), width))
                reason = (
                    f"the row has {format_count(cell_count, 'cell')}, but the table "
                    f"has {width}"
                )
                location = format_column_location(header, min(cell_count, width))
                text.raise_error(
                    reason + ": correct the line, or delete it", line, location
                )
            while blank_lines:
                yield blank_lines.pop(0), [""]
            yield line, cells


class Table(NamedTuple):
    """A file's column `names`, a `sample` of its rows, and its `body`."""

    body: TableBody
    title_lines: list[int]  # the lines above the header
    line_count: int
    source: Source
    missing_values: MissingValues
    sample: list[Record]
    names: list[str]
    columns_by_name: dict[str, list[int]]
    columns_by_key: dict[str, list[int]]  # by normalized name

    @property
    def text(self) -> DelimitedText:
        """The file's lines."""
        return self.body.text

    @property
    def header(self) -> list[str]:
        """The header's cells; empty if there is none."""
        return self.body.header

    def raise_error(
        self, reason: str, line: int = 0, column: int | None = None
    ) -> NoReturn:
        """Raise InputError with `reason`, at `line` and the index `column` if given."""
        location = "" if column is None else format_column_location(self.header, column)
        self.text.raise_error(reason, line, location)

    def get_skipped_lines(self) -> dict[str, list[int]]:
        """Return the numbers of the lines that were skipped, by reason."""
        return {
            "a message": self.text.messages,
            "a title": self.title_lines,
            "a repeat of the header": sorted(self.body.repeated_header_lines),
        }

    def reject_ambiguous_header(self, min_length: int) -> None:
        """Reject a first row 0,1,2 of `min_length` cells, or fewer above decimals."""
        nonempty_records = [row for row in self.sample if row.used_width]
        if self.source.header is None and not self.header and len(nonempty_records) > 1:
            first, *rest = nonempty_records
            has_integers = any(is_integer(row.cells[0]) for row in rest)
            if count_index_names(first) >= (min_length if has_integers else min_length - 1):
                self.raise_error(
                    f"this line may only number the columns. {HEADER_ADVICE}", first.line
                )

    def get_sample_cells(self, column: int) -> list[str]:
        """Return the cells of `column` in the sample."""
        return [row.cells[column] for row in self.sample]

    def get_nonmissing_cells(self, column: int) -> list[str]:
        """Return the cells of `column` in the sample that are not missing."""
        return [
            cell
            for cell in self.get_sample_cells(column)
            if not self.missing_values.is_missing(cell)
        ]

    def find_column(self, name: str, is_fuzzy: bool = True) -> int | None:
        """Return the index of the column `name`, or None. Raise InputError for a duplicate.

        With `is_fuzzy`, normalized names are compared if none is equal.
        """
        matches = self.columns_by_name.get(name) or (
            self.columns_by_key.get(normalize_text(name)) if is_fuzzy else None
        )
        if matches and len(matches) > 1:
            reason = f"column {matches[0] + 1} has the same name: rename one"
            self.raise_error(reason, self.body.first_line, matches[1])
        return matches[0] if matches else None

    def resolve_column(self, name: str) -> int:
        """Return the index of the column `name` (or number), or raise InputError."""
        index = self.find_column(name)
        if index is None and name.isdecimal() and len(name) < 10:
            index = int(name) - 1 if 0 < int(name) <= len(self.names) else None
        if index is None:
            self.raise_error(
                f"no column {quote_text(name)}; there are: {format_list(self.names)}"
            )
        return index


def read_table(
    source: Source, missing_values: MissingValues, expected_names: Sequence[str]
) -> Table:
    """Read `source`, or raise InputError. Its header should have `expected_names`."""
    name = "standard input" if source.path == "-" else source.path
    lines, messages = unwrap_lines(
        read_lines(name, source.path, source.encoding), SAMPLE_SIZE
    )
    text = DelimitedText(name, lines, detect_delimiter(lines, SAMPLE_SIZE), messages, set())
    records = read_first_records(text)
    try:
        layout = infer_layout(
            [mask_missing_words(r, missing_values) for r in records],
            expected_names,
            source.header,
        )
    except AmbiguousHeaderError as error:
        text.raise_error(*error.args)
    body = locate_body(text, records, layout)
    sample = [Record(*row) for row in islice(body.iter_rows(), SAMPLE_SIZE)]
    if not sample:
        text.raise_error("there are no rows below the header: add some, or use --no-header")
    title_lines = [record.line for record in records[: layout.title_count]]
    header_names = body.header or [""] * body.width
    names = [name or f"column {j + 1}" for j, name in enumerate(header_names)]
    indexes = index_names(names), index_names(list(map(normalize_text, names)))
    return Table(
        body, title_lines, len(lines), source, missing_values, sample, names, *indexes
    )


def read_first_records(text: DelimitedText) -> list[Record]:
    """Return the first nonempty records of `text`. Raise InputError if it has no rows."""
    nonempty_records = ((line, cells) for line, cells in text.iter_records() if any(cells))
    records = [
        Record(line, cells, text.lines[line - 1].lstrip().startswith('"'))
        for line, cells in islice(nonempty_records, SAMPLE_SIZE)
    ]
    if not records:
        text.raise_error("the file is empty: add rows, or name another file")
    is_single_line = (
        len(records) == 1 and sum(len(cells) > 1 for _, cells in text.iter_records()) < 2
    )
    if is_single_line and all(map(is_text, filter(None, records[0].cells))):
        text.raise_error("there are no rows below this line: add some", records[0].line)
    return records


def mask_missing_words(record: Record, missing_values: MissingValues) -> Record:
    """Return `record` with "?" for each word of --missing, which is no column name."""
    return record._replace(
        cells=["?" if c and c in missing_values.words else c for c in record.cells]
    )


def locate_body(text: DelimitedText, records: list[Record], layout: Layout) -> TableBody:
    """Return the body of `text`, whose first `records` have this `layout`."""
    first = records[layout.title_count]
    last_title = records[layout.title_count - 1].line if layout.title_count else 0
    header_end = first.line if layout.header else last_title
    header_cells = first.cells if any(map(is_text, layout.header or [])) else []
    return TableBody(
        text, layout.width, header_end, first.line, layout.header or [], header_cells, set()
    )


def is_repeated_header(cells: list[str], header_cells: list[str]) -> bool:
    """Return whether `cells` repeat the header, perhaps after a byte-order mark."""
    first = [cell.removeprefix("\ufeff").strip('"') for cell in cells[:1]]
    return bool(cells) and first + cells[1:] == header_cells


def format_column_location(header: list[str], column: int) -> str:
    """Return the number and name of the index `column` for a message."""
    name = column < len(header) and header[column]
    return f", column {column + 1}" + (f" ({name})" if name else "")


def index_names(names: list[str]) -> dict[str, list[int]]:
    """Return the indexes at which each of `names` occurs."""
    indexes: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        indexes.setdefault(name, []).append(j)
    return indexes
