"""The verdict at the end of a run claims only what the run checked."""

import re
import subprocess
import sys

import pytest

from ..support.helpers import REFERENCE_FILES, ROOT, copy_package_files, replace_source_text

COPY_ARGUMENTS = "tests/test_convergence.py", "--package-directory"
PROOF_TEST = "tests/conformance/test_joint_rule.py"


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "--color=no", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


def test_clause_option_runs_and_tabulates_only_that_clause():
    output = run_pytest("--clause", "C2", PROOF_TEST).stdout
    assert re.findall(r"^[A-Z]\d+ +\w+", output, re.MULTILINE) == ["C2  passed"]
    assert re.search(r"\nProved in this run: C2 .*\n1 passed, \d+ deselected", output)


def test_unknown_clause_is_an_error_that_lists_the_clauses():
    result = run_pytest("--clause", "T99")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert re.search(r"must be one of A1, .* T2, .*, not 'T99'", result.stderr)


def test_failed_run_claims_no_proof(tmp_path):
    failing_test = tmp_path / "test_failure.py"
    failing_test.write_text("import pytest\n@pytest.mark.clause('C2')\ndef test(): 1 / 0")
    output = run_pytest(PROOF_TEST, failing_test, "--clause", "C2")
    assert re.search(
        r"= verdict =+\nClauses: 0 passed, 1 FAILED.*\n1 failed", output.stdout
    )


def test_package_directory_option_tests_the_copy_and_prints_a_small_example(tmp_path):
    copy_package_files(REFERENCE_FILES, tmp_path)
    replace_source_text(tmp_path / "sign.py", ">= 0 else -1", ">= 0 else 1")
    output = run_pytest(*COPY_ARGUMENTS, tmp_path, "-k", "sign_trainer").stdout
    assert re.search(r"rows=\[\[-1\]\], labels=\[-1\]", output)
    verdict = output.split("= verdict =")[1].splitlines()[1:-1]
    assert verdict[0] == f"Convergence of {tmp_path.resolve()}"
    assert verdict[2].split() == ["sign.train:", "FAILED"]
    assert not re.search("(?i)prove|proof", "".join(verdict[1:]))
    assert sorted(path.name for path in tmp_path.iterdir()) == REFERENCE_FILES


def test_package_directory_option_names_a_missing_file(tmp_path):
    copy_package_files(["linalg.py", "sign.py"], tmp_path)
    assert "has no file threshold.py" in run_pytest(*COPY_ARGUMENTS, tmp_path).stderr
