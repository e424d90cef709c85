"""Charts of one row's prediction."""

import numpy as np

from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, ranked_bars
from treeviz.explain.journey import Journey
from treeviz.messages import msg
from treeviz.phrase.numbers import percent


def probabilities(way: Journey) -> Figure:
    order = np.argsort(-way.answer, kind="stable")[:8].tolist()
    bars = {
        "x": way.answer[order],
        "text": [percent(share) for share in way.answer[order]],
        "marker": {"color": [palette.class_colour(position) for position in order]},
    }
    return ranked_bars([str(way.tree.schema.classes[k]) for k in order], [bars], msg("Probability"), tickformat=".0%")
