"""A fixture that imports a mutant of the package."""

import importlib
import sys

import pytest

from ..support.helpers import LIBRARY_FILES, copy_package_files, replace_source_text


@pytest.fixture
def import_mutant(tmp_path, monkeypatch):
    """Return a function that imports a copy of the library with one source edit."""

    def import_copy(file, old, new):
        copy_package_files(LIBRARY_FILES, tmp_path / "mutant")
        replace_source_text(tmp_path / "mutant" / f"{file}.py", old, new)
        monkeypatch.syspath_prepend(tmp_path)
        for name in ("threshold", "averaged", "multiclass"):
            importlib.import_module(f"mutant.{name}")
        return sys.modules["mutant"]

    yield import_copy
    for name in [name for name in sys.modules if name.split(".")[0] == "mutant"]:
        del sys.modules[name]
