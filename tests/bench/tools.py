"""Absolute timings: reaching a limit, `decide`, and starting a new process."""

import os
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from perceptron import SignPerceptron
from perceptron.cli.parsing.dataset import read_dataset
from perceptron.cli.parsing.table import Source
from perceptron.separability import decide

from .timing import compare_jobs, generate_dataset, measure_best_times
from .trainers import fit_until_limit

IRIS = "perceptron/cli/iris.csv"
READ = f"""
rows = [line.split(",") for line in open({IRIS!r})][1:101]
X, y = [[float(r[0]), float(r[1])] for r in rows], [-1] * 50 + [1] * 50
"""
OURS = "from perceptron import SignPerceptron\nSignPerceptron(learning_rate=0.01)"
THEIRS = (
    "from sklearn.linear_model import Perceptron\n"
    "Perceptron(shuffle=False, tol=None, max_iter=701, eta0=0.01)"
)


def print_time(description, job, rounds=3):
    seconds = measure_best_times({description: job}, rounds)[description]
    print(f"  {description:<52}{seconds:8.4f} s")


def run_python(code, *args):
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_nonconvergence():
    print("\nthe sign trainer on inseparable data")
    X, y = generate_dataset(5000, 4)
    y[random.randrange(5000)] *= -1
    for description, data in {
        "XOR": ([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]),
        "versicolor and virginica": next(iter_class_pairs(IRIS, 1)),
        "5,000 x 4 with one wrong label": (X, y),
    }.items():
        print_time(description, partial(fit_until_limit, SignPerceptron(), *data), 1)


def iter_class_pairs(path, first=0):
    """Yield the rows and signs of each pair of labels in a file."""
    data = read_dataset(Source(str(path)))
    for a in range(first, len(data.labels)):
        for b in range(a + 1, len(data.labels)):
            kept = [
                (x, 1 if k == b else -1)
                for x, k in zip(data.X, data.y, strict=True)
                if k in (a, b)
            ]
            yield [x for x, _ in kept], [t for _, t in kept]


def time_decide(files):
    print("\ndecide")
    sets = [
        (Path(path).name, *data)
        for path in (IRIS, *files)
        for data in iter_class_pairs(path)
    ]
    small = partial(random.randint, -8, 8)
    for rows, feature_count, draw in [
        (600, 30, None),
        (2000, 64, small),
        (100_000, 4, None),
        (1000, 100, None),
    ]:
        for noise in (0, 0.05):
            name = f"{rows:,} x {feature_count}{' integers' * bool(draw)}"
            sets.append(
                (name, *generate_dataset(rows, feature_count, noise=noise, draw=draw))
            )
    for name, X, y in sets:
        print_time(
            f"{name}, {'separable' if decide(X, y) else 'overlap'}", partial(decide, X, y)
        )


def main(files):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run = {"ours": OURS, "scikit-learn": THEIRS}
    jobs = {
        k: partial(run_python, READ + v + ".fit(X, y).predict(X)") for k, v in run.items()
    }
    compare_jobs("a new process that imports, trains and predicts", [("Iris sepals", jobs)])
    jobs = {k: partial(run_python, v.splitlines()[0]) for k, v in run.items()}
    compare_jobs("a new process that only imports", [("", jobs)])
    time_nonconvergence()
    time_decide(files)
