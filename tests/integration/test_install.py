"""The package as users get it: a wheel, a git URL, the source distribution, its types."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from ..support.helpers import ROOT


def run_program(*command, cwd=None):
    return subprocess.run(
        command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_runs_without_dependencies(source, tmp_path):
    target = f"git+{ROOT.as_uri()}"  # the last commit
    if source == "wheel":
        run_program(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, ROOT)
        (target,) = tmp_path.glob("perceptron_reference-*-py3-none-any.whl")
    run_program(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    run_program(*pip, "install", target)
    installed = json.loads(run_program(*pip, "list", "--format", "json"))
    assert [entry["name"].replace("_", "-") for entry in installed] == [
        "perceptron-reference"
    ]
    assert len(list(tmp_path.rglob("site-packages/perceptron/py.typed"))) >= 1
    output = run_program(scripts / "python", "-I", "-m", "perceptron", cwd=tmp_path)
    assert "-1.2400000000000009" in output
    assert run_program(scripts / "perceptron", cwd=tmp_path) == output


def test_default_tests_pass_from_the_source_distribution(tmp_path):
    run_program(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, ROOT)
    (archive,) = tmp_path.glob("*.tar.gz")
    run_program("tar", "xf", archive, cwd=tmp_path)
    directory = tmp_path / archive.name.removesuffix(".tar.gz")
    assert " passed" in run_program(sys.executable, "-m", "tox", cwd=directory)


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_type_checker_rejects_only_invalid_calls(checker, tmp_path):
    valid_lines = [
        "from fractions import Fraction",
        "from perceptron import SignPerceptron, ThresholdPerceptron, sign",
        "from perceptron.multiclass import MulticlassPerceptron",
        "X: list[list[int]] = [[1, 2]]",
        "label: int = SignPerceptron(bias=Fraction(1)).fit(X, [1]).predict_one((0.5, 2))",
        "MulticlassPerceptron().fit(iter(X), ['a']).learn_one([1, 2], 'b')",
        "w, b = sign.train(X, [1])",
    ]
    invalid_lines = [
        "SignPerceptron().fit(None, 3)",
        "SignPerceptron().fit([['1']], [1])",
        "SignPerceptron().predict([1, 2])",
        "SignPerceptron()._lern",
        "SignPerceptron().threshold = -5",
        "ThresholdPerceptron().epochs = 3",
        "text: str = SignPerceptron().learning_rate",
        "sign.train(None, 3)",
        "words: str = SignPerceptron().fit(X, [1])",
    ]
    shutil.copytree(ROOT / "perceptron", tmp_path / "perceptron")
    (tmp_path / "use.py").write_text("\n".join(valid_lines + invalid_lines))
    command = [sys.executable, "-m", checker, "use.py"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    lines = {int(line) for line in re.findall(r"use\.py:(\d+):(?:\d+ -)? error", output)}
    assert lines == set(range(len(valid_lines) + 1, len(valid_lines + invalid_lines) + 1))


def test_type_checker_detects_a_misspelled_override(tmp_path):
    shutil.copytree(ROOT / "perceptron", tmp_path / "perceptron")
    path = tmp_path / "perceptron" / "_classes" / "binary.py"
    path.write_text(
        path.read_text().replace("\n    def _apply_rule(", "\n    def _aply_rule(")
    )
    command = [sys.executable, "-m", "mypy", "--strict", "perceptron"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert 'abstract attribute "_apply_rule"' in result.stdout
