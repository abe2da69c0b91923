"""The commands in a new process, and the Python that `export` writes."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from .timing import compare_jobs, generate_dataset
from .tools import print_time, run_python

# A child's peak memory starts from its parent's, so each command reports its own.
COMMAND = """
import sys
from perceptron.cli import main
status = main(sys.argv[1:])
print([line for line in open("/proc/self/status") if "VmHWM" in line][0], end="")
sys.exit(status == 2)
"""
SCRIPT = """
import pickle, sys
import pandas
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
table = pandas.read_csv(sys.argv[1], header=None)
X, y = table.iloc[:, :-1], table.iloc[:, -1]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, stratify=y)
model = make_pipeline(StandardScaler(), LogisticRegression())
print(model.fit(X_train, y_train).score(X_test, y_test))
open(sys.argv[1] + ".pickle", "wb").write(pickle.dumps(model.fit(X, y)))
"""
EXPORTED = """
import json, sys
sys.path[:0] = [".", sys.argv[1]]
from perceptron.pipeline import Pipeline
from tests.bench.timing import compare_jobs
from states import predict
model = Pipeline.from_dict(json.load(open(sys.argv[1] + "/model.json")))
X = [[int(v) for v in line.split(",")[:-1]] for line in open(sys.argv[1] + "/rows.csv")]
jobs = {"ours": lambda: list(map(predict, X))}
jobs["Pipeline"] = lambda: list(map(model.predict_one, X))
compare_jobs("the export in integers, on " + sys.implementation.name, [("6 x 4", jobs)])
"""


def write_dataset(directory, rows, feature_count, classes, format_value="{:.6f}".format):
    X, y = generate_dataset(rows, feature_count, noise=0.05)
    with (directory / "rows.csv").open("w") as file:
        for x, t in zip(X, y, strict=True):
            label = 2 * int((x[0] + 1) * classes / 4) + (t > 0)
            file.write(",".join([*map(format_value, x), f"{label}\n"]))
    return directory / "rows.csv"


def iter_training_jobs(directory, classes):
    for rows in (100, 1000, 10_000, 100_000):
        path = write_dataset(directory, rows, 20, classes)
        ours = partial(
            run_python, COMMAND, "train", path, "--save", directory / "model.json"
        )
        yield (
            f"{rows:,} x 20",
            {"ours": ours, "pandas and scikit-learn": partial(run_python, SCRIPT, path)},
        )


def time_command(what, *args):
    outputs = []
    print_time(what, lambda: outputs.append(run_python(COMMAND, *args)), 2)
    print(f"{'':54}{int(outputs[0].split()[-2]) / 1024:8.0f} MB")


def main(interpreters):
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        model, path = directory / "model.json", directory / "rows.csv"
        for classes in (4, 2):
            compare_jobs(
                f"train, {classes} labels, in a new process",
                iter_training_jobs(directory, classes),
            )
        print("\ncommands")
        time_command("the Iris experiments")
        time_command("train, 100,000 x 20", "train", path, "--save", model)
        time_command("predict, 100,000 x 20", "predict", model, path)
        time_command("check, 100,000 x 20", "check", path)
        write_dataset(directory, 500, 6, 4, lambda v: str(int(2048 + 2000 * v)))
        run_python(COMMAND, "train", path, "--save", model)
        run_python(
            COMMAND, "export", model, path, "--to", directory / "states.py", "--integers"
        )
        for program in (sys.executable, *interpreters):
            subprocess.run([program, "-c", EXPORTED, directory], check=True)
