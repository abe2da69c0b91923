"""A file as people save it gives the clean file's result, or an error that says why."""

import io
import json
import re
import sys
import unicodedata
from pathlib import Path

import pytest

from ..support.helpers import IRIS_FILE

pytestmark = pytest.mark.usefixtures("reduced_epoch_budget")

LINES = IRIS_FILE.read_text().splitlines()
CLEAN = "\n".join([LINES[0], *LINES[1::5]]) + "\n"
BODY = CLEAN.split("\n", 1)[1]


def map_lines(change, text=CLEAN):
    return "".join(change(i, line) + "\n" for i, line in enumerate(text.splitlines()))


def write_text(text, name="data.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def train_on_text(cli, text, *options):
    fast_options = ["--epochs", 10, "--save", "model.json"]
    status, out, err = cli("train", write_text(text), *fast_options, *options)
    assert status == 0, err
    saved = json.loads(Path("model.json").read_text("utf-8"))
    return (saved["standardizer"], saved["model"], saved["labels"]), out, err


SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
EQUIVALENT_FILES = {
    "decimal commas": SEMICOLONS,
    "decimal commas, no header": SEMICOLONS.split("\n", 1)[1],
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": re.sub(r"(\d)\.(\d)", r'"\1,\2"', CLEAN),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mark, no header": "\ufeff" + BODY,
    "CR": CLEAN.replace("\n", "\r"),
    "quotes": map_lines(lambda _, line: '"' + line.replace(",", '", "') + '"'),
    "spaces": CLEAN.replace(",", " , "),
    "blank lines": "\n" + CLEAN.replace("\n", "\n  \n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas in rows": LINES[0] + "\n" + BODY.replace("\n", ",\n"),
    "no header": BODY,
    "title": "Iris data\n" + CLEAN,
    "title, no header": "Iris data\n" + BODY,
    "title with a number": "Irises, 1936\nRows,30,,,\n\n" + CLEAN,
    "group names": "sepal,,petal,,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "Id": map_lines(lambda i, line: f"{i * 7 or 'Id'},{line}"),
    "FlowerID": map_lines(lambda i, line: f"{i * 7 or 'FlowerID'},{line}"),
    "pandas index": map_lines(lambda i, line: f"{i * 3 or ''},{line}"),
    "pandas index, read back": map_lines(lambda i, line: f"{i * 3 or 'Unnamed: 0'},{line}"),
    "pandas numbers": "0,1,2,3,4\n" + BODY,
    "pandas numbers and index": ",0,1,2,3,y\n" + map_lines(lambda i, s: f"{i},{s}", BODY),
    "R's row names": map_lines(lambda i, line: f'"{i * 3}",{line}' if i else line),
    "R's row names, unquoted": map_lines(lambda i, line: f"{i},{line}" if i else line),
    "R's write.table": map_lines(
        lambda i, s: f'"{i}" {s}' if i else s, CLEAN.replace(",", " ")
    ),
    "single spaces": CLEAN.replace(",", " "),
    "NumPy's savetxt": "# " + CLEAN.replace(",", " "),
    "aligned by spaces": map_lines(
        lambda i, line: " " + line.replace(",", " " * (1 + i % 3))
    ),
    "aligned by tabs": map_lines(lambda i, line: line.replace(",", "\t" * (1 + (i == 9)))),
    "aligned by both": map_lines(
        lambda i, line: line.replace(",", " \t" if i % 2 else "\t\t")
    ),
    "spaces and decimal commas": SEMICOLONS.replace(";", "  "),
    "a very long cell": map_lines(
        lambda i, line: f"{'x' * (200_000 if i == 3 else 4)}{i},{line}"
    ),
    "an empty column": map_lines(lambda i, line: f"{'' if i else 'note'},{line}"),
    "a clock": map_lines(lambda i, line: f"{1000 + 20 * i if i else 'Time (ms)'},{line}"),
    "text column": map_lines(lambda i, line: f"{'seen by' if i == 0 else 'R. F.'},{line}"),
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_equivalent_file_gives_the_clean_result(cli, name):
    def get_verdicts(text):
        status, out, _ = cli("check", write_text(text))
        return status, re.findall(r".*separable|margin of \S+", out)

    assert train_on_text(cli, EQUIVALENT_FILES[name])[0] == train_on_text(cli, CLEAN)[0]
    assert get_verdicts(EQUIVALENT_FILES[name]) == get_verdicts(CLEAN)
    expected = cli("predict", "model.json", write_text(CLEAN))[:2]
    train_on_text(cli, EQUIVALENT_FILES[name])
    assert cli("predict", "model.json", write_text(EQUIVALENT_FILES[name]))[:2] == expected


def test_report_names_skipped_lines_and_columns(cli):
    _, out, err = train_on_text(cli, "Iris data\n" + EQUIVALENT_FILES["Id"])
    assert "Rows:      30, below a header\n" in out
    assert "Left out:  Id (an id)\n" in out
    assert err == "perceptron: data.csv: skipped as a title: line 1\n"
    assert "Rows:      30, with no header\n" in train_on_text(cli, BODY)[1]
    assert (
        "Features:  Id\n"
        in train_on_text(cli, EQUIVALENT_FILES["Id"], "--features", "id")[1]
    )


def test_numeric_header_is_detected_by_its_label(cli):
    text = "400,410,420,430,class\n" + BODY
    assert train_on_text(cli, text, "--label", "class")[0] == train_on_text(cli, CLEAN)[0]


def test_encodings_and_standard_input_are_read(cli, monkeypatch):
    expected = train_on_text(cli, CLEAN)[0]
    assert train_on_text(cli, CLEAN.encode("utf-16"), "--encoding", "utf-16")[0] == expected
    from_file = cli("train", write_text(CLEAN))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SEMICOLONS.encode())))
    assert cli("train", "-") == from_file


def test_labels_keep_their_spelling_and_are_escaped(cli):
    names = {"setosa": "é😀", "versicolor": "007", "virginica": '"a\x1b[2J\nb"'}
    text = re.sub("|".join(names), lambda actual: names[actual[0]], CLEAN)
    text = text.replace("é", "\0", 1).replace("é", unicodedata.normalize("NFD", "é"), 1)
    _, out, _ = train_on_text(cli, text.replace("\0", "é"))
    predicted = cli("predict", "model.json", "data.csv")[1].splitlines()
    assert len(predicted) == 30
    assert set(predicted) == {"é😀", "007", r"a\x1b[2J\nb"}
    assert "\x1b" not in out


def replace_line_3(row):
    return map_lines(lambda i, line: row if i == 2 else line)


LOCATION = "line 3, column 2 (sepal_width): "
INVALID_FOR_ALL = {
    "too large": (
        replace_line_3("1,1e999,3,4,setosa"),
        LOCATION + "'1e999' is not a finite",
    ),
    "underscore": (replace_line_3("1,1_0,3,4,setosa"), LOCATION + "'1_0' is not a finite"),
    "thousands": (
        replace_line_3('1,"1,234.5",3,4,setosa'),
        LOCATION + "'1,234.5' has a thousands",
    ),
    "maybe thousands": (
        replace_line_3('1,"1,234",3,4,setosa'),
        LOCATION + "'1,234' may be a decimal",
    ),
    "maybe thousands, semicolons": (
        SEMICOLONS.replace("5,4;3,9", "5,4;3.900", 1),
        LOCATION + "'3.900' may be a decimal",
    ),
    "short row": (
        replace_line_3("1"),
        LOCATION + "the row has 1 cell, but the table has 5",
    ),
    "long row": (
        replace_line_3("1,2,3,4,5,setosa"),
        "line 3, column 6: the row has 6 cells",
    ),
    "open quote": (replace_line_3('1,2,3,4,"setosa'), "line 3: cannot read this as CSV"),
    "word in the first row": ("5,x,1,0,setosa\n" + BODY, "line 1, column 2: 'x' is not"),
    "short first row": ("5,3\n" + BODY, "line 1, column 3: the row has 2 cells"),
    "empty": ("\n", "the file is empty"),
    "header only": (LINES[0], "line 1: there are no rows"),
    "Latin-1": (CLEAN.replace("setosa", "sétosa").encode("latin-1"), "--encoding"),
    "one name twice": (CLEAN.replace("sepal_width", "sepal_length"), "the same name"),
}
INVALID_FOR_TRAINING = {
    "units": (
        CLEAN.replace("\n", "\ncm,cm,cm,cm,name\n", 1),
        "line 1: this line and line 2",
    ),
    "near label": (
        replace_line_3("1,2,3,4,Setosa"),
        "'Setosa' is nearly 'setosa' of line 2",
    ),
    "near number": ("x,y\n1,1\n2,0\n3,1.0\n", "'1.0' is nearly '1' of line 2"),
    "header of numbers": ("400,410,420,430,class\n" + BODY, "add --header"),
    "a column of thousands": (
        "x,y,c\n1,1 200,a\n2,3 400,b\n",
        "line 2, column 2 (y): '1 200' has a thousands separator",
    ),
    "one column": (CLEAN.replace(",", "|"), "found one column"),
    "nameless counter": (
        map_lines(lambda i, line: f"{i + 1},{line}", BODY),
        "add --ignore 1",
    ),
    "only text": ("a,b\nx,y\nz,w\n", "no numbers to learn from"),
    "measurement": (
        "".join(f"1.5,{i}\n" for i in range(300)) + "never read",
        "column 2: over 100 different values",
    ),
    "small measurement": (
        re.sub(",[a-z]+\n", "\n", CLEAN),
        "look like a continuous target",
    ),
}


@pytest.mark.parametrize("name", {**INVALID_FOR_ALL, **INVALID_FOR_TRAINING})
def test_invalid_file_gives_one_line(cli, name):
    train_on_text(cli, CLEAN)
    model = Path("model.json").read_bytes()
    text, message = {**INVALID_FOR_ALL, **INVALID_FOR_TRAINING}[name]
    commands = [["train", "--save", "model.json"], ["check"], ["predict", "model.json"]]
    for command in commands[: 3 if name in INVALID_FOR_ALL else 2]:
        status, out, err = cli(*command, write_text(text))
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert err.startswith("perceptron: data.csv")
        assert message in err
    assert Path("model.json").read_bytes() == model
