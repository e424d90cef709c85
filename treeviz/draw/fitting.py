"""Which layout suits a room: the fullest whose text can be read there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from treeviz.draw.layouts import BRANCHING, LISTS, OVERVIEW, Direction, Layout
from treeviz.draw.picture import Parts, Picture
from treeviz.draw.shapes import Size
from treeviz.lazy import cached_property

EVERY_LAYOUT = (*BRANCHING, *LISTS)
READABLE = 0.86  # the scale at which the title of every node is 12 px or more
MAX_SCALE = 1.25
SPREAD, MAX_LENGTHENING = 1.3, 60  # that a tree with room is given. The second is in points, for each level
FILLED = 0.96  # of the room, by a tree that is spread out in it


def scale_in(room: Size, size: Size) -> float:
    return min(room[0] / size[0], room[1] / size[1])


@dataclass(frozen=True, eq=False)
class Fitting:
    """Pictures that stand side by side share a layout and a scale. Mostly there is only one."""

    pictures: Sequence[Picture]
    layouts: Sequence[Layout] = EVERY_LAYOUT  # to choose from, the better first
    _sizes: dict[Layout, Size] = field(default_factory=dict)

    @cached_property
    def _parts(self) -> dict[Picture, Parts]:
        return {picture: Parts() for picture in self.pictures}

    def size(self, layout: Layout) -> Size:
        """Give the room that holds any of the pictures."""
        if layout not in self._sizes:
            sizes = (picture.in_layout(layout, parts).size for picture, parts in self._parts.items())
            widths, heights = zip(*sizes, strict=True)
            self._sizes[layout] = max(widths), max(heights)
        return self._sizes[layout]

    def scale(self, layout: Layout, room: Size) -> float:
        return scale_in(room, self.size(layout))

    def best(self, room: Size, readable: float = READABLE) -> Layout:
        """Take the first layout that can be read in the room, or else the one that comes nearest."""
        fitting = (layout for layout in self.layouts if self.scale(layout, room) >= readable)
        return next(fitting, None) or max(self.layouts, key=lambda layout: self.scale(layout, room))

    def _spare(self, layout: Layout, room: Size, max_scale: float) -> tuple[float, float]:
        """Find how many times wider the tree could be, and by how much longer, without being drawn smaller."""
        scale, order = min(max_scale, self.scale(layout, room)), 1 if layout.direction is Direction.DOWN else -1
        (across, along), (width, length) = room[::order], self.size(layout)[::order]
        return max(1, FILLED * across / scale / width), max(0, FILLED * along / scale - length)

    def filling(self, layout: Layout, room: Size, max_scale: float = MAX_SCALE) -> Layout:
        """Let the tree breathe in the room that it does not need."""
        if layout.is_list:
            return layout
        spread, length = self._spare(layout, room, max_scale)
        levels = max(picture.tree.depths[list(picture.shown)].max() for picture in self.pictures)
        added = min(MAX_LENGTHENING, length / max(1, levels))
        # Branches that get wider apart and no longer would lie flat.
        return replace(layout, spread=min(spread, SPREAD + added / 100), lengthening=float(added * levels))

    def overview(self, room: Size) -> Layout:
        """Show a tree of any size whole: its bands and its heavy nodes at once, and the light ones on zoom."""
        layout = replace(OVERVIEW, magnification=max(1, self.size(OVERVIEW)[0] / room[0]))
        spread, length = self._spare(layout, room, MAX_SCALE)
        return replace(layout, spread=spread, lengthening=length)
