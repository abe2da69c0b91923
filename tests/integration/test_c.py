"""The exported C against the library, with no warning and no undefined behaviour."""

import os
import random
import re
import runpy
import shutil
import subprocess
from itertools import product
from operator import ne
from pathlib import Path

import pytest

from ..commands.exports import (
    SPECIAL_NAMES,
    SensorData,
    export_model,
    generate_out_of_range_rows,
    iter_integer_models,
    iter_sensor_data,
    save_library_model,
    train_pipeline,
)
from ..commands.helpers import load_pipeline
from ..support.helpers import clause

CC = os.environ.get("CC", "cc")
STRICT = [
    "-std=c99",
    "-pedantic",
    "-Wall",
    "-Wextra",
    "-Wconversion",
    "-Wshadow",
    "-Werror",
]
SANITIZED = ["-O2", "-fsanitize=undefined", "-fno-sanitize-recover=all"]
MAIN = r"""
#include <stdio.h>
#include "quantized.h"
#include "real.h"
#include "quantized.h"

int main(void)
{
    quantized_reading a[quantized_feature_count];
    real_reading b[real_feature_count];
    quantized_score scores[quantized_label_count];
    for (;;) {
        for (int j = 0; j < quantized_feature_count; j++) {
            long value;
            if (scanf("%ld", &value) != 1) return 0;
            a[j] = (quantized_reading)value;
            b[j] = (real_reading)value;
        }
        printf("%s\t%s\t", quantized_labels[quantized_predict(a)],
               real_labels[real_predict(b)]);
        quantized_scores(a, scores);
        for (int k = 0; k < quantized_label_count; k++)
            printf("%lld ", (long long)scores[k]);
        printf("\t");
    }
}
"""


def run_exports(X):
    """Return the integer and the float export's labels for `X`, and integer scores."""
    assert shutil.which(CC), f"{CC} is not on PATH; see docs/testing.md"
    Path("main.c").write_text(MAIN)
    subprocess.run([CC, *STRICT, *SANITIZED, "main.c", "-o", "main"], check=True)
    text = " ".join(str(value) for x in X for value in x)
    result = subprocess.run(
        "./main", input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    fields = result.stdout.split("\t")[:-1]
    return (
        fields[::3],
        fields[1::3],
        [list(map(int, text.split())) for text in fields[2::3]],
    )


@clause("Y1", "Y2", "Y3")
@pytest.mark.parametrize("sensor", list(iter_sensor_data(20)), ids=str)
def test_c_export_agrees_as_reported_without_overflow(cli, sensor):
    X, rng = sensor.write_file(), random.Random(0)
    train_pipeline(cli)
    reported_count = [
        export_model(cli, "quantized.h", "--integers"),
        export_model(cli, "real.h"),
    ]
    export_model(cli, "m.py", "--integers")
    endpoints = [-(2**31), -(2**31) + 1, -1, 0, 2**31 - 1]
    extreme = [[rng.choice(endpoints) for _ in X[0]] for _ in range(300)]
    extreme += generate_out_of_range_rows(X)
    integer_labels, float_labels, scores = run_exports(X + extreme)
    expected = load_pipeline().predict(X)
    assert reported_count == [
        sum(a == b for a, b in zip(actual, expected, strict=False))
        for actual in (integer_labels, float_labels)
    ]
    assert min(reported_count) >= len(X) - 1
    predict = runpy.run_path("m.py")["predict"]
    python_scores = [[0] * sensor.classes for _ in integer_labels]
    assert integer_labels == list(map(predict, X + extreme, python_scores))
    assert scores[: len(X)] == python_scores[: len(X)]
    assert [row.index(max(row)) for row in scores] == [
        row.index(max(row)) for row in python_scores
    ]
    assert sum(map(ne, integer_labels[-300:], load_pipeline().predict(extreme[-300:]))) <= 3


@clause("Y4")
@pytest.mark.parametrize(("model", "X", "score"), list(iter_integer_models()))
def test_integer_model_is_exact_in_c(cli, model, X, score):
    save_library_model(model, X)
    export_model(cli, "quantized.h", "--integers")
    assert f"typedef {score} quantized_score;" in Path("quantized.h").read_text()
    Path("real.h").write_text(Path("quantized.h").read_text().replace("quantized", "real"))
    rows = (
        X
        + generate_out_of_range_rows(X)
        + list(map(list, product([-(2**31), 0, 2**31 - 1], repeat=2)))
    )
    assert run_exports(rows)[0] == list(map(str, model.predict(rows)))


def test_names_and_labels_are_escaped(cli):
    X = SensorData(5, 5).write_file(names=SPECIAL_NAMES, labels=SPECIAL_NAMES)
    train_pipeline(cli)
    export_model(cli, "quantized.h", "--integers"), export_model(cli, "real.h")
    assert run_exports(X)[:2] == (load_pipeline().predict(X),) * 2
    for header in ("quantized.h", "real.h"):  # compiled alone, with every function unused
        subprocess.run([CC, *STRICT, "-c", "-x", "c", header, "-o", "unused.o"], check=True)


MISSING = r"""
#include <math.h>
#include <stdio.h>
#include "level.h"
#include "level_far.h"

#define SHOW(name, ...) { \
    const name##_reading x[] = {__VA_ARGS__}; \
    name##_score s[name##_label_count] = {7, 7, 7}; \
    int found = name##_scores(x, s), k = name##_predict(x); \
    printf("%d %d %s %d\n", found, k, name##_labels[k], s[0] || s[1] || s[2]); }

int main(void)
{
    SHOW(level, -999, 2000) SHOW(level, 2000, -999)
    SHOW(level_far, 2000, -999) SHOW(level_far, NAN, 2000) SHOW(level_far, 2000, -INFINITY)
    SHOW(level, 2000, -998) SHOW(level_far, 2000, -998)
    return 0;
}
"""


@clause("Y5")
def test_missing_value_returns_the_label_count(cli):
    SensorData(2, 3).write_file()
    train_pipeline(cli, "--missing", "-999,1e10,1e300")
    export_model(cli, "level.h", "--integers"), export_model(cli, "level_far.h")
    Path("main.c").write_text(MISSING)
    subprocess.run([CC, *STRICT, *SANITIZED, "main.c", "-o", "main"], check=True)
    lines = subprocess.run("./main", capture_output=True, text=True).stdout.splitlines()
    assert lines[:5] == ["0 3 ? 0"] * 5
    assert [line.split()[::2] for line in lines[5:]] == [
        ["1", load_pipeline().predict_one([2000, -998])]
    ] * 2


def test_different_file_names_give_different_identifiers(cli):
    SensorData(2, 3, 24).write_file()
    train_pipeline(cli, "--missing", "-999")
    export_model(cli, "quantized.h", "--integers"), export_model(cli, "real.h")
    text = Path("quantized.h").read_text() + Path("real.h").read_text()
    endpoints = set(re.findall(r"\b(?:quantized|real)(_\w+)", text))
    assert len(endpoints) > 15
    assert [
        (a, b) for a, b in product(endpoints, repeat=2) if a != b and a.endswith(b)
    ] == []
