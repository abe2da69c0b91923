"""The charts: updates by epoch, and the decision boundary, static or animated."""

import os
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from .._classes.prng import generate_permutation
from .files import check_writable, write_file
from .hyperplanes import LinearFunction
from .parsing.messages import InputError
from .svg import COLORS, FOREGROUND_COLOR, Axis, Figure, Point

MAX_POINTS = 2000  # per chart or line; more only make the file slow to open
type Coefficients = tuple[
    float, float, float
]  # (p, q, c): the score at (x, y) is p*x + q*y + c


def create_output_directory(directory: str, names: Iterable[str]) -> None:
    """Create `directory`. Raise InputError if the files `names` cannot be written there."""
    if os.path.exists(directory) and not os.path.isdir(directory):
        raise InputError(f"--plot must be a directory, but {directory!r} is a file")
    os.makedirs(directory, exist_ok=True)
    for name in names:
        check_writable(Path(directory, name).as_posix())


def save_charts(directory: str, svg_by_name: dict[str, str]) -> list[str]:
    """Write each of `svg_by_name` into `directory`, and return their paths."""
    paths = [Path(directory, name).as_posix() for name in svg_by_name]
    for path, svg in zip(paths, svg_by_name.values(), strict=True):
        write_file(path, svg)
    return paths


def render_errors(
    title: str, history: dict[str, list[int]], quantity: str = "mistakes"
) -> str:
    """Return a chart with one line of `quantity` by epoch for each task in `history`."""
    figure = Figure(
        title,
        Axis("epoch", [1, max(map(len, history.values()))], is_integer=True),
        Axis(quantity, [0, max(1, *map(max, history.values()))], is_integer=True),
    )
    for k, (name, mistakes) in enumerate(history.items()):
        points: list[Point] = list(enumerate(mistakes, 1))
        points = [*points[: -1 : 1 + len(points) // MAX_POINTS], points[-1]]
        figure.add_line(points, COLORS[k % len(COLORS)], "errors")
        figure.add_points(points if len(points) <= 50 else points[-1:], k, name)
    return figure.render_svg()


def to_raw_coefficients(
    score: LinearFunction, means: Any = (0, 0), scales: Any = (1, 1)
) -> Coefficients:
    """Return the coefficients of `score` for features that are not standardized."""
    w, c = score
    p, q = w[0] / scales[0], w[1] / scales[1]
    return p, q, c - p * means[0] - q * means[1]


def make_scatter_plot(
    title: str, axes: Sequence[str], X: Any, y: Sequence[int], labels: Sequence[str]
) -> Figure:
    """Return a figure of the two-feature rows `X`, colored by their classes `y`."""
    row_indexes = sorted(generate_permutation(len(X), 0, 0)[:MAX_POINTS])
    if len(row_indexes) < len(X):
        title += f" ({len(row_indexes):,} of {len(X):,} rows)"
    figure = Figure(title, *(Axis(axes[j], [x[j] for x in X]) for j in (0, 1)))
    for k, name in enumerate(labels):
        figure.add_points([X[i] for i in row_indexes if y[i] == k], k, name)
    return figure


def render_boundary(figure: Figure, hyperplanes: Sequence[Coefficients]) -> str:
    """Return `figure` with the decision boundary of one hyperplane, or one per class."""
    if len(hyperplanes) == 1:
        hyperplanes = [(0, 0, 0), *hyperplanes]
    name = "boundary"
    for pair in combinations(range(len(hyperplanes)), 2):
        if endpoints := find_boundary_segment(figure, hyperplanes, *pair):
            figure.add_line(endpoints, FOREGROUND_COLOR, "boundary", name)
            name = ""
    if name:
        figure.legend.append(("", "no boundary in view"))
    return figure.render_svg()


def render_animation(figure: Figure, hyperplanes: Sequence[Coefficients]) -> str:
    """Return `figure` with the boundary after logarithmically spaced updates."""
    frames, update = [], 0
    while update < len(hyperplanes):
        update = min(update + 1 + update // 9, len(hyperplanes))
        # if in view
        if endpoints := find_boundary_segment(
            figure, [(0, 0, 0), hyperplanes[update - 1]], 0, 1
        ):
            frames.append((endpoints, f"update {update:,} of {len(hyperplanes):,}"))
    figure.add_animation(frames, 15)
    return figure.render_svg()


def find_boundary_segment(
    figure: Figure, hyperplanes: Sequence[Coefficients], i: int, j: int
) -> list[Point] | None:
    """Return the visible segment on which classes i and j tie for the maximum score."""

    def subtract_scores(k: int, point: Point) -> float:
        (p, q, c), (pk, qk, ck) = hyperplanes[i], hyperplanes[k]
        return (p - pk) * point[0] + (q - qk) * point[1] + (c - ck)

    def find_crossing(k: int, a: Point, b: Point) -> Point:
        t = subtract_scores(k, a) / (subtract_scores(k, a) - subtract_scores(k, b))
        return a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])

    # Intersecting the frame's sides needs no slope, so a vertical line is no special case.
    x, y = figure.x_axis, figure.y_axis
    corners = [(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)]
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    endpoints = [
        find_crossing(j, a, b)
        for a, b in sides
        if (subtract_scores(j, a) >= 0) != (subtract_scores(j, b) >= 0)
    ]
    for k in range(len(hyperplanes)):
        if k not in (i, j) and endpoints:
            kept = [end for end in endpoints if subtract_scores(k, end) >= 0]
            endpoints = [*kept, find_crossing(k, *endpoints)] if len(kept) == 1 else kept
    return endpoints or None
