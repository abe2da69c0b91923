"""The formatting that the two targets share."""

from collections.abc import Iterable
from fractions import Fraction

EXPORT_MARKER = "Exported by perceptron."  # on the first line; only such a file is replaced
HEADLINE = f"{EXPORT_MARKER} To change it, export it again."


def wrap_items(items: Iterable[str], width: int) -> list[str]:
    """Join `items` with spaces, into lines of at most `width` where possible."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + 1 + len(item) <= width:
            lines[-1] += " " + item
        else:
            lines.append(item)
    return lines


def format_unit_note(unit: Fraction) -> str:
    """Return the comment for a value that is the training file's times `unit`."""
    return "" if unit == 1 else f", times {format_factor(unit)}"


def format_factor(unit: Fraction) -> str:
    """Return `unit` as an argument of --scale."""
    return str(unit.numerator if unit.denominator == 1 else float(unit))
