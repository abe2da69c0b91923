"""The benchmark: tox -e bench. docs/performance.md gives its method and results."""
