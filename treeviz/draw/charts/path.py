"""This module charts the class probabilities that a tree predicts for one row."""

import numpy as np

from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, share_bars
from treeviz.explain.decision_path import DecisionPath
from treeviz.messages import msg


def probabilities(path: DecisionPath) -> Figure:
    schema, order = path.tree.schema, np.argsort(-path.answer, kind="stable")[:8].tolist()
    names, colours = [str(schema.classes[k]) for k in order], np.take(palette.class_colours(schema), order)
    return share_bars(names, path.answer[order], colours, msg("Probability"))
