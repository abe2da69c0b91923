"""Multiclass classification with one binary perceptron for each class."""

from .._classes.binary import BinaryClassifier, SignPerceptron, ThresholdPerceptron
from .._classes.serialization import (
    raise_invalid_field,
    read_field,
    validate_list,
    validate_type,
)
from .._classes.validation import validate_rows
from ..averaged import AveragedPerceptron
from ..evaluation import attach_feature_names
from ..linalg import raise_invalid_value
from . import labels
from .argmax import ArgmaxClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._classes import hints as t

    BinaryModel = AveragedPerceptron | SignPerceptron | ThresholdPerceptron


class OneVsRest(ArgmaxClassifier):
    """Trains each class against all others, and predicts the one with the highest score.

    `factory` returns a new model on each call. A tie goes to the first of `classes`.

    >>> X, y = [[0, 0], [9, 0], [0, 9]], ["ant", "bee", "cat"]
    >>> OneVsRest(SignPerceptron).fit(X, y).predict_one([8, 1])
    'bee'
    """

    kind = "OneVsRest"
    _repr_attributes = ("classes", "models")

    def __init__(self, factory: "t.Callable[[], BinaryModel]") -> None:
        if not callable(factory):
            expected = "a class or function that makes a model"
            raise_invalid_value("factory", expected, factory, TypeError)
        self._factory = factory
        self._members: list[tuple[t.Any, BinaryModel]] = []

    @property
    def classes(self) -> "list[t.Any]":
        """The labels that `fit` saw, sorted."""
        return [label for label, _ in self._members]

    @property
    def models(self) -> "list[BinaryModel]":
        """The model of each of `classes`."""
        return [model for _, model in self._members]

    def fit(
        self, X: "t.Table", y: "t.Classes", *, on_epoch: "t.EpochCallback" = None
    ) -> "t.Self":
        """Train one model for each class of `y`, and return self.

        For `on_epoch`, each model counts its epochs from 1.
        """
        rows, feature_names = validate_rows(X, 0, None)
        rows = attach_feature_names(rows, feature_names)
        y = labels.validate_labels(y, len(rows))
        members: list[tuple[t.Any, BinaryModel]] = []
        for label in labels.sort_unique_labels(y):
            model = self._factory()
            if not isinstance(model, BinaryClassifier) or any(
                model is m for _, m in members
            ):
                expected = "a new binary model"
                raise_invalid_value("the factory's result", expected, model, TypeError)
            binary_labels = [1 if v == label else model.negative for v in y]
            model.fit(rows, binary_labels, on_epoch=on_epoch)
            members.append((label, model))
        self._members = members
        self._feature_names = feature_names
        self._feature_count = len(rows[0])
        return self

    def get_hyperplanes(self) -> "list[t.Hyperplane]":
        return [model.get_hyperplanes()[0] for _, model in self._members]

    def to_fields(self) -> "t.Fields":
        self.get_feature_count()  # a factory cannot be saved, only the models that it made
        fields = super().to_fields()
        fields["classes"] = labels.encode_classes(self.classes)
        fields["models"] = [model.to_fields() for model in self.models]
        return fields

    @classmethod
    def _create_from_fields(cls, fields: "t.Fields") -> "t.Self":
        return cls(SignPerceptron)  # until `restore_state` reads the models

    def restore_state(self, fields: "t.Fields") -> None:
        saved = read_field(fields, "models", validate_list, validate_type, dict)
        models = [load_binary_model(model) for model in saved]
        feature_counts = {len(model.weights or ()) for model in models}
        if len(feature_counts) != 1 or 0 in feature_counts:
            raise_invalid_field(
                "models", " must be trained, on the same number of features"
            )
        classes = read_field(fields, "classes", labels.decode_classes, len(models))
        self._members = list(zip(classes, models))
        self._feature_count = feature_counts.pop()
        self._factory = ModelFactory(models[0])
        super().restore_state(fields)


class ModelFactory:
    """Creates unfitted models with the parameters of `model`.

    Unlike a lambda, it pickles.
    """

    def __init__(self, model: "BinaryModel") -> None:
        self.model_class, self.parameters = type(model), model.to_fields()["settings"]

    def __call__(self) -> "BinaryModel":
        return self.model_class(**self.parameters)


def load_binary_model(fields: "t.Fields") -> "BinaryModel":
    """Return the binary model that `fields` describes, or raise ValueError."""
    for model_class in (AveragedPerceptron, SignPerceptron, ThresholdPerceptron):
        if fields.get("kind") == model_class.kind:
            return model_class.from_fields(fields)
    raise_invalid_field("kind", " %r is unknown" % (fields.get("kind"),))
