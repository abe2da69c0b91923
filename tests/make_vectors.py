"""Write vectors.json from naive.py alone: python -m tests.make_vectors"""

import json
from itertools import islice
from pathlib import Path

from . import naive

TESTS_DIRECTORY = Path(__file__).resolve().parent
GATE_INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def encode_floats(value):
    """Return `value` with each float as the string "MpE", which means M * 2**E."""
    if isinstance(value, dict):
        return {key: encode_floats(v) for key, v in value.items()}
    if isinstance(value, list):
        return [encode_floats(v) for v in value]
    if isinstance(value, float):
        m, power = value.as_integer_ratio()
        e = 1 - power.bit_length()
        while m and m % 2 == 0:
            m, e = m // 2, e + 1
        return f"{m}p{e}"
    return value


def run_port(port, kind, X, y, parameters):
    """Fit with `port`, which is naive.py or a mutant. Return the model and its results."""
    trainer = (
        port.NaivePerceptron
        if kind in ("sign", "threshold")
        else port.NaiveAveragedPerceptron
    )
    model = trainer(kind, len(X[0]), **parameters)
    expected = {"ending": model.fit(X, y)}
    for key in ("weights", "bias", "updates", "epochs_run", "converged"):
        if hasattr(model, key):
            expected[key] = getattr(model, key)
    expected["first_mistakes"] = model.errors[:20]
    expected["predictions"] = [model.predict_one(x) for x in X]
    return model, expected


def make_training_case(name, kind, X, y, has_steps=False, **parameters):
    model, expected = run_port(naive, kind, X, y, parameters)
    inputs = {"settings": model.parameters, "X": X, "y": y, "expected": expected}
    if has_steps:
        inputs["first_updates"] = model.steps[:20]
    return {"name": name, "kind": kind, "floats": encode_floats(inputs) != inputs, **inputs}


def make_boundary_case(kind, feature_count, source):
    """Return a case whose labels depend on rounding, so another summation order updates."""
    w = [(next(source) % 1999 - 999.5) / 997 for _ in range(feature_count)]
    b, theta = 0.3, 0.7 if kind == "threshold" else 0
    X, y = [], []
    while len(X) < 24:
        x, j = [next(source) % 19 - 9 for _ in w], next(source) % feature_count
        x[j] = (theta - naive.compute_net_input(w, b, x)) / w[j] + x[j]
        score = naive.compute_net_input(w, b, x) - theta
        if kind == "threshold" or score:
            X.append(x)
            y.append(1 if score >= 0 else 0 if kind == "threshold" else -1)
    parameters = (
        {"threshold": theta, "epochs": 1} if kind == "threshold" else {"max_epochs": 1}
    )
    return make_training_case(
        f"{kind}, {feature_count} terms to add", kind, X, y, weights=w, bias=b, **parameters
    )


def make_generator_case(seed, stream):
    return {
        "name": f"generator, seed {seed}, stream {stream}",
        "kind": "generator",
        "floats": False,
        "seed": seed,
        "stream": stream,
        "expected": {
            "draws": list(islice(naive.iter_random_states(seed, stream), 5)),
            "order": naive.shuffle_indexes(10, seed, stream),
        },
    }


def iter_cases():
    text = (TESTS_DIRECTORY.parent / "perceptron" / "cli" / "iris.csv").read_text()
    flowers = [[float(v) for v in line.split(",")[:4]] for line in text.split()[1:101]]
    sepals, lengths = [x[:2] for x in flowers], [[x[0], x[2]] for x in flowers[::5]]
    source = naive.iter_random_states(1, 1)
    integer_rows = [[next(source) % 19 - 9 for _ in range(5)] for _ in range(16)]
    decimal_rows = [[v / 10 for v in x] for x in integer_rows]
    signs = [1 if next(source) % 2 else -1 for _ in integer_rows]
    binary_labels = [max(sign, 0) for sign in signs]
    exact = {"learning_rate": 1, "threshold": 1, "bias": 0, "epochs": 12}
    yield from (
        make_generator_case(*key) for key in [(0, 0), (0, 1), (1, 2), (2**31 + 5, 1000)]
    )
    yield make_training_case(
        "Li Hang", "sign", [[3, 3], [4, 3], [1, 1]], [1, 1, -1], has_steps=True
    )
    yield make_training_case("sign ties", "sign", [[2], [1]], [1, -1], weights=[1], bias=-2)
    yield make_training_case(
        "sign AND", "sign", GATE_INPUTS, [-1, -1, -1, 1], has_steps=True, learning_rate=3
    )
    yield make_training_case("sign XOR", "sign", GATE_INPUTS, [-1, 1, 1, -1])
    yield make_training_case("long cycle", "sign", [[1], [7], [8], [21]], [1, -1, 1, -1])
    yield make_training_case("epoch limit", "sign", integer_rows, signs, max_epochs=7)
    yield make_training_case(
        "update limit", "sign", integer_rows, signs, max_updates=20, max_epochs=None
    )
    yield make_training_case(
        "sign shuffled", "sign", integer_rows, signs, shuffle=True, seed=5, max_epochs=9
    )
    yield make_training_case(
        "threshold ties", "threshold", GATE_INPUTS, [0, 0, 0, 1], weights=[1, 0], **exact
    )
    for batch in (False, True):
        for shuffle in (False, True):
            options = {"batch": batch, "shuffle": shuffle, "seed": 2 * batch + shuffle}
            name = f"threshold{' batch' * batch}{' shuffled' * shuffle}"
            yield make_training_case(
                name,
                "threshold",
                integer_rows,
                binary_labels,
                weights=[0] * 5,
                **exact,
                **options,
            )
            yield make_training_case(
                f"{name}, seeded",
                "threshold",
                decimal_rows,
                binary_labels,
                epochs=9,
                **options,
            )
    yield make_training_case(
        "seeded weights", "threshold", GATE_INPUTS, [1, 1, 1, 0], bias=0.25, seed=9
    )
    yield make_training_case(
        "seeded bias", "threshold", GATE_INPUTS, [0, 1, 1, 1], weights=[0.5, -0.5]
    )
    yield make_training_case(
        "order of adding", "sign", [[1e16, 1.0, -1e16]], [1], weights=[1, 1, 1]
    )
    yield make_training_case(
        "bias last", "sign", [[1e16, -1e16]], [1], weights=[1, 1], bias=1.0
    )
    yield make_training_case(
        "no fused multiply-add",
        "sign",
        [[-1.0, 0.1]],
        [1],
        weights=[1.0, 10.0],
        max_epochs=3,
    )
    yield make_training_case(
        "rounding cycle", "sign", [[1e17] * 2, [1.0, 0.0], [-1.0, 0.0]], [1, -1, 1]
    )
    yield make_training_case(
        "tenths", "sign", decimal_rows, signs, learning_rate=0.1, max_epochs=200
    )
    yield make_training_case(
        "Iris lengths", "threshold", lengths, [0] * 10 + [1] * 10, epochs=10
    )
    yield make_training_case(
        "Iris sepals",
        "sign",
        sepals,
        [-1] * 50 + [1] * 50,
        learning_rate=0.01,
        has_steps=True,
    )
    yield from iter_textbook_cases(integer_rows, decimal_rows)
    for kind in ("sign", "threshold"):
        yield from (
            make_boundary_case(kind, feature_count, source) for feature_count in (3, 8, 35)
        )
    yield from iter_stopping_cases(integer_rows, signs)
    yield from iter_averaging_cases(integer_rows, decimal_rows, signs)
    yield from iter_margin_cases(integer_rows, decimal_rows)


def iter_textbook_cases(integer_rows, decimal_rows):
    """Yield separable cases from zero and in order, which any perceptron can run."""
    signs = [1 if 2 * x[0] - x[1] + x[3] > 2 else -1 for x in integer_rows]
    for name, X, rate in (("integers", integer_rows, 1), ("tenths", decimal_rows, 0.1)):
        yield make_training_case(
            f"plain sign, {name}", "sign", X, signs, True, learning_rate=rate
        )
        zero = {"weights": [0] * 5, "bias": 0, "threshold": 0, "learning_rate": rate}
        y = [max(sign, 0) for sign in signs]
        yield make_training_case(
            f"plain threshold, {name}", "threshold", X, y, True, epochs=20, **zero
        )
    zero = {"weights": [0, 0], "bias": 0, "threshold": 0, "learning_rate": 1}
    yield make_training_case(
        "plain threshold, AND",
        "threshold",
        GATE_INPUTS,
        [0, 0, 0, 1],
        True,
        epochs=9,
        **zero,
    )


def iter_stopping_cases(integer_rows, signs):
    """Yield cases for the order of the checks, cycle detection, and the initial state."""
    xor, li_hang = (GATE_INPUTS, [-1, 1, 1, -1]), ([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    yield make_training_case(
        "no cycle if shuffled", "sign", [[1], [1]], [1, -1], shuffle=True, max_epochs=9
    )
    yield make_training_case("cycle at the epoch limit", "sign", *xor, max_epochs=1)
    yield make_training_case("cycle at the update limit", "sign", *xor, max_updates=0)
    yield make_training_case(
        "cycle to a given start", "sign", [[1], [1]], [1, -1], weights=[1], bias=-1
    )
    yield make_training_case("zero is no cycle", "sign", [[1]], [1], weights=[-1], bias=-1)
    yield make_training_case("the bias alone moves", "sign", [[0]], [1], bias=-3)
    yield make_training_case(
        "the weights alone move", "sign", [[1], [-1]], [1, -1], weights=[-5]
    )
    yield make_training_case(
        "cycle after epoch 1",
        "sign",
        [[1, 0], [0, 1], [0, 1]],
        [1, -1, 1],
        weights=[-1, 0],
        bias=1,
    )
    yield make_training_case("right, but not yet clean", "sign", *li_hang, max_epochs=5)
    yield make_training_case(
        "clean at both limits", "sign", *li_hang, max_epochs=6, max_updates=7
    )
    yield make_training_case(
        "no limits", "sign", *li_hang, max_epochs=None, max_updates=None
    )
    start = {"weights": [0], "bias": 0, "learning_rate": 1, "threshold": 1}
    yield make_training_case(
        "right after the last epoch", "threshold", [[1]], [1], epochs=1, **start
    )
    yield make_training_case(
        "seeded start", "threshold", [[0] * 40], [0], epochs=1, seed=2**40 + 7
    )
    large = [[v * 100_003 for v in x] for x in integer_rows]
    yield make_training_case("past 32 bits", "sign", large, signs, max_epochs=5)
    yield make_training_case(
        "shuffled, large seed",
        "sign",
        integer_rows,
        signs,
        shuffle=True,
        seed=2**40 + 7,
        max_epochs=3,
    )


def iter_averaging_cases(integer_rows, decimal_rows, signs):
    classes = [2 - (x[0] + x[1] + 18) % 3 for x in integer_rows]
    yield make_training_case(
        "averaged, in order", "averaged", integer_rows, signs, shuffle=False, epochs=3
    )
    yield make_training_case(
        "averaged, tenths", "averaged", decimal_rows, signs, learning_rate=0.1, seed=4
    )
    yield make_training_case(
        "averaged, a tie", "averaged", [[2], [-1]], [1, 1], epochs=1, shuffle=False
    )

    yield make_training_case(
        "averaged, one row twice", "averaged", [[0], [0]], [1, -1], epochs=2, shuffle=False
    )
    last = {"average": False, "shuffle": False}
    yield make_training_case(
        "classes, last state", "multiclass", integer_rows, classes, epochs=4, **last
    )
    yield make_training_case(
        "classes that tie", "multiclass", [[0], [0], [0]], [2, 0, 1], epochs=1, **last
    )
    yield make_training_case(
        "a prediction that ties", "multiclass", [[0], [0]], [0, 1], epochs=1, **last
    )
    yield make_training_case(
        "one class", "multiclass", [[1], [2]], [0, 0], epochs=2, **last
    )
    yield make_training_case(
        "classes, averaged", "multiclass", decimal_rows, classes, learning_rate=0.1, seed=3
    )


def iter_margin_cases(integer_rows, decimal_rows):
    signs = [1 if 2 * x[0] - x[1] + x[3] > 2 else -1 for x in integer_rows]
    classes = [(x[0] > 0) + (x[1] > 0) for x in integer_rows]
    yield make_training_case(
        "margin, integers", "sign", integer_rows, signs, True, margin=40, learning_rate=2
    )
    yield make_training_case(
        "margin, tenths", "sign", decimal_rows, signs, True, margin=0.3, learning_rate=0.1
    )
    yield make_training_case("on the margin", "sign", [[1]], [1], has_steps=True, margin=4)
    yield make_training_case(
        "margin, a cycle", "sign", GATE_INPUTS, [-1, 1, 1, -1], margin=3
    )
    yield make_training_case("margin, a limit", "sign", [[1]], [1], margin=9, max_epochs=2)
    yield make_training_case(
        "margin, averaged", "averaged", decimal_rows, signs, margin=0.5
    )
    last = {"average": False, "shuffle": False}
    yield make_training_case(
        "margin, classes", "multiclass", integer_rows, classes, margin=60, **last
    )
    yield make_training_case(
        "margin, classes, averaged", "multiclass", decimal_rows, classes, margin=0.5
    )
    X = [[-2], [0], [1]]  # subtracting the scores would round differently
    rounding = {"learning_rate": 0.1, "margin": 0.6, **last}
    yield make_training_case(
        "margin, added to the rival", "multiclass", X, [0, 1, 2], **rounding
    )


def format_vectors():
    """Return the file, with one case on each line so that a device can stream it."""
    lines = [
        json.dumps(encode_floats(case), separators=(",", ":")) for case in iter_cases()
    ]
    return "[\n" + ",\n".join(lines) + "\n]\n"


if __name__ == "__main__":
    (TESTS_DIRECTORY / "vectors.json").write_text(format_vectors())
