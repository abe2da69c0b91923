"""The two binary trainers as classes. Their rules are in sign.py and threshold.py."""

from .. import sign, threshold
from ..linalg import ensure_finite, net_input, validate_bool, validate_int, validate_limits
from .base import BasePerceptron, make_parameter_property
from .prng import generate_normal_values
from .serialization import raise_invalid_field, read_field, validate_list
from .validation import (
    INT_OR_FLOAT,
    convert_row_to_list,
    copy_with_names,
    extract_rows,
    get_feature_names,
    import_batch_screening,
    validate_binary_labels,
    validate_number,
    validate_numbers,
    validate_row,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from abc import abstractmethod

    from . import hints as t


class BinaryClassifier(BasePerceptron):
    """Trains one hyperplane with a subclass's `_apply_rule`, and predicts two classes.

    The state is one tuple that starts with (weights, bias, updates), and is replaced and
    never mutated. So after a KeyboardInterrupt or an overflow, all of it belongs to the
    same update.
    """

    negative = -1  # the label that is not 1
    _threshold: "t.Number" = 0
    _is_batch = False
    _step_count: int  # of rows visited. Only a subclass that averages keeps it exact.
    _state: "tuple[t.Any, ...]"

    if TYPE_CHECKING:

        @abstractmethod
        def get_hyperplanes(self) -> "list[t.Hyperplane]":
            """Return a list of the one hyperplane between the classes, uncopied."""

        @abstractmethod
        def _apply_rule(
            self,
            X: "t.Rows",
            y: "t.Vector",
            rows: "t.Iterable[int]",
            w: "t.Vector",
            b: "t.Number",
        ) -> "t.Steps":
            """Apply this model's learning rule to the row indexes `rows`."""

        @abstractmethod
        def _train_rows(
            self, rule: "t.Rule", X: "t.Rows", y: "t.Vector", order: "t.Sequence[int]"
        ) -> int:
            """Apply `rule` to the row indexes in `order`. Return the number of updates."""

    @property
    def updates(self) -> int:
        """The number of updates: one for each mistake, or row within the margin."""
        updates: int = self._state[2]
        return updates

    @property
    def threshold(self) -> "t.Number":
        """The minimum net input that predicts 1."""
        return self._threshold

    @property
    def classes(self) -> "list[int]":
        """The two labels."""
        return [self.negative, 1]

    def predict_one(self, x: "t.Row") -> int:
        """Return the predicted label of the row `x`."""
        net = self._compute_net_input(self._state, x)
        return 1 if net >= self._threshold else self.negative

    def predict(self, X: "t.Table") -> "list[int]":
        """Return the predicted label of each row of `X`."""
        rows, _ = extract_rows(X, self._feature_names)
        threshold, negative = self._threshold, self.negative
        screening = import_batch_screening(rows)
        if not screening:
            return [
                1 if net >= threshold else negative for net in self.decision_function(rows)
            ]
        hyperplanes = self.get_hyperplanes()

        def predict_exactly(x: "t.Row", row_index: int) -> int:
            net = self._compute_net_input(hyperplanes[0], x, row_index)
            return 1 if net >= threshold else negative

        labels: list[int] = screening.predict_rows(
            hyperplanes, self.classes, rows, predict_exactly
        )
        return labels

    def decision_function(self, X: "t.Table") -> "list[t.Number]":
        """Return the net input of each row of `X`."""
        rows, _ = extract_rows(X, self._feature_names)
        (hyperplane,) = self.get_hyperplanes()
        return [self._compute_net_input(hyperplane, x, i) for i, x in enumerate(rows)]

    def score(self, X: "t.Table", y: "t.Labels") -> float:
        """Return the accuracy on the rows `X` with the labels `y`."""
        predictions = self.predict(X)
        return sum(
            a == b for a, b in zip(predictions, self._validate_labels(y, len(predictions)))
        ) / len(predictions)

    def _validate_labels(self, y: "t.Classes", row_count: int) -> "t.Sequence[int]":
        return validate_binary_labels(y, row_count, self.negative)

    # The next two methods are the fast path for single rows: a correctly classified row
    # costs one net input. `BasePerceptron.learn_one` gives the same results without them.

    def learn_one(self, x: "t.Row", y: object) -> bool:
        if not self._feature_count or type(y) is not int or (y != 1 and y != self.negative):
            return super().learn_one(x, y)
        if type(x) is not list:
            updated = self.learn_one(convert_row_to_list(x, self._feature_names), y)
            self._feature_names = self._feature_names or get_feature_names(x)
            return updated
        net = self._compute_net_input(self._state, x)
        if net > self._upper_margin if y == 1 else net < self._lower_margin:
            self._step_count += 1  # strictly outside the margin; the rule decides a tie
            return False
        return (
            self._train_rows(self._apply_rule, (validate_row(x, 0, None),), (y,), (0,)) > 0
        )

    def _compute_net_input(
        self, state: "t.Sequence[t.Any]", x: "t.Any", row_index: "int | None" = None
    ) -> "t.Number":
        """Validate the row `x`, and return its net input for `state`: (w, b, ...)."""
        if type(x) is not list:
            if hasattr(x, "get_values_by_name"):
                x = x.get_values_by_name(self._feature_names)
                return self._compute_net_input(state, x, row_index)
        elif len(x) == self._feature_count:
            # Only ints sum to an int. A product with a float weight is a built-in float, or
            # raises, or has a third-party type that propagates to the net input.
            try:
                if type(x[0]) in INT_OR_FLOAT and (
                    self._has_float_state or type(sum(x)) is int
                ):
                    net = net_input(state[0], state[1], x)
                    if type(net) is float or type(net) is int:
                        return net
            except Exception:
                pass  # the full validation names the cause
        feature_count = self._feature_count or self.get_feature_count()  # which raises
        x = validate_row(x, feature_count, self._feature_names, row_index)
        return net_input(state[0], state[1], x)

    def _make_epoch_trainer(
        self, X: "t.Rows", y: "t.Vector", screening: "t.Any"
    ) -> "t.EpochTrainer":
        rule = self._apply_rule
        if screening:
            parameters = self._learning_rate, self._margin, self._threshold, self._is_batch
            rule = screening.RowScreener(rule, X, y, *parameters)
        return lambda order: self._train_rows(rule, X, y, order)

    def _reset_state(self, feature_count: int) -> None:
        super()._reset_state(feature_count)
        self._step_count = 0
        self._upper_margin = self._threshold + self._margin  # exact, as one of the two is 0
        self._lower_margin = self._threshold - self._margin

    def _set_state(self, *state: "t.Any") -> None:
        """Replace the state, and record whether it is in floats, which updates preserve."""
        w, b = state[:2]
        self._state, self._feature_count = state, len(w)
        self._has_float_state = (
            set(map(type, w)) == {float}
            and type(b) in INT_OR_FLOAT
            and type(self._learning_rate) in INT_OR_FLOAT
        )


class LastIteratePerceptron(BinaryClassifier):
    """Predicts with the state after the last update."""

    _repr_attributes = ("weights", "bias", "updates", "epochs_run", "converged")
    _state: "tuple[t.Vector, t.Number, int]"
    _updates_before_epoch: int  # before the last completed epoch

    @property
    def weights(self) -> "list[t.Number] | None":
        """A copy of the weights, or None until the number of features is known."""
        w, _, _ = self._state
        return copy_with_names(w, self._feature_names) or None

    @property
    def bias(self) -> "t.Number":
        """The bias."""
        _, b, _ = self._state
        return b

    @property
    def converged(self) -> bool:
        """Whether the last epoch made no update, and none has followed."""
        return self._updates_before_epoch == self.updates

    def get_hyperplanes(self) -> "list[t.Hyperplane]":
        w, b, _ = self._state
        return [(w, b, self._threshold)]

    def _train_rows(
        self, rule: "t.Rule", X: "t.Rows", y: "t.Vector", order: "t.Sequence[int]"
    ) -> int:
        w, b, previous_count = self._state
        updates = previous_count
        for _, w, b in rule(X, y, order, w, b):
            updates += 1
            self._state = w, b, updates
        if not self._has_float_state:
            self._set_state(w, b, updates)
        return updates - previous_count

    def _set_initial_state(
        self, weights: "t.Row | None", bias: "t.Scalar | None"
    ) -> "t.Fields":
        """Validate and store the initial `weights` and `bias`. Return them by name."""
        w = None if weights is None else validate_numbers(weights, "weights")
        b = None if bias is None else validate_number(bias, "bias")
        self._initial_state = w, b
        self._initial_names = getattr(weights, "feature_names", None)
        return {"weights": w, "bias": b}

    def _get_default_state(self, length: int) -> "t.Vector":
        """Return `length` default initial values: the bias, and then the weights."""
        return [0] * length

    def _reset_state(self, feature_count: int) -> None:
        self._updates_before_epoch = -1
        super()._reset_state(feature_count)
        default = self._get_default_state(1 + feature_count)
        w, b = self._initial_state
        self._set_state(w or default[1:], default[0] if b is None else b, 0)

    def _record_epoch(self, updates: int) -> None:
        super()._record_epoch(updates)
        self._updates_before_epoch = self.updates - updates

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        fields.update(weights=self.weights, bias=self.bias, updates=self.updates)
        fields.update(epochs_run=self._epochs_run, converged=self.converged)
        return fields

    def restore_state(self, fields: "t.Fields") -> None:
        if fields.get("weights") is not None:
            w = read_field(fields, "weights", validate_numbers)
            if len(w) != (self._feature_count or len(w)):
                raise_invalid_field("weights")
            b = read_field(fields, "bias", validate_number)
            self._set_state(w, b, read_field(fields, "updates", validate_int))
        super().restore_state(fields)
        if read_field(fields, "converged", validate_bool) and self._epochs_run:
            self._updates_before_epoch = self.updates


class SignPerceptron(LastIteratePerceptron):
    """Labels -1 and +1. Predicts +1 when w.x + b >= 0.

    >>> SignPerceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    <SignPerceptron weights=[1, 1] bias=-3 updates=7 epochs_run=6 converged=True>
    """

    kind = "SignPerceptron"
    max_epochs: "t.Parameter[int | None]" = make_parameter_property("max_epochs")
    max_updates: "t.Parameter[int | None]" = make_parameter_property("max_updates")

    def __init__(
        self,
        *,
        learning_rate: "t.Scalar" = 1,
        margin: "t.Scalar" = 0,
        max_epochs: "int | None" = 100_000,
        max_updates: "int | None" = 1_000_000,
        weights: "t.Row | None" = None,
        bias: "t.Scalar | None" = None,
        shuffle: bool = False,
        seed: int = 0,
    ) -> None:
        """`weights` and `bias` are the initial state, zero by default.

        A limit of None is no limit.
        """
        max_epochs, max_updates = validate_limits(max_epochs, max_updates)
        parameters = self._set_initial_state(weights, bias)
        parameters.update(max_epochs=max_epochs, max_updates=max_updates)
        super().__init__(learning_rate, shuffle, seed, parameters, margin)

    def _apply_rule(
        self,
        X: "t.Rows",
        y: "t.Vector",
        rows: "t.Iterable[int]",
        w: "t.Vector",
        b: "t.Number",
    ) -> "t.Steps":
        return sign.rule(X, y, rows, w, b, self._learning_rate, self._margin)

    def fit(
        self, X: "t.Table", y: "t.Classes", *, on_epoch: "t.EpochCallback" = None
    ) -> "t.Self":
        """Train from the initial state until an epoch makes no update.

        Return the model, or raise NotConverged at a cycle or a limit.
        """
        run_epoch = self._prepare_training(X, y, on_epoch, True)
        saved_state: object = (self.weights, self.bias)
        limits = self.max_epochs, self.max_updates
        while run_epoch():
            w, b, updates = self._state
            epoch = self._epochs_run
            has_cycled = (w, b) == saved_state and not self.shuffle
            limit = sign.find_reached_limit(epoch, updates, *limits)
            if has_cycled or limit:
                reason = "reached %s" % limit
                advice = "center the features, or pass None for the limit"
                if has_cycled:
                    reason, advice = "the weights cycle", "standardize the features"
                error = sign.NotConverged(
                    "%s after %d epochs and %d updates. If separability.decide finds the "
                    "data linearly separable, %s; otherwise use AveragedPerceptron"
                    % (reason, epoch, updates, advice)
                )
                error.model, error.cycled = self, has_cycled
                raise error
            # Brent's method: save the state at each power of 2
            if epoch & (epoch - 1) == 0:
                saved_state = w, b
        return self

    def loss(self, X: "t.Table", y: "t.Labels") -> "t.Number":
        """Return the perceptron loss: minus the sum of y * net input over the mistakes."""
        net_inputs = self.decision_function(X)
        total: t.Number = 0
        for net, label in zip(net_inputs, self._validate_labels(y, len(net_inputs))):
            total -= min(0, label * net)
        return ensure_finite(total)


class ThresholdPerceptron(LastIteratePerceptron):
    """Labels 0 and 1. Predicts 1 when w.x + b >= threshold.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> ThresholdPerceptron().fit(X, [0, 0, 0, 1]).predict(X)
    [0, 0, 0, 1]
    """

    kind = "ThresholdPerceptron"
    negative = 0
    epochs: "t.Parameter[int]" = make_parameter_property("epochs")
    batch: "t.Parameter[bool]" = make_parameter_property("batch")

    def __init__(
        self,
        *,
        learning_rate: "t.Scalar" = 0.01,
        epochs: int = 100,
        threshold: "t.Scalar" = 0.5,
        batch: bool = False,
        weights: "t.Row | None" = None,
        bias: "t.Scalar | None" = None,
        shuffle: bool = False,
        seed: int = 0,
    ) -> None:
        """`weights` and `bias` are the initial state, by default drawn from `seed`."""
        parameters = self._set_initial_state(weights, bias)
        parameters["epochs"] = epochs = validate_int(epochs, "epochs", 1)
        parameters["threshold"] = self._threshold = validate_number(threshold, "threshold")
        parameters["batch"] = self._is_batch = validate_bool(batch, "batch")
        self._errors: list[int] = []  # valid up to `epochs_run`
        super().__init__(learning_rate, shuffle, seed, parameters, epochs=epochs)

    @property
    def errors(self) -> "list[int]":
        """The number of mistakes made during each epoch."""
        return self._errors[: self._epochs_run]

    def _apply_rule(
        self,
        X: "t.Rows",
        y: "t.Vector",
        rows: "t.Iterable[int]",
        w: "t.Vector",
        b: "t.Number",
    ) -> "t.Steps":
        rate = self._learning_rate
        return threshold.rule(X, y, rows, w, b, rate, self._threshold, self._is_batch)

    def _get_default_state(self, length: int) -> "t.Vector":
        return generate_normal_values(length, self.seed)

    def _record_epoch(self, updates: int) -> None:
        if len(self._errors) > self._epochs_run:  # a copy or an earlier fit added more
            self._errors = self.errors
        self._errors.append(updates)
        super()._record_epoch(updates)

    def to_fields(self) -> "t.Fields":
        fields = super().to_fields()
        fields["errors"] = self.errors
        return fields

    def restore_state(self, fields: "t.Fields") -> None:
        super().restore_state(fields)
        errors = self._errors = read_field(fields, "errors", validate_list, validate_int)
        has_final_errors = self.converged and errors[-1:] != [0]
        if (
            len(errors) != self._epochs_run
            or sum(errors) > self.updates
            or has_final_errors
        ):
            raise_invalid_field("errors")
