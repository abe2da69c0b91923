"""Each clause has tests, each property has a clause, and the spec matches the source."""

import ast
import inspect
import re
import textwrap

from perceptron import SignPerceptron, sign, threshold

from ..support.helpers import LI_HANG, ROOT, clause, find_code_blocks
from ..support.spec import PAGES, read_clauses


def iter_tests():
    """Yield each test's name, its clauses, and whether it is a property."""
    for path in sorted((ROOT / "tests").rglob("test_*.py")):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                calls = [call for call in ast.walk(node) if isinstance(call, ast.Call)]
                named = [(ast.unparse(call.func), call.args) for call in calls]
                marks = [args for name, args in named if name.split(".")[-1] == "clause"]
                clause_ids = {arg.value for args in marks for arg in args}
                decorators = {"given", "given_exact_data", "run_state_machine_as_test"}
                yield node.name, clause_ids, any(name in decorators for name, _ in named)


def test_clauses_match_the_test_markers():
    marked = {key for _, clause_ids, _ in iter_tests() for key in clause_ids}
    assert sorted(read_clauses()) == sorted(marked)


def test_spec_listings_match_the_source():
    shown = dict(find_code_blocks("docs/spec.md", r"python source=(\w+)\.py"))
    for module in (sign, threshold):
        body = inspect.getsource(module.rule).split('"""\n')[-1]
        assert shown[module.__name__.split(".")[-1]] == textwrap.dedent(body)


def test_each_property_names_a_clause():
    properties = [
        (name, clause_ids) for name, clause_ids, is_property in iter_tests() if is_property
    ]
    assert properties
    assert [name for name, clause_ids in properties if not clause_ids] == []


@clause("E1")
def test_worked_example_table_matches_the_run():
    model, rows = SignPerceptron(weights=[0, 0], bias=0), []
    for epoch in range(1, 7):
        for x, y in zip(*LI_HANG, strict=True):
            functional_margin = y * model.decision_function([x])[0]
            if model.learn_one(x, y):
                after = f"{tuple(model.weights)} | {model.bias}"
                rows.append(
                    f"| {epoch} | {tuple(x)} | {y:+} | {functional_margin} | {after} |"
                )
    assert re.findall(r"^\| \d \| \(.*", PAGES[0].read_text("utf-8"), re.MULTILINE) == rows


def test_index_lists_each_clause_once():
    text = PAGES[0].read_text("utf-8")
    cells = re.findall(r"^\| ([A-Z]\d.*?) \|", text.split("## Index")[1], re.MULTILINE)
    listed = [
        f"{letter}{k}"
        for letter, first, last in re.findall(
            r"([A-Z])(\d+)(?: to [A-Z](\d+))?", " ".join(cells)
        )
        for k in range(int(first), int(last or first) + 1)
    ]
    assert sorted(listed) == sorted(re.findall(r"^\*\*([A-Z]\d+) ", text, re.MULTILINE))
