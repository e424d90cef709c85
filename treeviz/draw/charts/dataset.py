"""Charts of a whole table."""

import numpy as np
import pandas as pd

from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts.base import MOST_BARS, Figure, axis, feature_axis, figure, ranked_bars, target_bars
from treeviz.explain.ranking import ranks
from treeviz.phrase import words
from treeviz.phrase.tables import RANKED_BY, TITLES

_COLOURS = {"gain": "entropy", "gain_ratio": "ratio", "gini_index": "gini"}


def target_balance(table: Table) -> Figure:
    if table.schema.is_regression:
        bars = target_bars(table, np.arange(len(table)), np.ones(len(table)), "", palette.CRITERIA["squared_error"])
        return figure([bars], 200, xaxis=feature_axis(table.schema.target), yaxis=axis("Rows"))
    counts = np.bincount(table.labels)
    bars = {
        "x": counts[:MOST_BARS],
        "text": [f"{count:,} ({words.percent(count / len(table))})" for count in counts.tolist()],
        "marker": {"color": [palette.class_colour(position) for position in range(len(counts))]},
    }
    return ranked_bars([str(label) for label in table.schema.classes], [bars], "Rows in each class", room=1.45)


def ranking(scores: pd.DataFrame, column: str) -> Figure:
    """In the order of the gains, so that charts side by side share their rows."""
    scores = scores.loc[ranks(scores["gain"]).sort_values(kind="stable").index]
    is_lower, is_regression = RANKED_BY[column], "squared_error" in scores
    places, colour = (
        ranks(scores[column], is_lower),
        palette.CRITERIA["squared_error" if is_regression else _COLOURS[column]],
    )
    bars = {
        "x": scores[column].to_numpy(),
        "text": [f"{words.number(score)} #{place}" for score, place in zip(scores[column], places, strict=True)],
        "marker": {"color": [colour if place == 1 else palette.translucent(colour, 0.4) for place in places]},
    }
    unit = "" if column != "gain" else ": drop in mean squared error" if is_regression else ", bits"
    return ranked_bars(
        list(scores.index), [bars], f"{TITLES[column]}{unit} ({'lower' if is_lower else 'higher'} is better)", 1.55
    )
