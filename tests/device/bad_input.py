"""Test the input validation on any Python, without pytest: python
tests/device/bad_input.py
"""

import builtins
from array import array

from perceptron import SignPerceptron, ThresholdPerceptron

NAN, INF = float("nan"), float("inf")
HUGE = 1.0
while HUGE * 4 != INF:  # near the largest float, whatever its width
    HUGE *= 2
NUMBER = "must be an int, float or Fraction, not"
OVERFLOW = "a net input or weight overflowed or is NaN"
ONE_DIMENSIONAL = (
    "row 0 must be a list (X needs the shape (rows, features); for one "
    "feature, pass [[v] for v in X]), not 1"
)

BAD_ROWS = [
    ([1], ValueError, " must be of length 2, not 1"),
    ([1, 2, 3], ValueError, " must be of length 2, not 3"),
    ([], ValueError, " must be of length 2, not 0"),
    (7, ValueError, " must be a list, not 7"),
    (None, TypeError, " must be a list, not None"),
    ("12", TypeError, " must be a list, not '12'"),
    (b"12", TypeError, " must be a list, not b'12'"),
    ({0: 1}, TypeError, " must be a list, not {0: 1}"),
    ({1}, TypeError, " must be a list, not {1}"),
    ([1, "2"], TypeError, ", column 1 %s '2'" % NUMBER),
    ([1, "x" * 99], TypeError, ", column 1 %s '%s" % (NUMBER, "x" * 59)),
    ([None, 1], TypeError, ", column 0 %s None" % NUMBER),
    ([1, [2]], TypeError, ", column 1 %s [2]" % NUMBER),
    ([1, NAN], ValueError, ", column 1 must be finite, not nan"),
    ((INF, -INF), ValueError, ", column 0 must be finite, not inf"),
    ([10**400, -INF], ValueError, ", column 1 must be finite, not -inf"),
]
if hasattr(builtins, "frozenset"):  # small builds lack these two
    BAD_ROWS.append(
        (builtins.frozenset([1]), TypeError, " must be a list, not frozenset({1})")
    )
if hasattr(builtins, "complex"):
    BAD_ROWS.append(([1, builtins.complex(0, 2)], TypeError, ", column 1 %s 2j" % NUMBER))
BAD_PARAMETERS = [
    ("learning_rate", 0, ValueError, " must be above 0, not 0"),
    ("learning_rate", -0.5, ValueError, " must be above 0, not -0.5"),
    ("learning_rate", NAN, ValueError, " must be finite, not nan"),
    ("learning_rate", "1", TypeError, " %s '1'" % NUMBER),
    ("margin", -1, ValueError, " must be at least 0, not -1"),
    ("margin", INF, ValueError, " must be finite, not inf"),
    ("margin", "1", TypeError, " %s '1'" % NUMBER),
    ("bias", INF, ValueError, " must be finite, not inf"),
    ("weights", [], ValueError, " must be one or more numbers, not []"),
    ("weights", 3, ValueError, " must be a list, not 3"),
    ("weights", [0, NAN], ValueError, ", column 1 must be finite, not nan"),
    ("shuffle", "no", TypeError, " must be True or False, not 'no'"),
    ("seed", -1, ValueError, " must be at least 0, not -1"),
    ("seed", None, TypeError, " must be an int, not None"),
    ("max_epochs", 0, ValueError, " must be at least 1, not 0"),
    ("max_updates", -1, ValueError, " must be at least 0, not -1"),
    ("max_updates", 1.5, TypeError, " must be an int, not 1.5"),
    ("epochs", 0, ValueError, " must be at least 1, not 0"),
    ("epochs", True, TypeError, " must be an int, not True"),
    ("threshold", NAN, ValueError, " must be finite, not nan"),
    ("batch", 1, TypeError, " must be True or False, not 1"),
]


def assert_equal(actual, expected):
    if actual != expected:  # not `assert`, which -O removes
        raise AssertionError("%r is not %r" % (actual, expected))


def assert_raises(error_type, message, call, *args, **options):
    try:
        call(*args, **options)
    except Exception as error:
        assert_equal((type(error), str(error)), (error_type, message))
    else:
        raise AssertionError("no error: " + message)


def assert_rejects(model, error_type, message, method, *args, **options):
    before = model.to_dict()
    assert_raises(error_type, message, getattr(model, method), *args, **options)
    assert_equal(model.to_dict(), before)


def list_batch_methods(model):
    return ["fit", "partial_fit", "score"] + ["loss"] * hasattr(model, "loss")


def make_fitted_model(trainer, weights=(0.0, -1)):
    return trainer(weights=weights).partial_fit([[1, 2]], [1])


def check_bad_rows(trainer):
    for model in (
        make_fitted_model(trainer),
        trainer(weights=[1, 0]),
        make_fitted_model(trainer, [0.5, 0.5]),
    ):
        assert_rejects_bad_rows(model, trainer)


def assert_rejects_bad_rows(model, trainer):
    for x, error_type, suffix in BAD_ROWS:
        for method in list_batch_methods(model):
            assert_rejects(model, error_type, "row 1" + suffix, method, [[5, 5], x], [1, 1])
        for method in ("predict", "decision_function"):
            assert_rejects(model, error_type, "row 1" + suffix, method, iter([[5, 5], x]))
        assert_rejects(model, error_type, "the row" + suffix, "predict_one", x)
        assert_rejects(model, error_type, "the row" + suffix, "learn_one", x, 1)
        assert_rejects(trainer(), error_type, "row 1" + suffix, "fit", [[5, 5], x], [1, 1])
        if "length" not in suffix:
            assert_rejects(trainer(), error_type, "the row" + suffix, "learn_one", x, 1)


def check_bad_shapes(trainer):
    model = make_fitted_model(trainer)
    for method in list_batch_methods(model):
        for X, y, error_type, message in [
            ([], [], ValueError, "X has no rows"),
            ([[1, 2]], [1, 1], ValueError, "X has 1 rows but y has 2 labels"),
            ([[1, 2], [1, 2]], [1], ValueError, "X has 2 rows but y has 1 labels"),
            ([[1]], [1], ValueError, "row 0 must be of length 2, not 1"),
            ([1, 2], [1, 1], ValueError, ONE_DIMENSIONAL),
            (None, [1], TypeError, "X must be a list, not None"),
            ([[1, 2]], 1, ValueError, "y must be a list, not 1"),
            ([[1, 2]], {1}, TypeError, "y must be a list, not {1}"),
        ]:
            assert_rejects(model, error_type, message, method, X, y)
    message = "row 0 must be one or more numbers, not []"
    assert_rejects(trainer(), ValueError, message, "fit", [[]], [1])
    message = "on_epoch must be callable, not 3"
    assert_rejects(model, TypeError, message, "fit", [[1, 2]], [1], on_epoch=3)
    assert_equal(model.predict([]), [])


def check_bad_labels(trainer):
    model = make_fitted_model(trainer)
    negative, other = (-1, 0) if trainer is SignPerceptron else (0, -1)
    expected = " must be %d or 1" % negative
    advice = " (use [1 if v == %s else %d for v in y])"
    for y, error_type, suffix, advice_text in [
        (other, ValueError, ", not %d" % other, advice % (0, negative)),
        (0.5, ValueError, ", not 0.5", advice % (0.5, negative)),
        ("1", TypeError, " %s '1'" % NUMBER, None),
        (None, TypeError, " %s None" % NUMBER, None),
        (NAN, ValueError, " must be finite, not nan", None),
    ]:
        for method in list_batch_methods(model):
            message = (
                "the label of row 1"
                + (expected + advice_text if advice_text else "")
                + suffix
            )
            assert_rejects(model, error_type, message, method, [[1, 2]] * 2, [negative, y])
        message = "the label of row 0" + (expected if advice_text else "") + suffix
        for x in ([1, 2], [-9, 9]):
            assert_rejects(model, error_type, message, "learn_one", x, y)
    message = "the label of row 2" + expected + ", not 2"
    assert_rejects(model, ValueError, message, "fit", [[1, 2]] * 3, [negative, 1, 2])


def check_bad_parameters(trainer):
    known = trainer().to_dict()["settings"]
    for name, value, error_type, suffix in BAD_PARAMETERS:
        if name in known or (name == "margin" and trainer is SignPerceptron):
            assert_raises(error_type, name + suffix, trainer, **{name: value})


def check_read_only(trainer):
    model = make_fitted_model(trainer)
    before = model.to_dict()
    for name in list(before["settings"]) + [
        "threshold",
        "updates",
        "epochs_run",
        "converged",
    ]:
        try:
            setattr(model, name, getattr(model, name))
        except AttributeError:
            assert_equal(hasattr(model, name), True)
        else:
            raise AssertionError(name + " can be assigned")
    assert_equal(model.to_dict(), before)


def check_no_weights(trainer):
    message = "the model has no weights: call fit first"
    assert_rejects(trainer(), ValueError, message, "predict", [[1]])
    assert_rejects(trainer(bias=1), ValueError, message, "predict_one", [1])


def check_overflow(trainer):
    for start, x in [
        ({"weights": [HUGE, HUGE]}, [8, -8]),  # a net input of NaN
        ({"weights": [-HUGE, 0]}, [8, 0]),
        ({"weights": [0, -1], "learning_rate": HUGE}, [8, 1]),  # a weight
        ({"weights": [-HUGE, 0], "bias": HUGE, "learning_rate": 3 * HUGE}, [1, 0]),  # bias
    ]:
        model = trainer(**start)
        assert_rejects(model, OverflowError, OVERFLOW, "learn_one", x, 1)
        assert_rejects(model, OverflowError, OVERFLOW, "fit", [x], [1])
    model = trainer(weights=[HUGE], bias=0)
    assert_rejects(model, OverflowError, OVERFLOW, "predict_one", [8])
    assert_rejects(model, OverflowError, OVERFLOW, "predict", [[8]])
    if hasattr(model, "loss"):
        assert_rejects(model, OverflowError, OVERFLOW, "loss", [[1]] * 8, [-1] * 8)
    # Large values are valid: only the sum of such a row is infinite.
    assert_equal(trainer(weights=[0] * 4, bias=1).predict([[HUGE] * 4]), [1])
    assert_equal(
        trainer(weights=[0] * 4, bias=-1, learning_rate=1).learn_one([HUGE] * 4, 1), True
    )
    assert_equal(trainer(weights=[1], bias=0).predict([[10**400]]), [1])


def check_accepted_forms(trainer):
    X, y = [[0, 1], [1, 0], [1, 1]], [1, -1 if trainer is SignPerceptron else 0, 1]
    parameters = {"learning_rate": 1, "weights": (0, 0), "bias": 0}

    def iter_shared_buffer(buffer):
        for x in X:
            buffer[0], buffer[1] = x
            yield buffer

    expected = trainer(**parameters).fit(X, y).to_dict()
    for rows, labels in [
        (tuple(tuple(x) for x in X), tuple(y)),
        ([array("h", x) for x in X], array("b", y)),
        ([X[0], iter(X[1]), iter(X[2])], iter(y)),
        (iter_shared_buffer([0, 0]), [float(t) for t in y]),
        (iter_shared_buffer(array("i", [0, 0])), [True, y[1], True]),
        ([[bool(v) for v in x] for x in X], y),
    ]:
        actual = trainer(**parameters).fit(rows, labels).to_dict()
        assert_equal((actual, actual["exact"]), (expected, expected["exact"]))
    model = trainer(**parameters)
    assert_equal(model.learn_one((True, 2), 1.0), True)
    assert_equal(repr((model.weights, model.bias)), "([1, 2], 1)")
    assert_equal(model.learn_one(iter([-1, -2]), 1), True)
    assert_equal(model.learn_one([True, 0], y[1]), True)
    assert_equal(repr((model.weights, model.bias)), "([-1, 0], 1)")


CHECKS = [value for name, value in sorted(globals().items()) if name.startswith("check_")]

if __name__ == "__main__":
    for check in CHECKS:
        check(SignPerceptron)
        check(ThresholdPerceptron)
    print("input checks: %d passed, 0 failed" % (2 * len(CHECKS)))
