"""A branch as a band that is as wide as its rows, with a stripe for each class."""

from collections.abc import Sequence
from typing import NamedTuple

from treeviz.draw import palette
from treeviz.draw.placing import Course
from treeviz.draw.shapes import Curve, Paint, straight

OPACITY = 0.42
THINNEST = 1.4  # a band that is thinner is outlined to this width, or it could not be followed


class Stripe(NamedTuple):
    share: float
    colour: str


def band(course: Course, stripes: Sequence[Stripe], opacity: float = OPACITY) -> list[Curve]:
    """A branch that no row takes is a dashed line."""
    if not stripes:
        return [Curve(course.line(), Paint(stroke=palette.LINE, is_dashed=True))]
    curves, width, edge = [], course.width, -course.width / 2
    for share, colour in stripes:
        near, far = course.line(edge), course.line(edge + share * width)[::-1]
        outline = [*near, *straight(near[-1], far[0]), *far[1:]]
        curves.append(Curve(outline, Paint(palette.with_opacity(colour, opacity))))
        edge += share * width
    if width < 2 * THINNEST:
        colour = palette.with_opacity(max(stripes).colour, opacity)
        curves.append(Curve(course.line(), Paint(stroke=colour, thickness=THINNEST)))
    return curves
