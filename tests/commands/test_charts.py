"""The drawn boundary is where `predict` changes, in the coordinates of the axis labels."""

import math
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from perceptron import SignPerceptron, ThresholdPerceptron, sign
from perceptron.cli import charts
from perceptron.cli.hyperplanes import to_float_functions
from perceptron.linalg import net_input

from ..margin_picture import PICTURE, render_picture
from ..support.helpers import IRIS_FILE, ROOT, load_iris_pair
from .helpers import load_pipeline


def find_elements(svg, name):
    return [e for e in ElementTree.fromstring(svg).iter() if e.get("class") == name]


def get_texts(svg):
    return [e.text for e in ElementTree.fromstring(svg).iter() if e.tag.endswith("text")]


def to_data_value(svg, axis, pixel):
    first, *_, last = find_elements(svg, f"{axis}-tick")
    a, b = float(first.get(axis)), float(last.get(axis))
    low, high = float(first.text), float(last.text)
    return low + (pixel - a) / (b - a) * (high - low)


def assert_predict_changes_at_each_line(svg, model, count):
    lines = find_elements(svg, "boundary")
    assert len(lines) == count
    for line in lines:
        (x1, y1), (x2, y2) = (map(float, p.split(",")) for p in line.get("points").split())
        length = ((x2 - x1) ** 2 + (y2 - y1) ** 2) ** 0.5
        for part in (0.05, 0.5, 0.95):
            sides = []
            for pixels in (-0.5, 0.5):
                x = x1 + part * (x2 - x1) + pixels * (y2 - y1) / length
                y = y1 + part * (y2 - y1) - pixels * (x2 - x1) / length
                sides.append(
                    model.predict_one(
                        [to_data_value(svg, "x", x), to_data_value(svg, "y", y)]
                    )
                )
            assert sides[0] != sides[1]


def render_model(model, X=((0, 0), (4, 6))):
    figure = charts.make_scatter_plot("t", "xy", X, [0, 1], ["no", "yes"])
    return charts.render_boundary(
        figure, [charts.to_raw_coefficients(to_float_functions(model)[0])]
    )


@pytest.mark.parametrize(
    "model",
    [
        SignPerceptron(weights=[1, -2], bias=3),
        SignPerceptron(weights=[2, 0], bias=-3),
        SignPerceptron(weights=[0, -1], bias=2),
        SignPerceptron(weights=[3, -2], bias=0),
        ThresholdPerceptron(weights=[0.1, 0.1], bias=0),
        ThresholdPerceptron(weights=[1, 0], bias=1, threshold=4),
    ],
)
def test_boundary_is_where_predict_changes(model):
    assert_predict_changes_at_each_line(render_model(model), model, 1)


@pytest.mark.parametrize("weights", [[0, 0], [1, 1]])
def test_boundary_out_of_view_is_reported(weights):
    svg = render_model(SignPerceptron(weights=weights, bias=99), X=[[1, 5], [1, 5]])
    assert find_elements(svg, "boundary") == []
    assert "no boundary in view" in get_texts(svg)


@pytest.mark.parametrize("trainer", ["averaged", "threshold", "multiclass"])
def test_train_draws_boundaries_in_file_units(cli, trainer):
    options = [
        "--features",
        "1,2",
        "--trainer",
        trainer,
        "--save",
        "m.json",
        "--plot",
        "out",
        "--epochs",
        30,
    ]
    assert cli("train", IRIS_FILE, *options)[0] == 0
    svg = Path("out/boundary.svg").read_text("utf-8")
    assert_predict_changes_at_each_line(svg, load_pipeline("m.json"), 3)
    assert {"sepal_length", "sepal_width", "virginica", "boundary"} <= set(get_texts(svg))
    assert len(find_elements(Path("out/errors.svg").read_text("utf-8"), "errors")) == (
        1 if trainer == "multiclass" else 3
    )


def test_errors_chart_shows_each_epoch():
    svg = charts.render_errors("t", {"run": [4, 1, 2, 0]})
    points = [p.split(",") for p in find_elements(svg, "errors")[0].get("points").split()]
    read = [
        (to_data_value(svg, "x", float(x)), to_data_value(svg, "y", float(y)))
        for x, y in points
    ]
    assert [(round(x, 2), round(y, 2)) for x, y in read] == [(1, 4), (2, 1), (3, 2), (4, 0)]


def test_user_text_is_escaped(cli):
    Path("d.csv").write_text("<b>,a&b,c\n1,2,</text><script>\n2,1,\x07\n")
    assert cli("train", "d.csv", "--test-fraction", 0, "--plot", ".")[0] == 0
    actual = get_texts(Path("boundary.svg").read_text("utf-8"))
    assert {"<b>", "a&b", "</text><script>", r"\x07"} <= set(actual)


def test_readme_picture_is_current(cli):
    assert cli("--plot", "out")[0] == 0
    names = ["errors", "sign-boundary", "sign-training", "threshold-boundary"]
    assert sorted(os.listdir("out")) == [f"{name}.svg" for name in names]
    current = Path("out/sign-training.svg").read_text("utf-8")
    assert (ROOT / "docs" / "sign-training.svg").read_text("utf-8") == current


def test_animation_frames_match_their_updates():
    svg = (ROOT / "docs" / "sign-training.svg").read_text("utf-8")
    states = list(
        sign.steps(*load_iris_pair("sepal_length", "sepal_width"), learning_rate=0.01)
    )
    frames = [e for e in ElementTree.fromstring(svg) if e.get("visibility")]
    assert [e.get("visibility") for e in frames[::-1]][:2] == ["visible", "hidden"]
    assert sum(e.get("visibility") == "visible" for e in frames) == 1
    drawn = [(caption, line) for _, caption, line in frames]
    assert (len(drawn) > 30, drawn[-1][0].text) == (True, "update 1,518 of 1,518")
    for caption, line in drawn:
        *_, w, b = states[int(caption.text.split()[1].replace(",", "")) - 1]
        for x, y in (map(float, end.split(",")) for end in line.get("points").split()):
            net = net_input(w, b, [to_data_value(svg, "x", x), to_data_value(svg, "y", y)])
            assert abs(net) < 0.002 * math.hypot(*w)


def test_update_picture_matches_the_rule():
    ((_, w, b),) = sign.rule([[1, 2]], [1], [0], [1, -1], 0, 1)
    actual = get_texts((ROOT / "docs" / "one-update.svg").read_text("utf-8"))
    assert f"after: w = {tuple(w)}, b = {b}, net = {net_input(w, b, [1, 2])}" in actual


def test_margin_picture_is_current():
    assert PICTURE.read_text("utf-8") == render_picture()
