"""The error for invalid input, and the formatting of values in messages."""

from collections.abc import Sequence

COMBINE_ADVICE = (
    "If each label has a file of its own, combine them into one, with the label as the "
    "last column of every row"
)


class InputError(Exception):
    """An error that the user can correct. The message gives its cause and location."""


def quote_text(text: str) -> str:
    """Return `text` in quotes, truncated if it is long."""
    return f"'{text}'" if len(text) <= 40 else f"'{text[:37]}...'"


def format_count(count: int, noun: str) -> str:
    """Return `count` with its `noun`, as in "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(items: Sequence[str], max_items: int = 40) -> str:
    """Join up to `max_items` of `items` with commas, and count the rest."""
    suffix = f" and {len(items) - max_items:,} more" if len(items) > max_items else ""
    return ", ".join(items[:max_items]) + suffix


def format_line_numbers(lines: Sequence[int], max_items: int = 200) -> str:
    """Return up to `max_items` of `lines`, as in "line 6" or "lines 6, 13, 32"."""
    return f"line{'s' * (len(lines) > 1)} {format_list(list(map(str, lines)), max_items)}"
