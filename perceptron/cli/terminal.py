"""Terminal output, in which control characters from user data are escaped."""

import os
import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched
from typing import Self, TextIO

# Controls, line breaks, direction overrides, and what UTF-8 or XML cannot hold.
CONTROL_PATTERN = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def escape_control_characters(text: str) -> str:
    """Return `text` with each control character escaped, such as ESC as \\x1b."""
    return CONTROL_PATTERN.sub(lambda match: ascii(match[0])[1:-1], text)


def print_line(line: str = "") -> None:
    """Print `line` on standard output."""
    print(escape_control_characters(line))


def print_error(line: str) -> None:
    """Print `line` on standard error, after the program's name."""
    write_stderr(f"perceptron: {escape_control_characters(line)}\n")


def write_stderr(text: str) -> None:
    """Write `text` to standard error, unless that is closed or broken."""
    if sys.stderr is not None:
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except OSError:
            discard_stream(sys.stderr)


def discard_stream(stream: TextIO) -> None:
    """Redirect a broken `stream` to the null device, or its flush at exit would fail."""
    with suppress(OSError):
        null_descriptor = os.open(os.devnull, os.O_WRONLY)
        try:
            os.dup2(null_descriptor, stream.fileno())
        finally:
            os.close(null_descriptor)


def get_display_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
        if unicodedata.category(c) not in ("Mn", "Me", "Cf")
    )


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print `rows`, with the first column aligned left and the others right."""
    rows = [[escape_control_characters(cell) for cell in row] for row in rows]
    widths = [max(map(get_display_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padding = [
            " " * (width - get_display_width(cell))
            for cell, width in zip(row, widths, strict=True)
        ]
        rest = [pad + cell for pad, cell in zip(padding[1:], row[1:], strict=True)]
        print_line("  ".join(["", row[0] + padding[0], *rest]))


class Progress:
    """A status line on a terminal, for long tasks. It is erased on exit."""

    def __init__(self) -> None:
        self.next_update_time = time.monotonic() + 0.5
        self.width = 0

    def show_status(self, text: str) -> None:
        """Display `text`, unless the line was updated recently."""
        if time.monotonic() >= self.next_update_time:
            self.next_update_time = time.monotonic() + 0.1
            self.write_status(text)

    def iter_items[T](
        self, items: Iterable[T], count: int, description: str
    ) -> Iterator[T]:
        """Yield `items`, of which there are `count`, and display their progress."""
        step = count // 1000 + 1
        for k, batch in enumerate(batched(items, step, strict=False)):
            if time.monotonic() >= self.next_update_time:
                self.show_status(f"{description} {k * step + 1:,} of {count:,}")
            yield from batch

    def write_status(self, text: str) -> None:
        """Display `text` immediately."""
        if sys.stderr is not None and sys.stderr.isatty():
            # a wrapped line could not be erased
            text = escape_control_characters(text)[-70:]
            write_stderr(f"\r{' ' * self.width}\r{text}")
            self.width = get_display_width(text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.width:
            self.write_status("")
