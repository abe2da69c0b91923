"""Published and reference results, bit for bit."""

from fractions import Fraction

import pytest

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron.evaluation import mean_absolute_error, train_test_split

from ..support.helpers import LI_HANG, clause, convert_labels, load_iris_pair

SEPALS, SIGNS = load_iris_pair("sepal_length", "sepal_width")
LENGTHS, _ = load_iris_pair("sepal_length", "petal_length")


def get_result(model):
    return model.weights, model.bias, model.epochs_run, model.updates


@clause("E1")
def test_sign_class_reproduces_li_hangs_example():
    mistakes = []
    model = SignPerceptron().fit(*LI_HANG, on_epoch=lambda _, count: mistakes.append(count))
    assert get_result(model) == ([1, 1], -3, 6, 7)
    assert mistakes == [2, 1, 1, 2, 1, 0]


@clause("E2")
@pytest.mark.slow
def test_sign_class_reproduces_iris_result():
    model = SignPerceptron(learning_rate=0.01).fit(SEPALS, SIGNS)
    weights = [0.7899999999999948, -1.0069999999999946]
    assert get_result(model) == (weights, -1.2400000000000009, 701, 1518)
    exact = [[Fraction(str(v)) for v in x] for x in SEPALS]
    model = SignPerceptron(learning_rate=Fraction(1, 100)).fit(exact, SIGNS)
    weights = [Fraction(79, 100), Fraction(-1007, 1000)]
    assert get_result(model) == (weights, Fraction(-31, 25), 701, 1518)


@clause("E2")
@pytest.mark.slow
@pytest.mark.deep
def test_sign_class_converges_on_iris_in_millimeters():
    model = SignPerceptron().fit([[round(10 * v) for v in x] for x in SEPALS], SIGNS)
    assert get_result(model) == ([763, -972], -11983, 57200, 124963)


@clause("E2", "F1")
@pytest.mark.slow
def test_float_learning_rate_changes_the_updates():
    model = SignPerceptron(learning_rate=1).fit(SEPALS, SIGNS)
    assert get_result(model) == ([79.80000000000159, -101.39999999999799], -126, 721, 1562)


@clause("E2")
def test_threshold_class_reproduces_iris_result():
    model = ThresholdPerceptron(
        epochs=10,
        weights=[0.008838931126173458, 0.001958650220376449],
        bias=0.0035753651588528667,
    ).fit(LENGTHS, convert_labels("threshold", SIGNS))
    assert model.weights == [0.039838931126173475, 0.10295865022037645]
    assert model.bias == 0.003575365158852867
    assert model.errors == [1, 2, 2, 2, 1, 0, 0, 0, 0, 0]


@clause("E2")
@pytest.mark.slow
def test_threshold_class_generalizes_on_iris_splits():
    """The NumPy original gets the published error of 0.0 on 196 of 200 random splits."""
    y = convert_labels("threshold", SIGNS)
    errors = []
    for seed in range(200):
        X, X_test, t, t_test = train_test_split(LENGTHS, y, test_fraction=0.1, seed=seed)
        model = ThresholdPerceptron(epochs=10, seed=seed).fit(X, t)
        errors.append(mean_absolute_error(t_test, model.predict(X_test)))
    assert errors[0] == 0
    assert errors.count(0) >= 190
