"""The trainers beside the list loops, and beside `peers` if given. Runs on any Python.

micropython -X heapsize=8M -m tests.bench.trainers SEED
"""

import random
import sys

from perceptron import NotConverged, SignPerceptron, ThresholdPerceptron, sign, threshold
from perceptron.averaged import AveragedPerceptron
from perceptron.multiclass import MulticlassPerceptron

from . import loops
from .timing import compare_jobs, generate_dataset

IS_MICROPYTHON = sys.implementation.name == "micropython"
SIZE_DIVISOR = 10 if IS_MICROPYTHON else 1
SHAPES = [(1000, 2), (5000, 5), (1000, 10), (5000, 20)]
WIDE = [(2000, 200)] if IS_MICROPYTHON else [(2000, 200), (200, 2000)]


def fit_until_limit(model, X, y):
    try:
        model.fit(X, y)
    except NotConverged:
        pass
    return model


def make_job(function, *args, **kwargs):
    return lambda: function(*args, **kwargs)


def collect_jobs(peers, work, ours, loop, *args):
    jobs = {"ours": ours, "list loop": loop}
    if peers:
        jobs.update(getattr(peers, work)(*args))
    return jobs


def iter_long_fits(peers):
    """Draw separable sets until one takes 200 epochs or more; stop it at 600."""
    for rows, feature_count, center in [
        (100, 2, 2), (1000, 2, 0), (300, 4, 1), (2000, 5, 0),
        (500, 10, 0), (1000, 20, 0), (300, 20, 1),
    ]:  # fmt: skip
        model = SignPerceptron(learning_rate=0.01, max_epochs=600 // SIZE_DIVISOR)
        while model.epochs_run < 200 // SIZE_DIVISOR:
            X, y = generate_dataset(rows, feature_count, margin=0.0002, center=center)
            fit_until_limit(model, X, y)
        args = X, y, 0.01, model.epochs_run
        ours, loop = make_job(fit_until_limit, model, X, y), make_job(loops.fit_sign, *args)
        shape = "%d x %d about %d, %d epochs" % (
            rows,
            feature_count,
            center,
            model.epochs_run,
        )
        yield shape, collect_jobs(peers, "fit_sign", ours, loop, *args)


def iter_short_fits(peers, kind, noise, shapes=SHAPES):
    """Without wrong labels, under 5% of the rows visited are mistakes."""
    for rows, feature_count in shapes:
        X, y = generate_dataset(rows // SIZE_DIVISOR, feature_count, noise=noise)
        binary_labels = [max(t, 0) for t in y]
        work, args = "fit_sign", (X, y, 0.01, 10)
        if kind == "sign":
            ours = make_job(fit_until_limit, SignPerceptron(max_epochs=10), X, y)
            args = X, y, 0.01, ours().epochs_run
        elif kind == "threshold":
            work, args = "fit_threshold", (X, binary_labels, 0.01, 10)
            ours = make_job(ThresholdPerceptron(epochs=10).fit, X, binary_labels)
        elif kind == "threshold.train":
            work, args = "fit_threshold", (X, binary_labels, 0.01, 10)
            ours = make_job(threshold.train, X, binary_labels, epochs=10)
        elif kind == "sign.train":
            X, y = generate_dataset(rows // SIZE_DIVISOR, feature_count, margin=0.05)
            args = X, y, 0.01, SignPerceptron().fit(X, y).epochs_run
            ours = make_job(sign.train, X, y)
        else:
            # it has no shuffle
            shuffle = kind != "averaged, in order" and not IS_MICROPYTHON
            work, args = "fit_averaged", (X, y, shuffle)
            trainer = AveragedPerceptron
            if kind == "multiclass":
                y = [(x[0] > 0) + 2 * (t > 0) for x, t in zip(X, y)]
                work = "fit_multiclass"
                args = (X, y, shuffle)
                trainer = MulticlassPerceptron
            ours = make_job(trainer(shuffle=shuffle).fit, X, y)
        loop = make_job(getattr(loops, work), *args)
        yield (
            "%d x %d" % (len(X), feature_count),
            collect_jobs(peers, work, ours, loop, *args),
        )


def call_for_each_row(model, method, X, y):
    call = getattr(model, method)
    if method == "learn_one":
        for x, t in zip(X, y):
            call(x, t)
    else:
        for x in X:
            call(x)


def iter_method_calls(peers, method, shapes, trainer=SignPerceptron):
    for rows, feature_count in shapes:
        X, y = generate_dataset(rows // SIZE_DIVISOR, feature_count, noise=0.02)
        model, online = trainer().partial_fit(X, y), loops.OnlinePerceptron(feature_count)
        call_for_each_row(online, "learn_one", X, y)
        if method == "partial_fit":
            ours = make_job(model.partial_fit, X, y)
            loop = make_job(loops.fit_sign, X, y, 1, 1)
        elif method == "predict":
            ours = make_job(model.predict, X)
            loop = make_job(loops.predict, online.w, online.b, X)
        else:
            ours, loop = (
                make_job(call_for_each_row, m, method, X, y) for m in (model, online)
            )
        yield (
            "%d x %d" % (len(X), feature_count),
            collect_jobs(peers, method, ours, loop, X, y),
        )


def main(peers=None):
    compare_jobs("sign fit, hundreds of epochs", iter_long_fits(peers))
    for kind in ("sign", "threshold", "averaged, in order", "averaged"):
        for noise in (0, 0.05):
            compare_jobs(
                "%s fit, 10 epochs, %d%% wrong" % (kind, 100 * noise),
                iter_short_fits(peers, kind, noise),
            )
    compare_jobs("sign fit, 10 epochs, wide rows", iter_short_fits(peers, "sign", 0, WIDE))
    for kind in ("multiclass", "sign.train", "threshold.train"):
        compare_jobs(kind, iter_short_fits(peers, kind, 0))
    for method in ("learn_one", "predict_one", "partial_fit", "predict"):
        compare_jobs(method, iter_method_calls(peers, method, SHAPES))
        compare_jobs(method + ", wide rows", iter_method_calls(peers, method, WIDE))
    for method in ("learn_one", "predict_one"):
        compare_jobs(
            "averaged " + method,
            iter_method_calls(peers, method, SHAPES, AveragedPerceptron),
        )


if __name__ == "__main__":
    random.seed(int(sys.argv[1]))
    main()
