"""This module chooses the layout for a given space: the most detailed one whose text can still be read there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from treeviz.draw.layouts import BRANCHING, LISTS, OVERVIEW, Direction, Layout
from treeviz.draw.picture import Parts, Picture
from treeviz.draw.shapes import Size
from treeviz.lazy import cached_property

EVERY_LAYOUT = (*BRANCHING, *LISTS)
READABLE = 0.86  # the scale at which the title of every node is 12 px or more
MAX_SCALE = 1.25
SPREAD = 1.3  # how many times wider spare space may make a tree whose branches get no longer
MAX_LENGTHENING = 60  # the points by which spare space may lengthen each level
FILLED = 0.96  # the share of the space that a tree is spread out to fill


def scale_in(space: Size, size: Size) -> float:
    return min(space[0] / size[0], space[1] / size[1])


def _common_size(pictures: Mapping[Picture, Parts], layout: Layout) -> Size:
    sizes = (picture.in_layout(layout, parts).size for picture, parts in pictures.items())
    widths, heights = zip(*sizes, strict=True)
    return max(widths), max(heights)


@dataclass(frozen=True, eq=False)
class Fitting:
    """A `Fitting` finds one layout and one scale for pictures that stand side by side, or for a single picture."""

    pictures: Sequence[Picture]
    layouts: Sequence[Layout] = EVERY_LAYOUT  # the layouts to choose from, best first

    @cached_property
    def _cached_size(self) -> Callable[[Layout], Size]:
        # A cached method would refer back to `self`, and keep the pictures alive until the next garbage collection.
        return cache(partial(_common_size, {picture: Parts() for picture in self.pictures}))

    def size(self, layout: Layout) -> Size:
        """Return the smallest size that holds each of the pictures in a layout."""
        return self._cached_size(layout)

    def scale(self, layout: Layout, space: Size) -> float:
        return scale_in(space, self.size(layout))

    def best(self, space: Size, readable: float = READABLE) -> Layout:
        """Return the first layout that can be read in the space, or else the one that can be drawn largest."""
        readable_layouts = (layout for layout in self.layouts if self.scale(layout, space) >= readable)
        return next(readable_layouts, None) or max(self.layouts, key=lambda layout: self.scale(layout, space))

    def _spare(self, layout: Layout, space: Size, max_scale: float) -> tuple[float, float]:
        """Return how many times wider and how many points longer the tree could be without being drawn smaller."""
        scale, order = min(max_scale, self.scale(layout, space)), 1 if layout.direction is Direction.DOWN else -1
        (across, along), (width, length) = space[::order], self.size(layout)[::order]
        return max(1, FILLED * across / scale / width), max(0, FILLED * along / scale - length)

    def filling(self, layout: Layout, space: Size, max_scale: float = MAX_SCALE) -> Layout:
        """Return the layout with its nodes spread out and its branches lengthened to use the spare space."""
        if layout.is_list:
            return layout
        spread, length = self._spare(layout, space, max_scale)
        levels = max(picture.tree.depths[list(picture.shown)].max() for picture in self.pictures)
        added = min(MAX_LENGTHENING, length / max(1, levels))
        # Branches that spread out without getting longer would lie flat.
        return replace(layout, spread=min(spread, SPREAD + added / 100), lengthening=float(added * levels))

    def overview(self, space: Size) -> Layout:
        """Return a layout that shows the whole of a tree of any size.

        Its bands and heavy nodes can be seen at once, and its light nodes after zooming in.
        """
        layout = replace(OVERVIEW, magnification=max(1, self.size(OVERVIEW)[0] / space[0]))
        spread, length = self._spare(layout, space, MAX_SCALE)
        return replace(layout, spread=spread, lengthening=length)
