"""Draw docs/margin.svg: python -m tests.margin_picture"""

from pathlib import Path

from perceptron import sign
from perceptron.cli import charts, svg

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "margin.svg"
OFF = [[-2.2, -0.6], [-1.0, -1.5], [-1.6, 0.4], [-0.4, -1.9], [-1.3, -0.4]]
ON = [[1.9, 0.3], [1.1, 1.2], [1.4, -0.3], [0.9, 2.0], [0.2, 1.7]]


def render_picture():
    X, y = ON + OFF, [1] * 5 + [0] * 5
    title, axes = "Five rows of each label", ("feature 1", "feature 2")
    figure = charts.make_scatter_plot(title, axes, X, y, ["off", "on"])
    for margin, color in ((0, "#8c959f"), (10, svg.FOREGROUND_COLOR)):
        (p, q), b = sign.train(X, [2 * k - 1 for k in y], margin=margin)
        ends = charts.find_boundary_segment(figure, [(0, 0, 0), (p, q, b)], 0, 1)
        figure.add_line(ends, color, "boundary", f"margin={margin}")
    return figure.render_svg()


if __name__ == "__main__":
    PICTURE.write_text(render_picture(), "utf-8")
