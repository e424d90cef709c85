"""Charts of one row's prediction."""

import numpy as np

from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, ranked_bars
from treeviz.explain.decision_path import DecisionPath
from treeviz.messages import msg
from treeviz.phrase.numbers import percent


def probabilities(path: DecisionPath) -> Figure:
    order = np.argsort(-path.answer, kind="stable")[:8].tolist()
    bars = {
        "x": path.answer[order],
        "text": [percent(share) for share in path.answer[order]],
        "marker": {"color": np.take(palette.class_colours(path.tree.schema), order)},
    }
    return ranked_bars([str(path.tree.schema.classes[k]) for k in order], [bars], msg("Probability"), tickformat=".0%")
