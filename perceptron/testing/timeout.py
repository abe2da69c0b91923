"""Interrupt a trainer that does not terminate, without a thread or a signal.

Elapsed time alone would report a trainer that is only slow. So a trace function counts
the lines that each call frame executes, and the timeout starts only when one frame has
executed far more lines than training needs.
"""

import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

TIMEOUT_SECONDS = 4

T = TypeVar("T")


class LoopTimeout(BaseException):
    """Not an Exception, so that `except Exception` in the trainer does not catch it."""


class LineCounter:
    """The trace function of one call frame. It raises LoopTimeout."""

    def __init__(self, max_lines: int) -> None:
        self.remaining_lines, self.deadline = max_lines, 0.0

    def __call__(self, frame: FrameType, event: str, argument: object) -> "LineCounter":
        self.remaining_lines -= 1
        if self.remaining_lines == 0:
            self.deadline = time.monotonic() + TIMEOUT_SECONDS
        elif self.remaining_lines < 0 and time.monotonic() > self.deadline:
            raise LoopTimeout(f"line {frame.f_lineno} of {frame.f_code.co_name}")
        return self


def call_with_timeout(function: Callable[[], T], max_lines: int) -> T:
    """Return `function()`, and restore the previous trace function.

    Raise LoopTimeout if a frame still runs TIMEOUT_SECONDS after its `max_lines`th line.
    """

    def get_line_counter(frame: FrameType, event: str, argument: object) -> Any:
        # A generator's frame is entered again each time that it resumes.
        is_resumed = isinstance(frame.f_trace, LineCounter)
        return frame.f_trace if is_resumed else LineCounter(max_lines)

    previous_trace = sys.gettrace()
    sys.settrace(get_line_counter)
    try:
        return function()
    finally:
        sys.settrace(previous_trace)
