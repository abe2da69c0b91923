"""Train one model of each kind, to be saved on one interpreter and loaded on another.

round_trip.py save FILE     write the models
round_trip.py check FILE    load them, and compare with the same models trained here
"""

import json
import sys

from perceptron import SignPerceptron, ThresholdPerceptron
from perceptron._classes import prng
from perceptron.averaged import AveragedPerceptron
from perceptron.evaluation import Standardizer, mean_absolute_error, train_test_split
from perceptron.multiclass import MulticlassPerceptron, OneVsRest
from perceptron.pipeline import Pipeline

NAMES = ["plain", "é\n", "😀"]
ROWS = [prng.generate_normal_values(3, seed) for seed in range(60)]
CLASSES = [x.index(max(x)) for x in ROWS]
SIGNS = [1 if k else -1 for k in CLASSES]


def iter_models():
    """Yield each model with rows that it can predict."""
    X, X_test, y, y_test = train_test_split(ROWS, CLASSES)
    scaler = Standardizer()
    classes = OneVsRest(AveragedPerceptron).fit(scaler.fit_transform(X), y)
    # random guessing gives 0.9
    if mean_absolute_error(y_test, classes.predict(scaler.transform(X_test))) > 0.5:
        raise AssertionError("the classes were not learned")
    yield Pipeline(scaler, classes, NAMES, ["a", "b", "c"], "y", ["a", "b", "c", "y"]), ROWS
    yield OneVsRest(AveragedPerceptron).fit(ROWS, [NAMES[k] for k in CLASSES]), ROWS
    yield MulticlassPerceptron().fit(ROWS, CLASSES), ROWS
    yield AveragedPerceptron().fit(ROWS, SIGNS), ROWS
    yield MulticlassPerceptron(margin=0.1).fit(ROWS, CLASSES), ROWS
    yield ThresholdPerceptron(shuffle=True).fit(ROWS, [int(k > 0) for k in CLASSES]), ROWS
    yield SignPerceptron(learning_rate=0.1, shuffle=True).partial_fit(ROWS, SIGNS), ROWS
    # Enough floats, of enough sizes, for MicroPython's json to move some.
    wide = [
        v * 2.0 ** (j % 600 - 300)
        for j, v in enumerate(prng.generate_normal_values(30_000, 1))
    ]
    yield SignPerceptron(weights=[0] * 30_000).partial_fit([wide], [1]), [wide]
    yield SignPerceptron(weights=[2**80 + 1, -0.0, 0.0], bias=-3), ROWS


def main(action, path):
    if action == "save":
        options = (
            {} if sys.implementation.name == "micropython" else {"ensure_ascii": False}
        )
        with open(path, "wb") as file:
            for model, _ in iter_models():
                file.write((json.dumps(model.to_dict(), **options) + "\n").encode())
        return
    passed = 0
    with open(path, "rb") as file:
        for model, rows in iter_models():
            loaded = type(model).from_dict(json.loads(file.readline().decode()))
            if loaded.predict(rows) != model.predict(rows):
                raise AssertionError("%s predicts otherwise" % type(model))
            if hasattr(model, "partial_fit"):
                for instance in (loaded, model):
                    instance.partial_fit(rows, [1] * len(rows))
            if loaded.to_dict() != model.to_dict():
                raise AssertionError("%s differs" % type(model))
            passed += 1
    print("round trip: %d passed, 0 failed" % passed)


if __name__ == "__main__":
    main(*sys.argv[1:])
