"""Training always terminates, and leaves a consistent model however it ends."""

import pickle
import sys

import pytest

from perceptron import NotConverged, SignPerceptron, ThresholdPerceptron, from_dict
from perceptron.averaged import AveragedPerceptron
from perceptron.multiclass import MulticlassPerceptron

from ..naive import NaivePerceptron
from ..support.helpers import (
    GATE_INPUTS,
    LI_HANG,
    TRAINERS,
    XOR,
    clause,
    convert_labels,
    fit_and_get_status,
    format_state,
    load_iris_pair,
)

ADVICE = (
    "If separability.decide finds the data linearly separable, {}; "
    "otherwise use AveragedPerceptron"
)


def assert_not_converged(model, X, y):
    with pytest.raises(NotConverged) as caught:
        model.fit(X, y)
    assert caught.value.model is model
    assert model.converged is False
    return caught.value


@clause("S1")
def test_threshold_class_runs_every_epoch():
    model = ThresholdPerceptron(epochs=300).fit(GATE_INPUTS, [0, 1, 1, 1])
    assert model.epochs_run == len(model.errors) == 300
    assert model.errors[100:] == [0] * 200


@clause("S3")
def test_fit_detects_the_xor_cycle():
    error = assert_not_converged(
        SignPerceptron(max_epochs=None, max_updates=None), GATE_INPUTS, XOR
    )
    assert error.cycled is True
    assert str(error) == (
        "the weights cycle after 1 epochs and 4 updates. "
        + ADVICE.format("standardize the features")
    )


@clause("S3")
@pytest.mark.parametrize("distance", range(2, 14))
def test_long_cycle_is_detected_at_the_specified_epoch(distance):
    X, y = [[1], [distance], [distance + 1], [3 * distance]], [1, -1, 1, -1]
    model, reference = SignPerceptron(), NaivePerceptron("sign", 1)
    assert fit_and_get_status(model, X, y) == reference.fit(X, y) == "cycle"
    assert format_state(model) == format_state(reference)


@clause("S3")
def test_cycle_detection_saves_the_first_epoch():
    X, y = [[1, 0], [0, 1], [0, 1]], [1, -1, 1]
    model = SignPerceptron(weights=[-1, 0], bias=1)
    reference = NaivePerceptron("sign", 2, weights=[-1, 0], bias=1)
    assert fit_and_get_status(model, X, y) == reference.fit(X, y) == "cycle"
    assert model.epochs_run == reference.epochs_run == 2


@clause("S3")
def test_shuffled_fit_reports_no_cycle():
    assert (
        fit_and_get_status(SignPerceptron(shuffle=True, max_epochs=9), [[1], [1]], [1, -1])
        == "limit"
    )


@clause("S2", "S4")
@pytest.mark.parametrize(
    ("limit", "sufficient_limit", "stop"), [("max_epochs", 6, 5), ("max_updates", 7, 5)]
)
def test_each_limit_is_exact(limit, sufficient_limit, stop):
    assert SignPerceptron(**{limit: sufficient_limit}).fit(*LI_HANG).converged
    error = assert_not_converged(SignPerceptron(**{limit: sufficient_limit - 1}), *LI_HANG)
    assert error.cycled is False
    assert str(error) == (
        f"reached {limit}={sufficient_limit - 1} after {stop} epochs and 7 updates. "
        + ADVICE.format("center the features, or pass None for the limit")
    )


@clause("S4")
@pytest.mark.slow
@pytest.mark.deep
def test_inseparable_iris_pair_reaches_a_limit():
    assert assert_not_converged(SignPerceptron(), *load_iris_pair(first=50)).cycled is False


def test_not_converged_survives_pickling():
    error = assert_not_converged(SignPerceptron(), GATE_INPUTS, XOR)
    copy = pickle.loads(pickle.dumps(error))
    assert isinstance(copy, RuntimeError)
    assert (str(copy), copy.cycled, format_state(copy.model)) == (
        str(error),
        True,
        format_state(error.model),
    )
    bare = NotConverged("why")
    assert (bare.args, bare.model, bare.cycled) == (("why",), None, False)


def run_with_interrupt(call, line):
    """Run `call` with a KeyboardInterrupt at the package's `line`th line.

    Return whether it was raised.
    """
    remaining_lines = line

    def count_line(frame, event, arg):
        nonlocal remaining_lines
        if event == "line" and frame.f_globals["__name__"].startswith("perceptron"):
            remaining_lines -= 1
            if remaining_lines == 0:
                raise KeyboardInterrupt
        return count_line

    before = sys.gettrace()
    sys.settrace(count_line)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@clause("S5")
@pytest.mark.slow
@pytest.mark.parametrize("kind", [*TRAINERS, "averaged"])
def test_interrupt_leaves_a_consistent_binary_state(kind):
    X, y = LI_HANG[0], convert_labels(kind, LI_HANG[1])
    parameters = {"weights": [0, 0], "bias": 0}
    if kind == "threshold":
        parameters.update(epochs=7, threshold=0, learning_rate=1)
    reference = NaivePerceptron(kind if kind in TRAINERS else "sign", 2, **parameters)
    valid_states = [([0, 0], 0)]
    for x, t in list(zip(X, y, strict=True)) * 7:
        if reference.learn_one(x, t):
            valid_states.append((reference.weights, reference.bias))
    line = 1
    while True:
        if kind == "averaged":
            model = AveragedPerceptron(epochs=3, shuffle=False)
        else:
            model = TRAINERS[kind](**parameters)
        if not run_with_interrupt(lambda model=model: model.fit(X, y), line):
            break
        saved = model.to_dict()
        rule = saved.get("rule", saved)
        assert (rule["weights"] or [0, 0], rule["bias"]) == valid_states[model.updates]
        load = AveragedPerceptron.from_dict if kind == "averaged" else from_dict
        assert format_state(load(saved)) == format_state(model)
        line += 1
    assert line > 200


@clause("S5")
@pytest.mark.slow
def test_interrupt_leaves_a_consistent_multiclass_state():
    line = 1
    while True:
        model = MulticlassPerceptron(epochs=2, average=False)
        if not run_with_interrupt(
            lambda model=model: model.fit(GATE_INPUTS, [0, 1, 2, 2]), line
        ):
            break
        # What one hyperplane gains, another loses.
        assert not any(map(sum, zip(*model.weights, strict=True)))
        assert format_state(
            MulticlassPerceptron.from_dict(model.to_dict())
        ) == format_state(model)
        line += 1
    assert line > 200
