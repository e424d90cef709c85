"""This module shows a node's rows as a table or a plot, with the split that each feature would make of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import assert_never

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.feature import Feature
from treeviz.draw.scenes import scores
from treeviz.draw.scenes.cuts import Figures, moves_scene, sweep_scene
from treeviz.draw.scenes.plane import MAX_TICKS, TARGET, Axis, Scene, axis_scene, column, inks, inks_of, region
from treeviz.engine.splits import (
    Intervals,
    Partition,
    Presence,
    Split,
    Threshold,
    own_branches,
    thresholds_of,
    values_present,
)
from treeviz.explain.dots import MAX_DOTS, Dots, dots
from treeviz.explain.regions import features_to_plot
from treeviz.explain.report import NodeReport
from treeviz.explain.sweep import outcome_of
from treeviz.lazy import cached_property
from treeviz.messages import amount, msg, shorten, shorten_among, tr
from treeviz.phrase import words
from treeviz.phrase.escape import printable
from treeviz.phrase.targets import wording

SMALL_TABLE = 30  # rows
MAX_COLUMNS = 30
MAX_CELLS = 15_000
MAX_REGIONS = 300
MAX_UPRIGHTS = 6  # the features on offer for the Y axis
HEAP = 0.2  # a feature makes a poor Y axis if a larger share of the dots have the same value
CLOSE_UP = 0.25  # the plot zooms in on a node that spans a smaller share of a feature's range


class Purpose(StrEnum):
    SCORES = "scores"  # every feature's bar, and the rows only if they have a threshold or regions to show
    TAUGHT = "taught"  # every feature's bar, and always the rows
    CUT = "cut"  # one feature's split, for the user to move
    CALCULATION = "calculation"  # a small view above the formulas that count the rows
    LIST = "list"
    ASKED = "asked"  # one screen of rows, for a classroom to choose a split from

    @property
    def has_bars(self) -> bool:
        return self in (Purpose.SCORES, Purpose.TAUGHT)


def is_small(report: NodeReport) -> bool:
    return len(report.training.table) <= SMALL_TABLE


def _is_heaped(values: Floats) -> bool:
    return bool(np.unique(values, return_counts=True)[1].max() > HEAP * len(values))


def _cell(feature: Feature, value: float) -> str:
    return "–" if np.isnan(value) else printable(shorten_among(feature.show(value), feature.categories))


@dataclass(frozen=True, eq=False)
class _Rows:
    report: NodeReport
    split: Split | None
    purpose: Purpose

    @cached_property
    def is_table(self) -> bool:
        if self.purpose is Purpose.SCORES:
            return False
        # A threshold needs an axis to move along.
        is_dragged = self.split and self.split.as_threshold and self.purpose is not Purpose.CALCULATION
        return self.purpose in (Purpose.LIST, Purpose.ASKED) or (is_small(self.report) and not is_dragged)

    @cached_property
    def is_plot(self) -> bool:
        if self.purpose is not Purpose.SCORES:
            return not self.is_table
        is_categorical = self.report.training.table.is_categorical
        return not (is_categorical.all() if len(is_categorical) <= 2 else is_categorical[self.across])

    @cached_property
    def splits(self) -> Mapping[int, Split]:
        chosen = {self.split.feature: self.split} if self.split else {}
        if not self.purpose.has_bars:
            return chosen
        best = (each.split for each in self.report.candidates[: scores.MAX_BARS])
        return {split.feature: split for split in (*best, self.report.node.split) if split} | chosen

    @cached_property
    def dots(self) -> Dots:
        report = self.report
        columns = min(MAX_COLUMNS, len(report.training.table.x)) if self.is_table else len(self.splits)
        max_dots = min(SMALL_TABLE if self.purpose is Purpose.ASKED else MAX_DOTS, MAX_CELLS // max(1, columns))
        with_others = is_small(report) or not self.is_table
        return dots(report.training, report.tree, report.frontier, max_dots, with_others, by_line=self.is_table)

    @cached_property
    def ranked(self) -> tuple[int, ...]:
        return features_to_plot(self.report.tree)

    @cached_property
    def uprights(self) -> list[int]:
        """List the candidates for the Y axis, which takes the first one that is not on the X axis.

        Features that spread the dots out come first.
        """
        if not self.report.tree.schema.classes:
            return [TARGET]
        table = self.dots.table
        poor = {k: table.is_categorical.item(k) or _is_heaped(table.x[k]) for k in self.ranked[:MAX_UPRIGHTS]}
        return [*sorted(poor, key=poor.__getitem__), TARGET]

    def axis(self, position: int) -> Axis:
        report, split = self.report, self.splits.get(position)
        feature, values = column(report.training.table, position)
        here = values[report.frontier.rows]
        if feature.is_categorical:
            count = len(feature.categories)
            codes = np.arange(count, dtype=np.float64) if count <= MAX_TICKS else values_present(here)
            order = np.argsort(split.branch_of(codes) % (split.branches + 1), kind="stable") if split else slice(None)
            return Axis.of(feature, values, codes[order].astype(int).tolist())
        whole = Axis.of(feature, values)
        near = replace(Axis.of(feature, here), has_missing=whole.has_missing) if position in self.splits else whole
        is_narrow = near.high / 2 - near.low / 2 < CLOSE_UP * (whole.high / 2 - whole.low / 2)
        axis = near if is_narrow else whole
        # A threshold that is one of the values would run through its own dots.
        return replace(axis, jitter=0) if split and split.as_threshold and split.as_threshold.slack > 0 else axis

    @cached_property
    def across(self) -> int:
        return self.split.feature if self.split else self.ranked[0]

    @cached_property
    def axes(self) -> dict[int, Axis]:
        return {k: self.axis(k) for k in {self.across, *self.splits, *self.uprights}} if self.is_plot else {}

    def regions(self) -> dict[str, list[Scene]]:
        """Return the leaves' regions on each pair of axes that holds every feature that the tree splits on."""
        tree = self.report.tree
        if not (self.purpose.has_bars and self.is_plot and 1 < tree.leaves <= MAX_REGIONS):
            return {}
        leaves = [index for index, node in enumerate(tree.nodes) if not node.children]
        return {
            f"{x} {y}": [region(tree, leaf, {x: self.axes[x], y: self.axes[y]}) for leaf in leaves]
            for x in {self.across, *self.splits}
            for y in self.uprights
            if x != y and set(tree.features_used) <= {x, y}
        }

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.report)

    def _lines(self, split: Split) -> list[float]:
        axis = self.axes[split.feature]
        if not axis.feature.is_categorical:
            return [axis.at(cut.value) for cut in thresholds_of(split)]
        changes = np.flatnonzero(np.diff(split.branch_of(np.array(axis.codes)))) + 1
        return [axis.at(edge) for edge in changes.tolist() if len(changes) < MAX_TICKS]

    def _branches(self, split: Split, values: Floats) -> list[int]:
        return own_branches(split, values).tolist()

    def split_scene(self, split: Split) -> Scene:
        outcome = outcome_of(self.report, split)
        is_grouped = self.is_table or split == self.split
        return {
            **self.figures.describe(outcome),
            "missing": self.figures.missing(outcome),
            "lines": self._lines(split) if self.is_plot else [],
            "dots": self._branches(split, self.dots.table.x[split.feature]) if is_grouped else None,
        }

    def table(self) -> Scene:
        """Return the rows as a table. If there are too many columns, the features whose splits are shown are kept."""
        table = self.dots.table
        features = sorted([*dict.fromkeys([*self.splits, *range(len(table.x))])][:MAX_COLUMNS])
        columns = {position: column(table, position) for position in (TARGET, *features)}
        shown = [
            {
                "feature": k,
                "name": printable(shorten(feature.name)),
                "cells": [_cell(feature, v) for v in values.tolist()],
            }
            for k, (feature, values) in columns.items()
        ]
        if ((parts := self.dots.parts) % 1).any():
            shown.insert(
                1, {"name": tr("Weight here"), "cells": [amount(part) if part else "" for part in parts.tolist()]}
            )
        if table.schema.count and table.counts is not None:
            shown.insert(1, {"name": printable(shorten(table.schema.count)), "cells": list(map(amount, table.counts))})
        return {"columns": shown}

    def dot_scene(self) -> Scene:
        tree, table = self.report.tree, self.dots.table
        target, phrases = tree.schema.target, wording(tree.schema)
        ends = list(zip(self.dots.paths, self.dots.predictions.tolist(), strict=True))
        ways = {end: place for place, end in enumerate(dict.fromkeys(ends))}
        return {
            "numbers": (table.positions + 1).tolist(),
            "inks": inks_of(table),
            "targets": None if tree.schema.classes else [target.show(value) for value in table.y.tolist()],
            "isInside": (self.dots.parts > 0).astype(int).tolist(),
            "ways": [ways[end] for end in ends],
            "paths": [
                {
                    "nodes": nodes,
                    "text": printable(msg("predicted: {value}", value=shorten(phrases.value(tree, target.label(y))))),
                }
                for nodes, y in ways
            ],
        }

    def counted(self) -> list[Scene]:
        """Return the ink of each class that is counted on a branch's line, and one for the other classes if needed."""
        every, others = inks(self.report.tree.schema), {"glyph": tr("others") + " ", "colour": "inherit"}
        named = [every[k] for k in self.figures.classes]
        return [*named, others] if self.figures.has_other_classes else named

    def note(self) -> str:
        shown, total = self.dots.inside, self.report.training.sizes(self.report.frontier).item()
        sentence = msg("A sample of {count:,} of the {total:,} rows is shown. All are counted.")
        return (
            str(sentence.given(count=shown, total=total)) if shown < total and (self.is_plot or self.is_table) else ""
        )


def control(report: NodeReport, split: Split | None, is_binary: bool) -> Scene:
    """Return every split that the user can drag this one to. If the tree `is_binary`, categories can change sides."""
    rows = _Rows(report, split, Purpose.CUT)
    match split:
        case Threshold() if split.missing is not None and report.training.recipe.merges:
            return {}  # A dragged cut would leave the missing values without their branch.
        case Threshold():
            return {"sweep": sweep_scene(rows.figures, split, rows.axis(split.feature))}
        case Partition() if split.branches == 2 and is_binary:
            moves = moves_scene(rows.figures, split)
            return {"moves": moves} if any(move["after"] for move in moves) else {}
        case Partition() | Presence() | Intervals() | None:
            return {}
        case _:
            assert_never(split)


def scene(report: NodeReport, split: Split | None, purpose: Purpose) -> Scene:
    """Build the scene of a node's rows. `split` is shown while the user points at no other split."""
    rows, schema = _Rows(report, split, purpose), report.tree.schema
    return {
        "tree": report.tree.fingerprint,
        "purpose": purpose,
        "feature": rows.across,
        "bars": scores.bars(report) if purpose.has_bars and report.candidates else None,
        "inks": inks(schema),
        "dots": rows.dot_scene(),
        "table": rows.table() if rows.is_table else None,
        "axes": {position: axis_scene(axis, rows.dots.table, position) for position, axis in rows.axes.items()},
        "uprights": rows.uprights if rows.is_plot else [],
        "regions": rows.regions(),
        "counted": rows.counted(),
        "scores": rows.figures.scores,
        "splits": {feature: rows.split_scene(each) for feature, each in rows.splits.items()},
        "words": {
            "row": tr("Row {number}", number="#"),
            "actual": tr("actual: {value}", value="#"),
            "here": tr("At this node"),
            "elsewhere": tr("Not at this node"),
            "others": tr("Other branches"),
            "note": rows.note(),
            "upright": tr("Y axis"),
            "plot": tr("The rows as dots. The arrow keys go from one to the next."),
            "threshold": printable(words.titled(msg("Threshold"), schema.names[rows.across])),
            "gain": tr("Gain"),
            "barred": tr("too few rows"),
            "move": tr("Move to the other branch"),
            "drag": tr("Drag the cut to try another."),
            "tryOnly": tr("Try a cut. The leaf stays a leaf."),
            "dragCategory": tr("Drag or click a category to move it."),
            "more": tr("Show {count} more", count="#"),
            "fewer": tr("Show fewer"),
            "choose": tr("Click the bar to move this cut."),
        },
    }
