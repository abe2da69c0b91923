"""What the commands do with a clean file."""

import cProfile
import errno
import json
import os
import sys
from functools import partial
from pathlib import Path

import pytest

from perceptron.averaged import AveragedPerceptron
from perceptron.cli.iris import load
from perceptron.evaluation import Standardizer, train_test_split
from perceptron.multiclass import MulticlassPerceptron, OneVsRest
from perceptron.pipeline import Pipeline

from ..support.helpers import IRIS_COLUMNS, IRIS_FILE, iter_corrupted_copies
from .helpers import assert_input_error, load_pipeline, simulate_terminal, write_csv

X, SPECIES = load(*IRIS_COLUMNS)
IRIS_EPOCHS, FEW_EPOCHS = 417, ("--epochs", 10)
ROWS = [line.split(",") for line in IRIS_FILE.read_text().split()]


def test_train_evaluates_held_out_rows_and_saves_the_full_model(cli):
    def fit_reference(X, y):
        scaler = Standardizer().fit(X)
        return scaler, MulticlassPerceptron(epochs=IRIS_EPOCHS, margin=5).fit(
            scaler.transform(X), y
        )

    status, out, _ = cli("train", IRIS_FILE, "--save", "model.json")
    scaler, model = fit_reference(X, SPECIES)
    assert status == 0
    assert load_pipeline().standardizer.to_dict() == scaler.to_dict()
    assert load_pipeline().decision_function(X) == model.decision_function(
        scaler.transform(X)
    )
    assert "Saved model.json, trained on all 150 rows" in out
    assert os.listdir() == ["model.json"]
    X_train, X_test, y_train, y_test = train_test_split(X, SPECIES)
    model.fit(scaler.transform(X_train), y_train)
    accuracy = model.score(scaler.transform(X_test), y_test)
    assert f"Accuracy:  {accuracy:.1%} on 30 held-out rows" in out
    assert "Baseline:  33.3%" in out


def test_averaged_trainer_uses_one_vs_rest(cli):
    cli("train", IRIS_FILE, "--save", "model.json", "--trainer", "averaged")
    factory = partial(AveragedPerceptron, epochs=IRIS_EPOCHS, margin=5)
    model = OneVsRest(factory).fit(Standardizer().fit_transform(X), SPECIES)
    assert load_pipeline().decision_function(X) == model.decision_function(
        load_pipeline().standardizer.transform(X)
    )


@pytest.mark.parametrize("trainer", ["averaged", "threshold"])
def test_binary_decision_function_changes_sign_at_the_boundary(cli, trainer):
    cli(
        "train",
        write_csv(ROWS[:1] + ROWS[51:]),
        "--save",
        "model.json",
        "--trainer",
        trainer,
    )
    sides = [
        int(functional_margin >= 0)
        for functional_margin in load_pipeline().decision_function(X)
    ]
    assert [load_pipeline().labels[side] for side in sides] == load_pipeline().predict(X)


@pytest.mark.parametrize(("rows", "fraction"), [(ROWS[:151:10], 0.2), (ROWS, 0.99)])
def test_too_few_test_rows_give_no_percentage(cli, rows, fraction):
    status, out, _ = cli("train", write_csv(rows), "--test-fraction", fraction)
    assert (status, "too few rows to test" in out, "%" in out) == (0, True, False)


@pytest.mark.parametrize("trainer", ["averaged", "multiclass", "threshold", "sign"])
def test_each_trainer_learns_two_labels(cli, trainer):
    options = ["--trainer", trainer, "--epochs", 30, "--test-fraction", 0]
    status, out, _ = cli("train", write_csv(ROWS[:101]), "--save", "model.json", *options)
    assert status == 0
    assert "on all 100 rows" in out
    assert (
        "had no mistakes" if trainer in ("threshold", "sign") else "had no updates"
    ) in out
    assert cli("predict", "model.json", "data.csv")[1].split() == SPECIES[:100]


def test_sign_trainer_exits_with_1_if_not_converged(cli):
    options = ["--trainer", "sign", "--epochs", 50, "--save", "model.json"]
    status, out, err = cli("train", IRIS_FILE, *options)
    assert (status, out, os.listdir()) == (1, "", [])
    assert "did not converge on versicolor against the rest in 50 epochs" in err


def test_predict_finds_its_columns(cli):
    cli(
        "train",
        IRIS_FILE,
        "--save",
        "model.json",
        "--features",
        "petal_width,1",
        *FEW_EPOCHS,
    )
    expected = (0, "".join(f"{load_pipeline().predict_one([x[3], x[0]])}\n" for x in X), "")
    for rows in (ROWS, ROWS[1:], [r[::-1] for r in ROWS], [r[:4] for r in ROWS]):
        assert cli("predict", "model.json", write_csv(rows)) == expected
    assert cli("predict", "model.json", write_csv(r[:4] for r in ROWS[1:])) == expected
    assert cli("predict", "model.json", write_csv(ROWS[:2]))[1] == "setosa\n"
    missing = write_csv(r[1:] for r in ROWS)
    assert "no column 'sepal_length'" in assert_input_error(
        cli("predict", "model.json", missing)
    )
    for ambiguous in ([r[1:] for r in ROWS[1:]], [r[:3] for r in ROWS[1:]]):
        assert "cannot tell" in assert_input_error(
            cli("predict", "model.json", write_csv(ambiguous))
        )


def test_unnamed_model_reports_matching_by_position(cli):
    cli("train", write_csv(ROWS[1:]), "--save", "model.json", *FEW_EPOCHS)
    status, out, err = cli("predict", "model.json", IRIS_FILE)
    assert (status, out.split()) == (0, load_pipeline().predict(X))
    assert "line 1 is a header; columns go by position" in err


def test_single_column_of_decimal_commas_is_rejected(cli):
    cli("train", write_csv([r[2:5:2] for r in ROWS]), "--save", "model.json", *FEW_EPOCHS)
    text = write_csv([["petal_length"], ["1,4"], ["2,6"]])
    assert "quote any decimal commas" in assert_input_error(
        cli("predict", "model.json", text)
    )


def test_check_uses_exact_decimals(cli):
    rows = [["x", "y", "c"], [], [0.1, 0.7, "a"], [0.2, 0.8, "b"], [0.3, 0.9, "a"]]
    status, out, _ = cli("check", write_csv(rows))
    assert status == 1
    assert out.endswith("  b: line 4\n  a: lines 3, 5\n")
    assert cli("check", write_csv(ROWS[:101]))[0] == 0
    assert "limit is 1e-400" in assert_input_error(
        cli("check", write_csv([["1e-999999999", 1], [2, 0]]))
    )
    assert "limit is 100" in assert_input_error(
        cli("check", write_csv([[0.5] * 101 + [1]] * 2))
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["train", "absent.csv"], "absent.csv: " + os.strerror(errno.ENOENT)),
        (["train", "."], "directory"),
        (["train"], "required"),
        (["train", "data.csv", "--epochs", "0"], "at least 1"),
        (["train", "data.csv", "--test-fraction", "nan"], "from 0 to below 1"),
        (["train", "data.csv", "--ignore", "1", "--features", "1,2"], "--ignore names"),
        (
            ["train", "data.csv", "--label", "colour"],
            "no column 'colour'; there are: sepal",
        ),
        (["train", "data.csv", "--features", "species"], "the label column"),
        (["train", "data.csv", "--encoding", "hex"], "no known text encoding"),
        (["train", "data.csv", "--save", "./data.csv"], "not a saved model"),
        (["train", "data.csv", "--save", "absent/m.json"], "directory does not exist"),
        (["train", "data.csv", "--save", "."], "not a regular file"),
        (["train", "data.csv", "--margin", "-1"], "at least 0, not -1"),
        (["train", "data.csv", "--margin", "nan"], "must be finite"),
        (["train", "data.csv", "--margin", "0", "--trainer", "threshold"], "has no margin"),
        (["--plot", ""], "--plot: the name is empty"),
        (["train", "data.csv", "--plot", ""], "--plot: the name is empty"),
        (["train", "data.csv", "--save", ""], "--save: the name is empty"),
        (["predict", "", "data.csv"], "MODEL.json: the name is empty"),
        (["check", ""], "FILE: the name is empty"),
        (["--plot", "data.csv"], "but 'data.csv' is a file"),
        (["--plot", "out", "check", "data.csv"], "has no charts"),
        (["predict", "data.csv", "data.csv"], "data.csv: not a model"),
    ],
)
def test_invalid_argument_gives_one_line(cli, args, message):
    before = Path(write_csv(ROWS)).read_text()
    assert message in assert_input_error(cli(*args))
    assert (os.listdir(), Path("data.csv").read_text()) == (["data.csv"], before)


def test_corrupted_or_newer_model_is_rejected(cli):
    cli("train", write_csv(r[3:] for r in ROWS[:101]), "--save", "model.json")
    text = Path("model.json").read_text()
    without_margin = json.loads(text)["model"]
    del without_margin["settings"]["margin"]
    for changed in iter_corrupted_copies(json.loads(text)):
        valid = changed.get("columns") == ["petal_width", "species", "junk"]
        if not (valid or changed.get("model") == without_margin):
            with pytest.raises(ValueError, match=r"is invalid|must be"):
                Pipeline.from_dict(changed)
    for corrupted, message in [
        (text[:-50], "not a model"),
        ("[" * 100_000, "not a model"),
        (text.replace('"format": 3', '"format": 4'), "newer release"),
    ]:
        Path("model.json").write_text(corrupted)
        assert message in assert_input_error(cli("predict", "model.json", "data.csv"))


def test_overflow_gives_one_line(cli):
    name = write_csv([[1e308, "a"], [-1e308, "b"]])
    assert "data.csv: its numbers" in assert_input_error(
        cli("train", name, "--test-fraction", 0)
    )


def test_progress_appears_only_on_a_terminal(cli, monkeypatch):
    terminal_output = simulate_terminal(monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(terminal_output, "isatty", lambda: False)
        cli("train", IRIS_FILE, "--epochs", 10)
    assert terminal_output.getvalue() == ""
    cli("train", IRIS_FILE, "--epochs", 10)
    for step in (
        "finding outliers",
        "standardizing row 9 ",
        "epoch 10, ",
        "evaluating row 9 ",
    ):
        assert step in sys.stderr.getvalue()
    assert sys.stderr.getvalue().endswith(" \r")


def test_check_notes_that_a_middle_class_may_be_learned(cli):
    assert "may still be learned" in cli("check", IRIS_FILE)[1]
    assert "may still be learned" not in cli("check", write_csv(ROWS[:1] + ROWS[51:]))[1]


def test_work_is_linear_in_the_columns(cli):
    def count_calls(feature_count):
        rows = [[f"c{j}" for j in range(feature_count)] + ["y"]]
        rows += [
            [(i * j) % 7 + 0.5 for j in range(feature_count)] + ["ab"[i % 2]]
            for i in range(8)
        ]
        profile = cProfile.Profile()
        assert (
            profile.runcall(
                cli, "train", write_csv(rows), "--save", "model.json", *FEW_EPOCHS
            )[0]
            == 0
        )
        assert profile.runcall(cli, "predict", "model.json", "data.csv")[0] == 0
        return sum(entry.callcount for entry in profile.getstats())

    assert count_calls(600) < 4.2 * count_calls(150)
