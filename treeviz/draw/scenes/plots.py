"""This module builds the parts that plots of an ensemble are made of.

A part that many frames share is listed once, and the frames refer to it by its index.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.feature import Feature
from treeviz.data.table import Table
from treeviz.draw.scenes.plane import SIDE, TARGET, Axis, Scene, axis_scene, column, inks, inks_of
from treeviz.explain.decision_path import typical_row
from treeviz.explain.regions import Regions, Stretches
from treeviz.lazy import cached_property
from treeviz.messages import Text, listed, msg, msg_as, sentences, shorten, shorten_among, tr
from treeviz.phrase.escape import printable

MAX_DOTS = 400
FEW_DOTS = 12  # so few dots have space for a label each
SHADES = 6  # the shades of a class's colour, from a tie to certainty
PADDING = 0.16  # the share of a range added on either side, for labels above the dots and for later rounds
FIRST_CODE = ord("0")
MIN_SIZE, MAX_SIZE = 0.35, 4.0  # relative to a dot of average weight


class Zoom:
    """A `Zoom` keeps an axis fixed while the values fill at least half of it, so that they are seen to shrink."""

    def __init__(self, feature: Feature) -> None:
        self._axis = Axis(feature, 0, 0)

    def around(self, values: Floats) -> Axis:
        low, high, old = values.min().item(), values.max().item(), self._axis
        if low <= old.low or high >= old.high or 0 < high / 2 - low / 2 < old.high / 4 - old.low / 4:
            reach = (high * PADDING - low * PADDING) or max(1.0, abs(low) * PADDING)
            self._axis = replace(old, low=low - reach, high=high + reach)
        return self._axis


def _axis_of(table: Table, position: int) -> Axis:
    """Return the axis of a feature or of the target. A target that is numeric or has few rows gets no jitter."""
    schema, is_target = table.schema, position == TARGET
    codes = (1 - schema.plus_class, schema.plus_class) if is_target and len(schema.classes) == 2 else ()
    axis = Axis.of(*column(table, position), codes)
    is_tidy = is_target and (len(table) <= FEW_DOTS or not schema.classes)
    return replace(axis, jitter=0) if is_tidy else axis


@dataclass
class Plots:
    """`Plots` builds the plots of one table, and collects the parts that they share."""

    table: Table
    _shared: dict[Hashable, int] = field(default_factory=dict)
    _parts: list[object] = field(default_factory=list)

    @cached_property
    def lines(self) -> Ints:
        """Return the lines of the table that get a dot. The first is always included, as it is the default example."""
        return np.append(0, np.sort(1 + np.random.default_rng(0).permutation(len(self.table) - 1)[: MAX_DOTS - 1]))

    @cached_property
    def dots(self) -> Table:
        return self.table.take(self.lines)

    @cached_property
    def typical_values(self) -> Floats:
        return typical_row(self.table)

    def _share(self, key: Hashable, part: object) -> int:
        if key not in self._shared:
            self._shared[key] = len(self._parts)
            self._parts.append(part)
        return self._shared[key]

    @cached_property
    def _cached_axis(self) -> Callable[[int], Axis]:
        return cache(partial(_axis_of, self.table))

    def axis(self, position: int) -> Axis:
        return self._cached_axis(position)

    def along(self, position: int) -> int:
        """Add the axis of a feature or of the target to the shared parts, and return its index."""
        if position in self._shared:
            return self._shared[position]
        return self._share(position, axis_scene(self.axis(position), self.dots, position))

    def measuring(self, axis: Axis, values: Floats) -> int:
        """Add an axis for `values` that the table's lines have in one round, and return its index."""
        return self._share(object(), axis.scene(values[self.lines], seed=0))

    def plane(self, features: tuple[int, ...]) -> Scene:
        """Return the X and Y axes for the `features`. With one feature, the target takes the Y axis."""
        across, up = (*features, TARGET)[:2]
        return {"x": self.along(across), "y": self.along(up)}

    def sizes(self, weights: Floats) -> list[int]:
        """Return the radius of each dot, in tenths of the default radius. A dot's area shows its weight."""
        sizes = np.sqrt(weights[self.lines] / weights.mean()).clip(MIN_SIZE, MAX_SIZE)
        return (10 * sizes).round().astype(int).tolist()

    def among_dots(self, wanted: np.ndarray) -> list[int]:
        return np.flatnonzero(wanted[self.lines]).tolist()

    def _edges(self, feature: int, side: Stretches) -> int:
        axis = self.axis(feature)
        edges = (0, *axis.places(side.edges[1:-1]), axis.end)
        if axis.has_missing:
            edges += (SIDE,)
        return self._share(edges, edges)

    def mosaic(self, regions: Regions) -> Scene:
        """Encode regions as a string with one character for each cell, which gives the cell's class and its shade."""
        edges = [self._edges(*each) for each in zip(regions.cells.features, regions.cells.sides, strict=True)]
        shades = np.rint(regions.leads * (SHADES - 1)).astype(np.int64)
        codes = FIRST_CODE + SHADES * regions.predictions.astype(np.int64) + shades
        across, up = (*edges, self._share((0, SIDE), (0, SIDE)))[:2]
        cells = "".join(map(chr, codes.tolist()))
        return {"x": across, "y": up, "cells": self._share(cells, cells)}

    def staircase(self, regions: Regions, axis: Axis, look: str) -> Scene:
        edges = self._edges(regions.cells.features[0], regions.cells.sides[0])
        heights = tuple(axis.places(regions.predictions))
        return {"x": edges, "heights": self._share(heights, heights), "look": look}

    def regions(self, regions: Regions) -> Scene:
        """Return a plot of regions with its axes. Classes fill the plane, and numbers make a staircase."""
        plane = self.plane(regions.cells.features)
        if self.table.schema.classes:
            return plane | {"mosaic": self.mosaic(regions)}
        return plane | {"stairs": [self.staircase(regions, self.axis(TARGET), "fit")]}

    def held_note(self, features: tuple[int, ...]) -> Text:
        schema = self.table.schema
        typical_values = [
            f"{shorten_among(each.name, schema.names)} = {shorten(each.show(value))}"
            for k, (each, value) in enumerate(zip(schema.features, self.typical_values.tolist(), strict=True))
            if k not in features and not np.isnan(value)
        ]
        sentence = (
            msg("The regions hold the other features at a typical value ({values}), so a dot may lie in the wrong one.")
            if schema.classes
            else msg("The other features are held at their median or commonest value: {values}.")
        )
        return sentence.given(values=listed(typical_values, 3)) if typical_values else ""

    def scene(self, frames: Iterable[Iterable[Scene]], key: Text, note: Text) -> Scene:
        """Build the whole scene. Each of the `frames` is a list of plots."""
        drawn = [[plot | {"title": printable(plot["title"])} for plot in plots] for plots in frames]
        sample = msg("The points are a sample of {count:,} rows.", count=len(self.lines))
        return {
            "frames": drawn,
            "parts": self._parts,
            "inks": inks(self.table.schema),
            "dotInks": inks_of(self.dots),
            "rows": (self.dots.positions + 1).tolist(),
            "shades": SHADES,
            "key": printable(key),
            "note": printable(sentences(note, sample if len(self.lines) < len(self.table) else "")),
            "words": {
                "x": tr("X axis"),
                "y": tr("Y axis"),
                "row": str(msg_as("before its number", "Row")),
                "pick": tr("Click to work it out"),
            },
        }
