"""`perceptron export`: write a saved model as one small file of Python or C.

calibration   the file's rows, in the device's units
folding       the model as linear functions of the device's values
quantization  those functions in integers
agreement     the comparison of their predictions with the model's
python, c     the two targets, which share `formatting` and `names`
"""

from argparse import Namespace
from operator import eq
from pathlib import Path

from .. import files, loaded_model
from ..arguments import build_source
from ..parsing.messages import InputError, format_count, format_line_numbers
from ..parsing.prediction_input import PredictionInput
from ..report import format_percentage, print_input_warnings
from ..terminal import Progress, print_line
from . import c, python
from .agreement import compare_predictions, has_too_many_differences
from .calibration import CalibrationData, read_calibration_data
from .folding import ExportModel, FloatModel, fold_model, to_float_export
from .formatting import EXPORT_MARKER
from .names import check_name
from .quantization import INT32_LIMIT, SMALL_INT_LIMIT, quantize_model


def run_export(args: Namespace) -> int:
    """Fold the model, compare it with the original on the file's rows, and write it."""
    target = Path(args.to)
    check_name(target)
    files.check_target(args.to, is_export, "an earlier export")
    for_c = target.suffix == ".h"
    model = loaded_model.load_model(args.model)
    if len(model.schema.labels) < 2:
        raise InputError(f"{args.model}: it knows only one label: train it on more")
    limit = (INT32_LIMIT if for_c else SMALL_INT_LIMIT) if args.integers else 0
    with Progress() as progress:
        prediction_input = PredictionInput(build_source(args, progress), model.schema)
        calibration = read_calibration_data(
            model, prediction_input, args.scale, limit, progress
        )
        progress.write_status("folding the model")
        export_model = (
            quantize_model(model, calibration, progress)
            if limit
            else to_float_export(model, calibration)
        )
        source = (c if for_c else python).generate_source(
            target.stem, prediction_input.schema, export_model, calibration
        )
        arithmetic, predictions, differing = compare_predictions(
            export_model, calibration, for_c, progress
        )

    row_count = len(predictions)
    agreement = (
        f"{row_count - len(differing):,} of {format_count(row_count, 'row')}, {arithmetic}"
    )
    if has_too_many_differences(calibration.predictions, differing):
        lines = format_line_numbers([prediction_input.lines[i] for i in differing], 5)
        remedy = describe_remedy(
            fold_model(model, calibration), calibration, differing, args.integers
        )
        prediction_input.table.raise_error(
            f"the export agrees on only {agreement}, so nothing was written. It differs on "
            f"{lines}: {remedy}"
        )
    files.write_file(args.to, source)
    print_input_warnings(prediction_input, "not compared")
    print_line(f"Wrote {args.to}. It agrees with the model on {agreement}.")
    print_accuracy(prediction_input, calibration, predictions)
    if args.integers:
        print_ranges(prediction_input.schema.features, export_model, for_c)
    elif calibration.has_only_integers():
        print_line(
            "The values are all integers: with --integers, the export needs no floats."
        )
    return 0


def is_export(content: bytes) -> bool:
    """Return whether `content` is a file that this command wrote."""
    return EXPORT_MARKER.encode() in content.partition(b"\n")[0]


def describe_remedy(
    float_model: FloatModel,
    calibration: CalibrationData,
    differing: list[int],
    integers: bool,
) -> str:
    """Return how to get an export that agrees on the rows `differing`."""
    rows = [[column[i] for column in calibration.columns] for i in differing[:100]]
    if any(map(calibration.has_sentinel, rows)):
        return "on the device, a value there equals a sentinel: raise its --scale"
    if all(map(float_model.is_on_boundary, rows)):
        return (
            "the model's decision boundary passes through there: train a new model, as "
            "train does"
        )
    if integers:
        return "remove --integers, or delete extreme values from the file"
    retrain_advice = (
        "subtract a constant from each column that is far from zero, and train again"
    )
    return (
        f"add --integers, or {retrain_advice}"
        if calibration.has_only_integers()
        else retrain_advice
    )


def print_accuracy(
    prediction_input: PredictionInput, calibration: CalibrationData, predictions: list[int]
) -> None:
    """Print how many of the file's labels equal `predictions`, if it has labels."""
    labeled_count = len(predictions) - calibration.y_true.count(None)
    if labeled_count and prediction_input.label is not None:
        correct_count = sum(map(eq, predictions, calibration.y_true))
        name = prediction_input.table.names[prediction_input.label]
        print_line(
            f"Accuracy: {format_percentage(correct_count, labeled_count)}. It gives the "
            f"file's {name} on {correct_count:,} of {format_count(labeled_count, 'row')}."
        )


def print_ranges(features: list[str], export_model: ExportModel, for_c: bool) -> None:
    """Print the range of each of `features` in which the fast arithmetic applies."""
    if export_model.is_exact:
        print_line("The model's numbers are integers, so nothing is rounded.")
    if for_c:
        print_line("No int32_t value can make it overflow.")
    if not export_model.ranges:
        print_line(
            "It sums in 64 bits."
            if for_c
            else "Its sums can pass 2**30, and need the heap."
        )
        return
    guarantee = (
        "It sums in 32 bits" if for_c else "On MicroPython it runs with the heap locked"
    )
    print_line(f"{guarantee} for these values; others work too:")
    for name, (low, high) in zip(features, export_model.ranges, strict=True):
        print_line(
            f"  {name}: {low} to {high}"
            if for_c
            else f"  {name}: {python.format_small_range(low, high)}"
        )
