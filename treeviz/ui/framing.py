"""How to draw a tree so that it fits its room on a projector, with no text under 12 px."""

from bisect import bisect_left
from dataclasses import dataclass

from treeviz.draw.drawing import NoGraphviz
from treeviz.draw.folding import BUDGETS, Shown, fold
from treeviz.draw.layouts import BRANCHING, LISTED, USUAL_LAYOUT, Layout
from treeviz.draw.picture import Picture
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.ui.memory import Memory

LEAST_HEIGHT = 530  # that holds any readable tree, if only indented
FOOTNOTE_HEIGHT = 34


@dataclass(frozen=True)
class Room:
    """In pixels, with the canvas's border and its bar."""

    width: int = 620
    height: int = 590
    wider: tuple[int, ...] = ()  # what the page can make of the width, to show a small tree whole

    def _spare_height(self, size: tuple[int, int], width: int) -> int:
        bar = 34 if width > 480 else 62  # the legend and the tools take one line or two
        return self.height - bar - size[1]

    def holds(self, size: tuple[int, int], width: int) -> bool:
        return size[0] <= width - 2 and self._spare_height(size, width) >= 0

    def height_for(self, picture: Picture, width: int) -> int:
        """What the tree can spare goes to its footnotes, so that the buttons below them stay on the screen."""
        spare = max(0, self._spare_height(picture.size, width))
        return self.height - min(spare, FOOTNOTE_HEIGHT * len(picture.footnotes))


@dataclass(frozen=True)
class Framing:
    layout: Layout
    budget: int | None  # of nodes, or None for all
    width: int  # that the canvas needs

    @property
    def can_fold(self) -> bool:
        return self.layout != LISTED


def _picture(
    tree: Tree,
    shown: tuple[tuple[int, tuple[int, ...]], ...],
    details: Training | None,
    layout: Layout,
    leaves: Leaves | None,
) -> Picture:
    return Picture(tree, {index: list(children) for index, children in shown}, details, False, layout, leaves=leaves)


def picture(
    memory: Memory, tree: Tree, shown: Shown, details: Training | None, layout: Layout, leaves: Leaves | None
) -> Picture:
    """Without its legend, which the canvas draws."""
    key = tuple((index, tuple(children)) for index, children in sorted(shown.items()))
    return memory.render(_picture, tree, key, details, layout, leaves)


def _frame(
    memory: Memory, tree: Tree, details: Training | None, room: Room, keep: tuple[int, ...], leaves: Leaves | None
) -> Framing:
    def fits(framing: Framing) -> bool:
        shown = fold(tree, framing.budget, keep)
        return room.holds(picture(memory, tree, shown, details, framing.layout, leaves).size, framing.width)

    whole = _whole(room, bool(details)) if tree.leaves <= READABLE_LEAVES else []
    folded = [Framing(USUAL_LAYOUT, budget, room.width) for budget in BUDGETS]
    # Fewer nodes take less room, so halving finds the most that fit with few layouts.
    return next(filter(fits, whole), None) or folded[bisect_left(folded, True, hi=len(folded) - 1, key=fits)]


def _whole(room: Room, has_histograms: bool) -> list[Framing]:
    """The fullest layout and the least width first."""
    widths = (room.width, *room.wider)
    layouts = [layout for layout in (*BRANCHING, LISTED) if not has_histograms or layout.has_room_for_histograms]
    # A little more width is better than briefer cards. The whole page is the last resort: the rows lose their place.
    stages = [widths[:-1], widths[-1:]] if room.wider else [widths]
    return [Framing(layout, None, width) for stage in stages for layout in layouts for width in stage]


def frame(
    memory: Memory,
    tree: Tree,
    details: Training | None,
    room: Room,
    keep: tuple[int, ...] = (),
    leaves: Leaves | None = None,
) -> Framing:
    """A small tree whole, and of a larger one as many nodes as fit beside those to `keep`."""
    try:
        return memory.render(_frame, memory, tree, details, room, keep, leaves)
    except NoGraphviz:
        return Framing(USUAL_LAYOUT, BUDGETS[0], room.width)
