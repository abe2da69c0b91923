"""Select the feature columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import ge, le

from .cells import GROUPED_NUMBER_PATTERN, is_number, normalize_text, parse_number
from .messages import format_list, quote_text
from .table import Table

ID_PATTERN = re.compile(
    r"(.*[ .-])?id|idx|index|row[ .]?(no|number|id|names)|unnamed: \d+.*"
)
# The name of a timestamp has only these words, or ends in one of SEQUENCE_SUFFIXES.
TIMESTAMP_WORD_PATTERN = re.compile(
    "time|stamp|ts|clock|ticks?|uptime|runtime|elapsed|epoch|unix|utc|date|datetime"
    "|millis|micros|nanos|[muμn]?s(ecs?)?|(milli|micro)?seconds?|monotonic|since|boot|in"
    "|t|i|n|seq|sequence|serial|sn|counter|sample|frame|packet|record|row|line|step|obs"
    "|observation|case|trial|entry|timestamp"
)
SEQUENCE_SUFFIXES = frozenset(
    {"no", "nr", "num", "number", "#", "idx", "index", "timestamp", "millis"}
)
# A number beside text, as in "918 lx" or "temp:22.3". The digits of a code (S001), a date,
# a time or an ordinal are not one.
SEPARATE_NUMBER_PATTERN = re.compile(
    r"(?<![\w./+#-])(?<!\d[:,])[-+]?(?!0\d)\d++(?:[.,]\d++)?+(?![:/_-]|\.\w|(st|nd|rd|th)\b)"
)
MONTH_PATTERN = re.compile(
    r"(?i)\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
    r"(\w{,3}(ary|ber)|ch|il|[eyt]|ust)?\b"
)
MIN_TIMESTAMP_VALUES = 10  # distinct; a sorted column with fewer is like a parameter


def select_features(
    table: Table, label: int, requested: list[int], ignored: list[int]
) -> tuple[list[int], dict[int, str]]:
    """Return the feature columns, and the reason for excluding each other column.

    `requested` is --features and `ignored` is --ignore. Raise InputError if they conflict,
    or if no feature is left.
    """
    if len({label, *requested}) <= len(requested):
        table.raise_error(
            "--features names the label column, or one column twice: take it out"
        )
    if {label, *requested} & set(ignored):
        table.raise_error("--ignore names the label or one of --features: take it out")
    excluded_columns = dict.fromkeys(ignored, "in --ignore")
    others = [
        j for j in range(len(table.names)) if j != label and j not in excluded_columns
    ]
    if requested:
        excluded_columns.update(
            dict.fromkeys(set(others).difference(requested), "not in --features")
        )
    else:
        # A column is excluded only on the evidence of all rows.
        full_columns = {j: list[str]() for j in others if should_scan_column(table, j)}
        for _, cells in table.body.iter_rows() if full_columns else ():
            for j, column_cells in full_columns.items():
                column_cells.append(cells[j])
        for j in others:
            if reason := find_exclusion_reason(
                table, j, full_columns.get(j) or table.get_sample_cells(j)
            ):
                excluded_columns[j] = reason
    features = requested or [j for j in others if j not in excluded_columns]
    if not features:
        reason = format_list(format_exclusions(table, excluded_columns))
        table.raise_error(
            f"no numbers to learn from; name columns with --features. Left out: {reason}"
        )
    for j in features:
        table.find_column(table.names[j])  # `predict` must be able to tell them apart
    return features, excluded_columns


def format_exclusions(table: Table, excluded_columns: dict[int, str]) -> list[str]:
    """Return the name of each of `excluded_columns`, with its reason."""
    return [
        f"{table.names[j]} ({reason})" for j, reason in sorted(excluded_columns.items())
    ]


def should_scan_column(table: Table, j: int) -> bool:
    """Return whether column `j` may be excluded, so that all of its cells are needed."""
    cells = table.get_sample_cells(j)
    return has_timestamp_name(table, j) or 2 * sum(map(is_number, cells)) <= len(cells)


def find_exclusion_reason(table: Table, j: int, cells: list[str]) -> str | None:
    """Return why column `j`, with these `cells`, is not a feature by default, or None."""
    present_cells = [
        cell for cell in cells if not table.missing_values.is_missing_number(cell)
    ]
    if not present_cells:
        return "empty"
    if table.header:
        name = table.header[j]
        words = normalize_text(re.sub(r"(?<=[a-z])(?=I[Dd]$)", " ", name))  # PassengerId
        if ID_PATTERN.fullmatch(words) or (j == 0 and not name):
            return "an id"
    texts = [
        cell
        for cell in present_cells
        if not (is_number(cell) or GROUPED_NUMBER_PATTERN.fullmatch(cell))
    ]
    if 2 * len(texts) > len(present_cells):
        reject_embedded_numbers(table, j, texts)
        return f"text, as {quote_text(texts[0])}"
    if has_timestamp_name(table, j):
        numbers = [
            number for number in map(parse_number, present_cells) if number is not None
        ]
        increase_count = sum(a < b for a, b in pairwise(numbers))
        decrease_count = sum(a > b for a, b in pairwise(numbers))
        # A timestamp may restart, repeat, or be in descending order.
        is_steady = len(table.names[j]) > 1 or 2 * max(
            increase_count, decrease_count
        ) > len(numbers)
        if is_steady and max(increase_count, decrease_count) >= max(
            2, 8 * min(increase_count, decrease_count)
        ):
            return "a timestamp or serial number"
    return None


def reject_embedded_numbers(table: Table, j: int, texts: list[str]) -> None:
    """Raise InputError if most `texts` of column `j` are one template around a number."""
    counts, cells_by_template = Counter(texts), dict[str, list[str]]()
    for cell in filter(SEPARATE_NUMBER_PATTERN.search, counts):
        template = re.sub(r"\s*[-+]?[\d.,]*\d", "0", cell)
        cells_by_template.setdefault(template, []).append(cell)
    for cells in cells_by_template.values():
        is_repeated = len(cells) > 1 and 2 * sum(counts[c] for c in cells) > len(texts)
        if is_repeated and not MONTH_PATTERN.search(cells[0]):
            table.raise_error(
                f"its cells have text around a number, as in {quote_text(cells[0])}: "
                f"delete the text, or add --ignore {format_column_argument(table, j)}",
                column=j,
            )


def has_timestamp_name(table: Table, j: int) -> bool:
    """Return whether column `j` is named like a timestamp or a serial number."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", table.header[j] if table.header else "")
    words = re.findall(r"[^\W_]+|#", normalize_text(name))
    return bool(words) and (
        words[-1] in SEQUENCE_SUFFIXES or all(map(TIMESTAMP_WORD_PATTERN.fullmatch, words))
    )


def reject_sorted_features(
    table: Table, features: list[int], X: Sequence[Sequence[float]], y: Sequence[int]
) -> None:
    """Raise InputError for a feature that may leak the labels through the row order."""
    block_count = sum(1 for _ in groupby(y))
    if (
        len(X) < 20
        or len(features) < 2
        or not 1 < block_count <= min(2 * len(set(y)), len(X) / 2)
    ):
        return
    for k, j in enumerate(features):
        column = [x[k] for x in X]
        is_increasing = column[0] < column[-1]
        is_monotonic = all(map(le if is_increasing else ge, column, column[1:]))
        if is_monotonic and len(set(column)) >= MIN_TIMESTAMP_VALUES:
            table.raise_error(
                f"it {'increases' if is_increasing else 'decreases'} monotonically and "
                "the labels are grouped, so it leaks them. If it is a timestamp or a "
                f"serial number, add --ignore {format_column_argument(table, j)}; if it "
                "is a measurement, add " + format_features_option(table, features),
                column=j,
            )


def format_features_option(table: Table, features: list[int]) -> str:
    """Return the option that selects the columns `features`."""
    if len(features) > 40:
        return "--features with every column to use"
    return "--features " + ",".join(format_column_argument(table, j) for j in features)


def format_column_argument(table: Table, j: int) -> str:
    """Return the name of column `j` if it needs no shell quoting, and else its number."""
    name = table.names[j]
    return name if re.fullmatch(r"\w[\w.-]*", name) else str(j + 1)
