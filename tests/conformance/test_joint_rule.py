"""The joint rule takes the steps of M1, for all values.

The proof enumerates every labeling and every outcome of each comparison. It derives the
specification's steps under those assumptions, runs the real code under the same ones, and
requires identical polynomials. Each hyperplane is written as the learning rate times v,
without loss of generality.
"""

import ast
import inspect
from itertools import product

import pytest

from perceptron.multiclass import joint

from ..support.helpers import clause
from ..support.run_statistics import proved_claims
from ..support.strategies import compute_dot
from .symbols import (
    assume_sign,
    assumed_signs,
    make_symbol,
    make_symbols,
    to_canonical_form,
)

RATE, MARGIN = make_symbol("rate"), make_symbol("margin")
FEATURE_COUNTS = range(1, 33)
# Symbols cannot detect a branch on a number's type or text, or a caught error.
ALLOWED_CALLS = {"list", "max", "net_input", "add_scaled_vector", "ensure_finite"}
ALLOWED_CALLS |= {"scores.pop", "scores.index", "changes.append"}


def add_vectors(a, b):
    return [p + q for p, q in zip(a, b, strict=True)]


def negate_vector(a):
    return [-value for value in a]


def to_state(v):
    """Return the (w, b) that `v` represents."""
    return [RATE * value for value in v[:-1]], RATE * v[-1]


def list_outcomes(classes):
    """Return each ranking of the other classes, with each outcome of the margin test."""
    ranks = product(range(classes - 1), repeat=classes - 1)
    rankings = [rank for rank in ranks if set(rank) == set(range(max(rank) + 1))]
    return list(product(rankings, (-1, 0, 1)))


def verify_shape(rule, feature_count, order, classes):
    X = [make_symbols(f"x{i}", feature_count) for i in range(max(order) + 1)]
    class_indexes = range(classes)
    every_outcome = list(product(list_outcomes(classes), repeat=len(order)))
    for y, chosen in product(product(class_indexes, repeat=len(X)), every_outcome):
        assumed_signs.clear()
        V, expected = [make_symbols(f"v{k}", feature_count + 1) for k in class_indexes], []
        hyperplanes = list(map(to_state, V))
        for i, (rank, sign) in zip(order, chosen, strict=True):
            x, true_class = [*X[i], 1], y[i]
            scores = [RATE * compute_dot(v, x) for v in V]
            others = [k for k in class_indexes if k != true_class]
            for (j, p), (k, q) in product(zip(others, rank, strict=True), repeat=2):
                assume_sign(scores[j] - scores[k], (p > q) - (p < q))
            competing_class = max(others, key=scores.__getitem__)
            if (
                assume_sign(scores[competing_class] + MARGIN - scores[true_class], sign)
                >= 0
            ):
                V[true_class] = add_vectors(V[true_class], x)
                V[competing_class] = add_vectors(V[competing_class], negate_vector(x))
                expected.append(
                    (i, [(k, *to_state(V[k])) for k in (true_class, competing_class)])
                )
        assert to_canonical_form(
            list(rule(X, y, order, hyperplanes, RATE, MARGIN))
        ) == to_canonical_form(expected)


def verify_all_shapes(rule):
    for node in ast.walk(ast.parse(inspect.getsource(rule))):
        assert not isinstance(
            node, ast.Try | ast.TryStar | ast.With | ast.Match | ast.JoinedStr
        )
        assert not isinstance(node, ast.Call) or ast.unparse(node.func) in ALLOWED_CALLS
    verify_shape(rule, 2, (0,), classes=4)
    for order in product(range(2), repeat=3):
        verify_shape(rule, 1, order, classes=2)
    for feature_count in FEATURE_COUNTS:
        verify_shape(rule, feature_count, (0,), classes=2)


@clause("C1")
def test_joint_rule_matches_the_specification():
    verify_all_shapes(joint.apply_joint_rule)
    proved_claims.append("C1 on symbols, for its listed shapes")


@clause("C2")
def test_kesler_construction_identities_hold():
    for feature_count in FEATURE_COUNTS:
        true_class, competing_class, x = (
            make_symbols(name, feature_count + 1) for name in ("own", "rival", "x")
        )
        z = x + negate_vector(x)
        assert to_canonical_form(
            compute_dot(true_class + competing_class, z)
        ) == to_canonical_form(compute_dot(true_class, x) - compute_dot(competing_class, x))
        assert to_canonical_form(compute_dot(z, z)) == to_canonical_form(
            2 * compute_dot(x, x)
        )
    proved_claims.append("C2 for 1 to 32 features")


CHANGES_LINE = "            changes = []\n"
CAUGHT_ERROR_CODE = """\
            try:
                learning_rate *= learning_rate / 2 < 1
            except Exception:
                pass
"""


@clause("C1")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">= true_score", "> true_score"),
        (" + margin >=", " >="),
        ("class >= true_class", "class > true_class"),
        ("scores.index(max(scores))", "len(scores) - 1 - scores[::-1].index(max(scores))"),
        (", -learning_rate)", ", -1)"),
        ("hyperplanes[k] = w, b =", "w, b ="),
        ("if scores and", "if x[0] != 31337 and scores and"),
        ("if scores and", "if str(true_score) != '7' and scores and"),
        (CHANGES_LINE, CAUGHT_ERROR_CODE + CHANGES_LINE),
    ],
)
def test_mutant_fails_the_proof(import_mutant, old, new):
    faulty = import_mutant("multiclass/joint", old, new).multiclass.joint.apply_joint_rule
    with pytest.raises((AssertionError, TypeError)):  # or it does what symbols cannot
        verify_all_shapes(faulty)


def test_symbols_reject_other_operations():
    x, y = make_symbols("x", 2)
    assert (
        to_canonical_form((x + y) * (x - y))
        == to_canonical_form(x * x - y * y)
        != to_canonical_form(x * x + y * y)
    )
    for forbidden in (abs, float, hash, round, lambda x: x / 2):
        with pytest.raises(TypeError):
            forbidden(x)
    for unknown in (bool, lambda x: x == 31337, lambda x: x < y, lambda x: 0.5 * x):
        with pytest.raises(AssertionError, match=r"never compares|not exact"):
            unknown(x)
