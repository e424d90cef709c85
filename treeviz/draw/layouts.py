"""The ways to lay a tree out: in which direction it grows, and how much each node says."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class Direction(Enum):
    DOWN = auto()
    RIGHT = auto()
    INDENTED = auto()  # a line for each node, which takes the same room however deep the tree is


@dataclass(frozen=True)
class Density:
    """The measures of one kind of node, in points."""

    title: int  # type sizes
    small: int
    line: int  # the width at which a name wraps
    padding: tuple[float, float]
    gap: float  # between the parts of a node
    mix: int  # the width of the picture of a node's rows, or 0 for none
    histogram: int  # its height, or 0 for none
    has_count: bool
    band: tuple[int, int]  # the width of all the rows' band, downwards and in the other directions
    spacing: int  # between neighbouring nodes
    curve: int  # the least length in which a band bends towards its node
    slope: float = 0  # how much longer it gets for each point that it has to go sideways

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
    is_narrow: bool = False  # to the right, each answer stands above its node rather than before it
    has_notes: bool = False  # the browser writes one in place of an inner node's count
    # To fill a room that the tree is too small for:
    spread: float = 1  # how many times further apart neighbouring nodes are
    lengthening: float = 0  # what is added to the branches, from the root to the deepest leaf
    # To see a large tree whole: how many times larger the root and the bands are. Lighter nodes are enlarged less.
    magnification: float = 1

    @property
    def is_list(self) -> bool:
        return self.direction is Direction.INDENTED

    @property
    def band(self) -> float:
        return self.density.band[self.direction is not Direction.DOWN] * self.magnification


DEFAULT_LAYOUT = Layout()
# The better first.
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
