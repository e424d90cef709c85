"""Charts of the impurity measures themselves."""

from collections.abc import Sequence

import numpy as np

from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, axis, figure, label, scatter
from treeviz.engine.tree import Tree
from treeviz.explain.curves import MEASURES, UNITS, Chord, Curves, three_class_mixes
from treeviz.phrase import words

_SHARES = np.linspace(0, 1, 201)


def _curve(curves: Curves, measure: str) -> Spec:
    unit = f" ({'scaled' if curves.is_scaled else UNITS[curves.base]})" if measure == "entropy" else ""
    line = {"color": palette.CRITERIA[measure], "dash": palette.DASHES[measure], "width": 2.5}
    name = words.MEASURES[measure] + unit
    return scatter(_SHARES, curves.of_share(measure, _SHARES), name, line=line, hovertemplate="%{x:.2f}: %{y:.3f}")


def _point(share: float, value: float, colour: str, text: str, position: str) -> Spec:
    marker = {"size": 11, "color": colour, "line": {"width": 1.5, "color": palette.PAPER}}
    options: Spec = {"text": [text], "textposition": position, "cliponaxis": False, "hoverinfo": "skip"}
    return scatter([share], [value], mode="markers+text", marker=marker, **options)


def curves_at(
    curves: Curves, share: float, title: str, measures: Sequence[str] = MEASURES, height: int = 400
) -> Figure:
    values = [float(curves.of_share(measure, share)) for measure in measures]
    side = "left" if share > 0.9 else "right"
    points = [
        _point(
            share, value, palette.CRITERIA[measure], words.number(value), f"{'bottom' if place == 2 else 'top'} {side}"
        )
        for place, (measure, value) in enumerate(zip(measures, values, strict=True))
        if words.number(value) not in map(words.number, values[:place])
    ]
    peak = max(curves.of_share(measure, _SHARES).max() for measure in measures)
    return figure(
        [*(_curve(curves, measure) for measure in measures), *points],
        height,
        xaxis=axis(title, range=[-0.02, 1.02]),
        yaxis=axis("Impurity (lower is purer)", range=[0, peak * 1.16]),
    )


def node_on_curves(tree: Tree, index: int) -> Figure:
    node, classes = tree.nodes[index], tree.schema.classes
    position = node.majority if len(classes) > 2 else len(classes) - 1
    name = label(classes[position])
    title = f"Share of {name} (the majority) against the rest"
    title = title if len(classes) > 2 else f"Share of rows with {label(tree.schema.target.name)} = {name}"
    measures = MEASURES if tree.recipe.criterion == "misclassification" else MEASURES[:2]
    return curves_at(Curves(), node.answer[position], title, measures, 245)


def triangle(curves: Curves, measure: str, counts: Sequence[int]) -> Figure:
    mixes = three_class_mixes()
    shades = [[0, palette.translucent(palette.CRITERIA[measure], 0.05)], [1, palette.CRITERIA[measure]]]
    field = {"color": curves.impurity(measure, mixes), "colorscale": shades, "size": 10, "symbol": "hexagon"}
    field["colorbar"] = {"title": {"text": words.MEASURES[measure], "side": "right"}, "thickness": 10, "len": 0.8}
    spot = {"size": 16, "color": palette.ACCENT, "line": {"width": 2, "color": palette.PAPER}}

    def dots(mix: np.ndarray, marker: Spec, **options: object) -> Spec:
        corners = dict(zip("abc", mix, strict=True))
        return {"type": "scatterternary", "mode": "markers", "marker": marker, "showlegend": False} | corners | options

    traces = [
        dots(mixes, field, hovertemplate="%{a:.2f}, %{b:.2f}, %{c:.2f}: %{marker.color:.3f}<extra></extra>"),
        dots(np.array(counts)[:, None], spot, cliponaxis=False, hoverinfo="skip"),
    ]
    sides = {
        f"{c}axis": {"title": {"text": f"All {c.upper()}"}, "showticklabels": False, "showgrid": False} for c in "abc"
    }
    return figure(
        traces, 400, ternary=sides | {"bgcolor": "rgba(0,0,0,0)"}, margin={"l": 30, "r": 30, "t": 36, "b": 36}
    )


def chord(split: Chord) -> Figure:
    colour, ends = palette.CRITERIA[split.measure], split.ends.tolist()
    drop = {"color": palette.ACCENT, "width": 5}
    traces = [
        _curve(Curves(), split.measure),
        scatter(
            [split.left, split.right], ends, "Chord between the branches", line={"color": palette.LINE, "width": 2}
        ),
        scatter([split.share] * 2, [split.before, split.after], f"Gain: {words.number(split.gain)}", line=drop),
        _point(split.left, ends[0], palette.LINE, "First branch", "middle right" if split.left < 0.1 else "top left"),
        _point(
            split.right, ends[1], palette.LINE, "Second branch", "middle left" if split.right > 0.9 else "top right"
        ),
        _point(split.share, split.before, colour, f"Before: {words.number(split.before)}", "top center"),
        _point(split.share, split.after, palette.ACCENT, f"After: {words.number(split.after)}", "bottom center"),
    ]
    return figure(traces, 440, xaxis=axis("Share of one class, p"), yaxis=axis("Impurity (lower is purer)"))
