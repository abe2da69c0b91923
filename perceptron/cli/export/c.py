"""The C target: a header for C99 and C++ in which every name has the file's as a prefix.

One loop accumulates the scores, feature by feature. With floats it appears once. With
integers it appears twice: in 32 bits for the stated ranges, and in 64 bits for all other
values.
"""

import math
from collections.abc import Iterable, Sequence
from operator import lshift, sub
from typing import Any

from ...linalg import net_input
from ..parsing.messages import InputError
from ..parsing.prediction_input import ModelSchema
from .calibration import CalibrationData
from .folding import ExportModel, to_float32
from .formatting import HEADLINE, format_unit_note, wrap_items
from .quantization import INT16_LIMIT, INT32_LIMIT

# An @ is replaced by the name and an underscore; `format_string` escapes it in user data.
# No name after an @ may end in another, or level_far.h could collide with level.h.
HEADER = """\
/* {headline}
 *
 * @predict(x) returns an index into @labels. @scores(x, scores) gives a
 * score for each label; the highest wins. If a value is missing, the index is
 * @label_count, whose label is "?": check it before you use a table of your own.
 * Every score is then 0, and so is the result of @scores. x holds the features
{features}
 */
#ifndef PERCEPTRON_EXPORT_{name}
#define PERCEPTRON_EXPORT_{name}

#include <stdint.h>

typedef {reading} @reading;
typedef {score} @score;
enum {{ @feature_count = {width}, @label_count = {count} }};

static const char *const @labels[{count} + 1] = {labels};

/* An AVR would copy ordinary tables into its RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define @FLASH PROGMEM
#define @NOINLINE __attribute__((noinline))
/* No instruction. It stops GCC from widening v once, and then multiplying wide. */
#define @KEEP_NARROW(v) __asm__ volatile("" : "+r"(v))
{on_avr}
#else
#define @FLASH
#define @NOINLINE
#define @KEEP_NARROW(v) (void)0
{elsewhere}
#endif

{tables}
{functions}
static inline int @predict(const @reading x[])
{{
    @score scores[{count}], best;
    int label = 0;
    (void)@labels;
    if (!@scores(x, scores))
        return @label_count;
    best = scores[0];
    for (int k = 1; k < {count}; k++) {{
        if (scores[k] {beats} best) {{
            best = scores[k];
            label = k;
        }}
    }}
    return label;
}}

#endif
"""
LOOP = """\
{biases}
    for (int j = 0; j < @feature_count; j++) {{
{take}
        for (int k = 1; k < @label_count; k++) {{{hint}
            {sums}[k] += ({total})@READ_weights(@table_weights[j][k - 1]) * v;
        }}
    }}"""
SCORES = """\
static inline int @scores(const @reading x[], @score scores[])
{{
{before}{loop}
{after}    return 1;
}}
"""
NO_LABEL = """\
static @NOINLINE int @no_label(@score scores[])
{
    for (int k = 0; k < @label_count; k++)
        scores[k] = 0;
    return 0;
}

"""
RETURN_IF_MISSING = "    if ({})\n        return @no_label(scores);\n"
NOT_FINITE = "scores[1] - scores[1] != 0 /* it depends on every value */"
OUT_OF_RANGE_FUNCTION = """\
/* Beyond the stated ranges: the maximum score is 0, and low scores are clamped. */
static @NOINLINE void @beyond_ranges(const @reading x[], @score scores[])
{{
    int64_t sums[@label_count], best = 0;
{loop}
    for (int k = 1; k < @label_count; k++)
        best = sums[k] > best ? sums[k] : best;
    for (int k = 0; k < @label_count; k++)
        scores[k] = sums[k] > best - {cut} ? (@score)(sums[k] - best) : -{cut};
}}

"""
LOAD_FLOAT = "        const float v = x[j] - @READ_centers(@table_centers[j]);"
LOAD_INT64 = "        const int64_t v = x[j];"
LOAD_IN_RANGE = """\
        const uint32_t low = (uint32_t)@READ_lows(@table_lows[j]);
        const uint32_t above = ((uint32_t)x[j] - low){shift};
        if (above > @READ_tops(@table_tops[j])) {{
            @beyond_ranges(x, scores);
            return 1;
        }}
        {kind} v = ({kind})above;"""
# The absolute weights of a hyperplane sum to less than 2**30, and v is below 2**32.
LOAD_OUT_OF_RANGE = """\
        const int64_t above = (int64_t)x[j] - @READ_lows(@table_lows[j]);
        const int64_t v = {};"""
FLOOR_SHIFT = (
    "above < 0 ? ~(~above{0}) : above{0}"  # C does not define >> for a negative value
)
FLASH_READS = {
    "uint8_t": "pgm_read_byte(&(cell))",
    "uint16_t": "pgm_read_word(&(cell))",
    "int16_t": "pgm_read_word(&(cell))",
    "int32_t": "pgm_read_dword(&(cell))",
    "uint32_t": "pgm_read_dword(&(cell))",
    "int64_t": "((uint64_t)pgm_read_dword((const char *)&(cell) + 4) << 32"
    " | pgm_read_dword(&(cell)))",
    "float": "pgm_read_float(&(cell))",
}
# By name: the type, and the values or rows.
type Tables = dict[str, tuple[str, Sequence[Any]]]


def generate_source(
    name: str, schema: ModelSchema, export_model: ExportModel, calibration: CalibrationData
) -> str:
    """Return the header `name`.h. Raise InputError if its sums could exceed 64 bits."""
    # For each feature, its weights in the order of the labels.
    rows = list(zip(*(w for w, _ in export_model.hyperplanes), strict=True))
    max_weight = max(abs(v) for row in rows for v in row)
    c_type = (
        "int16_t"
        if max_weight < INT16_LIMIT
        else "int32_t"
        if max_weight < INT32_LIMIT
        else "int64_t"
    )
    tables: Tables = {"weights": (c_type if export_model.integers else "float", rows)}
    biases = [b for _, b in export_model.hyperplanes]
    if export_model.ranges:
        score, (functions, sums) = "int32_t", generate_range_code(export_model, tables)
    else:
        score, load = (
            ("int64_t", LOAD_INT64) if export_model.integers else ("float", LOAD_FLOAT)
        )
        functions, sums = "", generate_loop("scores", score, biases, load)
    before = generate_sentinel_checks(calibration.sentinels, export_model.integers)
    after = "" if export_model.integers else RETURN_IF_MISSING.format(NOT_FINITE)
    functions += NO_LABEL if before or after else ""
    functions += SCORES.format(before=before, loop=sums, after=after)
    if not export_model.integers:
        tables["centers"] = "float", export_model.centers
    elif any(
        sum(map(abs, w)) * INT32_LIMIT + abs(b) >= 2**63
        for w, b in export_model.hyperplanes
    ):
        reason = "export it to Python, or without --integers"
        raise InputError(f"the model's sums could pass 64 bits: {reason}")
    ranges = [", from {} to {}".format(*ends) for ends in export_model.ranges] or [
        ""
    ] * len(rows)
    reads = {
        f"#define @READ_{table}(cell) ": c_type for table, (c_type, _) in tables.items()
    }
    return HEADER.format(
        headline=HEADLINE,
        name=name,
        features="\n".join(
            f" *   x[{j}]: "
            f"{format_string(f)}{format_unit_note(calibration.units[j])}{ranges[j]}"
            for j, f in enumerate(schema.features)
        ),
        reading="int32_t" if export_model.integers else "float",
        score=score,
        width=len(rows),
        count=len(schema.labels),
        labels=format_initializer(
            [*(format_string(str(label)) for label in schema.labels), '"?"']
        ),
        on_avr="\n".join(
            f"{read}(({c_type}){FLASH_READS[c_type]})" for read, c_type in reads.items()
        ),
        elsewhere="\n".join(read + "(cell)" for read in reads),
        tables="".join(
            generate_table(table_name, *entry) for table_name, entry in tables.items()
        ),
        functions=functions,
        beats=">=" if export_model.tie_is_positive else ">",
    ).replace("@", name + "_")


def generate_sentinel_checks(sentinels: list[list[Any]], integers: bool) -> str:
    """Return the code that rejects those `sentinels` that the input type can represent."""
    tests = []
    for j, values in enumerate(sentinels):
        representable = (
            [v for v in values if -INT32_LIMIT <= v < INT32_LIMIT]
            if integers
            else sorted(set(to_float32(values)))
        )
        tests += [
            f"x[{j}] == {format_constant(v)}" for v in representable if math.isfinite(v)
        ]
    return RETURN_IF_MISSING.format("\n        || ".join(tests)) if tests else ""


def generate_range_code(export_model: ExportModel, tables: Tables) -> tuple[str, str]:
    """Return the out-of-range function and the in-range loop, and add their `tables`.

    A value is offset from the low end of its range, so one comparison checks it. Each
    partial sum is then the score of some row within the ranges, and so is below 2**30.
    """
    shifts = export_model.shifts
    minimums = [low >> s for (low, _), s in zip(export_model.ranges, shifts, strict=True)]
    maximums = [
        (high >> s) - bottom
        for (_, high), s, bottom in zip(export_model.ranges, shifts, minimums, strict=True)
    ]
    biases = [
        net_input(w, b, list(map(sub, minimums, export_model.centers)))
        for w, b in export_model.hyperplanes
    ]
    is_16_bit = max(maximums) < 2**16
    shift = " >> @READ_shifts(@table_shifts[j])" * any(shifts)
    tables["lows"] = "int32_t", list(map(lshift, minimums, shifts))
    tables["tops"] = "uint16_t" if is_16_bit else "uint32_t", maximums
    if shift:
        tables["shifts"] = "uint8_t", shifts
    in_range_load = LOAD_IN_RANGE.format(
        shift=shift, kind="uint16_t" if is_16_bit else "int32_t"
    )
    floored = FLOOR_SHIFT.format(shift) if shift else "above"
    out_of_range_loop = generate_loop(
        "sums", "int64_t", biases, LOAD_OUT_OF_RANGE.format(floored)
    )
    return OUT_OF_RANGE_FUNCTION.format(
        loop=out_of_range_loop, cut=INT32_LIMIT - 1
    ), generate_loop("scores", "int32_t", biases, in_range_load)


def generate_loop(sums: str, sum_type: str, biases: Sequence[Any], load: str) -> str:
    """Return the loop that accumulates into `sums`. `load` computes v from x[j]."""
    starts = (
        f"    {sums}[{k}] = {format_constant(b)};" for k, b in enumerate([0, *biases])
    )
    compiler_hint = "\n            @KEEP_NARROW(v);" * (sum_type == "int32_t")
    return LOOP.format(
        biases="\n".join(starts), take=load, sums=sums, total=sum_type, hint=compiler_hint
    )


def generate_table(name: str, c_type: str, values: Sequence[Any]) -> str:
    """Return the definition of the array `name`, of numbers or of rows."""
    size, items = f"[{len(values)}]", map(format_constant, values)
    if isinstance(values[0], tuple):
        size += f"[{len(values[0])}]"
        items = map(
            "{{{}}}".format, (", ".join(map(format_constant, row)) for row in values)
        )
    return (
        f"static const {c_type} @table_{name}{size} @FLASH = {format_initializer(items)};\n"
    )


def format_constant(value: Any) -> str:
    """Return `value` as a C constant."""
    return f"{value!r}f" if isinstance(value, float) else str(value)


def format_initializer(items: Iterable[str]) -> str:
    """Return an initializer list of `items`."""
    lines = wrap_items((item + "," for item in items), 84)
    if len(lines) == 1 and len(lines[0]) < 40:
        return f"{{{lines[0][:-1]}}}"
    return "{" + "".join(f"\n    {line}" for line in lines) + "\n}"


def format_string(text: str) -> str:
    """Return `text` as a UTF-8 literal that cannot end a comment or form a trigraph."""
    return '"' + "".join(BYTE_ESCAPES[byte] for byte in text.encode(errors="replace")) + '"'


BYTE_ESCAPES = [
    chr(b) if 32 <= b < 127 and b not in b'"\\?*@' else f"\\{b:03o}" for b in range(256)
]
