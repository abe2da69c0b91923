"""Write files atomically, and never replace an unrelated one."""

import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..pipeline import Pipeline
from .parsing.messages import InputError


def check_target(
    path: str, is_replaceable: Callable[[bytes], bool], description: str
) -> None:
    """Raise InputError unless `path` is new, empty, or accepted by `is_replaceable`."""
    target = Path(os.path.realpath(path))
    check_writable(path)
    if (
        target.exists()
        and target.stat().st_size
        and not is_replaceable(target.read_bytes())
    ):
        reason = f"this file is not {description}, so it is not replaced"
        raise InputError(f"{path}: {reason}: choose another name, or delete it")


def check_writable(path: str) -> None:
    """Raise InputError if `write_file` cannot or must not replace `path`."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"{path}: its directory does not exist: make it first")
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: this is not a regular file: choose another name")
    # os.replace needs write permission only on the directory, and os.access is true for
    # root, so check the file's mode bits too.
    if target.exists() and not (
        target.stat().st_mode & 0o222 and os.access(target, os.W_OK)
    ):
        raise InputError(
            f"{path}: it is read-only: choose another name, or make it writable"
        )
    temporary_path = make_temporary_path(target)
    try:
        temporary_path.touch(exist_ok=False)
        temporary_path.unlink()
    except OSError as error:
        reason = (
            f"cannot write in its directory ({error.strerror or error}): choose another"
        )
        raise InputError(f"{path}: {reason}") from error


def make_temporary_path(target: Path) -> Path:
    """Return an unused path in the directory of `target`."""
    return target.with_name(f".perceptron-{os.urandom(8).hex()}.tmp")


def is_model(content: bytes) -> bool:
    """Return whether `content` is a saved model, of any kind or format version."""
    try:
        data = json.loads(content)
    except ValueError, RecursionError:
        return False
    return isinstance(data, dict) and {"format", "kind", "exact"} <= set(data)


def write_file(path: str, text: str) -> None:
    """Replace `path` with `text`. On failure, keep the old file and raise InputError."""
    target = Path(os.path.realpath(path))
    temporary_path = make_temporary_path(target)
    try:
        with open(temporary_path, "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, temporary_path)
        os.replace(temporary_path, target)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def save_model(path: str, pipeline: Pipeline) -> None:
    """Write `pipeline` to `path` as unescaped JSON, since MicroPython misreads escapes
    beyond U+FFFF.
    """
    text = json.dumps(pipeline.to_dict(), ensure_ascii=False, indent=1)
    # One line for each pair of integers. No string holds a raw line break.
    write_file(path, re.sub(r"\[\n +(-?\d+),\n +(-?\d+)\n +\]", r"[\1, \2]", text) + "\n")
