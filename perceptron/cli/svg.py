"""A figure with two axes and a legend, as SVG."""

import math
from collections.abc import Sequence
from html import escape

from .terminal import escape_control_characters, get_display_width

LEFT, RIGHT, TOP, BOTTOM = 76, 556, 48, 348
FOREGROUND_COLOR = "#1f2328"
# Distinguishable with most color vision deficiencies (Okabe and Ito), and by shape.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m0-5l4.5 8h-9z",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 5l4.5-8h-9z",
)
type Point = tuple[float, float]


def escape_text(content: str) -> str:
    """Return `content` with its markup and control characters escaped."""
    return escape(escape_control_characters(content))


def render_text(x: float, y: float, content: str, style: str = "") -> str:
    """Return a text element at (x, y), with `content` escaped."""
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape_text(content)}</text>'


def truncate_text(content: str, max_width: int) -> str:
    """Return `content`, truncated to `max_width` columns."""
    if get_display_width(content) <= max_width:
        return content
    content = content[:max_width]
    while get_display_width(content) >= max_width:
        content = content[:-1]
    return content + "\N{HORIZONTAL ELLIPSIS}"


class Axis:
    """A padded range around `values`, with ticks at round numbers."""

    def __init__(
        self, name: str, values: Sequence[float], is_integer: bool = False
    ) -> None:
        low, high = min(values), max(values)
        padding = (
            max((high - low) / 20, abs(high) * 1e-12) if high > low else abs(high) / 20 or 1
        )
        self.name, self.low, self.high = name, low - padding, high + padding
        min_step = max((self.high - self.low) / 8, 1 if is_integer else 1e-300)
        power = math.floor(math.log10(min_step))
        step = next(k * 10.0**power for k in (1, 2, 5, 10) if k * 10.0**power >= min_step)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        self.ticks = [(k * step, f"{k * step:.14g}") for k in multiples]

    def normalize_value(self, value: float) -> float:
        """Map `value` to 0 at the low end of the axis, and to 1 at the high end."""
        return (value - self.low) / (self.high - self.low)


class Figure:
    """Elements in data coordinates, on a white background."""

    def __init__(self, title: str, x_axis: Axis, y_axis: Axis) -> None:
        self.title, self.x_axis, self.y_axis = title, x_axis, y_axis
        self.elements: list[str] = []
        self.legend: list[tuple[str, str]] = []  # a sample drawn at 0, 0, and its name

    def to_pixel(self, point: Point) -> Point:
        """Return the SVG coordinates of `point`."""
        return (
            LEFT + self.x_axis.normalize_value(point[0]) * (RIGHT - LEFT),
            BOTTOM - self.y_axis.normalize_value(point[1]) * (BOTTOM - TOP),
        )

    def add_points(self, points: Sequence[Point], series: int, name: str = "") -> None:
        """Draw `points` in the color and shape of `series`, with `name` in the legend."""
        shape = SHAPES[series % len(SHAPES)]
        style = f'fill="{COLORS[series % len(COLORS)]}" fill-opacity="0.8"'
        path = "".join("M{:.2f} {:.2f}".format(*self.to_pixel(p)) + shape for p in points)
        self.elements.append(f'<path class="points" d="{path}" {style}/>')
        if name:
            self.legend.append((f'<path d="M0 0{shape}" {style}/>', name))

    def add_line(
        self, points: Sequence[Point], color: str, kind: str, name: str = ""
    ) -> None:
        """Draw a line of CSS class `kind` through `points`, with the legend `name`."""
        style = f'fill="none" stroke="{color}" stroke-width="2"'
        path = " ".join("{:.2f},{:.2f}".format(*self.to_pixel(p)) for p in points)
        self.elements.append(f'<polyline class="{kind}" points="{path}" {style}/>')
        if name:
            self.legend.append((f'<path d="M-8 0h16" {style}/>', name))

    def add_animation(
        self, frames: Sequence[tuple[Sequence[Point], str]], seconds: float
    ) -> None:
        """Show the line and caption of each of `frames` in turn, and pause on the last.

        The loop starts with that pause, so a viewer without animation shows the last frame.
        """
        pause, frame_duration = 0.2, 0.8 / (len(frames) - 1)
        for k, (points, caption) in enumerate(frames):
            last = k == len(frames) - 1
            begin, end = (
                (pause, 1.0)
                if last
                else (pause + k * frame_duration, pause + (k + 1) * frame_duration)
            )
            initial, toggled = ("visible", "hidden") if last else ("hidden", "visible")
            self.elements += [
                f'<g visibility="{initial}"><animate attributeName="visibility" '
                f'values="{initial};{toggled};{initial}" '
                f'keyTimes="0;{begin:.4f};{end:.4f}" '
                f'calcMode="discrete" dur="{seconds}s" repeatCount="indefinite"/>',
                render_text(RIGHT, 30, caption, 'text-anchor="end"'),
            ]
            name = "boundary" if last else ""
            self.add_line(points, FOREGROUND_COLOR, name or "passing", name)
            self.elements.append("</g>")

    def render_axes(self) -> list[str]:
        """Return the elements of the grid, the ticks and the axis labels."""
        centered, grid = 'text-anchor="middle"', 'stroke="#e3e6ea"'
        parts = []
        longest = max((len(content) for _, content in self.x_axis.ticks), default=0)
        for value, content in self.x_axis.ticks[:: 1 + longest // 8]:
            x, _ = self.to_pixel((value, self.y_axis.low))
            parts.append(f'<path d="M{x:.2f} {TOP}V{BOTTOM}" {grid}/>')
            parts.append(render_text(x, BOTTOM + 18, content, f'class="x-tick" {centered}'))
        for value, content in self.y_axis.ticks:
            _, y = self.to_pixel((self.x_axis.low, value))
            parts.append(f'<path d="M{LEFT} {y:.2f}H{RIGHT}" {grid}/>')
            parts.append(
                render_text(LEFT - 8, y, content, 'class="y-tick" dy="4" text-anchor="end"')
            )
        rotation = f'{centered} transform="rotate(-90)"'
        return [
            *parts,
            f'<path d="M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}z" fill="none" stroke="gray"/>',
            render_text(LEFT, 30, self.title, 'font-size="16" font-weight="bold"'),
            render_text(
                (LEFT + RIGHT) / 2,
                BOTTOM + 42,
                truncate_text(self.x_axis.name, 56),
                centered,
            ),
            render_text(
                -(TOP + BOTTOM) / 2,
                26 - self.compute_left_padding(),
                truncate_text(self.y_axis.name, 40),
                rotation,
            ),
        ]

    def compute_left_padding(self) -> int:
        """Return the extra width that long tick labels need on the left."""
        return 9 * max([0, *(len(content) - 4 for _, content in self.y_axis.ticks)])

    def render_svg(self) -> str:
        """Return the SVG document."""
        names = [truncate_text(name, 40) for _, name in self.legend]
        left = -self.compute_left_padding()
        width = RIGHT + 56 + 8 * max(map(get_display_width, names)) - left
        height = max(BOTTOM + 60, TOP + 20 + 22 * len(names))
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} 0 {width} {height}" '
            f'width="{width}" height="{height}" role="img" font-family="sans-serif" '
            f'font-size="13" fill="{FOREGROUND_COLOR}">',
            f"<title>{escape_text(self.title)}</title>",
            f'<rect x="{left}" width="{width}" height="{height}" rx="8" fill="#ffffff"/>',
            *self.render_axes(),
            *self.elements,
        ]
        for k, ((sample, _), name) in enumerate(zip(self.legend, names, strict=True)):
            transform = f"translate({RIGHT + 24} {TOP + 10 + 22 * k})"
            parts.append(
                f'<g class="legend" transform="{transform}">'
                f"{sample}{render_text(14, 4, name)}</g>"
            )
        return "\n".join([*parts, "</svg>", ""])
