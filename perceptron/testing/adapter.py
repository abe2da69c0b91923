"""Call the trainer under test, and format its arguments and results."""

import inspect
import math
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..linalg import to_builtin
from .timeout import LoopTimeout, call_with_timeout

Fit = Callable[..., tuple[Any, Any]]  # fit(X, y, epochs) or fit(X, y)
State = list[float]  # the weights, then the bias

CONVERGENCE_ONLY_ADVICE = (
    "To check only that it converges, pass in_order=False. That is weaker: logistic "
    "regression passes it too."
)
MAX_LINES, MAX_LINES_PER_STEP = 50_000, 100  # in one call frame, before the timeout starts


class StepMismatch(AssertionError):
    """A difference from the rule that a correct trainer with hidden steps may show."""


class Example(NamedTuple):
    """A row `x`, and the `sign` of its label: -1 or +1."""

    x: tuple[float, ...]
    sign: int

    @property
    def z(self) -> list[float]:
        """The vector that a mistake adds to the state, at a learning rate of 1."""
        return [self.sign * value for value in (*self.x, 1)]


class TrainerAdapter:
    """Wraps `fit(X, y, epochs)`, whose negative and positive label are `labels`."""

    def __init__(self, fit: Fit, labels: Sequence[Any]) -> None:
        self.fit, self.labels = fit, {-1: labels[0], 1: labels[1]}
        self.has_epochs = can_accept(fit, 3)
        if not (self.has_epochs or can_accept(fit, 2)):
            raise TypeError(
                f"fit must be a function fit(X, y, epochs) or fit(X, y), not {fit!r}"
            )
        # of the global generators, after the last call
        self.next_random_values: list[float] = []

    def build_arguments(
        self, rows: Sequence[Example]
    ) -> tuple[list[list[float]], list[Any]]:
        """Return `rows` as new lists X and y, which the trainer may mutate."""
        return [list(row.x) for row in rows], [self.labels[row.sign] for row in rows]

    def format_call(self, rows: Sequence[Example], epochs: int) -> str:
        """Return the source code of the call on `rows` for `epochs` epochs."""
        X, y = self.build_arguments(rows)
        return f"fit({X}, {y}, {epochs})" if self.has_epochs else f"fit({X}, {y})"

    def fit_state(self, rows: Sequence[Example], epochs: int) -> State:
        """Train on `rows` for `epochs` epochs, and return the weights and bias as floats.

        Raise AssertionError if the trainer raises, hangs, or returns an invalid result.
        """
        X, y = self.build_arguments(rows)
        arguments = [[list(map(float, x)) for x in X], y] + [epochs] * self.has_epochs
        max_lines = MAX_LINES + MAX_LINES_PER_STEP * epochs * len(rows)
        try:
            with set_temporary_seed() as generators:
                result = call_with_timeout(lambda: self.fit(*arguments), max_lines)
                self.next_random_values = [generator.random() for generator in generators]
        except LoopTimeout as timeout:
            raise AssertionError(
                f"It does not terminate: {self.format_call(rows, epochs)} was interrupted "
                f"at {timeout}. These rows are linearly separable, so a perceptron "
                "converges on them. Check the sign of the update, that the bias is "
                "updated, and the loop's condition."
            ) from None
        except (Exception, SystemExit) as error:
            raise AssertionError(
                f"{self.format_call(rows, epochs)} raised {error!r}."
            ) from error
        try:
            w, b = map(flatten_numbers, result)
        except (TypeError, ValueError):
            w = b = []
        if (len(w), len(b)) != (len(X[0]), 1) or not all(map(math.isfinite, w + b)):
            raise AssertionError(
                f"{self.format_call(rows, epochs)} returned {repr(result)[:200]}. It must "
                "return (weights, bias): one finite weight for each feature, and one "
                "finite number."
            )
        return w + b


def can_accept(function: Any, argument_count: int) -> bool:
    """Return whether `function` accepts `argument_count` positional arguments."""
    try:
        inspect.signature(function).bind(*[None] * argument_count)
    except TypeError:
        return False
    except ValueError:  # a compiled function may have no signature
        pass
    return True


@contextmanager
def set_temporary_seed() -> Iterator[list[Any]]:
    """Seed `random`, and NumPy's global generator if it is loaded; then restore them."""
    numpy = getattr(sys.modules.get("numpy"), "random", None)
    python_state, numpy_state = random.getstate(), numpy and numpy.get_state(legacy=False)
    generators = [random, numpy] if numpy else [random]
    try:
        for generator in generators:
            generator.seed(0)
        yield generators
    finally:
        random.setstate(python_state)
        if numpy:
            numpy.set_state(numpy_state)


def flatten_numbers(value: Any) -> list[float]:
    """Return the numbers in `value`, which is a scalar, a list or an array."""
    value = to_builtin(value)
    if isinstance(value, (list, tuple)):
        return [number for item in value for number in flatten_numbers(item)]
    return [float(value)]


def format_state(state: Sequence[float]) -> str:
    """Return `state` as text."""
    *w, b = (f"{value + 0:.6g}" for value in state)
    return f"weights [{', '.join(w)}] and bias {b}"
