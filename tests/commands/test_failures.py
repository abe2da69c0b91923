"""How a command exits on a system error, and which files it may replace."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron.cli import check, main
from perceptron.evaluation import Standardizer

from ..support.helpers import IRIS_FILE, ROOT
from .helpers import CASES, assert_input_error, load_pipeline

pytestmark = pytest.mark.usefixtures("reduced_epoch_budget")

CLEAN = str(CASES / "clean.csv")


@pytest.mark.parametrize("old", ["a,b\n1,2\n", '{"format": 1}', "[1]", "\0\xff"])
def test_save_does_not_replace_other_files(cli, old):
    Path("model.json").write_bytes(old.encode("latin-1"))
    assert "choose another name" in assert_input_error(
        cli("train", CLEAN, "--save", "model.json")
    )
    assert Path("model.json").read_bytes() == old.encode("latin-1")


def test_save_replaces_an_empty_file_or_a_model(cli):
    Path("model.json").touch()
    for path, labels in ((CLEAN, 2), (IRIS_FILE, 3)):
        assert cli("train", path, "--save", "model.json")[0] == 0
        assert len(load_pipeline().labels) == labels


@pytest.mark.parametrize(
    ("name", "options"),
    [("m.json", ["--save", "m.json"]), ("boundary.svg", ["--plot", "."])],
)
def test_read_only_file_is_not_replaced(cli, name, options):
    cli("train", CLEAN, *options)
    old = Path(name).read_bytes()
    Path(name).chmod(0o444)
    assert "read-only" in assert_input_error(cli("train", CASES / "levels.csv", *options))
    assert Path(name).read_bytes() == old


@pytest.mark.parametrize("options", [["--save", "m.json"], ["--plot", "."]])
def test_unwritable_directory_is_detected_before_training(cli, monkeypatch, options):
    def raise_permission_error(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", raise_permission_error)  # root could write anywhere
    monkeypatch.delattr(Standardizer, "fit_validated")
    assert "cannot write in its directory" in assert_input_error(
        cli("train", CLEAN, *options)
    )


def test_failed_save_keeps_the_old_model(cli, monkeypatch):
    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    cli("train", CLEAN, "--save", "model.json")
    old = Path("model.json").read_text()
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    assert "model.json: No space" in assert_input_error(
        cli("train", IRIS_FILE, "--save", "model.json")
    )
    assert (os.listdir(), Path("model.json").read_text()) == (["model.json"], old)


@pytest.mark.parametrize(
    ("error_type", "status", "message"),
    [(MemoryError, 2, "out of memory"), (KeyError, 70, "Traceback")],
)
def test_crash_never_exits_with_1(cli, monkeypatch, error_type, status, message):
    def raise_error(*_):
        raise error_type

    monkeypatch.setattr(check, "decide_integer_points", raise_error)
    actual, _, err = cli("check", CLEAN)
    assert (actual, message in err) == (status, True)


def test_closed_streams_do_not_crash(cli, monkeypatch, capsys):
    """Python gives None for a stream that was closed when it began."""
    monkeypatch.setattr(sys, "stdin", None)
    assert "it is closed" in assert_input_error(cli("check", "-"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        assert cli("train", CLEAN, "--save", "model.json") == (0, "", "")
        assert [cli("check", path)[0] for path in (CLEAN, IRIS_FILE)] == [0, 1]
        assert "output is closed" in assert_input_error(cli("predict", "model.json", CLEAN))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        assert cli("check", "absent.csv") == (2, "", "")
        assert cli("predict", "model.json", CASES / "new-blank-row.csv")[:2] == (
            0,
            "a\n?\nb\n",
        )


@pytest.mark.parametrize(
    ("stream", "code", "path", "status"),
    [
        ("stdout", errno.EINVAL, CLEAN, 141),  # a closed pipe on Windows
        ("stdout", errno.ENOSPC, CLEAN, 2),
        ("stderr", errno.EBADF, "absent.csv", 2),
    ],
)
def test_failing_stream_gives_no_verdict(monkeypatch, stream, code, path, status):
    class FailingStream(io.StringIO):
        def write(self, text):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(sys, stream, FailingStream())
    assert main(["check", path]) == status


def test_closed_pipe_exits_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "perceptron"]
    result = subprocess.run(command, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")
