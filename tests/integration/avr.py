"""Compile a classifier for an ATmega328P, as an Uno has, and run it in simavr."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

FLAGS = ["-mmcu=atmega328p", "-Os", "-ffunction-sections", "-Wl,--gc-sections"]
CLASSIFY = '#include "{0}.h"\nint classify({0}_reading *x) {{ return {0}_predict(x); }}\n'
MAIN = r"""
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <stdlib.h>

int classify(VALUE_TYPE *x);
static const VALUE_TYPE rows[][WIDTH] PROGMEM = {ROWS};
static volatile uint16_t overflows;
ISR(TIMER1_OVF_vect) { overflows++; }

static void print(long number, char end)
{
    char text[12], *next = ltoa(number, text, 10);
    do {
        while (!(UCSR0A & 1 << UDRE0)) {}
        UDR0 = *next ? *next : end;
    } while (*next++);
}

int main(void)
{
    VALUE_TYPE x[WIDTH];
    UCSR0B = 1 << TXEN0;
    TIMSK1 = 1 << TOIE1;
    sei();
    for (unsigned i = 0; i < sizeof rows / sizeof *rows; i++) {
        memcpy_P(x, rows[i], sizeof x);
        overflows = TCNT1 = 0;
        TCCR1B = 1; /* count cycles */
        int label = classify(x);
        cli();
        uint16_t rest = TCNT1;
        TCCR1B = 0;
        long wraps = overflows + ((TIFR1 & 1 << TOV1) && rest < 100);
        sei();
        print(label, ':');
        print(wraps * 65536 + rest, '\n');
    }
    cli();
    sleep_mode(); /* ends the simulation */
}
"""


class Result(NamedTuple):
    labels: list
    cycles: float  # the mean for a row, with the call
    flash: int  # bytes, with the routines that it takes from the compiler's library
    ram: int  # static bytes


def run_tool(*command):
    assert shutil.which(command[0]), f"{command[0]} is not on PATH; see docs/testing.md"
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def run_classifier(code, value_type, X, directory=Path(), warnings=()):
    """Run `int classify(value_type *x)` on these rows. It is C++, as in a sketch."""
    rows = ",".join("{" + ",".join(map(repr, x)) + "}" for x in X)
    main = MAIN.replace("VALUE_TYPE", value_type).replace("WIDTH", str(len(X[0])))
    sources = {
        "own": code,
        "main": main.replace("ROWS", rows),
        "none": f"#include <stdint.h>\nint classify({value_type} *) {{ return 0; }}",
    }
    for name, text in sources.items():
        (directory / f"{name}.cpp").write_text(text)
        extra_flags = warnings if name == "own" else ["-Wno-narrowing"]
        files = directory / f"{name}.cpp", "-o", directory / f"{name}.o"
        run_tool("avr-g++", *FLAGS, "-std=gnu++11", *extra_flags, "-c", *files)
    size = {}
    for name in ("none", "own"):
        objects = directory / "main.o", directory / f"{name}.o"
        run_tool("avr-gcc", *FLAGS, *objects, "-o", directory / "main.elf")
        line = run_tool("avr-size", directory / "main.elf").splitlines()[1]
        text, data, bss = map(int, line.split()[:3])
        size[name] = text + data, data + bss
    output = run_tool(
        "simavr", "-m", "atmega328p", "-f", "16000000", directory / "main.elf"
    )
    labels, cycles = zip(
        *(map(int, pair) for pair in re.findall(r"(\d+):(\d+)", output)), strict=True
    )
    flash, ram = (
        extra_flags - none
        for extra_flags, none in zip(size["own"], size["none"], strict=True)
    )
    return Result(list(labels), sum(cycles) / len(cycles), flash, ram)
