"""This module charts the results of one tree on a set of rows."""

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, axis, figure, label, ranked_bars, scatter
from treeviz.draw.charts.evaluation import most_important
from treeviz.explain.permutation import Permuted
from treeviz.explain.results import Results
from treeviz.messages import Message, msg
from treeviz.phrase.targets import wording

MAX_POINTS = 1_500
HEIGHT = 340
_RESIDUAL = msg("Residual: actual − predicted")


def _dots(results: Results, x: Floats, y: Floats) -> Spec:
    step = -(-len(results.table) // MAX_POINTS)
    name = "" if step == 1 else msg("One row in {step}", step=step)
    marker: Spec = {"color": palette.translucent(palette.NUMBERS, 0.6)}
    if (counts := results.table.counts) is not None:
        marker["size"] = 4 + 16 * np.sqrt(counts[::step] / counts.max())
    return scatter(x[::step], y[::step], name, "markers", marker=marker, hoverinfo="x+y")


def _exact(x: Floats, y: list[float]) -> Spec:
    return scatter([x.min(), x.max()], y, msg("Exactly right"), line={"color": palette.LINE, "dash": "dot"})


def _target_axis(title: Message, results: Results) -> Spec:
    return axis(title.given(target=label(results.table.schema.target.name)))


def predicted_against_actual(results: Results) -> Figure:
    actual = results.table.y
    return figure(
        [_exact(actual, [actual.min(), actual.max()]), _dots(results, actual, results.predicted)],
        HEIGHT,
        xaxis=_target_axis(msg("Actual {target}"), results),
        yaxis=_target_axis(msg("Predicted {target}"), results),
    )


def residuals(results: Results) -> Figure:
    predicted = results.predicted
    return figure(
        [_exact(predicted, [0, 0]), _dots(results, predicted, results.residuals)],
        HEIGHT,
        xaxis=_target_axis(msg("Predicted {target}"), results),
        yaxis=axis(_RESIDUAL),
    )


def permutation(schema: Schema, permuted: Permuted, shares: Floats) -> Figure:
    """Chart how far the score drops when each feature is shuffled.

    The features are ordered by their `shares` of the impurity removed, so that this chart lines up with the chart of
    those shares.
    """
    phrases, order = wording(schema), most_important(shares)
    drops, spreads = permuted.drops[order], permuted.spreads[order]
    bars = {
        "x": drops,
        "error_x": {"array": spreads, "color": palette.LINE, "thickness": 1.5},
        "hovertext": [
            f"{phrases.score_change(drop)} ± {phrases.score_change(spread)}"
            for drop, spread in zip(drops, spreads, strict=True)
        ],
        "hoverinfo": "text",
        "marker": {"color": palette.ACCENT},
    }
    reach = max(1e-3, (drops + spreads).max())
    title = msg("Drop in {measure} when shuffled", measure=phrases.score_name)
    extent = [min(0, (drops - spreads).min()) * 1.1, reach * 1.1]
    return ranked_bars([schema.names[k] for k in order], [bars], title, range=extent, tickformat=phrases.score_ticks)
