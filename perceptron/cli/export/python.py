"""The Python target.

User data appears only through `repr`, and never in the first two lines, where a comment
could declare an encoding.
"""

from collections.abc import Iterable

from ..parsing.prediction_input import ModelSchema
from .calibration import CalibrationData
from .folding import ExportModel
from .formatting import HEADLINE, format_unit_note, wrap_items
from .quantization import SMALL_INT_LIMIT

USAGE_COMMENT = """\
# predict(x) takes one {} for each of FEATURES, and returns one of LABELS.
# predict(x, scores) also fills a list with a score for each label; the highest wins."""
MISSING_COMMENT = "# If a value is missing, it returns None, and every score is 0."
RETURN_MISSING = "    return no_label(scores)"
NO_LABEL = """

def no_label(scores):
    if scores is not None:
        for k in range(len(LABELS)):
            scores[k] = 0"""
RANGES_COMMENT = """\
# It cannot overflow. Within the ranges below no number reaches 2**30, so on MicroPython
# it runs with the heap locked, as in an interrupt handler."""
NO_RANGES_COMMENT = (
    "# It cannot overflow, but its sums can pass 2**30 and then need the heap."
)
FLOATS_COMMENT = (
    "# Single precision is enough. Floats need the heap: keep it out of hard interrupts."
)


def generate_source(
    name: str, schema: ModelSchema, export_model: ExportModel, calibration: CalibrationData
) -> str:
    """Return the module. Its sums are unrolled, which is smaller and faster than a loop.

    It loads one value at a time, so the call frame does not grow with the features.
    """
    sums = [f"s{k}" for k in range(1, len(schema.labels))]
    guarantee = (
        RANGES_COMMENT
        if export_model.ranges
        else NO_RANGES_COMMENT
        if export_model.integers
        else FLOATS_COMMENT
    )
    body = [
        f"if len(x) != {len(schema.features)}:",
        '    raise ValueError("x must be as long as FEATURES")',
        *(
            f"{s} = {b!r}  # {k!r}"
            for s, (_, b), k in zip(
                sums, export_model.hyperplanes, schema.labels[1:], strict=True
            )
        ),
    ]
    body += [
        line
        for j, values in enumerate(calibration.sentinels)
        if values
        for line in (
            f"if {' or '.join(f'x[{j}] == {v!r}' for v in values)}:",
            RETURN_MISSING,
        )
    ]
    can_be_missing = any(calibration.sentinels) or not export_model.integers
    for j, feature in enumerate(schema.features):
        weights = [
            (s, w[j]) for s, (w, _) in zip(sums, export_model.hyperplanes, strict=True)
        ]
        # With floats, s1 depends on every value, so it reveals any that is not finite.
        weights = [
            (s, v) for s, v in weights if v or (s == "s1" and not export_model.integers)
        ]
        expression = (
            f"(x[{j}] >> {export_model.shifts[j]})"
            if any(export_model.shifts[j : j + 1])
            else f"x[{j}]"
        )
        center = export_model.centers[j]
        expression += f" {format_sign(-center)} {abs(center)!r}" if center else ""
        comment = repr(feature) + format_unit_note(calibration.units[j])
        comment += (
            f", from {format_small_range(*export_model.ranges[j])}"
            if export_model.ranges
            else ""
        )
        body.append(
            f"v = {expression}  # {comment}"
            if weights
            else f"# x[{j}] has no weight: {feature!r}"
        )
        body += [f"{s} {format_sign(v)}= {abs(v)!r} * v" for s, v in weights]
    if not export_model.integers:
        body += ["if s1 - s1:  # a value is NaN or infinite", RETURN_MISSING]
    body += ["if scores is not None:"]
    body += [f"    scores[{k}] = {s}" for k, s in enumerate(["0", *sums])]
    if export_model.tie_is_positive:
        body += ["return LABELS[1 if s1 >= 0 else 0]"]
    else:
        body += ["best = label = 0"]
        for k, s in enumerate(sums, 1):
            body += [f"if {s} > best:", f"    best, label = {s}, {k}"]
        body += ["return LABELS[label]"]
    lines = [
        f"# {HEADLINE}",
        USAGE_COMMENT.format("int" if export_model.integers else "finite number"),
        *[MISSING_COMMENT] * can_be_missing,
        guarantee,
        "",
        *format_tuple("FEATURES", map(repr, schema.features)),
        *format_tuple("LABELS", map(repr, schema.labels)),
        "\n\ndef predict(x, scores=None):",
        *(f"    {line}" for line in body),
        *[NO_LABEL] * can_be_missing,
    ]
    return "\n".join(lines) + "\n"


def format_sign(number: float) -> str:
    """Return "-" if `number` is negative, and else "+"."""
    return "-" if number < 0 else "+"


def format_small_range(low: int, high: int) -> str:
    """Return the part of the range `low` to `high` whose ints need no allocation."""
    return f"{max(low, -SMALL_INT_LIMIT)} to {min(high, SMALL_INT_LIMIT - 1)}"


def format_tuple(name: str, constants: Iterable[str]) -> list[str]:
    """Return the lines that assign the tuple of `constants` to `name`."""
    items = list(constants)
    lines = wrap_items((item + "," for item in items), 76)
    if len(lines) == 1:
        return [f"{name} = ({lines[0][: -1 if len(items) > 1 else None]})"]
    return [f"{name} = (", *(f"    {line}" for line in lines), ")"]
