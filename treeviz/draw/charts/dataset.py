"""Charts of a whole table."""

from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts.base import MOST_BARS, Figure, ranked_bars
from treeviz.messages import msg
from treeviz.phrase.numbers import percent


def class_balance(table: Table) -> Figure:
    counts = table.class_sizes
    bars = {
        "x": counts[:MOST_BARS],
        "text": [f"{count:,} ({percent(count / table.size)})" for count in counts.tolist()],
        "marker": {"color": palette.class_colours(table.schema)},
    }
    return ranked_bars([str(label) for label in table.schema.classes], [bars], msg("Rows in each class"), room=1.45)
