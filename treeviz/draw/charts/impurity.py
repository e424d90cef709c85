"""This module charts the impurity measures themselves."""

from collections.abc import Mapping, Sequence

import numpy as np

from treeviz.arrays import Floats
from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, axis, figure, label, scatter, upright
from treeviz.engine.criteria import CRITERIA, ENTROPY, GINI
from treeviz.explain.impurity_curves import UNITS, Chord, Curves, measures, three_class_mixes
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, joined, msg
from treeviz.phrase.numbers import number
from treeviz.phrase.words import outcome

_SHARES = np.linspace(0, 1, 201)
MIDDLE = 0.25, 0.75  # the shares at which a point has space beside it for a name


def _curve(curves: Curves, measure: str) -> Spec:
    criterion = CRITERIA[measure]
    unit = msg("scaled") if curves.is_scaled else UNITS[curves.base]
    name = msg("{measure} ({unit})", measure=criterion.title, unit=unit) if criterion.is_in_bits else criterion.title
    line = {"color": criterion.colour, "dash": criterion.dash, "width": 2.5}
    return scatter(_SHARES, curves.of_share(measure, _SHARES), name, line=line, hovertemplate="%{x:.2f}: %{y:.3f}")


def _point(share: float, value: float, colour: str, text: Text, position: str) -> Spec:
    marker = {"size": 11, "color": colour, "line": {"width": 1.5, "color": palette.PAPER}}
    options: Spec = {"text": [str(text)], "textposition": position, "cliponaxis": False, "hoverinfo": "skip"}
    return scatter([share], [value], mode="markers+text", marker=marker, **options)


def curves_at(curves: Curves, share: float, title: Text) -> Figure:
    shown = measures()
    values = [float(curves.of_share(measure, share)) for measure in shown]
    side = "left" if share > 0.9 else "right"
    points = [
        _point(share, value, CRITERIA[measure].colour, number(value), f"{'bottom' if place == 2 else 'top'} {side}")
        for place, (measure, value) in enumerate(zip(shown, values, strict=True))
        if number(value) not in map(number, values[:place])
    ]
    peak = max(curves.of_share(measure, _SHARES).max() for measure in shown)
    across, up = axis(title, range=[-0.02, 1.02]), axis(msg("Impurity (lower is purer)"), range=[0, peak * 1.16])
    return figure([*(_curve(curves, measure) for measure in shown), *points], 500, xaxis=across, yaxis=up)


def _words(share: float, height: float, text: Text, position: str) -> Spec:
    options: Spec = {"textfont": {"size": 14, "weight": 600}, "cliponaxis": False, "hoverinfo": "skip"}
    marker = {"size": 16, "opacity": 0}  # keeps the text clear of the curve
    return scatter(
        [share], [height], mode="markers+text", marker=marker, text=[str(text)], textposition=position, **options
    )


def _named_directly(heights: Mapping[str, Floats], share: float, values: Mapping[str, float]) -> list[Spec]:
    """Label the curves at the node's points.

    Where the points are crowded, the names go at the curves' peaks and the values go above the curves.
    """
    named = [joined([CRITERIA[measure].title, number(value)], " ") for measure, value in values.items()]
    highest = heights[ENTROPY.name]
    outwards, inwards = ("right", "left") if share >= _SHARES[highest.argmax()] else ("left", "right")
    if len(values) == 2 and MIDDLE[0] <= share <= MIDDLE[1]:
        is_near_peak = abs(share - _SHARES[highest.argmax()]) < 0.13  # there the space under the curve is too narrow
        places = f"top {outwards}", f"{'top' if is_near_peak else 'bottom'} {inwards}"
        return [_words(share, *each) for each in zip(values.values(), named, places, strict=True)]
    # Gini and the error rate share a peak.
    sides = ("bottom", "top", "bottom") if len(values) > 2 else ("bottom", "bottom")
    names = [
        _words(_SHARES[own.argmax()], own.max(), CRITERIA[measure].title, f"{side} center")
        for (measure, own), side in zip(heights.items(), sides, strict=True)
    ]
    side = "center" if MIDDLE[0] <= share <= MIDDLE[1] else "left" if share > 0.5 else "right"
    return [*names, _words(share, highest.max(), joined(named, " · "), f"top {side}")]


def node_on_curves(report: NodeReport) -> Figure:
    tree, classes = report.tree, report.tree.schema.classes
    counts = tree.scored_counts(report.node)
    shares = (counts / counts.sum()).tolist()
    position = tree.predicted_class(report.index) if len(classes) > 2 else len(classes) - 1
    if len(classes) > 2:
        title = msg("Share of {label} (the others keep their ratio)", label=label(classes[position]))
    else:
        title = msg("Share of rows with {outcome}", outcome=label(outcome(tree.schema, position), 60))
    if tree.cost_factors is not None:
        title = msg("{share}, weighted by cost", share=title)
    shown = dict.fromkeys([ENTROPY.name, GINI.name, tree.recipe.criterion])
    share, curves = shares[position], Curves(others=(*shares[:position], *shares[position + 1 :]))
    heights = {measure: curves.of_share(measure, _SHARES) for measure in shown}
    values = {measure: float(curves.of_share(measure, share)) for measure in shown}
    peak = max(each.max() for each in heights.values())
    traces = [
        *(_curve(curves, measure) for measure in shown),
        *(_point(share, value, CRITERIA[measure].colour, "", "top center") for measure, value in values.items()),
        *_named_directly(heights, share, values),
    ]
    across = axis(title, range=[-0.02, 1.02], dtick=0.5, tickformat=".0%")
    up = axis(msg("Impurity"), range=[-0.02 * peak, 1.02 * peak], dtick=0.5 if peak < 2 else 1)
    for each in (across, up):
        each["title"] |= {"standoff": 8, "font": {"size": 13}}
    marker = upright(share, palette.ACCENT, "dot") | {"layer": "below"}
    margin = {"l": 4, "r": 16, "t": 28, "b": 4}
    return figure(traces, 245, xaxis=across, yaxis=up, shapes=[marker], showlegend=False, margin=margin)


def triangle(curves: Curves, measure: str, counts: Sequence[int]) -> Figure:
    mixes = three_class_mixes()
    shades = [[0, palette.translucent(CRITERIA[measure].colour, 0.05)], [1, CRITERIA[measure].colour]]
    field = {"color": curves.impurity(measure, mixes), "colorscale": shades, "size": 8, "symbol": "hexagon"}
    field["colorbar"] = {"orientation": "h", "y": -0.35, "thickness": 10, "outlinewidth": 0}
    spot = {"size": 16, "color": palette.ACCENT, "line": {"width": 2, "color": palette.PAPER}}

    def dots(mix: np.ndarray, marker: Spec, **options: object) -> Spec:
        corners = dict(zip("abc", mix, strict=True))
        return {"type": "scatterternary", "mode": "markers", "marker": marker, "showlegend": False} | corners | options

    traces = [
        dots(mixes, field, hovertemplate="%{a:.2f}, %{b:.2f}, %{c:.2f}: %{marker.color:.3f}<extra></extra>"),
        dots(np.array(counts)[:, None], spot, cliponaxis=False, hoverinfo="skip"),
    ]
    bare = {"showticklabels": False, "showgrid": False, "ticks": "", "linecolor": palette.LINE}
    sides = {f"{c}axis": bare | {"title": {"text": str(msg("All {name}", name=c.upper()))}} for c in "abc"}
    margin = {"l": 30, "r": 30, "t": 36, "b": 36}
    return figure(traces, 320, ternary=sides | {"bgcolor": "rgba(0,0,0,0)"}, margin=margin)


def chord(split: Chord) -> Figure:
    colour, ends, shares = CRITERIA[split.measure].colour, split.ends.tolist(), (split.left, split.right)
    share, before, after = split.share, split.before, split.after
    gain, names = msg("Gain: {value}", value=number(split.gain)), (msg("First branch"), msg("Second branch"))
    traces = [
        _curve(Curves(), split.measure),
        scatter(shares, ends, msg("Chord between the branches"), line={"color": palette.LINE, "width": 2}),
        scatter([share, share], [before, after], gain, line={"color": palette.ACCENT, "width": 5}),
        *(
            _point(own, end, palette.LINE, name, "bottom right" if own < 0.5 else "bottom left")
            for own, end, name in zip(shares, ends, names, strict=True)
        ),
        _point(share, before, colour, msg("Before: {value}", value=number(before)), "top center"),
        _point(share, after, palette.ACCENT, msg("After: {value}", value=number(after)), "bottom center"),
    ]
    return figure(traces, 440, xaxis=axis(msg("Share of one class, p")), yaxis=axis(msg("Impurity (lower is purer)")))
