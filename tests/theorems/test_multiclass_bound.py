"""The multiclass rule is the sign rule on Kesler's construction, and has its bound."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import sign
from perceptron.multiclass import MulticlassPerceptron

from ..support.helpers import clause
from ..support.run_statistics import record_run
from ..support.strategies import compute_dot
from .bounds import assert_multiclass_converges
from .datasets import multiclass_datasets


@clause("M2")
@pytest.mark.nontrivial
@given(data=multiclass_datasets(), margin=st.sampled_from([0, 5, 10]))
def test_multiclass_converges_within_its_bound(data, margin):
    assert_multiclass_converges(*data, margin=margin)


@clause("M2")
@given(data=multiclass_datasets())
def test_multiclass_step_equals_sign_step_on_the_kesler_vector(data):
    X, y, hyperplanes = data
    classes = range(len(hyperplanes))
    model = MulticlassPerceptron(average=False, shuffle=False).partial_fit(X, y)
    record_run(model.updates, X, y)
    state = [0] * len(hyperplanes[0]) * len(classes)
    for x, true_class in zip(X, y, strict=True):
        kesler_vectors = [
            [((k == true_class) - (k == other)) * v for k in classes for v in [*x, 1]]
            for other in classes
            if other != true_class
        ]
        worst = min(kesler_vectors, key=lambda z, state=state: compute_dot(state, z))
        for _, state, _ in sign.rule([worst], [1], [0], state, 0, 1):
            pass
    assert state == [
        value for w, b in zip(model.weights, model.bias, strict=True) for value in [*w, b]
    ]
