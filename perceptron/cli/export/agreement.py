"""Compare an export's predictions, in the target's arithmetic, with the model's."""

from collections import Counter
from typing import NamedTuple

from ..terminal import Progress
from .calibration import CalibrationData
from .folding import ExportModel

MIN_ROWS_FOR_TOLERANCE = 100  # with fewer, every row must agree
NO_PREDICTION = -2  # also if it depends on the arithmetic


class Comparison(NamedTuple):
    """The target's arithmetic, its predictions, and the rows where the model's differ."""

    arithmetic: str
    predictions: list[int]
    differing: list[int]


def compare_predictions(
    export_model: ExportModel, calibration: CalibrationData, for_c: bool, progress: Progress
) -> Comparison:
    """Predict each row of `calibration` with `export_model`, as the target would."""
    arithmetic, predictors = "in single precision", [export_model.predict_float32]
    if export_model.integers:
        arithmetic, predictors = "in integers", [export_model.predict_exact]
    elif not for_c:  # the precision of Python's floats depends on the platform
        arithmetic = "in single and in double precision"
        predictors = [*predictors, export_model.predict_exact]
    predictions, differing = [], []
    for i, x in enumerate(calibration.iter_rows(progress, "comparing row")):
        prediction, *others = {predictor(x) for predictor in predictors}
        is_missing = calibration.has_sentinel(x)
        predictions.append(
            NO_PREDICTION if others or is_missing or prediction < 0 else prediction
        )
        if predictions[-1] != calibration.predictions[i]:
            differing.append(i)
    return Comparison(arithmetic, predictions, differing)


def has_too_many_differences(predictions: list[int], differing: list[int]) -> bool:
    """Return whether `differing` has too many rows, in total or of one predicted class."""
    max_differences = (
        0 if len(predictions) < MIN_ROWS_FOR_TOLERANCE else max(1, len(predictions) / 1000)
    )
    class_counts = Counter(predictions)
    differing_counts = Counter(predictions[i] for i in differing)
    return len(differing) > max_differences or any(
        count > max(1, class_counts[label] / 100) or count == class_counts[label]
        for label, count in differing_counts.items()
    )
