"""Any copy of the package works, and each layer imports only the layers below it."""

import ast
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import perceptron

from ..support.helpers import (
    CLASS_FILES,
    IRIS_FILE,
    MICROPYTHON_FILES,
    PACKAGE,
    REFERENCE_FILES,
    ROOT,
    copy_package_files,
    list_package_files,
)
from .source import find_imports, iter_runtime_nodes

USAGE_SCRIPT = """
import pickle, {0} as p
X = [[0, 0], [0, 1], [1, 0], [1, 1]]
try:
    p.SignPerceptron().fit(X, [-1, 1, 1, -1])
except p.NotConverged as error:
    print(pickle.loads(pickle.dumps(error)).cycled)
print(p.from_dict(p.ThresholdPerceptron().fit(X, [0, 0, 0, 1]).to_dict()).predict(X))
"""


def run_isolated(site_directory, code):
    code = f"import sys; sys.path.insert(0, {str(site_directory)!r})\n{code}"
    command = [sys.executable, "-I", "-S", "-OO", "-B", "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("name", "zipped"), [("renamed", False), ("app.vendor.learner", True)]
)
def test_full_copy_works_under_any_name(tmp_path, name, zipped):
    site_directory = tmp_path / "site"
    target = site_directory.joinpath(*name.split("."))
    copy_package_files(list_package_files("**/*.py", "cli/iris.csv"), target)
    for parent in target.relative_to(site_directory).parents[:-1]:
        (site_directory / parent / "__init__.py").touch()
    if zipped:
        site_directory = shutil.make_archive(tmp_path / "site", "zip", site_directory)
    main = f"import runpy; runpy.run_module({name!r}, run_name='__main__')"
    output = run_isolated(site_directory, USAGE_SCRIPT.format(name) + main)
    assert output.startswith("True\n[0, 0, 0, 1]\n")
    assert "-1.2400000000000009" in output


def test_reference_files_run_the_iris_experiments(tmp_path):
    copy_package_files(REFERENCE_FILES, tmp_path / "perceptron")
    script = ROOT / "tests" / "device" / "experiments.py"
    code = f"sys.argv[1:] = [{str(IRIS_FILE)!r}]; exec({script.read_text()!r})"
    assert run_isolated(tmp_path, code) == "experiments: 2 passed, 0 failed\n"
    (tmp_path / "perceptron").rename(tmp_path / "any_name")
    code = "old = set(sys.modules); from any_name import sign, threshold\n"
    actual = run_isolated(tmp_path, code + "print(*sorted(set(sys.modules) - old))")
    assert actual == "any_name any_name.linalg any_name.sign any_name.threshold\n"


def test_classes_work_without_the_outer_layers(tmp_path):
    copy_package_files(REFERENCE_FILES + CLASS_FILES, tmp_path / "bare")
    assert run_isolated(tmp_path, USAGE_SCRIPT.format("bare")) == "True\n[0, 0, 0, 1]\n"


@pytest.mark.parametrize("files", [REFERENCE_FILES, REFERENCE_FILES + CLASS_FILES])
def test_runner_names_what_a_partial_copy_lacks(tmp_path, files):
    copy_package_files(files, tmp_path / "perceptron")
    script = ROOT / "tests" / "device" / "conformance.py"
    vectors = ROOT / "tests" / "vectors.json"
    code = f"import runpy; sys.argv[1:] = [{str(vectors)!r}]\n"
    code += f"runpy.run_path({str(script)!r}, run_name='__main__')"
    assert "the copy lacks them: " in run_isolated(tmp_path, code)


def test_import_loads_only_the_first_two_layers():
    code = "import math; old = set(sys.modules); "  # `math` may load modules of its own
    code += "import perceptron\n"
    code += "for name in set(sys.modules) - old: print(sys.modules[name].__file__)"
    assert set(map(Path, run_isolated(ROOT, code).splitlines())) == {
        PACKAGE / name for name in REFERENCE_FILES + CLASS_FILES
    }


@pytest.mark.parametrize(
    "name", [path.relative_to(PACKAGE).as_posix() for path in sorted(PACKAGE.rglob("*.py"))]
)
def test_file_imports_only_its_layers(name):
    nodes = list(iter_runtime_nodes(name))
    internal, external = find_imports(name)
    called = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert not any(isinstance(node, ast.Global) for node in nodes)
    assert external <= sys.stdlib_module_names
    assert not called & {"eval", "exec", "__import__"}
    assert name.startswith("cli/") or not called & {"print", "open"}
    if name.startswith("cli/parsing/"):
        commands = {file for file in internal if file.startswith("cli/")}
        assert all(file.startswith("cli/parsing/") for file in commands)
        assert "print" not in called
    elif name in REFERENCE_FILES:
        assert (internal - {"linalg.py"}, external) == (set(), set())
    elif name in MICROPYTHON_FILES:
        # These are imported on demand, and never on MicroPython.
        lazy_imports = {
            "_desktop/__init__.py",
            "_desktop/dataframes.py",
            "_desktop/screening.py",
        }
        assert internal - lazy_imports <= set(
            REFERENCE_FILES + CLASS_FILES if name in CLASS_FILES else MICROPYTHON_FILES
        )
        assert external <= {"math"}


def test_mip_manifest_lists_the_micropython_files():
    manifest = json.loads((PACKAGE / "package.json").read_text())
    assert manifest["version"] == perceptron.__version__
    assert manifest["urls"] == [[f"perceptron/{name}", name] for name in MICROPYTHON_FILES]


@pytest.mark.parametrize("name", REFERENCE_FILES)
def test_reference_file_starts_with_the_current_version(name):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    first_line = (PACKAGE / name).read_text().splitlines()[0]
    assert first_line == f"# {project['name']} {perceptron.__version__}"


def test_static_imports_reach_every_command():
    actual, pending = set(), {"__init__.py", "__main__.py"}
    while pending:
        name = pending.pop()
        actual.add(name)
        package = (Path(name).parent / "__init__.py").as_posix()
        pending |= (find_imports(name)[0] | {package}) - actual
    assert actual >= set(list_package_files("cli/**/*.py"))
