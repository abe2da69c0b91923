"""Models that a release saved still load. Add files to saved/, and never edit one."""

import json

import pytest

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron._classes.serialization import FORMAT_VERSION
from perceptron.averaged import AveragedPerceptron
from perceptron.evaluation import Standardizer
from perceptron.multiclass import MulticlassPerceptron, OneVsRest
from perceptron.pipeline import Pipeline

from ..support.helpers import ROOT

CLASSES = [SignPerceptron, ThresholdPerceptron, AveragedPerceptron, MulticlassPerceptron]
KINDS = {kind.kind: kind for kind in [*CLASSES, OneVsRest, Standardizer, Pipeline]}


def read_cases(name):
    lines = (ROOT / "tests" / "unit" / "saved" / f"{name}.jsonl").read_text().splitlines()
    return list(map(json.loads, lines))


def assert_restored(model, case):
    rows = case["rows"]
    assert model.to_dict() == case["saved"]
    method = "transform" if isinstance(model, Standardizer) else "predict"
    assert getattr(model, method)(rows) == case[method]
    if hasattr(model, "partial_fit"):
        model.partial_fit(rows, [1] * len(rows))
        assert model.weights == case["weights after one more epoch of label 1"]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_model_of_each_format_version_loads(version):
    actual = read_cases(f"format-{version}")
    assert len({case["saved"]["kind"] for case in actual}) == {1: 6, 2: 7, 3: 5}[version]
    for case in actual:
        assert case["saved"]["format"] == version
        assert_restored(KINDS[case["saved"]["kind"]].from_dict(case["saved"]), case)
