"""Fixtures for the tests of the commands."""

import pytest

from perceptron.cli import fitting

from .helpers import CASES, train_and_serialize


@pytest.fixture
def clean_model(cli):
    """Save the model of clean.csv as model.json, and return its state."""
    return train_and_serialize(cli, CASES / "clean.csv")


@pytest.fixture
def reduced_epoch_budget(monkeypatch):
    """Reduce the default epochs, for tests of parsing."""
    monkeypatch.setattr(fitting, "OPERATION_BUDGET", fitting.OPERATION_BUDGET // 10)
