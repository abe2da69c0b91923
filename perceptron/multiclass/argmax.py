"""The decision rule of the multiclass models: predict the class with the highest score."""

from .._classes.base import Model
from .._classes.validation import extract_rows, import_batch_screening, validate_row
from ..evaluation import compute_accuracy
from ..linalg import net_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from abc import abstractmethod

    from .._classes import hints as t


def compute_scores(hyperplanes: "list[t.Hyperplane]", x: "t.Vector") -> "list[t.Number]":
    """Return each hyperplane's net input for the validated row `x`, less its threshold."""
    return [net_input(w, b, x) - threshold for w, b, threshold in hyperplanes]


def find_argmax(scores: "t.Vector") -> int:
    """Return the index of the first maximum of `scores`."""
    return scores.index(max(scores))


class ArgmaxClassifier(Model):
    """A subclass provides `classes`, and one hyperplane for each."""

    if TYPE_CHECKING:

        @property
        @abstractmethod
        def classes(self) -> "list[t.Any]":
            """The labels, sorted."""

        @abstractmethod
        def get_hyperplanes(self) -> "list[t.Hyperplane]":
            """Return the hyperplane of each of `classes`, without copying it."""

    def predict_one(self, x: "t.Row") -> "t.Any":
        """Return the predicted class of the row `x`."""
        x = validate_row(x, self.get_feature_count(), self._feature_names)
        return self.classes[find_argmax(compute_scores(self.get_hyperplanes(), x))]

    def predict(self, X: "t.Table") -> "list[t.Any]":
        """Return the predicted class of each row of `X`."""
        feature_count, feature_names = self.get_feature_count(), self._feature_names
        classes, hyperplanes = self.classes, self.get_hyperplanes()
        rows, _ = extract_rows(X, feature_names)

        def predict_exactly(x: "t.Row", row_index: int) -> "t.Any":
            row = validate_row(x, feature_count, feature_names, row_index)
            return classes[find_argmax(compute_scores(hyperplanes, row))]

        screening = import_batch_screening(rows)
        if not screening:
            return [predict_exactly(x, i) for i, x in enumerate(rows)]
        labels: list[t.Any] = screening.predict_rows(
            hyperplanes, classes, rows, predict_exactly
        )
        return labels

    def decision_function(self, X: "t.Table") -> "list[list[t.Number]]":
        """Return, for each row of `X`, the score of each of `classes`."""
        feature_count = self.get_feature_count()
        feature_names = self._feature_names
        hyperplanes = self.get_hyperplanes()
        rows, _ = extract_rows(X, feature_names)
        return [
            compute_scores(hyperplanes, validate_row(x, feature_count, feature_names, i))
            for i, x in enumerate(rows)
        ]

    def score(self, X: "t.Table", y: "t.Classes") -> float:
        """Return the accuracy on the rows `X` with the labels `y`."""
        return compute_accuracy(y, self.predict(X))
