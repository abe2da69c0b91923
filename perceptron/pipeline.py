"""The model that `perceptron train` saves: a standardizer, a classifier and their names."""

import math

from ._classes.base import Model, make_parameter_property
from ._classes.serialization import (
    raise_invalid_field,
    read_field,
    validate_list,
    validate_type,
)
from ._classes.validation import (
    format_row_name,
    validate_number,
    validate_row,
    validate_rows,
)
from .evaluation import Standardizer
from .multiclass import MulticlassPerceptron, OneVsRest
from .multiclass.argmax import compute_scores
from .multiclass.one_vs_rest import load_binary_model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._classes import hints as t
    from .multiclass.one_vs_rest import BinaryModel

    Classifier = BinaryModel | MulticlassPerceptron | OneVsRest


def make_list_property(name: str) -> "t.Any":
    """Return a read-only property that returns a copy of the list parameter `name`."""
    return property(lambda self: list(self._parameters[name]))


def round_to_float32(value: "t.Number") -> "t.Number":
    """Return the float32 nearest to `value`, which is how a float32 row
    holds a sentinel.
    """
    mantissa, exponent = math.frexp(value) if type(value) is float else (0, 0)
    if not mantissa or exponent > 128:  # not a float, or beyond the range of float32
        return value
    return math.ldexp(round(math.ldexp(mantissa, 24)), exponent - 24)


class Pipeline(Model):
    """Standardizes a row, classifies it and returns its label. Load one with `from_dict`.

    `features` names the values of a row, in order. `labels` names the classes: for two, the
    negative and then the positive; for more, classes 0, 1, 2, ... `columns` names all
    columns of the training file, and `label` the target column. `stand_ins` has the
    sentinel values of each feature, and `missing_words` the text that meant a missing value
    in that file.
    """

    kind = "Pipeline"
    _repr_attributes = ("features", "labels", "standardizer", "model")
    standardizer: "t.Parameter[Standardizer]" = make_parameter_property("standardizer")
    model: "t.Parameter[Classifier]" = make_parameter_property("model")
    label: "t.Parameter[str]" = make_parameter_property("label")
    labels: "t.Parameter[list[str]]" = make_list_property("labels")
    features: "t.Parameter[list[str]]" = make_list_property("features")
    columns: "t.Parameter[list[str]]" = make_list_property("columns")
    missing_words: "t.Parameter[list[str]]" = make_list_property("missing_words")

    def __init__(
        self,
        standardizer: Standardizer,
        model: "Classifier",
        labels: "list[str]",
        features: "list[str]",
        label: str,
        columns: "list[str]",
        stand_ins: "t.Rows" = (),
        missing_words: "t.Sequence[str]" = (),
    ) -> None:
        self._sentinels = [(j, v) for j, values in enumerate(stand_ins) for v in values]
        self._missing_cells = self._sentinels + [
            (j, round_to_float32(v)) for j, v in self._sentinels if round_to_float32(v) != v
        ]
        self._parameters: t.Fields = {"standardizer": standardizer, "model": model}
        self._parameters.update(
            labels=labels, features=features, label=label, columns=columns
        )
        self._parameters["missing_words"] = missing_words
        self._feature_count = len(features)
        self._label_by_class = dict(zip(model.classes, labels))

    @property
    def stand_ins(self) -> "list[list[t.Number]]":
        """The sentinel values of each feature, which mean that its value is missing."""
        sentinels: list[list[t.Number]] = [[] for _ in range(self._feature_count)]
        for j, value in self._sentinels:
            sentinels[j].append(value)
        return sentinels

    def predict_one(self, x: "t.Row") -> str:
        """Return the label of the row `x`. Raise ValueError if it has a sentinel value."""
        x = validate_row(x, self._feature_count, self._parameters["features"])
        return self._label_by_class[self.model.predict_one(self._scale_row(x))]

    def predict(self, X: "t.Table") -> "list[str]":
        """Return the label of each row of `X`. Raise ValueError for a sentinel value."""
        return [
            self._label_by_class[prediction]
            for prediction in self.model.predict(self._scale_rows(X))
        ]

    def decision_function(self, X: "t.Table") -> "list[t.Any]":
        """Return, for each row of `X`, the score of each of `labels`.

        If one hyperplane separates two labels, the score is one number, and the second
        label is predicted where it is at least 0.
        """
        hyperplanes = self.model.get_hyperplanes()
        scores_by_row = [compute_scores(hyperplanes, x) for x in self._scale_rows(X)]
        return (
            scores_by_row
            if len(hyperplanes) == len(self._label_by_class)
            else [s for (s,) in scores_by_row]
        )

    def _scale_rows(self, X: "t.Table") -> "t.Rows":
        rows, _ = validate_rows(X, self._feature_count, self.features)
        return [self._scale_row(x, i) for i, x in enumerate(rows)]

    def _scale_row(self, x: "t.Vector", row_index: "int | None" = None) -> "t.Vector":
        for j, value in self._missing_cells:
            if x[j] == value:
                name = "%s, column %d" % (format_row_name(row_index), j)
                raise ValueError(
                    "%s is %r, which is a sentinel for a missing value" % (name, x[j])
                )
        return self.standardizer.scale_row(x)

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        for name in ("features", "labels", "label", "columns"):
            fields[name] = getattr(self, name)
        fields["standardizer"] = self.standardizer.to_fields()
        fields["model"] = self.model.to_fields()
        if self._sentinels or self.missing_words:
            fields["missing"] = {"numbers": self.stand_ins, "words": self.missing_words}
        return fields

    @classmethod
    def _create_from_fields(cls, fields: "t.Fields") -> "t.Self":
        standardizer = Standardizer.from_fields(
            read_field(fields, "standardizer", validate_type, dict)
        )
        model = load_classifier(read_field(fields, "model", validate_type, dict))
        labels, features, columns = (
            read_field(fields, name, validate_list, validate_type, str)
            for name in ("labels", "features", "columns")
        )
        label = read_field(fields, "label", validate_type, str)
        has_standard_classes = repr(model.classes) in (
            "[-1, 1]",
            repr(list(range(len(labels)))),
        )
        if not (
            has_standard_classes and len(model.classes) == len(labels) == len(set(labels))
        ):
            raise_invalid_field("labels", " must name each of the model's classes once")
        if (
            not model.get_feature_count()
            == len(features)
            == len(set(features))
            == standardizer.get_feature_count()
        ):
            raise_invalid_field("features", " must name each of the model's columns once")
        if not set(features + [label]) <= set(columns):
            raise_invalid_field("columns", " must hold the features and the label")
        missing = (
            read_missing_values(fields, len(features)) if "missing" in fields else ((), ())
        )
        return cls(standardizer, model, labels, features, label, columns, *missing)


def read_missing_values(
    fields: "t.Fields", feature_count: int
) -> "tuple[t.Rows, t.Sequence[str]]":
    """Return the sentinel values and the words in the field "missing"."""
    missing = read_field(fields, "missing", validate_type, dict)
    numbers = read_field(missing, "numbers", validate_list, validate_list, validate_number)
    if len(numbers) != feature_count:
        raise_invalid_field("missing", " must have a list of numbers for each feature")
    return numbers, read_field(missing, "words", validate_list, validate_type, str)


def load_classifier(fields: "t.Fields") -> "Classifier":
    """Return the classifier that `fields` describes, or raise ValueError."""
    for model_class in (MulticlassPerceptron, OneVsRest):
        if fields.get("kind") == model_class.kind:
            return model_class.from_fields(fields)
    return load_binary_model(fields)
