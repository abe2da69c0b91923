"""The exported C on a simulated ATmega328P, where an int has 16 bits and RAM is 2 KB."""

import runpy
from pathlib import Path

import pytest

from ..commands.exports import (
    SensorData,
    export_model,
    generate_out_of_range_rows,
    iter_integer_models,
    iter_sensor_data,
    save_library_model,
    train_pipeline,
)
from ..support.helpers import clause, find_code_blocks
from . import avr

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
ARDUINO = """
#include <stdint.h>
enum { A0 = 14, A1 };
int analogRead(uint8_t pin);
void delay(unsigned long milliseconds);
extern struct Port { void begin(long baud); void println(const char *text); } Serial;
"""


def run_on_avr(name, value_type, X):
    actual = avr.run_classifier(avr.CLASSIFY.format(name), value_type, X, warnings=STRICT)
    assert actual.ram == 0
    return actual


@clause("Y1", "Y2")
@pytest.mark.parametrize("sensor", list(iter_sensor_data(6)), ids=str)
def test_exports_agree_with_no_table_in_ram(cli, sensor):
    X = sensor.write_file()
    model = train_pipeline(cli)
    reported_count = (
        export_model(cli, "quantized.h", "--integers"),
        export_model(cli, "real.h"),
    )
    export_model(cli, "m.py", "--integers")
    in_range, out_of_range = X[:30], generate_out_of_range_rows(X, 30)
    integer_result = run_on_avr("quantized", "int32_t", in_range + out_of_range)
    predict = runpy.run_path("m.py")["predict"]
    assert [model.labels[k] for k in integer_result.labels] == list(
        map(predict, in_range + out_of_range)
    )
    float_result = run_on_avr("real", "float", [list(map(float, x)) for x in in_range])
    error_count = sum(
        model.labels[k] != label
        for k, label in zip(float_result.labels, model.predict(in_range), strict=True)
    )
    assert error_count <= len(X) - reported_count[1]
    assert max(integer_result.flash, float_result.flash) < 5000


@clause("Y4")
@pytest.mark.parametrize(("model", "X", "_"), list(iter_integer_models()))
def test_integer_model_is_exact_on_avr(cli, model, X, _):
    save_library_model(model, X)
    export_model(cli, "quantized.h", "--integers"), export_model(cli, "m.py", "--integers")
    rows, labels = X + generate_out_of_range_rows(X, 40), runpy.run_path("m.py")["LABELS"]
    actual = run_on_avr("quantized", "int32_t", rows).labels
    assert [labels[k] for k in actual] == model.predict(rows)


def test_documented_sketch_compiles(cli):
    SensorData(2, 4).write_file()
    train_pipeline(cli), export_model(cli, "level.h", "--integers")
    ((_, sketch),) = find_code_blocks("docs/export.md", "(cpp)")
    Path("sketch.cpp").write_text(ARDUINO + sketch)
    avr.run_tool("avr-g++", *avr.FLAGS, *STRICT, "-std=gnu++11", "-c", "sketch.cpp")
    avr.run_tool("avr-gcc", *avr.FLAGS, *STRICT, "-std=c99", "-c", "-x", "c", "level.h")
    assert "_Z4loopv" in avr.run_tool("avr-nm", "sketch.o")
