"""This module holds the charts that are drawn one way for classes and another way for numbers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts.base import MAX_BARS, Figure, Spec, axis, figure, label, ranked_bars, upright
from treeviz.draw.charts.impurity import node_on_curves
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg, msg_as
from treeviz.phrase.numbers import percent

BINS = 30


def _bars(table: Table, rows: Ints, parts: Floats, name: Text, colour: str) -> Spec:
    """Return a histogram of the numeric target of some rows, with bins that span the whole table."""
    edges = 2 * np.linspace(table.y.min() / 2, table.y.max() / 2, BINS + 1)
    middles = edges[:-1] / 2 + edges[1:] / 2
    heights = np.bincount(edges[1:-1].searchsorted(table.y[rows]), parts * table.copies[rows], BINS)
    return {"type": "bar", "x": middles, "y": heights, "name": str(name), "marker": {"color": colour}}


def _axes(schema: Schema) -> Spec:
    name = label(schema.target.name, 40)
    title = msg("{name} ({unit})", name=name, unit="s") if schema.target.kind == "time" else name
    return {"xaxis": axis(title, type="linear"), "yaxis": axis(msg_as("a count", "Rows"))}


def class_balance(table: Table) -> Figure:
    counts = table.class_sizes
    bars = {
        "x": counts[:MAX_BARS],
        "text": [f"{count:,} ({percent(count / table.size)})" for count in counts.tolist()],
        "marker": {"color": palette.class_colours(table.schema)},
    }
    return ranked_bars(
        [str(label) for label in table.schema.classes], [bars], msg("Rows in each class"), axis_factor=1.45
    )


def number_histogram(table: Table) -> Figure:
    bars = _bars(table, np.arange(len(table)), np.ones(len(table)), "", palette.NUMBERS)
    return figure([bars], 200, **_axes(table.schema))


def target_spread(report: NodeReport) -> Figure:
    table, frontier, root = report.training.table, report.frontier, report.training.root
    traces = [
        _bars(table, root.rows, root.parts, msg("All rows"), palette.translucent(palette.LINE, 0.4)),
        _bars(table, frontier.rows, frontier.parts, msg("This node (dashed: its mean)"), palette.NUMBERS),
    ]
    mean = upright(report.node.answer[0], palette.ACCENT)
    return figure(traces, 220, barmode="overlay", **_axes(table.schema), shapes=[mean])


class TargetCharts(NamedTuple):
    of_table: Callable[[Table], Figure]
    of_node: Callable[[NodeReport], Figure]


def target_charts(schema: Schema) -> TargetCharts:
    if schema.target.is_categorical:
        return TargetCharts(class_balance, node_on_curves)
    return TargetCharts(number_histogram, target_spread)
