"""How the result depends on the learning rate, the feature order and the labels' sign."""

from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from perceptron import SignPerceptron, sign

from ..support.helpers import TRAINERS, clause, convert_labels
from ..support.strategies import compute_dot
from ..test_convergence import compute_mistake_bound
from .bounds import Geometry, assert_converges_from_zero, fit_until_converged
from .datasets import LEARNING_RATES, TRAINER_KINDS, given_exact_data


def get_state(model):
    return [*model.weights, model.bias]


@clause("T8")
@given_exact_data(
    kind=(TRAINER_KINDS, "sign"),
    learning_rate=(LEARNING_RATES, Fraction(3, 7)),
    margin=(st.sampled_from([0, 3]), 3),
)
def test_learning_rate_only_scales_the_state(dataset, kind, learning_rate, margin):
    bound = Geometry(dataset).compute_bound(margin=margin)

    def fit_with_rate(rate):
        parameters = {"margin": margin * rate} if kind == "sign" else {}
        return assert_converges_from_zero(
            kind, dataset, bound, learning_rate=rate, **parameters
        )

    original, scaled = fit_with_rate(1), fit_with_rate(learning_rate)
    assert get_state(scaled) == [learning_rate * value for value in get_state(original)]
    assert (scaled.updates, scaled.epochs_run) == (original.updates, original.epochs_run)


@clause("T9")
@given_exact_data(
    kind=(TRAINER_KINDS, "threshold"), ranks=(st.permutations(range(6)), range(6, 0, -1))
)
def test_permuting_features_permutes_the_weights(dataset, kind, ranks):
    order = sorted(range(len(dataset.weights)), key=lambda j: ranks[j % len(ranks)])
    bound = compute_mistake_bound(dataset)
    original = assert_converges_from_zero(kind, dataset, bound)
    permuted = TRAINERS[kind](**original.to_dict()["settings"])
    rows = [[row[j] for j in order] for row in dataset.rows]
    fit_until_converged(permuted, rows, convert_labels(kind, dataset.labels), bound)
    assert get_state(permuted) == [*(original.weights[j] for j in order), original.bias]


@clause("T9")
def test_permuting_features_changes_updates_from_a_nonzero_state():
    initial_state = {"weights": [1, 0], "bias": 0}
    assert SignPerceptron(**initial_state).fit([[1, -1]], [1]).updates == 0
    assert SignPerceptron(**initial_state).fit([[-1, 1]], [1]).updates == 1


@clause("T10")
@given_exact_data()
def test_negating_labels_negates_the_state(dataset):
    bound = compute_mistake_bound(dataset)
    original = assert_converges_from_zero("sign", dataset, bound)
    negated = replace(dataset, labels=[-label for label in dataset.labels])
    model = fit_until_converged(SignPerceptron(), negated.rows, negated.labels, bound)
    assert get_state(model) == [-value for value in get_state(original)]


@clause("T11")
@given_exact_data()
def test_state_is_a_linear_combination_of_the_rows(dataset):
    update_counts = [0] * len(dataset.rows)
    for _, row_index, _, _ in sign.steps(dataset.rows, dataset.labels):
        update_counts[row_index] += 1
    model = assert_converges_from_zero("sign", dataset, compute_mistake_bound(dataset))
    columns = zip(*Geometry(dataset).signed_rows, strict=True)
    assert get_state(model) == [compute_dot(update_counts, column) for column in columns]
    assert model.updates == sum(update_counts)
