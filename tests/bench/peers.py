"""The peers' jobs for each kind of work. Each gets its input in its own form, untimed."""

from functools import partial

import numpy as np
from mlxtend.classifier import Perceptron as Mlxtend
from river.linear_model import Perceptron as River
from sklearn.linear_model import Perceptron

from .loops import iter_row_orders
from .trainers import call_for_each_row


def fit_numpy_sign(X, y, rate, epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        for x, t in zip(X, y, strict=True):
            if t * (np.dot(w, x) + b) <= 0:
                w += rate * t * x
                b += rate * t


def fit_numpy_threshold(X, y, rate, epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        for x, t in zip(X, y, strict=True):
            e = t - int(np.dot(w, x) + b >= 0.5)
            if e:
                w += rate * e * x
                b += rate * e


def to_river_rows(X, y):
    return [dict(enumerate(x)) for x in X], [t > 0 for t in y]


def fit_river(X, y, epochs):
    model = River()
    for _ in range(epochs):
        call_for_each_row(model, "learn_one", X, y)
    return model


def make_fit_jobs(loop, X, y, rate, epochs):
    array, zero_one = np.array(X), np.maximum(y, 0)
    compiled = Perceptron(shuffle=False, tol=None, max_iter=epochs, eta0=rate)
    return {
        "NumPy loop": partial(loop, array, y, rate, epochs),
        "River": partial(fit_river, *to_river_rows(X, y), epochs),
        "mlxtend": partial(Mlxtend(eta=rate, epochs=epochs).fit, array, zero_one),
        "scikit-learn": partial(compiled.fit, array, zero_one),
    }


fit_sign = partial(make_fit_jobs, fit_numpy_sign)
fit_threshold = partial(make_fit_jobs, fit_numpy_threshold)


def make_single_row_jobs(method, X, y):
    rows = to_river_rows(X, y)
    return {"River": partial(call_for_each_row, fit_river(*rows, 1), method, *rows)}


learn_one = partial(make_single_row_jobs, "learn_one")
predict_one = partial(make_single_row_jobs, "predict_one")


def partial_fit(X, y):
    jobs = fit_sign(X, y, 1.0, 1)
    jobs["scikit-learn"] = partial(
        Perceptron().partial_fit, np.array(X), np.array(y), [-1, 1]
    )
    return jobs


def predict(X, y):
    array, zero_one = np.array(X), np.maximum(y, 0)
    return {
        **predict_one(X, y),
        "mlxtend": partial(Mlxtend(epochs=1).fit(array, zero_one).predict, array),
        "scikit-learn": partial(Perceptron().fit(array, zero_one).predict, array),
    }


def fit_numpy_averaged(X, y, shuffle):
    w, b, u, c, step_count = np.zeros(X.shape[1]), 0.0, np.zeros(X.shape[1]), 0.0, 0
    for order in iter_row_orders(len(X), 10, shuffle):
        for i in order:
            x, t = X[i], y[i]
            if t * (np.dot(w, x) + b) <= 0:
                w += t * x
                u += step_count * t * x
                b, c = b + t, c + step_count * t
            step_count += 1


def fit_numpy_multiclass(X, y, shuffle):
    W = np.zeros((max(y) + 1, X.shape[1]))
    for order in iter_row_orders(len(X), 10, shuffle):
        for i in order:
            x, true_class = X[i], y[i]
            scores = W @ x
            true_score, scores[true_class] = scores[true_class], -np.inf
            competing_class = scores.argmax()
            if scores[competing_class] >= true_score:
                W[true_class] += x
                W[competing_class] -= x


def fit_averaged(X, y, shuffle):
    return {"NumPy loop": partial(fit_numpy_averaged, np.array(X), y, shuffle)}


def fit_multiclass(X, y, shuffle):
    return {
        "NumPy loop": partial(fit_numpy_multiclass, np.c_[X, np.ones(len(X))], y, shuffle)
    }
