"""This module writes shapes as SVG, in which text stays text."""

from collections.abc import Iterable, Sequence

from treeviz.draw.lettering import FONT
from treeviz.draw.shapes import Box, Curve, Label, Paint, Point, Polygon, Shape, ShapeGroup, Transform
from treeviz.phrase.escape import for_html


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _optional(name: str, value: str) -> str:
    return f' {name}="{value}"' if value else ""


def _colour(name: str, colour: str) -> str:
    """Return the attributes for a colour. The opacity gets its own, since office programs cannot read #rrggbbaa."""
    opacity = f' {name}-opacity="{int(colour[7:], 16) / 255:.2f}"' if colour[7:] else ""
    return f' {name}="{colour[:7]}"{opacity}'


def _paint(paint: Paint, scale: float) -> str:
    fill = _colour("fill", paint.fill or "none")
    if not paint.stroke:
        return fill
    dashes = _optional("stroke-dasharray", _number(4 * scale) if paint.is_dashed else "")
    return f'{fill}{_colour("stroke", paint.stroke)} stroke-width="{_number(paint.thickness * scale)}"{dashes}'


def _points(points: Iterable[Point], place: Transform) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in map(place.apply, points))


def _path(points: Sequence[Point], place: Transform) -> str:
    pieces = (points[start : start + 3] for start in range(1, len(points), 3))
    steps = (f"L{_points(each[2:], place)}" if each[1] == each[2] else f"C{_points(each, place)}" for each in pieces)
    return f"M{_points(points[:1], place)}{''.join(steps)}"


def _corner(x: float, y: float, place: Transform) -> str:
    return ' x="{}" y="{}"'.format(*map(_number, place.apply((x, y))))


def _group(group: ShapeGroup, place: Transform) -> str:
    inner = place.within(group)
    content = "".join([_element(part, inner) for part in group.parts])
    if not group.role:
        return content
    display = ' display="none"' if group.is_hidden else ""
    names = f'{_optional("id", group.name)} class="{group.role}"{display}'
    hover = f"<title>{for_html(group.hover)}</title>" if group.hover else ""
    return f"<g{names}>{hover}{content}</g>\n"


def _element(shape: Shape, place: Transform) -> str:
    scale = place.scale
    match shape:
        case ShapeGroup():
            return _group(shape, place)
        case Box():
            size = f' width="{_number(shape.width * scale)}" height="{_number(shape.height * scale)}"'
            look = _optional("rx", _number(shape.radius * scale) if shape.radius else "")
            look += _optional("class", shape.role)
            return f"<rect{_corner(shape.x, shape.y, place)}{size}{look}{_paint(shape.paint, scale)}/>"
        case Polygon():
            return f'<polygon points="{_points(shape.corners, place)}"{_paint(shape.paint, scale)}/>'
        case Curve():
            return (
                f'<path d="{_path(shape.points, place)}"{_optional("class", shape.role)}{_paint(shape.paint, scale)}/>'
            )
        case Label():
            weight = ' font-weight="bold"' if shape.is_bold else ""
            anchor = ' text-anchor="middle"' if shape.is_centred else ""
            font = f' font-size="{_number(shape.size * scale)}"{weight}'
            look = f'{anchor} fill="{shape.colour}"'
            start = f"<text{_corner(shape.x, shape.y, place)}{font}{look}{_optional('class', shape.role)}>"
            return f"{start}{for_html(shape.text)}</text>"


def as_svg(whole: ShapeGroup) -> str:
    width, height = map(round, whole.size)
    size = f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}"'
    text = f'font-family="{FONT}" text-rendering="geometricPrecision"'  # or else widths are rounded at each scale
    return f'<svg {size} {text} xmlns="http://www.w3.org/2000/svg">\n{_element(whole, Transform())}</svg>\n'
