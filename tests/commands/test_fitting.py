"""`train` saves an accurate model, and its report describes that model."""

import random
import re
from itertools import product

import pytest

from perceptron.cli.fitting import compute_default_epochs
from perceptron.cli.outliers import find_anomalies, impute_medians
from perceptron.evaluation import split_indexes

from .helpers import CASES, HEADER, ROWS, load_pipeline, write_csv


def count_correct_rows(cli, path, *options):
    """Train, and return the count of correct predictions, which the report must state."""
    status, out, _ = cli("train", path, "--save", "model.json", *options)
    assert status == 0
    with open(path) as file:
        y_true = [line.strip().split(",")[-1] for line in file][1:]
    actual = cli("predict", "model.json", path)[1].split()
    count = sum(a == b for a, b in zip(y_true, actual, strict=True))
    assert (
        f"Model:     training accuracy {count:,} of {len(y_true) - actual.count('?'):,} "
        "rows" in out
    )
    return count, out


@pytest.mark.parametrize("trainer", ["averaged", "multiclass", "threshold"])
def test_single_sentinel_is_named_and_does_not_affect_the_model(cli, trainer):
    count, out = count_correct_rows(
        cli, CASES / "sentinel.csv", "--trainer", trainer, "--epochs", 100
    )
    assert count >= 295
    assert re.search(r"Sentinels: temp: -9+ on line 183\n", out)


def test_held_out_rows_are_not_imputed(cli):
    _, held = split_indexes([k for _, _, k in ROWS], 0.2, 0)
    rows = [list(row) for row in ROWS]
    rows[next(i for i in held if ROWS[i][2] == "b")][0] = -500  # where a's are low
    out = cli("train", write_csv([HEADER, *rows]), "--features", "u")[1]
    assert ("Accuracy:  87.5% on 8 " in out, "accuracy 39 of" in out) == (True, True)


def test_informative_outliers_are_kept(cli):
    count, out = count_correct_rows(cli, CASES / "pump.csv")
    assert (count, "imputed" in out, "kept unmodified" in out) == (400, False, True)


def test_sign_trainer_and_check_use_unmodified_rows(cli):
    path = write_csv([HEADER, *ROWS, [-999, 2, "b"]])
    assert cli("check", path, "--features", "u")[0] == 1
    assert (
        cli("train", path, "--features", "u", "--trainer", "sign", "--epochs", 50)[0] == 1
    )


def test_outlier_that_overflows_counts_as_an_error(cli):
    rows = [[float(u) / 100, v, k] for u, v, k in ROWS] + [[-1.7e308, 2, "b"]]
    status, out, _ = cli("train", write_csv([HEADER, *rows]), "--features", "u")
    assert (status, "training accuracy 40 of 41" in out) == (0, True)


ELEVEN = list(range(11))  # its quartiles are 3 and 7, so its fences are -9 and 19
# The values of each class, and the replacement of each anomalous value.
ANOMALY_CASES = {
    "at the fences": ([[-9, *ELEVEN[1:-1], 19]], {}),
    "outside the fences": ([[-9.5, *ELEVEN[1:-1], 19.5]], {-9.5: 5, 19.5: 5}),
    "a rare class": ([ELEVEN * 9, [1000, 1001, 1002]], {}),
    "the median of its own class": ([ELEVEN, [20, 21, 22, -999]], {-999: 21}),
    "mostly zero": ([[0] * 60 + [1, 1, 1, -999]], {-999: 0}),
    "a binary feature": ([[0] * 60 + [999]], {}),
    "a faulty binary feature": ([[0, 1] * 20 + [-999] * 15], {-999: 1}),
    "two codes": ([ELEVEN * 2 + [-999, -127] * 5], {-999: 5, -127: 5}),
    "mostly a code": ([ELEVEN + [-999] * 50], {-999: 5}),
    "a class of only a code": ([ELEVEN, [-999] * 3], {-999: 5}),
    "only a code": ([[-999] * 5], {}),
    "two classes at 0": ([[v + 900 for v in ELEVEN], [0] * 5, [0] * 5], {}),
    "constant": ([[7] * 9], {}),
    "three categories": ([[3] * 9 + [6] * 2 + [7] * 8], {}),
    "-127 within the fences": ([[*range(101), *[-127] * 30], [200] * 3], {}),
    "a repeated 0": ([[*range(1400, 1600, 5), *[0] * 9]], {0: 1500}),
}


@pytest.mark.parametrize("name", ANOMALY_CASES)
def test_anomalies_are_found_and_imputed(name):
    groups, replacements = ANOMALY_CASES[name]
    X = [[value] for group in groups for value in group]
    y = [k for k, group in enumerate(groups) for _ in group]
    imputed = impute_medians(X, y, find_anomalies(X, y))
    assert [x[0] for x in imputed] == [replacements.get(value, value) for (value,) in X]


def test_anomaly_outside_the_sample_is_found():
    X = [[i % 50, -9999 if i % 1000 == 7 else i % 3] for i in range(10_000)]
    ((j, column),) = find_anomalies(X, [0] * len(X)).items()
    assert (j, column.sentinels, column.outlier_rows) == (1, [-9999], [])
    assert column.sentinel_rows == list(range(7, 10_000, 1000))


def test_tie_in_balanced_accuracy_keeps_the_unmodified_values(cli):
    rows = [[i % 9, 50 * (i % 2), "ab"[i % 2]] for i in range(60)] + [[99, 0, "a"]] * 2
    count, out = count_correct_rows(cli, write_csv([HEADER, *rows]))
    assert (count, "kept unmodified" in out) == (62, True)


def test_label_that_is_never_predicted_is_named(cli):
    count, out = count_correct_rows(cli, CASES / "keypad.csv", "--epochs", 10)
    assert (count < 30, "it never predicts up\n" in out) == (True, True)
    count, out = count_correct_rows(cli, CASES / "keypad.csv")
    assert (count, "never" in out) == (30, False)


def test_ten_levels_of_one_feature_are_learned(cli):
    rng = random.Random(0)
    rows = [[100 * (i % 10) + rng.randint(-5, 5), f"k{i % 10}"] for i in range(100)]
    assert (
        count_correct_rows(cli, write_csv([["adc", "key"], *rows]), "--test-fraction", 0)[0]
        == 100
    )


@pytest.mark.parametrize("function", [all, any])
def test_nine_input_truth_table_is_learned(cli, function):
    rows = [[*x, int(function(x))] for x in product([0, 1], repeat=9)]
    assert (
        count_correct_rows(
            cli, write_csv([[*"abcdefghi", "y"], *rows]), "--test-fraction", 0
        )[0]
        == 512
    )


@pytest.mark.parametrize(
    ("rows", "columns", "hyperplanes", "epochs"),
    [
        (4, 2, 1, 2000),
        (150, 4, 3, 417),
        (1797, 64, 10, 10),
        (40, 30_000, 1, 10),
        (20_000, 6, 4, 10),
        (50_000, 6, 4, 4),
        (100_000, 20, 1, 2),
        (10**7, 1, 1, 2),
    ],
)
def test_default_epochs_depend_on_the_data_size(rows, columns, hyperplanes, epochs):
    assert compute_default_epochs(rows, columns, hyperplanes) == epochs


@pytest.mark.parametrize(
    ("options", "margin"),
    [
        ([], 3),
        (["--trainer", "multiclass"], 3),
        (["--trainer", "sign"], 0),
        (["--trainer", "sign", "--margin", 1.5], 1.5),
        (["--margin", 0], 0),
    ],
)
def test_printed_margin_is_the_saved_margin(cli, options, margin):
    out = count_correct_rows(cli, CASES / "clean.csv", "--epochs", 99, *options)[1]
    assert (f"margin {margin}, on all" in out, load_pipeline().model.margin) == (
        True,
        margin,
    )


def test_only_the_default_margin_is_dropped_for_a_lost_class(cli):
    path = write_csv(
        [[*"abcdefghi", "y"], *([*x, int(all(x))] for x in product([0, 1], repeat=9))]
    )
    count, out = count_correct_rows(cli, path, "--test-fraction", 0)
    assert (count, "margin 0," in out) == (512, True)
    assert (
        "never predicts 1"
        in count_correct_rows(cli, path, "--test-fraction", 0, "--margin", 10)[1]
    )
