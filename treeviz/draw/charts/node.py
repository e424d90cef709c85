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
from treeviz.explain.working import Candidate, Verdict, Working
from treeviz.phrase import words

MOST_BARS_IN_VIEW = 13  # a longer chart scrolls, so its axis goes on top
_MARKS = {
    Verdict.WON: " ★ best",
    Verdict.TIED: " ★ tie",
    Verdict.BELOW_AVERAGE: " low gain",
    Verdict.LOW_GAIN: " low gain",
    Verdict.PENALISED: " no gain",
    Verdict.NOT_DRAWN: " not drawn",
    Verdict.FEW_ROWS: "too few rows",
    Verdict.ONE_VALUE: "one value left",
}


def scores(working: Working) -> Figure:
    scale, candidates = working.scale, working.candidates
    colour = palette.criterion_colour(scale.criterion, scale.by_ratio)

    def shade(candidate: Candidate) -> str:
        return colour if candidate.rank == 1 else palette.translucent(colour if candidate.rank else palette.LINE, 0.4)

    bars = {
        "x": [max(0.0, c.score) if np.isfinite(c.score) else 0 for c in candidates],
        "text": [(words.number(c.score) if c.split else "") + _MARKS.get(c.verdict, "") for c in candidates],
        "marker": {"color": [shade(candidate) for candidate in candidates]},
    }
    names = [working.tree.schema.features[candidate.feature].name for candidate in candidates]
    return ranked_bars(
        names, [bars], words.axis_title(scale), room=1.6, side="top" if len(names) > MOST_BARS_IN_VIEW else "bottom"
    )


def target_spread(working: Working) -> Figure:
    table, layer, root = working.training.table, working.layer, working.training.root
    traces = [
        target_bars(table, root.rows, root.parts, "All rows", palette.translucent(palette.LINE, 0.4)),
        target_bars(table, layer.rows, layer.parts, "This node (dashed: its mean)", palette.CRITERIA["squared_error"]),
    ]
    mean = upright(working.node.answer[0], palette.ACCENT)
    return figure(
        traces, 220, barmode="overlay", xaxis=feature_axis(table.schema.target), yaxis=axis("Rows"), shapes=[mean]
    )


def thresholds(working: Working, cut: Threshold) -> Figure:
    """The node's rows above, and the score of every threshold below, on one axis."""
    schema, scale = working.tree.schema, working.scale
    feature = schema.features[cut.feature]
    tried = [(split, score) for split, score in working.every_split(cut.feature) if isinstance(split, Threshold)]
    curve = scatter(
        along(feature, np.array([split.value for split, _ in tried])),
        [score for _, score in tried],
        mode="lines+markers" if len(tried) < 60 else "lines",
        line={"color": palette.criterion_colour(scale.criterion)},
        hovertext=[f"≤ {feature.show(split.shown)}: {words.number(score)}" for split, score in tried],
        hoverinfo="text",
    )
    above: list[Spec]
    if schema.is_regression:
        table, rows = working.training.table, working.layer.rows
        rows = rows[:: -(-len(rows) // MOST_POINTS)]
        dots = {"size": 6, "color": palette.translucent(palette.CRITERIA["squared_error"], 0.6)}
        name = f"A sample of {len(rows):,} rows" * (len(rows) < len(working.layer.rows))
        above = [scatter(along(feature, table.x[cut.feature, rows]), table.y[rows], name, "markers", marker=dots)]
    else:
        found = histogram(working.training, working.layer, cut, BINS)
        edges = along(feature, found.edges)
        bins = {"type": "bar", "x": edges[:-1] / 2 + edges[1:] / 2, "width": np.diff(edges) * 0.92}
        above = [
            bins | {"y": weights, "name": label(name, 16), "marker": {"color": palette.class_colour(position)}}
            for position, (name, weights) in enumerate(zip(schema.classes, found.weights.T, strict=True))
            if weights.any()
        ]
    better = "lower" if scale.is_remainder else "higher"
    return figure(
        [*(trace | {"yaxis": "y2"} for trace in above), curve],
        340,
        barmode="stack",
        showlegend=len(above) <= 8,
        xaxis=feature_axis(feature),
        yaxis=axis(f"{words.scale_name(scale, by_gain=True)}<br>({better} is better)", domain=[0, 0.48]),
        yaxis2=axis(label(schema.target.name) if schema.is_regression else "Rows", domain=[0.56, 1]),
        shapes=[upright(along(feature, np.array(cut.value)).item(), palette.ACCENT)],
    )
