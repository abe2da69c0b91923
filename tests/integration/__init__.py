"""Tests that each need an external tool, and have a tox environment of their own."""
