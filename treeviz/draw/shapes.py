"""This module defines the shapes that every picture is made of. Lengths are in points, and y grows downwards."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from treeviz.draw import palette

Point = tuple[float, float]
Size = tuple[float, float]  # width and height

QUARTER = 0.448  # how far from its corner a spline's control points lie for a quarter of a circle, in radii


class Paint(NamedTuple):
    """A `Paint` says how a shape is filled and outlined. A colour is #rrggbb, or #rrggbbaa if it is translucent."""

    fill: str | None = None
    stroke: str | None = None
    thickness: float = 1
    is_dashed: bool = False


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    paint: Paint
    radius: float = 0
    role: str = ""  # the SVG class by which the browser finds the box


class Polygon(NamedTuple):
    corners: Sequence[Point]
    paint: Paint


class Curve(NamedTuple):
    """A `Curve` is a spline. Its points are its start, and then three points for each cubic piece."""

    points: Sequence[Point]
    paint: Paint
    role: str = ""


class Label(NamedTuple):
    """A `Label` is one line of text. (x, y) is on its baseline, at the middle if it is centred or else at the start."""

    text: str
    x: float
    y: float
    size: float
    colour: str = palette.INK
    is_bold: bool = False
    is_centred: bool = True
    role: str = ""


class ShapeGroup(NamedTuple):
    """A `ShapeGroup` holds parts that lie between (0, 0) and (width, height), and are moved and scaled together."""

    parts: Sequence["Shape"] = ()
    width: float = 0
    height: float = 0
    x: float = 0
    y: float = 0
    scale: float = 1
    role: str = ""
    name: str = ""  # an id in SVG
    hover: str = ""
    is_hidden: bool = False  # until the browser shows it

    @property
    def size(self) -> Size:
        return self.width * self.scale, self.height * self.scale

    def at(self, x: float, y: float) -> "ShapeGroup":
        return self._replace(x=x, y=y)

    def scaled(self, factor: float) -> "ShapeGroup":
        return self if factor == 1 else self._replace(scale=self.scale * factor)


Shape = Box | Polygon | Curve | Label | ShapeGroup


class Transform(NamedTuple):
    """A `Transform` converts the coordinates of a group to those of the whole picture."""

    x: float = 0
    y: float = 0
    scale: float = 1

    def apply(self, point: Point) -> Point:
        return self.x + self.scale * point[0], self.y + self.scale * point[1]

    def within(self, group: ShapeGroup) -> "Transform":
        return Transform(*self.apply((group.x, group.y)), self.scale * group.scale)


def straight(start: Point, end: Point) -> list[Point]:
    """Return the three points that continue a spline in a straight line."""
    return [start, end, end]


def column(groups: Iterable[ShapeGroup], gap: float = 0, is_centred: bool = True) -> ShapeGroup:
    """Put each group below the one before. Empty groups take no space."""
    filled = [group for group in groups if group.parts]
    width, top, parts = max((group.size[0] for group in filled), default=0), 0.0, []
    for group in filled:
        left = (width - group.size[0]) / 2 if is_centred else 0.0
        parts.append(group.at(left, top))
        top += group.size[1] + gap
    return ShapeGroup(parts, width, max(0, top - gap))


def row(groups: Iterable[ShapeGroup], gap: float = 0) -> ShapeGroup:
    """Put each group to the right of the one before, centred vertically. Empty groups take no space."""
    filled = [group for group in groups if group.parts]
    height, left, parts = max((group.size[1] for group in filled), default=0), 0.0, []
    for group in filled:
        parts.append(group.at(left, (height - group.size[1]) / 2))
        left += group.size[0] + gap
    return ShapeGroup(parts, max(0, left - gap), height)


def boxed(content: ShapeGroup, size: Size, paint: Paint, radius: float) -> ShapeGroup:
    """Centre the content in an outline of the given size."""
    (width, height), (inner_width, inner_height) = size, content.size
    outline = Box(0, 0, width, height, paint, min(radius, height / 2), "outline")
    return ShapeGroup([outline, content.at((width - inner_width) / 2, (height - inner_height) / 2)], width, height)
