"""How to draw a tree so that it fits its room on a projector, with no text under 12 px."""

from dataclasses import dataclass

from treeviz.draw.cards import Density
from treeviz.draw.drawing import NoGraphviz
from treeviz.draw.folding import Shown, fold
from treeviz.draw.layouts import USUAL_LAYOUT, Direction, Layout
from treeviz.draw.picture import Picture
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.ui.memory import Memory

LEAST_HEIGHT = 530  # that holds any readable tree, if only indented
_BUDGETS = (35, 27, 21, 17, 13, 11, 9, 7, 5, 3)
_BRANCHING = [
    Layout(direction, density)
    for direction in (Direction.DOWN, Direction.RIGHT)
    for density in (Density.FULL, Density.BRIEF)
]
_INDENTED = Layout(Direction.INDENTED, Density.ONE_LINE)


@dataclass(frozen=True)
class Room:
    """In pixels, with the canvas's border and its bar."""

    width: int = 620
    height: int = 590
    wider: tuple[int, ...] = ()  # what the page can make of the width, to show a small tree whole

    def holds(self, size: tuple[int, int], width: int) -> bool:
        bar = 34 if width > 480 else 62  # the legend and the tools take one line or two
        return size[0] <= width - 2 and size[1] <= self.height - bar


@dataclass(frozen=True)
class Framing:
    layout: Layout
    budget: int | None  # of nodes, or None for all
    width: int  # that the canvas needs

    @property
    def can_fold(self) -> bool:
        return self.layout != _INDENTED


def _picture(
    tree: Tree, shown: tuple[tuple[int, tuple[int, ...]], ...], details: Training | None, layout: Layout
) -> Picture:
    return Picture(tree, {index: list(children) for index, children in shown}, details, False, layout)


def picture(memory: Memory, tree: Tree, shown: Shown, details: Training | None, layout: Layout) -> Picture:
    """Without its legend, which the canvas draws."""
    key = tuple((index, tuple(children)) for index, children in sorted(shown.items()))
    return memory.render(_picture, tree, key, details, layout)


def _whole(memory: Memory, tree: Tree, details: Training | None, room: Room) -> Framing | None:
    """The fullest layout that fits the least width. Histograms need the full cards."""
    widths = (room.width, *room.wider)
    # A little more width is better than briefer cards. The whole page is the last resort: the rows lose their place.
    stages = [widths[:-1], widths[-1:]] if room.wider else [widths]
    for layout, width in ((each, width) for stage in stages for each in (*_BRANCHING, _INDENTED) for width in stage):
        is_able = not details or layout.density is Density.FULL
        if is_able and room.holds(picture(memory, tree, fold(tree, None), details, layout).size, width):
            return Framing(layout, None, width)
    return None


def _frame(memory: Memory, tree: Tree, details: Training | None, room: Room, keep: tuple[int, ...]) -> Framing:
    if tree.leaves <= READABLE_LEAVES and (whole := _whole(memory, tree, details, room)):
        return whole
    sizes = (picture(memory, tree, fold(tree, budget, keep), details, USUAL_LAYOUT).size for budget in _BUDGETS)
    fitting = (budget for budget, size in zip(_BUDGETS, sizes, strict=True) if room.holds(size, room.width))
    return Framing(USUAL_LAYOUT, next(fitting, _BUDGETS[-1]), room.width)


def frame(memory: Memory, tree: Tree, details: Training | None, room: Room, keep: tuple[int, ...] = ()) -> Framing:
    """A small tree whole, and of a larger one as many nodes as fit beside those to `keep`."""
    try:
        return memory.render(_frame, memory, tree, details, room, keep)
    except NoGraphviz:
        return Framing(USUAL_LAYOUT, _BUDGETS[0], room.width)
