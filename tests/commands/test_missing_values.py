"""Which cells are missing values, and how many rows may be dropped for them."""

import random
import re
import shlex
from pathlib import Path

import pytest

from .helpers import (
    CASES,
    HEADER,
    ROWS,
    assert_input_error,
    load_pipeline,
    train_and_serialize,
    write_csv,
    write_with_column,
)

pytestmark = pytest.mark.usefixtures("reduced_epoch_budget")


def test_dropped_rows_are_named_and_excluded_from_the_verdict(cli):
    for command in ("train", "check"):
        out = cli(command, CASES / "gaps.csv")[1]
        assert "3 more rows dropped, for a missing value in u, v: lines 6, 13, 32\n" in out
    assert "a against b, on the 40 complete rows: separable" in out
    assert "Rows:      41," in cli("train", CASES / "gaps.csv", "--ignore", "v")[1]


@pytest.mark.parametrize(
    "row", [["", 1, "a"], ["None", 1, "a"], [1, "NaN", "b"], [1, 1, ""], ["?", "?", "a"]]
)
@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize("header", [[], [HEADER]])
def test_missing_value_in_the_first_row_is_not_a_header(
    cli, clean_model, row, delimiter, header
):
    path = Path(write_csv([*header, row, *ROWS]))
    path.write_text(path.read_text().replace(",", delimiter))
    assert train_and_serialize(cli, path) == clean_model


def test_class_may_not_lose_most_of_its_rows(cli):
    count = sum(row[2] == "b" for row in ROWS)
    some = [1] * (40 - count // 2) + [""] * (count // 2)
    assert cli("train", write_with_column("depth", some))[0] == 0
    message = assert_input_error(cli("train", write_with_column("depth", [*some[1:], ""])))
    assert all(part in message for part in ("(depth)", "'b' would lose", "--ignore depth"))
    assert cli("train", "data.csv", "--ignore", "depth")[0] == 0


def test_mostly_numeric_column_with_text_is_rejected(cli):
    assert "--ignore 1" in assert_input_error(
        cli("train", write_with_column("ticket", [7, 3, "A/5", 4] * 10))
    )
    assert (
        "(text, as 'Ann')"
        in cli("train", write_with_column("name", ["Ann", "Bo", 7, "Cy"] * 10))[1]
    )


def test_all_sparse_columns_are_named_together(cli):
    message = assert_input_error(cli("train", CASES / "many-gaps.csv"))
    assert "too many in b, c, d: fill them in, or add --ignore b,c,d\n" in message
    message = assert_input_error(
        cli("train", CASES / "many-gaps.csv", "--features", "a,b,c")
    )
    assert "take b,c out of --features" in message


@pytest.mark.parametrize("seed", range(5))
def test_each_remedy_for_scattered_missing_values_works(cli, seed):
    rng = random.Random(seed)
    rows = [
        [rng.random() if rng.random() > j / 40 else "?" for j in range(12)] + [label]
        for label in "pqr" * 60
    ]
    remedies = re.findall(
        r"(--\w+) ([\d,]*\d)", assert_input_error(cli("check", write_csv(rows)))
    )
    assert [option for option, _ in remedies] == ["--ignore"]  # over half are dropped
    assert 1 < len(remedies[0][1].split(",")) < 10
    for remedy in remedies:
        train_and_serialize(cli, "data.csv", *remedy)
        assert load_pipeline().labels == list("pqr")


def test_missing_word_that_may_be_a_class_is_rejected(cli):
    path, actual = CASES / "null-class.csv", []
    for remedy in re.findall(r'--missing "\w*"', assert_input_error(cli("train", path))):
        train_and_serialize(cli, path, *shlex.split(remedy))
        actual.append(load_pipeline().labels)
    assert actual == [["flex", "null", "punch"], ["flex", "punch"]]


@pytest.mark.parametrize(("count", "status"), [(4, 0), (5, 2)])
def test_missing_word_is_ambiguous_above_a_tenth(cli, count, status):
    rows = [[u, v, "Na" if i < count else k] for i, (u, v, k) in enumerate(ROWS)]
    assert cli("train", write_csv([HEADER, *rows]))[0] == status


@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize(
    "options", [["--missing", "-999,ERR"], ["--missing", "ERR", "--missing", "-999"]]
)
def test_missing_option_applies_to_every_command(cli, clean_model, header, options):
    incomplete_rows = [
        ["ERR", "ERR", "a"],
        [-999, 1, "b"],
        [1, "-999.00", "a"],
        [1, "", "a"],
    ]
    path = write_csv([*header, *incomplete_rows, *ROWS])
    assert train_and_serialize(cli, path, *options) == clean_model
    assert "4 more rows dropped" in cli("check", path, *options)[1]
    assert cli("predict", "model.json", path, *options)[1].split().count("?") == 4
    assert "40 of 40" in cli("export", "model.json", path, "--to", "m.h", *options)[1]


@pytest.mark.parametrize("word", ["NA", "nan", "None"])
def test_missing_option_replaces_the_default_words(cli, word):
    path = write_csv([HEADER, *ROWS, [word, 1, "a"]])
    assert "name it in --missing" in assert_input_error(
        cli("train", path, "--missing", "ERR")
    )


def test_features_option_is_offered_if_it_keeps_half_of_all_rows(cli):
    rows = [
        [i % 7, "" if i % 4 == 3 and i > 9 else i % 5, "aaab"[i % 4]] for i in range(40)
    ]
    message = assert_input_error(cli("train", write_csv([HEADER, *rows])))
    assert message.endswith("drop those rows with --features u,v\n")
    assert cli("train", "data.csv", "--features", "u,v")[0] == 0
