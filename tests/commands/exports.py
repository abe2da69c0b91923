"""Models and data to export, shared with the integration tests."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron.multiclass import MulticlassPerceptron, OneVsRest

from .helpers import load_pipeline, write_csv

SPECIAL_NAMES = ['q"\\', "*/ /* ??/", "it's\n# coding: utf-7", "é😀\u202e", "%s {x}@\x1b"]


class SensorData(NamedTuple):
    """Features of `bits` bits, in the top `span` of that range, plus `offset`."""

    width: int
    classes: int
    bits: int = 12
    span: float = 1
    offset: int = 0
    rows: int = 200
    seed: int = 0

    def write_file(self, unit=1, names=(), labels=()):
        """Write data.csv, and return its feature values."""
        rng, top = random.Random(self.seed), self.span * 2**self.bits
        low = self.offset + 2**self.bits - top
        centers = [
            [rng.uniform(0.2, 0.8) for _ in range(self.width)] for _ in range(self.classes)
        ]
        y = [i % self.classes for i in range(self.rows)]
        X = [
            [
                int(low + top * min(max(rng.gauss(c, 0.15), 0), 0.999)) * unit
                for c in centers[k]
            ]
            for k in y
        ]
        names = [*names, *(f"ch{j}" for j in range(len(names), self.width)), "state"]
        labels = [*labels, *(f"state{k}" for k in range(len(labels), self.classes))]
        quote = '"{}"'.format
        rows = [
            [*x, quote(labels[k].replace('"', '""'))] for x, k in zip(X, y, strict=True)
        ]
        write_csv([[quote(name.replace('"', '""')) for name in names], *rows])
        return X


def iter_sensor_data(count):
    """Yield the typical shapes, and then `count` random ones."""
    yield from (
        SensorData(6, 4),
        SensorData(1, 2, 8),
        SensorData(3, 3, 24),
        SensorData(3, 2, 24, 0.001),
    )
    yield from (
        SensorData(4, 5, 16, offset=-(2**15)),
        SensorData(64, 10, 4),
        SensorData(2, 3, 29),
    )
    rng = random.Random(1)
    for seed in range(count):
        bits = rng.choice([8, 10, 12, 16, 20, 24])
        offset = rng.choice([0, -(2 ** (bits - 1))])
        yield SensorData(
            rng.randint(1, 12),
            rng.randint(2, 6),
            bits,
            rng.choice([1, 0.1]),
            offset,
            seed=seed,
        )


def train_pipeline(cli, *options):
    """Save a model of data.csv. Its accuracy does not matter."""
    fast_options = ["--epochs", 10, "--test-fraction", 0]
    assert cli("train", "data.csv", "--save", "model.json", *fast_options, *options)[0] == 0
    return load_pipeline()


def save_library_model(model, X):
    """Save a model from the library, and a file of rows for it."""
    Path("model.json").write_text(json.dumps(model.to_dict()))
    write_csv(X)


def generate_out_of_range_rows(X, count=300):
    """Return rows in which some or all values are far outside any stated range."""
    rng, rows = random.Random(0), []
    for _ in range(count):
        a, b, factor = *rng.sample(X, 2), rng.choice([30, 1000, 10**6])
        fraction = rng.choice([0.3, 1])
        row = [
            p + factor * (p - q) * (rng.random() < fraction)
            for p, q in zip(a, b, strict=True)
        ]
        rows.append([min(max(value, -(2**31)), 2**31 - 1) for value in row])
    return rows


def iter_integer_models():
    """Yield models with integer weights, rows on which they tie, and a score's C type."""
    grid = [[a, b] for a in range(-4, 5) for b in range(-4, 5)]
    classes = [(a > 0) + 2 * (b > a) for a, b in grid]
    yield SignPerceptron(weights=[3, -2], bias=1), grid, "int32_t"
    yield ThresholdPerceptron(weights=[1.0, 2.0], bias=-1, threshold=0.5), grid, "int32_t"
    yield MulticlassPerceptron(average=False, epochs=1).fit(grid, classes), grid, "int32_t"
    rest = OneVsRest(lambda: ThresholdPerceptron(weights=[0, 0], bias=0, learning_rate=1))
    yield rest.fit(grid, classes), grid, "int32_t"
    yield SignPerceptron(weights=[10**9 + 1, -(10**9)], bias=-1), grid, "int64_t"
    yield SignPerceptron(weights=[2**31 + 1, -1], bias=2**31 + 2), grid, "int64_t"


def export_model(cli, name, *options):
    """Export model.json for data.csv, and return its count of rows that agree."""
    status, out, err = cli("export", "model.json", "data.csv", "--to", name, *options)
    assert status == 0, err
    return int(out.split(" of ")[0].split()[-1].replace(",", ""))
