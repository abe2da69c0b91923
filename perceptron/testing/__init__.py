"""Check another perceptron against the specification, without a test framework.

>>> from perceptron import threshold
>>> def fit(X, y, epochs):
...     weights, bias, _ = threshold.train(X, y, epochs=epochs, threshold=0.5)
...     return weights, bias - 0.5
>>> check_trainer(fit, labels=(0, 1))
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ..separability import decide
from .adapter import (
    CONVERGENCE_ONLY_ADVICE,
    Example,
    Fit,
    StepMismatch,
    TrainerAdapter,
    format_state,
)
from .datasets import MULTI_EPOCH_PAIR, list_datasets, make_label_variants
from .replay import check_results, is_ignoring_epochs
from .step_checker import StepChecker

__all__ = ["check_trainer"]

MAX_INITIAL_DISTANCE = 100  # in units of rate * radius, if the state is unobservable
PROBE_EPOCHS = 1000  # enough for a perceptron whose initial weights are small
HIDDEN_STEPS_ADVICE = (
    "It does converge, so it may be correct if it shuffles, does not take an epoch for one "
    "pass over the rows, or returns its best state and not its last."
)
IGNORED_EPOCHS_ADVICE = (
    "It does converge, so it may be correct if it starts elsewhere or selects its rows "
    "another way. Let it stop after `epochs` passes, and each step can be checked."
)


def check_trainer(
    fit: Fit, *, labels: Sequence[Any] = (-1, 1), in_order: bool = True
) -> None:
    """Raise AssertionError that describes the first error of the trainer `fit`.

    `fit(X, y, epochs)` trains a new model on lists and returns (weights, bias), with any
    threshold subtracted from the bias. `labels` are its negative and its positive label. It
    may have any constant learning rate, any rule for ties and random initial weights; or it
    may start from zero and ignore `epochs`, or be `fit(X, y)`. For any other trainer,
    `in_order=False` checks only convergence. Invalid arguments raise TypeError or
    ValueError.
    """
    if len(labels) != 2 or labels[0] == labels[1]:
        raise ValueError(
            f"labels must be the negative and the positive one, not {labels!r}"
        )
    trainer = TrainerAdapter(fit, labels)
    if not in_order:
        check_only_convergence(trainer)
        return
    check_determinism(trainer)
    if not trainer.has_epochs or is_ignoring_epochs(trainer):
        run_with_advice(check_results, trainer, IGNORED_EPOCHS_ADVICE)
    else:
        check_no_shuffle(trainer)
        run_with_advice(check_all_steps, trainer, HIDDEN_STEPS_ADVICE)


def run_with_advice(
    check: Callable[[TrainerAdapter], None], trainer: TrainerAdapter, advice: str
) -> None:
    """Run `check`. Add `advice` to a StepMismatch, but only if `trainer` converges."""
    try:
        check(trainer)
    except StepMismatch as mismatch:
        if not is_convergent(trainer):
            raise AssertionError(str(mismatch)) from None
        if trainer.has_epochs and is_batch_trainer(trainer):
            raise_unobservable(
                "the order of the rows makes no difference, as in a batch rule"
            )
        raise AssertionError(f"{mismatch}\n{advice} {CONVERGENCE_ONLY_ADVICE}") from None


def check_all_steps(trainer: TrainerAdapter) -> None:
    """Check the steps, the epochs and the convergence of `trainer` on every data set."""
    for rows in list_datasets():
        checker = StepChecker(trainer)
        check_steps(checker, rows)
        check_convergence(checker, rows, True)


def is_convergent(trainer: TrainerAdapter) -> bool:
    """Return whether `trainer` classifies every data set correctly after PROBE_EPOCHS."""
    describe_error = StepChecker(trainer).describe_misclassification
    try:
        return not any(
            describe_error(rows, trainer.fit_state(rows, PROBE_EPOCHS))
            for rows in list_datasets()
        )
    except AssertionError:
        return False


def raise_unobservable(reason: str) -> NoReturn:
    """Raise AssertionError for a trainer that may be correct, but hides its steps."""
    raise AssertionError(
        f"Its steps are not observable, since {reason}. {CONVERGENCE_ONLY_ADVICE}"
    ) from None


def check_only_convergence(trainer: TrainerAdapter) -> None:
    """Require `trainer` to classify every row of every data set correctly."""
    for rows in list_datasets():
        check_convergence(StepChecker(trainer), rows, False)


def check_determinism(trainer: TrainerAdapter) -> None:
    """Require equal results from equal calls, since a step is a difference of two calls."""
    rows = make_label_variants(MULTI_EPOCH_PAIR)[0]
    trainer.fit_state(rows, 1)  # this may load NumPy, which is seeded from then on
    if trainer.fit_state(rows, 1) != trainer.fit_state(rows, 1):
        raise_unobservable(
            f"two calls of {trainer.format_call(rows, 1)} gave different results. Begin "
            "each call with new weights, and give a seed to any generator of its own"
        )


def check_no_shuffle(trainer: TrainerAdapter) -> None:
    """Require a long run to consume as many random numbers as a short one."""
    rows = make_label_variants(MULTI_EPOCH_PAIR)[0]
    trainer.fit_state(rows, 1)
    short_run_values = trainer.next_random_values
    trainer.fit_state(rows * 3, 2)
    if trainer.next_random_values != short_run_values:
        raise_unobservable(
            "it draws random numbers as it trains, as when it shuffles the rows"
        )


def is_batch_trainer(trainer: TrainerAdapter) -> bool:
    """Return whether the result of one epoch of `trainer` ignores the row order."""
    is_close = StepChecker(trainer).is_close
    return all(
        is_close(trainer.fit_state(rows, 1), trainer.fit_state(rows[::-1], 1))
        for rows in list_datasets()
    )


def check_steps(checker: StepChecker, rows: list[Example]) -> None:
    """Check each step. One epoch on the first k rows gives the state after k steps."""
    trainer, visits = checker.trainer, rows * 3
    before = trainer.fit_state(visits[:2], 1)
    for k in range(3, len(visits) + 1):
        after = trainer.fit_state(visits[:k], 1)
        checker.check_step(visits[:k], before, after)
        before = after
        if k % len(rows) == 0:
            check_epochs(checker, rows, k // len(rows), after)


def check_epochs(
    checker: StepChecker, rows: list[Example], epochs: int, expected: list[float]
) -> None:
    """Require `epochs` epochs to give `expected`, the state for the rows repeated."""
    actual = checker.trainer.fit_state(rows, epochs)
    if not checker.is_close(actual, expected):
        raise StepMismatch(
            f"{checker.trainer.format_call(rows, epochs)} gave {format_state(actual)}, "
            f"but one epoch on these rows {epochs} times over gave "
            f"{format_state(expected)}. Each epoch must visit every row, the first "
            "included, and continue from the previous epoch's weights at the same rate. "
            "Stop early only after a whole epoch without a mistake."
        )


def check_convergence(checker: StepChecker, rows: list[Example], in_order: bool) -> None:
    """Double the epochs until all `rows` are classified correctly, up to the bound T3."""
    trainer = checker.trainer
    verdict = decide([row.x for row in rows], [row.sign for row in rows])
    assert verdict.mistake_bound is not None and verdict.radius is not None
    distance: float = MAX_INITIAL_DISTANCE
    if checker.rate:
        distance = math.hypot(*trainer.fit_state(rows, 1)) / (checker.rate * verdict.radius)
    max_epochs = int((math.sqrt(verdict.mistake_bound + 1) + distance) ** 2) + 2
    epochs = 1
    while True:
        state = trainer.fit_state(rows, epochs)
        if in_order and 3 < epochs <= 64:
            check_epochs(checker, rows, epochs, trainer.fit_state(rows * epochs, 1))
        error = checker.describe_misclassification(rows, state)
        if not error:
            return
        if epochs == max_epochs:
            raise AssertionError(
                f"It does not converge: {trainer.format_call(rows, epochs)} gave "
                f"{format_state(state)}, and {error} These rows are linearly separable, "
                "so a perceptron gets all of them correct within that many epochs. Check "
                "that the bias learns, that the net input includes the bias, and that "
                "any threshold is subtracted from the bias that fit returns."
            )
        epochs = min(2 * epochs, max_epochs)
