"""This module draws the small picture of a node's rows: a dot for each row, a bar of shares, or a histogram."""

from collections.abc import Sequence
from math import ceil, cos, pi, sin

from treeviz.arrays import Floats
from treeviz.draw import palette
from treeviz.draw.bands import Stripe
from treeviz.draw.shapes import Box, Paint, Point, Polygon, ShapeGroup, column, row

DOT, DOT_GAP = 8, 2.4
BAR_HEIGHT = 7
CUT_WIDTH = 1.5


def _around(corners: int, *reaches: float) -> list[Point]:
    angles = [(2 * pi * k / corners, reaches[k % len(reaches)]) for k in range(corners)]
    return [(reach * sin(angle), -reach * cos(angle)) for angle, reach in angles]


_ARM = [(-0.35, -1.0), (0.35, -1.0), (0.35, -0.35)]
# These are the corners of each symbol but the circle and the square, in radii from its centre.
_CORNERS = {
    "triangle-up": [(0.0, -1.0), (1.1, 0.95), (-1.1, 0.95)],
    "triangle-down": [(0.0, 1.0), (1.1, -0.95), (-1.1, -0.95)],
    "diamond": _around(4, 1.15),
    "star": _around(10, 1.2, 0.55),
    "cross": [*_ARM, *((-y, x) for x, y in _ARM), *((-x, -y) for x, y in _ARM), *((y, -x) for x, y in _ARM)],
}


def dot(symbol: str, colour: str, size: float = DOT) -> ShapeGroup:
    radius = size / 2
    if symbol in _CORNERS:
        corners = [(radius * (1 + x), radius * (1 + y)) for x, y in _CORNERS[symbol]]
        return ShapeGroup([Polygon(corners, Paint(colour))], size, size)
    return ShapeGroup([Box(0, 0, size, size, Paint(colour), radius if symbol == "circle" else 1)], size, size)


def _cut(height: float) -> ShapeGroup:
    return ShapeGroup([Box(0, 0, CUT_WIDTH, height, Paint(palette.INK), role="cut")], CUT_WIDTH, height)


def dots(sides: Sequence[Sequence[int]], colours: Sequence[str], width: float) -> ShapeGroup:
    """Draw a dot for each row from left to right. Each side lists its rows' classes, and a line parts the sides."""
    lines = ceil(sum(map(len, sides)) / round(1.5 * width / (DOT + DOT_GAP))) or 1
    parts = []
    for classes in sides:
        marks = [dot(palette.symbol(k), colours[k]) for k in classes]
        stacks = [column(marks[start : start + lines], DOT_GAP) for start in range(0, len(marks), lines)]
        full_height = lines * (DOT + DOT_GAP) - DOT_GAP
        parts += [_cut(full_height + 6), row((stack._replace(height=full_height) for stack in stacks), DOT_GAP)]
    return row(parts[1:], DOT_GAP + 1)


def bar(stripes: Sequence[Stripe], width: float) -> ShapeGroup:
    parts, left = [], 0.0
    for share, colour in stripes:
        parts.append(Box(left, 0, share * width, BAR_HEIGHT, Paint(colour)))
        left += share * width
    return ShapeGroup(parts, width, BAR_HEIGHT)


def spread(low: float, middle: float, high: float, colour: str, width: float) -> ShapeGroup:
    """Draw a mean and the range around it on the target's scale. The three positions run from 0 to 1."""
    reach = width - BAR_HEIGHT
    scale = Box(0, BAR_HEIGHT / 2 - 1, width, 2, Paint(palette.with_opacity(palette.LINE, 0.5)), 1)
    faint = Paint(palette.with_opacity(colour, 0.4))
    stretch = Box(low * reach, 0, (high - low) * reach + BAR_HEIGHT, BAR_HEIGHT, faint, BAR_HEIGHT / 2)
    return ShapeGroup([scale, stretch, dot("circle", colour, BAR_HEIGHT).at(middle * reach, 0)], width, BAR_HEIGHT)


def histogram(
    weights: Floats, colours: Sequence[Sequence[str]], bins_below: int, width: float, height: float
) -> ShapeGroup:
    """Draw stacked bars of the `weights`, which have the shape (bins, classes).

    Each bin has its own list of `colours`. A line after the first `bins_below` bins marks the threshold.
    """
    pitch, totals = width / len(weights), weights.sum(axis=1).tolist()
    tallest = height - 2  # the threshold's line sticks out at both ends
    parts: list[Box | ShapeGroup] = [Box(0, height - 2, width, 0.6, Paint(palette.LINE))]
    for position, (stack, total) in enumerate(zip(weights.tolist(), totals, strict=True)):
        whole, bottom = max(1.2, (tallest - 1) * total / (max(totals) or 1)), tallest
        for weight, colour in zip(stack, colours[position], strict=True):
            if (part := whole * weight / (total or 1)) > 0.05:
                bottom -= part
                parts.append(Box(position * pitch + 0.4, bottom, pitch - 0.8, part, Paint(colour)))
    return ShapeGroup([*parts, _cut(height).at(bins_below * pitch - CUT_WIDTH / 2, 0)], width, height)
