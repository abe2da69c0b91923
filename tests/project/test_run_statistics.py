"""A property fails if its generated data is too easy or too repetitive."""

import pytest

from ..support import run_statistics
from ..support.run_statistics import Run


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([Run(500, False)] * 11 + [Run(500, True)] * 89, "one class"),
        ([Run(19, True)] * 50 + [Run(500, True)] * 50, "median"),
        ([Run(100, True)] * 91 + [Run(500, True)] * 9, "over 100 updates"),
        ([], "one class"),
    ],
)
def test_assert_nontrivial_rejects_easy_data(runs, message):
    with pytest.raises(AssertionError, match=message):
        run_statistics.assert_nontrivial(runs)


def test_record_run_counts_a_repeated_or_reordered_dataset_once(monkeypatch):
    monkeypatch.setattr(run_statistics, "current_runs", {})
    for k in range(200):
        X, y = [[k % 89], [-1]], [1, -1]
        run_statistics.record_run(5, X, y)
        run_statistics.record_run(5, X[::-1], y[::-1])
    with pytest.raises(AssertionError, match="only 89 distinct"):
        run_statistics.assert_varied(run_statistics.current_runs)
