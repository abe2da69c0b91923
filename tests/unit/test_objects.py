"""Every model supports repr, copy and pickle, and its attributes are read-only."""

import copy
import pickle

import pytest

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron.averaged import AveragedPerceptron
from perceptron.evaluation import Standardizer
from perceptron.linalg import net_input
from perceptron.multiclass import MulticlassPerceptron, OneVsRest
from perceptron.pipeline import Pipeline

from ..support.helpers import GATE_INPUTS, LI_HANG, round_trip_json

TRAINERS = [SignPerceptron, ThresholdPerceptron, AveragedPerceptron, MulticlassPerceptron]


def fit_trainer(trainer):
    return trainer().partial_fit(GATE_INPUTS, [getattr(trainer, "negative", 0), 1, 1, 1])


def fit_models():
    scaler = Standardizer().fit(GATE_INPUTS)
    rest = OneVsRest(AveragedPerceptron).fit(GATE_INPUTS, [0, 1, 2, 2])
    pipeline = Pipeline(scaler, rest, ["p", "q", "r"], ["a", "b"], "y", ["a", "b", "y"])
    return [*map(fit_trainer, TRAINERS), scaler, rest, pipeline]


for_each_model = pytest.mark.parametrize(
    "model", fit_models(), ids=lambda model: model.kind
)


@for_each_model
def test_public_attributes_are_read_only(model):
    names = [n for n in dir(model) if n[0] != "_" and not callable(getattr(model, n))]
    names = set(names) - {"kind", "negative"}  # constants of the class
    assert names >= set(model.to_dict().get("settings", ())) - {"weights", "bias"}
    for name in names:
        with pytest.raises(AttributeError):
            setattr(model, name, 1)


@for_each_model
def test_list_attributes_are_copies(model):
    before = model.to_dict()
    for name in dir(model):
        if name[0] != "_" and isinstance(getattr(model, name), list):
            getattr(model, name).clear()
    assert model.to_dict() == before


@pytest.mark.parametrize("trainer", TRAINERS)
def test_parameters_are_readable(trainer):
    model = trainer(learning_rate=0.25, shuffle=True, seed=7)
    assert (model.learning_rate, model.shuffle, model.seed) == (0.25, True, 7)
    for name, value in model.to_dict()["settings"].items():
        assert name in ("weights", "bias") or getattr(model, name) == value


@pytest.mark.parametrize("trainer", TRAINERS)
def test_copy_trains_independently(trainer):
    model = fit_trainer(trainer)
    shallow_copy = copy.copy(model)
    deep_copies = [copy.deepcopy(model), copy.deepcopy(model)]
    for _ in range(2):
        for instance, x in [
            (shallow_copy, -5),
            (model, 5),
            (deep_copies[0], -5),
            (deep_copies[1], 5),
        ]:
            instance.partial_fit([[x, x]] * (6 + x), [1] * (6 + x))
        assert [shallow_copy.to_dict(), model.to_dict()] == [
            instance.to_dict() for instance in deep_copies
        ]


@for_each_model
def test_loaded_model_can_be_pickled(model):
    loaded = round_trip_json(model)
    assert pickle.loads(pickle.dumps(loaded)).to_dict() == model.to_dict()


@for_each_model
def test_repr_shows_class_and_state(model):
    inner = getattr(model, "model", model)
    inner = getattr(inner, "models", [inner])[0]
    assert repr(model).startswith(f"<{type(model).__name__} ")
    assert repr(getattr(inner, "weights", None) or inner.means) in repr(model)


def test_sign_class_repr_is_exact():
    template = "<SignPerceptron weights={} bias={} updates={} epochs_run={} converged={}>"
    assert repr(SignPerceptron()) == template.format(None, 0, 0, 0, False)
    assert repr(SignPerceptron().fit(*LI_HANG)) == template.format([1, 1], -3, 7, 6, True)


@pytest.mark.parametrize(
    "model",
    [m for m in fit_models() if hasattr(m, "classes")],
    ids=lambda model: model.kind,
)
def test_classes_and_hyperplanes_determine_predictions(model):
    for x in [*GATE_INPUTS, [5, -7], [-7, 5], [-9, -9]]:
        scores = [net_input(w, b, x) - theta for w, b, theta in model.get_hyperplanes()]
        index = int(scores[0] >= 0) if len(scores) == 1 else scores.index(max(scores))
        assert model.classes[index] == model.predict_one(x)
