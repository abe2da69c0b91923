"""The two published experiments on setosa and versicolor irises.

iris.csv is R. A. Fisher's data (1936) from the UCI Machine Learning Repository, with
his original values in rows 35 and 38.
"""

import pkgutil
from argparse import Namespace

from .. import SignPerceptron, ThresholdPerceptron
from ..evaluation import mean_absolute_error, train_test_split
from ..sign import steps
from .hyperplanes import to_float_functions
from .terminal import print_line
lazy from . import charts

SPECIES = ("setosa", "versicolor")


def load(*columns: str) -> tuple[list[list[float]], list[str]]:
    """Return these columns of all 150 flowers, in centimeters, and their species."""
    text = (pkgutil.get_data(__name__, "iris.csv") or b"").decode()
    header, *rows = [line.split(",") for line in text.split()]
    X = [[float(row[header.index(name)]) for name in columns] for row in rows]
    return X, [row[-1] for row in rows]


def run_iris(args: Namespace) -> int:
    """Run both experiments, and write their charts if `args` has --plot."""
    lengths, species = load("sepal_length", "petal_length")
    sepals, _ = load("sepal_length", "sepal_width")
    lengths, sepals = lengths[:100], sepals[:100]
    y = [SPECIES.index(name) for name in species[:100]]

    X_train, X_test, y_train, y_test = train_test_split(lengths, y, test_fraction=0.1)
    threshold = ThresholdPerceptron(epochs=10).fit(X_train, y_train)
    predicted = threshold.predict(X_test)
    signs = [2 * k - 1 for k in y]
    sign = SignPerceptron(learning_rate=0.01).fit(sepals, signs)

    chart_paths = []
    if args.plot is not None:
        length, width, petal = "sepal length (cm)", "sepal width (cm)", "petal length (cm)"
        title = "Threshold trainer on Iris"
        by_lengths = title, (length, petal), lengths, y, SPECIES
        by_sepals = "Sign trainer on Iris", (length, width), sepals, y, SPECIES
        updates = steps(sepals, signs, learning_rate=sign.learning_rate)
        svg_by_name = {
            "errors.svg": charts.render_errors(title, {"mistakes": threshold.errors}),
            "threshold-boundary.svg": charts.render_boundary(
                charts.make_scatter_plot(*by_lengths),
                [charts.to_raw_coefficients(to_float_functions(threshold)[0])],
            ),
            "sign-boundary.svg": charts.render_boundary(
                charts.make_scatter_plot(*by_sepals),
                [charts.to_raw_coefficients(to_float_functions(sign)[0])],
            ),
            "sign-training.svg": charts.render_animation(
                charts.make_scatter_plot(*by_sepals),
                [(float(p), float(q), float(b)) for _, _, (p, q), b in updates],
            ),
        }
        charts.create_output_directory(args.plot, svg_by_name)
        chart_paths = charts.save_charts(args.plot, svg_by_name)

    print_line("Threshold trainer: setosa (0) or versicolor (1), by sepal and petal length")
    print_line(f"  rows:                {len(X_train)} to train, {len(X_test)} to test")
    print_line(f"  errors by epoch:     {threshold.errors}")
    print_line(f"  true labels:         {y_test}")
    print_line(f"  predicted labels:    {predicted}")
    print_line(f"  mean absolute error: {mean_absolute_error(y_test, predicted)}")
    print_line()
    print_line("Sign trainer: setosa (-1) or versicolor (+1), by sepal length and width")
    print_line(f"  learning rate:       {sign.learning_rate}")
    print_line(f"  weights:             {sign.weights}")
    print_line(f"  bias:                {sign.bias}")
    print_line(f"  epochs:              {sign.epochs_run}")
    print_line(f"  updates:             {sign.updates}")
    for path in chart_paths:
        print_line(f"Wrote {path}")
    return 0
