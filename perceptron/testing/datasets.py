"""The data on which a trainer is checked.

Each data set is linearly separable, and has zeros and fractions that are exact in binary.
The labels do not alternate, but the first two rows have both, since some trainers reject a
single class. From zero, only the first steps have a tie, so rounding cannot change the
updates.
"""

from .adapter import Example

LabeledRows = list[tuple[tuple[float, ...], int]]

# it needs several epochs, but no bias
MULTI_EPOCH_PAIR: LabeledRows = [((1.25, 1), 1), ((5, 0), -1)]
# The first two need a bias, and the second many epochs.
DATASETS: list[LabeledRows] = [
    [
        ((3.75, 2.5), 1),
        ((-1.75, 3.5), -1),
        ((-0.75, 0), -1),
        ((0, 4.25), 1),
        ((4, -0.25), 1),
        ((2.5, 3.25), 1),
        ((3.25, -2.25), -1),
        ((3.25, 2.75), 1),
        ((0.5, -2.25), -1),
        ((2.75, -1.5), -1),
    ],
    [((7.5,), 1), ((-0.5,), -1), ((5,), 1), ((5.5,), 1), ((3.5,), -1), ((-0.25,), -1)],
    [
        ((4, 1.25, -3.25, -2.5), -1),
        ((0.75, -1.25, 0, 0.25), 1),
        ((2.75, 0, 0, -1.25), 1),
        ((0.25, 0.75, -2.5, -1.5), -1),
        ((0, 3.75, 4, 0), -1),
        ((-2.75, 0.25, 0, 0), -1),
        ((-0.25, 0, -3.5, 3.25), 1),
        ((3.5, 2.75, -2.75, -1.5), -1),
        ((0.5, -0.75, -2, 1.5), 1),
        ((1.5, -2.5, -1.25, -0.25), 1),
    ],
]


def make_label_variants(labeled_rows: LabeledRows) -> list[list[Example]]:
    """Return `labeled_rows` as given and with negated labels, so no state fits both."""
    return [[Example(x, sign * label) for x, label in labeled_rows] for sign in (1, -1)]


def list_datasets() -> list[list[Example]]:
    """Return both label variants of each of DATASETS."""
    return [rows for labeled_rows in DATASETS for rows in make_label_variants(labeled_rows)]
