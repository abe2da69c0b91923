"""The textbook loops on lists, with no validation. They run on any Python."""

import random


def fit_sign(X, y, rate, epochs):
    w, b = [0.0] * len(X[0]), 0.0
    for _ in range(epochs):
        for x, t in zip(X, y):
            if t * (sum(p * q for p, q in zip(w, x)) + b) <= 0:
                w = [p + rate * t * q for p, q in zip(w, x)]
                b += rate * t
    return w, b


def fit_threshold(X, y, rate, epochs):
    w, b = [0.0] * len(X[0]), 0.0
    for _ in range(epochs):
        for x, t in zip(X, y):
            e = t - (sum(p * q for p, q in zip(w, x)) + b >= 0.5)
            if e:
                w = [p + rate * e * q for p, q in zip(w, x)]
                b += rate * e
    return w, b


def iter_row_orders(count, epochs, shuffle):
    order = list(range(count))
    for _ in range(epochs):
        if shuffle:
            random.shuffle(order)
        yield order


def fit_averaged(X, y, shuffle):
    """The usual method, which updates the sums only on a mistake."""
    w, b, u, c, step_count = [0.0] * len(X[0]), 0.0, [0.0] * len(X[0]), 0.0, 0
    for order in iter_row_orders(len(X), 10, shuffle):
        for i in order:
            x, t = X[i], y[i]
            if t * (sum(p * q for p, q in zip(w, x)) + b) <= 0:
                w = [p + t * q for p, q in zip(w, x)]
                u = [p + step_count * t * q for p, q in zip(u, x)]
                b, c = b + t, c + step_count * t
            step_count += 1
    return [p - q / step_count for p, q in zip(w, u)], b - c / step_count


def fit_multiclass(X, y, shuffle):
    """The joint rule, without averaging."""
    classes = range(max(y) + 1)
    W, B = [[0.0] * len(X[0]) for _ in classes], [0.0 for _ in classes]
    for order in iter_row_orders(len(X), 10, shuffle):
        for i in order:
            x, true_class = X[i], y[i]
            scores = [sum(p * q for p, q in zip(w, x)) + b for w, b in zip(W, B)]
            competing_class = max(
                (k for k in classes if k != true_class), key=lambda k: scores[k]
            )
            if scores[competing_class] >= scores[true_class]:
                for k, t in ((true_class, 1), (competing_class, -1)):
                    W[k], B[k] = [p + t * q for p, q in zip(W[k], x)], B[k] + t
    return W, B


def predict(w, b, X):
    return [1 if sum(p * q for p, q in zip(w, x)) + b >= 0 else -1 for x in X]


class OnlinePerceptron:
    def __init__(self, feature_count):
        self.w, self.b = [0.0] * feature_count, 0.0

    def learn_one(self, x, t):
        if t * (sum(p * q for p, q in zip(self.w, x)) + self.b) <= 0:
            self.w = [p + t * q for p, q in zip(self.w, x)]
            self.b += t

    def predict_one(self, x):
        return 1 if sum(p * q for p, q in zip(self.w, x)) + self.b >= 0 else -1
