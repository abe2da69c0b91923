"""The tests. docs/testing.md says which tox environment runs which."""
