"""Models are serialized exactly, and loading validates every field."""

import copy
import json
import math
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron import SignPerceptron, ThresholdPerceptron, from_dict
from perceptron._classes.serialization import map_leaves

from ..support.helpers import (
    GATE_INPUTS,
    LI_HANG,
    TRAINERS,
    clause,
    format_state,
    iter_corrupted_copies,
)

INVALID_PREFIX = "the saved model is invalid: "
INCONSISTENT_SUFFIX = " is inconsistent with the other fields"


def make_serialized_model(kind="threshold"):
    if kind == "sign":
        return SignPerceptron(weights=[0, 0]).fit(*LI_HANG).to_dict()
    start = {"weights": [0, 0], "bias": 0, "learning_rate": 1, "epochs": 3}
    return ThresholdPerceptron(**start).fit(GATE_INPUTS, [0, 1, 1, 1]).to_dict()


def get_load_error(data, load=from_dict):
    with pytest.raises(ValueError, match=r"is invalid|must be") as caught:
        load(data)
    return str(caught.value)


@clause("P1")
@given(
    st.floats(allow_nan=False, allow_infinity=False), st.sampled_from([-math.inf, math.inf])
)
@example(-0.0, math.inf)
@example(0.1, math.inf)
@example(5e-324, math.inf)
@example(1.7976931348623157e308, -math.inf)
def test_floats_survive_an_inexact_json_parser(value, towards):
    model = SignPerceptron(weights=[value, 3], bias=value)

    def perturb_float(v, path):
        return (
            math.nextafter(v, towards)
            if type(v) is float and 1e-300 < abs(v) < 1e300
            else v
        )

    data = map_leaves(json.loads(json.dumps(model.to_dict())), perturb_float)
    assert format_state(from_dict(data)) == format_state(model)
    assert from_dict(data).to_dict() == model.to_dict()


def test_serialized_format_is_readable():
    model = SignPerceptron(learning_rate=0.75).partial_fit([[2, 0]], [1])
    assert model.to_dict() == {
        "format": 1,
        "kind": "SignPerceptron",
        "settings": {
            "learning_rate": 0.75,
            "max_epochs": 100_000,
            "max_updates": 1_000_000,
            "weights": None,
            "bias": None,
            "shuffle": False,
            "seed": 0,
        },
        "weights": [1.5, 0.0],
        "bias": 0.75,
        "updates": 1,
        "epochs_run": 1,
        "converged": False,
        "exact": {
            "/settings/learning_rate": [3, -2],
            "/weights/0": [3, -1],
            "/weights/1": [0, 0],
            "/bias": [3, -2],
        },
    }


def test_fractions_and_large_integers_round_trip():
    model = SignPerceptron(weights=[Fraction(1, 3), 10**400], bias=Fraction(1, 7))
    assert format_state(from_dict(model.to_dict())) == format_state(model)
    assert format_state(from_dict(model.to_dict()).fit([[1, 1]], [1])) == format_state(
        model.fit([[1, 1]], [1])
    )


def test_integral_float_loads_from_a_json_integer():
    data = {**SignPerceptron(weights=[2.0, 0.0]).to_dict(), "weights": [2, 0]}
    assert repr(from_dict(data).weights) == "[2.0, 0.0]"


@clause("P2")
@pytest.mark.parametrize("kind", TRAINERS)
def test_loading_validates_every_field(kind):
    data = make_serialized_model(kind)
    before = copy.deepcopy(data)
    assert from_dict(data).to_dict() == data == before
    assert len([get_load_error(changed) for changed in iter_corrupted_copies(data)]) > 60


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"weights": [1]}, "weights" + INCONSISTENT_SUFFIX),
        ({"weights": []}, "weights must be one or more numbers, not []"),
        ({"weights": None}, "errors" + INCONSISTENT_SUFFIX),
        ({"bias": "1"}, "bias must be an int, float or Fraction, not '1'"),
        ({"bias": 0.25}, "/bias differs from its entry in 'exact'"),
        ({"updates": -1}, "updates must be at least 0, not -1"),
        ({"updates": 1}, "errors" + INCONSISTENT_SUFFIX),
        ({"epochs_run": 4}, "errors" + INCONSISTENT_SUFFIX),
        ({"epochs_run": "3"}, "epochs_run must be an int, not '3'"),
        ({"errors": [0, 0, -1]}, "errors must be at least 0, not -1"),
        ({"errors": 3}, "errors must be a list, not 3"),
        ({"errors": [0, 0, 1], "converged": True}, "errors" + INCONSISTENT_SUFFIX),
        (
            {"errors": [], "epochs_run": 0, "converged": True},
            "converged" + INCONSISTENT_SUFFIX,
        ),
        ({"converged": 1}, "converged must be True or False, not 1"),
        ({"colour": "red"}, "colour" + INCONSISTENT_SUFFIX),
        ({"colour": None}, "colour" + INCONSISTENT_SUFFIX),
        ({"names": ["a"]}, "names" + INCONSISTENT_SUFFIX),
        ({"names": ["a", 2]}, "names must be a str, not 2"),
        ({"settings": [], "exact": {}}, "settings must be a dict, not []"),
        ({"settings": {"epochs": 0}, "exact": {}}, "epochs must be at least 1, not 0"),
        ({"exact": []}, "exact must be a dict, not []"),
        (
            {"exact": {"/settings/threshold": [1, -1], "/gone": [1, 0]}},
            "/gone" + INCONSISTENT_SUFFIX,
        ),
        (
            {"exact": {"/settings/threshold": [1, 9999]}},
            "/settings/threshold differs from its entry in 'exact'",
        ),
    ],
)
def test_loading_names_an_inconsistent_field(change, error):
    assert get_load_error({**make_serialized_model(), **change}) == INVALID_PREFIX + error


def test_readable_float_tolerance_is_six_digits():
    data = SignPerceptron(weights=[1], bias=-100_000.0).to_dict()
    assert from_dict({**data, "bias": -100_001.0}).bias == -100_000
    assert "in 'exact'" in get_load_error({**data, "bias": -100_001.001})


@clause("P2")
def test_loading_names_an_unknown_format_or_kind():
    newer = "format must be 1 to 3 (or get a newer release), not "
    for version in (0, 4, True, None):
        assert get_load_error(
            {**make_serialized_model(), "format": version}
        ) == newer + repr(version)
    assert get_load_error({}) == newer + "None"
    assert get_load_error("{}") == "a saved model must be a dict, not '{}'"
    assert get_load_error(make_serialized_model("sign"), ThresholdPerceptron.from_dict) == (
        "kind must be ThresholdPerceptron, not 'SignPerceptron'"
    )


@clause("P2")
@pytest.mark.parametrize(
    "name", ["bias", "updates", "epochs_run", "errors", "settings", "exact"]
)
def test_loading_names_a_missing_field(name):
    data = ThresholdPerceptron(threshold=1, learning_rate=1, weights=[0], bias=0).to_dict()
    del data[name]
    assert get_load_error(data) == INVALID_PREFIX + name + " is missing"


@clause("P2")
@pytest.mark.parametrize("error", [AttributeError, TypeError, KeyError])
def test_internal_error_is_not_reported_as_invalid_data(monkeypatch, error):
    def raise_error(self, fields):
        raise error

    monkeypatch.setattr(ThresholdPerceptron, "restore_state", raise_error)
    with pytest.raises(error):
        from_dict(make_serialized_model())
