"""The four invariants of docs/commands.md, as properties over generated files."""

import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from perceptron.cli.report import format_percentage
from perceptron.evaluation import split_indexes

from ..support.helpers import clause
from .helpers import assert_input_error, load_pipeline, write_csv

# Each example overwrites the files of the previous one, so the fixture can be shared.
SHARED_FIXTURE = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
HEADER, TRAIN_OPTIONS = ["u", "v", "kind"], ["--epochs", 3, "--save", "model.json"]
CODES, OTHER_OUTLIERS = [-999, -9999, -999.9, -127], [0, -99, 255, 4095, 9999, 65535]


@st.composite
def tables(draw, replacements=()):
    """Draw 40 to 60 rows of two classes. Up to 12 cells have one of `replacements`."""
    noise = draw(st.lists(st.integers(0, 9), min_size=3, max_size=9))
    rows = [
        [30 + 5 * (i % 2) + i % 7, 40 + i % 5 + noise[i % len(noise)] / 2, "ab"[i % 2]]
        for i in range(draw(st.integers(40, 60)))
    ]
    if replacements:
        values = draw(st.lists(st.sampled_from(replacements), min_size=1, max_size=2))
        cells = st.tuples(st.integers(0, 39), st.integers(0, 1), st.sampled_from(values))
        for i, j, value in draw(
            st.lists(cells, min_size=draw(st.integers(1, 12)), max_size=12)
        ):
            rows[i][j] = value
    return rows


def train_on_lines(cli, lines, *options):
    Path("data.csv").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return cli("train", "data.csv", *TRAIN_OPTIONS, *options)


def join_cells(rows, delimiter=","):
    return [delimiter.join(map(str, row)) for row in rows]


def find_integers(pattern, text):
    return [int(number or 0) for number in re.search(pattern, text).groups()]


@clause("L1")
@SHARED_FIXTURE
@given(
    rows=tables(CODES + OTHER_OUTLIERS),
    trainer=st.sampled_from(["averaged", "multiclass", "threshold"]),
)
def test_only_conventional_codes_become_sentinels(cli, rows, trainer):
    _, report, _ = train_on_lines(cli, join_cells([HEADER, *rows]), "--trainer", trainer)
    expected = [sorted({row[j] for row in rows} & set(CODES)) for j in (0, 1)]
    assert load_pipeline().stand_ins == expected
    predictions = cli("predict", "model.json", "data.csv")[1].split()
    assert [p == "?" for p in predictions] == [bool({*row} & {*CODES}) for row in rows]
    for j in (0, 1):
        for value in {row[j] for row in rows} & {9999, 65535}:
            is_repeated = sum(row[j] == value for row in rows) > 1
            option = rf"{HEADER[j]}: .*{value}.* --missing [-\d,]*{value}"
            assert bool(re.search(option, report)) == is_repeated


@clause("L1")
@SHARED_FIXTURE
@given(rows=tables(), code=st.sampled_from(CODES))
def test_code_within_the_fences_remains_a_value(cli, rows, code):
    shifted = [[code + u - 33, v, label] for u, v, label in rows] + [[code, 41, "a"]]
    train_on_lines(cli, join_cells([HEADER, *shifted]))
    assert load_pipeline().stand_ins == [[], []]


TIMESTAMPS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", " ", "2027-01-08 "]),
    st.sampled_from(["18:02:{:02}", "18:2:{}", "8: 2:{:2}"]),
    st.sampled_from(["", ".5", ".037", ":037", " PM"]),
)
WRAPPERS = ["{} -> ", "{}> ", "[{}] ", "[{}]", "({}) ", "<{}> ", "{} | ", "{}: ", "{} "]


@clause("L2")
@SHARED_FIXTURE
@given(
    rows=tables([-5]),
    timestamp=TIMESTAMPS,
    wrapper=st.sampled_from(WRAPPERS),
    delimiter=st.sampled_from(",;\t"),
)
def test_timestamp_prefix_does_not_change_the_model(
    cli, rows, timestamp, wrapper, delimiter
):
    lines = join_cells(rows, delimiter)
    train_on_lines(cli, lines)
    expected = Path("model.json").read_text()
    prefix = wrapper.format(timestamp)
    status, _, _ = train_on_lines(cli, [prefix.format(i) + s for i, s in enumerate(lines)])
    assert (status, Path("model.json").read_text()) == (0, expected)


@clause("L2")
@SHARED_FIXTURE
@given(
    rows=tables(),
    template=st.sampled_from(
        ["{} lx", "{}lx", "temp:{}", "T={} C", "${}", "{}%", "\a{}", "I (7) app: {}"]
    ),
    column=st.integers(0, 1),
    prefix_length=st.sampled_from([None, 150, 250]),
)
def test_column_with_numbers_is_never_excluded_as_text(
    cli, rows, template, column, prefix_length
):
    """Either every cell has text around its number, or only the first rows have text."""
    rows = [list(row) for row in rows * (13 if prefix_length else 1)]
    for row in rows[:prefix_length]:
        row[column] = "warming" if prefix_length else template.format(row[column])
    message = assert_input_error(train_on_lines(cli, join_cells([HEADER, *rows])))
    assert f"({HEADER[column]})" in message
    assert repr(rows[0][column]) in message
    (option,) = re.findall(r"--ignore (\w+)", message)
    assert cli("train", "data.csv", "--epochs", 1, "--ignore", option)[0] == 0


@clause("L2")
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "template",
    [
        *("S{:03}", "S-{}", "img_{}.png", "Ann", "Lab 3", "{}th", "1.2.{}", "{}-99"),
        *("2027-01-{:02}", "{}/1/2027", "{}.1.2027", "{} Jan 2027", "March {} 2027"),
        *("12:30:{:02}", "9:{:02} AM", "2027-01-08 12:30:{:02}", "2027-01-08T12:30:{:02}Z"),
    ],
)
def test_names_dates_and_codes_are_excluded_without_an_error(cli, template, delimiter):
    rows = [[template.format(i), i % 2 + i % 3, "ab"[i % 2]] for i in range(10, 30)]
    lines = join_cells([["note", "u", "kind"], *rows], delimiter)
    assert "Left out:  note (text, as " in train_on_lines(cli, lines)[1]


@clause("L2")
@pytest.mark.parametrize("delimiter", ",;\t ")
def test_possible_thousands_separator_is_rejected_with_any_delimiter(cli, delimiter):
    rows = [["u", "kind"], [763, "a"], [803, "a"], [1.147, "b"], [1.202, "b"]]
    message = assert_input_error(train_on_lines(cli, join_cells(rows, delimiter)))
    assert "line 4, column 1 (u): '1.147' may be a decimal" in message
    rows[3][0] = message.split()[-1]  # the suggested spelling
    assert train_on_lines(cli, join_cells(rows, delimiter))[0] == 0


@clause("L2")
@pytest.mark.parametrize("delimiter", ",\t ")
def test_three_decimals_in_every_cell_are_decimals(cli, delimiter):
    rows = [
        ["u", "kind"],
        ["1.001", "a"],
        ["2.500", "a"],
        ["998.147", "b"],
        ["999.000", "b"],
    ]
    assert train_on_lines(cli, join_cells(rows, delimiter))[0] == 0


# Each extra line: its text, its kind for train, and whether predict prints ? for it.
EXTRA_LINES = [
    ("", "skipped", False),
    ("u,v,kind", "skipped", False),
    (",,", "skipped", True),
    ("nan,nan,a", "dropped", True),
    ("31,,b", "dropped", True),
]


@clause("L3")
@SHARED_FIXTURE
@given(
    rows=tables([-999]),
    extras=st.lists(
        st.tuples(st.integers(1, 40), st.sampled_from(EXTRA_LINES)), max_size=9
    ),
    title_count=st.integers(0, 2),
)
def test_printed_counts_account_for_every_line(cli, rows, extras, title_count):
    lines, kinds = join_cells([HEADER, *rows]), [kind for _, (_, kind, _) in extras]
    for index, (text, _, _) in extras:
        lines.insert(index, text)
    _, report, _ = train_on_lines(cli, ["A title"] * title_count + lines)
    assert find_integers(
        r"Lines: +(\d+): 1 header, (\d+) data(?:, (\d+) dropped)?(?:, (\d+) skipped)?\n",
        report,
    ) == [
        title_count + len(lines),
        len(rows),
        kinds.count("dropped"),
        title_count + kinds.count("skipped"),
    ]
    sentinel_count = sum(-999 in row for row in rows)
    assert find_integers(r"accuracy \d+ of (\d+) rows\n +(\d+) more", report) == [
        len(rows) - sentinel_count,
        sentinel_count,
    ]
    split_pattern = r"on (\d+) held-out .* other (\d+)\n(?: +(\d+) more held-out)?"
    assert "not estimated" in report or sum(find_integers(split_pattern, report)) == len(
        rows
    )
    predictions = cli("predict", "model.json", "data.csv")[1].split()
    missing_count = sum(is_row for _, (_, _, is_row) in extras)
    assert len(predictions) == len(rows) + missing_count
    assert predictions.count("?") == sentinel_count + missing_count


@clause("L3")
@SHARED_FIXTURE
@given(
    cells=st.lists(
        st.sampled_from(["inf,inf", "-inf,Infinity", "nan,NaN", "inf,41", "31,41"]),
        min_size=1,
        max_size=5,
    ),
    template=st.sampled_from(["{}", "({})", "12:00:00 -> {}"]),
)
def test_predict_treats_nonfinite_lines_as_rows(cli, cells, template):
    train_on_lines(cli, [f"{30 + i},{40 + i % 3},{'ab'[i > 4]}" for i in range(9)])
    Path("new.csv").write_text("\n".join(map(template.format, cells)))
    predictions = cli("predict", "model.json", "new.csv")[1].split()
    assert predictions == ["a" if line == "31,41" else "?" for line in cells]


@clause("L3")
@SHARED_FIXTURE
@given(
    rows=tables(),
    indexes=st.sets(st.integers(0, 39), min_size=2, max_size=2),
    column=st.integers(0, 2),
)
def test_quoted_cell_may_span_text_but_not_rows(cli, rows, indexes, column):
    for note, expected_status in (('"', 2), ('"first, 1\nsecond"', 0)):
        cells = ["note", *(note if i in indexes else "ok" for i in range(len(rows)))]
        table = zip([HEADER, *rows], cells, strict=True)
        lines = join_cells([*row[:column], cell, *row[column:]] for row, cell in table)
        status, report, message = train_on_lines(cli, lines)
        assert status == expected_status
        assert (
            f"line {min(indexes) + 2}: " in message if status else "2 continuing" in report
        )


@clause("L3")
@SHARED_FIXTURE
@given(rows=tables(), column=st.integers(0, 2), excess=st.integers(-2, 2))
def test_commands_stop_if_over_half_of_the_rows_are_dropped(cli, rows, column, excess):
    for row in rows[: len(rows) // 2 + excess]:
        row[column] = ""
    for command in (["train", "--epochs", 1], ["check"]):
        status, _, message = cli(*command, write_csv([HEADER, *rows]), "--features", "u,v")
        assert (status == 2) == ("would be dropped" in message) == (excess > 0)


@clause("L4")
@SHARED_FIXTURE
@given(rows=tables(CODES + OTHER_OUTLIERS))
def test_held_out_accuracy_is_that_of_training_on_the_split_alone(cli, rows):
    report = train_on_lines(cli, join_cells([HEADER, *rows]))[1]
    train_rows, test_rows = (
        [rows[i] for i in indexes]
        for indexes in split_indexes([row[2] for row in rows], 0.2, 0)
    )
    train_on_lines(cli, join_cells([HEADER, *train_rows]), "--test-fraction", 0)
    predictions = cli("predict", "model.json", write_csv([HEADER, *test_rows]))[1].split()
    pairs = [(row[2], p) for row, p in zip(test_rows, predictions, strict=True) if p != "?"]
    if len(pairs) < 4:
        assert "not estimated" in report
    else:
        matrix = [[pairs.count((true, p)) for p in "ab"] for true in "ab"]
        assert [find_integers(rf"\n  {k} +(\d+) +(\d+)\n", report) for k in "ab"] == matrix
        assert f"Accuracy:  {(matrix[0][0] + matrix[1][1]) / len(pairs):.1%}" in report


@clause("L4")
@given(total=st.integers(1, 10**7), error_count=st.integers(0, 3))
@example(total=2400, error_count=1)
def test_percentage_is_100_only_without_errors(total, error_count):
    text = format_percentage(total, total + error_count)
    assert (text == "100.0%") == (error_count == 0)
    assert float(text[:-1]) == pytest.approx(100 * total / (total + error_count), abs=0.1)


@clause("L4")
def test_train_and_export_do_not_round_one_error_to_100_percent(cli):
    rows = [[10 * (i % 2) + i % 3, "ab"[i % 2]] for i in range(2399)]
    rows.insert(1000, [1, "b"])
    assert (
        "Accuracy:  99.9%" in train_on_lines(cli, join_cells(rows), "--test-fraction", 0)[1]
    )
    assert "Accuracy: 99.9%" in cli("export", "model.json", "data.csv", "--to", "m.py")[1]
