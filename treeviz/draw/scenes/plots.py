"""The parts that plots of an ensemble are made of. What many frames share is listed once, and named by its place."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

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
FEW_DOTS = 12  # which have room for a figure each
SHADES = 6  # of a class's colour, from a tie to certainty
ROOM = 0.16  # of a range, on either side: for figures above the dots, and for later rounds
FIRST_CODE = ord("0")
MIN_SIZE, MAX_SIZE = 0.35, 4.0  # of a dot, where the usual one is 1


class Zoom:
    """An axis that stays while its values fill half of it, so that they are seen to shrink."""

    def __init__(self, feature: Feature) -> None:
        self._axis = Axis(feature, 0, 0)

    def around(self, values: Floats) -> Axis:
        low, high, old = values.min().item(), values.max().item(), self._axis
        if low <= old.low or high >= old.high or 0 < high / 2 - low / 2 < old.high / 4 - old.low / 4:
            reach = (high * ROOM - low * ROOM) or max(1.0, abs(low) * ROOM)
            self._axis = replace(old, low=low - reach, high=high + reach)
        return self._axis


@dataclass
class Plots:
    table: Table
    _shared: dict[Hashable, int] = field(default_factory=dict)
    _parts: list[object] = field(default_factory=list)
    _axes: dict[int, Axis] = field(default_factory=dict)

    @cached_property
    def lines(self) -> Ints:
        """That have a dot. The first is always among them, since it is the usual example."""
        return np.append(0, np.sort(1 + np.random.default_rng(0).permutation(len(self.table) - 1)[: MAX_DOTS - 1]))

    @cached_property
    def dots(self) -> Table:
        return self.table.take(self.lines)

    @cached_property
    def held(self) -> Floats:
        return typical_row(self.table)

    def _share(self, key: Hashable, part: object) -> int:
        if key not in self._shared:
            self._shared[key] = len(self._parts)
            self._parts.append(part)
        return self._shared[key]

    def axis(self, position: int) -> Axis:
        """Of a feature, or of the target. A few dots need not be scattered over their class's band."""
        if position not in self._axes:
            schema = self.table.schema
            codes = (
                (1 - schema.plus_class, schema.plus_class) if position == TARGET and len(schema.classes) == 2 else ()
            )
            axis = Axis.of(*column(self.table, position), codes)
            is_tidy = position == TARGET and (len(self.table) <= FEW_DOTS or not schema.classes)
            self._axes[position] = replace(axis, jitter=0) if is_tidy else axis
        return self._axes[position]

    def along(self, position: int) -> int:
        if position in self._shared:
            return self._shared[position]
        return self._share(position, axis_scene(self.axis(position), self.dots, position))

    def measuring(self, axis: Axis, values: Floats) -> int:
        """An axis of something that each line has in one round."""
        return self._share(object(), axis.scene(values[self.lines], seed=0))

    def plane(self, features: tuple[int, ...]) -> Scene:
        """With one feature, the target takes the other axis."""
        across, up = (*features, TARGET)[:2]
        return {"x": self.along(across), "y": self.along(up)}

    def sizes(self, weights: Floats) -> list[int]:
        """In tenths. A dot's area is its weight."""
        sizes = np.sqrt(weights[self.lines] / weights.mean()).clip(MIN_SIZE, MAX_SIZE)
        return (10 * sizes).round().astype(int).tolist()

    def among_dots(self, wanted: np.ndarray) -> list[int]:
        return np.flatnonzero(wanted[self.lines]).tolist()

    def _edges(self, feature: int, side: Stretches) -> int:
        axis = self.axis(feature)
        edges = (0, *axis.places(side.edges[1:-1]), axis.end, *[SIDE] * axis.has_missing)
        return self._share(edges, edges)

    def mosaic(self, found: Regions) -> Scene:
        """A letter for each cell, which holds its class and its shade."""
        edges = [self._edges(*each) for each in zip(found.cells.features, found.cells.sides, strict=True)]
        shades = np.rint(found.leads * (SHADES - 1)).astype(np.int64)
        codes = FIRST_CODE + SHADES * found.predictions.astype(np.int64) + shades
        across, up = (*edges, self._share((0, SIDE), (0, SIDE)))[:2]
        cells = "".join(map(chr, codes.tolist()))
        return {"x": across, "y": up, "cells": self._share(cells, cells)}

    def staircase(self, found: Regions, axis: Axis, look: str) -> Scene:
        edges = self._edges(found.cells.features[0], found.cells.sides[0])
        heights = tuple(axis.places(found.predictions))
        return {"x": edges, "heights": self._share(heights, heights), "look": look}

    def regions(self, found: Regions) -> Scene:
        """With the axes: classes fill the plane, and numbers make a staircase."""
        plane = self.plane(found.cells.features)
        if self.table.schema.classes:
            return plane | {"mosaic": self.mosaic(found)}
        return plane | {"stairs": [self.staircase(found, self.axis(TARGET), "fit")]}

    def held_note(self, features: tuple[int, ...]) -> Text:
        schema = self.table.schema
        held = [
            f"{shorten_among(each.name, schema.names)} = {shorten(each.show(value))}"
            for k, (each, value) in enumerate(zip(schema.features, self.held.tolist(), strict=True))
            if k not in features and not np.isnan(value)
        ]
        sentence = (
            msg("The regions hold the other features at a typical value ({values}), so a dot may lie in the wrong one.")
            if schema.classes
            else msg("The other features are held at their median or commonest value: {values}.")
        )
        return sentence.given(values=listed(held, 3)) if held else ""

    def scene(self, frames: Iterable[Iterable[Scene]], key: Text, note: Text) -> Scene:
        """Each frame has its plots."""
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
