"""Parse one of the three files, and reject anything that could redefine its functions.

After this, a name in a function is a local variable, a function of these files, or a
built-in. Nothing runs on import except definitions.
"""

import ast
import builtins
import hashlib
from typing import NoReturn

# Python.v models each of these, or its callers, manually. That is valid for this hash.
TRUSTED = {
    "ensure_finite": "edbb1acf3e64e08f",
    "ensure_all_finite": "97d83453d4d9f0e2",
    "to_builtin": "c3bfa6e1d403debc",
    "raise_invalid_value": "a5d114c2583efee7",
    "is_number": "33ae984431dc0b0c",
    "validate_parameter": "351ac13d4f72051c",
    "validate_learning_rate": "5158950f4e7d4cba",
    "validate_margin": "4ee4be940af4b32b",
    "validate_int": "88c134bd95bba301",
    "validate_limits": "08d1e02767ad8ced",
    "validate_bool": "dffc9d01e9214899",
    "validate_sequence": "47fb8b1fbc3cad3a",
    "validate_vector": "611bc48b0dffce16",
    "check_feature_count": "d2ce52f15ada8f2c",
    "check_row_count": "201511284ab534ee",
    "validate_training_data": "176a0201c68c391c",
    "NotConverged": "90112688022fabb0",
}

type Scope = dict[str, tuple[str, ast.FunctionDef]]  # by name: its file, and its code


class TranslationError(Exception):
    """The source is outside the subset that the translator supports."""


def reject_node(node: ast.AST, reason: str = "this is outside the subset") -> NoReturn:
    """Raise TranslationError with `reason`, and the line and code of `node`."""
    code = ast.unparse(node).splitlines()[0]
    raise TranslationError(f"line {getattr(node, 'lineno', '?')}: {reason}: {code}")


def build_scope(file: str, text: str, linalg: Scope) -> Scope:
    """Return the functions that `file` defines in `text`, or imports from `linalg`."""
    scope: Scope = {}
    bound_names = set(dir(builtins)) - {"_"}

    def register_name(name: str, node: ast.AST) -> None:
        if name in bound_names:
            reject_node(node, f"{name} is bound twice")
        bound_names.add(name)

    for node in ast.parse(text).body:
        match node:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Assign([ast.Name("TYPE_CHECKING")], ast.Constant(False)):
                register_name("TYPE_CHECKING", node)
            case ast.If(ast.Name("TYPE_CHECKING"), _, []) if "TYPE_CHECKING" in bound_names:
                pass  # never runs
            case ast.ImportFrom("linalg", aliases, 1) if all(
                alias.name in linalg and not alias.asname for alias in aliases
            ):
                for alias in aliases:
                    register_name(alias.name, node)
                    scope[alias.name] = linalg[alias.name]
            case ast.FunctionDef(name):
                register_name(name, node)
                scope[name] = file, node
            case ast.ClassDef("NotConverged"):
                register_name(node.name, node)
            case _:
                reject_node(node)
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in TRUSTED:
            check_fingerprint(node)
    for defining_file, function in scope.values():
        if defining_file == file:
            check_function(function, bound_names)
    return scope


def check_function(function: ast.FunctionDef, bound_names: set[str]) -> None:
    """Reject a decorator, a signature that runs code, and a local that shadows a name."""
    args = function.args
    if function.decorator_list or function.type_params:
        reject_node(function, "a decorator or a type parameter could replace the function")
    if args.vararg or args.kwarg or args.posonlyargs:
        reject_node(function, "its parameters are outside the subset")
    annotations = [arg.annotation for arg in get_parameters(function)]
    for node in (*annotations, function.returns, *args.defaults, *args.kw_defaults):
        if node and not isinstance(node, ast.Constant | ast.Name):
            reject_node(node, "a signature may hold only names and constants")
    for name in find_assigned_names(function) | {
        arg.arg for arg in get_parameters(function)
    }:
        if name in bound_names:
            reject_node(function, f"{name} is bound twice")


def check_fingerprint(node: ast.FunctionDef | ast.ClassDef) -> None:
    """Reject a trusted `node` whose code has changed, ignoring docstrings and comments."""
    code = ast.unparse(node).replace(ast.get_docstring(node, clean=False) or "", "", 1)
    fingerprint = hashlib.sha256(code.encode()).hexdigest()[:16]
    if fingerprint != TRUSTED[node.name]:
        reason = (
            f"trusted code has changed. If Python.v still fits, put {fingerprint} in "
            "audit.py"
        )
        reject_node(node, reason)


def get_parameters(function: ast.FunctionDef) -> list[ast.arg]:
    """Return the parameters of `function`, in order."""
    return function.args.args + function.args.kwonlyargs


def find_assigned_names(code: ast.AST) -> set[str]:
    """Return the names to which `code` assigns."""
    names = (node for node in ast.walk(code) if isinstance(node, ast.Name))
    return {name.id for name in names if not isinstance(name.ctx, ast.Load)}
