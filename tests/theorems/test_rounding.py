"""What rounding breaks. Each test compares exact arithmetic with floats."""

from fractions import Fraction

from perceptron import SignPerceptron
from perceptron.separability import decide

from ..support.helpers import clause, fit_and_get_status


def to_fractions(X):
    return [[Fraction(value) for value in x] for x in X]


@clause("F1")
def test_rounding_can_make_separable_data_cycle():
    X, y = [[1e17, 1e17], [1.0, 0.0], [-1.0, 0.0]], [1, -1, 1]
    assert SignPerceptron(weights=[-1, 2], bias=0).predict(to_fractions(X)) == y
    assert fit_and_get_status(SignPerceptron(), X, y) == "cycle"


@clause("F1")
def test_rounding_can_depend_on_the_feature_order():
    def is_mistake(x):
        return SignPerceptron(weights=[1, 1, 1], bias=0).learn_one(x, 1)

    X = [[1e16, 1.0, -1e16], [1e16, -1e16, 1.0]]
    assert [is_mistake(x) for x in to_fractions(X)] == [False, False]
    assert [is_mistake(x) for x in X] == [True, False]


@clause("F1")
def test_rounding_can_hide_a_misclassified_row():
    X = [[1e16, -0.75, -1e16, 0.5]]
    initial_state = {"weights": [1, 1, 1, 1], "bias": 0}
    assert SignPerceptron(**initial_state).partial_fit(X, [1]).converged
    assert SignPerceptron(**initial_state).predict(to_fractions(X)) == [-1]


@clause("F1")
def test_rounding_can_let_inseparable_data_converge():
    X = [
        [1e16, -1.0, -2.0],
        [1e16 + 2, 4.0, -1e16 - 2],
        [2.0, 2.0, -2.0],
        [2 - 1e16, 0.0, 1e16 - 2],
    ]
    y = [1, 1, -1, 1]
    assert fit_and_get_status(SignPerceptron(), X, y) == "done"
    assert fit_and_get_status(SignPerceptron(max_epochs=200), to_fractions(X), y) != "done"
    assert "in exact arithmetic training never converges" in str(decide(X, y))
