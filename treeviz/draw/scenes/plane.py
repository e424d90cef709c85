"""This module works out where values, dots and regions lie on a plot. A place along an axis runs from 0 to SIDE."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor, isnan, log10
from typing import Any, assert_never

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.engine.splits import Condition, Interval, Membership, Missingness, values_present
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import rule_of
from treeviz.messages import shorten, shorten_among, tr
from treeviz.phrase.escape import printable

Scene = dict[str, Any]

SIDE = 1000
TARGET = -1  # stands for the target where a feature's position is expected
MARGIN = 0.05  # the share of a numeric range that is added on either side
GUTTER = 0.13  # the share of an axis that is kept for missing values
MAX_TICKS = 30
FEW_NUMBERS = 15
FIRST_LOOK = 500  # these rows are checked first, so that a long column seldom has to be sorted
NUMBER_INK = {"colour": palette.NUMBERS, "shape": palette.symbol(0), "glyph": ""}


def _round_numbers(low: float, high: float) -> list[float]:
    """Return about five round numbers between `low` and `high`, for the ticks of an axis."""
    min_step = high / 6 - low / 6
    if not min_step > 0:
        return [low]
    step = next(each for size in (1, 2, 5, 10) if (each := size * 10.0 ** floor(log10(min_step))) >= min_step)
    return [float(f"{k * step:.15g}") for k in range(ceil(low / step), floor(high / step) + 1)]


def _few_numbers(values: Floats) -> tuple[float, ...]:
    """Return a column's distinct numbers if they are so few that their dots would hide each other, or else nothing."""
    if len(values_present(values[:FIRST_LOOK])) > FEW_NUMBERS:
        return ()
    present = values_present(values)
    return tuple(present.tolist()) if 1 < len(present) <= min(FEW_NUMBERS, len(values) / 4) else ()


@dataclass(frozen=True)
class Axis:
    feature: Feature
    low: float
    high: float
    codes: tuple[int, ...] = ()  # the categories in order; the k-th has the band from k to k + 1
    jitter: float = 0.0  # how far a dot may stray, which is never past a midpoint
    has_missing: bool = False
    few_numbers: tuple[float, ...] = ()  # the column's distinct numbers if they are few, to use as ticks

    @classmethod
    def of(cls, feature: Feature, values: Floats, codes: Sequence[int] = ()) -> "Axis":
        known = values[~np.isnan(values)]
        has_missing = len(known) < len(values)
        if feature.is_categorical:
            codes = tuple(codes or range(len(feature.categories)))
            return cls(feature, 0, max(1, len(codes)), codes, 0.33, has_missing)
        low, high = (known.min().item(), known.max().item()) if len(known) else (0.0, 0.0)
        few = _few_numbers(known)
        jitter = 0.5 * float(np.diff(np.divide(few, 2)).min()) if few else 0.0
        reach = (high * MARGIN - low * MARGIN + jitter) or max(1.0, abs(low) * MARGIN)
        low, high = np.nan_to_num([low - reach, high + reach]).tolist()
        return cls(feature, low, high, (), jitter, has_missing, few)

    @property
    def end(self) -> int:
        """Return the place where the known values end. The missing values lie beyond it."""
        return round(SIDE * (1 - GUTTER)) if self.has_missing else SIDE

    def _scaled(self, positions: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (positions / 2 - self.low / 2) / (self.high / 2 - self.low / 2) * self.end

    def at(self, position: float) -> float:
        """Return the place of a number or, for categories, of the edge before the band with that index.

        A position beyond the axis is put at the nearer end.
        """
        return round(float(self._scaled(np.array(position)).clip(0, self.end)), 1)

    def places(self, positions: Floats) -> list[int]:
        """Return the places of many positions, as `at` does, but rounded to whole numbers."""
        return self._scaled(positions).clip(0, self.end).round().astype(np.int64).tolist()

    def dots(self, values: Floats, seed: int) -> list[int | None]:
        """Return the place of each value's dot, with jitter. A value that is off the axis gets None."""
        stray, is_missing = np.random.default_rng(seed).uniform(-1, 1, len(values)), np.isnan(values)
        if self.feature.is_categorical:
            bands = {code: band + 0.5 for band, code in enumerate(self.codes)}
            values = np.array([bands.get(value, np.inf) for value in values.tolist()])
        places = self._scaled(values + self.jitter * stray)
        places[(places < 0) | (places > self.end)] = np.nan
        places[is_missing] = SIDE * (1 - GUTTER / 2 + GUTTER / 4 * stray[is_missing])
        return [None if isnan(place) else round(place) for place in places.tolist()]

    def spans(self, condition: Condition | None) -> list[tuple[float, float]]:
        """Return the stretches of the axis whose values meet a condition."""
        match condition:
            case Interval(above=above, up_to=up_to):
                return [(self.at(above.value) if above else 0, self.at(up_to.value) if up_to else self.end)]
            case Membership():
                meets = [(code in condition.codes) != condition.is_excluded for code in self.codes]
                edges = np.flatnonzero(np.diff([False, *meets, False])).reshape(-1, 2).tolist()
                return [(self.at(start), self.at(stop)) for start, stop in edges]
            case Missingness() | None:
                return [(0, self.end)]
            case _:
                assert_never(condition)

    def _ticks(self) -> list[tuple[float, str]]:
        feature = self.feature
        if feature.is_categorical:
            named = self.codes if len(self.codes) <= MAX_TICKS else ()
            names = (shorten_among(feature.show(code), feature.categories, 20) for code in named)
            return [(self.at(band + 0.5), printable(name)) for band, name in enumerate(names)]
        values = np.linspace(self.low, self.high, 7)[1::2] if feature.is_date else _round_numbers(self.low, self.high)
        if feature.kind == "time":
            unit = next((unit for unit in (3600, 60) if self.high - self.low > 3 * unit), 1)
            values = [unit * value for value in _round_numbers(self.low / unit, self.high / unit)]
        return [(self.at(value), feature.show(value)) for value in self.few_numbers or values]

    def scene(self, values: Floats, seed: int) -> Scene:
        missing = [(SIDE * (1 - GUTTER / 2), tr("missing"))] if self.has_missing else []
        return {
            "title": printable(shorten(self.feature.name)),
            "ticks": [{"at": place, "text": text} for place, text in (*self._ticks(), *missing)],
            "isNamed": self.feature.is_categorical,
            "end": self.end,
            "dots": self.dots(values, seed),
        }


def column(table: Table, position: int) -> tuple[Feature, Floats]:
    schema = table.schema
    return (schema.target, table.y) if position == TARGET else (schema.features[position], table.x[position])


def axis_scene(axis: Axis, dots: Table, position: int) -> Scene:
    return axis.scene(column(dots, position)[1], seed=position - TARGET)


def inks(schema: Schema) -> list[Scene]:
    return class_inks(schema.classes, palette.class_colours(schema))


def class_inks(classes: Sequence[object], colours: Iterable[str]) -> list[Scene]:
    """Return the inks, which are the colours and shapes of dots.

    Each class has its own ink, and all the rows of a numeric target share one.
    """
    return [
        {"colour": colour, "shape": palette.symbol(k), "glyph": palette.glyph(k), "name": printable(name)}
        for k, (name, colour) in enumerate(zip(classes, colours, strict=True))
    ] or [NUMBER_INK]


def inks_of(table: Table) -> list[int]:
    return table.labels.tolist() if table.schema.classes else [0] * len(table)


def region(tree: Tree, index: int, axes: dict[int, Axis]) -> Scene:
    """Return the boxes in which a node's rows can lie along two axes.

    For a numeric target the Y axis shows the prediction, so the region is a horizontal line.
    """
    rule, node = rule_of(tree, index), tree.nodes[index]
    across, up = (axis.spans(rule.get(position)) for position, axis in axes.items())
    if not tree.schema.classes:
        up = [(axes[TARGET].at(node.answer[0]),) * 2]
    return {
        "colour": palette.class_colours(tree.schema)[tree.predicted_class(index)]
        if tree.schema.classes
        else palette.ACCENT,
        "boxes": [(*x, *y) for x in across for y in up if x[0] < x[1] and (y[0] < y[1] or not tree.schema.classes)],
    }
