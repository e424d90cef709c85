"""Shapes as SVG, whose text stays text."""

from collections.abc import Iterable

from treeviz.draw.lettering import FONT
from treeviz.draw.shapes import Box, Curve, Group, Label, Paint, Point, Polygon, Shape, Transform
from treeviz.phrase.escape import for_html


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _attributes(**values: float | str | None) -> str:
    written = {name: _number(value) if isinstance(value, float | int) else value for name, value in values.items()}
    return "".join(f' {name.strip("_").replace("_", "-")}="{value}"' for name, value in written.items() if value)


def _opacity(colour: str | None) -> str:
    """Office programs know no #rrggbbaa."""
    return f"{int(colour[7:], 16) / 255:.2f}" if colour and colour[7:] else ""


def _paint(paint: Paint, scale: float) -> str:
    fill = _attributes(fill=(paint.fill or "none")[:7], fill_opacity=_opacity(paint.fill))
    if not paint.stroke:
        return fill
    return fill + _attributes(
        stroke=paint.stroke[:7],
        stroke_opacity=_opacity(paint.stroke),
        stroke_width=paint.thickness * scale,
        stroke_dasharray=4 * scale if paint.is_dashed else None,
    )


def _points(points: Iterable[Point], place: Transform) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in map(place.of, points))


def _group(group: Group, place: Transform) -> str:
    inner = place.within(group)
    content = "".join(_element(part, inner) for part in group.parts)
    if not group.role:
        return content
    hover = f"<title>{for_html(group.hover)}</title>" if group.hover else ""
    return f"<g{_attributes(id=group.name, class_=group.role, display='none' * group.is_hidden)}>{hover}{content}</g>\n"


def _element(shape: Shape, place: Transform) -> str:
    scale = place.scale
    match shape:
        case Group():
            return _group(shape, place)
        case Box():
            x, y = place.of((shape.x, shape.y))
            extent = _attributes(x=x, y=y, width=shape.width * scale, height=shape.height * scale)
            look = _attributes(rx=shape.radius * scale or None, class_=shape.role)
            return f"<rect{extent}{look}{_paint(shape.paint, scale)}/>"
        case Polygon():
            return f'<polygon points="{_points(shape.corners, place)}"{_paint(shape.paint, scale)}/>'
        case Curve():
            path = f"M{_points(shape.points[:1], place)}C{_points(shape.points[1:], place)}"
            return f"<path{_attributes(d=path, class_=shape.role)}{_paint(shape.paint, scale)}/>"
        case Label():
            x, y = place.of((shape.x, shape.y))
            look = _attributes(
                font_size=shape.size * scale,
                font_weight="bold" * shape.is_bold,
                text_anchor="middle" * shape.is_centred,
                fill=shape.colour,
                class_=shape.role,
            )
            return f"<text{_attributes(x=x, y=y)}{look}>{for_html(shape.text)}</text>"


def as_svg(whole: Group) -> str:
    width, height = map(round, whole.size)
    return (
        f'<svg width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" font-family="{FONT}" '
        f'xmlns="http://www.w3.org/2000/svg">\n{_element(whole, Transform())}</svg>\n'
    )
