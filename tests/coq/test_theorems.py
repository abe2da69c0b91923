"""Coq proves each claim for the current source, and fails for a faulty source."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ..support.helpers import (
    PACKAGE,
    REFERENCE_FILES,
    clause,
    copy_package_files,
    replace_source_text,
)
from ..support.run_statistics import proved_claims
from .audit import TranslationError
from .translate import translate_package

COQ_DIRECTORY = Path(__file__).parent
FILES = [
    *("Python", "Source", "Statements", "Model", "Faithful", "Vectors", "Errors"),
    *("Descent", "Progress", "Batch", "Floats", "Trainers", "Theorems"),
]
CLAIMS = re.findall(
    r"^Definition (\w+) : Prop", (COQ_DIRECTORY / "Statements.v").read_text(), re.M
)
# Coq's own library builds the real numbers on these.
STANDARD_AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}


class ProofError(Exception):
    """Coq rejected a file."""


def run_coqc(directory, name):
    assert shutil.which("coqc"), "coqc is not on PATH; see docs/testing.md"
    result = subprocess.run(
        ["coqc", f"{name}.v"], cwd=directory, capture_output=True, text=True
    )
    if result.returncode:
        raise ProofError(f"{name}.v: {result.stdout}{result.stderr}")
    return result.stdout


def compile_from(first, directory):
    """Compile the file `first` and the later ones.

    Return the claims' nonstandard axioms.
    """
    for name in FILES[FILES.index(first) :]:
        run_coqc(directory, name)
    theorems = ", ".join(
        f"(fun given : problem => Theorems.{claim}_holds : Statements.{claim})"
        for claim in CLAIMS
    )
    check = (
        f"Require Import Theorems.\nDefinition held := ({theorems}).\nPrint "
        "Assumptions held.\n"
    )
    (directory / "Check.v").write_text(check)
    title, *axioms = re.findall(r"^[^\s:]+", run_coqc(directory, "Check"), re.M)
    assert title == "Axioms"
    return set(axioms) - STANDARD_AXIOMS


@pytest.fixture(scope="module")
def compiled_proofs(tmp_path_factory):
    """A directory with every file compiled, and the claims' nonstandard axioms."""
    directory = tmp_path_factory.mktemp("coq")
    for path in COQ_DIRECTORY.glob("*.v"):
        shutil.copyfile(path, directory / path.name)
    (directory / "Source.v").write_text(translate_package(PACKAGE))
    return directory, compile_from("Python", directory)


@pytest.fixture
def proof_copy(compiled_proofs, tmp_path):
    return shutil.copytree(compiled_proofs[0], tmp_path / "coq")


@clause("C3")
def test_every_claim_holds_with_standard_axioms(compiled_proofs):
    directory, extra_axioms = compiled_proofs
    assert extra_axioms == set()
    assert {path.stem for path in directory.glob("*.v")} == {*FILES, "Check"}
    assert {claim.split("_")[0] for claim in CLAIMS} == {"T2", "T3", "T4", "T5", "F2", "E1"}
    proved_claims.append(f"{', '.join(CLAIMS)}, by Coq from the three files")


FAULTS = [
    ("linalg", "        total += w", "        if j < 1000000:\n            total += w"),
    ("linalg", "total += w[j] * x[j]", "total += w[j] * x[0]"),
    ("linalg", "finite(total + b)", "finite(total)"),
    ("linalg", "w[j] + step * x[j]", "w[j] - step * x[j]"),
    ("linalg", "x, len(w))", "x, len(w) + 1)"),
    ("sign", "X[i]) <= margin:", "X[i]) < margin:"),
    ("sign", "X[i]) <= margin:", "X[i]) <= margin and X[i][0] != 31337:"),
    ("sign", "X[i]) <= margin:", "X[i]) <= 0:"),
    ("sign", "finite(b + step)", "finite(b + y[i])"),
    ("sign", "range(len(X)), w", "range(len(X) if len(X) < 512 else 512), w"),
    (
        "sign",
        "if update_count == previous_count:",
        "if update_count <= previous_count + 1:",
    ),
    ("sign", "epoch >= max_epochs", "epoch + 1 >= max_epochs"),
    ("sign", "learning_rate=learning_rate,", "learning_rate=1,"),
    ("sign", "b, x) >= 0 else", "b, x) >= 1 else"),
    ("threshold", "if not batch:", "if batch:"),
    ("threshold", "X[i]) >= threshold", "X[i]) > threshold"),
    ("threshold", "1) + 1):", "1)):"),
    ("threshold", "errors[epoch - 1]", "errors[epoch]"),
    ("threshold", "batch=batch, weights=w, bias=b", "batch=batch, weights=w, bias=0"),
    ("threshold", "b, x) >= threshold", "b, x) >= 0"),
]


@clause("C3")
@pytest.mark.parametrize(("file", "old", "new"), FAULTS)
def test_translatable_fault_fails_a_proof(proof_copy, file, old, new):
    copy_package_files(REFERENCE_FILES, proof_copy)
    replace_source_text(proof_copy / f"{file}.py", old, new)
    (proof_copy / "Source.v").write_text(translate_package(proof_copy))
    with pytest.raises(ProofError, match=r"^Faithful"):
        compile_from("Source", proof_copy)


@clause("C3")
def test_change_to_trusted_code_is_rejected(tmp_path):
    copy_package_files(REFERENCE_FILES, tmp_path)
    replace_source_text(
        tmp_path / "linalg.py", "return vector\n", "return vector[:1000000]\n"
    )
    with pytest.raises(TranslationError, match="trusted code has changed"):
        translate_package(tmp_path)


@clause("C3")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "margin (from_zero (with_margin margin))",
            "margin (from_zero (with_margin margin) - 1)",
        ),
        ("R2 + 2 * margin / rate", "R2 + margin / rate"),
        ("(INR (length X) * R2)", "R2"),
        ("eps * M * (2 * sqrt A", "eps * M * (sqrt A"),
    ],
)
def test_smaller_bound_fails_a_proof(proof_copy, old, new):
    replace_source_text(proof_copy / "Statements.v", old, new)
    with pytest.raises(ProofError, match=r"^(Progress|Theorems)"):
        compile_from("Statements", proof_copy)


def test_admitted_theorem_is_detected(proof_copy):
    proof = r"Theorem T4_holds : T4\.\n.*?Qed\."
    text = (proof_copy / "Theorems.v").read_text()
    admitted = re.sub(proof, "Theorem T4_holds : T4. Admitted.", text, flags=re.S)
    (proof_copy / "Theorems.v").write_text(admitted)
    assert compile_from("Theorems", proof_copy) == {"T4_holds"}
