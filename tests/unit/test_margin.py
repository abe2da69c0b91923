"""The parameter `margin` affects only training, and a margin of 0 changes nothing."""

import math

import pytest

from perceptron import SignPerceptron, sign
from perceptron.averaged import AveragedPerceptron
from perceptron.multiclass import MulticlassPerceptron, OneVsRest

from ..support.helpers import LI_HANG, FakeNumpyValue, clause, format_state, round_trip_json

for_each_trainer = pytest.mark.parametrize(
    "trainer", [SignPerceptron, AveragedPerceptron, MulticlassPerceptron]
)


@clause("R11")
@pytest.mark.parametrize("label", [-1, 1])
@pytest.mark.parametrize("form", [int, float], ids=["fast path", "general path"])
def test_correct_row_updates_within_the_margin(label, form):
    for value, updates in ((1.5, True), (2, True), (math.nextafter(2, 3), False)):
        model, x = SignPerceptron(weights=[1.0], margin=2), [label * value]
        assert (model.predict_one(x), model.loss([x], [label])) == (label, 0)
        assert model.learn_one(x, form(label)) is updates


@clause("R11", "P1")
@for_each_trainer
def test_margin_is_saved_only_if_nonzero(trainer):
    reference = trainer().fit(*LI_HANG).to_dict()
    assert "margin" not in reference["settings"]
    assert repr(trainer(margin=0.0).fit(*LI_HANG).to_dict()) == repr(reference)
    assert repr(trainer(margin=0.0).margin) == "0"
    model = trainer(margin=20.5).fit(*LI_HANG)
    assert (model.to_dict()["format"], round_trip_json(model).margin) == (3, 20.5)
    assert (
        format_state(round_trip_json(model).fit(*LI_HANG))
        == format_state(model)
        != format_state(trainer().fit(*LI_HANG))
    )


@clause("R11", "P1")
def test_one_vs_rest_keeps_the_margin_after_loading():
    model = OneVsRest(lambda: SignPerceptron(margin=3)).fit(*LI_HANG)
    assert round_trip_json(model).fit(*LI_HANG).to_dict() == model.to_dict()
    assert model.to_dict()["format"] == 3


@clause("I1")
@pytest.mark.parametrize("margin", [-1e-300, math.nan, math.inf])
@pytest.mark.parametrize(
    "call",
    [
        AveragedPerceptron,
        MulticlassPerceptron,
        lambda **parameters: sign.train(*LI_HANG, **parameters),
    ],
)
def test_negative_or_nonfinite_margin_is_rejected(call, margin):
    with pytest.raises(
        ValueError, match=f"^margin must be (finite|at least 0), not {margin}$"
    ):
        call(margin=margin)


@clause("R11")
def test_margin_defaults_to_zero_and_accepts_numpy():
    assert list(sign.rule([[1]], [1], [0], [0.5], 0, 1)) == []
    assert sign.train([[1]], [1], margin=FakeNumpyValue(4)) == ([3], 3)
