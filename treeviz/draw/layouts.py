"""This module lists the ways to lay out a tree: the direction in which it grows, and how much each node shows."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class Direction(Enum):
    DOWN = auto()
    RIGHT = auto()
    INDENTED = auto()  # a list with a line for each node, which stays narrow even for a deep tree


@dataclass(frozen=True)
class Density:
    """A `Density` says how much a node shows, and gives the sizes of its parts in points."""

    title: int  # the font size of the title
    small: int  # the font size of other text
    line: int  # the width at which a name wraps
    padding: tuple[float, float]
    gap: float  # between the parts of a node
    mix: int  # the width of the picture of a node's rows, or 0 for none
    histogram: int  # the height of a node's histogram, or 0 for none
    has_count: bool
    band: tuple[int, int]  # the width of a band of all the rows: top-down, and in the other directions
    spacing: int  # between neighbouring nodes
    curve: int  # the minimum length over which a band bends towards its node
    slope: float = 0  # how much longer the bend gets for each point that the band goes sideways

    def curve_for(self, shift: float) -> float:
        return min(3 * self.curve, self.curve + self.slope * shift)


FULL = Density(
    16, 13, 150, (12, 8), 5, mix=104, histogram=30, has_count=True, band=(92, 60), spacing=16, curve=22, slope=0.14
)
COMPACT = Density(
    14, 12, 104, (8, 5), 3, mix=68, histogram=19, has_count=True, band=(66, 44), spacing=8, curve=17, slope=0.03
)
BRIEF = Density(14, 12, 96, (7, 4), 0, mix=0, histogram=0, has_count=True, band=(56, 32), spacing=5, curve=17)
TERSE = Density(14, 12, 96, (7, 3.5), 0, mix=0, histogram=0, has_count=False, band=(48, 24), spacing=5, curve=14)
ONE_LINE = Density(14, 12, 340, (7, 1.5), 7, mix=30, histogram=0, has_count=True, band=(16, 16), spacing=2, curve=0)


@dataclass(frozen=True)
class Layout:
    direction: Direction = Direction.DOWN
    density: Density = FULL
    is_narrow: bool = False  # in a left-to-right tree, each answer stands above its node and not before it
    has_notes: bool = False  # leaves space for the browser to write a note in place of an inner node's count
    # These two let a small tree fill its space.
    spread: float = 1  # how many times further apart neighbouring nodes are
    lengthening: float = 0  # the points added to the branches in all, from the root to the deepest leaf
    # An overview of a large tree enlarges the root and the bands by this factor, and lighter nodes by less.
    magnification: float = 1

    @property
    def is_list(self) -> bool:
        return self.direction is Direction.INDENTED

    @property
    def band(self) -> float:
        return self.density.band[self.direction is not Direction.DOWN] * self.magnification


DEFAULT_LAYOUT = Layout()
# These are in order of preference.
BRANCHING = [
    Layout(Direction.DOWN, FULL),
    Layout(Direction.DOWN, COMPACT),
    Layout(Direction.RIGHT, FULL),
    Layout(Direction.RIGHT, COMPACT),
    Layout(Direction.DOWN, BRIEF),
    Layout(Direction.RIGHT, COMPACT, is_narrow=True),
    Layout(Direction.RIGHT, BRIEF),
    Layout(Direction.RIGHT, BRIEF, is_narrow=True),
    Layout(Direction.DOWN, TERSE),
    Layout(Direction.RIGHT, TERSE),
    Layout(Direction.RIGHT, TERSE, is_narrow=True),
]
LISTS = [Layout(Direction.INDENTED, ONE_LINE), Layout(Direction.INDENTED, replace(ONE_LINE, line=160))]
OVERVIEW = Layout(Direction.DOWN, replace(BRIEF, band=(170, 170)))
