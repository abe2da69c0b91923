"""A file or a device whose units differ from those of the training file."""

import re
import runpy
from pathlib import Path

import pytest

from .exports import export_model, train_pipeline
from .helpers import CASES, HEADER, ROWS, assert_input_error, write_csv

pytestmark = pytest.mark.usefixtures("reduced_epoch_budget")

TENTHS, DEGREES = CASES / "tenths.csv", CASES / "degrees.csv"


@pytest.fixture
def degrees_model(cli):
    assert cli("train", DEGREES, "--save", "model.json")[0] == 0


def test_other_units_fail_export_and_warn_in_predict(cli, degrees_model):
    command = ["export", "model.json", TENTHS, "--to", "m.py", "--integers"]
    assert "in temp (220 against 22): give a file in the training" in assert_input_error(
        cli(*command)
    )
    assert not Path("m.py").exists()
    assert "Accuracy: 50.0%" in cli(*command, "--features", "temp")[1]
    status, out, err = cli("predict", "model.json", TENTHS)
    assert (status, out, "temp (220 against 22)" in err) == (0, "hot\n" * 4, True)
    assert "units" not in cli("predict", "model.json", TENTHS, "--features", "temp")[2]


@pytest.mark.parametrize(("deviations", "warns"), [(4.9, False), (5.1, True), (-5.1, True)])
def test_unit_warning_starts_at_five_standard_deviations(cli, deviations, warns):
    write_csv([["fixed", *HEADER], *([7, *row] for row in ROWS)])
    scaler = train_pipeline(cli).standardizer
    u = scaler.means[1] + deviations * scaler.scales[1]
    rows = [["fixed", "u", "v"], *([9000, value, 3] for value in (-1e6, u, 1e6))]
    assert ("other units" in cli("predict", "model.json", write_csv(rows))[2]) == warns


@pytest.mark.parametrize("options", [[], ["--integers"]])
def test_scale_option_converts_degrees_to_tenths(cli, degrees_model, options):
    command = ["export", "model.json", DEGREES, "--to", "m.py", "--scale", "temp=10"]
    assert "Accuracy: 100.0%" in cli(*command, *options)[1]
    predict = runpy.run_path("m.py")["predict"]
    assert [predict([t]) for t in (185, 195, 245, 255)] == ["cold", "cold", "hot", "hot"]
    assert "temp', times 10" in Path("m.py").read_text()


@pytest.mark.parametrize("options", [[], ["--scale", "u=10"]])
def test_suggested_scale_option_works(cli, options):
    rows = [[u, round(float(v), 1), 20 + i % 3, k] for i, (u, v, k) in enumerate(ROWS)]
    # 1.1 * 100 > 110
    write_csv([["u", "v (m/s)", "n", "kind"], *rows, [1.1, 20.1, 20, "a"]])
    model = train_pipeline(cli)
    message = assert_input_error(
        cli("export", "model.json", "data.csv", "--to", "m.py", "--integers", *options)
    )
    (offer,) = re.findall(r"--scale (\S+)\n", message)
    assert offer == f"u={10 if options else 100},2=10"
    offer = "u=100,2=10"
    assert export_model(cli, "m.py", "--integers", "--scale", offer) == 41
    X = [[float(u), v, n] for u, v, n, _ in rows]
    actual = [
        runpy.run_path("m.py")["predict"]([round(100 * u), round(10 * v), n])
        for u, v, n in X
    ]
    assert actual == model.predict(X)


def test_export_accuracy_uses_the_files_labels(cli):
    write_csv([HEADER, *ROWS])
    train_pipeline(cli)
    command = ["export", "model.json", "data.csv", "--to", "m.h"]
    write_csv([HEADER, *ROWS[2:], [*ROWS[0][:2], "new"], [*ROWS[1][:2], ""]])
    assert "Accuracy: 97.4%. It gives the file's kind on 38 of 39 rows." in cli(*command)[1]
    write_csv(row[:2] for row in [HEADER, *ROWS])
    assert "Accuracy" not in cli(*command)[1]


@pytest.mark.parametrize(
    "scale", ["ax=16384,ay=16384,az=16384", "16384", "az=16384,1000,ax=16384,ay=16384"]
)
def test_explicit_scale_rounds_the_values(cli, scale):
    path = CASES / "accel.csv"
    cli("train", path, "--save", "model.json")
    options = "--to", "m.py", "--integers", "--scale", scale
    out = cli("export", "model.json", path, *options)[1]
    assert ("90 of 90 rows, in integers" in out, "Accuracy: 100.0%" in out) == (True, True)
    predict = runpy.run_path("m.py")["predict"]
    for *x, pose in (line.split(",") for line in path.read_text().split()[1:]):
        assert predict([round(16384 * float(v)) for v in x]) == pose


def test_agreement_and_accuracy_use_rounded_values(cli):
    write_csv([["u", "kind"], *([u, "ab"[u > 0.25]] for u in (0.1, 0.2, 0.3, 0.4))])
    train_pipeline(cli)
    out = cli(
        "export", "model.json", "data.csv", "--to", "m.py", "--integers", "--scale", 1
    )[1]
    assert ("with the model on 4 of 4" in out, "Accuracy: 50.0%" in out) == (True, True)
