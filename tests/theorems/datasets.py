"""Variants of the linearly separable data of test_convergence.py, and fixed examples."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ..support.strategies import compute_dot
from ..test_convergence import FLOATS, FRACTIONS, INTEGERS, Dataset, separable_datasets


def make_two_class_datasets(number_types):
    """Return a strategy that is smaller than the default, since many properties use it."""
    datasets = separable_datasets(number_types, max_features=5, max_rows=16)
    return datasets.filter(lambda dataset: len(set(dataset.labels)) == 2)


EXACT_DATASETS = make_two_class_datasets([INTEGERS] * 19 + [FRACTIONS])  # which are slow
FLOAT_DATASETS = make_two_class_datasets([FLOATS])
TRAINER_KINDS = st.sampled_from(["sign", "threshold"])
LEARNING_RATES = st.sampled_from([*range(2, 20), Fraction(3, 7)])
INITIAL_VALUES = st.lists(st.integers(-9, 9), min_size=1, max_size=7)  # for resize_list


def make_small_datasets(max_features=4, numbers=INTEGERS):
    return separable_datasets([numbers], max_features, max_rows=6)


@st.composite
def duplicated_datasets(draw):
    dataset = draw(make_small_datasets())
    indexes = list(range(len(dataset.rows)))
    indexes += draw(st.lists(st.sampled_from(indexes), min_size=1, max_size=6))
    rows, labels = [dataset.rows[i] for i in indexes], [dataset.labels[i] for i in indexes]
    return replace(dataset, rows=rows, labels=labels)


@st.composite
def one_class_datasets(draw):
    dataset = draw(make_small_datasets())
    label, pairs = dataset.labels[0], zip(dataset.rows, dataset.labels, strict=True)
    rows = [row for row, row_label in pairs if row_label == label]
    return replace(dataset, rows=rows, labels=[label] * len(rows))


@st.composite
def translated_datasets(draw):
    """Add a constant to every feature, which slows convergence."""
    dataset = draw(make_small_datasets(2, st.integers(-2, 2)))
    offset = draw(st.integers(5, 12))
    rows = [[value + offset for value in row] for row in dataset.rows]
    return replace(dataset, rows=rows, bias=dataset.bias - offset * sum(dataset.weights))


@st.composite
def large_integer_datasets(draw):
    """Move each class away from the hyperplane, beyond the integers that floats hold."""
    dataset, distance = draw(make_small_datasets()), draw(st.integers(2**53, 2**70))
    rows = [
        [x + label * distance * w for x, w in zip(row, dataset.weights, strict=True)]
        for row, label in zip(dataset.rows, dataset.labels, strict=True)
    ]
    return replace(dataset, rows=rows)


EDGE_CASE_STRATEGIES = {
    "exact ties": make_small_datasets(numbers=st.integers(-1, 1)),
    "duplicate rows": duplicated_datasets(),
    "one class": one_class_datasets(),
    "one feature": make_small_datasets(max_features=1),
    "more features than rows": make_small_datasets(24, st.integers(-2, 2)),
    "large offset": translated_datasets(),
    "large integers": large_integer_datasets(),
    "fractions": make_small_datasets(numbers=FRACTIONS),
}
EDGE_CASES = {
    "small margin": Dataset(
        [[2, 1], [5, 3], [-2, -1], [-5, -3]], [1, -1, -1, 1], [4, -7], 0
    ),
    "exact ties": Dataset([[1, 0], [-1, 0], [0, 1], [0, 0]], [1, 1, -1, 1], [0, -2], 1),
    "duplicate rows": Dataset(
        [[2, 1], [2, 1], [0, 1], [0, 1], [2, 1]], [1, 1, -1, -1, 1], [1, 0], -1
    ),
    "one class": Dataset([[3, -1], [-4, 2], [0, 0]], [-1, -1, -1], [0, 0], -1),
    "one feature": Dataset([[1], [2], [3], [4]], [-1, -1, 1, 1], [2], -5),
    "more features than rows": Dataset(
        [[1] * 40, [1] * 39 + [-1], [0] * 39 + [1]], [1, -1, 1], [0] * 39 + [1], 0
    ),
    "large offset": Dataset([[30, 31], [42, 40], [29, 28]], [-1, 1, -1], [1, 1], -71),
    "fractions": Dataset([[Fraction(1, 3)], [Fraction(2, 3)]], [-1, 1], [2], -1),
}


def given_exact_data(**arguments):
    """Return a decorator like `given(dataset=EXACT_DATASETS, ...)` that adds EDGE_CASES.

    Each of `arguments` is a pair: a strategy, and the value to use with the edge cases.
    """
    strategies = {name: strategy for name, (strategy, _) in arguments.items()}
    values = {name: value for name, (_, value) in arguments.items()}

    def make_property(test):
        for dataset in EDGE_CASES.values():
            test = example(dataset=dataset, **values)(test)
        return pytest.mark.nontrivial(given(dataset=EXACT_DATASETS, **strategies)(test))

    return make_property


@st.composite
def multiclass_datasets(draw):
    """Draw (rows, labels, hyperplanes), where a row's label is its nearest center."""
    feature_count = draw(st.integers(3, 4))
    points = st.tuples(*[st.integers(-4, 4)] * feature_count)
    centers = draw(st.lists(points, min_size=3, max_size=5, unique=True))
    hyperplanes = [[*(2 * value for value in c), -compute_dot(c, c)] for c in centers]
    min_row_count = draw(st.integers(0, 50))
    rows, labels = [], []
    for row in centers + draw(st.lists(points, min_size=min_row_count, max_size=50)):
        scores = [compute_dot(hyperplane, [*row, 1]) for hyperplane in hyperplanes]
        if scores.count(max(scores)) == 1:
            rows.append(list(row))
            labels.append(scores.index(max(scores)))
    return rows, labels, hyperplanes


def generate_orthogonal_data(row_count, length):
    """Return orthogonal rows of norm `length`, which almost reach the mistake bound."""
    labels = [(-1) ** i for i in range(row_count)]
    rows = [[length * (i == j) for j in range(row_count)] for i in range(row_count)]
    return Dataset(rows, labels, labels, 0)


def generate_bidiagonal_data(row_count, length):
    """Return a bidiagonal matrix, which reaches the bound for margin=length**2."""
    labels = [(-1) ** i for i in range(row_count)]
    rows = [
        [label * length * (j in (i, i + 1)) for j in range(row_count + 1)]
        for i, label in enumerate(labels)
    ]
    return Dataset(rows, labels, [1] * (row_count + 1), 0)
