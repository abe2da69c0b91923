"""The exported C beside m2cgen's and micromlgen's, in cycles of a simulated ATmega328P.

python -m tests.bench.avr SEED
"""

import contextlib
import io
import os
import sys
import tempfile

import m2cgen
import micromlgen
import numpy as np
from sklearn.linear_model import LogisticRegression

from perceptron.cli import main as command
from perceptron.cli.hyperplanes import to_float_functions

from ..commands.exports import SensorData
from ..commands.helpers import load_pipeline
from ..integration import avr

# Features, labels, and the bits of a value.
SHAPES = [(1, 2, 10), (6, 2, 10), (6, 2, 24), (20, 2, 12), (1, 3, 10), (3, 3, 24)]
SHAPES += [(6, 4, 12), (12, 6, 16), (64, 10, 4)]
M2CGEN_FOR_TWO = "int classify(float *x) { return score((double *)x) >= 0; }"
M2CGEN = """
int classify(float *x) {
    double scores[COUNT];
    int label = 0;
    score((double *)x, scores);
    for (int k = 1; k < COUNT; k++) if (scores[k] > scores[label]) label = k;
    return label;
}"""
MICROMLGEN = "int classify(float *x) { return Eloquent::ML::Port::Model().predict(x); }"


def to_scikit_learn_model(pipeline):
    """Return the same model for the peers, with its scaling folded in."""
    means, scales = pipeline.standardizer.means, pipeline.standardizer.scales
    model, hyperplanes = LogisticRegression(), to_float_functions(pipeline.model)
    model.coef_ = np.array([w for w, _ in hyperplanes]) / scales
    model.intercept_ = np.array([c for _, c in hyperplanes]) - model.coef_ @ means
    model.classes_ = np.arange(len(pipeline.labels))
    return model


def iter_exports(pipeline):
    """Yield each name, its C++, and its input type."""
    yield "integers", avr.CLASSIFY.format("quantized"), "int32_t"
    yield "floats", avr.CLASSIFY.format("real"), "float"
    model, count = to_scikit_learn_model(pipeline), len(pipeline.labels)
    # A compound literal has no address in C++, so name it.
    code = m2cgen.export_to_c(model).replace("memcpy(output, (double[])", "double all[] = ")
    code = code.replace(
        f"}}, {count} * sizeof", f"}}; memcpy(output, all, {count} * sizeof"
    )
    call = M2CGEN.replace("COUNT", str(count)) if count > 2 else M2CGEN_FOR_TWO
    yield "m2cgen", code + call, "float"
    # For two labels, micromlgen 1.1 gives the other one. Its time counts all the same.
    code = micromlgen.port(model, classname="Model").replace("#pragma once", "")
    code = code.replace("<cstdarg>", "<stdarg.h>\n#include <stdint.h>")
    yield "micromlgen", code + MICROMLGEN, "float"


def compare_exports(feature_count, classes, bits, seed):
    X = SensorData(feature_count, classes, bits, seed=seed).write_file()
    with contextlib.redirect_stdout(io.StringIO()):
        command(["train", "data.csv", "--save", "model.json"])
        for options in (["--to", "quantized.h", "--integers"], ["--to", "real.h"]):
            command(["export", "model.json", "data.csv", *options])
    pipeline, rows, cycles = load_pipeline(), X[: 10 if feature_count > 20 else 30], {}
    expected = list(map(pipeline.labels.index, pipeline.predict(rows)))
    print(f"  {feature_count} x {classes}, {bits} bits")
    for name, code, value_type in iter_exports(pipeline):
        actual = avr.run_classifier(code, value_type, rows)
        agreeing_count = sum(a == b for a, b in zip(actual.labels, expected, strict=True))
        cycles[name] = actual.cycles
        print(
            f"    {name:<11}{actual.cycles:9,.0f} cycles {actual.flash:7,} B flash "
            f"{actual.ram:4,} B RAM   {agreeing_count} of {len(rows)} labels agree"
        )
    ratio = min(cycles["m2cgen"], cycles["micromlgen"]) / cycles["integers"]
    print(f"    the better peer over our integers: {ratio:.2f}x")


def main(seed):
    print("\nthe exported C on an ATmega328P, at -Os")
    before = os.getcwd()
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        try:
            for shape in SHAPES:
                compare_exports(*shape, seed)
        finally:
            os.chdir(before)


if __name__ == "__main__":
    main(int(sys.argv[1]))
