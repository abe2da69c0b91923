"""Interpret one cell as a number, as text, or as a missing value."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse
lazy from decimal import Decimal

from .messages import quote_text

MISSING_WORDS = {"", "?", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null"}
BOOLEAN_VALUES = {"true": 1.0, "false": 0.0}
GROUPED_NUMBER_PATTERN = re.compile(r"[-+]?\d{1,3}([., '\xa0\u202f]\d{3})+([.,]\d+)?")
AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def normalize_number(cell: str) -> str:
    """Return `cell` with a decimal point and an ASCII minus sign."""
    return cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")


def parse_number(cell: str) -> float | None:
    """Return the finite number in `cell`, or None.

    It may be True, or have a decimal comma.
    """
    try:
        number = float(normalize_number(cell))
    except ValueError:
        return BOOLEAN_VALUES.get(cell.lower())
    # float() also accepts "1_0", "nan" and "inf".
    return number if "_" not in cell and math.isfinite(number) else None


def is_number(cell: str) -> bool:
    """Return whether `cell` is a finite number."""
    return parse_number(cell) is not None


class MissingValues:
    """The cells that mean a missing value: numbers, and declared or default words."""

    def __init__(
        self, declared: Sequence[str], saved_words: Sequence[str] | None = None
    ) -> None:
        """`declared` is --missing.

        With a model's `saved_words`, infinity is missing too.
        """
        words = set(filterfalse(is_number, declared))
        self.uses_default_words, self.is_predicting = not words, saved_words is not None
        self.words = {"", *words, *(saved_words or ())}
        self.numbers = {
            number for number in map(parse_number, declared) if number is not None
        }

    def is_missing(self, cell: str) -> bool:
        """Return whether `cell` is empty or a word for a missing value, in any column."""
        return cell in self.words or (
            self.uses_default_words and cell.lower() in MISSING_WORDS
        )

    def is_missing_number(self, cell: str) -> bool:
        """Return whether `cell` is missing in a feature. None and 0 can be labels."""
        return (
            self.is_missing(cell)
            or (self.uses_default_words and cell == "None")
            or (self.is_predicting and is_nonfinite(cell))
            or (bool(self.numbers) and parse_number(cell) in self.numbers)
        )


def is_nonfinite(cell: str) -> bool:
    """Return whether `cell` is an infinity or a NaN, as programs print them."""
    return cell.lower().lstrip("+-") in ("inf", "infinity", "nan")


def is_integer(cell: str) -> bool:
    """Return whether `cell` is written as an integer."""
    return cell.lstrip("-").isdigit()


def is_text(cell: str) -> bool:
    """Return whether `cell` is no number, infinity or default word for a missing value."""
    is_missing = cell.lower() in MISSING_WORDS or cell == "None"
    return not (is_missing or is_nonfinite(cell) or is_number(cell))


def has_value(cells: Sequence[str]) -> bool:
    """Return whether any of `cells` is a number, an infinity or a NaN, as in a data row."""
    return any(is_number(cell) or is_nonfinite(cell.strip()) for cell in cells)


def normalize_text(text: str) -> str:
    """Return `text` with case, Unicode form and spacing normalized, and no final period."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if not text.isprintable():
        text = "".join(c for c in text if c.isprintable() or c.isspace())
    return " ".join(text.replace("_", " ").split()).rstrip(".")


def parse_decimal(cell: str) -> Decimal:
    """Return the exact decimal in `cell`. Raise ArithmeticError if it is below 1e-400."""
    number = Decimal(BOOLEAN_VALUES.get(cell.lower(), normalize_number(cell)))
    if number and number.adjusted() < -400:
        raise ArithmeticError  # its denominator could exhaust the memory
    return number or Decimal(0)


def describe_invalid_number(cell: str) -> str:
    """Return why `cell` is not a number, and the remedy."""
    if GROUPED_NUMBER_PATTERN.fullmatch(cell):
        return f"{quote_text(cell)} has a thousands separator: save the file without them"
    return f"{quote_text(cell)} is not a finite number: correct it, or name it in --missing"


def get_label_key(label: str) -> object:
    """Return a key that is equal for different spellings of `label`."""
    return (
        parse_number(label)
        if is_number(label) and len(label) < 16
        else normalize_text(label)
    )
