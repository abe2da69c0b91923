"""Errors that a port can make: for each, a fragment of naive.py and its replacement."""

import math
from array import array
from fractions import Fraction


def sum_pairwise(terms):
    half = len(terms) // 2
    return sum_pairwise(terms[:half]) + sum_pairwise(terms[half:]) if half else terms[0]


def sum_sequentially(terms, total=0):
    for term in terms:
        total = total + term
    return total


def sum_in_lanes(terms, lanes, tail=False):
    """With `tail`, the terms that fill no whole vector are added one by one at the end."""
    end = len(terms) - len(terms) % lanes if tail else len(terms)
    return sum_sequentially(
        terms[end:],
        sum_pairwise([sum_sequentially(terms[k:end:lanes]) for k in range(lanes)]),
    )


def sum_compensated(terms):
    total = compensation = 0
    for term in terms:
        new = total + (term - compensation)
        compensation, total = (new - total) - (term - compensation), new
    return total


def multiply_add_fused(a, b, c):
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    return float(exact) if float in (type(a), type(b), type(c)) else int(exact)


def to_float32(value):
    return array("f", [value])[0] if isinstance(value, float) else value


def to_int32(value):
    return (value + 2**31) % 2**32 - 2**31 if isinstance(value, int) else value


HELPERS = {
    f.__name__: f
    for f in (
        sum_pairwise,
        sum_sequentially,
        sum_in_lanes,
        sum_compensated,
        multiply_add_fused,
        to_float32,
        to_int32,
    )
}
HELPERS["math"] = math
TERMS = "[p * q for p, q in zip(w, x)]"
SUM, ADD = "return total + b", "total = total + w[j] * x[j]"
THRESHOLD_TEST = (
    'compute_net_input(self.weights, self.bias, x) >= self.parameters["threshold"]'
)
NET = "compute_net_input(self.weights, self.bias, x)"
THETA = 'self.parameters["threshold"]'
SIGN_TEST = f"y * {NET} <= margin"
WEIGHT_UPDATE = "self.weights[j] + step * x[j]"
ORDER = 'order = shuffle_indexes(len(X), self.parameters["seed"], self.epochs_run + 1)'
CYCLE = 'if not s["shuffle"] and (self.weights, self.bias) == saved_state:'
INITIAL_SAVE = "saved_state, next_save_epoch = (self.weights, self.bias), 1"
SAVE_TEST = "if self.epochs_run == next_save_epoch:"
EPOCH_LIMIT = 's["max_epochs"] is not None and self.epochs_run >= s["max_epochs"]'
UPDATE_LIMIT = 's["max_updates"] is not None and self.updates > s["max_updates"]'
START = 'generate_normals(count, s["seed"])'
EPOCH_LOOP = "while self.partial_fit(X, y) > 0:"
SUM_UPDATE = "self.sum, self.summed = self.compute_sum(visited), visited"
COMPETING_CLASS = "max(others, key=lambda k: scores[k], default=None)"
CHANGES = "[(true_class, 1), (competing_class, -1)]"
MARGIN_TEST = "scores[competing_class] + m >= scores[true_class]"

PORT_MUTANTS = {
    # The net input.
    "right to left": (SUM, f"return sum_sequentially({TERMS}[::-1]) + b"),
    "pairwise": (SUM, f"return sum_pairwise({TERMS}) + b"),
    **{
        f"{lanes} lanes{', then the tail' * tail}": (
            SUM,
            f"return sum_in_lanes({TERMS}, {lanes}, {tail}) + b",
        )
        for lanes in (2, 4, 8, 16, 32)
        for tail in (False, True)
    },
    "Kahan's method": (SUM, f"return sum_compensated({TERMS}) + b"),
    "an exact sum": (SUM, f"return math.fsum({TERMS}) + b"),
    "smallest terms first": (SUM, f"return sum_sequentially(sorted({TERMS}, key=abs)) + b"),
    "the bias first": (SUM, f"return sum_sequentially({TERMS}, b)"),
    "a fused net input": (ADD, "total = multiply_add_fused(w[j], x[j], total)"),
    "a sum in single precision": (ADD, "total = to_float32(total + w[j] * x[j])"),
    "a sum in 32 bits": (ADD, "total = to_int32(total + w[j] * x[j])"),
    "threshold: the bias first": (
        THRESHOLD_TEST,
        f"compute_net_input([self.bias, *self.weights], 0, [1, *x]) >= {THETA}",
    ),
    "threshold: right to left": (
        THRESHOLD_TEST,
        f"compute_net_input(self.weights[::-1], self.bias, x[::-1]) >= {THETA}",
    ),
    "θ folded into the bias": (
        THRESHOLD_TEST,
        f"compute_net_input(self.weights, self.bias - {THETA}, x) >= 0",
    ),
    "the bias moved across": (
        THRESHOLD_TEST,
        f"compute_net_input(self.weights, 0, x) >= {THETA} - self.bias",
    ),
    "sign: the bias first": (
        SIGN_TEST,
        "y * compute_net_input([self.bias, *self.weights], 0, [1, *x]) <= margin",
    ),
    "predicting adds otherwise": (
        f"{NET} >= 0",
        "compute_net_input(self.weights[::-1], self.bias, x[::-1]) >= 0",
    ),
    # Ties and updates.
    "a tie is no mistake": (SIGN_TEST, f"y * {NET} < margin"),
    "a mistake is a wrong prediction": (SIGN_TEST, "self.predict_one(x) != y"),
    "a tolerance": (SIGN_TEST, f"y * {NET} <= margin + 1e-12"),
    "sign: a tie predicts -1": (f"{NET} >= 0", f"{NET} > 0"),
    "threshold: a tie predicts 0": (THRESHOLD_TEST, f"{NET} > {THETA}"),
    "no threshold": (THRESHOLD_TEST, f"{NET} >= 0"),
    "a double step": ('["learning_rate"] * e\n', '["learning_rate"] * 2 * e\n'),
    "a fused update": (WEIGHT_UPDATE, "multiply_add_fused(step, x[j], self.weights[j])"),
    "weights in single precision": (WEIGHT_UPDATE, f"to_float32({WEIGHT_UPDATE})"),
    "a bias without the rate": ("self.bias + step", "self.bias + e"),
    "a batch in the file's order": (
        "corrections = list(corrections)",
        "corrections = sorted(corrections)",
    ),
    "a batch from its end": (
        "corrections = list(corrections)",
        "corrections = list(corrections)[::-1]",
    ),
    "no batch": ("corrections = list(corrections)", "pass"),
    # The margin.
    "no margin": (SIGN_TEST, f"y * {NET} <= 0"),
    "a row on the margin passes": (SIGN_TEST, f"y * {NET} < margin or y * {NET} <= 0"),
    "a margin times the rate": (
        SIGN_TEST,
        SIGN_TEST + ' * self.parameters["learning_rate"]',
    ),
    "a margin for one label": (SIGN_TEST, SIGN_TEST + " * (y > 0)"),
    "a margin in predicting": (f"{NET} >= 0", f'{NET} >= self.parameters.get("margin", 0)'),
    "averaged: no margin": ("scores[0] <= m", "scores[0] <= 0"),
    "classes: no margin": (MARGIN_TEST, MARGIN_TEST.replace(" + m", "")),
    "classes: a margin for each hyperplane": (
        MARGIN_TEST,
        MARGIN_TEST.replace("+ m", "+ 2 * m"),
    ),
    "classes: the scores are subtracted": (
        MARGIN_TEST,
        "scores[true_class] - scores[competing_class] <= m",
    ),
    # The order of rows, and the start.
    "streams from 0": (ORDER, ORDER.replace(" + 1", "")),
    "one order for all epochs": (ORDER, ORDER.replace("self.epochs_run + 1", "1")),
    "the inverse order": (
        ORDER,
        ORDER + "; order = [order.index(i) for i in range(len(X))]",
    ),
    "the last order shuffled again": (
        ORDER,
        ORDER
        + "; order = self.last = [getattr(self, 'last', range(len(X)))[i] for i in order]",
    ),
    "a shuffle from the end": (
        "zip(range(1, n), iter_random_states",
        "zip(range(n - 1, 0, -1), iter_random_states",
    ),
    "no row stays in place": ("s % (i + 1)", "s % i"),
    "a seed of 32 bits": ("word % M", "word % 2**32 % M"),
    "a reciprocal": ("393210) / 6553600", "393210) * (1 / 6553600)"),
    "the bias drawn last": (START, f"({START} * 2)[count - 1 : -1]"),
    "a given bias draws nothing": (
        START,
        f'([0] * (s["bias"] is not None) + {START})[:count]',
    ),
    "given weights zero the bias": (
        "self.bias = b if",
        'self.bias = (0 if s["weights"] else b) if',
    ),
    # Stopping.
    "no cycle check": (CYCLE, "if False:"),
    "a cycle check under shuffling": (
        CYCLE,
        "if (self.weights, self.bias) == saved_state:",
    ),
    "a cycle of the weights alone": (
        CYCLE,
        'if not s["shuffle"] and self.weights == saved_state[0]:',
    ),
    "a cycle of the bias alone": (
        CYCLE,
        'if not s["shuffle"] and self.bias == saved_state[1]:',
    ),
    "the epoch limit before the cycle": (CYCLE, f"{CYCLE[:-1]} and not ({EPOCH_LIMIT}):"),
    "the update limit before the cycle": (CYCLE, f"{CYCLE[:-1]} and not ({UPDATE_LIMIT}):"),
    "the kept state starts at zero": (
        INITIAL_SAVE,
        "saved_state, next_save_epoch = ([0] * self.width, 0), 1",
    ),
    "the start is not kept": (INITIAL_SAVE, "saved_state, next_save_epoch = None, 1"),
    "the first epoch is not kept": (INITIAL_SAVE, INITIAL_SAVE[:-1] + "2"),
    "each epoch is kept": (SAVE_TEST, "if True:"),
    "an epoch too many": ('self.epochs_run >= s["max', 'self.epochs_run > s["max'),
    "an update too few": ('self.updates > s["max', 'self.updates >= s["max'),
    "the limit before the epoch with no update": (
        EPOCH_LOOP,
        f"{EPOCH_LOOP[:-1]} or ({EPOCH_LIMIT}):",
    ),
    "done when no error is left": (
        EPOCH_LOOP,
        f"{EPOCH_LOOP[:-1]} and any(map(self.compute_error, X, y)):",
    ),
    "converged when no error is left": (
        "= mistakes == 0",
        "= not any(map(self.compute_error, X, y))",
    ),
    "errors left, not mistakes made": (
        "self.errors.append(mistakes)",
        "self.errors.append(sum(e != 0 for e in map(self.compute_error, X, y)))",
    ),
    "threshold: stops at convergence": (
        "                self.partial_fit(X, y)\n",
        "                if not self.partial_fit(X, y): break\n",
    ),
    # Averaging and many classes.
    "the state before each row": (SUM_UPDATE, SUM_UPDATE.replace("visited", "visited + 1")),
    "the start counts as a state": ("s / visited for", "s / (visited + 1) for"),
    "a mean by reciprocal": ("s / visited for", "s * (1 / visited) for"),
    "the last state left out": (
        "for s in self.compute_sum(visited)]",
        "for s in self.sum]",
    ),
    "a sum row by row": (
        "s + (visited - self.summed) * v",
        "sum_sequentially([v] * (visited - self.summed), s)",
    ),
    "every hyperplane summed at each update": (
        "for k, e in changes:",
        "for k, e in changes + [(k, 0) for k in range(len(self.hyperplanes)) if changes]:",
    ),
    "averaged: a tie is no mistake": ("scores[0] <= m", "scores[0] < m"),
    "averaged: a tie predicts -1": ("scores[0] >= 0", "scores[0] > 0"),
    "classes as first seen": ("sorted(set(y))", "list(dict.fromkeys(y))"),
    "the last competing class of a tie": (
        COMPETING_CLASS,
        COMPETING_CLASS.replace("others", "others[::-1]"),
    ),
    "the last class of a tie": (
        "scores.index(max(scores))",
        "-1 - scores[::-1].index(max(scores))",
    ),
    "a tie with the competing class is no mistake": (
        MARGIN_TEST,
        MARGIN_TEST.replace(">=", ">"),
    ),
    "the competing class loses nothing": (CHANGES, "[(true_class, 1)]"),
    "every competing class loses": (
        CHANGES,
        "[(true_class, 1)] + [(k, -1) for k in others if scores[k] >= scores[true_class]]",
    ),
}
