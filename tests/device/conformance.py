"""Check a copy of the package against vectors.json, on any Python and without pytest.

    python tests/device/conformance.py [VECTORS [PACKAGE]]

PACKAGE is the dotted name of an importable copy. The defaults are ./vectors.json and
`perceptron`. A check is skipped only if the copy lacks the module that it needs.
"""

import json
import math
import sys

# For each kind of case: the module that a copy may lack, and what to run. Both are
# relative to the package.
TARGETS = {
    "sign": ("._classes", "", "SignPerceptron"),
    "threshold": ("._classes", "", "ThresholdPerceptron"),
    "averaged": (".averaged", ".averaged", "AveragedPerceptron"),
    "multiclass": (".multiclass", ".multiclass", "MulticlassPerceptron"),
    "generator": ("._classes", "._classes.prng", None),
}
MAX_RECORDED_ITEMS = 20  # in the fields first_updates and first_mistakes


def decode_floats(value):
    """Return `value` with each string "MpE" replaced by the float M * 2**E."""
    if isinstance(value, dict):
        return {k: v if k == "ending" else decode_floats(v) for k, v in value.items()}
    if isinstance(value, list):
        return [decode_floats(item) for item in value]
    if isinstance(value, str):
        mantissa, exponent = value.split("p")
        return math.ldexp(int(mantissa), int(exponent))
    return value


def import_module(name):
    __import__(name)
    return sys.modules[name]


def has_module(name):
    """Return whether a module exists. Any other import error propagates."""
    try:
        import_module(name)
    except ImportError as error:
        if str(error).lower() != "no module named '%s'" % name.lower():
            raise
        return False
    return True


def is_identical(left, right):
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(is_identical, left, right))
    return type(left) is type(right) and left == right


def run_generator(prng, case):
    seed, stream = case["seed"], case["stream"]
    state, draws = prng.derive_initial_state(seed, stream), []
    for _ in range(5):
        state = prng.advance_state(state)
        draws.append(state)
    return {"draws": draws, "order": prng.generate_permutation(10, seed, stream)}


def run_class(package, model_class, case):
    model, X = model_class(**decode_floats(case["settings"])), decode_floats(case["X"])
    actual = {"ending": "done", "first_mistakes": []}

    def on_epoch(epoch, update_count):
        if epoch <= MAX_RECORDED_ITEMS:
            actual["first_mistakes"].append(update_count)

    try:
        model.fit(X, case["y"], on_epoch=on_epoch)
    except package.NotConverged as error:
        actual["ending"] = "cycle" if error.cycled else "limit"
    for name in ("weights", "bias", "updates", "epochs_run", "converged"):
        actual[name] = getattr(model, name, None)
    actual["predictions"] = model.predict(X)
    return actual


def compare_functions(module, case, expected):
    """Yield (name, actual, expected) for the functions of sign.py or threshold.py."""
    X, y, parameters = decode_floats(case["X"]), case["y"], decode_floats(case["settings"])
    is_sign, state = case["kind"] == "sign", [expected["weights"], expected["bias"]]
    threshold = [] if is_sign else [parameters["threshold"]]
    predictions = [module.predict(*(state + [x] + threshold)) for x in X]
    yield "predict", predictions, expected["predictions"]
    if "first_updates" not in case:  # it needs a shuffle or an initial state
        return
    for name in ("shuffle", "seed") + (("weights", "bias") if is_sign else ()):
        del parameters[name]
    first_updates = []
    for step in module.steps(X, y, **parameters):
        if len(first_updates) < MAX_RECORDED_ITEMS:
            first_updates.append(list(step))
    yield "steps", first_updates, decode_floats(case["first_updates"])
    result = list(module.train(X, y, **parameters))
    yield "train", result[:2], state
    if not is_sign:
        yield "errors", result[2][:MAX_RECORDED_ITEMS], expected["first_mistakes"]


def compare_case(package_name, case, missing_modules):
    """Yield (name, actual, expected) for each check of `case` that the copy can run."""
    kind, expected = case["kind"], decode_floats(case["expected"])
    if kind in ("sign", "threshold"):
        yield from compare_functions(
            import_module(package_name + "." + kind), case, expected
        )
    optional_module, module_name, class_name = TARGETS[kind]
    if not has_module(package_name + optional_module):
        missing_modules[optional_module[1:]] = True
        return
    module = import_module(package_name + module_name)
    if class_name is None:
        actual = run_generator(module, case)
    else:
        actual = run_class(sys.modules[package_name], getattr(module, class_name), case)
    for name in expected:
        yield name, actual[name], expected[name]


def check_case(package_name, case, missing_modules):
    """Print each failure of `case`. Return "passed", "failed" or "skipped"."""
    status = "skipped"
    try:
        for name, actual, expected in compare_case(package_name, case, missing_modules):
            if not is_identical(actual, expected):
                print("FAILED", case["name"], name, "is", actual, "and not", expected)
                return "failed"
            status = "passed"
    except Exception as error:
        print("FAILED", case["name"], "raised", repr(error))
        return "failed"
    return status


def main(path="vectors.json", package_name="perceptron"):
    """Print the results, and return whether every applicable case passed."""
    location = getattr(import_module(package_name + ".sign"), "__file__", "frozen/sign")
    version = getattr(sys.modules[package_name], "__version__", "(no __version__)")
    print(package_name, version, "on", sys.implementation.name)
    print("location:", location[: location.rfind("sign") - 1])
    has_doubles = 1.0 + math.ldexp(1, -52) != 1.0
    counts, missing_modules = {"passed": 0, "failed": 0, "skipped": 0}, {}
    with open(path) as file:
        for line in file:
            if not has_doubles and '"floats":true' in line:
                counts["skipped"] += 1
            elif line.startswith("{"):
                case = json.loads(line.rstrip().rstrip(","))
                counts[check_case(package_name, case, missing_modules)] += 1
    if not has_doubles:
        print("Floats have fewer than 64 bits here, so only the integer cases apply.")
    if missing_modules:
        print(
            "Not checked, because the copy lacks them:", ", ".join(sorted(missing_modules))
        )
    print("vectors: %(passed)d passed, %(failed)d failed, %(skipped)d skipped" % counts)
    return counts["passed"] > 0 and counts["failed"] == 0


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
