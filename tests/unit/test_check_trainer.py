"""`check_trainer` accepts correct perceptrons, and names the error of an incorrect one."""

import math
import random
import sys
import threading
import time
from array import array

import pytest

from perceptron import SignPerceptron, ThresholdPerceptron, sign, threshold
from perceptron.testing import check_trainer, datasets, replay, timeout

from ..support.helpers import clause, fit_and_get_status

TRAINER_SOURCE = """
def fit(X, y, epochs):
    w, b, rate = [0.0] * len(X[0]), 0.0, 0.1
    for epoch in range(epochs):
        mistakes = 0
        for x, t in list(zip(X, y)):
            net = sum(p * q for p, q in zip(w, x)) + b
            if t * net <= 0:
                w = [p + rate * t * q for p, q in zip(w, x)]
                b += rate * t
                mistakes += 1
        if not mistakes:
            break
    return w, b
"""
ZEROS, TEST, ROWS = "[0.0] * len(X[0]), 0.0", "if t * net <= 0:", "list(zip(X, y))"
SHUFFLED = "random.Random(epoch).sample(list(zip(X, y)), len(X))"
IGNORE_EPOCHS = "range(epochs)", "range(10**4)"
RESTART_AFTER_UPDATE = "mistakes += 1", "mistakes += 1\n" + 16 * " " + "break"


def make_trainer(*changes):
    code, names = TRAINER_SOURCE, {"random": random, "array": array, "math": math}
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert code.count(old) == 1
        code = code.replace(old, new)
    exec(code, names)
    return names["fit"]


def make_initial_state_edit(seed, spread):
    draws = f"random.Random({seed}).uniform(-{spread}, {spread})"
    return ZEROS, f"[{draws} / (j + 1) for j in range(len(X[0]))], -{draws}"


CORRECT_VARIANTS = {
    "as in the spec": (),
    "a tie is positive": (TEST, "if (1 if net >= 0 else -1) != t:"),
    "a tie is negative": (TEST, "if (1 if net > 0 else -1) != t:"),
    "half a step at a tie": (TEST, "t -= (net > 0) - (net < 0)\n            if t:"),
    "never stops early": ("if not mistakes:", "if False:"),
    "single precision": ("mistakes += 1", "mistakes, w = 1, array('f', w)"),
    "changes its input": ("    return w, b", "    X.clear()\n    return w, b"),
}


@clause("V3")
@pytest.mark.parametrize(("index", "name"), list(enumerate(CORRECT_VARIANTS)))
@pytest.mark.parametrize(("offset", "rate"), list(enumerate(["1", "0.01", "1 / 3"])))
def test_accepts_any_rate_tie_rule_and_initial_state(index, name, offset, rate):
    """The cases cover every pair of variant, rate and initial state."""
    states = [(), make_initial_state_edit(1, 0.01), make_initial_state_edit(2, 1)]
    edits = *CORRECT_VARIANTS[name], "0.1\n", rate + "\n", *states[(index + offset) % 3]
    assert check_trainer(make_trainer(*edits)) is None


@clause("V3")
def test_accepts_the_package_classes():
    def fit_sign_class(X, y, epochs):
        model = SignPerceptron(max_epochs=epochs)
        fit_and_get_status(model, X, [1 if t == "yes" else -1 for t in y])
        return model.weights, model.bias

    def fit_threshold_class(X, y, epochs):
        model = ThresholdPerceptron(epochs=epochs).fit(X, y)
        return model.weights, model.bias - model.threshold

    assert check_trainer(fit_sign_class, labels=("no", "yes")) is None
    assert check_trainer(fit_threshold_class, labels=(0, 1)) is None


@clause("V3")
def test_accepts_and_restores_the_global_generator():
    before = random.getstate()
    assert (
        check_trainer(
            make_trainer(ZEROS, "[random.random() for _ in X[0]], random.random()")
        )
        is None
    )
    with pytest.raises(AssertionError, match="raised"):
        check_trainer(lambda *_: random.random() / 0)
    assert random.getstate() == before


@clause("V3")
@pytest.mark.parametrize(
    "name", [name for name in CORRECT_VARIANTS if name != "never stops early"]
)
@pytest.mark.parametrize(
    "order", [(), RESTART_AFTER_UPDATE], ids=["goes on", "begins again"]
)
def test_accepts_a_trainer_that_ignores_epochs(name, order):
    assert (
        check_trainer(make_trainer(*IGNORE_EPOCHS, *order, *CORRECT_VARIANTS[name])) is None
    )


@clause("V3")
def test_accepts_sign_train():
    assert check_trainer(lambda X, y, _: sign.train(X, y, learning_rate=0.01)) is None


LOGISTIC = TEST, "t *= (1 - math.tanh(t * net)) / 2\n            if epoch < 300:"


@clause("V3")
def test_accepts_logistic_regression_only_out_of_order():
    with pytest.raises(AssertionError, match="no positive multiple"):
        check_trainer(make_trainer(*IGNORE_EPOCHS, *LOGISTIC))
    assert check_trainer(make_trainer(*IGNORE_EPOCHS, *LOGISTIC), in_order=False) is None


@clause("V3")
def test_reports_a_mutant_before_it_fails_to_terminate():
    epoch_guard = "            break", "            break\n        assert epoch < 999"
    with pytest.raises(AssertionError, match="no positive multiple"):
        check_trainer(make_trainer(*IGNORE_EPOCHS, *epoch_guard, "b += rate * t", "pass"))


def test_replay_has_no_tie_except_at_zero(monkeypatch):
    def compute_checked_margin(row, state):
        product = math.sumprod(row.z, state)
        assert abs(product) > 0.1 or not any(state)
        return product

    monkeypatch.setattr(replay, "compute_functional_margin", compute_checked_margin)
    for rows in [
        *datasets.make_label_variants(datasets.MULTI_EPOCH_PAIR),
        *datasets.list_datasets(),
    ]:
        for variant in replay.VARIANTS:
            assert all(
                any(replay.replay_rule(rows[:k], variant)) for k in range(2, len(rows) + 1)
            )


def fit_in_batches(X, y, epochs):
    fit_threshold_class = [max(t, 0) for t in y]
    return threshold.train(X, fit_threshold_class, epochs=epochs, batch=True, threshold=0)[
        :2
    ]


@clause("V3")
@pytest.mark.parametrize(
    ("fit", "reason"),
    [
        (make_trainer(ROWS, SHUFFLED), "may be correct if it shuffles"),
        (
            make_trainer(ROWS, f"random.sample({ROWS}, len(X))"),
            "^Its steps .* random numbers",
        ),
        (
            make_trainer(*make_initial_state_edit(None, 1)),
            "^Its steps .* different results",
        ),
        (fit_in_batches, "^Its steps .* batch rule"),
        (
            make_trainer(*IGNORE_EPOCHS, *make_initial_state_edit(1, 1)),
            "may be correct if it starts elsewhere",
        ),
    ],
    ids=["its own shuffle", "shuffled", "its own start", "batch", "no epochs, and a start"],
)
def test_explains_unobservable_steps(fit, reason):
    with pytest.raises(AssertionError, match=reason + ".*pass in_order=False"):
        check_trainer(fit)
    assert check_trainer(fit, in_order=False) is None


# The expected message, and the source edit.
MUTANTS = {
    "a tie is not a mistake": ("not < 0", TEST, "if t * net < 0:"),
    "no bias": ("the bias did not change", "b += rate * t", "pass"),
    "bias the wrong way": ("the bias changed by", "b += rate", "b -= rate"),
    "bias without the rate": ("the bias changed by", "b += rate * t", "b += t"),
    "weights the wrong way": ("the wrong sign", "p + rate", "p - rate"),
    "no x": ("not change by a multiple of this row", "* t * q", "* t"),
    "weights overwritten": ("multiple of this row", "p + rate * t", "rate * t"),
    "no bias in the net": ("includes the bias", "zip(w, x)) + b", "zip(w, x))"),
    "always updates": ("classified correctly", TEST, "if True:"),
    "a hidden threshold": ("any threshold", "x)) + b", "x)) + b - 0.5"),
    "one label only": ("misclassified, but the state", TEST, "if t > 0 >= net:"),
    "skips the last row": ("leaves out the last row", ROWS, ROWS + "[:-1]"),
    "skips the first row": ("the first included", ROWS, ROWS + "[1:]"),
    "rate by error": (
        "size of the error",
        TEST,
        TEST + "\n" + 16 * " " + "rate = 1 + abs(net)",
    ),
    "rate decays": (
        "at the same rate",
        "mistakes = 0",
        "mistakes, rate = 0, rate / 2",
    ),
    "starts each epoch anew": (
        "continue from",
        "mistakes = 0",
        f"mistakes, w, b = 0, {ZEROS}",
    ),
    "stops too early": ("Stop early only", "if not mistakes:", "if t * net > 0:"),
    "ten epochs at most": ("times over", "range(epochs)", "range(min(epochs, 10))"),
    "returns in the loop": ("times over", "if not mistakes:", "if True:"),
    "weights in integers": (
        "in floats",
        "p + rate * t * q for",
        "int(p + t * q) for",
        "0.1\n",
        "1\n",
    ),
    "rows in integers": (
        "in floats",
        ROWS,
        "[(list(map(int, x)), t) for x, t in zip(X, y)]",
    ),
    "drops rows with a 0": (
        "every row is visited",
        ROWS,
        "[p for p in zip(X, y) if all(p[0])]",
    ),
    "labels by turns": ("A wrong step", ROWS, "list(zip(X, y[:2] * len(X)))"),
    "exits": ("raised SystemExit", "    return w, b", "    raise SystemExit(0)"),
    "crashes": ("raised IndexError", "    return w, b", "    return w[9], b"),
    "no bias returned": ("must return .weights, bias.", "return w, b", "return w"),
    "NaN": ("finite", "return w, b", "return w, float('nan')"),
}


@clause("V3")
@pytest.mark.parametrize("name", MUTANTS)
def test_names_the_error_of_each_mutant(name):
    message, *change = MUTANTS[name]
    with pytest.raises(AssertionError, match=message):
        check_trainer(make_trainer(*change))


EPOCH_MUTANTS = {"ten epochs at most", "starts each epoch anew"}


@clause("V3")
@pytest.mark.parametrize("name", [name for name in MUTANTS if name not in EPOCH_MUTANTS])
def test_rejects_each_mutant_that_ignores_epochs(name):
    with pytest.raises(AssertionError):
        check_trainer(make_trainer(*MUTANTS[name][1:], "range(epochs)", "range(200)"))


@clause("V3")
@pytest.mark.parametrize(
    "name", ["a tie is not a mistake", "no bias", "ten epochs at most"]
)
def test_reports_nonconvergence_out_of_order(name):
    with pytest.raises(AssertionError, match="does not converge"):
        check_trainer(make_trainer(*MUTANTS[name][1:]), in_order=False)


@pytest.mark.parametrize(
    ("fit", "labels", "kind"),
    [
        (None, (0, 1), TypeError),
        (fit_in_batches, (1, 1), ValueError),
        (fit_in_batches, [1], ValueError),
    ],
)
def test_rejects_invalid_arguments(fit, labels, kind):
    with pytest.raises(kind, match="must be"):
        check_trainer(fit, labels=labels)


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(timeout, "TIMEOUT_SECONDS", 0.01)


def fit_in_a_generator(X, y):
    return sum(1 for _ in iter(int, 1))


def fit_and_catch_exceptions(X, y):
    while True:
        try:
            sum(map(len, X))
        except Exception:
            continue


NEVER_STOP = "for epoch in range(epochs):", "while True:"


@clause("V3")
@pytest.mark.usefixtures("short_timeout")
@pytest.mark.parametrize("in_order", [True, False])
@pytest.mark.parametrize(
    "fit",
    [
        make_trainer(*NEVER_STOP, "p + rate", "p - rate", "b += rate", "b -= rate"),
        fit_in_a_generator,
        fit_and_catch_exceptions,
    ],
    ids=["inverted sign", "generator", "catches exceptions"],
)
def test_reports_a_nonterminating_trainer_with_its_data(fit, in_order):
    previous = sys.gettrace(), threading.enumerate()
    with pytest.raises(AssertionError, match=r"not terminate: fit\(\[\[.*\]\], \[-?1, "):
        check_trainer(fit, in_order=in_order)
    assert (sys.gettrace(), threading.enumerate()) == previous


@clause("V3")
@pytest.mark.usefixtures("short_timeout")
def test_accepts_a_trainer_that_is_slower_than_the_timeout():
    delays, fit = [0.03] * 3, make_trainer()

    def fit_slowly(X, y, epochs):
        time.sleep(delays.pop() if delays else 0)
        return fit(X, y, epochs)

    assert check_trainer(fit_slowly) is None


@clause("V3")
def test_accepts_trainers_of_two_arguments():
    fit = make_trainer(*NEVER_STOP, "y, epochs):", "y):")
    assert check_trainer(fit) is check_trainer(sign.train) is None


@clause("V3")
@pytest.mark.parametrize(
    "name",
    ["no bias", "bias without the rate", "weights the wrong way", "no x", "rate by error"],
)
def test_omits_the_advice_that_cannot_explain_the_error(name):
    with pytest.raises(AssertionError) as caught:
        check_trainer(make_trainer(*MUTANTS[name][1:]))
    assert "in_order" not in str(caught.value)
