"""The command-line options of the test suite, and its Hypothesis profiles."""

import gc
import secrets
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import HealthCheck, Phase, settings

lazy from perceptron.cli import main

pytest.register_assert_rewrite("tests.support.run_statistics", "tests.theorems.bounds")

from .support import report  # noqa: E402
from .support.spec import read_clauses  # noqa: E402

THEOREM_EXAMPLE_COUNT = 120  # some examples repeat, and 90 must be distinct
DEFAULT_EXAMPLE_COUNT = 30  # for all other properties
MUTATION_EXAMPLE_COUNT = 100
DEEP_EXAMPLE_COUNT = 10_000


def pytest_addoption(parser):
    parser.addoption("--deep", action="store_true", help="many more examples, a new seed")
    parser.addoption("--mutants", action="store_true", help="do not shrink failures")
    parser.addoption("--clause", action="append", help="run only this clause's tests")
    parser.addoption(
        "--package-directory",
        metavar="DIR",
        type=Path,
        help="run test_convergence.py on linalg.py, sign.py and threshold.py in DIR",
    )


@pytest.hookimpl(tryfirst=True)  # before Hypothesis reads its own options
def pytest_configure(config):
    gc.set_threshold(100_000)  # the properties allocate many short-lived objects
    validate_clause_ids(config.option.clause or ())
    if config.option.package_directory:
        import_package_directory(config.option.package_directory.resolve())
        config.args = [str(report.CONVERGENCE_TESTS)]  # the rest need the whole package
    if config.option.deep and config.option.hypothesis_seed is None:
        config.option.hypothesis_seed = str(secrets.randbelow(2**32))
    register_profiles(config.option.deep, config.option.mutants)
    config.pluginmanager.register(report)


def validate_clause_ids(clause_ids):
    """Raise UsageError if an argument of --clause is not a clause of the docs."""
    valid_ids = sorted(read_clauses(), key=lambda name: (name[0], int(name[1:])))
    for clause_id in clause_ids:
        if clause_id not in valid_ids:
            choices = ", ".join(valid_ids)
            raise pytest.UsageError(f"--clause must be one of {choices}, not {clause_id!r}")


def import_package_directory(directory):
    """Make `from perceptron import sign, threshold` load the files in `directory`."""
    for name in ("linalg.py", "sign.py", "threshold.py"):
        if not (directory / name).is_file():
            raise pytest.UsageError(f"--package-directory {directory} has no file {name}")
    assert "perceptron" not in sys.modules, "the clone was imported before the copy"
    sys.dont_write_bytecode = True  # leave the directory unchanged
    package = sys.modules["perceptron"] = ModuleType("perceptron")
    package.__path__ = [str(directory)]


def register_profiles(is_deep, is_mutation_run):
    """Register the profiles "theorems" and "others". Both are seeded unless `is_deep`."""
    phases = [Phase.explicit, Phase.generate] + [Phase.shrink] * (not is_mutation_run)
    default_count = MUTATION_EXAMPLE_COUNT if is_mutation_run else DEFAULT_EXAMPLE_COUNT
    for name, count in (("theorems", THEOREM_EXAMPLE_COUNT), ("others", default_count)):
        settings.register_profile(
            name,
            max_examples=DEEP_EXAMPLE_COUNT if is_deep else count,
            derandomize=not is_deep,
            phases=phases,
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=[HealthCheck.too_slow],
        )


def pytest_collectstart(collector):
    """A property takes the profile that is loaded when its module is imported."""
    if collector.path.suffix == ".py" and not report.has_theorems(collector.path):
        settings.load_profile("theorems")
        import_module("tests.test_convergence")  # before this module can import it
    settings.load_profile("theorems" if report.has_theorems(collector.path) else "others")


def pytest_collection_modifyitems(config, items):
    selected_ids = set(config.option.clause or ())

    def is_selected(item):
        if selected_ids:
            return not selected_ids.isdisjoint(report.get_clause_ids(item))
        return config.option.deep or not item.get_closest_marker("deep")

    config.hook.pytest_deselected(items=[item for item in items if not is_selected(item)])
    items[:] = filter(is_selected, items)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Return a function that runs a command in an empty directory.

    The function returns the exit status, the standard output and the standard error.
    """

    def run_command(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run_command
