"""Bit-identical results on each CPython and PyPy that PYTHONS names."""

import os
import sys

import pytest

from ..commands.exports import SensorData, export_model, train_pipeline
from ..support.helpers import IRIS_FILE, LIBRARY_FILES, REFERENCE_FILES, copy_package_files
from .interpreters import (
    DEVICE,
    assert_conforms,
    assert_nested_copies_conform,
    run_program,
    run_unchecked,
)

pytestmark = pytest.mark.parametrize("python", os.environ["PYTHONS"].split())


def test_vectors_and_input_checks_pass(python):
    assert_conforms(python)


def test_conformance_script_checks_nested_copies(python, tmp_path):
    assert_nested_copies_conform(python, tmp_path)


def test_reference_files_run_the_iris_experiments(python, tmp_path):
    copy_package_files(REFERENCE_FILES, tmp_path / "perceptron")
    assert "2 passed" in run_program(
        python, DEVICE / "experiments.py", IRIS_FILE, path=tmp_path
    )


def test_saved_model_loads_on_other_interpreter(python, tmp_path):
    run_program(sys.executable, DEVICE / "round_trip.py", "save", tmp_path / "models")
    assert "0 failed" in run_program(
        python, DEVICE / "round_trip.py", "check", tmp_path / "models"
    )


def test_library_runs_without_the_commands(python, tmp_path):
    copy_package_files(LIBRARY_FILES, tmp_path / "perceptron")
    assert "0 failed" in run_program(python, DEVICE / "desktop.py", path=tmp_path)


@pytest.mark.parametrize("options", [[], ["--integers"]])
def test_exported_python_runs(python, cli, tmp_path, options):
    X = SensorData(3, 3, rows=30).write_file()
    expected = train_pipeline(cli).predict(X)
    export_model(cli, "m.py", *options)
    code = f"import m; print(*map(m.predict, {X}))"
    assert run_program(python, "-c", code, path=tmp_path).split() == expected


def test_commands_run_or_name_the_required_version(python):
    is_new = (
        run_program(python, "-c", "import sys; print(sys.version_info >= (3, 15))")
        == "True\n"
    )
    result = run_unchecked(python, "-m", "perceptron")
    if is_new:
        assert (result.returncode, "1518" in result.stdout) == (0, True)
    else:
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert "need Python 3.15" in result.stderr
