"""The base classes: serialization for all models, and the epoch loop for trainers."""

from ..linalg import (
    raise_invalid_value,
    validate_bool,
    validate_int,
    validate_learning_rate,
    validate_margin,
)
from .prng import generate_permutation
from .serialization import (
    decode_fields,
    encode_fields,
    raise_invalid_field,
    read_field,
    validate_list,
    validate_type,
)
from .validation import (
    get_feature_names,
    import_batch_screening,
    import_screening,
    validate_number,
    validate_row,
    validate_rows,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from abc import abstractmethod

    from . import hints as t


class Model:
    """A subclass adds its fields in `to_fields`, and reads them in `restore_state`."""

    kind: str  # identifies the class in the serialized format
    _repr_attributes: "tuple[str, ...]"
    _feature_names: "t.FeatureNames" = None  # if it was fitted on named features
    _feature_count = 0

    def get_feature_count(self) -> int:
        """Return the number of features. Raise ValueError if the model is not fitted."""
        if not self._feature_count:
            raise ValueError("the model has no weights: call fit first")
        return self._feature_count

    def __repr__(self) -> str:
        text = "<" + self.kind
        for name in self._repr_attributes:
            text += " %s=%r" % (name, getattr(self, name))
        return text + ">"

    def to_dict(self) -> "t.Fields":
        """Return the model as built-in data: valid JSON, unless it has Fractions."""
        return encode_fields(self.to_fields())

    @classmethod
    def from_dict(cls, data: object) -> "t.Self":
        """Return the model whose `to_dict` returned `data`, or raise ValueError."""
        return cls.from_fields(decode_fields(data))

    def to_fields(self) -> "t.Fields":
        """Return this model's fields, before their floats are encoded."""
        fields: t.Fields = {"kind": self.kind}
        if self._feature_names:
            fields["names"] = self._feature_names
        return fields

    @classmethod
    def from_fields(cls, fields: "t.Fields") -> "t.Self":
        """Return the model whose `to_fields` returned `fields`, or raise ValueError."""
        if fields.get("kind") != cls.kind:
            raise_invalid_value("kind", cls.kind, fields.get("kind"))
        model = cls._create_from_fields(fields)
        model.restore_state(fields)
        # Serializing again reveals any missing, unknown or inconsistent field.
        round_trip = model.to_fields()
        for key in list(fields) + list(round_trip):
            if fields.get(key, ()) != round_trip.get(key, ()):
                raise_invalid_field(key)
        return model

    if TYPE_CHECKING:

        @classmethod
        @abstractmethod
        def _create_from_fields(cls, fields: "t.Fields") -> "t.Self":
            """Return an unfitted model with the parameters in `fields`."""

    def restore_state(self, fields: "t.Fields") -> None:
        """Restore the fitted state.

        A subclass sets `_feature_count` before calling this.
        """
        if "names" in fields:
            feature_names = read_field(fields, "names", validate_list, validate_type, str)
            self._feature_names = (
                feature_names if len(feature_names) == self._feature_count else None
            )


def make_parameter_property(name: str) -> "t.Any":
    """Return a read-only property for the constructor parameter `name`."""
    return property(lambda self: self._parameters[name])


class BasePerceptron(Model):
    """Runs the epochs. A subclass validates the labels and applies a learning rule."""

    learning_rate: "t.Parameter[t.Number]" = make_parameter_property("learning_rate")
    shuffle: "t.Parameter[bool]" = make_parameter_property("shuffle")
    seed: "t.Parameter[int]" = make_parameter_property("seed")
    _epochs_run = 0
    _initial_names: "t.FeatureNames" = None  # those that the initial weights carried

    if TYPE_CHECKING:

        @abstractmethod
        def _validate_labels(self, y: "t.Classes", row_count: int) -> "t.Sequence[t.Any]":
            """Return `y` as `row_count` valid labels, or raise TypeError or ValueError."""

        @abstractmethod
        def _make_epoch_trainer(
            self, X: "t.Rows", y: "t.Sequence[t.Any]", screening: "t.Any"
        ) -> "t.EpochTrainer":
            """Return a function from row indexes to the number of updates on those rows.

            `screening` is that module, or None to give every row to the rule.
            """

    def __init__(
        self,
        learning_rate: "t.Scalar",
        shuffle: bool,
        seed: int,
        parameters: "t.Fields",
        margin: "t.Scalar" = 0,
        epochs: int = 0,
    ) -> None:
        """Validate the shared parameters.

        `parameters` has the subclass's own, to be serialized, and `fit` runs `epochs`
        epochs.
        """
        rate = validate_learning_rate(validate_number(learning_rate, "learning_rate"))
        parameters["learning_rate"] = rate
        parameters["shuffle"] = validate_bool(shuffle, "shuffle")
        parameters["seed"] = validate_int(seed, "seed")
        self._margin = validate_margin(validate_number(margin, "margin")) or 0
        if self._margin:  # omitting a zero keeps an older format version
            parameters["margin"] = self._margin
        self._parameters = parameters
        self._learning_rate = rate
        self._epochs_per_fit = epochs
        self._reset_state(0)
        self._initial_feature_count = self._feature_count  # 0 unless weights were given

    @property
    def margin(self) -> "t.Number":
        """The functional margin that a row must exceed to cause no update."""
        return self._margin

    @property
    def epochs_run(self) -> int:
        """The number of completed epochs."""
        return self._epochs_run

    def fit(
        self, X: "t.Table", y: "t.Classes", *, on_epoch: "t.EpochCallback" = None
    ) -> "t.Self":
        """Train on `X` and `y` from the initial state, and return the model.

        Call `on_epoch(epoch, updates)` after each epoch. Invalid input raises TypeError or
        ValueError, and leaves the model unchanged.
        """
        run_epoch = self._prepare_training(X, y, on_epoch, True)
        for _ in range(self._epochs_per_fit):
            run_epoch()
        return self

    def partial_fit(self, X: "t.Table", y: "t.Classes") -> "t.Self":
        """Train for one epoch on `X` and `y` from the current state. Return the model."""
        self._prepare_training(X, y, None, False)()
        return self

    def learn_one(self, x: "t.Row", y: object) -> bool:
        """Train on the row `x` with the label `y`. Return whether it caused an update."""
        row = validate_row(x, self._feature_count, self._feature_names)
        labels = self._validate_labels((y,), 1)
        if not self._feature_count:
            self._reset_state(len(row))
        train_rows = self._make_epoch_trainer((row,), labels, None)
        if row is not x:
            self._feature_names = self._feature_names or get_feature_names(x)
        return train_rows((0,)) > 0

    def _prepare_training(
        self, X: "t.Table", y: "t.Classes", on_epoch: "t.EpochCallback", should_reset: bool
    ) -> "t.Callable[[], int]":
        """Validate the input. Return a function that runs an epoch and counts updates."""
        if not (on_epoch is None or callable(on_epoch)):
            raise_invalid_value("on_epoch", "callable", on_epoch, TypeError)
        feature_names = self._initial_names if should_reset else self._feature_names
        feature_count = self._initial_feature_count if should_reset else self._feature_count
        X, feature_names = validate_rows(X, feature_count, feature_names)
        y = self._validate_labels(y, len(X))
        if should_reset or not feature_count:
            self._reset_state(len(X[0]))
        row_count, shuffle = len(X), self.shuffle
        screening = import_screening() if should_reset else import_batch_screening(X)
        train_rows = self._make_epoch_trainer(X, y, screening)
        self._feature_names = feature_names

        def run_epoch() -> int:
            order: t.Sequence[int] = range(row_count)
            if shuffle:
                order = generate_permutation(row_count, self.seed, self._epochs_run + 1)
            update_count = train_rows(order)
            self._record_epoch(update_count)
            if on_epoch is not None:
                on_epoch(self._epochs_run, update_count)
            return update_count

        return run_epoch

    def _reset_state(self, feature_count: int) -> None:
        """Discard the fitted state. A subclass then sets its state and `_feature_count`."""
        self._feature_names, self._epochs_run = self._initial_names, 0

    def _record_epoch(self, update_count: int) -> None:
        self._epochs_run += 1

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        fields["settings"] = self._parameters
        return fields

    @classmethod
    def _create_from_fields(cls, fields: "t.Fields") -> "t.Self":
        return read_field(
            fields,
            "settings",
            lambda parameters, name: cls(**validate_type(parameters, name, dict)),
        )

    def restore_state(self, fields: "t.Fields") -> None:
        if self._feature_count:
            self._epochs_run = read_field(fields, "epochs_run", validate_int)
        super().restore_state(fields)
