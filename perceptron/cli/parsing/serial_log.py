"""Remove the timestamps, brackets and messages of a microcontroller's serial log."""

import re
from collections.abc import Callable
from contextlib import suppress
lazy from ast import literal_eval

from .cells import MISSING_WORDS, has_value
from .records import SPACES, detect_delimiter, find_modal_width, split_line

# A time of day at the start of a line, with the brackets and the arrow that monitors add.
TIMESTAMP_PATTERN = re.compile(
    r"""^ \s* [\[(<]? \ * (?: \d{4}-\d\d-\d\d[ T] )?
    \d\d? (?: :\ ?\d\d? ){2} (?> [.:,]\d+ )?+ (?> \ ?[AP]M )?+
    (?: (?> \ *[\])>]? \ * (?: -?> | [-|:](?=\s) ) | \ *[\])>] ) \ *+
      | (?P<padding> [ \t]++ ) )
    (?! [,;] )""",
    re.VERBOSE,
)
TUPLE_PATTERN = re.compile(r"\s*(?:\((.*)\)|\[(.*)\])\s*")  # or a list
SEPARATOR_PATTERN = re.compile(r"[\s,;()\[\]]+")
STRING_PATTERN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
# As a boot loader or a traceback prints: rst:0x1, load 0x4010f000.
BOOT_MESSAGE_PATTERN = re.compile(r"[a-z]:\d|\b0x[0-9a-f]|, line \d+, in ")


def unwrap_lines(lines: list[str], sample_size: int) -> tuple[list[str], list[int]]:
    """Remove the timestamps and brackets of `lines`, if most rows have them.

    Return the lines, and the numbers of those that held a message and are now blank.
    """
    original_lines = lines

    def has_timestamp_prefix(line: str) -> bool:
        match = TIMESTAMP_PATTERN.match(line)
        if match and (padding := match["padding"]):  # a bare time may be a column
            return detect_delimiter([line], 1) not in SPACES + padding
        return bool(match)

    if has_majority(lines[:sample_size], has_timestamp_prefix):
        lines = [TIMESTAMP_PATTERN.sub("", line, count=1) for line in lines]
    if has_majority(lines[:sample_size], TUPLE_PATTERN.fullmatch):
        lines = list(map(remove_brackets, lines))
    messages = [] if lines is original_lines else find_messages(lines, sample_size)
    for number in messages:
        lines[number - 1] = "\n"
    return lines, messages


def has_majority(sample_lines: list[str], predicate: Callable[[str], object]) -> bool:
    """Return whether most numeric lines in the second half satisfy `predicate`."""
    rows = [
        line
        for line in sample_lines
        if has_value(SEPARATOR_PATTERN.split(line, maxsplit=50))
    ]
    rows = rows[len(rows) // 2 :]
    return 2 * sum(1 for line in rows if predicate(line)) > len(rows)


def find_messages(lines: list[str], sample_size: int) -> list[int]:
    """Return the numbers of those `lines` that are neither rows nor a header."""
    sample_lines = list(filter(str.strip, lines[:sample_size]))
    delimiter = detect_delimiter(lines, sample_size)
    width = find_modal_width(
        [line for line in sample_lines if has_value(split_line(line, delimiter))], delimiter
    )

    def is_message(line: str) -> bool:
        cells = [cell.strip().lower() for cell in split_line(line, delimiter)]
        if not line.strip() or has_value(cells):
            return False
        if len(cells) == width:
            return bool(BOOT_MESSAGE_PATTERN.search(line)) and MISSING_WORDS.isdisjoint(
                cells
            )
        return len(cells) == 1 or any(":" in cell or " " in cell for cell in cells)

    numbered = enumerate(lines, 1) if width > 1 else ()  # else a blank line is a row
    return [number for number, line in numbered if is_message(line)]


def remove_brackets(line: str) -> str:
    """Convert a `line` such as `(1, 'dark')` to `1, "dark"`."""
    match = TUPLE_PATTERN.fullmatch(line)
    if not match:
        return line
    return (
        STRING_PATTERN.sub(
            quote_string_literal, (match[1] or match[2] or "").removesuffix(",")
        )
        + "\n"
    )


def quote_string_literal(string: re.Match[str]) -> str:
    """Convert the Python literal in the match `string` to a CSV cell."""
    text = string[0][1:-1]
    with suppress(ValueError, SyntaxError):
        text = literal_eval(string[0]) if "\\" in text else text
    return '"' + text.replace('"', '""') + '"'
