"""Charts of one node."""

import numpy as np

from treeviz.draw import palette
from treeviz.draw.charts.base import (
    BINS,
    Figure,
    Spec,
    along,
    axis,
    feature_axis,
    figure,
    label,
    ranked_bars,
    scatter,
    target_bars,
    upright,
)
from treeviz.engine.splits import Threshold
from treeviz.explain.distribution import histogram
from treeviz.explain.regions import MOST_POINTS
from treeviz.explain.report import Candidate, NodeReport, Verdict
from treeviz.messages import Text, msg, msg_as, plural
from treeviz.phrase import words
from treeviz.phrase.numbers import number

MOST_BARS_IN_VIEW = 13  # a longer chart scrolls, so its axis goes on top
_MARKS = {
    Verdict.WON: msg("{score} ★ best"),
    Verdict.TIED: msg("{score} ★ tie"),
    Verdict.BELOW_AVERAGE: msg("{score} low gain"),
    Verdict.LOW_GAIN: msg("{score} low gain"),
    Verdict.PENALISED: msg("{score} no gain"),
    Verdict.NOT_DRAWN: msg("{score} not drawn"),
    Verdict.FEW_ROWS: msg("too few rows"),
    Verdict.ONE_VALUE: msg("one value left"),
}

Panel = tuple[list[Spec], Text]  # traces, and the title of their axis


def _marked(candidate: Candidate) -> str:
    score = number(candidate.score) if candidate.split else ""
    return str(_MARKS[candidate.verdict].given(score=score)) if candidate.verdict in _MARKS else score


def scores(report: NodeReport) -> Figure:
    scale, candidates = report.scale, report.candidates
    colour = palette.criterion_colour(scale.criterion, scale.by_ratio)

    def shade(candidate: Candidate) -> str:
        return colour if candidate.rank == 1 else palette.translucent(colour if candidate.rank else palette.LINE, 0.4)

    bars = {
        "x": [max(0.0, c.score) if np.isfinite(c.score) else 0 for c in candidates],
        "text": [_marked(candidate) for candidate in candidates],
        "marker": {"color": [shade(candidate) for candidate in candidates]},
    }
    names = [report.tree.schema.features[candidate.feature].name for candidate in candidates]
    return ranked_bars(
        names, [bars], words.axis_title(scale), room=1.6, side="top" if len(names) > MOST_BARS_IN_VIEW else "bottom"
    )


def target_spread(report: NodeReport) -> Figure:
    table, layer, root = report.training.table, report.layer, report.training.root
    traces = [
        target_bars(table, root.rows, root.parts, msg("All rows"), palette.translucent(palette.LINE, 0.4)),
        target_bars(table, layer.rows, layer.parts, msg("This node (dashed: its mean)"), palette.NUMBERS),
    ]
    mean = upright(report.node.answer[0], palette.ACCENT)
    return figure(
        traces,
        220,
        barmode="overlay",
        xaxis=feature_axis(table.schema.target),
        yaxis=axis(msg_as("a count", "Rows")),
        shapes=[mean],
    )


def numbers_along(report: NodeReport, cut: Threshold) -> Panel:
    table, every = report.training.table, report.layer.rows
    rows = every[:: -(-len(every) // MOST_POINTS)]
    dots = {"size": 6, "color": palette.translucent(palette.NUMBERS, 0.6)}
    name = plural("A sample of {count} row", "A sample of {count} rows", len(rows)) if len(rows) < len(every) else ""
    x = along(table.schema.features[cut.feature], table.x[cut.feature, rows])
    return [scatter(x, table.y[rows], name, "markers", marker=dots)], label(table.schema.target.name)


def classes_along(report: NodeReport, cut: Threshold) -> Panel:
    schema, found = report.tree.schema, histogram(report.training, report.layer, cut, BINS)
    edges = along(schema.features[cut.feature], found.edges)
    bins = {"type": "bar", "x": edges[:-1] / 2 + edges[1:] / 2, "width": np.diff(edges) * 0.92}
    bars = [
        bins | {"y": weights, "name": label(name, 16), "marker": {"color": palette.class_colour(position)}}
        for position, (name, weights) in enumerate(zip(schema.classes, found.weights.T, strict=True))
        if weights.any()
    ]
    return bars, msg_as("a count", "Rows")


def scores_below(rows: Panel, report: NodeReport, cut: Threshold) -> Figure:
    """The node's rows above, and the score of every threshold below, on one axis."""
    schema, scale = report.tree.schema, report.scale
    feature = schema.features[cut.feature]
    tried = [(split, score) for split, score in report.every_split(cut.feature) if isinstance(split, Threshold)]
    curve = scatter(
        along(feature, np.array([split.value for split, _ in tried])),
        [score for _, score in tried],
        mode="lines+markers" if len(tried) < 60 else "lines",
        line={"color": scale.criterion.colour},
        hovertext=[f"≤ {feature.show(split.shown)}: {number(score)}" for split, score in tried],
        hoverinfo="text",
    )
    above, title = rows
    score = msg("{score}<br>(lower is better)") if scale.is_remainder else msg("{score}<br>(higher is better)")
    return figure(
        [*(trace | {"yaxis": "y2"} for trace in above), curve],
        340,
        barmode="stack",
        showlegend=len(above) <= 8,
        xaxis=feature_axis(feature),
        yaxis=axis(score.given(score=words.scale_name(scale, by_gain=True)), domain=[0, 0.48]),
        yaxis2=axis(title, domain=[0.56, 1]),
        shapes=[upright(along(feature, np.array(cut.value)).item(), palette.ACCENT)],
    )
