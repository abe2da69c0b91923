"""The advice in docs/vendoring.md on unstandardized and on drifting features."""

import random

from perceptron import SignPerceptron
from perceptron.averaged import AveragedPerceptron


def count_correct_online(model, center, constant=(), steps=10_000):
    """Train `model` online.

    Return how many of the last 1,000 rows it predicted correctly.
    """
    rng, count = random.Random(center), 0
    for step in range(steps):
        y = rng.choice([-1, 1])
        noise = int(2000 * (sum(rng.random() for _ in range(3)) - 1.5))
        x = [center + 1900 * y + noise, *constant]
        count += step >= steps - 1000 and model.predict_one(x) == y
        model.learn_one(x, y)
    return count


def test_constant_feature_replaces_the_bias():
    assert (
        count_correct_online(SignPerceptron(), 2500)
        < 700
        < 940
        < count_correct_online(SignPerceptron(), 2500, [2048])
    )


def test_sign_class_follows_drift_and_average_does_not():
    average = AveragedPerceptron()
    assert count_correct_online(average, 0, [2048]) > 940
    model = SignPerceptron(weights=average.weights, bias=average.bias)
    assert (
        count_correct_online(average, 2500, [2048], 1500)
        < 800
        < 940
        < count_correct_online(model, 2500, [2048], 1500)
    )
