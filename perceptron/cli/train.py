"""`perceptron train`: train a model on a CSV file, evaluate it, and save it."""

import math
from argparse import Namespace

from ..evaluation import split_indexes
from ..pipeline import Pipeline
from . import training_report
from .arguments import build_source
from .fitting import (
    TrainingError,
    TrainingResult,
    evaluate_model,
    fit_best_model,
    iter_complete_rows,
    make_training_config,
)
from .hyperplanes import to_float_functions
from .outliers import Row
from .parsing.dataset import Dataset, read_dataset
from .parsing.messages import InputError, format_count
from .report import print_dataset_summary, print_field
from .terminal import Progress, print_error, print_line
from .training_report import Evaluation
lazy from . import charts, files

MIN_TEST_ROWS = 4
CHART_NAMES = ("errors.svg", "boundary.svg")


def run_train(args: Namespace) -> int:
    """Train, write the requested files, and print the report. Return the exit status."""
    if args.epochs is not None and args.epochs < 1:
        raise InputError(f"--epochs must be at least 1, not {args.epochs}")
    if not 0 <= args.test_fraction < 1:
        raise InputError(
            f"--test-fraction must be from 0 to below 1, not {args.test_fraction}"
        )
    if args.margin is not None and args.trainer == "threshold":
        raise InputError("the threshold trainer has no margin: remove --margin")
    if args.margin is not None and not 0 <= args.margin < math.inf:
        raise InputError(f"--margin must be finite and at least 0, not {args.margin}")
    if args.save is not None:
        files.check_target(args.save, files.is_model, "a saved model")
    with Progress() as progress:
        data = read_dataset(build_source(args, progress), args.label)
    data.reject_single_class()
    if args.plot is not None:
        charts.create_output_directory(
            args.plot, CHART_NAMES[: 2 if len(data.features) == 2 else 1]
        )
    try:
        with Progress() as progress:
            result = fit_rows(args, data, data.X, data.y, progress)
            held_out = evaluate_held_out(args, data, progress)
    except TrainingError as error:
        task, epochs = error.args
        print_error(
            f"the sign trainer did not converge on {task} in "
            f"{format_count(epochs, 'epoch')}, and nothing was saved. The check command "
            "decides whether the labels are linearly separable; the default trainer does "
            "not need that"
        )
        return 1
    # Write the files first, so that they exist even if the output is closed early.
    pipeline, chart_paths = build_pipeline(result, data), []
    if args.save is not None:
        files.save_model(args.save, pipeline)
    if args.plot is not None:
        chart_paths = write_charts(args.plot, pipeline, data, result)

    print_dataset_summary(data)
    training_report.print_anomalies(result, data)
    training_report.print_training_summary(result, data)
    evaluation = held_out or Evaluation(data.y, len(data.y), result.confusion)
    if held_out or (result.confusion and not args.test_fraction):
        training_report.print_accuracy(data.labels, evaluation, held_out is not None)
    else:
        reason = "too few rows to test on, and still learn each label"
        print_field("Accuracy", f"not estimated: {reason}")
    training_report.print_confusion_matrix(data.labels, evaluation.confusion)
    if args.save is not None:
        print_line()
        print_line(f"Saved {args.save}, trained on all {len(data.X):,} rows.")
    for path in chart_paths:
        print_line(f"Wrote {path}")
    return 0


def fit_rows(
    args: Namespace, data: Dataset, X: list[Row], y: list[int], progress: Progress
) -> TrainingResult:
    """Train on `X` and `y`, which are rows of `data`, with the options in `args`."""
    shape, tasks = (len(X), len(X[0])), [task for _, task in data.list_tasks()]
    config = make_training_config(shape, tasks, args.trainer, args.epochs, args.margin)
    return fit_best_model(config, X, y, progress)


def evaluate_held_out(
    args: Namespace, data: Dataset, progress: Progress
) -> Evaluation | None:
    """Train on a split of `data` and test on the rest. Return None if that is too small.

    The whole procedure is repeated, so that no step of it sees a test row.
    """
    if not args.test_fraction:
        return None
    (X_train, y_train), (X_test, y_test) = (
        ([data.X[i] for i in indexes], [data.y[i] for i in indexes])
        for indexes in split_indexes(data.y, args.test_fraction, 0)
    )
    if len(set(y_train)) < len(data.labels) or len(y_test) < MIN_TEST_ROWS:
        return None
    result = fit_rows(args, data, X_train, y_train, progress)
    confusion = evaluate_model(result, X_test, y_test, progress)
    return (
        Evaluation(y_train, len(y_test), confusion)
        if confusion.total() >= MIN_TEST_ROWS
        else None
    )


def build_pipeline(result: TrainingResult, data: Dataset) -> Pipeline:
    """Return the model of `result`, with the names and missing values of `data`."""
    names, missing_values = data.table.names, data.table.missing_values
    features, label = [names[j] for j in data.features], names[data.label]
    inferred = {k: column.sentinels for k, column in result.anomalies.items()}
    sentinels = [
        sorted({*missing_values.numbers, *inferred.get(k, ())})
        for k in range(len(features))
    ]
    parts = result.standardizer, result.model, data.labels, features, label, names
    return Pipeline(*parts, sentinels, sorted(missing_values.words - {""}))


def write_charts(
    directory: str, pipeline: Pipeline, data: Dataset, result: TrainingResult
) -> list[str]:
    """Write the charts of `result` into `directory`, and return their paths."""
    quantity = f"{result.config.update_noun}s"
    svg_by_name = {
        "errors.svg": charts.render_errors(
            f"{quantity.title()} by epoch", result.history, quantity
        )
    }
    if len(data.features) == 2:
        means, scales = pipeline.standardizer.means, pipeline.standardizer.scales
        hyperplanes = [
            charts.to_raw_coefficients(function, means, scales)
            for function in to_float_functions(pipeline.model)
        ]
        pairs = list(iter_complete_rows(result, data.X, data.y))
        X, y = zip(*pairs, strict=True) if pairs else (data.X, data.y)
        figure = charts.make_scatter_plot(
            "Decision boundary", pipeline.features, X, y, data.labels
        )
        svg_by_name["boundary.svg"] = charts.render_boundary(figure, hyperplanes)
    return charts.save_charts(directory, svg_by_name)
