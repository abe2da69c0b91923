"""Dispatch the commands, and map each kind of failure to an exit status."""

import argparse
import errno
import gc
import io
import sys
from collections.abc import Sequence
lazy import traceback

from .arguments import parse_arguments
from .parsing.messages import InputError
from .terminal import discard_stream, print_error, write_stderr
lazy from .check import run_check
lazy from .export import run_export
lazy from .iris import run_iris
lazy from .predict import run_predict
lazy from .train import run_train


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, and return its exit status. Only a verdict returns 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # The rows have no reference cycles, and each collection would scan all of them.
    was_gc_enabled = gc.isenabled()
    if was_gc_enabled:
        gc.disable()
    try:
        return dispatch_command(parse_arguments(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        reason = str(error)
    except MemoryError:
        reason = "out of memory: use fewer rows, or fewer columns with --features"
    except OSError as error:
        reason = f"{error.filename or 'standard output'}: {error.strerror or error}"
        if not error.filename:
            discard_stream(sys.stdout)
            if error.errno in (errno.EPIPE, errno.EINVAL):  # as under `| head`; on Windows
                return 141
    except Exception:
        write_stderr(traceback.format_exc())
        return 70
    finally:
        if was_gc_enabled:
            gc.enable()
    print_error(reason)  # after the failed command's memory is freed
    return 2


def dispatch_command(args: argparse.Namespace) -> int:
    """Validate the shared `args`, run the command, and flush its output."""
    if args.plot is not None and args.command not in (None, "train"):
        raise InputError(f"{args.command} has no charts: remove --plot")
    if sys.stdout is None and args.command == "predict":
        raise InputError("standard output is closed: send it to a file")
    try:
        match args.command:  # imports are lazy, so no other command is loaded
            case "train":
                status = run_train(args)
            case "predict":
                status = run_predict(args)
            case "check":
                status = run_check(args)
            case "export":
                status = run_export(args)
            case _:
                status = run_iris(args)
    except OverflowError as error:
        reason = "its numbers are out of range for floats: scale them down"
        raise InputError(f"{args.file}: {reason}") from error
    if sys.stdout is not None:
        sys.stdout.flush()
    return status
