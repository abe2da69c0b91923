"""The package on MicroPython, compiled as for a microcontroller."""

import sys
from functools import partial
from pathlib import Path

import pytest

from ..commands.exports import (
    SPECIAL_NAMES,
    SensorData,
    export_model,
    iter_sensor_data,
    train_pipeline,
)
from ..commands.helpers import load_pipeline
from ..support.helpers import (
    CLASS_FILES,
    EXTRA_FILES,
    IRIS_FILE,
    MICROPYTHON_FILES,
    REFERENCE_FILES,
    ROOT,
    clause,
    copy_package_files,
    find_code_blocks,
)
from .interpreters import (
    DEVICE,
    assert_conforms,
    assert_nested_copies_conform,
    run_program,
    run_unchecked,
)

RECIPES = dict(find_code_blocks("docs/vendoring.md", r"python title=(\S+)"))


def compile_files(names, directory):
    """Compile the package's files `names` into `directory`, and return their total size."""
    targets = [(directory / "perceptron" / name).with_suffix(".mpy") for name in names]
    for name, target in zip(names, targets, strict=True):
        target.parent.mkdir(parents=True, exist_ok=True)
        run_program("mpy-cross", "-o", target, f"perceptron/{name}", cwd=ROOT)
    return sum(target.stat().st_size for target in targets)


@pytest.fixture(scope="module")
def compiled_directory(tmp_path_factory):
    """A directory with the .mpy files of everything that runs on MicroPython."""
    directory = tmp_path_factory.mktemp("compiled")
    compile_files(MICROPYTHON_FILES, directory)
    return directory


def find_min_heap(directory, *args, expected):
    """Return the minimum heap, in KB, from which the program always prints `expected`."""

    def is_sufficient(kilobytes):
        flags = ["-X", f"heapsize={kilobytes}K"]
        return (
            run_unchecked(
                "micropython", *flags, *args, path=directory, cwd=directory
            ).stdout
            == expected
        )

    assert is_sufficient(121)
    return next((size for size in range(120, 0, -1) if not is_sufficient(size)), 0) + 1


def run_code(compiled_directory, code, *flags):
    return run_program(
        "micropython", *flags, "-c", code, path=compiled_directory, cwd=compiled_directory
    )


def test_vectors_and_input_checks_pass(compiled_directory):
    assert_conforms("micropython")
    assert_conforms("micropython", path=compiled_directory)


def test_conformance_script_checks_nested_copies(tmp_path):
    assert_nested_copies_conform("micropython", tmp_path)


def test_reference_files_run_the_iris_experiments(tmp_path):
    copy_package_files(REFERENCE_FILES, tmp_path / "perceptron")
    assert "2 passed" in run_program(
        "micropython", DEVICE / "experiments.py", IRIS_FILE, path=tmp_path
    )


def test_each_layer_is_within_its_flash_limit(tmp_path):
    """If readable code exceeds a size limit, raise the limit and publish the size."""
    reference, classes, extras = (
        compile_files(names, tmp_path)
        for names in (REFERENCE_FILES, CLASS_FILES, EXTRA_FILES)
    )
    print(f"\nflash: reference {reference:,}, classes {classes:,}, extras {extras:,}")
    assert reference <= 5 * 1024
    assert reference + classes <= 18 * 1024


@pytest.mark.parametrize(
    ("job", "files", "maximum"),
    [
        ("learn.py", REFERENCE_FILES, 18),
        ("checkpoint.py", REFERENCE_FILES + CLASS_FILES, 56),
    ],
    ids=["learn", "checkpoint"],
)
def test_each_recipe_is_within_its_heap_limit(job, files, maximum, tmp_path):
    compile_files(files, tmp_path)
    for name, code in RECIPES.items():
        (tmp_path / name).write_text(code)
    # the next runs find its checkpoint
    run_program("micropython", job, path=tmp_path, cwd=tmp_path)
    expected = run_program(sys.executable, job, cwd=tmp_path)
    assert int(expected.split()[0]) >= 990
    heap = find_min_heap(tmp_path, job, expected=expected)
    print(f"\nheap: {job} {heap} KB")
    assert heap <= maximum


def test_checkpoint_survives_a_power_failure(compiled_directory, tmp_path):
    (tmp_path / "sensor.py").write_text(RECIPES["sensor.py"])
    code = RECIPES["checkpoint.py"]
    code = code[: code.index("model = load_model()")]
    run_on_device = partial(
        run_program, "micropython", "-c", path=compiled_directory, cwd=tmp_path
    )
    (tmp_path / "model.new").write_text('{"kind"')  # cut in the very first checkpoint
    assert run_on_device(code + "print(load_model().weights)") == "None\n"
    run_on_device(code + "save_model(SignPerceptron(weights=[7]))")
    saved_text = (tmp_path / "model.json").read_text()
    for partial_text in ("", saved_text[:9], saved_text[:-1]):  # cut while writing
        (tmp_path / "model.new").write_text(partial_text)
        assert run_on_device(code + "print(load_model().weights)") == "[7]\n"
    (tmp_path / "model.json").replace(tmp_path / "model.new")  # cut while FAT renames
    assert run_on_device(code + "print(load_model().weights)") == "[7]\n"


def test_classes_work_without_frozenset_or_math_constants(tmp_path):
    small = """
import builtins, math, sys
class Small:
    frexp, ldexp, sqrt = map(staticmethod, (math.frexp, math.ldexp, math.sqrt))
sys.modules["math"], builtins.frozenset = Small, None
sys.argv[:] = ["", "{}", "models"]
exec(open({!r}).read())
"""
    for action in ("save", "check"):
        code = small.format(action, str(DEVICE / "round_trip.py"))
        output = run_program("micropython", "-X", "heapsize=200M", "-c", code, cwd=tmp_path)
    assert output.endswith(" 0 failed\n")


@pytest.mark.parametrize("trainer", ["SignPerceptron()", "ThresholdPerceptron(epochs=3)"])
def test_fit_allocates_only_the_model(compiled_directory, trainer):
    """The lists take 320 KB of the heap, so not even the labels could be copied."""
    code = (
        "from perceptron import *\n"
        f"print({trainer}.fit([[1, 2]] * 20000, [1] * 20000).converged)"
    )
    assert run_code(compiled_directory, code, "-X", "heapsize=400K") == "True\n"


def test_predict_one_allocates_nothing(compiled_directory):
    code = """
import micropython
from array import array
from perceptron import *
def locked(model, x):
    micropython.heap_lock()
    label = model.predict_one(x)
    micropython.heap_unlock()
    return label
for trainer in (SignPerceptron, ThresholdPerceptron):
    model = trainer(weights=[3, -2], bias=1)
    print([locked(model, x) for x in ([1, 9], (9, 1), array("h", [1, 9]))])
"""
    assert run_code(compiled_directory, code) == "[-1, 1, -1]\n[0, 1, 0]\n"


def test_screening_is_never_imported():
    code = "import sys, perceptron as p; p.ThresholdPerceptron().fit([[1]], [1])\n"
    assert run_code(ROOT, code + "print('perceptron._desktop' in sys.modules)") == "False\n"


def test_saved_model_loads_on_other_interpreter(compiled_directory, tmp_path):
    host, device = [sys.executable], ["micropython", "-X", "heapsize=200M"]
    for source, target in ((host, device), (device, host)):
        run_program(*source, DEVICE / "round_trip.py", "save", tmp_path / "models")
        assert "0 failed" in run_program(
            *target, DEVICE / "round_trip.py", "check", tmp_path / "models"
        )


def test_saved_pipeline_predicts_on_the_device(compiled_directory, tmp_path):
    (name, code), _ = find_code_blocks("docs/commands.md", r"python title=(\S+)")
    (tmp_path / name).write_text(code)
    command = ["-m", "perceptron", "train", IRIS_FILE, "--save", "model.json"]
    run_program(sys.executable, *command, cwd=tmp_path)
    assert (
        run_program("micropython", name, path=compiled_directory, cwd=tmp_path)
        == "virginica\n"
    )


HEAP_LOCKED_SCRIPT = """
import micropython
from array import array
from m import LABELS, predict
scores = [0] * len(LABELS)
def locked(x):
    micropython.heap_lock()
    label = predict(x, scores)
    micropython.heap_unlock()
    return label
for x in ROWS:
    forms = [x, tuple(x), array("i", x), memoryview(array("l", x))]
    forms += [bytearray(x), memoryview(bytes(x))] if 0 <= min(x) <= max(x) < 256 else []
    (label,) = set(map(locked, forms))
    print(label)
"""


@clause("Y1", "Y2")
@pytest.mark.parametrize("sensor", list(iter_sensor_data(20)), ids=str)
def test_integer_export_agrees_with_the_heap_locked(cli, tmp_path, sensor):
    X = sensor.write_file()
    train_pipeline(cli)
    expected = load_pipeline().predict(X)
    float_script = "from m import predict\nfor x in ROWS: print(predict(x))"
    for options, code in (([], float_script), (["--integers"], HEAP_LOCKED_SCRIPT)):
        reported_count = export_model(cli, "m.py", *options)
        Path("main.py").write_text(f"ROWS = {X}\n{code}")
        actual = run_program("micropython", "main.py", path=tmp_path).split()
        assert (
            len(X) - 1
            <= reported_count
            <= sum(a == b for a, b in zip(actual, expected, strict=True))
        )


def test_export_call_frame_is_constant_in_features(cli, tmp_path):
    def measure_stack(feature_count):
        """With the heap locked the frame is on the stack, where
        `__getitem__` measures it.
        """
        SensorData(feature_count, 4, rows=40).write_file()
        train_pipeline(cli), export_model(cli, "m.py", "--integers")
        code = f"""
import m, micropython
class Row:
    def __len__(self): return {feature_count}
    def __getitem__(self, j):
        used[0] = micropython.stack_use()
        return 2000
def locked(x):
    micropython.heap_lock()
    m.predict(x)
    micropython.heap_unlock()
used = [0]
locked(Row())
print(used[0])
"""
        return int(run_code(tmp_path, code))

    assert measure_stack(400) == measure_stack(4) > 0


def test_export_preserves_its_labels(cli, tmp_path):
    SensorData(5, 5).write_file(names=SPECIAL_NAMES, labels=SPECIAL_NAMES)
    train_pipeline(cli)
    export_model(cli, "m.py")
    code = "import m; print([list(label.encode()) for label in m.LABELS])"
    assert (
        run_code(tmp_path, code)
        == f"{[list(name.encode()) for name in sorted(SPECIAL_NAMES)]}\n"
    )


@pytest.mark.parametrize("bits", [12, 16, 24])
def test_export_fits_in_600_bytes_and_4_kb(cli, tmp_path, bits):
    x, *_ = SensorData(6, 4, bits).write_file()
    train_pipeline(cli)
    export_model(cli, "m.py", "--integers")
    run_program("mpy-cross", "m.py")
    Path("m.py").unlink()
    size, label = Path("m.mpy").stat().st_size, load_pipeline().predict_one(x)
    heap = find_min_heap(
        tmp_path, "-c", f"import m; print(m.predict({x}))", expected=label + "\n"
    )
    print(f"\nexport of {bits}-bit values: {size} bytes, heap {heap} KB")
    assert size <= 600
    assert heap <= 4


def test_pipeline_is_within_its_heap_limit(cli, compiled_directory, tmp_path):
    x, *_ = SensorData(6, 4).write_file()
    cli("train", "data.csv", "--save", compiled_directory / "model.json")
    code = "import json; from perceptron.pipeline import Pipeline\n"
    code += f"print(Pipeline.from_dict(json.load(open('model.json'))).predict_one({x}))"
    label = load_pipeline(compiled_directory / "model.json").predict_one(x)
    heap = find_min_heap(compiled_directory, "-c", code, expected=label + "\n")
    print(f"\nheap: pipeline {heap} KB")
    assert heap <= 120
