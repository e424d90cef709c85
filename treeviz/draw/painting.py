"""This module paints shapes as PNG or PDF, by giving them to Graphviz as xdot operations for a graph's background."""

import sys
from collections.abc import Iterable, Iterator, Mapping

from treeviz.draw import backend
from treeviz.draw.backend import POINTS_AN_INCH
from treeviz.draw.lettering import FONT, Font
from treeviz.draw.shapes import QUARTER, Box, Curve, Label, Paint, Point, Polygon, ShapeGroup, Transform, straight
from treeviz.phrase.escape import for_graphviz

CLEAR = "#ffffff00"
PROBE_SIZE = 100
ENLARGEMENT = 3  # Pango rounds each letter's width to a pixel, so all is painted larger and then reduced

Placed = tuple[Box | Polygon | Curve | Label, Transform]


def _flattened(group: ShapeGroup, outer: Transform) -> Iterator[Placed]:
    if group.is_hidden:
        return
    place = outer.within(group)
    for part in group.parts:
        if isinstance(part, ShapeGroup):
            yield from _flattened(part, place)
        else:
            yield part, place


def _labels(whole: ShapeGroup) -> list[Label]:
    return [shape for shape, _ in _flattened(whole, Transform()) if isinstance(shape, Label)]


def has_glyphs(whole: ShapeGroup) -> bool:
    """Tell whether this machine's fonts have every character of a drawing.

    Pango fills the glyphs that it has and strokes a box for any other, so a stroke reveals a missing glyph.
    """
    if sys.platform == "darwin":  # Quartz draws there, with fonts for every script
        return True
    characters = sorted(filter(str.isprintable, {character for label in _labels(whole) for character in label.text}))
    lines = ("".join(characters[start : start + 100]) for start in range(0, len(characters), 100))
    label = "<BR/>".join(map(for_graphviz, lines))
    probe = f'graph {{ bgcolor=transparent; n [shape=plain fontname="{FONT}" label=<{label}>] }}'
    return b"stroke-width" not in backend.run(probe, "svg:cairo")


def _narrowing(labels: list[Label]) -> dict[bool, float]:
    """Return the factors that shrink regular and bold text if this machine's font is wider than Helvetica."""
    texts = {bold: "".join(each.text for each in labels if each.is_bold == bold)[:200] or "x" for bold in (False, True)}
    nodes = f"regular [label=<{for_graphviz(texts[False])}>]; bold [label=<<B>{for_graphviz(texts[True])}</B>>]"
    extents = backend.node_extents(f'graph {{ node [shape=plain fontname="{FONT}" fontsize={PROBE_SIZE}]; {nodes} }}')
    return {
        is_bold: min(1, Font(PROBE_SIZE, is_bold).width(text) / extents["bold" if is_bold else "regular"][1])
        for is_bold, text in texts.items()
    }


def _outline(box: Box) -> list[Point]:
    """Return a rounded box as a spline that runs clockwise from its left side."""
    left, top, right, bottom, radius = box.x, box.y, box.x + box.width, box.y + box.height, box.radius
    points = [(left, top + radius)]
    # Each corner comes with the direction that leads into it. The outline leaves it a quarter turn later.
    for x, y, across, down in (left, top, 0, -1), (right, top, 1, 0), (right, bottom, 0, 1), (left, bottom, -1, 0):
        before = [(x - across * reach, y - down * reach) for reach in (radius, QUARTER * radius)]
        after = [(x - down * reach, y + across * reach) for reach in (QUARTER * radius, radius)]
        points += [*straight(points[-1], before[0]), before[1], *after]
    return [*points, *straight(points[-1], points[0])]


def _string(text: str) -> str:
    return f"{len(text.encode())} -{text}"


def _pen(paint: Paint, scale: float) -> str:
    styles = f"setlinewidth({paint.thickness * scale:.2f})", "dashed" if paint.is_dashed else "solid"
    colours = f"c {_string(paint.stroke or CLEAR)} C {_string(paint.fill or CLEAR)}"
    return f"{colours} " + " ".join(f"S {_string(style)}" for style in styles)


def _operations(placed: Placed, height: float, narrowing: Mapping[bool, float]) -> str:
    shape, place = placed

    def at(points: Iterable[Point]) -> str:
        return " ".join(f"{x:.2f} {height - y:.2f}" for x, y in map(place.apply, points))  # Graphviz's y grows upwards

    match shape:
        case Label():
            size = shape.size * place.scale * narrowing[shape.is_bold]
            font = f"F {size:.2f} {_string(FONT)} t {shape.is_bold:d} c {_string(shape.colour)}"
            alignment = 0 if shape.is_centred else -1
            return f"{font} T {at([(shape.x, shape.y)])} {alignment} 0 {_string(shape.text)} "
        case Polygon():
            return f"{_pen(shape.paint, place.scale)} P {len(shape.corners)} {at(shape.corners)} "
        case Box() | Curve():
            points = _outline(shape) if isinstance(shape, Box) else shape.points
            return f"{_pen(shape.paint, place.scale)} {'b' if shape.paint.fill else 'B'} {len(points)} {at(points)} "


def painted(whole: ShapeGroup, kind: str, scale: float = 1) -> bytes:
    """Paint the shapes as "png", with `scale` pixels per point, or as "pdf"."""
    (width, height), narrowing = map(round, whole.size), _narrowing(_labels(whole))
    placed = _flattened(whole, Transform(scale=ENLARGEMENT))
    operations = "".join(_operations(each, ENLARGEMENT * height, narrowing) for each in placed)
    # The viewport fixes the size of the page, whatever Graphviz makes of the shapes' extent.
    viewport = f"{width},{height},{1 / ENLARGEMENT},{ENLARGEMENT * width / 2},{ENLARGEMENT * height / 2}"
    dpi = f"{POINTS_AN_INCH * scale:.2f}"
    # Only the layout engines that take fixed positions prepare a background's text. Any other crashes on it.
    empty = 'graph { layout=nop2; pad=0; margin=0; n [pos="0,0" style=invis] }'
    return backend.run(empty, kind, _background=operations, viewport=viewport, dpi=dpi)
