"""This module draws a branch as a band whose width shows its share of the rows, with a stripe for each class."""

from collections.abc import Sequence
from typing import NamedTuple

from treeviz.draw import palette
from treeviz.draw.placing import Course
from treeviz.draw.shapes import Curve, Paint, straight

OPACITY = 0.42
MIN_WIDTH = 1.4  # a very thin band also gets a line of this width, so that the eye can follow it


class Stripe(NamedTuple):
    share: float
    colour: str


def band(course: Course, stripes: Sequence[Stripe], opacity: float = OPACITY) -> list[Curve]:
    """Draw the stripes of a band along its course. A branch that no row takes has no stripes, and is a dashed line."""
    if not stripes:
        return [Curve(course.line(), Paint(stroke=palette.LINE, is_dashed=True))]
    curves, width, edge = [], course.width, -course.width / 2
    for share, colour in stripes:
        near, far = course.line(edge), course.line(edge + share * width)[::-1]
        outline = [*near, *straight(near[-1], far[0]), *far[1:]]
        curves.append(Curve(outline, Paint(palette.with_opacity(colour, opacity))))
        edge += share * width
    if width < 2 * MIN_WIDTH:
        colour = palette.with_opacity(max(stripes).colour, opacity)
        curves.append(Curve(course.line(), Paint(stroke=colour, thickness=MIN_WIDTH)))
    return curves
