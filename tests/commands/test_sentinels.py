"""A sentinel value does not reduce the accuracy, and a row that has one gets no label."""

import json
import re
import runpy
from array import array
from collections import Counter
from pathlib import Path

import pytest

from perceptron.pipeline import Pipeline

from ..support.helpers import iter_corrupted_copies
from .helpers import (
    CASES,
    HEADER,
    ROWS,
    assert_input_error,
    load_pipeline,
    train_and_serialize,
    write_csv,
)
from .logs import ERROR_CODES, TEST_ROWS_PER_CLASS, generate_log


def count_predictions(cli, path, *options):
    """Count each pair of a row's own label and what `predict` prints for it."""
    y_true = [line.split(",")[-1] for line in Path(path).read_text().split()[1:]]
    counts = cli("predict", "model.json", path, *options)[1].split()
    return Counter(zip(y_true, counts, strict=True))


def is_learned_like_the_clean_log(cli, seed):
    """Return whether a log is learnt like its clean twin, with a true estimate."""
    case = generate_log(seed)
    header = [*(f"ch{j}" for j in range(len(case.clean[0]) - 1)), "state"]
    test_path, accuracies = write_csv([header, *case.test_rows], "fresh.csv"), []
    for rows, options in ((case.clean, ["--test-fraction", 0]), (case.corrupted, [])):
        out = cli("train", write_csv([header, *rows]), "--save", "model.json", *options)[1]
        counts = count_predictions(cli, test_path)
        if set().union(*load_pipeline().stand_ins) - set(ERROR_CODES):
            return False  # a valid value would get no label
        accuracies.append(
            {
                label: counts[label, label] / TEST_ROWS_PER_CLASS
                for label in case.class_fractions
            }
        )
    clean, corrupted = accuracies
    true_accuracy = sum(
        fraction * corrupted[label] for label, fraction in case.class_fractions.items()
    )
    clean_accuracy = sum(
        fraction * clean[label] for label, fraction in case.class_fractions.items()
    )
    printed = float(re.search(r"Accuracy: +([\d.]+)%", out)[1]) / 100
    is_each_label_learned = all(corrupted[label] >= clean[label] - 0.15 for label in clean)
    return (
        true_accuracy > clean_accuracy - 0.03
        and is_each_label_learned
        and abs(printed - true_accuracy) < 0.05
    )


def test_corrupted_log_is_learned_like_its_clean_twin(cli, pytestconfig):
    """Under one in a hundred miss: a saturated label squeezes the others' column, or
    a sentinel lies within the fences."""
    seeds = range(2000) if pytestconfig.getoption("deep") else [1, 7, 12]
    missed = [seed for seed in seeds if not is_learned_like_the_clean_log(cli, seed)]
    assert len(missed) <= len(seeds) // 100, missed


def test_generated_logs_are_varied():
    cases = list(map(generate_log, range(25)))
    assert set().union(*(case.kinds for case in cases)) >= {
        *(2, 3, 4, 5, 0.03, "scattered", "consecutive", "one column", "whole rows"),
        *("each column", "plain", "bursts", "saturated", "constant", "codes", "percent"),
    }
    assert len({repr(case.corrupted) for case in cases}) == 25
    sentinel_count = [
        sum(map(list.__ne__, c.corrupted, c.clean)) / len(c.clean) for c in cases
    ]
    assert 0 < min(sentinel_count) < 0.05 < 0.25 < max(sentinel_count) <= 0.3


@pytest.mark.parametrize(
    ("name", "sentinels", "sentinel_count"),
    [
        ("dead-sensor", [[-127], []], 25),
        ("four-states", [[-999], [-999]], 14),
        ("saturated", [[], [-999]], 6),
    ],
)
@pytest.mark.usefixtures("reduced_epoch_budget")
def test_every_row_is_correct_or_unlabeled_as_reported(
    cli, name, sentinels, sentinel_count
):
    path = CASES / f"{name}.csv"
    out = cli("train", path, "--save", "model.json")[1]
    counts = count_predictions(cli, path)
    accuracies = sum(
        count
        for (true_accuracy, prediction), count in counts.items()
        if true_accuracy == prediction
    )
    assert load_pipeline().stand_ins == sentinels
    assert (
        counts.total() - accuracies
        == sum(counts[label, "?"] for label in load_pipeline().labels)
        == sentinel_count
    )
    assert f"{sentinel_count} more rows with a sentinel" in out
    assert f"training accuracy {accuracies} of {accuracies} rows" in out
    assert "?" not in {
        prediction for _, prediction in count_predictions(cli, path, "--missing", "")
    }


def test_missing_option_is_saved_in_format_3(cli):
    train_and_serialize(cli, CASES / "clean.csv", "--margin", 0)
    assert load_pipeline().to_dict()["format"] == 1
    train_and_serialize(cli, CASES / "clean.csv", "--margin", 0, "--missing", "-999,ERR")
    assert load_pipeline().to_dict()["format"] == 3
    rows = [
        HEADER[:2],
        [-999, 1],
        [1, "-999.0"],
        ["ERR", 1],
        ["NA", 1],
        ["-inf", 1],
        [0.1, 5.2],
    ]
    assert cli("predict", "model.json", write_csv(rows))[1].split() == [*"?????", "a"]
    assert "'ERR' is not" in assert_input_error(
        cli("predict", "model.json", "data.csv", "--missing", "")
    )


def test_pipeline_rejects_a_sentinel_and_validates_the_field(cli):
    train_and_serialize(cli, CASES / "clean.csv", "--missing", "-999,ERR")
    with pytest.raises(ValueError, match="the row, column 1 is -999, which is a sentinel"):
        load_pipeline().predict_one([1, -999])
    for call in (load_pipeline().predict, load_pipeline().decision_function):
        with pytest.raises(ValueError, match="row 1, column 0 is -999"):
            call([[1, 1], [-999.0, 1]])
    data = json.loads(Path("model.json").read_text())
    for missing in [
        *iter_corrupted_copies(data["missing"]),
        {"numbers": [[-999.0]], "words": []},
    ]:
        if missing.get("words") != ["ERR", "junk"]:  # that is valid
            with pytest.raises(ValueError, match="is invalid"):
                Pipeline.from_dict({**data, "missing": missing})


def test_numeric_missing_option_keeps_the_default_words(cli):
    train_and_serialize(cli, CASES / "na-label.csv", "--missing", "-999")
    assert load_pipeline().labels == ["high", "low"]


def test_repeated_tail_value_is_not_a_sentinel(cli):
    tail = [[v, 2, k] for v in (20, 20, 26, 26, 31, 40, 40) for k in "ab"]
    train_and_serialize(cli, write_csv([HEADER, *ROWS, *tail, *ROWS * 3]))
    assert load_pipeline().stand_ins == [[], []]


@pytest.mark.parametrize(
    ("deviations", "is_named"), [(9.9, False), (10.1, True), (-10.1, True)]
)
def test_predict_warns_of_extreme_values(cli, clean_model, deviations, is_named):
    scaler = load_pipeline().standardizer
    extreme_row = [scaler.means[0] + deviations * scaler.scales[0], 2, "a"]
    status, out, err = cli("predict", "model.json", write_csv([HEADER, *ROWS, extreme_row]))
    assert (status, "?" in out, "u on line 42" in err, bool(err)) == (
        0,
        False,
        is_named,
        is_named,
    )


@pytest.mark.parametrize("sentinel", [-999.9, 99999999, 3.4e38])
def test_sentinel_in_a_float32_row_is_missing(cli, sentinel):
    train_and_serialize(cli, CASES / "clean.csv", "--missing", sentinel)
    cli("export", "model.json", CASES / "clean.csv", "--to", "m.py")
    predict = runpy.run_path("m.py")["predict"]
    for row in ([sentinel, 5], array("f", [sentinel, 5])):
        assert predict(row) is None
        with pytest.raises(ValueError, match="is a sentinel"):
            load_pipeline().predict_one(row)
    assert predict([-999.8, 5]) == load_pipeline().predict_one([-999.8, 5]) == "a"


@pytest.mark.parametrize("value", ["-999,-1", "-inf", "-Infinity,-1"])
def test_missing_option_accepts_a_negative_value(cli, value):
    path = write_csv([HEADER, *ROWS, [value.split(",")[0], 1, "a"]])
    assert "1 more row dropped" in cli("check", path, "--missing", value)[1]
