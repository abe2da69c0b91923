"""Check a trainer that ignores `epochs`, and runs until it makes no mistake.

Its steps are not observable. But from zero the learning rate only scales the state (T8), so
its result must be a positive multiple of the rule's.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from .adapter import Example, State, StepMismatch, TrainerAdapter, format_state
from .datasets import MULTI_EPOCH_PAIR, list_datasets, make_label_variants
from .step_checker import compute_functional_margin

DIRECTION_TOLERANCE = 1e-4  # enough for a run in float32


class Variant(NamedTuple):
    """One variant of the learning rule."""

    tie_steps: tuple[float, float]  # the step size for a negative and a positive row
    restarts: bool  # from the first row, after each update


VARIANTS = [
    Variant(*variant)
    for variant in product([(1, 1), (1, 0), (0, 1), (0.5, 0.5)], [False, True])
]


def is_ignoring_epochs(trainer: TrainerAdapter) -> bool:
    """Return whether one epoch fits rows that need several from any initial state."""
    for rows in make_label_variants(MULTI_EPOCH_PAIR):
        state = trainer.fit_state(rows, 1)
        functional_margins = [compute_functional_margin(row, state) for row in rows]
        if min(functional_margins) < 0 or not any(functional_margins):
            return False
    return True


def check_results(trainer: TrainerAdapter) -> None:
    """Compare `trainer` with the rule.

    The shortest data sets come first, since an incorrect trainer may not terminate on
    longer ones.
    """
    variants = VARIANTS
    prefixes = [rows[:k] for rows in list_datasets() for k in range(2, len(rows) + 1)]
    for rows in [*make_label_variants(MULTI_EPOCH_PAIR), *sorted(prefixes, key=len)]:
        actual, expected = trainer.fit_state(rows, 1), replay_rule(rows, variants[0])
        variants = [
            variant
            for variant in variants
            if is_multiple(actual, replay_rule(rows, variant))
        ]
        if not variants:
            raise StepMismatch(
                f"{trainer.format_call(rows, 1)} gave {format_state(actual)}, which is no "
                f"positive multiple of {format_state(expected)}, the result of the rule "
                "from zero with the rows in order. Its single steps are not observable, "
                "since it runs until it converges."
            )


def replay_rule(rows: Sequence[Example], variant: Variant) -> State:
    """Return the state to which `variant` converges on `rows`, from zero at a rate of 1."""
    state, i, correct_count = [0.0] * len(rows[0].z), 0, 0
    while correct_count < len(rows):
        row = rows[i % len(rows)]
        functional_margin = compute_functional_margin(row, state)
        step = (
            functional_margin < 0 if functional_margin else variant.tie_steps[row.sign > 0]
        )
        state = [value + step * z for value, z in zip(state, row.z)]
        correct_count = 0 if step else correct_count + 1
        i = 0 if step and variant.restarts else i + 1
    return state


def is_multiple(a: State, b: State) -> bool:
    """Return whether the states `a` and `b` have the same direction, up to rounding."""
    norm_a, norm_b = math.hypot(*a), math.hypot(*b)
    return (
        norm_a > 0
        and math.dist([v / norm_a for v in a], [v / norm_b for v in b])
        < DIRECTION_TOLERANCE
    )
