"""Small files that are easy to misread, each with its expected result."""

import pytest

from .helpers import CASES, assert_input_error, load_pipeline, train_and_serialize


@pytest.mark.parametrize(
    ("name", "min_correct", "unlabeled_count"),
    [
        ("stopped-motor", 185, 0),
        ("saturated-adc", 198, 0),
        ("plan-price", 150, 0),
        ("true-sentinel", 188, 12),
    ],
)
def test_only_sentinel_rows_get_no_label(cli, name, min_correct, unlabeled_count):
    path = CASES / f"{name}.csv"
    train_and_serialize(cli, path, "--test-fraction", 0, epochs=())
    labels = [line.split(",")[-1] for line in path.read_text().split()[1:]]
    predictions = cli("predict", "model.json", path)[1].split()
    assert predictions.count("?") == unlabeled_count
    assert sum(map(str.__eq__, labels, predictions, strict=True)) >= min_correct


@pytest.mark.parametrize("name", ["prefix-unpadded-time.txt", "prefix-bracket-time.txt"])
def test_timestamped_log_gives_the_model_of_the_bare_log(cli, name):
    expected = train_and_serialize(cli, CASES / "no-prefix.txt")
    assert train_and_serialize(cli, CASES / name) == expected


@pytest.mark.parametrize("command", ["train", "check"])
@pytest.mark.parametrize(
    ("name", "location", "remedy"),
    [
        ("prefix-log-level.txt", "column 1:", "--ignore 1"),
        ("prefix-control-byte.txt", "column 1:", "--ignore 1"),
        ("units-in-cells.csv", "(light)", "--ignore light"),
        ("warm-up.csv", "(co2)", "--ignore 1"),
        ("ditto.csv", "line 7:", "delete the quotes"),
        ("thousands.tsv", "(income)", "without such separators"),
        ("notes-last.csv", "(notes)", "--label"),
    ],
)
def test_ambiguous_file_is_rejected_with_a_remedy(cli, command, name, location, remedy):
    message = assert_input_error(cli(command, CASES / name))
    assert location in message
    assert remedy in message


def test_missing_zero_keeps_the_class_zero(cli):
    train_and_serialize(cli, CASES / "missing-zero.csv", "--missing", 0)
    assert (load_pipeline().labels, load_pipeline().stand_ins) == (list("012"), [[0], [0]])


def test_first_row_of_infinities_is_not_a_header(cli):
    train_and_serialize(cli, CASES / "headerless.csv")
    assert cli("predict", "model.json", CASES / "first-inf.csv")[1] == "?\ncold\nwarm\n"


def test_repeated_outlier_is_a_value_until_it_is_declared(cli):
    path = CASES / "rare-fault.csv"
    assert "add --missing 9999\n" in cli("train", path, "--save", "model.json")[1]
    _, output, warning = cli("predict", "model.json", path)
    assert ("?" in output, "name it in --missing" in warning) == (False, True)
    train_and_serialize(cli, path, "--missing", 9999)
    assert cli("predict", "model.json", path)[1].count("?") == 16


@pytest.mark.parametrize(
    "arguments",
    [
        [CASES / "clean.csv", CASES / "clean.csv"],
        [CASES / "clean.csv", "--ignore", "kind"],
        [CASES / "pump.csv", "--ignore", "3"],
    ],
    ids=["two files", "continuous target", "over 100 values"],
)
def test_files_without_labels_get_advice_to_combine_them(cli, arguments):
    assert "combine them into one" in assert_input_error(cli("train", *arguments))
