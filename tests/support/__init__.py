"""Helpers, strategies and the reporting plugin that the tests share."""
