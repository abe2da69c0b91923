"""The test vectors come from naive.py, and the package matches them."""

import json
import sys

import pytest

from .. import make_vectors
from ..device import conformance
from ..support.helpers import (
    MICROPYTHON_FILES,
    ROOT,
    clause,
    copy_package_files,
    replace_source_text,
)

VECTORS = ROOT / "tests" / "vectors.json"


@clause("V1")
def test_package_matches_the_vectors(capsys):
    assert conformance.main(VECTORS)
    count = len(json.loads(VECTORS.read_text()))
    assert f"{count} passed, 0 failed, 0 skipped" in capsys.readouterr().out


@clause("V1")
def test_vectors_are_generated_by_naive():
    assert VECTORS.read_text() == make_vectors.format_vectors()
    for name in ("naive.py", "make_vectors.py"):
        lines = (ROOT / "tests" / name).read_text().splitlines()
        assert not [line for line in lines if "import " in line and "perceptron" in line]


def test_vectors_have_no_float_literals():
    def check_integer(text):
        assert abs(int(text)) < 2**53

    floats = []
    json.loads(VECTORS.read_text(), parse_float=floats.append, parse_int=check_integer)
    assert floats == []


def test_runner_detects_a_one_bit_error(tmp_path, capsys):
    case = make_vectors.make_training_case("nudged", "sign", [[0.1]], [1])
    case["expected"]["weights"] = [0.10000000000000002]
    (tmp_path / "v.json").write_text(json.dumps(make_vectors.encode_floats(case)))
    assert not conformance.main(tmp_path / "v.json")
    assert "FAILED nudged weights" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "old", "new", "failure"),
    [
        ("sign", "        pass  #", "        break  #", " train is "),
        ("sign", ">= 0 else -1", "> 0 else -1", " predict is "),
        ("threshold", "return w, b, errors", "return w, 0, errors", " train is "),
        ("threshold", "errors[epoch - 1] += 1", "errors[0] += 1", " errors is "),
        ("threshold", "def predict(", "def renamed(", "AttributeError"),
        ("averaged", "class AveragedPerceptron", "class Renamed", "AttributeError"),
        ("averaged", "from . import sign", "from . import missing", "ImportError"),
        ("__init__", "import SignPerceptron, ", "import ", "AttributeError"),
    ],
)
def test_runner_fails_on_a_faulty_nested_copy(
    name, old, new, failure, tmp_path, monkeypatch, capsys
):
    directory = tmp_path / "app" / "learner"
    copy_package_files(MICROPYTHON_FILES, directory)
    replace_source_text(directory / f"{name}.py", old, new)
    short_lines = [line for line in VECTORS.read_text().splitlines() if "Iris" not in line]
    (tmp_path / "vectors.json").write_text("\n".join(short_lines))
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert not conformance.main(tmp_path / "vectors.json", "app.learner")
    finally:
        for module in [module for module in sys.modules if module.split(".")[0] == "app"]:
            del sys.modules[module]
    output = capsys.readouterr().out
    assert f"location: {directory}\n" in output
    assert failure in output
    assert output.endswith(" 0 skipped\n")
