"""Run a script on another interpreter. A missing interpreter is a failure, not a skip."""

import os
import shutil
import subprocess

from ..support.helpers import MICROPYTHON_FILES, REFERENCE_FILES, ROOT, copy_package_files

DEVICE = ROOT / "tests" / "device"


def run_unchecked(program, *args, path=ROOT, cwd=None):
    assert shutil.which(program), f"{program} is not on PATH; see docs/testing.md"
    environment = {**os.environ, "PYTHONPATH": str(path), "MICROPYPATH": str(path)}
    command = [program, *map(str, args)]
    return subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)


def run_program(program, *args, **options):
    result = run_unchecked(program, *args, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_conforms(program, *flags, **options):
    vectors = ROOT / "tests" / "vectors.json"
    output = run_program(program, *flags, DEVICE / "conformance.py", vectors, **options)
    assert output.endswith(" passed, 0 failed, 0 skipped\n")
    assert run_program(program, *flags, DEVICE / "bad_input.py", **options).endswith(
        " 0 failed\n"
    )


def assert_nested_copies_conform(program, directory):
    """Run conformance.py on a renamed full copy, and on a copy of the three files."""
    arguments = program, DEVICE / "conformance.py", ROOT / "tests" / "vectors.json"
    for name, files in (("full", MICROPYTHON_FILES), ("reference", REFERENCE_FILES)):
        copy_package_files(files, directory / "app" / "_vendor" / name)
        output = run_program(*arguments, f"app._vendor.{name}", path=directory)
        assert f"location: {directory}/app/_vendor/{name}\n" in output
        assert ("lacks them: _classes, averaged, multiclass" in output) == (name != "full")
