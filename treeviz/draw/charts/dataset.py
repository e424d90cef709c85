"""Charts of a whole table."""

import numpy as np

from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts.base import MOST_BARS, Figure, axis, feature_axis, figure, ranked_bars, target_bars
from treeviz.messages import msg, msg_as
from treeviz.phrase.numbers import percent


def number_histogram(table: Table) -> Figure:
    bars = target_bars(table, np.arange(len(table)), np.ones(len(table)), "", palette.NUMBERS)
    return figure([bars], 200, xaxis=feature_axis(table.schema.target), yaxis=axis(msg_as("a count", "Rows")))


def class_balance(table: Table) -> Figure:
    counts = table.class_sizes
    bars = {
        "x": counts[:MOST_BARS],
        "text": [f"{count:,} ({percent(count / table.size)})" for count in counts.tolist()],
        "marker": {"color": palette.class_colours(table.schema)},
    }
    return ranked_bars([str(label) for label in table.schema.classes], [bars], msg("Rows in each class"), room=1.45)
