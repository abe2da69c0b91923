"""`export`, and its Python. The integration tests run that on MicroPython, and the C."""

import json
import math
import os
import re
import runpy
from operator import ne
from pathlib import Path

import pytest

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron.averaged import AveragedPerceptron
from perceptron.cli.export.agreement import has_too_many_differences
from perceptron.evaluation import Standardizer
from perceptron.multiclass import MulticlassPerceptron, OneVsRest

from ..support.helpers import IRIS_FILE, ROOT, FakeDataFrame, SmallInt, clause
from .exports import (
    SPECIAL_NAMES,
    SensorData,
    export_model,
    generate_out_of_range_rows,
    iter_integer_models,
    iter_sensor_data,
    save_library_model,
    train_pipeline,
)
from .helpers import CASES, assert_input_error, load_pipeline, simulate_terminal, write_csv


@clause("Y1", "Y2")
@pytest.mark.parametrize("sensor", list(iter_sensor_data(5)), ids=str)
def test_python_export_agrees_as_reported_with_small_integers(cli, sensor):
    X = sensor.write_file()
    train_pipeline(cli)
    expected = load_pipeline().predict(X)
    for options in ([], ["--integers"]):
        reported_count = export_model(cli, "m.py", *options)
        module = runpy.run_path("m.py")
        actual = sum(
            module["predict"](x) == label for x, label in zip(X, expected, strict=True)
        )
        assert len(X) - 1 <= reported_count <= actual
    assert reported_count == actual
    assert list(module["FEATURES"]) == load_pipeline().features
    assert list(module["LABELS"]) == load_pipeline().labels
    text = Path("m.py").read_text()
    assert not re.search(r"import|\d\.\d|/", text)
    ranges = [tuple(map(int, ends)) for ends in re.findall(r"from (\S+) to (\S+)", text)]
    for (low, high), column in zip(ranges, zip(*X, strict=True), strict=True):
        spread = max(column) - min(column)
        assert (
            low
            <= max(min(column) - spread, -(2**30))
            < min(max(column) + spread, 2**30 - 1)
            <= high
        )
    # A partial sum is at its largest where all of its terms have one sign.
    for k in range(1, sensor.classes):
        steps = re.findall(rf"v = \(?x\[(\d+)\].*(?:\n    s\d.*)*?\n    s{k} ([-+])=", text)
        signs = {int(j): sign == "+" for j, sign in steps}
        assert signs
        for side in (False, True):
            module["predict"](
                [SmallInt(ends[signs.get(j, 0) == side]) for j, ends in enumerate(ranges)]
            )
    far = generate_out_of_range_rows(X, 100)
    assert sum(map(ne, map(module["predict"], far), load_pipeline().predict(far))) <= 1


@pytest.mark.parametrize("trainer", ["averaged", "threshold"])
@pytest.mark.parametrize("classes", [2, 3])
def test_every_trainer_is_exported(cli, trainer, classes):
    X = SensorData(3, classes, rows=60).write_file()
    train_pipeline(cli, "--trainer", trainer)
    for options in ([], ["--integers"]):
        export_model(cli, "m.py", *options)
        assert list(map(runpy.run_path("m.py")["predict"], X)) == load_pipeline().predict(X)


def test_format_1_model_is_exported(cli):
    case = json.loads(
        (ROOT / "tests" / "unit" / "saved" / "format-1.jsonl").read_text().splitlines()[-1]
    )
    Path("model.json").write_text(json.dumps(case["saved"]))
    Path("data.csv").write_bytes(IRIS_FILE.read_bytes())
    assert export_model(cli, "m.py") == 150
    assert list(map(runpy.run_path("m.py")["predict"], case["rows"])) == case["predict"]


def test_names_and_labels_are_escaped(cli):
    X = SensorData(5, 5).write_file(names=SPECIAL_NAMES, labels=SPECIAL_NAMES)
    train_pipeline(cli)
    export_model(cli, "m.py", "--integers")
    module = runpy.run_path("m.py")
    assert (list(module["FEATURES"]), list(module["LABELS"])) == (
        SPECIAL_NAMES,
        sorted(SPECIAL_NAMES),
    )
    assert list(map(module["predict"], X)) == load_pipeline().predict(X)
    assert (
        "\x1b"
        not in cli("export", "model.json", "data.csv", "--to", "m.py", "--integers")[1]
    )
    with pytest.raises(ValueError, match="as long as FEATURES"):
        module["predict"](X[0] * 2)


def test_constant_feature_and_missing_value_are_handled(cli):
    write_csv([["k", "a", "y"], [7, "", "p"], *([7, i, "pq"[i > 4]] for i in range(10))])
    train_pipeline(cli)
    _, out, err = cli("export", "model.json", "data.csv", "--to", "m.py", "--integers")
    assert ("10 of 10 rows" in out, "line 2: not compared" in err) == (True, True)
    assert [runpy.run_path("m.py")["predict"]([7, a]) for a in (0, 9)] == ["p", "q"]


@clause("Y1")
def test_disagreeing_export_is_rejected_with_a_working_remedy(cli):
    SensorData(2, 3, 6, offset=10**9).write_file()
    train_pipeline(cli)
    for name in ("m.py", "m.h"):
        assert "add --integers" in assert_input_error(
            cli("export", "model.json", "data.csv", "--to", name)
        )
        assert not os.path.exists(name)
        assert export_model(cli, name, "--integers") == 200


@pytest.mark.parametrize(("unit", "suggests"), [(1, True), (0.5, False)])
def test_integers_option_is_suggested_or_rejected(cli, unit, suggests):
    SensorData(2, 2).write_file(unit)
    train_pipeline(cli)
    command = ["export", "model.json", "data.csv", "--to", "m.h"]
    assert ("--integers" in cli(*command)[1]) == suggests
    assert suggests or "is not an integer" in assert_input_error(
        cli(*command, "--integers")
    )


@pytest.mark.parametrize(
    ("unit", "options", "message"),
    [
        (1, ["--to", "m.c"], "end the name in"),
        (1, ["--to", "my-model.h"], "the name is used in code"),
        (1, ["--to", "class.py"], "could not be imported"),
        (1, ["--to", "math.py"], "could not be imported"),
        (1, ["--to", "json.py"], "could not be imported"),
        (1, ["--to", "ujson.py"], "could not be imported"),
        (1, ["--to", "Machine.py"], "could not be imported"),
        *(
            (1, ["--to", f"{name}.h"], "would shadow the header")
            for name in ("stdint", "locale", "complex", "setjmp", "wchar", "fenv")
        ),
        (1e-200, ["--to", "m.py", "--scale", "1e-300"], "out of range for floats"),
        (1, ["--to", "m.py", "--scale", "2,3"], "twice"),
        (1, ["--to", "m.py", "--scale", "ch0"], "NAME=FACTOR"),
        (1, ["--to", "m.py", "--scale", "ch0=0"], "above 0"),
        (1, ["--to", "m.py", "--scale", "ch0=1,ch0=2"], "twice"),
        (1, ["--to", "m.py", "--scale", "state=10"], "no feature"),
        (1, ["--to", "m.py", "--scale", "ch9=10"], "no column 'ch9'"),
        (1, ["--to", "m.py", "--scale", "ch0=1e9", "--integers"], "lower its --scale"),
        (1 / 3, ["--to", "m.py", "--integers"], "too many decimals"),
        (1, ["--to", "mine.py"], "not an earlier export"),
        (1, ["--to", "absent/m.py"], "directory does not exist"),
        (2**19, ["--to", "m.py", "--integers"], "too large for --integers"),
        (2**20, ["--to", "m.h", "--integers"], "too large for --integers"),
        (1e200, ["--to", "m.h"], "too large for single precision"),
        (1e-200, ["--to", "m.py"], "too large for single precision"),
    ],
)
def test_rejected_export_writes_nothing(cli, unit, options, message):
    SensorData(2, 2).write_file(unit)
    train_pipeline(cli)
    Path("mine.py").write_text("print('mine')\n")
    assert message in assert_input_error(cli("export", "model.json", "data.csv", *options))
    assert sorted(os.listdir()) == ["data.csv", "mine.py", "model.json"]
    assert Path("mine.py").read_text() == "print('mine')\n"


@clause("Y3")
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("options", [[], ["--integers"]])
def test_score_differences_are_proportional_to_the_models(cli, classes, options):
    X = SensorData(6, classes).write_file()
    model_scores = train_pipeline(cli).decision_function(X)
    export_model(cli, "m.py", *options)
    predict, actual = runpy.run_path("m.py")["predict"], []
    for x in X:
        scores = [None] * classes
        assert predict(x, scores) == load_pipeline().labels[scores.index(max(scores))]
        actual += [score - scores[0] for score in scores[1:]]
    expected = (
        model_scores
        if classes == 2
        else [s - row[0] for row in model_scores for s in row[1:]]
    )
    factor = max(actual, key=abs) / max(expected, key=abs)
    tolerance = max(map(abs, actual)) / 500
    assert actual == pytest.approx(
        [factor * functional_margin for functional_margin in expected], abs=tolerance
    )


def test_call_frame_is_constant_in_features(cli):
    frames = []
    for feature_count in (3, 300):
        SensorData(feature_count, 3, rows=30).write_file()
        train_pipeline(cli), export_model(cli, "m.py", "--integers")
        code = runpy.run_path("m.py")["predict"].__code__
        frames.append((code.co_nlocals, code.co_stacksize))
    assert frames[0] == frames[1]


@clause("Y4")
@pytest.mark.parametrize(("model", "X", "_"), list(iter_integer_models()))
def test_integer_model_is_exported_exactly(cli, model, X, _):
    save_library_model(model, X)
    assert export_model(cli, "m.py", "--integers") == len(X)
    module, rows = runpy.run_path("m.py"), X + generate_out_of_range_rows(X)
    assert list(map(module["predict"], rows)) == model.predict(rows)
    assert module["LABELS"] == tuple(getattr(model, "classes", None) or (model.negative, 1))
    export_model(cli, "m.py", "--integers", "--scale", "1=10,2=3")
    predict = runpy.run_path("m.py")["predict"]
    assert [predict([10 * a, 3 * b]) for a, b in rows] == model.predict(rows)


@clause("Y4")
def test_only_c_rejects_sums_beyond_64_bits(cli):
    save_library_model(SignPerceptron(weights=[2**31, -(2**31)], bias=0), [[5, 3], [3, 5]])
    message = assert_input_error(
        cli("export", "model.json", "data.csv", "--to", "m.h", "--integers")
    )
    assert ("64 bits" in message, os.path.exists("m.h")) == (True, False)
    assert export_model(cli, "m.py", "--integers") == 2
    assert "can pass 2**30" in Path("m.py").read_text()


@pytest.mark.parametrize(
    ("make", "labels"),
    [
        (AveragedPerceptron, [-1, 1]),
        (lambda: ThresholdPerceptron(epochs=5), [0, 1]),
        (MulticlassPerceptron, ["ant", "bee", "cat"]),
        (lambda: OneVsRest(AveragedPerceptron), [0.5, 1.5, 2.5]),
    ],
)
@pytest.mark.parametrize("names", [None, "abc"])
def test_any_saved_classifier_predicts_and_exports(cli, make, labels, names):
    X = [
        [v - 8 for v in x] for x in SensorData(3, len(labels), bits=4, rows=60).write_file()
    ]
    y = labels * (60 // len(labels))
    model = make().fit(FakeDataFrame(X, names) if names else X, y)
    rows = [[*x, label] for x, label in zip(X, y, strict=True)]
    save_library_model(
        model, [row[::-1] for row in [[*names, "kind"], *rows]] if names else rows
    )
    expected = model.predict(X)
    files = ["model.json", "data.csv", *([] if names else ["--features", "1,2,3"])]
    assert cli("predict", *files)[1].split() == list(map(str, expected))
    for options in ([], ["--integers"]):
        out = cli("export", *files, "--to", "m.py", *options)[1]
        module = runpy.run_path("m.py")
        assert repr(list(map(module["predict"], X))) == repr(expected)
        assert f"Accuracy: {model.score(X, y):.1%}" in out
        assert module["FEATURES"] == tuple(names or ["column 1", "column 2", "column 3"])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SignPerceptron(), "no weights"),
        (Standardizer().fit([[1]]), "no labels"),
        (MulticlassPerceptron().fit([[1]], ["a"]), "only one label"),
    ],
)
def test_non_classifier_is_rejected(cli, model, message):
    save_library_model(model, [[5], [7]])
    assert message in assert_input_error(
        cli("export", "model.json", "data.csv", "--to", "m.py")
    )


def test_float_export_keeps_ties_of_a_small_integer_model(cli):
    X = [[a, b] for a in range(7) for b in range(7)] + [[0, 0], [1, 0]]
    save_library_model(SignPerceptron(weights=[3, -3], bias=0), X)
    assert export_model(cli, "m.py") == len(X)


def test_export_shows_progress(cli, monkeypatch):
    SensorData(2, 2).write_file()
    train_pipeline(cli)
    terminal_output = simulate_terminal(monkeypatch)
    export_model(cli, "m.py", "--integers")
    for step in ("predicting row 9 ", "folding the model", "comparing row 9 "):
        assert step in terminal_output.getvalue()


def test_unnamed_model_requires_a_file_of_its_width(cli):
    files = CASES / "and.json", CASES / "millis-a-b.csv"
    assert "with --features" in assert_input_error(cli("predict", *files))
    assert "with --features" in assert_input_error(cli("export", *files, "--to", "m.py"))
    for remedy in (["--features", "a,b"], ["--ignore", "millis"]):
        assert cli("predict", *files, *remedy)[1].split() == list("0001")
    assert cli("export", *files, "--to", "m.py", "--features", "a,b")[0] == 0
    assert runpy.run_path("m.py")["FEATURES"] == ("a", "b")


def test_labels_differing_by_case_keep_their_accuracy(cli):
    rows = [[-2, "a"], [-1, "a"], [1, "A"], [2, "A"]]
    save_library_model(
        MulticlassPerceptron().fit([row[:1] for row in rows], list("aaAA")), rows
    )
    out = cli("export", "model.json", "data.csv", "--to", "m.py", "--features", 1)[1]
    assert "Accuracy: 100.0%" in out


@clause("Y1")
@pytest.mark.parametrize("options", [[], ["--integers"]])
@pytest.mark.parametrize("name", ["nand.h", "nand.py"])
def test_small_file_must_agree_on_every_row(cli, name, options):
    files = CASES / "nand.json", CASES / "nand.csv", "--features", "a,b"
    status, out, err = cli("export", *files, "--to", name, *options)
    assert (
        "4 of 4" in out if status == 0 else "line 5: the model's decision boundary" in err
    )
    assert os.path.exists(name) == (status == 0)


@clause("Y1")
@pytest.mark.parametrize(
    ("common", "rare", "lost", "is_rejected"),
    [
        (97, 2, [0], True),
        (98, 2, [0], False),
        (98, 2, [0, 1], True),
        (99, 1, [-1], True),
        (9000, 199, [-1, -2], True),
        (9000, 200, [-1, -2], False),
        (9000, 1000, range(10), False),
        (9000, 1000, range(11), True),
    ],
)
def test_agreement_limits_are_exact(common, rare, lost, is_rejected):
    assert has_too_many_differences([0] * common + [1] * rare, lost) == is_rejected


@clause("Y5")
@pytest.mark.parametrize("options", [[], ["--integers"]])
@pytest.mark.parametrize("classes", [2, 3])
def test_missing_value_gets_no_label_or_score(cli, classes, options):
    (x, *_) = SensorData(2, classes).write_file()
    train_pipeline(cli, "--missing", "-999")
    export_model(cli, "m.py", "--scale", "ch1=10", *options)
    predict, (a, b) = runpy.run_path("m.py")["predict"], x
    rows = [[-999, 10 * b], [a, -9990]]
    rows += [] if options else [[math.nan, b], [a, math.inf], [-math.inf, math.inf]]
    for row in rows:
        scores = [7] * classes
        assert (predict(row), predict(row, scores), scores) == (None, None, [0] * classes)
    assert predict([a, -999]) is not None


@clause("Y5")
def test_nan_is_detected_in_an_unweighted_feature(cli):
    save_library_model(SignPerceptron(weights=[0, 1.5]), [[1, 2], [3, -4]])
    export_model(cli, "m.py")
    assert runpy.run_path("m.py")["predict"]([math.nan, 2]) is None


@pytest.mark.parametrize("scaled", [True, False])
def test_outlier_does_not_widen_the_range(cli, scaled):
    X = SensorData(3, 2).write_file()
    model = AveragedPerceptron().fit(X, [-1, 1] * 100)
    train_pipeline(cli) if scaled else save_library_model(model, X)
    actual = []
    for rows in (X, [*X, [10**8, *X[0][1:]]]):
        write_csv(rows), export_model(cli, "m.py", "--integers")
        actual.append(re.findall(r"from (\S+) to (\S+)", Path("m.py").read_text())[0])
    assert actual[0] == actual[1]


@pytest.mark.parametrize("options", [[], ["--integers"]])
@pytest.mark.parametrize(
    "weights", [[1e-310, -2e-310], [5e-324, 0], [1.5, 1e-310], [1e300, -2.5e300]]
)
def test_weights_of_any_magnitude_are_exported(cli, weights, options):
    save_library_model(SignPerceptron(weights=weights), [[1, 2], [5, 1], [-3, 1], [-4, -7]])
    assert export_model(cli, "m.py", *options) == 4
