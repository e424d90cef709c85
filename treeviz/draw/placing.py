"""This module works out where each node and branch of a picture lies. Graphviz spaces out the nodes of each level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from math import atan2, tan
from typing import NamedTuple

from treeviz.draw import backend
from treeviz.draw.backend import POINTS_AN_INCH
from treeviz.draw.layouts import Direction, Layout
from treeviz.draw.shapes import QUARTER, Point, ShapeGroup, Size, straight

MARGIN = 5
ANSWER_GAP, TAB_GAP = 4, 1  # from a node to an answer that is before it, and to one that is above it
TAB_SPACING = 4  # extra space between nodes, so that an answer plainly belongs to the node below it
NARROW_CURVE = 12  # extra length for a band that has no answer to bend behind
INDENT, STEM = 18, 5  # in a list: the indent per level, and the offset of the bands from a line's start


@dataclass(eq=False)
class Vertex:
    """A `Vertex` is one box of the picture, together with the branch that leads into it."""

    card: ShapeGroup
    answer: ShapeGroup  # empty for the root
    band: float  # the width of the band
    children: list["Vertex"] = field(default_factory=list)

    def depth_first(self) -> Iterator["Vertex"]:
        waiting = [self]
        while waiting:
            vertex = waiting.pop()
            yield vertex
            waiting += reversed(vertex.children)


class Course(NamedTuple):
    """A `Course` is the centre line of a band. It bends from `start` to `bend`, and runs straight on to `end`."""

    start: Point
    bend: Point
    end: Point
    direction: Direction
    width: float
    run_up: float = 0  # how far it goes straight before it bends

    def _round_a_corner(self, offset: float) -> list[Point]:
        x, y, corner = self.start[0] - offset, self.end[1] + offset, self.bend
        turn = [(x, y - QUARTER * (y - corner[1])), (x + QUARTER * (corner[0] - x), y), (corner[0], y)]
        down = straight((x, self.start[1]), (x, corner[1]))
        return [(x, self.start[1]), *down, *turn, *straight(turn[-1], (self.end[0], y))]

    def line(self, offset: float = 0) -> list[Point]:
        """Return the spline that runs beside the centre line at the distance `offset`."""
        if self.direction is Direction.INDENTED:
            return self._round_a_corner(offset)
        is_down = self.direction is Direction.DOWN
        (x, start), (far, bend), (_, end) = (point if is_down else point[::-1] for point in self[:3])
        y = start + self.run_up
        # One side bends earlier than the other, as far as space allows, so that a slanting band keeps its width.
        lead, max_lead = tan(atan2(2 * (far - x), bend - y) / 2), 0.6 * (bend - y) / (self.width or 1)
        x, far, middle = x + offset, far + offset, (y + bend) / 2 - offset * max(-max_lead, min(max_lead, lead))
        points = [(x, start), *(straight((x, start), (x, y)) if self.run_up else ())]
        points += [(x, middle), (far, middle), (far, bend), *straight((far, bend), (far, end))]
        return points if is_down else [(along, across) for across, along in points]


class Place(NamedTuple):
    card: Point  # this and `answer` are top left corners
    answer: Point
    course: Course | None


class Placing(NamedTuple):
    places: dict[Vertex, Place]
    size: Size


def _offsets(children: Sequence[Vertex]) -> list[float]:
    """Return the offset of each child's band from the middle of all the bands, which leave their node side by side."""
    ends = list(accumulate(child.band for child in children))
    return [end - child.band / 2 - ends[-1] / 2 for child, end in zip(children, ends, strict=True)]


@lru_cache(maxsize=256)  # the source holds only sizes, so visitors can share it
def _centres(dot: str) -> dict[str, float]:
    return {name: x for name, (x, _) in backend.node_extents(dot).items()}


def _across(levels: list[list[Vertex]], widths: dict[Vertex, float], spacing: float) -> dict[Vertex, float]:
    """Return the centre of each vertex within its level."""
    names = {vertex: str(number) for number, vertex in enumerate(widths)}
    nodes = "".join(f"{names[vertex]}[width={width / POINTS_AN_INCH:.3f}]" for vertex, width in widths.items())
    edges = "".join(f"{names[vertex]}->{names[child]};" for vertex in widths for child in vertex.children)
    look = f'ordering=out splines=none nodesep={spacing / POINTS_AN_INCH:.3f} node[shape=box fixedsize=true label=""]'
    placed = _centres(f"digraph{{{look}{nodes}{edges}}}")
    centres = {vertex: placed[name] for vertex, name in names.items()}

    # Graphviz leaves a parent anywhere between its children. It moves to their middle as far as its neighbours allow.
    for level in reversed(levels):
        for position in (*range(len(level)), *reversed(range(len(level)))):
            vertex = level[position]
            if not vertex.children:
                continue
            wanted, half = (centres[vertex.children[0]] + centres[vertex.children[-1]]) / 2, widths[vertex] / 2
            for before in level[position - 1 : position]:
                wanted = max(wanted, centres[before] + widths[before] / 2 + spacing + half)
            for after in level[position + 1 : position + 2]:
                wanted = min(wanted, centres[after] - widths[after] / 2 - spacing - half)
            centres[vertex] = wanted
    return centres


class _Extent(NamedTuple):
    """An `_Extent` is the space that a vertex takes, across the tree's direction and along it."""

    across: float
    before: float  # the length that the answer takes before the card
    along: float  # the length from the start of the card
    off_centre: float = 0  # how far the card lies from the middle, across


def _extent(vertex: Vertex, layout: Layout) -> _Extent:
    (card_across, card_along), (across, along) = (_turned(part.size, layout) for part in (vertex.card, vertex.answer))
    if layout.is_narrow:
        return _Extent(card_across + across + TAB_GAP + TAB_SPACING, 0, max(card_along, along), (across + TAB_GAP) / 2)
    before = along + ANSWER_GAP * vertex.card.scale if along else 0
    return _Extent(max(card_across, across), before, card_along)


def _turned(pair: tuple[float, float], layout: Layout) -> tuple[float, float]:
    """Convert (x, y) to (across, along), or back. In a top-down tree the two are the same."""
    return pair if layout.direction is Direction.DOWN else (pair[1], pair[0])


def _place(vertex: Vertex, layout: Layout, entry: Point, start: Point | None, run_up: float = 0) -> Place:
    """Place a vertex by the point where its band meets its card. The given points are (across, along)."""
    (centre, top), extent = entry, _extent(vertex, layout)
    card_across, answer_across = (_turned(part.size, layout)[0] for part in (vertex.card, vertex.answer))
    card = centre - card_across / 2, top
    beside = card[0] - answer_across - TAB_GAP if layout.is_narrow else centre - answer_across / 2
    bend = centre, min(top - extent.before + 10 * vertex.card.scale, top)  # the answer hides the bend
    points = [_turned(point, layout) for point in (card, (beside, top - extent.before), start or entry, bend, entry)]
    course = Course(points[2], points[3], points[4], layout.direction, vertex.band, run_up)
    return Place(points[0], points[1], course if start else None)


def _branching(root: Vertex, layout: Layout) -> Placing:
    levels: list[list[Vertex]] = [[root]]
    while children := [child for vertex in levels[-1] for child in vertex.children]:
        levels.append(children)
    margin = MARGIN * layout.magnification
    extents = {vertex: _extent(vertex, layout) for level in levels for vertex in level}
    positions = _across(levels, {vertex: each.across for vertex, each in extents.items()}, layout.density.spacing)
    first = min(layout.spread * positions[vertex] - each.across / 2 for vertex, each in extents.items()) - margin
    last = max(layout.spread * positions[vertex] + each.across / 2 for vertex, each in extents.items()) + margin
    centres = {vertex: layout.spread * positions[vertex] + each.off_centre - first for vertex, each in extents.items()}

    # A level whose bands have further to go sideways gets more length, so that they do not lie flat.
    shifts = [
        max(abs(positions[k] - positions[each]) for each in level for k in each.children) for level in levels[:-1]
    ]
    shares = [(shift + 100) ** 0.7 for shift in shifts]
    places, top = {root: _place(root, layout, (centres[root], margin), None)}, margin
    for level, below, shift, share in zip(levels, levels[1:], shifts, shares, strict=False):
        curve = max(vertex.card.scale for vertex in below) * layout.density.curve_for(shift)
        curve += layout.lengthening * share / sum(shares) + (NARROW_CURVE if layout.is_narrow else 0)
        next_top = top + max(extents[each].along for each in level) + curve + max(extents[k].before for k in below)
        for position, parent in enumerate(level):
            own = _turned(parent.card.size, layout)[1]
            for child, offset in zip(parent.children, _offsets(parent.children), strict=True):
                # A band that has to pass a longer neighbour waits until it is clear of it.
                neighbours = level[position + 1 :][:1] if centres[child] > centres[parent] else level[:position][-1:]
                reach = abs(centres[child] - centres[parent])
                passed = (k for k in neighbours if abs(centres[k] - centres[parent]) - extents[k].across / 2 < reach)
                run_up = max([0, *(extents[k].along - own for k in passed)])
                start = centres[parent] + offset, top + own
                places[child] = _place(child, layout, (centres[child], next_top), start, run_up)
        top = next_top
    length = top + max(extents[vertex].along for vertex in levels[-1]) + margin
    return Placing(places, _turned((last - first, length), layout))


def _indented(root: Vertex, layout: Layout) -> Placing:
    """Place each node on a line of its own, after its answer. A node's bands leave from under the start of its line."""
    places, starts, lefts = {}, dict[Vertex, Point](), {root: float(MARGIN)}
    top, width = float(MARGIN), 0.0
    for vertex in root.depth_first():
        (card_width, card_height), (answer_width, answer_height) = vertex.card.size, vertex.answer.size
        left, height = lefts[vertex], max(card_height, answer_height)
        middle, card_left = top + height / 2, left + answer_width + (ANSWER_GAP if answer_width else 0)
        course = None
        if start := starts.get(vertex):
            radius = min(vertex.band / 2 + 5, middle - start[1])
            course = Course(
                start, (start[0] + radius, middle - radius), (card_left, middle), Direction.INDENTED, vertex.band
            )
        places[vertex] = Place((card_left, middle - card_height / 2), (left, middle - answer_height / 2), course)
        for child, offset in zip(vertex.children, _offsets(vertex.children), strict=True):
            starts[child] = left + STEM + vertex.band / 2 - offset, middle + (answer_height or card_height) / 2
            lefts[child] = left + max(INDENT, vertex.band + 14)
        top, width = top + height + layout.density.spacing, max(width, card_left + card_width)
    return Placing(places, (width + MARGIN, top - layout.density.spacing + MARGIN))


def place(root: Vertex, layout: Layout) -> Placing:
    return _indented(root, layout) if layout.is_list else _branching(root, layout)
