"""The parts of a report that several commands share: how the input was parsed."""

from .parsing.features import format_exclusions
from .parsing.messages import format_count, format_line_numbers, format_list
from .parsing.table import Table
from .terminal import print_error, print_line
lazy from .parsing.dataset import Dataset
lazy from .parsing.prediction_input import PredictionInput


def print_skipped_lines(table: Table) -> None:
    """Name the skipped lines of `table` on standard error."""
    for reason, lines in table.get_skipped_lines().items():
        if lines:
            print_error(
                f"{table.text.name}: skipped as {reason}: {format_line_numbers(lines)}"
            )


def print_field(name: str, *lines: str) -> None:
    """Print `lines` under the title `name`. An empty name continues the previous field."""
    for k, line in enumerate(lines):
        print_line(f"{name + ':' if name and not k else '':11}{line}")


def format_percentage(count: int, total: int) -> str:
    """Return `count` / `total` as a percentage, which is 100.0% only if they are equal."""
    return f"{min(count / total, 1 if count == total else 0.999):.1%}"


def print_dataset_summary(data: Dataset) -> None:
    """Print the lines, the rows, the label column and the features of `data`."""
    table = data.table
    print_skipped_lines(table)
    counts = ", ".join(f"{n:,} {kind}" for kind, n in data.count_lines().items() if n)
    print_field("Lines", f"{table.line_count:,}: {counts}")
    header = "below a header" if table.header else "with no header"
    print_field("Rows", f"{len(data.y):,}, {header}")
    if data.dropped_lines:
        rows = format_count(len(data.dropped_lines), "more row")
        columns = format_list([table.names[j] for j in data.columns_with_missing])
        lines = format_line_numbers(data.dropped_lines)
        print_field("", f"{rows} dropped, for a missing value in {columns}: {lines}")
    print_field("Label", f"{table.names[data.label]} ({', '.join(data.labels)})")
    print_field("Features", ", ".join(table.names[j] for j in data.features))
    exclusions = format_exclusions(table, data.excluded_columns)
    print_field("Left out", ", ".join(exclusions) or "none")


def print_input_warnings(prediction_input: PredictionInput, consequence: str) -> None:
    """Name what was inferred, and the rows with missing values and their `consequence`."""
    table, name = prediction_input.table, prediction_input.table.text.name
    print_skipped_lines(table)
    if prediction_input.match_method:
        print_error(
            f"{name}: line {table.body.first_line} is a header; columns go by "
            f"{prediction_input.match_method}"
        )
    if prediction_input.missing:
        print_error(
            f"{name}: a value is missing on "
            f"{format_line_numbers(prediction_input.missing)}: {consequence}"
        )
