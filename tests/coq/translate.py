"""Translate linalg.py, sign.py and threshold.py into Coq: python -m tests.coq.translate

Python.v defines each name in the result. A variable w becomes w', so that none can shadow
such a name. Each sum, difference and product of numbers is wrapped in `rnd`. Whatever can
raise gets a line of its own, `get t <- ... ;`, and a generator returns what it yields.

A wrongly inferred type is safe, since Coq then rejects the result.
"""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from .audit import (
    TRUSTED,
    Scope,
    build_scope,
    find_assigned_names,
    get_parameters,
    reject_node,
)

TYPES = {
    "Number": "R",
    "Vector": "list R",
    "Rows": "list (list R)",
    "int": "nat",
    "bool": "bool",
    "Iterable[int]": "list nat",
    "int | None": "option nat",
    "Vector | None": "option (list R)",
}
# These variables hold natural numbers, and are never rounded.
COUNTS = {
    "i",
    "j",
    "epoch",
    "epochs",
    "update_count",
    "previous_count",
    "max_epochs",
    "max_updates",
}
# Only these lists may be mutated. Each is created locally, and is read only by `return`.
MUTABLE_LISTS = {"result", "errors"}
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
COMPARISONS = {
    ast.LtE: "{at_most} {a} {b}",
    ast.GtE: "{at_most} {b} {a}",
    ast.Lt: "negb ({at_most} {b} {a})",
    ast.Gt: "negb ({at_most} {a} {b})",
    ast.Eq: "{equal} {a} {b}",
    ast.NotEq: "negb ({equal} {a} {b})",
}


class Context(NamedTuple):
    """A statement's visible names, and the code for its block's end and `return`."""

    scope: Scope
    bound: frozenset[str]
    end: str | None
    on_return: str | None


def translate_package(package: Path) -> str:
    """Return Source.v for the three files in the directory `package`."""
    scopes: dict[str, Scope] = {}
    for file in ("linalg", "sign", "threshold"):
        text = (package / f"{file}.py").read_text("utf-8")
        scopes[file] = build_scope(file, text, scopes.get("linalg", {}))
    source = Translator(scopes)
    for scope in scopes.values():
        for file, function in scope.values():
            source.resolve_function(file, function)
    preamble = "Require Import Python.\nSection Source.\n"
    preamble += "Variables (rnd : R -> R) (fuel : nat).\n\n"
    return preamble + "".join(source.definitions) + "End Source.\n"


class Translator:
    """The definitions so far, each after those that it calls."""

    def __init__(self, scopes: dict[str, Scope]) -> None:
        self.scopes, self.temporaries = scopes, 0
        self.defined_names: set[str] = set()
        self.definitions: list[str] = []

    def resolve_function(self, file: str, function: ast.FunctionDef) -> str:
        """Return a function's name in Coq, and define it if that has not been done."""
        name = function.name if function.name in TRUSTED else f"{file}_{function.name}"
        if function.name not in TRUSTED and name not in self.defined_names:
            self.defined_names.add(name)
            args = get_parameters(function)
            if any(
                get_annotation(arg) not in TYPES or arg.arg in MUTABLE_LISTS for arg in args
            ):
                reject_node(function, "its parameters are outside the subset")
            typed = " ".join(f"({arg.arg}' : {TYPES[get_annotation(arg)]})" for arg in args)
            context = Context(
                self.scopes[file], frozenset(a.arg for a in args), None, "Returns {}"
            )
            start = ""
            if has_yield(function):
                context = context._replace(
                    bound=context.bound | {"yield"}, end="Returns yield'"
                )
                start = "let yield' := [] in\n"
            body = start + self.translate_block(function.body, context)
            self.definitions.append(f"Definition {name} {typed} :=\n{body}.\n\n")
        return name

    def translate_block(self, statements: list[ast.stmt], context: Context) -> str:
        """Translate the first statement, with the others as what follows it."""
        if not statements:
            return context.end or "Fails"
        first, *rest = statements
        lines: list[str] = []  # the bindings that must precede it

        def translate_value(node: ast.expr, is_natural: bool = False) -> str:
            return self.translate_expression(node, context, lines, is_natural)

        def append_rest(line: str, *names: str) -> str:
            after = self.translate_block(
                rest, context._replace(bound=context.bound.union(names))
            )
            return "".join(lines) + line + after

        match first:
            case ast.Expr(ast.Constant(str())):
                return append_rest("")
            case ast.AnnAssign(target, _, ast.expr() as new):
                return self.translate_block([ast.Assign([target], new), *rest], context)
            case ast.Assign([one, other], ast.Constant() as new):
                return self.translate_block(
                    [ast.Assign([one], new), ast.Assign([other], new), *rest], context
                )
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(news)) if len(targets) == len(
                news
            ):
                names = format_tuple(list(map(translate_target, targets, news)))
                values = format_tuple(
                    [
                        translate_value(v, is_count(t))
                        for t, v in zip(targets, news, strict=True)
                    ]
                )
                return append_rest(
                    f"let '{names} := {values} in\n", *find_assigned_names(first)
                )
            case ast.Assign([target], new):
                line = (
                    f"let '{translate_target(target, new)} := "
                    f"{translate_value(new, is_count(target))} in\n"
                )
                return append_rest(line, *find_assigned_names(target))
            case ast.AugAssign(ast.Name(name) as target, operator, more):
                new = ast.BinOp(ast.Name(name), operator, more)
                return self.translate_block([ast.Assign([target], new), *rest], context)
            case ast.AugAssign(
                ast.Subscript(ast.Name("errors"), at), ast.Add(), ast.Constant(1)
            ):
                return append_rest(
                    f"get errors' <- count_one_more errors' {translate_value(at, True)} ;\n"
                )
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("result"), "append"), [new], [])):
                return append_rest(
                    f"let result' := result' ++ [{translate_value(new)}] in\n"
                )
            case ast.Expr(ast.Yield(ast.expr() as new)):
                return append_rest(f"let yield' := yield' ++ [{translate_value(new)}] in\n")
            case ast.Expr(ast.Call() as call):
                translate_value(call)
                return append_rest("")
            case ast.Return(new) if context.on_return and not rest:
                if bool(new) == ("yield" in context.bound):
                    reject_node(
                        first, "a generator must return nothing, and a function a value"
                    )
                result = self.translate_result(new, context, lines) if new else "yield'"
                return "".join(lines) + context.on_return.format(result)
            case ast.Raise() if not rest:
                return "Fails"
            case ast.If(test, body, []):
                has_exit = isinstance(body[-1], ast.Return | ast.Raise)
                condition = translate_value(test)
                yes = self.translate_block(body if has_exit else body + rest, context)
                no = self.translate_block(rest, context)
                return (
                    "".join(lines)
                    + f"if ({condition} : bool) then (\n{yes}\n) else (\n{no}\n)"
                )
            case ast.For(target, items, [ast.Pass()], []):
                iterable = self.translate_iterable(items, context, lines)
                return append_rest(
                    f"get {translate_target(target)} <- last_of {iterable} ;\n",
                    *find_assigned_names(target),
                )
            case ast.For(target, items, body, []):
                iterable = self.translate_iterable(items, context, lines)
                state = find_loop_state(first, context)
                inside = Context(
                    context.scope,
                    context.bound | find_assigned_names(target),
                    f"Returns {state}",
                    None,
                )
                step = (
                    f"(fun '{state} '{translate_target(target)} "
                    f"=>\n{self.translate_block(body, inside)})"
                )
                return append_rest(f"get {state} <- for_each {iterable} {state} {step} ;\n")
            case ast.While(ast.Constant(True), body, []) if (
                context.on_return == "Returns {}" and not rest
            ):
                state = find_loop_state(first, context)
                inside = context._replace(
                    end=f"Returns (Again {state})", on_return="Returns (Stop {})"
                )
                return (
                    f"while_true fuel {state} (fun '{state} "
                    f"=>\n{self.translate_block(body, inside)})"
                )
        reject_node(first)

    def translate_expression(
        self, node: ast.expr, context: Context, lines: list[str], is_natural: bool
    ) -> str:
        """Return a term. With `count`, a bare integer is a natural number."""
        is_natural = is_natural or is_count(node)

        def translate_operand(node: ast.expr, is_natural: bool = False) -> str:
            return self.translate_expression(node, context, lines, is_natural)

        match node:
            case ast.Name("limit") if "limit" in context.bound:
                return "(is_text limit')"
            case ast.Name(name) if name in context.bound - MUTABLE_LISTS:
                return name + "'"
            case ast.Constant(None):
                return "None"
            case ast.Constant(str(message)) if message:
                return "text"
            case ast.BinOp(ast.Constant(str(form)), ast.Mod(), ast.Name(name)) if (
                re.fullmatch(r"\w+=%s", form) and name in context.bound & COUNTS
            ):
                return "text"
            case ast.Constant(int(number)) if type(number) is int:
                return f"{number}%nat" if is_natural else str(number)
            case ast.UnaryOp(ast.USub(), ast.Constant(1)):
                return "(-1)"
            case ast.Tuple([_, _, *_] as items):
                return format_tuple(list(map(translate_operand, items)))
            case ast.List([]):
                return "[]"
            case ast.BinOp(ast.List([ast.Constant(0)]), ast.Mult(), size):
                return f"(repeat 0%nat {translate_operand(size, True)})"
            case ast.BinOp(a, ast.Add(), b) if is_natural:
                return f"({translate_operand(a, True)} + {translate_operand(b, True)})%nat"
            case ast.BinOp(a, ast.Sub(), b) if is_natural:
                return self.bind_temporary(
                    f"count_down {translate_operand(a, True)} {translate_operand(b, True)}",
                    lines,
                )
            case ast.BinOp(a, operator, b) if type(operator) in OPERATORS:
                return (
                    f"(rnd ({translate_operand(a)} {OPERATORS[type(operator)]} "
                    f"{translate_operand(b)}))"
                )
            case ast.Subscript(items, at):
                return self.bind_temporary(
                    f"item {translate_operand(items)} {translate_operand(at, True)}", lines
                )
            case ast.Compare(a, [operator], [b]) if type(operator) in COMPARISONS:
                is_natural = is_count(a) or is_count(b)
                at_most, equal = (
                    ("Nat.leb", "Nat.eqb") if is_natural else ("at_most", "equal")
                )
                form = f"({COMPARISONS[type(operator)]})"
                return form.format(
                    at_most=at_most,
                    equal=equal,
                    a=translate_operand(a, is_natural),
                    b=translate_operand(b, is_natural),
                )
            case ast.UnaryOp(ast.Not(), test):
                return f"(negb {translate_operand(test)})"
            case ast.BoolOp(
                ast.And(),
                [ast.Compare(ast.Name() as a, [ast.IsNot()], [ast.Constant(None)]), b],
            ):
                some = f"Some {translate_operand(a)} => {translate_operand(b)}"
                return f"(match {translate_operand(a)} with {some} | None => false end)"
            case ast.BoolOp(ast.And(), [a, b]):
                return f"(andb {translate_operand(a)} {translate_operand(b)})"
            case ast.IfExp(test, a, b):
                yes, no = translate_operand(a, is_natural), translate_operand(b, is_natural)
                return f"(if ({translate_operand(test)} : bool) then {yes} else {no})"
            case ast.Call(ast.Name("len"), [items], []):
                return f"(length {translate_operand(items)})"
            case ast.Call(ast.Name("range"), [end], []):
                return f"(seq 0 {translate_operand(end, True)})"
            case ast.Call(ast.Name("range"), [begin, end], []):
                return (
                    f"(range {translate_operand(begin, True)} "
                    f"{translate_operand(end, True)})"
                )
            case ast.Call(ast.Name(name)) if name in context.scope and not has_yield(
                context.scope[name][1]
            ):
                return self.translate_call(node, name, context, lines)
        reject_node(node)

    def translate_iterable(self, node: ast.expr, context: Context, lines: list[str]) -> str:
        """Translate what a loop runs over. A generator may stand only here."""
        match node:
            case ast.Call(ast.Name(name)) if name in context.scope:
                return self.translate_call(node, name, context, lines)
        return self.translate_expression(node, context, lines, False)

    def translate_result(self, node: ast.expr, context: Context, lines: list[str]) -> str:
        """Translate a result. Only here may a list be read that has changed in place."""
        match node:
            case ast.Name(name) if name in context.bound:
                return name + "'"
            case ast.Call(ast.Name("ensure_all_finite"), [ast.Name("result")], []):
                return self.bind_temporary("ensure_all_finite result'", lines)
            case ast.Tuple([_, _, *_] as items):
                return format_tuple(
                    [self.translate_result(item, context, lines) for item in items]
                )
        return self.translate_expression(node, context, lines, False)

    def translate_call(
        self, node: ast.Call, name: str, context: Context, lines: list[str]
    ) -> str:
        """Translate a call, which must give each parameter once and so use no default."""
        file, function = context.scope[name]
        parameters = get_parameters(function)
        by_position = [arg.arg for arg in function.args.args[: len(node.args)]]
        names = by_position + [str(keyword.arg) for keyword in node.keywords]
        values = node.args + [keyword.value for keyword in node.keywords]
        if len(names) != len(values) or sorted(names) != sorted(a.arg for a in parameters):
            reject_node(node, "a call must give each parameter once")
        argument_by_name = dict(zip(names, values, strict=True))
        terms = []
        for arg in parameters:
            term = self.translate_expression(
                argument_by_name[arg.arg], context, lines, get_annotation(arg) == "int"
            )
            # Of the lists, only `weights` may be None.
            is_list = get_annotation(arg) == "Vector | None" and term not in (
                "weights'",
                "None",
            )
            terms.append(f"(Some {term})" if is_list else term)
        return self.bind_temporary(
            " ".join([self.resolve_function(file, function), *terms]), lines
        )

    def bind_temporary(self, term: str, lines: list[str]) -> str:
        """Bind `term`, which can raise, to a new temporary. Return its name."""
        self.temporaries += 1
        lines.append(f"get t{self.temporaries} <- {term} ;\n")
        return f"t{self.temporaries}"


def translate_target(target: ast.expr, new: ast.expr | None = None) -> str:
    """Translate the left of an assignment, or the variables of a loop."""
    match target, new:
        case ast.Name(name), ast.List() | ast.BinOp(ast.List()):
            return name + "'"
        case ast.Name(name), _ if name not in MUTABLE_LISTS:
            return "_" if name == "_" else name + "'"
        case ast.Tuple([_, _, *_] as items), _:
            return format_tuple(list(map(translate_target, items)))
    reject_node(target)


def find_loop_state(loop: ast.stmt, context: Context) -> str:
    """Return the variables that a loop may change, and that exist before it."""
    changed = (
        find_assigned_names(loop)
        | MUTABLE_LISTS
        | ({"yield"} if has_yield(loop) else set())
    )
    return format_tuple([name + "'" for name in sorted(changed & context.bound)])


def is_count(node: ast.expr) -> bool:
    """Return whether an expression is a natural number."""
    match node:
        case ast.Name(name):
            return name in COUNTS
        case ast.BinOp(a, _, b):
            return is_count(a) or is_count(b)
        case ast.Call(ast.Name(name)):
            return name in ("len", "validate_int")
    return False


def has_yield(code: ast.AST) -> bool:
    """Return whether some code has a `yield`."""
    return any(isinstance(node, ast.Yield) for node in ast.walk(code))


def get_annotation(arg: ast.arg) -> str:
    """Return a parameter's type, without quotes."""
    return ast.unparse(arg.annotation).strip("'") if arg.annotation else ""


def format_tuple(terms: list[str]) -> str:
    """Return a tuple."""
    return f"({', '.join(terms)})"


if __name__ == "__main__":
    print(translate_package(Path(__file__).resolve().parents[2] / "perceptron"))
