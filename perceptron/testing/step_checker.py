"""Check one step by the states before and after it, and describe any error."""

from collections.abc import Sequence
from operator import mul, sub
from typing import Optional

from .adapter import Example, State, StepMismatch, TrainerAdapter, format_state

RELATIVE_TOLERANCE = 1e-6  # enough for float32
TIE_ADVICE = (
    "A net input of exactly 0 must count as a mistake for at least one of the labels, or "
    "weights of zero never change: test y * net <= 0, not < 0."
)


def compute_functional_margin(row: Example, state: State) -> float:
    """Return y * net input of `row` in `state`, or 0 if it is within rounding error."""
    terms = list(map(mul, row.z, state))
    return (
        sum(terms) if abs(sum(terms)) > RELATIVE_TOLERANCE * sum(map(abs, terms)) else 0.0
    )


def is_exact(state: State) -> bool:
    """Return whether a tie in `state` is exact at any floating-point precision."""
    return all((256 * value).is_integer() for value in state)


def infer_rate(row: Example, before: State, after: State) -> float:
    """Return the multiple of the signed `row` that is nearest the change of the weights."""
    projection: float = sum(map(mul, map(sub, after, before), row.x))
    return row.sign * projection / sum(value * value for value in row.x)


class StepChecker:
    """Infers a trainer's learning rate and tie rule, which must be constant."""

    def __init__(self, trainer: TrainerAdapter) -> None:
        self.trainer = trainer
        self.rate: Optional[float] = None  # the learning rate, once observed
        self.ignored_tie_signs: set[int] = set()  # labels whose ties caused no update

    def is_close(self, a: Sequence[float], b: Sequence[float]) -> bool:
        """Return whether the states `a` and `b` are equal up to rounding."""
        tolerance = RELATIVE_TOLERANCE * max(map(abs, [*a, *b])) + (self.rate or 0) / 1000
        return all(abs(p - q) <= tolerance for p, q in zip(a, b))

    def check_step(self, visits: Sequence[Example], before: State, after: State) -> None:
        """Raise AssertionError if the step on the last of `visits` is incorrect."""
        row, trainer = visits[-1], self.trainer
        reason = self.describe_step_error(row, before, after)
        if reason:
            # If the weights changed along this very row, then the step was observed.
            is_observed = compute_functional_margin(row, before) <= 0 and self.is_along_row(
                row, before, after
            )
            raise (AssertionError if is_observed else StepMismatch)(
                f"A wrong step at row {len(visits) - 1} (counting from 0): {reason}"
                f"{self.describe_truncation(visits, after)}\n"
                f"  row:    {list(row.x)}, label {trainer.labels[row.sign]!r}\n"
                f"  before: {format_state(before)}, so the net input is "
                f"{row.sign * compute_functional_margin(row, before) + 0:.6g}\n"
                f"  after:  {format_state(after)}\n"
                f"To see it, run {trainer.format_call(visits, 1)} with and without the "
                "last row."
            )

    def is_along_row(self, row: Example, before: State, after: State) -> bool:
        """Return whether the weights changed by a nonzero multiple of `row`."""
        rate = infer_rate(row, before, after)
        expected = [value + rate * z for value, z in zip(before, row.z)]
        return bool(rate) and self.is_close(after[:-1], expected[:-1])

    def describe_truncation(self, visits: Sequence[Example], state: State) -> str:
        """Return a hint if `state` suggests that the trainer truncates to integers."""
        if not any(state[:-1]):
            return ""
        if all(value.is_integer() for value in state):
            return (
                " Its weights are integers, though the rows are not: keep them in floats."
            )
        truncated = [Example(tuple(map(int, row.x)), row.sign) for row in visits]
        if self.trainer.fit_state(truncated, 1) == state:
            return " The rows' fractions make no difference to it: keep them in floats."
        return ""

    def describe_step_error(self, row: Example, before: State, after: State) -> str:
        """Return what is incorrect in the step on `row`, or an empty string."""
        functional_margin = compute_functional_margin(row, before)
        if after != before and functional_margin > 0:
            return (
                "the row was classified correctly, but the state changed. Update only on "
                "a mistake. The net input includes the bias, and any threshold must be "
                "subtracted from the bias that fit returns. If a loop leaves out the last "
                "row, each update shows here one row late."
            )
        if after != before:
            return self.describe_update_error(
                row, before, after, is_tie=not functional_margin
            )
        if functional_margin < 0:
            return (
                "the row was misclassified, but the state did not change. Check that "
                "every row is visited, that the net input includes the bias, less any "
                "threshold, and that the trainer takes the labels "
                f"{tuple(self.trainer.labels.values())}."
            )
        if not functional_margin and is_exact(before):
            self.ignored_tie_signs.add(row.sign)
        return (
            f"the state did not change. {TIE_ADVICE}"
            if len(self.ignored_tie_signs) == 2
            else ""
        )

    def describe_update_error(
        self, row: Example, before: State, after: State, is_tie: bool
    ) -> str:
        """Return how the update on `row` differs from rate * z, or an empty string."""
        *weight_changes, bias_change = map(sub, after, before)
        rate = infer_rate(row, before, after)
        expected = [value + rate * z for value, z in zip(before, row.z)]
        verb = "add rate * x to" if row.sign > 0 else "subtract rate * x from"
        rule = f"This mistake must {verb} the weights, and likewise the rate for the bias."
        if not any(weight_changes):
            return f"the weights did not change. {rule}"
        if not self.is_along_row(row, before, after):
            return f"the weights did not change by a multiple of this row. {rule}"
        if rate < 0:
            return f"the weights changed with the wrong sign. {rule}"
        if not bias_change:
            return f"the bias did not change. {rule}"
        if not self.is_close(after, expected):
            expected_change = row.sign * rate
            return (
                f"the bias changed by {bias_change:.6g}, and not by "
                f"{expected_change:.6g}. {rule}"
            )
        if is_tie:  # sign(0) is 0 in some trainers, which then take half a step
            return ""
        self.rate = self.rate or rate
        if not self.is_close(
            after, [value + self.rate * z for value, z in zip(before, row.z)]
        ):
            return (
                f"this update has a rate of {rate:.6g}, and an earlier one had "
                f"{self.rate:.6g}. The rate must not depend on the label, the time or the "
                "size of the error."
            )
        return ""

    def describe_misclassification(self, rows: Sequence[Example], state: State) -> str:
        """Return why `state` has not converged on `rows`, or an empty string."""
        functional_margins = [compute_functional_margin(row, state) for row in rows]
        if min(functional_margins) < 0:
            worst = rows[functional_margins.index(min(functional_margins))]
            return f"the row {list(worst.x)} is misclassified."
        tied_signs = {
            row.sign
            for row, functional_margin in zip(rows, functional_margins)
            if not functional_margin
        }
        if len(tied_signs) == 2 and is_exact(state):
            return f"rows of both labels are on the hyperplane. {TIE_ADVICE}"
        return ""
