"""Any classifier as linear functions, for evaluation, charts and export."""

import math
from typing import TYPE_CHECKING, Any

from ..multiclass.argmax import compute_scores, find_argmax

if TYPE_CHECKING:
    from .._classes import hints as t
    from ..pipeline import Classifier

type LinearFunction = tuple[list[Any], Any]  # (w, c): a row's score is w.x + c


def predict_class_index(hyperplanes: list[t.Hyperplane], x: t.Vector) -> int:
    """Return the index of the class that `hyperplanes` predict for the floats `x`."""
    scores = compute_scores(hyperplanes, x)
    return find_argmax(scores) if len(scores) > 1 else int(scores[0] >= 0)


def to_float_functions(model: Classifier) -> list[LinearFunction]:
    """Return one function for each class of `model`, or one that is >= 0 for the second."""
    return [
        (list(map(float, w)), float(b - threshold))
        for w, b, threshold in model.get_hyperplanes()
    ]


def to_integer_functions(model: Classifier) -> list[LinearFunction]:
    """Return the same in integers, or [] if that could change a prediction on integers."""
    hyperplanes = model.get_hyperplanes()
    has_integers = not any(value % 1 for w, b, _ in hyperplanes for value in (*w, b))
    if not has_integers or len({threshold % 1 for *_, threshold in hyperplanes}) > 1:
        return []
    # An integer reaches a threshold just when it reaches the next integer.
    return [
        (list(map(int, w)), int(b) - math.ceil(threshold))
        for w, b, threshold in hyperplanes
    ]
