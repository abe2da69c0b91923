"""A pytest plugin that checks the generated data, and ends the run with a verdict."""

import functools
import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median_low

import pytest
from hypothesis.control import current_build_context

from . import run_statistics
from .spec import DOCS_DIRECTORY, read_clauses

CONVERGENCE_TESTS = DOCS_DIRECTORY.parent / "tests" / "test_convergence.py"
THEOREM_TESTS = CONVERGENCE_TESTS.with_name("theorems")
# The verdict has one line for each of these properties.
CONVERGENCE_PROPERTIES = {
    "test_sign_trainer_converges_on_separable_data": "sign.train",
    "test_threshold_trainer_converges_on_separable_data": "threshold.train",
    "test_class_converges_on_separable_data[sign]": "SignPerceptron",
    "test_class_converges_on_separable_data[threshold]": "ThresholdPerceptron",
    "test_multiclass_converges_within_its_bound": "MulticlassPerceptron",
}
MIN_COMPARED_UPDATES = 10  # a shorter run reaches its bound too easily to be informative
MAX_LISTED_FAILURES = 10

runs_by_clause = defaultdict(dict)  # has an entry for each clause that had a test run
runs_by_trainer = {}  # None if the trainer's property failed
failed_clause_ids = set()


def has_theorems(path):
    """Return whether `path` is a test module whose properties check theorems."""
    path = path.resolve()
    return path == CONVERGENCE_TESTS or path.parent == THEOREM_TESTS


def get_clause_ids(item):
    return [
        clause_id
        for delimiter in item.iter_markers("clause")
        for clause_id in delimiter.args
    ]


def record_events(test_function):
    """Wrap a property's body, to record a run for its event "update_count", if any."""

    @functools.wraps(test_function)
    def run_and_record(*args, **kwargs):
        __tracebackhide__ = True
        test_function(*args, **kwargs)
        update_count = current_build_context().data.events.get("update_count")
        if update_count is not None:
            dataset = kwargs["dataset"]
            run_statistics.record_run(update_count, dataset.rows, dataset.labels)

    return run_and_record


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Collect the test's runs, and fail a theorem's property if its data was too easy."""
    __tracebackhide__ = True
    handle = getattr(getattr(item, "obj", None), "hypothesis", None)
    is_theorem_property = handle is not None and has_theorems(item.path)
    if is_theorem_property:
        test_function = handle.inner_test
        handle.inner_test = record_events(test_function)
    runs, has_passed = run_statistics.current_runs, False
    runs.clear()
    try:
        result = yield
        if is_theorem_property:
            run_statistics.assert_varied(runs)
        if item.get_closest_marker("nontrivial"):
            run_statistics.assert_nontrivial(runs.values())
        has_passed = True
        return result
    finally:
        if is_theorem_property:
            handle.inner_test = test_function
        if item.name in CONVERGENCE_PROPERTIES:
            trainer = CONVERGENCE_PROPERTIES[item.name]
            runs_by_trainer[trainer] = list(runs.values()) if has_passed else None
        for clause_id in get_clause_ids(item):
            runs_by_clause[clause_id].update(runs)
            if not has_passed:
                failed_clause_ids.add(clause_id)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Count an error in a fixture as a failure of the test's clauses."""
    result = yield
    if result.failed:
        failed_clause_ids.update(get_clause_ids(item))
    return result


def format_closest_run(runs):
    """Describe the run that came closest to its bound. The percentage is rounded down."""
    pairs = [
        (run.update_count, float(run.bound))
        for run in runs
        if run.bound and run.update_count >= MIN_COMPARED_UPDATES
    ]
    if not pairs:
        return ""
    count, bound = max(pairs, key=lambda pair: pair[0] / pair[1])
    return f"{int(1000 * count / bound) / 10}%: {count:,} of {bound:,.1f}"


def iter_clause_table(clause_ids):
    """Yield the lines of a table with the statistics of each of `clause_ids`."""
    format_row = "{:<4}{:<8}{:>10}{:>8}{:>8}  {:<28}{}".format
    yield format_row("", "", "distinct", "updates", "", "closest to its bound,", "")
    closest_header = f"of {MIN_COMPARED_UPDATES} updates or more"
    yield format_row("", "", "data sets", "median", "max", closest_header, "")
    for clause_id, title in read_clauses().items():
        if clause_id in clause_ids:
            status = "passed" if clause_id in runs_by_clause else "not run"
            runs = runs_by_clause.get(clause_id, {}).values()
            counts = [run.update_count for run in runs if run.update_count is not None]
            yield format_row(
                clause_id,
                "FAILED" if clause_id in failed_clause_ids else status,
                f"{len(runs):,}" if runs else "",
                *(f"{select(counts):,}" if counts else "" for select in (median_low, max)),
                format_closest_run(runs),
                title,
            )


def iter_convergence_lines():
    """Yield the directory that was tested, and the result of each trainer's property."""
    yield f"Convergence of {Path(sys.modules['perceptron.sign'].__file__).parent}"
    yield "on linearly separable data: every row correct, within the mistake bound."
    for trainer in filter(runs_by_trainer.__contains__, CONVERGENCE_PROPERTIES.values()):
        result = "FAILED"
        if runs := runs_by_trainer[trainer]:
            counts = [run.update_count for run in runs]
            result = (
                f"passed on {len(runs):,} distinct data sets "
                f"(median {median_low(counts):,} updates, max {max(counts):,})"
            )
        yield f"  {trainer + ':':<22}{result}"


def iter_verdict(config, has_passed):
    """Yield at most 12 lines. A run that has not passed claims no proof."""
    if runs_by_trainer:
        yield from iter_convergence_lines()
    summary = f"Clauses: {len(runs_by_clause.keys() - failed_clause_ids)} passed"
    if failed_clause_ids:
        listed_ids = ", ".join(sorted(failed_clause_ids)[:MAX_LISTED_FAILURES])
        summary += f", {len(failed_clause_ids)} FAILED, including {listed_ids}"
    yield summary + ". Pass -v for a table."
    if has_passed and run_statistics.proved_claims:
        yield "Proved in this run: " + "; ".join(run_statistics.proved_claims) + "."
    if has_passed and runs_by_trainer and not config.option.package_directory:
        yield "Convergence was sampled here. `tox -e coq` checks the proof for all data."
    if config.option.deep:
        yield f"To repeat: tox -e deep -- --hypothesis-seed={config.option.hypothesis_seed}"


@pytest.hookimpl(wrapper=True, tryfirst=True)  # so that it follows the list of failures
def pytest_terminal_summary(terminalreporter, exitstatus, config):
    result = yield
    if runs_by_clause or failed_clause_ids:
        # tox passes -q, which cancels a -v in config.option.verbose.
        arguments = map(str, config.invocation_params.args)
        is_verbose = any(re.fullmatch("-q*v+q*|--verbose", word) for word in arguments)
        if is_verbose or config.option.clause:
            terminalreporter.section("clauses")
            for line in iter_clause_table(config.option.clause or read_clauses()):
                terminalreporter.line(line.rstrip())
        terminalreporter.section("verdict")
        for line in iter_verdict(config, exitstatus == pytest.ExitCode.OK):
            terminalreporter.line(line)
    return result
