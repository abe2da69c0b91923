"""The averaged perceptron (Freund and Schapire, 1999), for data that is not separable.

A state is added to a running sum only when an update replaces it, times the number of steps
for which it was current. So a correct row costs nothing, and rounding does not depend on
where an epoch ends or a model is saved.
"""

from . import sign
from ._classes.base import make_parameter_property
from ._classes.binary import BinaryClassifier
from ._classes.serialization import raise_invalid_field, read_field, validate_type
from ._classes.validation import (
    INT_OR_FLOAT,
    copy_with_names,
    validate_number,
    validate_numbers,
)
from .linalg import add_scaled_vector, validate_int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._classes import hints as t


class WeightAverager:
    """A hyperplane's `w` and `b`, and their sum over the first `summed_steps` steps.

    A step is one row visited. An instance is replaced and never mutated. If `state_sum` is
    empty, it does not average.
    """

    def __init__(
        self, w: "t.Vector", b: "t.Number", state_sum: "t.Vector", summed_steps: int
    ) -> None:
        self.w, self.b, self.state_sum, self.summed_steps = w, b, state_sum, summed_steps
        self.cached_mean: tuple[int, t.Hyperplane] = -1, ((), 0, 0)  # with its step count

    @classmethod
    def from_zero(cls, feature_count: int, average: bool) -> "t.Self":
        """Return the averager of a hyperplane that has been zero at every step."""
        return cls([0] * feature_count, 0, [0] * (feature_count + 1) if average else [], 0)

    def replace_state(
        self, w: "t.Vector", b: "t.Number", step_count: int
    ) -> "WeightAverager":
        """Return the averager after an update to (w, b), preceded by `step_count` steps."""
        return WeightAverager(w, b, self.compute_sum(step_count), step_count)

    def compute_sum(self, step_count: int) -> "t.Vector":
        """Return the sums of the weights and of the bias over `step_count` steps."""
        return add_scaled_vector(
            self.state_sum, step_count - self.summed_steps, list(self.w) + [self.b]
        )

    def compute_mean(self, step_count: int) -> "t.Hyperplane":
        """Return the mean (w, b) over `step_count` steps, and a threshold of 0."""
        cached_step_count, mean = self.cached_mean
        if cached_step_count != step_count:
            if not (step_count and self.state_sum):
                return self.w, self.b, 0
            total = self.compute_sum(step_count)
            divisor: t.Number = step_count
            for value in total:
                if type(value) not in INT_OR_FLOAT:
                    divisor += 0 * value  # one Fraction keeps them all exact
            means = [value / divisor for value in total]
            mean = means[:-1], means[-1], 0
            self.cached_mean = step_count, mean
        return mean

    def to_fields(self) -> "t.Fields":
        """Return this hyperplane's fields of the serialized format."""
        return {
            "rule": {"weights": self.w, "bias": self.b},
            "past": {"sum": self.state_sum, "rows": self.summed_steps},
        }

    @classmethod
    def from_fields(cls, fields: "t.Fields", average: bool) -> "t.Self":
        """Return the averager whose `to_fields` returned `fields`, or raise ValueError."""
        rule = read_field(fields, "rule", validate_type, dict)
        past = read_field(fields, "past", validate_type, dict)
        w = read_field(rule, "weights", validate_numbers)
        b = read_field(rule, "bias", validate_number)
        total = read_field(past, "sum", validate_numbers) if average else []
        if average and len(total) != len(w) + 1:
            raise_invalid_field("past")
        return cls(w, b, total, read_field(past, "rows", validate_int))


def find_position(order: "t.Sequence[int]", row_index: int, start: int) -> int:
    """Return the position of `row_index` in `order`, which is `start` or later."""
    return order.index(row_index, start) if isinstance(order, list) else row_index


class AveragedPerceptron(BinaryClassifier):
    """Runs the sign rule for `epochs` epochs, and predicts with the mean of its states.

    On data that is not linearly separable the rule never converges, but its mean does.
    `weights` and `bias` are the mean of the states after every step. The mean can
    misclassify a row after an epoch with no update, so there is no `converged`.

    >>> model = AveragedPerceptron(epochs=1, shuffle=False).fit([[4], [-2]], [1, 1])
    >>> model.weights, model.bias  # the mean of (4, 1) and (2, 2)
    ([3.0], 1.5)
    """

    kind = "AveragedPerceptron"
    epochs: "t.Parameter[int]" = make_parameter_property("epochs")
    _repr_attributes = ("weights", "bias", "updates", "epochs_run")
    _state: "tuple[t.Vector, t.Number, int, WeightAverager]"

    def __init__(
        self,
        *,
        learning_rate: "t.Scalar" = 1,
        margin: "t.Scalar" = 0,
        epochs: int = 10,
        shuffle: bool = True,
        seed: int = 0,
    ) -> None:
        epochs = validate_int(epochs, "epochs", 1)
        super().__init__(learning_rate, shuffle, seed, {"epochs": epochs}, margin, epochs)

    @property
    def weights(self) -> "list[t.Number] | None":
        """The mean weights, or None until the number of features is known."""
        w, _, _ = self._compute_mean()
        return copy_with_names(w, self._feature_names) or None

    @property
    def bias(self) -> "t.Number":
        """The mean bias."""
        _, b, _ = self._compute_mean()
        return b

    def get_hyperplanes(self) -> "list[t.Hyperplane]":
        return [self._compute_mean()]

    def _compute_mean(self) -> "t.Hyperplane":
        return self._state[3].compute_mean(self._step_count)

    def predict_one(self, x: "t.Row") -> int:
        mean = self._state[3].compute_mean(self._step_count)
        return 1 if self._compute_net_input(mean, x) >= 0 else -1

    def _apply_rule(
        self,
        X: "t.Rows",
        y: "t.Vector",
        rows: "t.Iterable[int]",
        w: "t.Vector",
        b: "t.Number",
    ) -> "t.Steps":
        return sign.rule(X, y, rows, w, b, self._learning_rate, self._margin)

    def _train_rows(
        self, rule: "t.Rule", X: "t.Rows", y: "t.Vector", order: "t.Sequence[int]"
    ) -> int:
        w, b, previous_count, averager = self._state
        updates, first_step, position = previous_count, self._step_count, 0
        for row_index, w, b in rule(X, y, order, w, b):
            position, updates = find_position(order, row_index, position), updates + 1
            averager = averager.replace_state(w, b, first_step + position)
            self._step_count = first_step + position + 1
            self._state = w, b, updates, averager
        self._step_count = first_step + len(order)
        if not self._has_float_state:
            self._set_state(*self._state)
        return updates - previous_count

    def _reset_state(self, feature_count: int) -> None:
        super()._reset_state(feature_count)
        averager = WeightAverager.from_zero(feature_count, True)
        self._set_state(averager.w, averager.b, 0, averager)

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        averager, step_count = self._state[3], self._step_count
        fields.update(weights=self.weights, bias=self.bias, updates=self.updates)
        fields["epochs_run"] = self._epochs_run
        if averager.w:
            fields["rows_visited"] = step_count
            fields.update(averager.to_fields())
        return fields

    def restore_state(self, fields: "t.Fields") -> None:
        if fields.get("weights") is not None:
            averager = WeightAverager.from_fields(fields, True)
            step_count = read_field(
                fields, "rows_visited", validate_int, averager.summed_steps
            )
            updates = read_field(fields, "updates", validate_int)
            self._set_state(averager.w, averager.b, updates, averager)
            self._step_count = step_count
            # The mean is saved only for readers. It must agree with the sums, but with a
            # tolerance, since a platform with other floats rounds the division differently.
            w = read_field(fields, "weights", validate_numbers)
            b = read_field(fields, "bias", validate_number)
            mean_w, mean_b, _ = self._compute_mean()
            pairs: list[t.Any] = list(zip(w, mean_w)) + [(b, mean_b)]
            magnitude = max(abs(mean_value) for _, mean_value in pairs)
            if len(w) != len(mean_w) or any(
                10_000 * abs(p - q) > magnitude for p, q in pairs
            ):
                raise_invalid_field(
                    "weights and bias", " are not the mean of rule and past"
                )
            averager.cached_mean = step_count, (w, b, 0)
        super().restore_state(fields)
