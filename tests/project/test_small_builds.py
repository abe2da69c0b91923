"""The files for microcontrollers use only what the smallest MicroPython builds have.

These lists are the part of its level "core features" that the package uses. Before adding a
name, look it up in py/mpconfig.h, and in the ports for SAMD21 and ESP8266.
"""

import ast
import builtins
import re

import pytest

from ..support.helpers import MICROPYTHON_FILES
from .source import iter_runtime_nodes

BUILT_IN = re.compile(
    "abs|all|any|bool|bytes|callable|classmethod|dict|divmod|enumerate|float|getattr"
    "|hasattr|hash|int|isinstance|iter|len|list|map|max|min|next|object|property|range|repr|round|set"
    "|sorted|str|sum|super|tuple|type|zip|_"  # a doctest leaves _ among the builtins
    "|Exception|(Import|Key|Overflow|Runtime|Type|Value)Error"
)
MATH = {"frexp", "ldexp", "sqrt"}
METHODS = {"append", "get", "index", "pop", "setdefault", "startswith", "update", "values"}
BUILT_IN_TYPES = (dict, float, int, list, set, str, tuple)
ANY_METHOD = {name for kind in BUILT_IN_TYPES for name in dir(kind) if name[0] != "_"}


def iter_unsupported(nodes):
    """Yield what the AST `nodes` use that a small build lacks."""
    for node in nodes:
        if isinstance(node, ast.Name) and hasattr(builtins, node.id):
            yield from [node.id] * (not BUILT_IN.fullmatch(node.id))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "math":
            yield from {node.attr} - MATH
        elif isinstance(node, ast.Attribute):
            yield from ({node.attr} & ANY_METHOD) - METHODS
        elif isinstance(node, ast.ImportFrom) and node.module == "math":
            yield from {alias.name for alias in node.names} - MATH
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float, complex):
            # No long integer, and nothing that a narrow float or a frozen firmware loses.
            if type(node.value) is complex or not (
                node.value == 0 or 1e-6 < node.value < 2**30
            ):
                yield node.value
        elif isinstance(node, (ast.JoinedStr, ast.NamedExpr)):
            yield ast.unparse(node)


@pytest.mark.parametrize("name", MICROPYTHON_FILES)
def test_micropython_file_uses_only_core_features(name):
    assert list(iter_unsupported(iter_runtime_nodes(name))) == []


@pytest.mark.parametrize(
    "code",
    [
        "frozenset",
        "math.inf",
        "from math import inf",
        "n.bit_length()",
        "s.partition",
        "2j",
        "1e300",
        "f'{x}'",
    ],
)
def test_unsupported_feature_is_detected(code):
    assert list(iter_unsupported(ast.walk(ast.parse(code))))
