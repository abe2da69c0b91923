"""The joint multiclass rule, which is the sign rule on Kesler's construction."""

from .._classes.base import BasePerceptron, make_parameter_property
from .._classes.serialization import (
    raise_invalid_field,
    read_field,
    validate_list,
    validate_type,
)
from ..averaged import WeightAverager, find_position
from ..linalg import (
    add_scaled_vector,
    ensure_finite,
    net_input,
    validate_bool,
    validate_int,
)
from . import labels
from .argmax import ArgmaxClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._classes import hints as t

    HyperplaneUpdate = tuple[int, t.Vector, t.Number]  # class index, new w, new b
    States = list[tuple[t.Vector, t.Number]]


def apply_joint_rule(
    X: "t.Rows",
    y: "t.Sequence[int]",
    row_indexes: "t.Iterable[int]",
    hyperplanes: "States",
    learning_rate: "t.Number",
    margin: "t.Number",
) -> "t.Iterator[tuple[int, list[HyperplaneUpdate]]]":
    """Visit `row_indexes`, and yield (row index, changes) after each update.

    `y` has indexes into `hyperplanes`. A row causes an update unless its true class's score
    exceeds every other by more than `margin`. `changes` has (class index, w, b) for the
    true class and for the highest-scoring competing class.
    """
    for i in row_indexes:
        x, true_class = list(X[i]), y[i]  # a list is the fastest to index
        scores = [net_input(w, b, x) for w, b in hyperplanes]
        true_score = scores.pop(true_class)
        if scores and max(scores) + margin >= true_score:
            competing_class = scores.index(max(scores))
            if competing_class >= true_class:  # its index before the pop
                competing_class += 1
            changes = []
            for k, step in ((true_class, learning_rate), (competing_class, -learning_rate)):
                w, b = hyperplanes[k]
                hyperplanes[k] = w, b = (
                    add_scaled_vector(w, step, x),
                    ensure_finite(b + step),
                )
                changes.append((k, w, b))
            yield i, changes


class MulticlassPerceptron(BasePerceptron, ArgmaxClassifier):
    """One hyperplane for each class. Predicts the first class with the highest score.

    Unlike `OneVsRest`, it can learn a class that lies between two others:

    >>> X, y = [[-2], [0], [2]], ["cold", "mild", "hot"]
    >>> MulticlassPerceptron().fit(X, y).predict(X)
    ['cold', 'mild', 'hot']
    """

    kind = "MulticlassPerceptron"
    epochs: "t.Parameter[int]" = make_parameter_property("epochs")
    average: "t.Parameter[bool]" = make_parameter_property("average")
    _repr_attributes = ("classes", "weights", "bias", "updates", "epochs_run")
    # The classes, their averagers, the update count and the step count.
    _state: "tuple[list[t.Any], list[WeightAverager], int, int]"

    def __init__(
        self,
        *,
        learning_rate: "t.Scalar" = 1,
        margin: "t.Scalar" = 0,
        epochs: int = 10,
        shuffle: bool = True,
        seed: int = 0,
        average: bool = True,
    ) -> None:
        """With `average` it predicts with the mean of all states, else with the last."""
        epochs = validate_int(epochs, "epochs", 1)
        parameters = {"epochs": epochs, "average": validate_bool(average, "average")}
        super().__init__(learning_rate, shuffle, seed, parameters, margin, epochs)

    @property
    def classes(self) -> "list[t.Any]":
        """The labels seen so far, sorted."""
        classes, _, _, _ = self._state
        return list(classes)

    @property
    def weights(self) -> "list[list[t.Number]]":
        """The weights of each of `classes`."""
        return [list(w) for w, _, _ in self.get_hyperplanes()]

    @property
    def bias(self) -> "list[t.Number]":
        """The bias of each of `classes`."""
        return [b for _, b, _ in self.get_hyperplanes()]

    @property
    def updates(self) -> int:
        """The number of updates: one for each mistake, or row within the margin."""
        _, _, updates, _ = self._state
        return updates

    def get_hyperplanes(self) -> "list[t.Hyperplane]":
        _, averagers, _, step_count = self._state
        return [averager.compute_mean(step_count) for averager in averagers]

    def _validate_labels(self, y: "t.Classes", row_count: int) -> "list[t.Any]":
        return labels.validate_labels(y, row_count)

    def _make_epoch_trainer(
        self, X: "t.Rows", y: "t.Sequence[t.Any]", screening: "t.Any"
    ) -> "t.EpochTrainer":
        classes, averagers, updates, step_count = self._state
        if not set(y) <= set(classes):
            averager_by_class = dict(zip(classes, averagers))
            zero = WeightAverager.from_zero(self._feature_count, self.average)
            classes = labels.merge_classes(classes, y)
            self._state = (
                classes,
                [averager_by_class.get(c, zero) for c in classes],
                updates,
                step_count,
            )
        screener = screening and screening.Screener(X, self._learning_rate, self._margin)
        return lambda order: self._train_rows(X, y, order, screener)

    def _train_rows(
        self,
        X: "t.Rows",
        y: "t.Sequence[t.Any]",
        order: "t.Sequence[int]",
        screener: "t.Any",
    ) -> int:
        classes, averagers, previous_count, first_step = self._state
        index_by_class = {label: k for k, label in enumerate(classes)}
        class_indexes = [index_by_class[label] for label in y]
        hyperplanes = [(averager.w, averager.b) for averager in averagers]
        rows = order
        if screener:
            rows = screener.iter_multiclass_candidates(class_indexes, order, hyperplanes)
        updates, position = previous_count, 0
        for row_index, changes in apply_joint_rule(
            X, class_indexes, rows, hyperplanes, self._learning_rate, self._margin
        ):
            position, updates = find_position(order, row_index, position), updates + 1
            averagers = list(averagers)
            for k, w, b in changes:
                averagers[k] = averagers[k].replace_state(w, b, first_step + position)
            self._state = classes, averagers, updates, first_step + position + 1
        self._state = classes, averagers, updates, first_step + len(order)
        return updates - previous_count

    def _reset_state(self, feature_count: int) -> None:
        super()._reset_state(feature_count)
        self._state, self._feature_count = ([], [], 0, 0), feature_count

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        classes, averagers, updates, step_count = self._state
        fields.update(classes=labels.encode_classes(classes), updates=updates)
        fields.update(epochs_run=self._epochs_run, rows_visited=step_count)
        fields["planes"] = [averager.to_fields() for averager in averagers] or None
        return fields

    def restore_state(self, fields: "t.Fields") -> None:
        if fields.get("planes"):
            saved = read_field(fields, "planes", validate_list, validate_type, dict)
            averagers = [
                WeightAverager.from_fields(averager, self.average) for averager in saved
            ]
            if len({len(averager.w) for averager in averagers}) > 1:
                raise_invalid_field("planes", " differ in length")
            self._feature_count = len(averagers[0].w)
            self._state = (
                read_field(fields, "classes", labels.decode_classes, len(averagers)),
                averagers,
                read_field(fields, "updates", validate_int),
                read_field(
                    fields,
                    "rows_visited",
                    validate_int,
                    max(averager.summed_steps for averager in averagers),
                ),
            )
        super().restore_state(fields)
