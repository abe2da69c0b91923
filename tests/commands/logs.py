"""Seeded logs with sensor faults, each with its uncorrupted twin and with test rows."""

import random
from itertools import product
from typing import NamedTuple

ERROR_CODES = [-999, -9999, -999.9]  # -127 would often be within the fences
TEST_ROWS_PER_CLASS = 100  # rows of each label


class Log(NamedTuple):
    """Rows that end in their label. `kinds` describes how they were generated."""

    corrupted: list
    clean: list
    test_rows: list
    class_fractions: dict
    kinds: set


def generate_log(seed):
    rng = random.Random(seed)
    count, feature_count = rng.randint(2, 5), rng.randint(2, 4)
    labels = [f"state{k}" for k in range(count)]
    rare_fraction = rng.choice([0.03, 0.1, 1 / count])
    class_fractions = dict(
        zip(
            labels,
            [rare_fraction] + [(1 - rare_fraction) / (count - 1)] * (count - 1),
            strict=True,
        )
    )
    variant = rng.choice(["plain", "bursts", "saturated", "constant", "codes", "percent"])
    generate_row = make_row_generator(rng, labels, feature_count, variant)

    rows = rng.randint(300, 600)
    y = [label for label in labels for _ in range(round(rows * class_fractions[label]))]
    rng.shuffle(y)
    clean = [[*generate_row(label), label] for label in y]
    test_rows = [
        [*generate_row(label), label]
        for label in labels
        for _ in range(TEST_ROWS_PER_CLASS)
    ]

    pattern = rng.choice(["scattered", "consecutive"])
    location = rng.choice(["one column", "whole rows", "each column"])
    corrupted = inject_sentinels(rng, clean, pattern, location)
    return Log(
        corrupted,
        clean,
        test_rows,
        class_fractions,
        {variant, pattern, location, count, round(rare_fraction, 2)},
    )


def make_row_generator(rng, labels, feature_count, variant):
    """Return a function from a label to a row. Classes are 7 standard deviations apart."""
    levels = 3 if feature_count == 2 else 2
    corners = rng.sample(list(product(range(levels), repeat=feature_count)), 5)
    corner = dict(zip(labels, corners, strict=False))
    bases = [rng.uniform(15, 60) for _ in range(feature_count)]
    noises = [rng.uniform(0.2, 1.5) for _ in range(feature_count)]
    decimals = [rng.randint(int(noise < 1), 2) for noise in noises]
    special_label, special_feature = rng.choice(labels), rng.randrange(feature_count)
    codes = rng.sample(range(8), 3)
    if variant == "percent":  # from 15 to 85, so that -127 is not very far
        bases, noises = [15] * feature_count, [10 / (levels - 1)] * feature_count

    def generate_row(label):
        steps = zip(bases, noises, corner[label], decimals, strict=True)
        x = [round(rng.gauss(b + 7 * s * k, s), d) for b, s, k, d in steps]
        if label == special_label and variant in ("saturated", "constant"):
            x[special_feature] = 255 if variant == "saturated" else 0
        # in a column of their own, on a twelfth of that label's rows
        if variant == "bursts":
            bursts = label == special_label and rng.random() < 1 / 12
            x.append(rng.randint(40, 90) if bursts else round(rng.gauss(2, 0.3), 1))
        if variant == "codes":  # such as a gear, which is independent of the label
            x.append(rng.choice(codes))
        return x

    return generate_row


def inject_sentinels(rng, clean, pattern, location):
    """Return a copy of `clean` with a sentinel in 2% to 30% of the rows."""
    corrupted = [list(row) for row in clean]
    rows = len(clean)
    feature_count = len(clean[0]) - 1
    count, value = int(rows * rng.uniform(0.02, 0.3)), rng.choice(ERROR_CODES)
    faulty_indexes = rng.sample(range(rows), count)
    if pattern == "consecutive":
        starts = [rng.randrange(rows - count) for _ in range(2)]
        faulty_indexes = [start + i for start in starts for i in range(count // 2)]
    faulty_feature = rng.randrange(feature_count)
    for k, i in enumerate(faulty_indexes):
        columns = {
            "one column": [faulty_feature],
            "each column": [k * feature_count // len(faulty_indexes)],
        }
        for j in columns.get(location, range(feature_count)):
            corrupted[i][j] = value
    return corrupted
