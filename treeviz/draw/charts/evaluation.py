"""This module charts how well trees and ensembles predict, and which features they rely on."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.schema import Schema
from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, axis, figure, label, ranked_bars, scatter, share_bars, upright
from treeviz.explain.error_curves import ErrorCurves, Rivals
from treeviz.explain.pruning_walks import AlphaChoice, AlphaPath
from treeviz.explain.size_curves import SizeCurve
from treeviz.messages import Text, joined, msg
from treeviz.phrase.numbers import percent
from treeviz.phrase.scores import AXIS_TITLES
from treeviz.phrase.targets import wording

_UNSEEN = "#0e9aa7"
MAX_IMPORTANT = 10
FEW_POINTS = 12
_PATTERNS = ("", "/", ".")


def _score_axis(schema: Schema) -> Spec:
    return axis(wording(schema).score_axis, tickformat=wording(schema).score_ticks)


def _error_axis(schema: Schema) -> Spec:
    return axis(wording(schema).error_axis, tickformat=wording(schema).error_ticks)


def _fold_traces(x: Sequence[int], mean: Floats, spread: Floats, lowest: float, highest: float) -> list[Spec]:
    low, high = np.clip([mean - spread, mean + spread], lowest, highest)
    band: Spec = {"fill": "toself", "fillcolor": palette.translucent(_UNSEEN, 0.15), "line": {"width": 0}}
    return [
        scatter([*x, *x[::-1]], [*low, *high[::-1]], hoverinfo="skip", **band),
        scatter(x, mean, msg("Cross-validated ± spread"), "lines+markers", marker={"size": 9, "color": _UNSEEN}),
    ]


def _outlines(x: int, ys: Sequence[float], name: Text, symbol: str | list[str]) -> Spec:
    marker = {"size": 16, "symbol": symbol, "color": palette.ACCENT, "line": {"width": 2}}
    return scatter([x] * len(ys), ys, name, "markers", marker=marker, hoverinfo="x+y+name")


def errors(curve: SizeCurve, size: int, own: tuple[float, ...]) -> Figure:
    """Chart the errors against the size of the tree or of the training set.

    The tree in use is marked at `size`. `own` holds its error on the training rows and on the test rows, if any.
    """

    def line(values: Floats, name: Text, colour: str, dash: str, symbol: str) -> Spec:
        look: Spec = {"line": {"dash": dash, "color": colour}, "marker": {"size": 8, "symbol": symbol}}
        return scatter(curve.sizes, values, name, "lines+markers", **look)

    traces = [
        *_fold_traces(curve.sizes, curve.validated, curve.spread, 0, 1 if curve.schema.classes else np.inf),
        _outlines(size, own, msg("Tree in use"), ["square-open", "diamond-open"]) | {"legendrank": 2000},
        *([] if curve.test is None else [line(curve.test, msg("Test"), palette.RATIO, "dash", "diamond")]),
        line(curve.training, msg("Training"), palette.LINE, "dot", "square"),
    ]
    last = max(size, curve.sizes[-1])
    if last > {"depth": np.inf, "leaves": 20, "rows": 2 * curve.sizes[-1]}[curve.axis]:
        ticks: Spec = {"type": "log", "tickvals": [step * 10**power for power in range(16) for step in (1, 2, 5)]}
    else:
        ticks = {"dtick": 1 if last <= FEW_POINTS else None}
    x_axis, y_axis = axis(AXIS_TITLES[curve.axis], **ticks), _error_axis(curve.schema)
    return figure(traces, 440, xaxis=x_axis, yaxis=y_axis, shapes=[upright(size, palette.ACCENT)])


def by_alpha(schema: Schema, path: AlphaPath, choice: AlphaChoice, stop: int) -> Figure:
    leaves, scores = [path.leaves[each] for each in choice.stops], choice.folds.mean
    marks = (choice.best, msg("Best"), "circle-open"), (choice.one_error, msg("One standard error"), "diamond-open")
    outlines = [
        _outlines(path.leaves[at], [scores[choice.stops.index(at)]], name, symbol) for at, name, symbol in marks
    ]
    return figure(
        [*_fold_traces(leaves, scores, choice.folds.spread, -np.inf, 1), *outlines],
        250,
        xaxis=axis(msg("Leaves"), type="log" if leaves[0] > 40 else "linear"),
        yaxis=_score_axis(schema),
        shapes=[upright(path.leaves[stop], palette.ACCENT)],
    )


def most_important(shares: Floats) -> Ints:
    return np.argsort(-shares, kind="stable")[: min(MAX_IMPORTANT, max(1, np.count_nonzero(shares)))]


def importances(schema: Schema, series: Mapping[Text, tuple[Floats, str]]) -> Figure:
    """Chart the most important features. Each series holds the features' shares of the importance, and a colour."""
    total = np.sum([shares for shares, _ in series.values()], axis=0)
    order = most_important(total)
    bars = [
        {
            "x": shares[order],
            "name": label(name, 44),
            "text": [percent(share) for share in shares[order]],
            "marker": {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}},
        }
        for (name, (shares, colour)), pattern in zip(series.items(), _PATTERNS, strict=False)
    ]
    title = msg("Share of the impurity removed")
    if len(order) < np.count_nonzero(total):
        title = msg("Share of the impurity removed (top {count})", count=len(order))
    return ranked_bars([schema.names[k] for k in order], bars, title, tickformat=".0%")


def root_shares(schema: Schema, shares: pd.Series) -> Figure:
    title = msg("Share of bootstrap samples with it at the root")
    return share_bars([schema.names[k] for k in shares.index], shares.to_numpy(), palette.ACCENT, title)


_ONE_TREE = {True: msg("One tree, test"), False: msg("One tree, cross-validated")}


def _line(values: Floats, name: Text, colour: str, dash: str = "solid", width: float = 2.5) -> Spec:
    mode = "lines+markers" if len(values) <= FEW_POINTS else "lines"
    return scatter(
        np.arange(1, len(values) + 1), values, name, mode, line={"color": colour, "dash": dash, "width": width}
    )


def _level(value: float, rounds: int, name: Text, colour: str, dash: str) -> Spec:
    return scatter([0.5, rounds + 0.5], [value] * 2, name, line={"color": colour, "dash": dash})


def _rounds_axis(title: Text, rounds: int) -> Spec:
    return axis(title, range=[0.5, rounds + 0.5], dtick=1 if rounds <= FEW_POINTS else None)


def out_of_bag(schema: Schema, curve: Floats, single: float, training: Floats, test: Floats | None) -> Figure:
    traces = [
        _line(curve, msg("Forest, out of bag"), palette.ACCENT),
        *([] if test is None else [_line(test, msg("Test"), palette.RATIO, "dashdot", 2)]),
        _line(training, msg("Training"), palette.LINE, "dot"),
        _level(single, len(curve), _ONE_TREE[test is not None], _UNSEEN, "dash"),
    ]
    return figure(traces, 380, xaxis=_rounds_axis(msg("Trees"), len(curve)), yaxis=_score_axis(schema))


def errors_of_model(schema: Schema, curves: Mapping[Text, Floats]) -> Figure:
    """Chart the errors of a model's first 1, 2, ... rounds on each of some tables."""
    styles = zip(curves.items(), ("solid", "dot"), strict=False)
    traces = [_line(errors, name, palette.ACCENT, dash) for (name, errors), dash in styles]
    axes = {"xaxis": _rounds_axis(msg("Round"), len(traces[0]["y"])), "yaxis": _error_axis(schema)}
    return figure(traces, 400, **axes, hovermode="x unified")


def by_round(schema: Schema, curves: Sequence[ErrorCurves], rivals: Rivals) -> Figure:
    """Chart a booster's errors round by round. A second item in `curves` is for another learning rate."""
    is_tested, rounds = rivals.is_tested, len(curves[0].training)
    traces = []
    for each, colour, width in zip(curves, (palette.ACCENT, palette.RATIO), (3, 1.5), strict=False):
        names = (msg("Test") if is_tested else msg("Cross-validated")), msg("Training")
        rate = [f"ν = {each.rate:g}"] if len(curves) > 1 else []
        unseen, training = (joined([name, *rate]) for name in names)
        traces += [
            _line(each.unseen, unseen, colour, width=width),
            _line(each.training, training, colour, "dot", width),
        ]
    forest = msg("Forest, test") if is_tested else msg("Forest, out of bag")
    traces += [
        _level(rivals.tree, rounds, _ONE_TREE[is_tested], _UNSEEN, "dash"),
        _level(rivals.forest, rounds, forest, palette.LINE, "longdashdot"),
    ]
    return figure(
        traces,
        430,
        xaxis=_rounds_axis(msg("Round"), rounds),
        yaxis=_error_axis(schema),
        shapes=[upright(curves[0].best, palette.ACCENT)],
        hovermode="x unified",
    )
