"""Find a model's features in a new file and parse them, for `predict` and `export`."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, pairwise
from operator import contains
from typing import Any, NamedTuple

from .cells import (
    MissingValues,
    get_label_key,
    is_integer,
    is_number,
    is_text,
    normalize_text,
    parse_number,
)
from .header import Record, count_index_names
from .messages import format_count, format_list, quote_text
from .numeric import iter_numeric_rows, subsample_items
from .table import Source, Table, read_table

# In standard deviations from the training mean.
MISMATCH_Z_SCORE, REJECT_Z_SCORE, MATCH_Z_SCORE = 5, 25, 2


class ModelSchema(NamedTuple):
    """What the parser needs to know about a model.

    `columns` are those of the training file, and `label` is one of them. For a model from
    the library they are its features, and then its label.
    """

    labels: list[Any]
    features: list[str]
    label: str
    columns: list[str]
    has_names: bool  # False if the names are generated
    has_weight: list[bool]  # whether each feature can change a prediction
    # each feature's mean and scale, if known
    statistics: Sequence[tuple[float, float]] = ()
    sentinels: Sequence[Sequence[Any]] = ()  # for each feature, if there are any
    missing_words: Sequence[str] = ()

    def index_labels(self) -> dict[object, int]:
        """Return each label's index, by its spelling and by its key if that is unique."""
        spellings = list(map(str, self.labels))
        is_counter = Counter(map(get_label_key, spellings))
        label_indexes: dict[object, int] = {
            get_label_key(word): k
            for k, word in enumerate(spellings)
            if is_counter[get_label_key(word)] == 1
        }
        return label_indexes | {word: k for k, word in enumerate(spellings)}


def match_columns(
    table: Table, source: Source, schema: ModelSchema
) -> tuple[list[int], str]:
    """Return each feature's column, and "name" or "position" if that should be reported."""
    unused, match_method = set(map(table.resolve_column, source.ignore)), ""
    if source.features:
        columns = resolve_requested_columns(table, schema, source.features)
    elif should_match_by_name(table, schema):
        columns = match_by_name(table, schema)
        match_method = "name" if any(map(is_number, table.header)) else ""
    else:
        usable = [j for j in range(len(table.names)) if j not in unused]
        columns = match_by_position(table, schema, usable)
        match_method = "position" if table.header else ""
    if unused.intersection(columns):
        table.raise_error("--ignore names a column that the model needs: take it out")
    return columns, match_method


def find_label_column(
    table: Table, schema: ModelSchema, used_columns: set[int]
) -> int | None:
    """Return the column with the label's name or, without names, the last with labels."""
    unused_columns = [j for j in reversed(range(len(table.names))) if j not in used_columns]
    if table.header and not schema.label.startswith("column "):
        name = normalize_text(schema.label)
        return next(
            (j for j in unused_columns if normalize_text(table.names[j]) == name), None
        )
    return next(
        (j for j in unused_columns if not find_unknown_labels(table, schema, j)), None
    )


def resolve_requested_columns(
    table: Table, schema: ModelSchema, requested: Sequence[str]
) -> list[int]:
    """Return the columns that --features names, or raise InputError."""
    columns = list(map(table.resolve_column, requested))
    if len(set(columns)) != len(requested) or len(requested) != len(schema.features):
        table.raise_error(
            f"--features must name one column each for {format_list(schema.features)}"
        )
    return columns


def should_match_by_name(table: Table, schema: ModelSchema) -> bool:
    """Return whether the names match, or neither side's names are generated."""
    if not table.header:
        return False
    features = set(schema.features)
    if not schema.has_names:
        return features <= set(table.header)
    return features <= set(table.names) or not count_index_names(Record(0, table.header))


def match_by_name(table: Table, schema: ModelSchema) -> list[int]:
    """Return each feature's column. Case matters only if it distinguished two columns."""
    columns, spellings = [], Counter(map(normalize_text, schema.columns))
    for name in schema.features:
        column = table.find_column(name, is_fuzzy=spellings[normalize_text(name)] == 1)
        if column is None:
            table.raise_error(
                f"no column {quote_text(name)}; the model needs "
                f"{format_list(schema.features)}. "
                "Name the file's columns for them, in that order, with --features",
                table.body.first_line,
            )
        columns.append(column)
    return columns


def match_by_position(table: Table, schema: ModelSchema, usable: list[int]) -> list[int]:
    """Return each feature's column. Raise InputError unless exactly one layout fits."""
    features, label = schema.features, schema.label
    if not (schema.has_names or schema.statistics) and len(usable) != len(features):
        table.raise_error(
            f"the model takes {format_count(len(features), 'column')} and has no names, "
            f"but this file has {len(usable)}: name its columns, in order, with --features"
        )
    used = {*features, label}
    labeled_layouts = [schema.columns, [name for name in schema.columns if name in used]]
    arrangements = [
        *labeled_layouts,
        *([n for n in names if n != label] for names in labeled_layouts),
    ]
    matches, reason = set(), ""
    for names in dict.fromkeys(map(tuple, [*arrangements, features])):  # without duplicates
        if len(names) == len(usable):
            index_by_name = dict(zip(names, usable, strict=True))
            columns = [index_by_name[name] for name in features]
            mismatch = describe_mismatch(table, schema, columns, index_by_name.get(label))
            reason = reason or mismatch
            if not mismatch:
                matches.add(tuple(columns))
    if len(matches) != 1:
        detail = "" if matches or not reason else f" ({reason})"
        table.raise_error(
            f"cannot tell which of these {len(usable)} columns is which{detail}. The "
            f"model needs {format_list(features)}: give their numbers in this file, in "
            "that order, with --features"
        )
    return list(matches.pop())


def describe_mismatch(
    table: Table, schema: ModelSchema, columns: list[int], label: int | None
) -> str:
    """Return why `columns` and `label` cannot be the model's, or an empty string."""
    if label is not None and (unknown := find_unknown_labels(table, schema, label)):
        return f"{quote_text(unknown[0])} in column {label + 1} is no label of the model"
    first_cells = table.get_sample_cells(0)
    if (
        0 in columns
        and label is not None
        and len(first_cells) > 2
        and all(map(is_integer, first_cells))
    ):
        is_counter = {
            (parse_number(b) or 0) - (parse_number(a) or 0)
            for a, b in pairwise(first_cells)
        } == {1}
        if is_counter and any(map(is_number, table.get_sample_cells(label))):
            return "column 1 counts the rows"
    medians = [compute_sample_median(table, j) for j in range(len(table.names))]
    for j in columns:
        if medians[j] is None and not all(
            map(table.missing_values.is_missing_number, table.get_sample_cells(j))
        ):
            return f"column {j + 1} is text"
    for j, name, (mean, scale) in zip(
        columns, schema.features, schema.statistics, strict=False
    ):
        median = medians[j]
        z_score = 0 if median is None else abs(median - mean) / scale
        other_matches = (
            m for m in medians if m is not None and abs(m - mean) < MATCH_Z_SCORE * scale
        )
        if z_score > REJECT_Z_SCORE or (
            z_score > MISMATCH_Z_SCORE
            and len(first_cells) > 1
            and next(other_matches, None) is not None
        ):
            return f"column {j + 1} is far from the training file's {name}"
    return ""


def find_unknown_labels(table: Table, schema: ModelSchema, column: int) -> list[str]:
    """Return the sampled cells of `column` that are not labels of `schema`."""
    label_indexes = schema.index_labels()
    return [
        c
        for c in table.get_nonmissing_cells(column)
        if c not in label_indexes and get_label_key(c) not in label_indexes
    ]


def compute_sample_median(table: Table, column: int) -> float | None:
    """Return the median of the sampled numbers of `column`, or None."""
    cells = filterfalse(
        table.missing_values.is_missing_number, table.get_sample_cells(column)
    )
    numbers = sorted(n for n in map(parse_number, cells) if n is not None)
    return numbers[len(numbers) // 2] if numbers else None


WARNING_Z_SCORE = 10  # from the training mean; a value beyond it is reported


class PredictionInput:
    """Iterates over each row's line, cells and features (None if one is missing)."""

    def __init__(self, source: Source, schema: ModelSchema) -> None:
        if "" in source.missing:
            schema = schema._replace(sentinels=(), missing_words=())
        requested = source.features
        expected_names = list(filter(is_text, requested)) if requested else schema.features
        missing_values = MissingValues(source.missing, schema.missing_words)
        self.table = table = read_table(source, missing_values, expected_names)
        table.reject_ambiguous_header(2)
        self.columns, self.match_method = match_columns(table, source, schema)
        if requested and not (schema.has_names or schema.statistics):
            schema = schema._replace(features=[table.names[j] for j in self.columns])
        self.schema = schema
        self.label_indexes = schema.index_labels()
        self.has_explicit_columns = bool(requested)
        self.used_columns = {*self.columns, *map(table.resolve_column, source.ignore)}
        self.values, self.lines = array("d"), array("q")  # the complete rows, concatenated
        self.missing: list[int] = []

    def __iter__(self) -> Iterator[tuple[int, list[str], Sequence[float] | None]]:
        means = [mean for mean, _ in self.schema.statistics]
        sentinels = self.schema.sentinels
        has_sentinels = any(sentinels)
        for line, cells, x in iter_numeric_rows(self.table, self.columns, means=means):
            if x is None or (has_sentinels and any(map(contains, sentinels, x))):
                self.missing.append(line)
                yield line, cells, None
            else:
                self.values.extend(x)
                self.lines.append(line)
                yield line, cells, x

    @cached_property
    def label(self) -> int | None:
        """The index of the file's label column, or None."""
        return find_label_column(self.table, self.schema, self.used_columns)

    def get_label_index(self, cells: list[str]) -> int | None:
        """Return the index of the label in `cells`: -1 if unknown, None if missing."""
        if self.label is None:
            return None
        cell = cells[self.label]
        if cell in self.label_indexes:
            return self.label_indexes[cell]
        return (
            None
            if self.table.missing_values.is_missing(cell)
            else self.label_indexes.get(get_label_key(cell), -1)
        )

    def get_feature_values(self, j: int) -> Sequence[float]:
        """Return the values of feature `j` in the complete rows that have been read."""
        return self.values[j :: len(self.columns)]

    def iter_feature_statistics(self) -> Iterator[tuple[int, float, float, float]]:
        """Yield (index, training mean, scale, median) for each weighted feature."""
        for j, (mean, scale) in enumerate(self.schema.statistics):
            if self.schema.has_weight[j] and (
                values := sorted(subsample_items(self.get_feature_values(j)))
            ):
                lower, upper = values[(len(values) - 1) // 2], values[len(values) // 2]
                yield j, mean, scale, lower / 2 + upper / 2

    def describe_unit_mismatch(self) -> str:
        """Describe the features whose median is far from the training mean, if any."""
        mismatches = [
            f"{self.schema.features[j]} ({median:.4g} against {mean:.4g})"
            for j, mean, scale, median in self.iter_feature_statistics()
            if abs(median - mean) > MISMATCH_Z_SCORE * scale
            and not self.has_explicit_columns
        ]
        reason = (
            f"the median is over {MISMATCH_Z_SCORE} standard deviations from the "
            "training mean in "
        )
        return reason + format_list(mismatches, 5) if mismatches else ""

    def iter_extreme_values(self) -> Iterator[tuple[str, list[int]]]:
        """Yield the name of each feature that has extreme values, and their lines."""
        for j, mean, scale, _ in self.iter_feature_statistics():
            low, high = mean - WARNING_Z_SCORE * scale, mean + WARNING_Z_SCORE * scale
            pairs = zip(self.lines, self.get_feature_values(j), strict=True)
            if lines := [line for line, value in pairs if not low <= value <= high]:
                yield self.schema.features[j], lines
