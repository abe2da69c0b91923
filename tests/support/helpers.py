"""Data and helpers that several test modules use."""

import copy
import json
import math
import re
import shutil
import sys
from pathlib import Path

import pytest

from perceptron import NotConverged, SignPerceptron, ThresholdPerceptron
from perceptron.cli.iris import load

ROOT = Path(__file__).resolve().parents[2]
IRIS_FILE = ROOT / "perceptron" / "cli" / "iris.csv"
PACKAGE = ROOT / "perceptron"


def list_package_files(*patterns):
    """Return the package's files that match the glob `patterns`, as relative paths."""
    return [
        path.relative_to(PACKAGE).as_posix()
        for p in patterns
        for path in sorted(PACKAGE.glob(p))
    ]


# The layers, from the inside out. Every other file needs CPython or PyPy.
REFERENCE_FILES = list_package_files("linalg.py", "sign.py", "threshold.py")
CLASS_FILES = list_package_files("__init__.py", "_classes/*.py")
EXTRA_FILES = [
    name
    for name in list_package_files("[a-z]*.py", "multiclass/*.py")
    if name not in REFERENCE_FILES
]
MICROPYTHON_FILES = REFERENCE_FILES + CLASS_FILES + EXTRA_FILES
LIBRARY_FILES = [
    name for name in list_package_files("**/*.py") if not name.startswith("cli/")
]
TRAINERS = {"sign": SignPerceptron, "threshold": ThresholdPerceptron}

GATE_INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR = [-1, 1, 1, -1]
LI_HANG = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
IRIS_COLUMNS = ("sepal_length", "sepal_width", "petal_length", "petal_width")

clause = pytest.mark.clause


def load_iris_pair(*columns, first=0):
    """Return `columns` of two consecutive species from row `first`, labeled -1 and +1."""
    return load(*(columns or IRIS_COLUMNS))[0][first : first + 100], [-1] * 50 + [1] * 50


def copy_package_files(names, directory):
    """Copy the package's files `names` into `directory`."""
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        # not its mode: it may be read-only
        shutil.copyfile(PACKAGE / name, directory / name)


def replace_source_text(path, old, new):
    """Replace the only occurrence of `old` in the file `path` with `new`."""
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")


def convert_labels(kind, signs):
    """Return the labels -1 and +1 in `signs` as those of the trainer `kind`."""
    return [max(sign, 0) for sign in signs] if kind == "threshold" else list(signs)


class FakeNumpyValue:
    """Imitates a NumPy value. tests/peers uses the real ones."""

    def __init__(self, value):
        self.value = value

    def tolist(self):
        return self.value


class FakeDataFrame:
    """Imitates a pandas data frame. tests/peers uses the real ones."""

    def __init__(self, rows, columns):
        self.rows, self.columns = rows, list(columns)

    def itertuples(self, index=True, name="Pandas"):
        assert (index, name) == (False, None)
        return map(tuple, self.rows)


def format_state(model):
    """Return the fitted state of `model` as text, which distinguishes 1, 1.0 and -0.0."""
    state = model.weights, model.bias, model.updates, model.epochs_run
    return repr((*state, getattr(model, "converged", None)))


def round_trip_json(model):
    """Return `model` after saving it to JSON and loading it."""
    return type(model).from_dict(json.loads(json.dumps(model.to_dict())))


def make_checked_operator(name):
    def apply_operator(self, other):
        result = getattr(int, name)(self, other)
        assert all(-(2**30) <= value < 2**30 for value in (int(self), int(other), result))
        return SmallInt(result)

    return apply_operator


# An int that fails where MicroPython on a 32-bit target would need a long integer.
OPERATIONS = ["add", "sub", "mul", "floordiv", "mod", "xor", "rshift"]
SmallInt = type(
    "SmallInt",
    (int,),
    {n: make_checked_operator(n) for op in OPERATIONS for n in (f"__{op}__", f"__r{op}__")},
)


def fit_and_get_status(model, X, y, **options):
    """Fit `model`, and return how training ended: "done", "cycle" or "limit"."""
    try:
        model.fit(X, y, **options)
    except NotConverged as error:
        return "cycle" if error.cycled else "limit"
    return "done"


def iter_corrupted_copies(data):
    """Yield copies of `data`, each with one field missing or of an invalid type."""

    def iter_paths(node, path):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield path, key
            if isinstance(node[key], (dict, list)):
                yield from iter_paths(node[key], [*path, key])

    for path, key in iter_paths(data, []):
        for invalid_value in ("missing", {"junk": 1}, math.nan, [[]]):
            changed = node = copy.deepcopy(data)
            for step in path:
                node = node[step]
            if invalid_value != "missing":
                node[key] = invalid_value
            elif isinstance(node, dict):
                del node[key]
            else:
                node.append("junk")
            yield changed


def find_code_blocks(page, heading):
    """Return (group, text) for each fenced block of `page` that matches `heading`."""
    pattern = rf"^```{heading}\n(.*?)^```$"
    return re.findall(pattern, (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


def remove_screening(monkeypatch):
    """Make the import of screening.py fail, as it does in a copy without that file."""
    monkeypatch.setitem(sys.modules, "perceptron._desktop.screening", None)
    monkeypatch.delattr("perceptron._desktop.screening")
