"""Validate the file name of an export."""

import keyword
import re
import sys
from pathlib import Path

from ..parsing.messages import InputError

# The common modules of MicroPython and CircuitPython, and their startup files.
FIRMWARE_MODULE_PATTERN = re.compile(
    "machine|micropython|network|bluetooth|framebuf|neopixel|onewire|dht|vfs|deflate|uctypes"
    "|cryptolib|btree|mip|ntptime|requests|esp|esp32|espnow|rp2|pyb|stm|samd|mimxrt|microbit"
    "|board|microcontroller|supervisor|storage|wifi|ulab|(analog|bus|digital|display|pwm)io"
    "|boot|main|perceptron"
)
# Those of ISO C23, and the common ones of POSIX and Arduino.
C_HEADER_PATTERN = re.compile(
    "std(align|arg|atomic|bit|bool|ckdint|def|int|io|lib|noreturn)|assert|complex|ctype"
    "|errno|fenv|float|inttypes|iso646|limits|locale|math|setjmp|signal|string|tgmath"
    "|threads|time|uchar|wchar|wctype|alloca|endian|fcntl|features|pthread|strings|unistd"
    "|arduino|eeprom|print|spi|stream|wire"
)


def check_name(target: Path) -> None:
    """Raise InputError if `target` is not an identifier, or would shadow another file."""
    if target.suffix not in (".py", ".h"):
        raise InputError(f"{target}: end the name in .py for Python, or in .h for C")
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", target.stem):
        reason = "the name is used in code: use a letter, then letters, digits and _"
        raise InputError(f"{target}: {reason}")
    name = target.stem.lower()  # a microcontroller's file system may ignore case
    if target.suffix == ".h" and C_HEADER_PATTERN.fullmatch(name):
        raise InputError(
            f"{target}: it would shadow the header of that name: choose another"
        )
    is_module = {name, name.removeprefix("u")} & sys.stdlib_module_names  # ujson is json
    is_taken = (
        keyword.iskeyword(target.stem)
        or is_module
        or FIRMWARE_MODULE_PATTERN.fullmatch(name)
    )
    if target.suffix == ".py" and is_taken:
        reason = (
            "Python or MicroPython has a module of that name, so one of the two "
            "could not be imported"
        )
        raise InputError(f"{target}: {reason}: choose another")
