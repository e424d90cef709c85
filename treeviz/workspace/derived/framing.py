"""How much of a tree to draw on a page, in which layouts, and how much of the page's width that takes."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import NamedTuple

from treeviz.draw.backend import NoGraphviz
from treeviz.draw.fitting import EVERY_LAYOUT, READABLE, Fitting
from treeviz.draw.folding import BUDGETS, fold
from treeviz.draw.layouts import BRIEF, COMPACT, DEFAULT_LAYOUT, Layout
from treeviz.draw.picture import Picture
from treeviz.draw.scenes.canvas import Offer, offers
from treeviz.draw.shapes import Size
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.workspace.derived.cache import Cache

MIN_HEIGHT = 500  # that holds any readable tree, if only indented
FOOTNOTE_HEIGHT = 28
LAPTOP, MONITOR = 118, 1.45  # how much lower a room is in a window 650 px high, and how many times larger at full HD
MAX_WHOLE_NODES = 45  # of a tree that could fit, though it has more leaves than are sure to


@dataclass(frozen=True)
class Space:
    """A canvas in a window of 1366 x 768, in pixels, with its border and its bar."""

    width: int = 620
    height: int = 580
    wider: tuple[int, ...] = ()  # what the page can make of the width. The last is for a tree that nothing else holds

    def inside(self, width: int, footnotes: int) -> Size:
        """Give the room for the tree itself."""
        bar = 34 if width > 480 else 62  # the legend and the tools take one line or two
        return width - 2, self.height - bar - FOOTNOTE_HEIGHT * min(2, footnotes)


class Subject(NamedTuple):
    """A tree as it is to be shown."""

    tree: Tree
    details: Training | None = None  # its rows, for the histograms
    keep: tuple[int, ...] = ()  # nodes that are never folded away
    leaves: Leaves | None = None
    has_notes: bool = False  # which stand in place of the nodes' counts
    twins: tuple[int, ...] = ()  # nodes that the trees beside it have too. All of them list these in one order

    def picture(self, budget: int | None) -> Picture:
        shown = fold(self.tree, budget, self.keep)
        return Picture(self.tree, shown, self.details, has_legend=False, leaves=self.leaves)


@dataclass(frozen=True)
class Framing:
    budget: int | None  # of nodes, or None for all
    width: int  # that the canvas needs
    layout: Layout  # in a window of 1366 x 768
    offers: tuple[Offer, ...]  # for windows of every size
    keeps: tuple[tuple[int, ...], ...]  # for each tree, the nodes that are not folded away
    pictures: tuple[Picture, ...] = ()  # that were measured, whose histograms need not be counted again


def _rooms(fitting: Fitting, room: Space, width: int) -> tuple[Size, Size, Size]:
    """Give the tree's room on a large monitor, a projector and a laptop."""
    across, down = room.inside(width, max(len(picture.wording.footnotes) for picture in fitting.pictures))
    return (MONITOR * across, MONITOR * down), (across, down), (across, max(down - LAPTOP, 0.7 * down))


def _fits(fitting: Fitting, room: Space, width: int, layouts: list[Layout]) -> bool:
    return any(fitting.scale(layout, _rooms(fitting, room, width)[1]) >= READABLE for layout in layouts)


def _width(fitting: Fitting, room: Space) -> int | None:
    """Find the width that shows the trees whole. A little more is better than briefer nodes."""
    is_small = all(picture.tree.leaves <= READABLE_LEAVES for picture in fitting.pictures)
    # A larger tree is shown whole only with its counts, and these are the smallest nodes that have them.
    layouts = [each for each in fitting.layouts if is_small or each.density is BRIEF]

    def briefness(width: int) -> int:
        return sum(fitting.layouts.index(fitting.best(each)) for each in _rooms(fitting, room, width)[1:])

    beside = [width for width in (room.width, *room.wider[:-1]) if _fits(fitting, room, width, layouts)]
    if beside:
        return min(beside, key=briefness)
    return (room.wider or (room.width,))[-1] if is_small else None


def _folded_alike(subjects: tuple[Subject, ...], budget: int | None) -> list[Subject]:
    """Keep a node in every tree if one of them shows its twin, or equal branches would look different."""
    if budget is None:
        return list(subjects)
    folded = [(subject.twins, fold(subject.tree, budget, subject.keep)) for subject in subjects]
    places = sorted({place for twins, shown in folded for place, node in enumerate(twins) if node in shown})
    return [each._replace(keep=(*each.keep, *(each.twins[place] for place in places))) for each in subjects]


def _frame(subjects: tuple[Subject, ...], room: Space) -> Framing:
    able = list(EVERY_LAYOUT)
    if any(subject.has_notes for subject in subjects):
        able = [replace(layout, has_notes=True) for layout in able if layout.density.has_count]

    def folded(budget: int | None) -> Fitting:
        return Fitting([subject.picture(budget) for subject in _folded_alike(subjects, budget)], able)

    budget, width = None, None
    if all(len(subject.tree) <= MAX_WHOLE_NODES or subject.tree.leaves <= READABLE_LEAVES for subject in subjects):
        width = _width(fitting := folded(None), room)
    if width is None:
        width, compact = room.width, [next(each for each in able if each.density is COMPACT)]
        # Fewer nodes take less room, so halving finds the most that fit with few layouts.
        first = bisect_left(
            BUDGETS, True, hi=len(BUDGETS) - 1, key=lambda k: _fits(folded(k), room, room.width, compact)
        )
        fitting = folded(budget := BUDGETS[first])
    rooms = _rooms(fitting, room, width)
    return Framing(
        budget,
        width,
        fitting.best(rooms[1]),
        tuple(offers(fitting, rooms[:2], laptop=rooms[2])),
        tuple(subject.keep for subject in _folded_alike(subjects, budget)),
        tuple(fitting.pictures),
    )


def frame(cache: Cache, room: Space, *subjects: Subject) -> Framing:
    """Show small trees whole, and of larger ones as many nodes as fit. Several share a layout and a scale."""
    try:
        return cache.render(_frame, subjects, room)
    except NoGraphviz:
        offer = Offer(DEFAULT_LAYOUT, (room.width, room.height))
        return Framing(BUDGETS[0], room.width, DEFAULT_LAYOUT, (offer,), tuple(each.keep for each in subjects))
