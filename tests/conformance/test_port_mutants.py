"""Each incorrect port fails a test vector."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from .. import make_vectors, naive
from ..device.conformance import decode_floats
from ..support.helpers import ROOT, clause
from .port_mutants import HELPERS, PORT_MUTANTS

SOURCE = Path(naive.__file__).read_text("utf-8")
CASES = [
    (
        case["name"],
        case["kind"],
        *(decode_floats(case[key]) for key in ("X", "y", "settings", "expected")),
    )
    for case in json.loads((ROOT / "tests" / "vectors.json").read_text())
    if case["kind"] != "generator"
]
CASES.sort(key=lambda case: case[-1]["epochs_run"] * len(case[2]))  # the quick ones first


def find_failing_case(source):
    """Return the name of a case that the port `source` fails. As in C, 1 equals 1.0."""
    names = dict(HELPERS)
    exec(source, names)
    for name, kind, X, y, parameters, expected in CASES:
        if parameters.get("max_epochs", 0) in (None, 100_000):  # a mutant may not terminate
            parameters = {**parameters, "max_epochs": expected["epochs_run"] + 9}
        if (
            make_vectors.run_port(SimpleNamespace(**names), kind, X, y, parameters)[1]
            != expected
        ):
            return name
    return None


@clause("V2")
def test_correct_port_passes_every_vector():
    assert find_failing_case(SOURCE) is None


@clause("V2")
@pytest.mark.parametrize("name", PORT_MUTANTS)
def test_each_port_mutant_fails_a_vector(name):
    original, replacement = PORT_MUTANTS[name]
    assert SOURCE.count(original) == 1
    assert find_failing_case(SOURCE.replace(original, replacement))
