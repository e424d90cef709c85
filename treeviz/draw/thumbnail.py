"""This module draws a tree as bands without words, small enough for a card."""

from base64 import b64encode
from collections.abc import Collection

from treeviz.draw import palette
from treeviz.draw.bands import band
from treeviz.draw.cards import CARDS
from treeviz.draw.folding import fold
from treeviz.draw.layouts import TERSE, Layout
from treeviz.draw.placing import Vertex, place
from treeviz.draw.shapes import Box, Paint, Shape, ShapeGroup
from treeviz.draw.svg import as_svg
from treeviz.engine.tree import Tree

WIDTH, HEIGHT = 240, 120
BAND, NODE_HEIGHT, MAX_NODES = 64, 5, 63


def as_image(svg: str) -> str:
    """Wrap an SVG in an <img> tag, since Streamlit strips inline SVG from HTML.

    The alt text is empty because the words beside the image say what it shows.
    """
    return f'<img alt="" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'


def thumbnail(tree: Tree, lit: Collection[int] = ()) -> str:
    """Return an SVG of a tree on a transparent background, about twice as wide as it is high.

    The bands into the `lit` nodes stand out.
    """
    cards, shown = CARDS[tree.schema.task](tree, Layout()), fold(tree, MAX_NODES)
    vertices = {}
    for index in shown:
        width, is_leaf = max(3, BAND * cards.share(index)), not shown[index]
        paint = Paint(cards.colour(index) if is_leaf else palette.LINE)
        thickness = 2 * NODE_HEIGHT if is_leaf else NODE_HEIGHT
        card = ShapeGroup([Box(0, 0, width, thickness, paint, 1.5)], width, thickness)
        vertices[index] = Vertex(card, ShapeGroup(), BAND * cards.share(index))
    for index, children in shown.items():
        vertices[index].children = [vertices[child] for child in children]

    width, height = place(vertices[0], Layout(density=TERSE)).size
    scale = max(width / WIDTH, height / HEIGHT, 1)
    filling = Layout(density=TERSE, spread=0.9 * WIDTH * scale / width, lengthening=HEIGHT * scale - height)
    places, size = place(vertices[0], filling if filling.spread > 1 else Layout(density=TERSE))
    parts: list[Shape] = []
    for index, vertex in vertices.items():
        corner, _, course = places[vertex]
        opacity = 0.6 if not lit else 0.9 if index in lit else 0.3
        if course:
            parts += band(course, cards.stripes(index) if vertex.band else [], opacity)
        parts.append(vertex.card.at(*corner))
    return as_svg(ShapeGroup(parts, *size))
