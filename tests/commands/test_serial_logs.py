"""Files as microcontrollers and serial monitors print them."""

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
)

pytestmark = pytest.mark.usefixtures("reduced_epoch_budget")

BOOT_MESSAGES = ["ets Jun  8 2016 00:22:57", "rst:0x1 (POWERON_RESET)", "code.py output:"]
MESSAGES_WITH_COMMAS = [
    "configsip: 0, SPIWP:0xee",
    "mode:DIO, clock div:1",
    "Ready, 2 channels",
    "...",
]


RESET_MESSAGES = [
    " ets Jan  8 2013,rst cause:2, boot mode:(3,6)",
    "load 0x4010f000, len 3424, room 16 ",
    "tail 0",
    "~ld",
]
TRACEBACK_MESSAGES = [
    "Traceback (most recent call last):",
    '  File "code.py", line 9, in <module>',
    "KeyboardInterrupt: ",
    "Code done running.",
]


def add_timestamp(line):
    return "10:15:00.037 -> " + line


def format_tuple(row):
    return repr((float(row[0]), float(row[1]), row[2]))


FORMS = {
    "stamps": lambda row: add_timestamp(",".join(row)),
    "stamps and tabs": lambda row: add_timestamp("\t".join(row)),
    "tuples": format_tuple,
    "lists": lambda row: f"[{format_tuple(row)[1:-1]}]",
    "stamped tuples": lambda row: add_timestamp(format_tuple(row)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize(
    "boot", [[], BOOT_MESSAGES, list(map(add_timestamp, BOOT_MESSAGES))], ids=range(3)
)
def test_wrapped_rows_match_the_clean_file(cli, clean_model, form, header, boot):
    expected = cli("predict", "model.json", CASES / "clean.csv")[1]
    header_lines = ["\t".join(HEADER) if "tabs" in form else ",".join(HEADER)] * header
    lines = [*boot, *header_lines, *map(FORMS[form], ROWS)]
    Path("log.txt").write_text("\r\n".join(lines), newline="")
    assert cli("predict", "model.json", "log.txt")[1] == expected
    assert (train_and_serialize(cli, "log.txt"), load_pipeline().labels) == (
        clean_model,
        ["a", "b"],
    )
    assert not header or load_pipeline().features == HEADER[:2]


@pytest.mark.parametrize("form", ["stamps", "tuples"])
def test_boot_message_with_commas_is_not_a_header(cli, clean_model, form):
    rows = list(map(FORMS[form], ROWS))
    Path("log.txt").write_text("\n".join([*MESSAGES_WITH_COMMAS, *rows]))
    assert train_and_serialize(cli, "log.txt") == clean_model
    Path("log.txt").write_text("\n".join([*MESSAGES_WITH_COMMAS, "time,u,v,kind", *rows]))
    assert "line 5: this header has 4 names" in assert_input_error(cli("train", "log.txt"))


@pytest.mark.parametrize("form", ["stamps", "stamps and tabs", "tuples"])
@pytest.mark.parametrize("index", [0, 1, 20, 41])
@pytest.mark.parametrize(
    "message", [RESET_MESSAGES, TRACEBACK_MESSAGES], ids=["a restart", "an error"]
)
def test_messages_are_skipped_and_named_anywhere(cli, clean_model, form, index, message):
    expected = cli("predict", "model.json", CASES / "clean.csv")[1]
    lines = [("\t" if "tabs" in form else ",").join(HEADER), *map(FORMS[form], ROWS)]
    lines[index:index] = map(add_timestamp, message) if "stamps" in form else message
    Path("log.txt").write_text("\n".join(lines))
    _, out, err = cli("predict", "model.json", "log.txt")
    line_numbers = ", ".join(str(index + k) for k in (1, 2, 3, 4))
    assert (out, err.endswith(f"as a message: lines {line_numbers}\n")) == (expected, True)
    assert (train_and_serialize(cli, "log.txt"), load_pipeline().features) == (
        clean_model,
        HEADER[:2],
    )


def test_header_or_incomplete_row_is_not_a_message(cli, clean_model):
    rows = list(map(FORMS["stamps"], ROWS))
    Path("log.txt").write_text("\n".join(["accel:x,accel y,the pose", *rows]))
    assert (train_and_serialize(cli, "log.txt"), load_pipeline().features) == (
        clean_model,
        ["accel:x", "accel y"],
    )
    Path("log.txt").write_text("\n".join([*rows, add_timestamp("nan,nan,mode:1")]))
    assert cli("predict", "model.json", "log.txt", "--features", "1,2")[1].endswith("?\n")
    Path("log.txt").write_text("\n".join([*rows, add_timestamp("0.5,1.")]))
    assert "line 41, column 3: the row has 2 cells" in assert_input_error(
        cli("train", "log.txt")
    )


@pytest.mark.parametrize("name", ["serial-monitor.txt", "tuples.txt"])
def test_serial_log_is_learned_completely(cli, name):
    out = cli("train", CASES / name, "--save", "model.json")[1]
    assert ("training accuracy 24 of 24" in out, load_pipeline().labels) == (
        True,
        ["dark", "light"],
    )
    assert len(load_pipeline().features) == 2


def test_tuple_labels_keep_quotes_and_commas(cli):
    labels = ["a, (b)", "it's", 'say "x" \\ it\'s']
    Path("log.txt").write_text("".join(f"{(i, labels[i % 3])}\n" for i in range(9)))
    train_and_serialize(cli, "log.txt")
    assert load_pipeline().labels == labels


@pytest.mark.parametrize("row", [["\0" * 40], ["\0\0" + ROWS[0][0], 1, "a"], [1, 1, "a\0"]])
def test_nul_bytes_are_rejected(cli, row):
    assert "line 42: it has NUL bytes" in assert_input_error(
        cli("train", write_csv([HEADER, *ROWS, row]))
    )


def test_header_with_an_extra_name_is_rejected(cli):
    message = assert_input_error(cli("train", write_csv([["time", *HEADER], *ROWS])))
    assert "line 1: this header has 4 names, but the rows have 3 cells" in message
