"""Test the layers that need CPython or PyPy: python tests/device/desktop.py"""

from perceptron import SignPerceptron, threshold
from perceptron.evaluation import train_test_split
from perceptron.separability import decide
from perceptron.testing import check_trainer, timeout

X, Y = [[3, 0], [0, 3], [4, 1], [1, 5]], [1, -1, 1, -1]


class FakeDataFrame:
    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns

    def iter_rows(self):
        return iter(self.rows)


def fit(X, y, epochs):
    return threshold.train(X, y, epochs=epochs, threshold=0)[:2]


def describe_nontermination():
    def fit_forever(X, y):
        while X:
            y = y[::-1]

    timeout.TIMEOUT_SECONDS = 0.1
    try:
        check_trainer(fit_forever)
    except AssertionError as error:
        return str(error).split(":")[0]
    return None


rows, _, labels, _ = train_test_split(FakeDataFrame(X * 3, ["a", "b"]), Y * 3)
actual = [
    SignPerceptron()
    .fit(rows, labels)
    .predict(FakeDataFrame([x[::-1] for x in X], ["b", "a"])),
    decide([[2**53], [2**53 + 1]], [-1, 1]).separable,
    decide([[1], [2], [3]], [1, -1, 1]).overlap,
    check_trainer(fit, labels=(0, 1)),
    describe_nontermination(),
]
if actual != [Y, True, {0: 1, 1: 2, 2: 1}, None, "It does not terminate"]:
    raise AssertionError(actual)
print("desktop: 5 passed, 0 failed")
