"""The translator for Coq rejects code outside its subset. These tests need no Coq."""

import ast
import inspect

import pytest

from perceptron.multiclass import joint

from ..coq.audit import TRUSTED, TranslationError
from ..coq.translate import translate_package
from ..support.helpers import (
    PACKAGE,
    REFERENCE_FILES,
    clause,
    copy_package_files,
    replace_source_text,
)

RULE, STEP = "def rule(", "            step = learning_rate * y[i]\n"


def translate_mutant(directory, file, old, new):
    copy_package_files(REFERENCE_FILES, directory)
    replace_source_text(directory / f"{file}.py", old, new)
    return translate_package(directory)


def insert_in_rule(line):
    return (
        "sign",
        STEP,
        STEP + "".join(f"            {part}\n" for part in line.split("\n")),
    )


def insert_before_rule(code):
    return "sign", RULE, f"{code}\n{RULE}"


@clause("C3")
def test_translation_rounds_operations_and_checks_indexes():
    source = translate_package(PACKAGE)
    assert "get t1 <- item w' j' ;\nget t2 <- item x' j' ;\n" in source
    assert "(rnd (total' + (rnd (t1 * t2))))" in source
    assert source.count("Definition ") == 12


@clause("C3")
@pytest.mark.parametrize(
    "change",
    [
        ("linalg", "Return `value`, or", "Give back `value`, or"),
        ("sign", "        pass  # there", "        pass  # so there"),
        ("sign", '"reached %s', '"stopped at %s'),
    ],
)
def test_translation_ignores_comments_and_messages(tmp_path, change):
    assert translate_mutant(tmp_path, *change) == translate_package(PACKAGE)


REJECTED_EDITS = {
    "a second definition": ("twice", insert_before_rule("def predict(w: int): return 1")),
    "an import defined again": (
        "twice",
        insert_before_rule("def net_input(w: int): return 1"),
    ),
    "len as a function": ("twice", insert_before_rule("def len(w: int): return 1")),
    "len as a local": ("twice", insert_in_rule("len = 1")),
    "len as a parameter": (
        "twice",
        ("sign", 'predict(w: "Vector"', 'predict(len: "Vector"'),
    ),
    "len as a global": ("subset", insert_before_rule("len = abs")),
    "a function as a local": ("twice", insert_in_rule("net_input = 1")),
    "a decorator": ("decorator", insert_before_rule("@staticmethod")),
    "a default that runs": (
        "signature",
        ("sign", '"Number" = 0,\n         )', '"Number" = f(),\n )'),
    ),
    "an import under another name": (
        "subset",
        ("sign", "net_input, validate_le", "is_number as net_input, validate_le"),
    ),
    "another import": ("subset", insert_before_rule("import math")),
    "an import in a function": ("subset", insert_in_rule("import math")),
    "code that runs on import": ("subset", insert_before_rule("print(1)")),
    "hints that run": ("subset", ("sign", "TYPE_CHECKING = False", "TYPE_CHECKING = True")),
    "another class": ("subset", insert_before_rule("class Other: pass")),
    "a changed check": (
        "trusted",
        ("linalg", "return rate if", "return min(rate, 9) if"),
    ),
    "a changed error": ("trusted", ("sign", "cycled = False", "cycled = True")),
    "try": (
        "subset",
        insert_in_rule("try:\n    step = float(b)\nexcept Exception:\n    pass"),
    ),
    "str": ("subset", insert_in_rule("if str(b) == '7':\n    step = 0")),
    "a type": ("subset", insert_in_rule("if type(b) is float:\n    step = 0")),
    "min": ("subset", insert_in_rule("step = min(step, 1)")),
    "a tolerance": ("subset", ("sign", "b, x) >= 0 else", "b, x) >= -1e-12 else")),
    "a slice": ("subset", insert_in_rule("w = w[:256]")),
    "break": ("subset", insert_in_rule("break")),
    "a return from a loop": ("subset", insert_in_rule("return")),
    "else": ("subset", insert_in_rule("if b == 0:\n    b = 0\nelse:\n    b = 1")),
    "an unknown name": ("subset", insert_in_rule("step = PI")),
    "a list that is changed in place": ("subset", insert_in_rule("w[0] += 1")),
    "a caller's list under a new name": ("subset", ("linalg", "result = []", "result = w")),
    "a second name for a new list": (
        "subset",
        ("linalg", "result = []", "result = []\n    x = result"),
    ),
    "a generator that is kept": (
        "subset",
        insert_in_rule("rows = rule(X, y, rows, w, b, 1, 0)"),
    ),
    "a default argument": (
        "each parameter",
        ("sign", "learning_rate, margin):", "learning_rate):"),
    ),
}


@clause("C3")
@pytest.mark.parametrize("name", REJECTED_EDITS)
def test_translator_rejects_unsupported_code(tmp_path, name):
    message, change = REJECTED_EDITS[name]
    with pytest.raises(TranslationError, match=message):
        translate_mutant(tmp_path, *change)


def find_numeric_literals(code):
    """Return the numeric literals in the functions of `code` that are translated."""
    functions = [
        node
        for node in ast.walk(ast.parse(code))
        if type(node) is ast.FunctionDef and node.name not in TRUSTED
    ]
    nodes = [node for f in functions for line in f.body for node in ast.walk(line)]
    return {
        n.value for n in nodes if type(n) is ast.Constant and type(n.value) in (int, float)
    }


def test_rules_have_no_literal_but_zero_and_one():
    for code in [
        inspect.getsource(joint.apply_joint_rule),
        *((PACKAGE / f).read_text() for f in REFERENCE_FILES),
    ]:
        assert find_numeric_literals(code) <= {0, 1}
    assert find_numeric_literals("def f(x=5): return x[:256] > 1e-12") == {256, 1e-12}
