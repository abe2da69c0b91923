"""Statistics of the data that the tests generated. report.py prints them."""

from statistics import median_low
from typing import NamedTuple

MIN_DISTINCT_DATASETS = 90


class Run(NamedTuple):
    """One training run. `update_count` is None if the test did not train."""

    update_count: int | None
    has_both_classes: bool
    bound: float | None = None


current_runs = {}  # of the running test, by the hash of the data set
proved_claims = []


def record_run(update_count, rows, labels, bound=None):
    """Record a run. The same rows in another order, or repeated, are one data set."""
    key = hash(frozenset(map(repr, zip(map(list, rows), labels, strict=True))))
    current_runs.setdefault(key, Run(update_count, len(set(labels)) > 1, bound))


def assert_varied(runs):
    """Fail if a property generated fewer than MIN_DISTINCT_DATASETS distinct data sets."""
    assert len(runs) >= MIN_DISTINCT_DATASETS, f"only {len(runs)} distinct data sets"


def assert_nontrivial(runs):
    """Fail if too many of `runs` had one class, or converged after few updates."""
    counts = [run.update_count for run in runs]
    two_class_count = sum(run.has_both_classes for run in runs)
    assert two_class_count >= 0.9 * len(runs) > 0, "over 10% of the runs have one class"
    assert median_low(counts) >= 20, "the median run has under 20 updates"
    long_run_count = sum(count > 100 for count in counts)
    assert long_run_count >= 0.1 * len(runs), "under 10% of the runs have over 100 updates"
