"""Model evaluation: a stratified split, standardization, and metrics."""

import math

from ._classes.base import Model
from ._classes.prng import generate_permutation
from ._classes.serialization import raise_invalid_field, read_field
from ._classes.validation import (
    format_row_name,
    validate_number,
    validate_numbers,
    validate_row,
    validate_rows,
    validate_targets,
)
from .linalg import raise_invalid_value, to_builtin, validate_int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._classes import hints as t


def validate_class_labels(y: object, row_count: int) -> "list[t.Any]":
    """Return `y` as `row_count` built-in hashable labels, or raise ValueError."""
    labels = list(validate_targets(y, row_count))
    for i, label in enumerate(labels):
        if type(label) not in (int, str):
            label = labels[i] = to_builtin(label)
            try:
                hash(label)
                is_valid = label is not None and bool(label == label)  # NaN is not itself
            except TypeError:
                is_valid = False
            if not is_valid or (type(label) is float and label - label):
                raise_invalid_value("the label of " + format_row_name(i), "a class", label)
    return labels


def train_test_split(
    X: "t.Table", y: "t.Classes", *, test_fraction: "t.Scalar" = 0.2, seed: int = 0
) -> "tuple[list[t.Vector], list[t.Vector], list[t.Any], list[t.Any]]":
    """Return X_train, X_test, y_train, y_test: a shuffled, stratified split.

    Each part gets at least one row, and each class keeps a training row if possible. The
    rows of a data frame become lists that carry its column names. Raise ValueError unless 0
    < test_fraction < 1.

    >>> train_test_split([[1], [2], [3], [4]], ["a", "a", "b", "b"], test_fraction=0.5)
    ([[4], [1]], [[2], [3]], ['b', 'a'], ['a', 'b'])
    """
    X = attach_feature_names(*validate_rows(X, 0, None))
    y = validate_class_labels(y, len(X))
    train_indexes, test_indexes = split_indexes(y, test_fraction, seed)
    return (
        [X[i] for i in train_indexes],
        [X[i] for i in test_indexes],
        [y[i] for i in train_indexes],
        [y[i] for i in test_indexes],
    )


def attach_feature_names(X: "t.Rows", feature_names: "t.FeatureNames") -> "t.Rows":
    """Return the validated rows `X`, each carrying `feature_names` unless that is None."""
    if not feature_names:
        return X
    from ._desktop.dataframes import Header, make_named_row

    header = Header(feature_names)
    return [make_named_row(x, header) for x in X]


def split_indexes(
    y: "t.Sequence[t.Any]", test_fraction: "t.Scalar", seed: int
) -> "tuple[list[int], list[int]]":
    """Return the training and the test indexes of a stratified split of the labels `y`."""
    test_fraction = validate_number(test_fraction, "test_fraction")
    if not 0 < test_fraction < 1:
        raise_invalid_value("test_fraction", "between 0 and 1", test_fraction)
    row_count = validate_int(len(y), "the number of rows to split", 2)
    test_count = min(max(int((2 * row_count * test_fraction + 1) // 2), 1), row_count - 1)
    order = generate_permutation(row_count, validate_int(seed, "seed"), 0)

    positions_by_label: dict[t.Any, list[int]] = {}
    for position, i in enumerate(order):
        positions_by_label.setdefault(y[i], []).append(position)
    # The largest remainder method: each class contributes its quota, rounded down. The
    # other test rows come from the classes with the largest remainders, and last from those
    # with one row left.
    test_positions: list[int] = []
    candidates = []
    for positions in positions_by_label.values():
        quota, remainder = divmod(len(positions) * test_count, row_count)
        test_positions += positions[:quota]
        for k in range(quota, len(positions)):
            candidates.append(
                (k == len(positions) - 1, k - quota, -remainder, positions[k])
            )
            if k - quota >= len(positions_by_label):
                break
    test_positions += [
        entry[-1] for entry in sorted(candidates)[: test_count - len(test_positions)]
    ]

    test_set = set(test_positions)
    train_indexes = [i for position, i in enumerate(order) if position not in test_set]
    return train_indexes, [i for position, i in enumerate(order) if position in test_set]


def compute_accuracy(y_true: "t.Classes", predicted: "list[t.Any]") -> float:
    """Return the fraction of the labels `y_true` that equal those in `predicted`."""
    y_true = validate_class_labels(y_true, len(predicted))
    return sum(1 for a, b in zip(y_true, predicted) if a == b) / len(y_true)


def mean_absolute_error(true: "t.Labels", predicted: "t.Labels") -> "t.Number":
    """Return the mean of |true - predicted|. Raise ValueError if the lengths differ.

    >>> mean_absolute_error([0, 1, 1, 1], [0, 1, 0, 1])
    0.25
    """
    true = validate_numbers(true, "true")
    predicted = validate_numbers(predicted, "predicted")
    if len(true) != len(predicted):
        raise ValueError("%d true values but %d predicted" % (len(true), len(predicted)))
    return sum_sequentially((max(a - b, b - a) for a, b in zip(true, predicted)), 0) / len(
        true
    )


def sum_sequentially(values: "t.Iterable[t.Number]", total: "t.Number") -> "t.Number":
    """Add `values` to `total` from left to right, which every interpreter rounds alike.

    Raise OverflowError if the sum is not finite.
    """
    for value in values:
        total += value
    if total - total:
        raise OverflowError("a sum overflowed: scale the data down")
    return total


def iter_column_chunks(X: "t.Rows") -> "t.Iterable[tuple[int, t.Vector]]":
    """Yield (j, part of column j), in chunks of rows that fit in the CPU cache."""
    for start in range(0, len(X), 200):
        yield from enumerate(zip(*X[start : start + 200]))


class Standardizer(Model):
    """Gives each feature mean 0 and standard deviation 1; a constant one becomes 0.

    >>> Standardizer().fit([[1, 7], [3, 7]]).transform([[1, 7], [4, 7]])
    [[-1.0, 0.0], [2.0, 0.0]]
    """

    kind = "Standardizer"
    _repr_attributes = ("means", "scales")

    def __init__(self) -> None:
        self._statistics: list[tuple[t.Number, t.Number]] = []

    @property
    def means(self) -> "list[t.Number]":
        """The value that is subtracted from each feature."""
        return [mean for mean, _ in self._statistics]

    @property
    def scales(self) -> "list[t.Number]":
        """The value by which each centered feature is divided."""
        return [scale for _, scale in self._statistics]

    def fit(self, X: "t.Table") -> "t.Self":
        """Compute the mean and population standard deviation of each feature of `X`."""
        return self.fit_validated(*validate_rows(X, 0, None))

    def fit_validated(
        self, X: "t.Rows", feature_names: "t.FeatureNames" = None
    ) -> "t.Self":
        """Fit to the validated rows `X`, and return the standardizer."""
        validate_int(len(X), "the number of rows", 1)
        # Offsets from the first row are exactly 0 in a constant feature. In units of the
        # maximum deviation, no square overflows or underflows.
        origins = [float(value) for value in X[0]]
        totals: list[t.Number] = [0.0] * len(origins)
        max_deviations, squares = list(totals), list(totals)
        for j, values in iter_column_chunks(X):
            origin = origins[j]
            offsets = [value - origin for value in values]
            totals[j] = sum_sequentially(offsets, totals[j])
            max_deviations[j] = max(max_deviations[j], max(offsets), -min(offsets))
        means = [origin + total / len(X) for origin, total in zip(origins, totals)]
        for j, values in iter_column_chunks(X):
            mean, unit = means[j], max_deviations[j] or 1.0
            offsets = [(value - mean) / unit for value in values]
            squares[j] = sum_sequentially(
                [offset * offset for offset in offsets], squares[j]
            )
        for j, mean in enumerate(means):
            check_integer_resolution(X, j, mean, max_deviations[j])
        scales = [
            compute_scale(mean, max_deviation, max_deviation * math.sqrt(square / len(X)))
            for mean, max_deviation, square in zip(means, max_deviations, squares)
        ]
        statistics: list[tuple[t.Number, t.Number]] = list(zip(means, scales))
        self._statistics = statistics
        self._feature_names = feature_names
        self._feature_count = len(origins)
        return self

    def fit_transform(self, X: "t.Table") -> "list[list[t.Number]]":
        """Fit to `X`, and return its rows standardized."""
        rows, feature_names = validate_rows(X, 0, None)
        return list(map(self.fit_validated(rows, feature_names).scale_row, rows))

    def transform(self, X: "t.Table") -> "list[list[t.Number]]":
        """Return the rows of `X` standardized."""
        rows, _ = validate_rows(X, self.get_feature_count(), self._feature_names)
        return list(map(self.scale_row, rows))

    def transform_one(self, x: "t.Row") -> "list[t.Number]":
        """Return the row `x` standardized."""
        return self.scale_row(
            validate_row(x, self.get_feature_count(), self._feature_names)
        )

    def scale_row(self, x: "t.Vector") -> "list[t.Number]":
        """Return the validated row `x` standardized, or raise OverflowError."""
        scaled = [(v - mean) / scale for v, (mean, scale) in zip(x, self._statistics)]
        total = sum(scaled)  # a fast test: a finite sum has finite terms
        if total - total and any(value - value for value in scaled):
            raise OverflowError("a value overflowed when it was scaled")
        return scaled

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        fields.update(means=self.means, scales=self.scales)
        return fields

    @classmethod
    def _create_from_fields(cls, fields: "t.Fields") -> "t.Self":
        return cls()

    def restore_state(self, fields: "t.Fields") -> None:
        if fields.get("means"):
            means = read_field(fields, "means", validate_numbers)
            scales = read_field(fields, "scales", validate_numbers)
            if min(scales) <= 0:
                raise_invalid_field("scales", " must be above 0")
            self._statistics, self._feature_count = list(zip(means, scales)), len(means)
        super().restore_state(fields)


def is_within_rounding(mean: "t.Number", max_deviation: "t.Number") -> bool:
    """Return whether `max_deviation` affects only about the last eight bits of `mean`."""
    return mean + max_deviation / 256 == mean


def check_integer_resolution(
    X: "t.Rows", j: int, mean: "t.Number", max_deviation: "t.Number"
) -> None:
    """Raise ValueError if feature `j` has ints that differ too little for floats."""
    is_beyond_exact_ints = mean % 2 == 0 and (mean + 1) - mean != 1
    if is_beyond_exact_ints and is_within_rounding(mean, max_deviation):
        integers = {x[j] for x in X if type(x[j]) is int}
        if len(integers) > 1:
            raise ValueError(
                "the integers in column %d differ too little for floats to hold their "
                "mean: subtract %d from each" % (j, min(integers))
            )


def compute_scale(
    mean: "t.Number", max_deviation: "t.Number", standard_deviation: "t.Number"
) -> "t.Number":
    """Return a feature's divisor: `standard_deviation`, unless that is rounding noise."""
    if not standard_deviation:
        return 1.0
    are_exact_integers = max_deviation >= 1 and mean + 1 != mean
    return (
        max(1.0, mean, -mean)
        if is_within_rounding(mean, max_deviation) and not are_exact_integers
        else standard_deviation
    )
