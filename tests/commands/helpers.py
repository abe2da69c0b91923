"""Write input files for the commands, and inspect their results."""

import io
import itertools
import json
import sys
from pathlib import Path

from perceptron.cli import terminal
from perceptron.pipeline import Pipeline

CASES = Path(__file__).parent / "cases"


def write_csv(rows, name="data.csv"):
    Path(name).write_bytes("".join(",".join(map(str, row)) + "\n" for row in rows).encode())
    return name


def load_pipeline(path="model.json"):
    return Pipeline.from_dict(json.loads(Path(path).read_text("utf-8")))


def assert_input_error(result):
    status, out, err = result
    assert (status, out, err.count("\n")) == (2, "", 1)
    return err


HEADER, *ROWS = [line.split(",") for line in (CASES / "clean.csv").read_text().split()]
ROWS_BY_LABEL = sorted(ROWS, key=lambda row: row[2])


def train_and_serialize(cli, path, *options, epochs=("--epochs", 10)):
    """Train on `path`, by default for only enough epochs to show how it was parsed."""
    status, _, err = cli("train", path, "--save", "model.json", *epochs, *options)
    assert status == 0, err
    return load_pipeline().standardizer.to_dict(), load_pipeline().model.to_dict()


def write_with_column(name, values, rows=ROWS_BY_LABEL):
    return write_csv(
        [
            [name, *HEADER],
            *([value, *row] for value, row in zip(values, rows, strict=False)),
        ]
    )


def simulate_terminal(monkeypatch):
    """Make standard error a terminal, and advance the clock a second on each call."""
    terminal_output = type("Terminal", (io.StringIO,), {"isatty": lambda _: True})()
    clock = type("Clock", (), {"monotonic": itertools.count().__next__})
    monkeypatch.setattr(terminal, "time", clock)
    monkeypatch.setattr(sys, "stderr", terminal_output)
    return terminal_output
