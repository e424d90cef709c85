"""Charts of a whole table."""

import pandas as pd

from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts.base import MOST_BARS, Figure, ranked_bars
from treeviz.engine.criteria import ENTROPY, GINI, SQUARED_ERROR
from treeviz.explain.ranking import ranks
from treeviz.messages import msg
from treeviz.phrase import words
from treeviz.phrase.numbers import number, percent
from treeviz.phrase.tables import RANKED_BY, score_title

_COLOURS = {"gain": ENTROPY.colour, "gain_ratio": palette.RATIO, "gini_index": GINI.colour}


def class_balance(table: Table) -> Figure:
    counts = table.class_sizes
    bars = {
        "x": counts[:MOST_BARS],
        "text": [f"{count:,} ({percent(count / table.size)})" for count in counts.tolist()],
        "marker": {"color": palette.class_colours(table.schema)},
    }
    return ranked_bars([str(label) for label in table.schema.classes], [bars], msg("Rows in each class"), room=1.45)


def ranking(scores: pd.DataFrame, column: str) -> Figure:
    """In the order of the gains, so that charts side by side share their rows."""
    scores = scores.loc[ranks(scores["gain"]).sort_values(kind="stable").index]
    is_lower = RANKED_BY[column]
    places, title, colour = ranks(scores[column], is_lower), score_title(scores, column), _COLOURS[column]
    if "squared_error" in scores:
        colour = SQUARED_ERROR.colour
    elif column == "gain":
        title = msg("{score}, bits", score=title)
    bars = {
        "x": scores[column].to_numpy(),
        "text": [f"{number(score)} #{place}" for score, place in zip(scores[column], places, strict=True)],
        "marker": {"color": [colour if place == 1 else palette.translucent(colour, 0.4) for place in places]},
    }
    return ranked_bars(list(scores.index), [bars], words.which_is_better(title, is_lower), 1.55)
