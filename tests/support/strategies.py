"""Hypothesis strategies for data that need not be linearly separable.

The strategy for linearly separable data is in test_convergence.py.
"""

from hypothesis import strategies as st

from ..test_convergence import SIGNS

SEEDS = st.integers(0, 2**64)
TENTHS = st.integers(-30, 30).map(lambda n: n / 10)  # many ties that rounding decides


def compute_dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def resize_list(values, length):
    """Repeat or truncate `values` to `length` items."""
    return [values[index % len(values)] for index in range(length)]


def make_vector_strategy(elements, length):
    return st.lists(elements, min_size=length, max_size=length)


@st.composite
def inseparable_datasets(draw):
    """Draw (rows, labels) in which one row is a weighted mean of the other class's rows."""
    feature_count, label = draw(st.integers(1, 4)), draw(SIGNS)
    rows = make_vector_strategy(st.integers(-4, 4), feature_count)
    vertices = draw(st.lists(st.tuples(rows, st.integers(1, 3)), min_size=1, max_size=4))
    total = sum(weight for _, weight in vertices)
    mean = [sum(x[j] * weight for x, weight in vertices) for j in range(feature_count)]
    pairs = [([total * value for value in x], label) for x, _ in vertices]
    pairs += [(mean, -label), *draw(st.lists(st.tuples(rows, SIGNS), max_size=5))]
    pairs = draw(st.permutations(pairs))
    return [x for x, _ in pairs], [label for _, label in pairs]


@st.composite
def labeled_datasets(draw, values, feature_counts=(1, 4), max_rows=10):
    """Draw (rows, labels), with features from `values` and any labels -1 and +1."""
    rows = make_vector_strategy(values, draw(st.integers(*feature_counts)))
    pairs = draw(st.lists(st.tuples(rows, SIGNS), min_size=1, max_size=max_rows))
    return [x for x, _ in pairs], [label for _, label in pairs]


ANY_DATASETS = labeled_datasets(TENTHS) | labeled_datasets(st.integers(-3, 3))
