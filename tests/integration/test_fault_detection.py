"""`tox -e convergence` passes on a correct copy, and shows the data for a faulty one."""

import re
import subprocess
import sys

import pytest

from ..support.helpers import REFERENCE_FILES, ROOT, copy_package_files, replace_source_text

SIGN_LOOP = "range(len(X)), w, b, learning_rate, margin"
THRESHOLD_LOOP = "range(len(X)), w, b, learning_rate, threshold"
FAULTS = {
    "sign: no bias update": ("sign", "(b + step)", "(b)"),
    "threshold: no bias update": ("threshold", "(b + step)", "(b)"),
    "< for <=": ("sign", "<= margin", "< margin"),
    "sign: last row skipped": ("sign", SIGN_LOOP, SIGN_LOOP.replace("))", ") - 1)")),
    "sign: rows from 8 skipped": ("sign", "for i in rows:", "for i in rows[:8]:"),
    "threshold: last row skipped": (
        "threshold",
        THRESHOLD_LOOP,
        THRESHOLD_LOOP.replace("))", ") - 1)"),
    ),
    "threshold: only row 0": ("threshold", "range(len(X))", "[0]"),
    "last feature ignored": (
        "linalg",
        "= 0\n    for j in range(len(w))",
        "= 0\n    for j in range(len(w) - 1)",
    ),
    "early stop": (
        "sign",
        "if update_count == previous_count:",
        "if update_count <= previous_count + 1:",
    ),
    "train returns the first update": ("sign", "        pass  #", "        break  #"),
    "errors miscounted": ("threshold", "errors[epoch - 1] += 1", "errors[epoch - 1] = 1"),
    "sign: constant predict": ("sign", ">= 0 else -1", ">= 0 else 1"),
    "threshold: constant predict": ("threshold", "x) >= threshold else 0", "x) else 1"),
}


def run_convergence_tests(directory):
    command = [sys.executable, "-m", "tox", "--colored=no", "-q", "-e", "convergence"]
    command += ["--", "--color=no", "--package-directory", directory]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


def test_correct_copy_passes_under_any_directory_name(tmp_path):
    directory = tmp_path / "not an identifier"
    copy_package_files(REFERENCE_FILES, directory)
    result = run_convergence_tests(directory)
    assert result.returncode == 0, result.stdout
    assert f"Convergence of {directory}\n" in result.stdout
    assert "coq" not in result.stdout  # which checks the clone, and not this copy


@pytest.mark.parametrize("name", FAULTS)
def test_faulty_copy_fails_with_its_data_in_under_100_lines(name, tmp_path):
    module, old, new = FAULTS[name]
    copy_package_files(REFERENCE_FILES, tmp_path)
    replace_source_text(tmp_path / f"{module}.py", old, new)
    result = run_convergence_tests(tmp_path)
    assert result.returncode == 1
    assert re.search(r"dataset=Dataset\(\s*(E\s*)?rows=\[\[", result.stdout)
    assert len(result.stdout.splitlines()) < 100, result.stdout
