"""Load any saved classifier, for `predict` and `export`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .._classes.serialization import decode_fields
from .._desktop.dataframes import are_generated_names
from ..evaluation import Standardizer
from ..pipeline import Pipeline, load_classifier
from .hyperplanes import predict_class_index, to_float_functions
from .parsing.messages import InputError
from .parsing.prediction_input import ModelSchema

if TYPE_CHECKING:
    from ..pipeline import Classifier


class LoadedModel(NamedTuple):
    """A classifier `model`, its `standardizer` if it has one, and its `schema`."""

    model: Classifier
    standardizer: Standardizer | None
    schema: ModelSchema

    def predict_index(self, x: Sequence[Any]) -> int:
        """Return the index in `schema.labels` of the label predicted for the row `x`."""
        if self.standardizer:
            return predict_class_index(
                self.model.get_hyperplanes(), self.standardizer.scale_row(x)
            )
        # An integral value is an int on a microcontroller, and keeps an integer model
        # exact.
        prediction = self.model.predict_one([v if v % 1 else int(v) for v in x])
        return self.model.classes.index(prediction)


def find_weighted_features(model: Classifier) -> list[bool]:
    """Return, for each feature of `model`, whether it can change a prediction."""
    weights = [w for w, _ in to_float_functions(model)]
    if len(weights) == 1:
        return list(map(bool, weights[0]))
    return [len(set(column)) > 1 for column in zip(*weights, strict=True)]


def from_fields(fields: dict[str, Any]) -> LoadedModel:
    """Return the pipeline or bare classifier that `fields` describes."""
    if fields.get("kind") == Pipeline.kind:
        pipeline = Pipeline.from_fields(fields)
        means, scales = pipeline.standardizer.means, pipeline.standardizer.scales
        schema = ModelSchema(
            pipeline.labels,
            pipeline.features,
            pipeline.label,
            pipeline.columns,
            not are_generated_names(pipeline.columns),
            find_weighted_features(pipeline.model),
            list(zip(map(float, means), map(float, scales), strict=True)),
            pipeline.stand_ins,
            pipeline.missing_words,
        )
        return LoadedModel(pipeline.model, pipeline.standardizer, schema)
    model = load_classifier(fields)
    *default_names, label = (
        f"column {j + 1}" for j in range(model.get_feature_count() + 1)
    )
    features = fields.get("names", default_names)
    names = features, label, [*features, label], not are_generated_names(features)
    return LoadedModel(
        model, None, ModelSchema(model.classes, *names, find_weighted_features(model))
    )


def load_model(path: str) -> LoadedModel:
    """Read the JSON of `train --save` or `to_dict` at `path`, or raise InputError."""
    try:
        fields = decode_fields(json.loads(Path(path).read_text("utf-8-sig")))
        if fields.get("kind") == Standardizer.kind:
            raise ValueError("a Standardizer has no labels")
        return from_fields(fields)
    except (ValueError, RecursionError) as error:
        reason = f"{path}: not a model that this release can use ({error})"
        raise InputError(reason + ": make one with train --save, or to_dict") from error
