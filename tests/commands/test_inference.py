"""An ambiguous file is rejected with a remedy, and an option overrides any inference."""

import re
from itertools import product
from pathlib import Path

import pytest

from .helpers import (
    CASES,
    HEADER,
    ROWS,
    ROWS_BY_LABEL,
    assert_input_error,
    load_pipeline,
    train_and_serialize,
    write_csv,
    write_with_column,
)

pytestmark = pytest.mark.usefixtures("reduced_epoch_budget")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("r-table.csv", []),
        ("spaces.txt", []),
        ("gaps.csv", []),
        ("numeric-header.csv", ["--header"]),
    ],
)
def test_case_file_gives_the_clean_model(cli, clean_model, name, options):
    assert train_and_serialize(cli, CASES / name, *options) == clean_model


@pytest.mark.parametrize(
    ("name", "options", "label"),
    [
        ("or.csv", [], 2),
        ("segments.csv", [], 7),
        ("segments.csv", ["--label", "digit"], 7),
        ("levels.csv", [], 2),
    ],
)
def test_case_file_is_learned_completely(cli, name, options, label):
    train_and_serialize(cli, CASES / name, *options, epochs=())
    expected = [line.split(",")[label] for line in (CASES / name).read_text().split()[1:]]
    assert cli("predict", "model.json", CASES / name)[1].split() == expected


@pytest.mark.parametrize("function", [all, any, sum])
def test_truth_table_with_a_unique_label_trains(cli, function):
    rows = [[*x, int(function(x))] for x in product([0, 1], repeat=5)]
    train_and_serialize(cli, write_csv(rows), epochs=())
    assert function is sum or cli("predict", "model.json", "data.csv")[1].split() == [
        str(row[-1]) for row in rows
    ]


def test_rounding_noise_does_not_affect_predictions(cli):
    train_and_serialize(cli, CASES / "near-constant.csv")
    assert cli("predict", "model.json", CASES / "new-supply.csv")[1].split() == list("aabb")


@pytest.mark.parametrize("convert_case", [str, str.upper, str.lower])
def test_booleans_are_features(cli, convert_case):
    Path("data.csv").write_text(convert_case((CASES / "flags.csv").read_text()))
    status, out, _ = cli("check", "data.csv")
    assert (status, f"Features:  {convert_case('wet, size')}" in out) == (0, True)


# Timestamps and serial numbers.


@pytest.mark.parametrize(
    "name", ["millis", "t", "time_s", "Timestamp", "ticksMs", "seq", "Sample No.", "#"]
)
@pytest.mark.parametrize(
    "values",
    [
        range(1000, 1040),
        range(40, 0, -1),
        [*range(500, 520), *range(20)],
        [1, "", *range(3, 41)],
    ],
    ids=["rising", "newest first", "restarted", "with a gap"],
)
def test_monotonic_timestamp_column_is_excluded(cli, name, values):
    out = cli("train", write_with_column(name, values), "--epochs", 1)[1]
    assert f"Left out:  {name} (a timestamp or serial number)" in out
    assert "Rows:      40," in out


@pytest.mark.parametrize(
    ("name", "values", "rows"),
    [
        ("time", [i * 7 % 11 for i in range(40)], ROWS_BY_LABEL),
        ("dose", range(40), ROWS),
        ("dose", range(19), ROWS_BY_LABEL[11:]),
        ("dose", [i * 9 // 40 for i in range(40)], ROWS_BY_LABEL),
        ("dose", [*range(39), 37], ROWS_BY_LABEL),
    ],
    ids=["not rising", "labels mixed", "under 20 rows", "nine values", "turns back"],
)
def test_other_columns_are_features_by_default(cli, name, values, rows):
    assert (
        f"Features:  {name}, u, v" in cli("train", write_with_column(name, values, rows))[1]
    )


@pytest.mark.parametrize("name", ["dose", "reaction_time"])
@pytest.mark.parametrize(
    "values", [range(1, 41), [i // 4 for i in range(40)], [9 - i // 4 for i in range(40)]]
)
def test_sorted_column_is_rejected_with_working_remedies(cli, name, values):
    message = assert_input_error(cli("check", write_with_column(name, values)))
    assert f"column 1 ({name})" in message
    remedies = re.findall(r"add (--\w+) ([\w,]+)", message)
    used = [
        re.search("Features: +(.*)", cli("check", "data.csv", *remedy)[1])[1]
        for remedy in remedies
    ]
    assert used == ["u, v", f"{name}, u, v"]
    assert cli("check", "data.csv", "--ignore", "u,v")[0] == 0  # the only feature


def test_slow_timestamp_with_an_unknown_name_is_rejected(cli):
    assert "--ignore Zeit" in assert_input_error(cli("train", CASES / "slow-clock.csv"))


def test_timestamp_is_excluded_and_dose_is_rejected(cli):
    assert "Features:  level\n" in cli("train", CASES / "clock.csv")[1]
    assert (
        "Features:  millis\n"
        in cli("train", CASES / "clock.csv", "--features", "millis")[1]
    )
    assert "(dose)" in assert_input_error(cli("check", CASES / "dose.csv"))
    assert cli("check", CASES / "dose.csv", "--features", "dose,age")[0] == 0


# Summary rows and headers.


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([HEADER, *ROWS, [63.71, 141.16, "Total"]], 42),
        ([HEADER, *ROWS, ["", 141.16, "Total"]], 42),
        ([HEADER, *ROWS, [63.71, 141.16, "Sum"], [1.6, 3.5, "Mean"]], 42),
        ([HEADER, [63.71, 141.16, "Total"], *ROWS], 2),
        ([[900, 450, "kind"], *ROWS], 1),
        ([[900, 450, "kind"], *ROWS, [63.71, 141.16, "Total"]], 1),
        ([HEADER, *ROWS, [*ROWS[5][:2], "Max"]], 42),
    ],
)
def test_summary_row_is_rejected(cli, rows, line):
    for command in ("train", "check"):
        assert re.search(
            f"line {line}, .*no other row has the label",
            assert_input_error(cli(command, write_csv(rows))),
        )


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([HEADER, *ROWS[:18], [9, 9, "rare"]], []),
        ([HEADER, *ROWS[:9], [8, 8, "odd"], *ROWS[9:], [9, 9, "rare"]], []),
        ([HEADER, *ROWS[:9], [9, 9, "rare"], *ROWS[9:]], []),
        ([[9, 9, "rare"], *ROWS], ["--no-header"]),
    ],
)
def test_rare_label_is_kept(cli, rows, options):
    train_and_serialize(cli, write_csv(rows), *options)
    assert "rare" in load_pipeline().labels


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 1, 2], [5, 3, 0], [7, 1, 1]],
        [[0, 1, "y"], *ROWS[:5]],
        [["ovf", "err", "a"], *ROWS],
    ],
    ids=["numbered", "numbered, with a name", "words above their own label"],
)
def test_ambiguous_first_line_is_rejected(cli, rows):
    assert "add --header; if it is a row, add --no-header" in assert_input_error(
        cli("train", write_csv(rows))
    )
    assert (
        f"Rows:      {len(rows) - 1}, below a header"
        in cli("train", "data.csv", "--header")[1]
    )


@pytest.mark.parametrize("delimiter", ["", "\ufeff"])
@pytest.mark.parametrize("every", [20, 3])
def test_repeated_header_is_skipped_and_named(cli, clean_model, delimiter, every):
    rows = [HEADER]
    for i, row in enumerate(ROWS):
        rows += [[delimiter + HEADER[0], *HEADER[1:]]] * (i % every == every - 1) + [row]
    assert train_and_serialize(cli, write_csv(rows)) == clean_model
    _, out, err = cli("predict", "model.json", "data.csv")
    assert out == cli("predict", "model.json", CASES / "clean.csv")[1]
    assert re.search(rf"skipped as a repeat of the header: lines {every + 1},", err)


def test_header_among_headerless_rows_is_named(cli):
    message = assert_input_error(cli("train", write_csv([*ROWS[:20], HEADER, *ROWS[20:]])))
    assert ("line 21" in message, "like a header" in message, "--ignore" in message) == (
        True,
        True,
        False,
    )


def test_list_options_accumulate(cli):
    out = cli("check", CASES / "leak.csv", "--ignore", "code", "--ignore", "batch")[1]
    assert "Features:  x\n" in out
    out = cli("check", CASES / "leak.csv", "--features", "x", "--features", "batch")[1]
    assert "Features:  x, batch\n" in out


def test_short_header_is_not_read_as_r_row_names(cli):
    assert "2 names for 3 columns" in assert_input_error(
        cli("train", write_csv([HEADER[:2], *ROWS]))
    )


def test_ignoring_the_last_column_moves_the_label(cli, clean_model):
    rows = [[*HEADER, "note"], *([*row, "fine"] for row in ROWS)]
    assert train_and_serialize(cli, write_csv(rows), "--ignore", "note") == clean_model


# predict.


@pytest.mark.parametrize(
    "text",
    [
        "u,v\n0.1,5.2\n,\n3.1,1.9\n",
        "u\tv\n0.1\t5.2\n\t\n3.1\t1.9\n",
        "0.1,5.2\n\nnan,1\n3.1,1.9\n\n",
        "0.1,5.2\n7,\n3.1,1.9",
    ],
)
def test_predict_prints_one_line_for_each_row(cli, clean_model, text):
    Path("new.csv").write_text(text)
    status, out, err = cli("predict", "model.json", "new.csv")
    assert (status, out, err.count("\n"), "is missing on line" in err) == (
        0,
        "a\n?\nb\n",
        1,
        True,
    )


@pytest.mark.parametrize("empty_cell", ["", '""'])
def test_blank_line_in_a_single_column_is_a_row(cli, empty_cell):
    train_and_serialize(cli, CASES / "clean.csv", "--features", "u")
    assert (
        cli("predict", "model.json", write_csv([["u"], [0.1], [empty_cell], [3.1], []]))[1]
        == "a\n?\nb\n"
    )


def test_predict_rejects_an_ambiguous_numbered_header(cli, clean_model):
    path = CASES / "new-numbered-header.csv"
    assert "add --header" in assert_input_error(cli("predict", "model.json", path))
    assert cli("predict", "model.json", path, "--header")[1] == "b\n"
    assert len(cli("predict", "model.json", path, "--no-header")[1].split()) == 2


@pytest.mark.parametrize("labels", [("a", "b"), ("0", "1")])
@pytest.mark.parametrize(
    ("rows", "remedy"),
    [
        ([[7, 0.1, 5.2], [8, 3.1, 1.9]], "2,3"),
        ([[0.1, 5.2, 77], [3.1, 1.9, 78]], "1,2"),
        ([[9000, 0.1, 0], [9020, 3.1, 1]], "2,3"),
        ([[1, 0.1, 1], [2, 3.1, 1], [3, 3.1, 0]], "2,3"),
        ([[9000, 0.1], [9020, 3.1]], "1,2"),
    ],
)
def test_predict_rejects_mismatched_positional_columns(cli, labels, rows, remedy):
    train_and_serialize(
        cli, write_csv([HEADER, *([u, v, labels[k == "b"]] for u, v, k in ROWS)])
    )
    assert "with --features" in assert_input_error(
        cli("predict", "model.json", write_csv(rows))
    )
    assert len(
        cli("predict", "model.json", "data.csv", "--features", remedy)[1].split()
    ) == len(rows)


@pytest.mark.parametrize(("case", "name"), [("case", "T"), ("case2", "v")])
def test_case_distinguishes_otherwise_equal_names(cli, case, name):
    train_and_serialize(cli, CASES / f"{case}-train.csv")
    message = assert_input_error(cli("predict", "model.json", CASES / f"{case}-new.csv"))
    assert f"no column '{name}'" in message
    assert cli("predict", "model.json", CASES / f"{case}-train.csv")[0] == 0


def test_case_is_otherwise_ignored(cli, clean_model):
    assert cli("predict", "model.json", write_csv([["V", "U"], [5.2, 0.1]]))[:2] == (
        0,
        "a\n",
    )


def test_predict_can_ignore_a_column(cli, clean_model):
    assert (
        cli("predict", "model.json", CASES / "new-id-first.csv", "--ignore", "1")[1]
        == "a\nb\n"
    )


@pytest.mark.parametrize("delimiter", ".,")
def test_predict_rejects_a_likely_thousands_separator(cli, delimiter):
    Path("new.csv").write_text(f"left;right\n1{delimiter}160;2{delimiter}608\n")
    train_and_serialize(cli, CASES / "levels.csv")
    assert "thousands" in assert_input_error(cli("predict", "model.json", "new.csv"))
    train_and_serialize(cli, write_csv([["left", "right", "kind"], *ROWS]))
    assert cli("predict", "model.json", "new.csv")[0] == 0


def test_check_rejects_a_constant_last_column(cli):
    path = write_csv([[*HEADER, "remark"], *([*row, "checked"] for row in ROWS)])
    assert "use --label" in assert_input_error(cli("check", path))
    assert cli("check", path, "--label", "remark")[0] == 0


def test_empty_rows_give_question_marks_or_an_error(cli, clean_model):
    assert cli("predict", "model.json", write_csv([HEADER, [""] * 3, [""] * 3]))[:2] == (
        0,
        "?\n?\n",
    )
    assert "no numbers" in assert_input_error(cli("check", "data.csv", "--header"))


def test_ambiguous_points_between_semicolons_are_rejected(cli):
    path = Path("data.csv")
    path.write_text("u;kind\n1.160;a\n2.608;b\n")
    assert "thousands" in assert_input_error(cli("train", path))
    path.write_text("u;kind\n0.160;a\n2.608;b\n")
    assert cli("train", path)[0] == 0
