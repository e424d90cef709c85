"""This module decides how much of a tree to draw on a page, in which layouts, and at what width."""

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

MIN_HEIGHT = 500  # holds any readable tree, at least in the indented layout
FOOTNOTE_HEIGHT = 28
LAPTOP_HEIGHT_LOSS = 118  # how many pixels lower a canvas is in a window that is 650 pixels high
MONITOR_SCALE = 1.45  # how many times larger a canvas is at full HD
MAX_WHOLE_NODES = 45  # A tree with many leaves may still be shown whole, up to this number of nodes.


@dataclass(frozen=True)
class Space:
    """A `Space` is the size in pixels of a canvas, with its border and its bar, in a window of 1366 x 768."""

    width: int = 620
    height: int = 580
    wider: tuple[int, ...] = ()  # other widths that the page offers; the last is for a tree that fits no other

    def inside(self, width: int, footnotes: int) -> Size:
        """Return the width and the height that are left for the tree itself."""
        bar = 34 if width > 480 else 62  # the legend and the tools take one line or two
        return width - 2, self.height - bar - FOOTNOTE_HEIGHT * min(2, footnotes)


class TreeToDraw(NamedTuple):
    """A `TreeToDraw` holds a tree and the options that it is to be drawn with."""

    tree: Tree
    details: Training | None = None  # the tree's rows, for the histograms
    keep: tuple[int, ...] = ()  # nodes that are never folded away
    leaves: Leaves | None = None
    has_notes: bool = False  # whether notes stand in place of the nodes' counts
    twins: tuple[int, ...] = ()  # nodes that the trees beside it have too, in the same order for each tree

    def picture(self, budget: int | None) -> Picture:
        shown = fold(self.tree, budget, self.keep)
        return Picture(self.tree, shown, self.details, has_legend=False, leaves=self.leaves)


@dataclass(frozen=True)
class Framing:
    """A `Framing` says how to draw some trees: with how many nodes, at what width, and in which layouts."""

    budget: int | None  # the number of nodes to draw, or None for all
    width: int  # of the canvas, in pixels
    layout: Layout  # in a window of 1366 x 768
    offers: tuple[Offer, ...]  # for windows of every size
    keeps: tuple[tuple[int, ...], ...]  # for each tree, the nodes that are not folded away
    pictures: tuple[Picture, ...] = ()  # kept so that their histograms need not be counted again


def _window_sizes(fitting: Fitting, space: Space, width: int) -> tuple[Size, Size, Size]:
    """Return the space for the tree on a large monitor, a projector and a laptop."""
    across, down = space.inside(width, max(len(picture.wording.footnotes) for picture in fitting.pictures))
    return (
        (MONITOR_SCALE * across, MONITOR_SCALE * down),
        (across, down),
        (across, max(down - LAPTOP_HEIGHT_LOSS, 0.7 * down)),
    )


def _fits(fitting: Fitting, space: Space, width: int, layouts: list[Layout]) -> bool:
    return any(fitting.scale(layout, _window_sizes(fitting, space, width)[1]) >= READABLE for layout in layouts)


def _width(fitting: Fitting, space: Space) -> int | None:
    """Return the width at which the trees are shown whole, or None if they must be folded.

    A wider canvas is preferred to nodes with less text.
    """
    is_small = all(picture.tree.leaves <= READABLE_LEAVES for picture in fitting.pictures)
    # A larger tree is shown whole only with its counts, and these are the smallest nodes that have them.
    layouts = [each for each in fitting.layouts if is_small or each.density is BRIEF]

    def briefness(width: int) -> int:
        return sum(fitting.layouts.index(fitting.best(each)) for each in _window_sizes(fitting, space, width)[1:])

    beside = [width for width in (space.width, *space.wider[:-1]) if _fits(fitting, space, width, layouts)]
    if beside:
        return min(beside, key=briefness)
    return (space.wider or (space.width,))[-1] if is_small else None


def _folded_alike(subjects: tuple[TreeToDraw, ...], budget: int | None) -> list[TreeToDraw]:
    """Keep a node unfolded in every tree if one tree shows its twin, so that equal branches look the same."""
    if budget is None:
        return list(subjects)
    folded = [(subject.twins, fold(subject.tree, budget, subject.keep)) for subject in subjects]
    places = sorted({place for twins, shown in folded for place, node in enumerate(twins) if node in shown})
    return [each._replace(keep=(*each.keep, *(each.twins[place] for place in places))) for each in subjects]


def _frame(subjects: tuple[TreeToDraw, ...], space: Space) -> Framing:
    layouts = list(EVERY_LAYOUT)
    if any(subject.has_notes for subject in subjects):
        layouts = [replace(layout, has_notes=True) for layout in layouts if layout.density.has_count]

    def folded(budget: int | None) -> Fitting:
        return Fitting([subject.picture(budget) for subject in _folded_alike(subjects, budget)], layouts)

    budget, width = None, None
    if all(len(subject.tree) <= MAX_WHOLE_NODES or subject.tree.leaves <= READABLE_LEAVES for subject in subjects):
        fitting = folded(None)
        width = _width(fitting, space)
    if width is None:
        width, compact = space.width, [next(each for each in layouts if each.density is COMPACT)]
        # Fewer nodes take less space, so bisection finds the largest budget that fits in a few trials.
        first = bisect_left(
            BUDGETS, True, hi=len(BUDGETS) - 1, key=lambda k: _fits(folded(k), space, space.width, compact)
        )
        budget = BUDGETS[first]
        fitting = folded(budget)
    sizes = _window_sizes(fitting, space, width)
    return Framing(
        budget,
        width,
        fitting.best(sizes[1]),
        tuple(offers(fitting, sizes[:2], laptop=sizes[2])),
        tuple(subject.keep for subject in _folded_alike(subjects, budget)),
        tuple(fitting.pictures),
    )


def frame(cache: Cache, space: Space, *subjects: TreeToDraw) -> Framing:
    """Decide how to draw trees: small ones whole, and larger ones with as many nodes as fit.

    Trees that are framed together share a layout and a scale.
    """
    try:
        return cache.render(_frame, subjects, space)
    except NoGraphviz:
        offer = Offer(DEFAULT_LAYOUT, (space.width, space.height))
        return Framing(BUDGETS[0], space.width, DEFAULT_LAYOUT, (offer,), tuple(each.keep for each in subjects))
