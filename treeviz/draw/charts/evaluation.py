"""Charts of how well trees do."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.schema import Schema
from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, axis, figure, label, ranked_bars, scatter, upright
from treeviz.engine.evaluation import FoldScores
from treeviz.explain.error_curves import ErrorCurves, Rivals
from treeviz.explain.overfitting import AlphaChoice, AlphaPath, SizeCurve
from treeviz.messages import Text, joined, msg
from treeviz.phrase.numbers import percent
from treeviz.phrase.targets import wording

_UNSEEN = "#0e9aa7"
MOST_IMPORTANT = 10
FEW_ROUNDS = 12
_PATTERNS = ("", "/", ".")


def _score_axis(schema: Schema) -> Spec:
    return axis(wording(schema).score_axis, tickformat=wording(schema).score_ticks)


def _fold_traces(x: Sequence[int], folds: FoldScores) -> list[Spec]:
    low, high = folds.mean - folds.spread, np.minimum(folds.mean + folds.spread, 1)
    band: Spec = {
        "fill": "toself",
        "fillcolor": palette.translucent(_UNSEEN, 0.15),
        "line": {"width": 0},
        "hoverinfo": "skip",
    }
    return [
        scatter([*x, *x[::-1]], [*low, *high[::-1]], **band),
        scatter(x, folds.mean, msg("Cross-validated ± spread"), "lines+markers", marker={"size": 10, "color": _UNSEEN}),
    ]


def by_size(schema: Schema, curve: SizeCurve, current: int) -> Figure:
    look: Spec = {"line": {"dash": "dot", "color": palette.LINE}, "marker": {"size": 9, "symbol": "square"}}
    traces = [
        *_fold_traces(curve.sizes, curve.folds),
        scatter(curve.sizes, curve.training, msg("Training"), "lines+markers", **look),
    ]
    return figure(
        traces,
        440,
        xaxis=axis(
            msg("Leaves (click a point to see that tree)")
            if curve.by_leaves
            else msg("Depth (click a point to see that tree)"),
            dtick=1 + curve.sizes[-1] // 15,
            range=[curve.sizes[0] - 0.5, curve.sizes[-1] + 0.5],
        ),
        yaxis=_score_axis(schema),
        shapes=[upright(min(current, curve.sizes[-1]), palette.ACCENT)],
    )


def by_alpha(schema: Schema, path: AlphaPath, choice: AlphaChoice, stop: int) -> Figure:
    leaves = [path.leaves[each] for each in choice.stops]

    def ring(at: int, name: Text, symbol: str) -> Spec:
        marker = {"size": 18, "symbol": symbol, "color": palette.ACCENT, "line": {"width": 2}}
        return scatter([path.leaves[at]], [choice.folds.mean[choice.stops.index(at)]], name, "markers", marker=marker)

    rings = [
        ring(choice.best, msg("Best"), "circle-open"),
        ring(choice.one_error, msg("One standard error"), "diamond-open"),
    ]
    return figure(
        [*_fold_traces(leaves, choice.folds), *rings],
        250,
        xaxis=axis(msg("Leaves"), type="log" if leaves[0] > 40 else "linear"),
        yaxis=_score_axis(schema),
        shapes=[upright(path.leaves[stop], palette.ACCENT)],
    )


def most_important(shares: Floats) -> Ints:
    return np.argsort(-shares, kind="stable")[: min(MOST_IMPORTANT, max(1, np.count_nonzero(shares)))]


def importances(schema: Schema, series: Mapping[Text, tuple[Floats, str]]) -> Figure:
    """Each series has its shares and its colour. Only the most important features are shown."""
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
    return ranked_bars(
        [schema.names[k] for k in order],
        bars,
        msg("Share of the impurity removed (top {count})", count=len(order))
        if len(order) < np.count_nonzero(total)
        else msg("Share of the impurity removed"),
        tickformat=".0%",
    )


def root_shares(schema: Schema, shares: pd.Series) -> Figure:
    bars = {
        "x": shares.to_numpy(),
        "text": [percent(share) for share in shares],
        "marker": {"color": palette.ACCENT},
    }
    return ranked_bars(
        [schema.names[k] for k in shares.index],
        [bars],
        msg("Share of bootstrap samples with it at the root"),
        tickformat=".0%",
    )


def _line(values: Floats, name: Text, colour: str, dash: str = "solid", width: float = 2.5) -> Spec:
    mode = "lines+markers" if len(values) <= FEW_ROUNDS else "lines"
    return scatter(
        np.arange(1, len(values) + 1), values, name, mode, line={"color": colour, "dash": dash, "width": width}
    )


def _level(value: float, rounds: int, name: Text, colour: str, dash: str) -> Spec:
    return scatter([0.5, rounds + 0.5], [value] * 2, name, line={"color": colour, "dash": dash})


def _rounds_axis(title: Text, rounds: int) -> Spec:
    return axis(title, range=[0.5, rounds + 0.5], dtick=1 if rounds <= FEW_ROUNDS else None)


def out_of_bag(schema: Schema, curve: Floats, single: float, training: Floats, test: Floats | None) -> Figure:
    traces = [
        _line(curve, msg("Forest, out of bag"), palette.ACCENT),
        *([] if test is None else [_line(test, msg("Test"), palette.RATIO, "dashdot", 2)]),
        _line(training, msg("Training"), palette.LINE, "dot"),
        _level(single, len(curve), msg("One tree, cross-validated"), _UNSEEN, "dash"),
    ]
    return figure(traces, 380, xaxis=_rounds_axis(msg("Trees"), len(curve)), yaxis=_score_axis(schema))


def by_round(schema: Schema, curves: Sequence[ErrorCurves], rivals: Rivals) -> Figure:
    """A second pair of curves is for another learning rate."""
    is_tested, rounds, says = rivals.is_tested, len(curves[0].training), wording(schema)
    traces = []
    for each, colour, width in zip(curves, (palette.ACCENT, palette.RATIO), (3, 1.5), strict=False):
        names = (msg("Test") if is_tested else msg("Cross-validated")), msg("Training")
        unseen, training = (joined([name, *[f"ν = {each.rate:g}"] * (len(curves) > 1)]) for name in names)
        traces += [
            _line(each.unseen, unseen, colour, width=width),
            _line(each.training, training, colour, "dot", width),
        ]
    tree = msg("One tree, test") if is_tested else msg("One tree, cross-validated")
    forest = msg("Forest, test") if is_tested else msg("Forest, out of bag")
    traces += [
        _level(rivals.tree, rounds, tree, _UNSEEN, "dash"),
        _level(rivals.forest, rounds, forest, palette.LINE, "longdashdot"),
    ]
    return figure(
        traces,
        430,
        xaxis=_rounds_axis(msg("Round"), rounds),
        yaxis=axis(says.error_axis, tickformat=says.error_ticks),
        shapes=[upright(curves[0].best, palette.ACCENT)],
        hovermode="x unified",
    )
